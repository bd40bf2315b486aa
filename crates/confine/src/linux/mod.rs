//! Confinement by Landlock and seccomp.
//!
//! Both bind only the thread that asks for them and what it starts, and so do capabilities. A new thread therefore
//! restricts itself, starts the program and ends, while the rest of the process stays free.

mod files;
mod syscalls;
#[cfg(test)]
mod tests;

use std::ffi::OsStr;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::process::{Child, Command};
use std::{panic, thread};

use landlock::{ABI, CompatLevel, Compatible, Ruleset, RulesetAttr, Scope};
use rustix::process::{DumpableBehavior, set_dumpable_behavior};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use crate::Error;
use crate::paths::Readable;
use crate::scratch::Scratch;

/// Whom the program may signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Signals {
    /// Landlock keeps signals among the confined processes, from Linux 6.12 on.
    OwnProcesses,
    /// Seccomp cannot tell whose a process is, so on older kernels it refuses every signal.
    Nobody,
}

impl Signals {
    fn supported() -> Self {
        match strict_ruleset().scope(Scope::Signal) {
            Ok(_) => Self::OwnProcesses,
            Err(_) => Self::Nobody,
        }
    }
}

/// The first version of Landlock that can refuse truncation (Linux 6.2). Seccomp covers what later ones added.
const LANDLOCK: ABI = ABI::V3;

#[expect(clippy::unnecessary_wraps, reason = "on macOS this can fail")]
pub(crate) fn command(_: &Readable, _: &Scratch, program: &OsStr) -> Result<Command, Error> {
    Ok(Command::new(program))
}

pub(crate) fn launch_test(readable: &Readable, scratch: &Scratch) -> Result<(), Error> {
    confined(Signals::supported(), readable, scratch, || Ok(()))
}

pub(crate) fn spawn(readable: &Readable, scratch: &Scratch, command: &mut Command) -> Result<Child, Error> {
    spawn_with(Signals::supported(), readable, scratch, command)
}

fn spawn_with(signals: Signals, readable: &Readable, scratch: &Scratch, command: &mut Command) -> Result<Child, Error> {
    // Until the restricted thread has ended, Landlock counts it among the program's own processes. This keeps the
    // program from opening our pipes through that thread's entry in `/proc`.
    set_dumpable_behavior(DumpableBehavior::NotDumpable).map_err(|error| Error::unavailable("prctl", error))?;
    confined(signals, readable, scratch, || {
        command.spawn().map_err(|source| Error::Start { program: command.get_program().to_owned(), source })
    })
}

/// Does `work` on a thread that is confined and has passed the launch test.
fn confined<T: Send>(
    signals: Signals,
    readable: &Readable,
    scratch: &Scratch,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let restricted = || {
        let (listener, address) = listen().map_err(|error| Error::unavailable("the launch test's socket", error))?;
        files::restrict(signals, readable, scratch.temp())?;
        drop_capabilities()?;
        syscalls::restrict(signals).map_err(|error| Error::unavailable("seccomp", error))?;
        ensure_confined(scratch, &address)?;
        drop(listener);
        work()
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, restricted);
        let thread = thread.map_err(|error| Error::unavailable("starting a thread", error))?;
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// A ruleset that fails where the kernel lacks something, rather than doing without it.
fn strict_ruleset() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Takes root's powers away. They do not come back on `exec`, because Landlock has set `no_new_privs`.
fn drop_capabilities() -> Result<(), Error> {
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })
        .map_err(|error| Error::unavailable("dropping capabilities", error))
}

/// A socket for the launch test. It has no file, so it needs no network and leaves nothing behind.
///
/// Inside an agent's own sandbox, sockets may be refused already. There is then no listener, and need be none.
fn listen() -> io::Result<(Option<UnixListener>, SocketAddr)> {
    let name = format!("confine-{:x}", RandomState::new().hash_one(()));
    let address = SocketAddr::from_abstract_name(name)?;
    match UnixListener::bind_addr(&address) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok((None, address)),
        listener => Ok((Some(listener?), address)),
    }
}

fn ensure_confined(scratch: &Scratch, listener: &SocketAddr) -> Result<(), Error> {
    let attempts = [
        ("a write", File::options().write(true).open(scratch.decoy()).err()),
        ("a read of a decoy", File::open(scratch.decoy()).err()),
        ("a connection", UnixStream::connect_addr(listener).err()),
    ];
    attempts.into_iter().try_for_each(|(attempt, error)| match error {
        Some(error) if error.kind() == ErrorKind::PermissionDenied => Ok(()),
        _ => Err(Error::Unavailable(format!("{attempt} was not refused in the launch test"))),
    })
}
