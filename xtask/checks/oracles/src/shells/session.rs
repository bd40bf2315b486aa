//! A real shell that runs one script after another.

use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use effects::Dialect;
use rustix::process::{Pid, Signal, kill_process_group};

use super::Script;
use super::record::{self, Record};
use super::scratch::Scratch;

const END_OF_SCRIPT: u8 = 0x1f;
const PATIENCE: Duration = Duration::from_mins(1);

/// A shell that scripts are run in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    /// Bash.
    Bash,
    /// Zsh.
    Zsh,
    /// Bash as it runs when it is `sh`.
    PosixBash,
    /// Dash.
    Dash,
}

/// How a host hands a script to its shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// `eval` of the quoted text.
    Eval,
    /// A new shell with `-c`.
    Argument,
}

/// What a script did.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Observation {
    pub(super) records: Vec<Record>,
    pub(super) written: Vec<PathBuf>,
}

#[derive(Debug)]
pub(super) struct Session {
    pub(super) shell: Shell,
    child: Child,
    socket: BufReader<UnixStream>,
}

impl Shell {
    pub(super) const ALL: [Self; 4] = [Self::Bash, Self::Zsh, Self::PosixBash, Self::Dash];

    pub(super) fn dialect(self) -> Dialect {
        match self {
            Self::Bash | Self::Zsh => Dialect::BashOrZsh,
            Self::PosixBash | Self::Dash => Dialect::Sh,
        }
    }

    pub(super) fn program(self) -> &'static str {
        self.command()[0]
    }

    pub(super) fn command(self) -> &'static [&'static str] {
        match self {
            Self::Bash => &["bash", "--norc"],
            Self::Zsh => &["zsh", "-f", "+o", "bgnice"],
            Self::PosixBash => &["bash", "--norc", "--posix"],
            Self::Dash => &["dash"],
        }
    }
}

impl Session {
    pub(super) fn start(shell: Shell, scratch: &Scratch) -> Result<Self> {
        let (mut ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(PATIENCE))?;
        let mut command = Command::new(shell.program());
        command.args(&shell.command()[1..]).env_clear().envs(scratch.environment()).current_dir(&scratch.project);
        command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs)).stderr(Stdio::null());
        if let Some(user) = scratch.user {
            command.uid(user).gid(user);
        }
        let child = command.process_group(0).spawn().with_context(|| format!("cannot start {}", shell.program()))?;
        write!(ours, "exec 8>&1; ulimit -f 64; ulimit -c 0\n{}", record::stub_functions(shell))?;
        Ok(Self { shell, child, socket: BufReader::new(ours) })
    }

    pub(super) fn run(&mut self, script: &Script, way: Way, scratch: &Scratch) -> Result<Observation> {
        let start = match way {
            Way::Eval => "eval".to_owned(),
            Way::Argument => format!("exec {} -c", self.shell.command().join(" ")),
        };
        // The substitution isolates the script, and lasts until its last background job has closed descriptor 9.
        let line = format!(
            "export ORACLE_STATUSES={}; o='{}'; o=$(exec 9>&1 >/dev/null </dev/null; {start} \"$o\"); printf '\\{:o}'\n",
            script.statuses,
            script.text.replace('\'', r"'\''"),
            END_OF_SCRIPT,
        );
        self.socket.get_mut().write_all(line.as_bytes())?;
        let mut output = Vec::new();
        let read = self.socket.read_until(END_OF_SCRIPT, &mut output);
        ensure!(read.is_ok() && output.pop() == Some(END_OF_SCRIPT), "{:?} never finished {script:?}", self.shell);
        // Zsh feeds several targets through a process that it does not always wait for.
        let may_straggle = self.shell == Shell::Zsh && (script.text.contains(">>") || script.text.contains("<>"));
        let written =
            if script.writes && script.text.contains('>') { scratch.restore(may_straggle)? } else { Vec::new() };
        let records = record::parse(&output).with_context(|| format!("{:?} ran {script:?}", self.shell))?;
        Ok(Observation { records, written })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        _ = self.child.wait();
    }
}
