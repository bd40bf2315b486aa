//! Cutting a sequence that drew an objection down to what the objection needs.

use std::path::PathBuf;

use anyhow::Result;
use authorize::Mode;

use super::bench::Bench;
use super::objection::Kind;
use super::project::Project;
use super::sequence::{Request, Sequence, Tools};

/// A broken promise, and how to see it again.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub(super) kind: Kind,
    /// A path that it concerns.
    pub(super) path: PathBuf,
    pub(super) project: Project,
    pub(super) sequence: Sequence,
}

impl Finding {
    /// Leaves out the lessons, requests and steps that are not needed. The project has to be laid out.
    pub(super) fn shrink_steps(&mut self, bench: &mut Bench) -> Result<()> {
        self.shrink(bench, with_fewer_steps)
    }

    /// Leaves out the features and the words that are not needed either.
    pub(super) fn shrink_fully(&mut self, bench: &mut Bench) -> Result<()> {
        for index in (0..self.project.0.len()).rev() {
            let smaller = Project(without(&self.project.0, index));
            bench.lay_out(&smaller)?;
            if bench.replay(&mut self.sequence.clone())?.contains_key(&self.kind) {
                self.project = smaller;
            }
        }
        bench.lay_out(&self.project)?;
        self.shrink(bench, |sequence| [with_fewer_steps(sequence), with_fewer_words(sequence)].concat())
    }

    fn shrink(&mut self, bench: &mut Bench, simpler: fn(&Sequence) -> Vec<Sequence>) -> Result<()> {
        // After a success the same position holds the next candidate, so those that failed are not tried again.
        let mut position = 0;
        while let Some(mut candidate) = simpler(&self.sequence).into_iter().nth(position) {
            match bench.replay(&mut candidate)?.remove(&self.kind) {
                Some(path) => (self.sequence, self.path) = (candidate, path),
                None => position += 1,
            }
        }
        Ok(())
    }
}

fn with_fewer_steps(sequence: &Sequence) -> Vec<Sequence> {
    let Sequence { mode, tools, lessons, requests } = sequence;
    let same = || sequence.clone();
    let mut simpler = Vec::new();
    simpler.extend((0..requests.len() - 1).map(|index| Sequence { requests: without(requests, index), ..same() }));
    simpler.extend(with_other_steps(sequence, |steps| {
        (0..steps.len()).filter(|_| steps.len() > 1).map(|index| without(steps, index)).collect()
    }));
    simpler.extend((0..lessons.len()).map(|index| Sequence { lessons: without(lessons, index), ..same() }));
    simpler.extend((*tools != Tools::Gnu).then(|| Sequence { tools: Tools::Gnu, ..same() }));
    simpler.extend((*mode != Mode::Build).then(|| Sequence { mode: Mode::Build, ..same() }));
    simpler
}

/// The first word of each step stays, so that no operand becomes a program.
fn with_fewer_words(sequence: &Sequence) -> Vec<Sequence> {
    with_other_steps(sequence, |steps| {
        let mut shorter = Vec::new();
        for (index, (step, _)) in steps.iter().enumerate() {
            let words: Vec<_> = step.split(' ').collect();
            for (length, start) in [2, 1].into_iter().flat_map(|length| (1..words.len()).map(move |at| (length, at))) {
                if let Some(rest) = words.get(start + length..) {
                    let mut steps = steps.to_vec();
                    steps[index].0 = [&words[..start], rest].concat().join(" ");
                    shorter.push(steps);
                }
            }
        }
        shorter
    })
}

type Steps = [(String, &'static str)];

/// The sequence with each of the `variants` of each of its shell requests.
fn with_other_steps(
    sequence: &Sequence,
    variants: impl Fn(&Steps) -> Vec<Vec<(String, &'static str)>>,
) -> Vec<Sequence> {
    let mut others = Vec::new();
    for (index, request) in sequence.requests.iter().enumerate() {
        let Request::Shell(steps) = request else { continue };
        for steps in variants(steps) {
            let mut other = sequence.clone();
            other.requests[index] = Request::Shell(steps);
            others.push(other);
        }
    }
    others
}

fn without<T: Clone>(items: &[T], index: usize) -> Vec<T> {
    [&items[..index], &items[index + 1..]].concat()
}
