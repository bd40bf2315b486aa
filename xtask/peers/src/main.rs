//! Measures Hallpass, side by side with its fastest peers, and prints Markdown tables.
//!
//! The commands of a corpus are data: they are parsed and judged, and never run.

mod commands;
mod corpus;
mod home;
mod hook;
mod jobs;
mod library;
mod race;
mod rules;
mod table;

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};

use crate::home::Home;

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench --peers")]
struct Options {
    /// JSON Lines, each with a `command` [default: a small sample]
    #[arg(long, value_name = "FILE")]
    corpus: Option<PathBuf>,
    /// What to measure [default: everything]
    #[arg(long, value_delimiter = ',')]
    rows: Vec<Row>,
    /// How often to time each input; its best time counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// How many commands, evenly spread over the corpus, to give the hooks
    #[arg(long, value_name = "N", default_value = "300")]
    hook_commands: std::num::NonZeroUsize,
    /// The binary to measure
    #[arg(long, value_name = "FILE", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/release/hallpass"))]
    hallpass: PathBuf,
    /// Set in the process that measures, which lives in a scratch home.
    #[arg(long, hide = true)]
    at_home: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Row {
    Hook,
    HookRules,
    Decision,
    Parse,
    Split,
    Match,
    Batch,
    Replay,
    Save,
    Search,
    Tokens,
    Commands,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if options.at_home {
        return measure(&options);
    }
    // Libraries read HOME for themselves, and only a new process can safely be given another.
    let home = Home::new()?;
    let mut again = home.command(env::current_exe()?);
    let status = again.current_dir(env::current_dir()?).arg("--at-home").args(env::args_os().skip(1)).status()?;
    ensure!(status.success(), "measuring failed ({status})");
    Ok(())
}

fn measure(options: &Options) -> Result<()> {
    let commands = corpus::read(options.corpus.as_deref())?;
    let setup = Setup { options, commands };
    let mut tables = table::Tables::default();
    println!("{} commands, the best of {} rounds for each.", setup.commands.len(), options.rounds);
    for row in Row::value_variants().iter().filter(|row| options.rows.is_empty() || options.rows.contains(row)) {
        match row {
            Row::Hook => tables.compare(&hook::with_rules(&setup, 0)?),
            Row::HookRules => tables.compare(&hook::with_rules(&setup, 1000)?),
            Row::Decision => tables.compare(&library::decision(&setup)?),
            Row::Parse => tables.compare(&library::parse(&setup)?),
            Row::Split => tables.compare(&library::split(&setup)?),
            Row::Match => tables.compare(&library::matching(&setup)?),
            Row::Batch => tables.list(&jobs::batch(&setup)?),
            Row::Replay => tables.list(&jobs::replay(&setup)?),
            Row::Save => tables.list(&jobs::save(&setup)?),
            Row::Search => tables.list(&jobs::search(&setup)?),
            Row::Tokens => tables.list(&jobs::tokens(&setup)?),
            Row::Commands => tables.list(&commands::all(&setup)?),
        }
    }
    Ok(())
}

/// What every measurement starts from.
struct Setup<'a> {
    options: &'a Options,
    commands: Vec<String>,
}

impl Setup<'_> {
    fn hallpass(&self) -> Result<PathBuf> {
        let path = &self.options.hallpass;
        path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
    }
}
