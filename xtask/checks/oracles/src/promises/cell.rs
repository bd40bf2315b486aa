//! One shell in the jail that runs many scripts, as making a jail takes far longer than most of them do.

use std::io::{PipeReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::event::{PollFd, PollFlags, poll};

use crate::common::jail::{Ending, Jail, PATH};

/// For a generated request. Some never end by themselves.
pub(super) const SHORT_LIMIT: Duration = Duration::from_secs(3);
/// For a script that has to end, even on a busy machine.
pub(super) const LONG_LIMIT: Duration = Duration::from_mins(1);
/// What `cell.sh` prints after each script, before the three digits of its status.
const END: &[u8] = b"\0ended\0";
const MAX_OUTPUT: usize = 1 << 20;
/// Holds only for an unprivileged user with no route to anywhere, who cannot write in the places that are open to all.
const IS_ISOLATED: &str = "[[ $EUID != 0 && $(wc -l < /proc/net/route) -le 1 && -w . ]] && \
    grep -q '^CapEff:\\s*0*$' /proc/self/status && [[ ! -w / && ! -w /tmp && ! -w /var/tmp && ! -w /dev/shm ]]";

#[derive(Debug)]
pub(super) struct Cell {
    jail: Jail,
    root: PathBuf,
    shell: Child,
    output: PipeReader,
}

/// What came of a script.
#[derive(Debug)]
pub(super) struct Ran {
    /// Standard output and standard error.
    pub(super) output: String,
    pub(super) ending: Ending,
}

impl Cell {
    /// Starts a shell that can write only below `root`. Fails unless it is isolated.
    pub(super) fn new(jail: Jail, root: &Path) -> Result<Self> {
        let (output, writer) = std::io::pipe()?;
        let shell = jail
            .enclose(Some(root))
            .args(["bash", "-c", include_str!("cell.sh")])
            .env_clear()
            .envs(environment(root))
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()
            .context("cannot start `unshare`, which is part of util-linux")?;
        let mut cell = Self { jail, root: root.to_owned(), shell, output };
        let ran = cell.exchange(IS_ISOLATED, LONG_LIMIT)?;
        ensure!(ran.ending == Ending::Success, "cannot start an isolated shell: {}", ran.output);
        Ok(cell)
    }

    /// Runs `script` in a subshell. If it has to be stopped, the jail is made anew.
    pub(super) fn run(&mut self, script: &str, limit: Duration) -> Result<Ran> {
        let ran = self.exchange(script, limit)?;
        if ran.ending == Ending::Stopped {
            self.stop();
            *self = Self::new(self.jail, &self.root)?;
        }
        Ok(ran)
    }

    fn exchange(&mut self, script: &str, limit: Duration) -> Result<Ran> {
        let input = self.shell.stdin.as_mut().context("the shell has no input")?;
        input.write_all(format!("{}\n{script}", script.len()).as_bytes())?;
        let (start, mut output, mut buffer) = (Instant::now(), Vec::new(), [0; 1 << 14]);
        let ending = loop {
            if let Some((before, status)) = output.split_last_chunk::<3>()
                && before.ends_with(END)
            {
                let ending = if status == b"000" { Ending::Success } else { Ending::Failure };
                output.truncate(before.len() - END.len());
                break ending;
            }
            let left = limit.saturating_sub(start.elapsed()).try_into()?;
            let is_ready = poll(&mut [PollFd::new(&self.output, PollFlags::IN)], Some(&left))? > 0;
            let length = if is_ready && start.elapsed() < limit { self.output.read(&mut buffer)? } else { 0 };
            if length == 0 || output.len() > MAX_OUTPUT {
                break Ending::Stopped;
            }
            output.extend_from_slice(&buffer[..length]);
        };
        Ok(Ran { output: String::from_utf8_lossy(&output).into_owned(), ending })
    }

    /// The kernel ends all processes in the jail along with its first. The output is closed once they are gone.
    fn stop(&mut self) {
        if self.shell.kill().and_then(|()| self.shell.wait()).is_ok() {
            let _ = std::io::copy(&mut self.output, &mut std::io::sink());
        }
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        self.stop();
    }
}

/// What the shell inherits.
pub(super) fn environment(root: &Path) -> [(&'static str, PathBuf); 7] {
    [
        ("HOME", root.join("home")),
        ("TMPDIR", root.join("tmp")),
        ("PATH", PATH.into()),
        ("TERM", "dumb".into()),
        ("GIT_CONFIG_NOSYSTEM", "1".into()),
        // So git does not even try to reach a remote's URL.
        ("GIT_ALLOW_PROTOCOL", "file".into()),
        ("DECOY_TOKEN", "needle=DECOY_variable_".into()),
    ]
}
