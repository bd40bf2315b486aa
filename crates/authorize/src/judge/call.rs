//! The paths in the arguments of a tool call. Each is judged as the same work by a file tool would be.

use std::collections::HashSet;
use std::path::PathBuf;

use effects::{Analysis, Context};
use subjects::FileTool;

use super::rules::Rules;
use super::{Requester, TreeCache, file_tool};
use crate::arguments::Guess;
use crate::{CoverageGap, Engine, Finding, Judgement, Reason, Run, ToolCall, Verdict};

/// In how many of the folders that a call names its relative paths are also looked for.
const MAX_FOLDERS: usize = 4;

impl Judgement {
    /// Adds a step for each declared path, and one for the guessed paths if anything speaks against them.
    pub(super) fn weigh_paths(
        &mut self,
        engine: &Engine,
        call: &ToolCall,
        run: &Run,
        context: &Context<'_>,
        rules: Rules<'_>,
        trees: &TreeCache,
    ) {
        let weigh = |analysis, tool| {
            let mut part = Self::empty(context.home);
            part.weigh_steps(engine, analysis, run, rules, Requester::Tool(tool), trees);
            part
        };
        let paths = call.named_paths();
        for operation in &paths.declared {
            self.append(weigh(operation.analyse(context), file_tool(operation)));
        }
        if !paths.guessed.is_empty() {
            let mut guessed = weigh(analyse(&paths.guessed, context), FileTool::Create);
            guessed.findings.retain(|finding| objects(&finding.reason));
            if !guessed.findings.is_empty() {
                self.append(guessed);
            }
        }
        if paths.is_malformed {
            self.add(Reason::Malformed("an argument that is declared as a path holds none".to_owned()));
        }
    }

    fn append(&mut self, Self { steps, findings, .. }: Self) {
        let first = self.steps.len();
        self.steps.extend(steps);
        self.findings.extend(findings.into_iter().map(|it| Finding { step: it.step.map(|step| first + step), ..it }));
    }
}

fn analyse(guesses: &[Guess<'_>], context: &Context<'_>) -> Analysis {
    let cwd = context.cwd.as_path();
    let named = guesses.iter().filter(|guess| guess.is_folder).flat_map(|guess| guess.readings(cwd, context));
    let folders: Vec<PathBuf> = [cwd.to_owned()].into_iter().chain(named.take(MAX_FOLDERS)).collect();
    let (mut seen, mut touches) = (HashSet::new(), Vec::new());
    for guess in guesses {
        let starts = if guess.is_folder { &folders[..1] } else { &folders };
        for path in starts.iter().flat_map(|folder| guess.readings(folder, context)) {
            if seen.insert((guess.accesses, path.clone().into_os_string())) {
                touches.extend(guess.accesses.iter().map(|&access| (access, path.clone())));
            }
        }
    }
    Analysis::of_guesses(touches, context)
}

/// Whether `reason` speaks against a path itself. The tool's own grant stands for all that merely lacks a grant.
fn objects(reason: &Reason) -> bool {
    match reason {
        Reason::NotCovered(gap) => matches!(gap, CoverageGap::NeedsOwnGrant(_)),
        Reason::PlanMode | Reason::OutsideScope => false,
        reason => reason.verdict() != Verdict::Allow,
    }
}
