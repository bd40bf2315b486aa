//! What may be read, and the ways to run a program that is held to it.

use std::convert::Infallible;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output};

use crate::paths::Readable;
use crate::relay::{self, Relay};
use crate::scratch::Scratch;
use crate::{Error, platform};

/// Finds out whether programs can be confined here: under confinement, a write, a read of a decoy and a connection
/// must each fail. Every launch repeats this test, so call it only to know beforehand.
///
/// # Errors
///
/// Says what this system lacks, or which attempt succeeded.
pub fn launch_test() -> Result<(), Error> {
    let scratch = Scratch::new()?;
    let readable = Confinement::new().read(crate::system_paths()).resolve(&scratch)?;
    platform::launch_test(&readable, &scratch)
}

/// The paths that a program may read and execute. Whatever they are, it can write only its own temporary folder, and
/// reach no network, local socket or other process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Confinement {
    listed: Vec<PathBuf>,
    excluded: Vec<PathBuf>,
}

impl Confinement {
    /// Lets nothing be read, not even the program. Most callers add [`system_paths`](crate::system_paths).
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets these files, and all that is in these folders, be read and executed. Paths must be absolute. A link stands
    /// for its target, and a path that does not exist allows nothing.
    pub fn read(mut self, paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        self.listed.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Keeps these files and folders from being read, whatever is listed above or below them. Paths must be absolute.
    /// A link stands for its target, and a path that does not exist yet stays excluded when it is made.
    pub fn exclude(mut self, paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        self.excluded.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Starts `program` confined. `configure` sets its arguments, folder, environment and standard streams.
    ///
    /// # Errors
    ///
    /// Fails, with nothing run, if the launch test fails, a path cannot be used or the program cannot be started.
    pub fn spawn(
        &self,
        program: impl AsRef<OsStr>,
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Confined, Error> {
        self.spawn_with(platform::spawn, program.as_ref(), configure)
    }

    /// Runs `program` confined in this process's stead, for a binary that is put in front of a command. Signals are
    /// passed on to the program. When it ends, its temporary folder is removed, and this process ends with the same
    /// status or by the same signal.
    ///
    /// # Errors
    ///
    /// Returns only if [`spawn`](Self::spawn) or the wait fails. The caller should then exit, as the signals that
    /// were to be passed on no longer end it.
    pub fn exec(
        &self,
        program: impl AsRef<OsStr>,
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Infallible, Error> {
        let relay = Relay::new().map_err(|error| Error::unavailable("catching signals", error))?;
        let mut confined = self.spawn(program, configure)?;
        let status = relay.wait(&mut confined.child).map_err(Error::Wait)?;
        drop(confined);
        relay::exit_with(status)
    }

    pub(crate) fn spawn_with(
        &self,
        spawn: impl FnOnce(&Readable, &Scratch, &mut Command) -> Result<Child, Error>,
        program: &OsStr,
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Confined, Error> {
        let scratch = Scratch::new()?;
        let readable = self.resolve(&scratch)?;
        let mut command = platform::command(&readable, &scratch, program)?;
        configure(&mut command).env("TMPDIR", scratch.temp());
        // The kernel checks a file when it is opened, so an inherited descriptor would get past every rule.
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
        let child = spawn(&readable, &scratch, &mut command)?;
        Ok(Confined { child, scratch })
    }

    fn resolve(&self, scratch: &Scratch) -> Result<Readable, Error> {
        Readable::resolve(&self.listed, self.excluded.iter().map(PathBuf::as_path).chain([scratch.decoy()]))
    }
}

/// A program that runs confined. Its temporary folder is removed when this is dropped; as with a [`Child`], dropping
/// it does not end the program.
#[derive(Debug)]
#[must_use]
pub struct Confined {
    child: Child,
    scratch: Scratch,
}

impl Confined {
    /// The process, for its id and its pipes, or to kill it.
    pub fn child(&mut self) -> &mut Child {
        &mut self.child
    }

    /// The one folder that the program can write, which it knows as `TMPDIR`.
    pub fn temp_folder(&self) -> &Path {
        self.scratch.temp()
    }

    /// Waits for the program to end, and removes its temporary folder.
    ///
    /// # Errors
    ///
    /// Fails as [`Child::wait`] does.
    pub fn wait(mut self) -> io::Result<ExitStatus> {
        self.child.wait()
    }

    /// Like [`wait`](Self::wait), and collects the streams that were piped.
    ///
    /// # Errors
    ///
    /// Fails as [`Child::wait_with_output`] does.
    pub fn wait_with_output(self) -> io::Result<Output> {
        self.child.wait_with_output()
    }
}
