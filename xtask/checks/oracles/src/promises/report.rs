//! What a run covered, and what it found.

use std::collections::BTreeMap;
use std::fmt;

use super::objection::Kind;
use super::sequence::{Request, Tools};
use super::shrink::Finding;
use crate::common::coverage::{Claim, Coverage};
use crate::common::jail::Ending;

/// How many reproductions of each kind are shrunk in full and shown with their project's setup.
const SHOWN_IN_FULL: usize = 3;

/// What came of the sequences in one project.
#[derive(Debug, Default)]
pub(super) struct Batch {
    /// The sequences in which a request ran.
    pub(super) sequences: u64,
    /// The requests that were judged.
    pub(super) judged: u64,
    /// How each request that ran ended.
    pub(super) endings: Vec<Ending>,
    pub(super) steps: Vec<Claim>,
    pub(super) findings: Vec<Finding>,
}

#[derive(Debug, Default)]
pub(super) struct Report {
    projects: u64,
    pub(super) sequences: u64,
    judged: u64,
    endings: Vec<Ending>,
    coverage: Coverage,
    /// For each kind, how often it was found, and the shortest finding for each set of programs, shortest first.
    kinds: BTreeMap<Kind, (usize, Vec<Finding>)>,
}

impl Report {
    pub(super) fn add(&mut self, batch: Batch) {
        self.projects += 1;
        self.sequences += batch.sequences;
        self.judged += batch.judged;
        self.endings.extend(batch.endings);
        self.coverage.record(&batch.steps);
        for finding in batch.findings {
            let (count, findings) = self.kinds.entry(finding.kind).or_default();
            *count += 1;
            match findings.iter_mut().find(|known| likeness(known) == likeness(&finding)) {
                Some(known) if length(&finding) < length(known) => *known = finding,
                Some(_) => {}
                None => findings.push(finding),
            }
            findings.sort_by_cached_key(length);
        }
    }

    pub(super) fn is_clean(&self) -> bool {
        self.kinds.is_empty()
    }

    /// The findings that are shown in full.
    pub(super) fn foremost(&mut self) -> Vec<&mut Finding> {
        self.kinds.values_mut().flat_map(|(_, findings)| findings.iter_mut().take(SHOWN_IN_FULL)).collect()
    }
}

/// What findings with one cause tend to share: the tools, and the programs of the steps.
fn likeness(finding: &Finding) -> (Tools, Vec<String>) {
    let program = |step: &str| step.split(' ').take(1 + usize::from(step.starts_with("git "))).collect();
    let programs = finding.sequence.requests.iter().flat_map(|request| match request {
        Request::Shell(steps) => steps.iter().map(|(step, _)| program(step)).collect(),
        Request::File(..) => vec![request.asked().action.name().to_owned()],
    });
    (finding.sequence.tools, programs.collect())
}

fn length(finding: &Finding) -> usize {
    finding.sequence.requests.iter().map(|request| request.to_string().len()).sum()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "promises: {}", self.coverage)?;
        for (kind, (count, findings)) in &self.kinds {
            writeln!(f, "promises: in {count} sequences, an allowed request {kind}")?;
            for (index, finding) in findings.iter().enumerate() {
                writeln!(f, "    {finding}")?;
                let setup = finding.project.0.iter().flat_map(|feature| [feature.tracked, feature.untracked]);
                for script in setup.filter(|script| index < SHOWN_IN_FULL && !script.is_empty()) {
                    writeln!(f, "        setup: {script}")?;
                }
            }
        }
        let [succeeded, failed, stopped] = [Ending::Success, Ending::Failure, Ending::Stopped]
            .map(|how| self.endings.iter().filter(|&&ending| ending == how).count());
        writeln!(
            f,
            "promises: {} sequences in {} projects; of {} requests that were judged, {} were allowed and run \
             ({succeeded} succeeded, {failed} failed, {stopped} were stopped), with {} objections of {} kinds",
            self.sequences,
            self.projects,
            self.judged,
            self.endings.len(),
            self.kinds.values().map(|(count, _)| count).sum::<usize>(),
            self.kinds.len(),
        )
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for request in &self.sequence.requests {
            write!(f, "{request}  ")?;
        }
        write!(f, "# {:?} mode", self.sequence.mode)?;
        if self.sequence.tools == Tools::Embedded {
            f.write_str(", ugrep and bfs")?;
        }
        for lesson in &self.sequence.lessons {
            write!(f, ", after `{}`", lesson.command)?;
        }
        write!(f, ", in {}: {}", self.project, self.path.display().to_string().replacen("home/", "~/", 1))
    }
}
