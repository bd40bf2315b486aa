//! What a run covered, and what it found.

use std::fmt;

use super::{Case, Observation};
use crate::common::coverage::Coverage;
use crate::common::generate::{Generator, WITHHELD};
use crate::common::jail::Ending;

pub(super) struct Report<'a> {
    generator: &'a Generator,
    runs: Vec<(&'a Case, &'a Observation)>,
    coverage: Coverage,
}

impl<'a> Report<'a> {
    pub(super) fn new(generator: &'a Generator, runs: impl Iterator<Item = (&'a Case, &'a Observation)>) -> Self {
        let runs: Vec<_> = runs.collect();
        let mut coverage = Coverage::default();
        coverage.record(runs.iter().flat_map(|(_, observation)| &observation.steps));
        Self { generator, runs, coverage }
    }

    pub(super) fn is_clean(&self) -> bool {
        self.disagreements().next().is_none()
    }

    fn disagreements(&self) -> impl Iterator<Item = &(&'a Case, &'a Observation)> {
        self.runs.iter().filter(|(_, observation)| !observation.objections.is_empty())
    }

    fn ended(&self, ending: Ending) -> usize {
        self.runs.iter().filter(|(_, observation)| observation.ending == ending).count()
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "kernel: {}", self.coverage)?;
        let missing: Vec<_> = self.generator.missing.iter().copied().collect();
        writeln!(f, "kernel: {} programs are not installed: {}", missing.len(), missing.join(", "))?;
        writeln!(f, "kernel: these are never started: {WITHHELD}")?;
        let options = self.coverage.options_used(self.generator);
        let used = options.iter().filter(|&&is_used| is_used).count();
        writeln!(f, "kernel: {used} of the {} read-only options of installed programs were used", options.len())?;
        for (case, observation) in self.disagreements() {
            let objections: Vec<_> = observation.objections.iter().map(ToString::to_string).collect();
            writeln!(f, "kernel: in {:?}, {:?} {}", case.layout, case.command, objections.join(", "))?;
        }
        let [succeeded, failed, stopped] =
            [Ending::Success, Ending::Failure, Ending::Stopped].map(|how| self.ended(how));
        writeln!(
            f,
            "kernel: {} commands were traced ({succeeded} succeeded, {failed} failed, {stopped} ran out of time), with {} \
             disagreements",
            self.runs.len(),
            self.disagreements().count(),
        )
    }
}
