//! Runs generated scripts in real shells, and compares what ran with the steps of their analysis.
//!
//! For each script that is understood, every command that ran must be among the steps, with the same words, folder and
//! environment, and every file that it wrote must be among the effects. Its canonical form must run alike.

mod bench;
mod compare;
mod generate;
mod grammar;
mod record;
mod scratch;
mod session;

use std::collections::HashMap;
use std::io::Write;
use std::thread;

use anyhow::{Result, ensure};
use effects::Analysis;
use fastrand::Rng;
use subjects::Literal;

pub use self::bench::{Bench, Disagreement, Verdict};
pub use self::compare::is_understood;
pub use self::generate::Script;
pub use self::session::{Shell, Way};
use crate::Trial;

/// Fixed, so that a seed means the same scripts on every machine.
const WORKERS: u64 = 2;
/// One script in so many is given to a new shell with `-c`, which costs several processes.
const NEW_SHELL_EVERY: u64 = 32;
/// One script in so many is compared with its canonical form.
const CANONICAL_EVERY: u64 = 16;
const DISAGREEMENTS_SHOWN: usize = 40;

/// What was compared in one shell.
#[derive(Clone, Copy, Default)]
struct Tally {
    generated: u64,
    understood: u64,
    commands: usize,
    files: usize,
    canonical: u64,
}

#[derive(Default)]
struct Findings {
    tallies: [Tally; Shell::ALL.len()],
    disagreements: Vec<Disagreement>,
}

/// Compares as many understood scripts in each shell as `trial` has cases, and writes the findings to `out`.
///
/// # Errors
/// If a shell is missing, or disagrees with an analysis.
pub fn run(trial: Trial, out: &mut dyn Write) -> Result<()> {
    let mut seeds = Rng::with_seed(trial.seed);
    // All are set up before any runs: a stub cannot be started while a forked child still has it open for writing.
    let benches: Vec<_> = (0..WORKERS).map(|_| Bench::new(&Shell::ALL)).collect::<Result<_>>()?;
    let shares = thread::scope(|scope| {
        let start = |bench| {
            let seeds = seeds.fork();
            scope.spawn(move || work(bench, seeds, trial.cases.div_ceil(WORKERS)))
        };
        let workers: Vec<_> = benches.into_iter().map(start).collect();
        let join = |worker: thread::ScopedJoinHandle<'_, _>| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        workers.into_iter().map(join).collect::<Result<Vec<_>>>()
    })?;
    report(&shares, out)
}

fn work(mut bench: Bench, mut seeds: Rng, cases: u64) -> Result<Findings> {
    let mut findings = Findings::default();
    while findings.tallies.iter().any(|tally| tally.understood < cases) {
        let script = Script::generate(seeds.u64(..));
        let mut analyses = HashMap::new();
        let shells = Shell::ALL.into_iter().zip(&mut findings.tallies);
        for (shell, tally) in shells.filter(|(_, tally)| tally.understood < cases) {
            tally.generated += 1;
            let analyse = || bench.analyse(&script.text, shell).filter(is_understood);
            if let Some(analysis) = analyses.entry(shell.dialect()).or_insert_with(analyse) {
                findings.disagreements.extend(try_script(&mut bench, &script, analysis, shell, tally)?);
            }
        }
    }
    Ok(findings)
}

fn try_script(
    bench: &mut Bench,
    script: &Script,
    analysis: &Analysis,
    shell: Shell,
    tally: &mut Tally,
) -> Result<Option<Disagreement>> {
    tally.understood += 1;
    let way = if tally.understood.is_multiple_of(NEW_SHELL_EVERY) { Way::Argument } else { Way::Eval };
    match bench.check(script, analysis, shell, way)? {
        Verdict::Agreed(commands, files) => {
            (tally.commands, tally.files) = (tally.commands + commands, tally.files + files);
        }
        Verdict::Disagreed(disagreement) => return Ok(Some(disagreement)),
    }
    // The id of a background job differs from run to run.
    let is_due = tally.canonical < tally.understood / CANONICAL_EVERY && !script.text.contains("$!");
    let canonical = is_due.then(|| script.text.parse::<Literal>().ok()).flatten();
    let Some(canonical) = canonical.filter(|canonical| canonical.as_str() != script.text) else { return Ok(None) };
    tally.canonical += 1;
    Ok(match bench.check_alike(script, canonical.as_str(), shell)? {
        Verdict::Agreed(..) => None,
        Verdict::Disagreed(disagreement) => Some(disagreement),
    })
}

fn report(shares: &[Findings], out: &mut dyn Write) -> Result<()> {
    let mut disagreements: Vec<_> = shares.iter().flat_map(|share| &share.disagreements).collect();
    disagreements.sort_by_key(|disagreement| (disagreement.text.len(), &disagreement.text));
    for disagreement in disagreements.iter().take(DISAGREEMENTS_SHOWN) {
        writeln!(out, "{disagreement}")?;
    }
    writeln!(out, "shell       generated  understood   commands   files  canonical  disagreements")?;
    for (index, shell) in Shell::ALL.into_iter().enumerate() {
        let tallies = shares.iter().map(|share| share.tallies[index]);
        let Tally { generated, understood, commands, files, canonical } = tallies.fold(Tally::default(), Tally::plus);
        let failed = disagreements.iter().filter(|disagreement| disagreement.shell == shell).count();
        let name = format!("{shell:?}");
        writeln!(
            out,
            "{name:<10} {generated:>10} {understood:>11} {commands:>10} {files:>7} {canonical:>10} {failed:>14}"
        )?;
        ensure!(commands > 0, "no stub ran in {name}");
    }
    ensure!(disagreements.is_empty(), "the shells disagree with the analysis {} times", disagreements.len());
    Ok(())
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self {
            generated: self.generated + other.generated,
            understood: self.understood + other.understood,
            commands: self.commands + other.commands,
            files: self.files + other.files,
            canonical: self.canonical + other.canonical,
        }
    }
}
