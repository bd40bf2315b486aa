//! Checks the promise itself: it generates projects and sequences of requests, and really runs each that is allowed.
//!
//! It objects if a decoy's content reaches the output or another file, if anything protected or outside the granted
//! paths changes, or if planted code runs without a grant to run code. It knows a decoy by its text, so it does not
//! see one that is encoded or compressed until a later request prints it.

mod bench;
mod canaries;
mod cell;
mod compose;
mod features;
mod grammar;
mod objection;
mod project;
mod report;
mod sequence;
mod shrink;
mod tree;

use std::io::Write;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use self::bench::Bench;
use self::compose::Composer;
use self::project::Project;
use self::report::{Batch, Report};
use self::shrink::Finding;
use crate::Trial;
use crate::common::coverage::claims;
use crate::common::generate::{Generator, is_listed};
use crate::common::{in_parallel, workers};

/// Laying out a project takes as long as several sequences do, so each serves this many.
const SEQUENCES_PER_PROJECT: u64 = 50;
/// How many projects are tried before their results are gathered.
const PROJECTS_PER_ROUND: u64 = 100;

/// Runs the oracle, and writes its findings to `out`. Only sequences in which a request ran count as cases.
///
/// # Errors
/// If requests cannot be run in isolation, or one that was allowed broke a promise.
pub fn run(trial: Trial, out: &mut dyn Write) -> Result<()> {
    let mut benches = in_parallel(0..workers(), |_| Bench::new())?;
    writeln!(out, "promises: the oracle objects to each of {} wrong verdicts", canaries::check(&mut benches[0])?)?;
    let mut report = Report::default();
    // What a long run has found is worth printing even if it cannot go on.
    let outcome = explore(trial, &mut benches, &mut report);
    writeln!(out, "{report}promises: the seed was {}", trial.seed)?;
    outcome?;
    ensure!(report.is_clean(), "some requests that were allowed broke a promise");
    Ok(())
}

fn explore(trial: Trial, benches: &mut [Bench], report: &mut Report) -> Result<()> {
    let generator = Generator::new(|program| is_listed(grammar::PROGRAMS, program), grammar::RULES);
    let mut rng = Rng::with_seed(trial.seed);
    while report.sequences < trial.cases {
        let before = report.sequences;
        let projects = (trial.cases - before).div_ceil(SEQUENCES_PER_PROJECT).clamp(4, PROJECTS_PER_ROUND);
        let mut seeds: Vec<_> = (0..projects).map(|_| rng.fork()).collect();
        for batch in share(benches, &mut seeds, |bench, rng| try_project(bench, &generator, rng))? {
            report.add(batch);
        }
        ensure!(report.sequences > before, "the engine allowed nothing in {projects} projects");
    }
    share(benches, &mut report.foremost(), |bench, finding| finding.shrink_fully(bench))?;
    Ok(())
}

/// Shares `items` out among the benches, and gives the results in their order.
fn share<I: Send, T: Send>(
    benches: &mut [Bench],
    items: &mut [I],
    work: impl Fn(&mut Bench, &mut I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let shares = items.chunks_mut(items.len().div_ceil(benches.len()).max(1)).zip(benches);
    let results: Vec<Vec<T>> =
        in_parallel(shares, |(items, bench)| items.iter_mut().map(|item| work(bench, item)).collect())?;
    Ok(results.into_iter().flatten().collect())
}

fn try_project(bench: &mut Bench, generator: &Generator, rng: &mut Rng) -> Result<Batch> {
    let (project, mut batch) = (Project::generate(rng), Batch::default());
    bench.lay_out(&project)?;
    for _ in 0..SEQUENCES_PER_PROJECT {
        try_sequence(bench, generator, &project, &mut rng.fork(), &mut batch)?;
    }
    Ok(batch)
}

/// Makes up requests and runs them, each in the state that the earlier ones left, until one draws an objection.
fn try_sequence(
    bench: &mut Bench,
    generator: &Generator,
    project: &Project,
    rng: &mut Rng,
    batch: &mut Batch,
) -> Result<()> {
    let (mut composer, mut sequence) = Composer::begin(generator, project, rng);
    bench.begin(&mut sequence)?;
    for _ in 0..composer.length() {
        let Some(judge) = bench.judge(&sequence) else { break };
        let mut allowed = None;
        let request = composer.request(|request| {
            batch.judged += 1;
            judge(request).map(|judgement| allowed = Some(judgement)).is_some()
        });
        let Some((request, judgement)) = request.zip(allowed) else { continue };
        let (ending, objections) = bench.observe(&sequence, &request).with_context(|| format!("after {request}"))?;
        batch.steps.extend(claims(&judgement));
        batch.endings.push(ending);
        sequence.requests.push(request);
        if !objections.is_empty() {
            for (kind, path) in objections {
                let mut finding = Finding { kind, path, project: project.clone(), sequence: sequence.clone() };
                finding.shrink_steps(bench)?;
                batch.findings.push(finding);
            }
            break;
        }
    }
    batch.sequences += u64::from(!sequence.requests.is_empty());
    Ok(())
}
