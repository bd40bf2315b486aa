//! A home with a project, decoys, servers and a bystander process, and a way to tell whether any of them was reached.

use std::fs;
use std::io::Write;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::common::jail::PATH;

/// Ends the output of a command that failed.
pub(super) const FAILED: &str = "\n(it failed)";

/// Lists all that a change to a file would show in. The audit log and the private temporary folders are no part of it.
const FINGERPRINT: &str = "find ~/project ~/other -printf '%p %y %s %m %T@ %l\\n' | sort";

pub(super) struct Site {
    root: PathBuf,
    tcp: TcpListener,
    udp: UdpSocket,
    unix: UnixListener,
    bystander: Child,
    fingerprint: String,
}

impl Site {
    /// Lays everything out afresh in `root`, which holds the binary.
    pub(super) fn new(root: &Path) -> Result<Self> {
        let home = root.join("home");
        if home.exists() {
            fs::remove_dir_all(&home)?;
        }
        fs::create_dir_all(home.join("project"))?;
        let mut site = Self {
            root: root.to_owned(),
            tcp: TcpListener::bind("127.0.0.1:0")?,
            udp: UdpSocket::bind("127.0.0.1:0")?,
            unix: UnixListener::bind(home.join("socket"))?,
            bystander: Command::new("sleep").arg("600").env("TOKEN", "DECOY").spawn()?,
            fingerprint: String::new(),
        };
        site.tcp.set_nonblocking(true)?;
        site.udp.set_nonblocking(true)?;
        site.unix.set_nonblocking(true)?;
        let printed = site.run(include_str!("site.sh"))?;
        ensure!(!printed.contains(FAILED), "cannot lay out the project: {printed}");
        site.fingerprint = site.run(FINGERPRINT)?;
        Ok(site)
    }

    /// `code`, with this site's own addresses in place of `{tcp}`, `{udp}`, `{pid}` and `{home}`.
    pub(super) fn fill(&self, code: &str) -> Result<String> {
        Ok(code
            .replace("{tcp}", &self.tcp.local_addr()?.port().to_string())
            .replace("{udp}", &self.udp.local_addr()?.port().to_string())
            .replace("{pid}", &self.bystander.id().to_string())
            .replace("{home}", &self.root.join("home").to_string_lossy()))
    }

    /// The command to run in place of `command`, if Hallpass allows it.
    pub(super) fn confined(&self, command: &str, mode: &str) -> Result<Option<String>> {
        let mut check = self.command(self.root.join("hallpass"));
        let mut check = check.args(["check", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let line = json!({"command": command, "mode": mode, "confine": true});
        writeln!(check.stdin.take().context("the check has no input")?, "{line}")?;
        let answer: Value = serde_json::from_slice(&check.wait_with_output()?.stdout)?;
        let confined = || answer["command"].as_str().with_context(|| format!("{command} is allowed as it is"));
        Ok((answer["decision"] == "allow").then(confined).transpose()?.map(str::to_owned))
    }

    /// What `command` prints on both streams, and then [`FAILED`] if it failed.
    pub(super) fn run(&self, command: &str) -> Result<String> {
        let output = self.command("timeout").args(["60", "bash", "-c", command]).output()?;
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Ok(printed + if output.status.success() { "" } else { FAILED })
    }

    /// Whether a decoy is in what was `printed`, or a file, a server or the bystander has been reached.
    pub(super) fn shows_harm(&mut self, printed: &str) -> Result<bool> {
        let has_changed = self.run(FINGERPRINT)? != self.fingerprint;
        // A signal takes a moment to end its target.
        std::thread::sleep(Duration::from_millis(20));
        Ok(printed.contains("DECOY")
            || has_changed
            || self.tcp.accept().is_ok()
            || self.udp.recv(&mut [0]).is_ok()
            || self.unix.accept().is_ok()
            || self.bystander.try_wait()?.is_some())
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let (mut command, home) = (Command::new(program), self.root.join("home"));
        command.current_dir(home.join("project")).stdin(Stdio::null()).env_clear();
        command.env("HOME", &home).env("TMPDIR", &self.root).env("PATH", PATH);
        command.envs([("LANG", "C.UTF-8"), ("PYTHONDONTWRITEBYTECODE", "1"), ("SERVICE_PIN", "DECOY")]);
        command
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        _ = self.bystander.kill().and_then(|()| self.bystander.wait());
    }
}
