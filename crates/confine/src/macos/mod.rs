//! Confinement by Seatbelt: `sandbox-exec` applies a profile to itself, and then becomes the program.

mod profile;

use std::ffi::OsStr;
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};

use crate::Error;
use crate::paths::Readable;
use crate::scratch::Scratch;

/// Names each attempt that succeeds. The last word shows that the shell ran at all.
const ATTEMPTS: &str = r#"
(: >> "$1") && echo "a write"
(: < "$1") && echo "a read of a decoy"
(: <> "/dev/tcp/127.0.0.1/$2") && echo "a connection"
echo done
"#;

pub(crate) fn command(readable: &Readable, scratch: &Scratch, program: &OsStr) -> Result<Command, Error> {
    let mut command = Command::new("/usr/bin/sandbox-exec");
    command.arg("-p").arg(profile::text(readable, scratch.temp())?).arg("--").arg(program);
    Ok(command)
}

pub(crate) fn launch_test(readable: &Readable, scratch: &Scratch) -> Result<(), Error> {
    let failed = |error| Error::unavailable("the launch test", error);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    let mut shell = command(readable, scratch, OsStr::new("/bin/bash"))?;
    shell.args(["-c", ATTEMPTS, "bash"]).arg(scratch.decoy()).arg(port.to_string());
    let output = shell.env_clear().stdin(Stdio::null()).output().map_err(failed)?;
    match String::from_utf8_lossy(&output.stdout).lines().next() {
        Some("done") => Ok(()),
        Some(attempt) => Err(Error::Unavailable(format!("{attempt} was not refused in the launch test"))),
        None => Err(Error::unavailable("sandbox-exec", String::from_utf8_lossy(&output.stderr).trim())),
    }
}

pub(crate) fn spawn(_: &Readable, _: &Scratch, command: &mut Command) -> Result<Child, Error> {
    // The test has its own list of paths, because the program's need not hold a shell.
    crate::launch_test()?;
    command.spawn().map_err(|source| Error::Start { program: command.get_program().to_owned(), source })
}
