//! `cargo xtask fuzz`

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::process::{cargo, output, root, run};

/// Fuzz the laws in `xtask/checks/properties`, and stop at the first input that breaks one.
#[derive(clap::Args)]
pub(crate) struct Fuzz {
    /// A target in `fuzz/fuzz_targets` [default: each in turn]
    pub(crate) target: Option<String>,
    /// How long to run each target
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) seconds: u32,
    /// The seed of the mutations; 0 picks one at random
    #[arg(long, default_value_t = 0)]
    pub(crate) seed: u32,
}

impl Fuzz {
    pub(crate) fn run(&self) -> Result<()> {
        if !cargo(["fuzz", "--version"]).output()?.status.success() {
            run(&mut cargo(["install", "--locked", "cargo-fuzz"]))?;
        }
        let listing = output(&mut cargo(["fuzz", "list"]))?;
        let known: Vec<&str> = listing.lines().collect();
        let Some(target) = self.target.as_deref() else {
            return known.iter().try_for_each(|target| self.fuzz(target));
        };
        ensure!(known.contains(&target), "no target `{target}`; there are: {}", known.join(", "));
        self.fuzz(target)
    }

    fn fuzz(&self, target: &str) -> Result<()> {
        // New inputs go to the first folder, so the committed seeds stay as they are.
        let (corpus, seeds) = (format!("fuzz/corpus/{target}"), format!("fuzz/seeds/{target}"));
        fs::create_dir_all(root().join(&corpus)).with_context(|| format!("cannot make {corpus}"))?;
        // Sanitizers need nightly Rust, and have nothing to find in safe code.
        let mut command = cargo(["fuzz", "run", "--sanitizer=none", "--codegen-units=16"]);
        command.args([target, &corpus, &seeds, "--"]);
        command.args([
            "-dict=fuzz/shell.dict",
            "-timeout=10",
            "-verbosity=0",
            "-print_funcs=0",
            "-print_final_stats=1",
        ]);
        command.arg(format!("-max_total_time={}", self.seconds));
        command.arg(format!("-seed={}", self.seed));
        run(&mut command).with_context(|| format!("fuzzing `{target}` failed"))
    }
}
