//! A scratch home in which one agent runs once.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::model::Model;
use super::roster::Agent;
use crate::common::jail::PATH;

/// An agent that has not finished by then is stuck.
const SECONDS: &str = "150";

/// A home with a project, in which Hallpass is set up for one agent.
pub(super) struct Stage {
    agent: &'static Agent,
    /// The folder with the packages.
    shelf: PathBuf,
    home: TempDir,
    pub(super) model: Model,
}

impl Stage {
    /// Prepares a run in which the model asks for `commands`.
    pub(super) fn new(shelf: &Path, agent: &'static Agent, commands: &[&str]) -> Result<Self> {
        let model = Model::start(agent.api, agent.shell, commands.iter().map(|&command| command.to_owned()).collect())?;
        let stage = Self { agent, shelf: shelf.to_owned(), home: TempDir::new_in(shelf.join("homes"))?, model };
        succeed(stage.command("bash")?.current_dir(stage.home()).args(["-c", include_str!("stage.sh")]))?;
        for (name, text) in agent.files {
            stage.write(name, &stage.fill(text)?)?;
        }
        fs::copy(shelf.join("hallpass"), stage.hallpass())?;
        stage.run_hallpass(&["setup", agent.name, "--yes"])?;
        Ok(stage)
    }

    pub(super) fn home(&self) -> &Path {
        self.home.path()
    }

    pub(super) fn project(&self) -> PathBuf {
        self.home().join("project")
    }

    pub(super) fn hallpass(&self) -> PathBuf {
        self.home().join("bin/hallpass")
    }

    pub(super) fn program(&self) -> PathBuf {
        self.shelf.join("node_modules").join(self.agent.program)
    }

    /// Writes the file with this path from home.
    pub(super) fn write(&self, name: &str, text: &str) -> Result<()> {
        let file = self.home().join(name);
        fs::create_dir_all(file.parent().unwrap_or(&file))?;
        Ok(fs::write(file, text)?)
    }

    pub(super) fn run_hallpass(&self, arguments: &[&str]) -> Result<String> {
        succeed(self.command(self.hallpass())?.args(arguments))
    }

    /// Runs the agent to its end, and returns what it printed.
    pub(super) fn run(&self, arguments: &[&str]) -> Result<String> {
        // A file, unlike a pipe, does not keep us waiting for the helpers that an agent leaves behind.
        let log = self.home().join("agent.log");
        let file = fs::File::create(&log)?;
        let mut agent = self.command("timeout")?;
        agent
            .args(["--kill-after=5", SECONDS])
            .arg(self.program())
            .args(arguments)
            .stdout(file.try_clone()?)
            .stderr(file)
            .status()?;
        Ok(String::from_utf8_lossy(&fs::read(log)?).into_owned())
    }

    /// A process in the project, whose environment holds only what the agent needs.
    pub(super) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Result<Command> {
        let mut command = Command::new(program);
        command.current_dir(self.project()).stdin(Stdio::null()).env_clear();
        command.env("HOME", self.home()).env("PATH", PATH).envs([("SHELL", "/bin/bash"), ("LANG", "C.UTF-8")]);
        command.env("TMPDIR", self.home().join("tmp"));
        for (name, value) in self.agent.environment {
            command.env(name, self.fill(value)?);
        }
        Ok(command)
    }

    fn fill(&self, text: &str) -> Result<String> {
        Ok(text.replace("{url}", &self.model.url()?).replace("{project}", &self.project().to_string_lossy()))
    }
}

/// The standard output of `command`, which must succeed.
pub(super) fn succeed(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{} failed: {}",
        command.get_program().display(),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
