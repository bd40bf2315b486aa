//! From a program's description to a step.

mod configured;
mod draft;
mod forge;
mod inner;
mod links;
mod locate;
mod names;
mod order;
mod output;
mod paths;
mod project;
mod search_path;
mod transfer;
mod unpack;
mod versions;

use programs::Arg;
use shellwords::Span;
use subjects::{Environment, Invocation};

use self::draft::Draft;
pub(crate) use self::locate::Locator;
pub(crate) use self::names::FoundNames;
use crate::budget::ExceededLimit;
use crate::expand::Words;
use crate::shell::Place;
use crate::walk::{Stream, Walker};
use crate::{Effect, OpaqueConstruct, OuterStep, Step};

/// From this many steps on, the room that each leaves unused costs more than the time to give it back.
const MANY_STEPS: usize = 256;

/// A command that is about to start.
#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) words: Words,
    pub(crate) environment: Environment<'static>,
    pub(crate) place: Option<Place>,
    pub(crate) input: Stream,
    pub(crate) span: Span,
    /// What the shell has done for it.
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

impl Walker<'_> {
    /// Adds the steps of a program and of the commands inside it, and returns what it prints.
    pub(crate) fn launch(&mut self, mut launch: Launch) -> Result<Stream, ExceededLimit> {
        if let Some(word) = launch.words.vanishing.take().filter(|_| launch.words.args.len() > 1) {
            self.launch(Launch { words: launch.words.without(word), effects: Vec::new(), ..launch.clone() })?;
            return self.launch(launch).map(|_| Stream::Unknown);
        }
        // An unknown name could be that of a builtin such as `cd` or `eval`.
        let is_unknown_name = |program: &Arg<'_>| program.text().is_none() && !program.start().contains('/');
        if launch.launcher == Launcher::Shell && launch.words.args.first().is_some_and(is_unknown_name) {
            launch.effects.push(Effect::opaque(OpaqueConstruct::Evaluation, launch.words.spans[0]));
        }
        let start_folder = launch.place.as_ref().map(|place| place.real.clone());
        let locator = Locator::new(self.context, start_folder.as_ref());
        let unexpanded = (!launch.words.globs.is_empty())
            .then(|| Box::new(Invocation::new(launch.environment.clone(), launch.words.unexpanded(), &locator)));
        let args = std::mem::take(&mut launch.words.args);
        let called_as = args.first().filter(|program| program.start().starts_with('/')).cloned();
        let invocation = Invocation::new(std::mem::take(&mut launch.environment), args, &locator);
        let program_path = called_as.filter(|_| invocation.program().is_some_and(|name| !name.contains('/')));
        let meaning = invocation.meaning();

        let mut draft = Draft {
            walker: self,
            meaning: &meaning,
            words: invocation.words(),
            spans: &launch.words.spans,
            input: &launch.input,
            folder: start_folder.clone(),
            effects: std::mem::take(&mut launch.effects),
        };
        draft.gather(&invocation, launch.launcher)?;
        draft.check_glob_order(&launch.words);
        let (printed, form) = (draft.printed(&launch), draft.form());
        let Draft { folder, mut effects, .. } = draft;
        if self.steps.len() >= MANY_STEPS {
            effects.shrink_to_fit();
        }

        let index = self.steps.len();
        let (span, outer) = (launch.span, launch.outer);
        self.steps.push(Step {
            span,
            invocation: None,
            program_path,
            form,
            unexpanded,
            start_folder,
            folder,
            effects,
            outer,
        });
        let launched = self.launch_inner(index, &invocation, &meaning, &launch);
        drop(meaning);
        self.steps[index].invocation = Some(invocation);
        launched.map(|()| printed)
    }
}
