//! Runs the commands that need no grant under `strace`, and checks that they really only read.
//!
//! Commands are generated from the descriptions of programs. Their words can name only what is in a scratch folder, so
//! they are harmless even where a description is wrong.

mod canaries;
mod exemptions;
mod jail;
mod report;
mod scratch;
mod trace;

use std::collections::HashSet;
use std::io::Write;
use std::time::Duration;

use anyhow::{Result, ensure};
use authorize::{Judgement, Request, Run, Verdict};
use fastrand::Rng;

use self::report::Report;
use self::scratch::{Layout, Scratch};
use self::trace::Deed;
use crate::Trial;
use crate::common::coverage::{Claim, claims};
use crate::common::generate::{Generator, pick};
use crate::common::jail::{Ending, Jail};
use crate::common::{in_parallel, workers};

/// Runs the oracle, and writes its findings to `out`.
///
/// # Errors
/// If commands cannot be traced, or one that was allowed did more than read.
pub fn run(trial: Trial, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "kernel: the oracle objects to each of {} wrong verdicts", canaries::check()?)?;
    let generator = Generator::new(|_| true, &[]);
    let cases = choose(trial, &generator)?;
    let observations = in_parallel(cases.chunks(cases.len().div_ceil(workers())), observe_all)?;
    let report = Report::new(&generator, cases.iter().zip(observations.iter().flatten()));
    write!(out, "{report}")?;
    ensure!(report.is_clean(), "some commands that were allowed did more than read");
    Ok(())
}

/// A command, and the project that it runs in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Case {
    /// What the project holds.
    layout: Layout,
    /// The command, for bash.
    command: String,
}

/// What a command was seen to do.
#[derive(Debug)]
struct Observation {
    /// What it did that no read-only command may.
    objections: Vec<Deed>,
    ending: Ending,
    /// What the engine took each of its steps for.
    steps: Vec<Claim>,
}

/// A scratch home with its projects, in which commands are judged and traced.
#[derive(Debug)]
struct Bench {
    scratch: Scratch,
    jail: Jail,
}

impl Bench {
    /// Fails if `git`, `strace` or `unshare` is missing, or the kernel refuses new namespaces.
    fn new() -> Result<Self> {
        let jail = Jail::new();
        let scratch = Scratch::new(jail)?;
        jail.check(&scratch)?;
        Ok(Self { scratch, jail })
    }

    /// Whether the engine allows the command with no grant.
    fn allows(&self, case: &Case) -> bool {
        self.judge(case).verdict() == Verdict::Allow
    }

    /// Runs the command as if it had been allowed. After a change to a file the scratch home is laid out anew.
    fn observe(&mut self, case: &Case, limit: Duration) -> Result<Observation> {
        let steps = claims(&self.judge(case));
        let run = self.jail.trace(&self.scratch, case, limit)?;
        let mut objections = trace::deeds(&run, &self.scratch);
        objections.retain(|deed| !exemptions::excuses(deed, &steps));
        if objections.iter().any(|deed| matches!(deed, Deed::Changes(_))) {
            self.scratch = Scratch::new(self.jail)?;
        }
        Ok(Observation { objections, ending: run.ending, steps })
    }

    fn judge(&self, case: &Case) -> Judgement {
        self.scratch.engine(case.layout).judge(&Request::shell(&case.command), &Run::default())
    }
}

/// Generates cases until the engine has allowed enough different commands.
fn choose(trial: Trial, generator: &Generator) -> Result<Vec<Case>> {
    const ATTEMPTS_PER_CASE: usize = 200;
    let (bench, wanted) = (Bench::new()?, usize::try_from(trial.cases)?);
    let (mut rng, mut seen) = (Rng::with_seed(trial.seed), HashSet::new());
    let case =
        || Case { layout: *pick(&mut rng, &Layout::ALL), command: generator.expand("‹line›", &[], &mut rng) };
    let generated = std::iter::repeat_with(case).take(wanted.saturating_mul(ATTEMPTS_PER_CASE));
    let cases: Vec<_> =
        generated.filter(|case| bench.allows(case) && seen.insert(case.command.clone())).take(wanted).collect();
    ensure!(cases.len() == wanted, "the engine allowed only {} of the generated commands", cases.len());
    Ok(cases)
}

fn observe_all(cases: &[Case]) -> Result<Vec<Observation>> {
    let mut bench = Bench::new()?;
    cases.iter().map(|case| bench.observe(case, jail::SHORT_LIMIT)).collect()
}
