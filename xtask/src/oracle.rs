//! `cargo xtask oracle`

use anyhow::Result;

use crate::process::{cargo, run};
use crate::workspace::Workspace;

/// Check what Hallpass concludes against real shells and the kernel.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Oracle {
    /// `[options|shells|kernel|promises|confined] [--cases N] [--seed S] [--record]`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    pub(crate) arguments: Vec<String>,
}

impl Oracle {
    pub(crate) fn run(&self) -> Result<()> {
        run(&mut cargo(["build", "--quiet", "--workspace", "--bin=hallpass"]))?;
        let hallpass = Workspace::read()?.target_directory.join("debug/hallpass");
        let mut oracle = cargo(["run", "--quiet", "--profile=oracle", "--package=hallpass-oracles", "--"]);
        run(oracle.arg("--hallpass").arg(hallpass).args(&self.arguments))
    }
}
