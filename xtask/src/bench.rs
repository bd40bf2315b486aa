//! `cargo xtask bench`

use std::path::PathBuf;

use anyhow::Result;

use crate::process::{cargo, root, run};

/// Run the benchmarks of every crate, or measure Hallpass side by side with its peers.
#[derive(clap::Args)]
pub(crate) struct Bench {
    /// Print the tables of docs/performance.md instead
    #[arg(long)]
    peers: bool,
    /// JSON Lines, each with a `command`, which is never run [default: a small sample]
    #[arg(long, value_name = "FILE", requires = "peers")]
    corpus: Option<PathBuf>,
    /// Passed on to criterion, or to the measuring program: try `--peers -- --help`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<String>,
}

impl Bench {
    pub(crate) fn run(&self) -> Result<()> {
        if !self.peers {
            return run(cargo(["bench", "--workspace", "--bench=*", "--"]).args(&self.arguments));
        }
        run(&mut cargo(["build", "--release", "--package=hallpass", "--target-dir=target"]))?;
        let mut build =
            cargo(["build", "--release", "--manifest-path=xtask/peers/Cargo.toml", "--target-dir=xtask/peers/target"]);
        run(build.args(["--package=peers", "--package=rippy-cli", "--bins"]))?;
        let mut peers = std::process::Command::new(root().join("xtask/peers/target/release/peers"));
        if let Some(corpus) = &self.corpus {
            peers.arg("--corpus").arg(corpus);
        }
        run(peers.args(&self.arguments))
    }
}
