//! The command behind `cargo xtask agents`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use oracles::agents;

/// Tries Hallpass in the real agents, against a scripted model.
#[derive(Parser)]
#[command(bin_name = "cargo xtask agents")]
struct Arguments {
    /// Only these agents [default: all]
    #[arg(value_parser = agents::names().collect::<Vec<_>>())]
    agents: Vec<String>,
    /// The binary to try
    #[arg(long)]
    hallpass: Option<PathBuf>,
    /// Set when this program has started itself in the jail
    #[arg(long, hide = true)]
    jailed_in: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { agents, hallpass, jailed_in } = Arguments::parse();
    match jailed_in {
        Some(shelf) => agents::run_jailed(&shelf, &agents, &mut std::io::stdout()),
        None => agents::run(&hallpass.context("name the binary with --hallpass")?, &agents),
    }
}
