//! An agent in a terminal, where a person would sit.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::stage::{Stage, succeed};

const PATIENCE: Duration = Duration::from_secs(90);

/// A tmux server of its own, with the agent in its one window.
pub(super) struct Terminal<'a>(&'a Stage);

impl<'a> Terminal<'a> {
    pub(super) fn start(stage: &'a Stage, arguments: &[&str]) -> Result<Self> {
        let (terminal, program) = (Self(stage), stage.program());
        terminal
            .tmux(&[&["new-session", "-d", "-x", "120", "-y", "50", &program.to_string_lossy()], arguments].concat())?;
        Ok(terminal)
    }

    /// Waits until the screen shows one of `texts`, and returns the screen.
    pub(super) fn wait_for(&self, texts: &[&str]) -> Result<String> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let screen = self.tmux(&["capture-pane", "-p"])?;
            if texts.iter().any(|text| screen.contains(text)) {
                // Claude Code ignores keys for a moment after a dialog appears.
                thread::sleep(Duration::from_millis(700));
                return self.tmux(&["capture-pane", "-p"]);
            }
            if Instant::now() > deadline {
                bail!("the screen never showed any of {texts:?}:\n{}", screen.trim_end());
            }
            thread::sleep(Duration::from_millis(200));
        }
    }

    /// Presses a key by tmux's name for it, or types a text.
    pub(super) fn press(&self, key: &str) -> Result<()> {
        self.tmux(&["send-keys", key])?;
        thread::sleep(Duration::from_millis(500));
        Ok(())
    }

    fn tmux(&self, arguments: &[&str]) -> Result<String> {
        succeed(self.0.command("tmux")?.arg("-S").arg(self.0.home().join("tmux")).args(arguments))
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        _ = self.tmux(&["kill-server"]);
    }
}
