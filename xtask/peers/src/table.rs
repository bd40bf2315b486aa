//! Results as rows of Markdown tables.

use std::time::Duration;

use crate::race::Times;

/// The result of a race.
pub struct Comparison {
    pub work: &'static str,
    pub target: Target,
    /// Ours, then the side that the target is about, then any others.
    pub sides: Vec<Times>,
}

/// The least ratio of the other side's time to ours. Where memory is measured, ours must also be less.
#[derive(Clone, Copy)]
pub enum Target {
    Median(f64),
    MedianAndTail(f64, f64),
}

/// The time of one job, which has no peer.
pub struct Timing {
    pub work: String,
    pub input: String,
    pub time: Duration,
}

/// Prints each table's heading before its first row.
#[derive(Default)]
pub struct Tables {
    heading: &'static [&'static str],
}

impl Tables {
    pub fn compare(&mut self, comparison: &Comparison) {
        self.start(&["Work", "Side", "p50", "p99", "Peak memory", "Ratio at p50", "Ratio at p99", "Target"]);
        let ours = &comparison.sides[0];
        for (place, side) in comparison.sides.iter().enumerate() {
            let ratios = [side.p50.div_duration_f64(ours.p50), side.p99.div_duration_f64(ours.p99)];
            let [p50, p99] = ratios.map(|ratio| if place == 0 { String::new() } else { format!("{ratio:.2}") });
            let memory = side.peak_bytes.map(|bytes| format!("{:.1} MB", f64::from(bytes) / 1e6)).unwrap_or_default();
            let is_lean = side.peak_bytes.map(|theirs| ours.peak_bytes < Some(theirs));
            let target = if place == 1 { comparison.target.assess(ratios, is_lean) } else { String::new() };
            let work = if place == 0 { comparison.work } else { "" };
            row(&[work, side.name, &time(side.p50), &time(side.p99), &memory, &p50, &p99, &target]);
        }
    }

    pub fn list(&mut self, timings: &[Timing]) {
        self.start(&["Work", "Input", "Time"]);
        for timing in timings {
            row(&[&timing.work, &timing.input, &time(timing.time)]);
        }
    }

    fn start(&mut self, heading: &'static [&'static str]) {
        if self.heading != heading {
            self.heading = heading;
            println!();
            row(heading);
            row(&vec!["---"; heading.len()]);
        }
    }
}

impl Target {
    fn assess(self, [p50, p99]: [f64; 2], is_lean: Option<bool>) -> String {
        let (wanted, is_fast) = match self {
            Self::Median(median) => (format!("{median} at p50"), p50 >= median),
            Self::MedianAndTail(median, tail) => (format!("{median} and {tail}"), p50 >= median && p99 >= tail),
        };
        let memory = if is_lean.is_some() { ", less memory" } else { "" };
        format!("{wanted}{memory}: {}", if is_fast && is_lean != Some(false) { "met" } else { "**missed**" })
    }
}

fn row(cells: &[&str]) {
    let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', r"\|")).collect();
    println!("| {} |", cells.join(" | "));
}

/// Three significant digits, and a unit.
fn time(time: Duration) -> String {
    let micros = time.as_secs_f64() * 1e6;
    let (number, unit) = if micros < 1e3 { (micros, "µs") } else { (micros / 1e3, "ms") };
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$} {unit}")
}
