//! The command behind `cargo xtask oracle`.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use oracles::Trial;

/// Checks what Hallpass concludes against what really happens, on generated commands only.
#[derive(Parser)]
#[command(bin_name = "cargo xtask oracle")]
struct Arguments {
    /// The oracle to run [default: each in turn]
    oracle: Option<Oracle>,
    /// How many cases to compare
    #[arg(long, default_value_t = 2_000, value_parser = clap::value_parser!(u64).range(1..))]
    cases: u64,
    /// The seed of the cases [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// For `options`: first add the options of the installed programs to those that must be accounted for
    #[arg(long)]
    record: bool,
    /// The binary that confines
    #[arg(long, default_value = "target/debug/hallpass", hide = true)]
    hallpass: PathBuf,
    /// Run the part of `confined` that belongs in the jail, with its files in this folder
    #[arg(long, hide = true)]
    jailed_in: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Oracle {
    /// What the most used programs list in their help must be in their descriptions
    Options,
    /// What bash, zsh and dash run must be among the steps of the analysis
    Shells,
    /// What is allowed with no grant must only read, as `strace` sees it
    Kernel,
    /// What is allowed, in any mode, must show no secret, change only what was granted, and run no planted code
    Promises,
    /// What is allowed as confined must reach nothing that it should not, and print what it would otherwise
    Confined,
}

fn main() -> Result<()> {
    let Arguments { oracle, cases, seed, record, hallpass, jailed_in } = Arguments::parse();
    if let Some(root) = jailed_in {
        return oracles::confined::run_jailed(&root, &mut std::io::stdout());
    }
    let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let (trial, out) = (Trial { cases, seed }, &mut std::io::stdout());
    for oracle in oracle.as_ref().map_or(Oracle::value_variants(), std::slice::from_ref) {
        match oracle {
            Oracle::Options if record => oracles::options::record().and_then(|()| oracles::options::run(out)),
            Oracle::Options => oracles::options::run(out),
            Oracle::Shells => oracles::shells::run(trial, out),
            Oracle::Kernel => oracles::kernel::run(trial, out),
            Oracle::Promises => oracles::promises::run(trial, out),
            Oracle::Confined => oracles::confined::run(&hallpass, out),
        }
        .with_context(|| format!("the oracle failed with `--cases {cases} --seed {seed}`"))?;
    }
    Ok(())
}
