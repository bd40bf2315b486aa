//! From a program's description to a step.

mod builder;
mod configured;
mod forge;
mod links;
mod order;
mod output;
mod paths;
mod project;
mod search_path;
mod transfer;
mod unpack;
mod versions;

use programs::Meaning;
use shellwords::Span;
use subjects::{Environment, Invocation};

use self::builder::StepBuilder;
use crate::budget::Budgeted;
use crate::expand::Words;
use crate::progress::Progress;
use crate::shell::{PipeContents, WorkingFolder};
use crate::{Effect, OuterStep, Step};

/// From this many steps on, each step's spare capacity is freed. For fewer, that costs more time than it is worth.
const MANY_STEPS: usize = 256;

/// A command that is about to start.
#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) words: Words,
    pub(crate) environment: Environment<'static>,
    pub(crate) place: Option<WorkingFolder>,
    pub(crate) input: PipeContents,
    pub(crate) span: Span,
    /// The effects of expanding its words and making its redirections.
    pub(crate) effects: Vec<Effect>,
    pub(crate) launcher: Launcher,
    pub(crate) outer: Option<OuterStep>,
}

/// Who starts a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Launcher {
    /// A shell, which has builtins.
    Shell,
    /// Another program.
    Program,
}

/// Works out the step of one program, and what it prints. The caller fills in the step's words.
pub(crate) fn step_of(
    progress: &mut Progress<'_>,
    invocation: &Invocation<'static>,
    meaning: &Meaning<'_>,
    launch: &mut Launch,
) -> Budgeted<(Step, PipeContents)> {
    progress.watch_settings(invocation);
    let start_folder = launch.place.as_ref().map(|place| place.real.clone());
    let mut builder = StepBuilder {
        progress,
        meaning,
        words: invocation.words(),
        spans: &launch.words.spans,
        input: &launch.input,
        folder: start_folder.clone(),
        effects: std::mem::take(&mut launch.effects),
    };
    builder.gather(invocation, launch.launcher)?;
    builder.check_glob_order(&launch.words);
    let (printed, form) = (builder.printed(launch), builder.form());
    let StepBuilder { folder, mut effects, .. } = builder;
    if progress.steps.len() >= MANY_STEPS {
        effects.shrink_to_fit();
    }
    let step = Step { span: launch.span, form, start_folder, folder, effects, outer: launch.outer, ..Step::default() };
    Ok((step, printed))
}
