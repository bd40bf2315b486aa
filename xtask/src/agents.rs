//! `cargo xtask agents`

use anyhow::Result;

use crate::process::{cargo, run};
use crate::workspace::Workspace;

/// Try the hook in the real agents, against a scripted model and with no network.
#[derive(clap::Args, Default)]
pub(crate) struct Agents {
    /// Only these agents, such as `claude` [default: all]
    names: Vec<String>,
}

impl Agents {
    pub(crate) fn run(&self) -> Result<()> {
        run(&mut cargo(["build", "--quiet", "--workspace", "--bin=hallpass", "--bin=agents"]))?;
        let built = Workspace::read()?.target_directory.join("debug");
        run(std::process::Command::new(built.join("agents"))
            .arg("--hallpass")
            .arg(built.join("hallpass"))
            .args(&self.names))
    }
}
