//! Running a command under `strace`, as an unprivileged user with no network and no other process in sight.

use std::fs;
use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::scratch::Scratch;
use super::{Case, Layout, trace};
use crate::common::jail::{Ending, Jail};

/// For a generated command. Some, such as `tail -f`, never end by themselves.
pub(super) const SHORT_LIMIT: Duration = Duration::from_secs(1);
/// For a command that has to end, even on a busy machine.
pub(super) const LONG_LIMIT: Duration = Duration::from_secs(30);
/// A network namespace does not hide the sockets of local services, so no socket can be made at all.
const NO_SOCKETS: &str = "--inject=socket:error=EACCES";
const TIMED_OUT: i32 = 124;
const MAX_OUTPUT: u64 = 1 << 18;

/// One traced run.
pub(super) struct Traced {
    /// What `strace` wrote.
    pub(super) calls: String,
    /// The start of standard output and standard error.
    pub(super) output: String,
    pub(super) ending: Ending,
}

impl Jail {
    /// Fails unless a command can be traced, has no privileges, and has no route to anywhere.
    pub(super) fn check(self, scratch: &Scratch) -> Result<()> {
        let command = "[ $EUID != 0 ] && [ $(wc -l < /proc/net/route) -le 1 ]";
        let run = self.trace(scratch, &Case { layout: Layout::Clean, command: command.to_owned() }, LONG_LIMIT)?;
        ensure!(run.ending == Ending::Success, "commands would not be isolated: {}", run.output);
        Ok(())
    }

    pub(super) fn trace(self, scratch: &Scratch, case: &Case, limit: Duration) -> Result<Traced> {
        let log = scratch.log();
        fs::write(&log, "")?;
        self.hand_over(&log)?;
        let (reader, writer) = std::io::pipe()?;
        // When `timeout`, the first process of the namespace, ends, the kernel kills all the others.
        let mut child = self
            .enclose(None)
            .args(["timeout", "--foreground", &limit.as_secs().to_string(), "strace"])
            .args(["--follow-forks", "--seccomp-bpf", "--quiet=all", "--signal=none", "--interruptible=anywhere"])
            .args(["--decode-fds=path", "--status=successful,failed", NO_SOCKETS])
            .args([&format!("--trace={}", trace::calls()), "--output"])
            .arg(&log)
            .args(["bash", "-c", &case.command])
            .env_clear()
            .envs(scratch.environment())
            .current_dir(scratch.project(case.layout))
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()
            .context("cannot start `unshare`, which is part of util-linux")?;
        let mut output = Vec::new();
        reader.take(MAX_OUTPUT).read_to_end(&mut output)?;
        let ending = match child.wait()?.code() {
            Some(0) => Ending::Success,
            Some(TIMED_OUT) => Ending::Stopped,
            _ => Ending::Failure,
        };
        let [calls, output] = [fs::read(&log)?, output].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let has_started = calls.contains("execve(");
        ensure!(
            has_started || ending == Ending::Stopped,
            "`strace` and `unshare` must be installed and permitted: {output}"
        );
        Ok(Traced { calls, output, ending })
    }
}
