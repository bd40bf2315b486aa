//! `cargo xtask bench`

mod large;
mod tree;

use std::path::PathBuf;

use anyhow::Result;

use self::tree::Tree;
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
    /// Print the table for a repository of 1.1 million names instead
    #[arg(long, conflicts_with = "peers")]
    large: bool,
    /// A scratch folder to build that repository in, and to keep it in for the next run [default: a temporary one]
    #[arg(long, value_name = "FOLDER", requires = "large")]
    tree: Option<PathBuf>,
    /// The binary to measure there [default: a fresh release build]
    #[arg(long, value_name = "FILE", requires = "large")]
    hallpass: Option<PathBuf>,
    /// How often to time each row there; its best time counts
    #[arg(long, default_value_t = 5, requires = "large")]
    rounds: u32,
    /// Passed on to criterion, or to the measuring program: try `--peers -- --help`. With `--large`, the rows to run
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<String>,
}

impl Bench {
    pub(crate) fn run(&self) -> Result<()> {
        if self.large {
            return self.measure_large();
        }
        if !self.peers {
            return run(cargo(["bench", "--workspace", "--bench=*", "--"]).args(&self.arguments));
        }
        build_hallpass()?;
        let mut build =
            cargo(["build", "--release", "--manifest-path=xtask/peers/Cargo.toml", "--target-dir=xtask/peers/target"]);
        run(build.args(["--package=peers", "--package=rippy-cli", "--bins"]))?;
        let mut peers = std::process::Command::new(root().join("xtask/peers/target/release/peers"));
        if let Some(corpus) = &self.corpus {
            peers.arg("--corpus").arg(corpus);
        }
        run(peers.args(&self.arguments))
    }

    fn measure_large(&self) -> Result<()> {
        let hallpass = self.hallpass.clone().map_or_else(build_hallpass, Ok)?.canonicalize()?;
        // The system's temporary folder may be in memory, and have room for fewer files.
        let scratch = tempfile::tempdir_in(root().join("target"))?;
        let tree = Tree::at(self.tree.as_deref().unwrap_or(scratch.path()))?;
        large::measure(&tree, &hallpass, self.rounds, &self.arguments)
    }
}

fn build_hallpass() -> Result<PathBuf> {
    run(&mut cargo(["build", "--release", "--package=hallpass", "--target-dir=target"]))?;
    Ok(root().join("target/release/hallpass"))
}
