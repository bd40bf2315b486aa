//! The command behind `cargo xtask limits`: `hallpass-limits BINARY [NAME]...`

use std::io::{Write, stdout};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result, ensure};
use limits::{SHAPES, Shape, Trial};

/// More would only compete for memory.
const WORKERS: usize = 2;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let binary = std::path::absolute(arguments.next().context("name the hallpass binary")?)?;
    let names: Vec<_> = arguments.collect();
    let is_chosen = |shape: &&Shape| names.is_empty() || names.iter().any(|name| shape.name.contains(name));
    let shapes: Vec<_> = SHAPES.iter().filter(is_chosen).collect();
    ensure!(!shapes.is_empty(), "no shape has such a name");

    writeln!(stdout(), "{:48} {:>9} {:>10} {:>6} {:>8}", "shape", "a tenth", "full size", "growth", "memory")?;
    let next = AtomicUsize::new(0);
    let work = || -> Result<usize> {
        let taken = std::iter::from_fn(|| shapes.get(next.fetch_add(1, Ordering::Relaxed)));
        taken.map(|shape| report(&binary, shape)).sum()
    };
    let failures: usize = thread::scope(|scope| {
        let workers = [(); WORKERS].map(|()| scope.spawn(work));
        workers.into_iter().map(|worker| worker.join().expect("a worker panicked")).sum::<Result<_>>()
    })?;
    ensure!(failures == 0, "{failures} of {} measurements failed", 2 * shapes.len());
    Ok(())
}

/// Prints the cost of `shape` without rules and with them, and returns how many of the two failed.
fn report(binary: &Path, shape: &Shape) -> Result<usize> {
    let trial = Trial::new(shape)?;
    let costs =
        [("", false), (", with rules", true)].map(|(suffix, has_rules)| (suffix, trial.check(binary, has_rules)));
    let mut out = stdout().lock();
    for (suffix, cost) in &costs {
        let row = cost.as_ref().map_or_else(|error| format!("FAILED: {error:#}"), ToString::to_string);
        writeln!(out, "{:48} {row}", format!("{}{suffix}", shape.name))?;
    }
    Ok(costs.iter().filter(|(_, cost)| cost.is_err()).count())
}
