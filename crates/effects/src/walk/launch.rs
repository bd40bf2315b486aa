//! Starting a program.

use programs::{Arg, Work};
use subjects::Invocation;

use super::Walker;
use crate::budget::Budgeted;
use crate::locate::Locator;
use crate::program::{self, Launch, Launcher};
use crate::progress::SuppliedText;
use crate::shell::PipeContents;
use crate::{Effect, OpaqueConstruct, Step, guess};

impl Walker<'_, '_> {
    /// Adds the steps of a program and of the commands inside it, and returns what it prints.
    pub(super) fn launch(&mut self, mut launch: Launch) -> Budgeted<PipeContents> {
        // An unquoted `$(git rev-parse HEAD)` may print nothing, so the command is walked without that word too.
        if let Some(word) = launch.words.vanishing.take().filter(|_| launch.words.args.len() > 1) {
            self.launch(Launch { words: launch.words.without(word), effects: Vec::new(), ..launch.clone() })?;
            return self.launch(launch).map(|_| PipeContents::Unknown);
        }
        // An unknown name could be that of a builtin such as `cd` or `eval`.
        let is_unknown_name = |program: &Arg<'_>| program.text().is_none() && !program.start().contains('/');
        if launch.launcher == Launcher::Shell && launch.words.args.first().is_some_and(is_unknown_name) {
            launch.effects.push(Effect::opaque(OpaqueConstruct::Evaluation, launch.words.spans[0]));
        }
        let locator = Locator::new(self.progress.context, launch.place.as_ref().map(|place| &place.real));
        let unexpanded = (!launch.words.globs.is_empty())
            .then(|| Box::new(Invocation::new(launch.environment.clone(), launch.words.unexpanded(), &locator)));
        let args = std::mem::take(&mut launch.words.args);
        let called_as = args.first().filter(|program| program.start().starts_with('/')).cloned();
        let invocation = Invocation::new(std::mem::take(&mut launch.environment), args, &locator);
        let program_path = called_as.filter(|_| invocation.program().is_some_and(|name| !name.contains('/')));
        let meaning = invocation.meaning();

        let (mut step, printed) = program::step_of(self.progress, &invocation, &meaning, &mut launch)?;
        launch.words.explain_paths(&mut step.effects);
        let (home, input) = (self.progress.context.home, || self.likely_input(&launch));
        step.guesses = guess::of_program(&step, invocation.words(), &meaning, &launch.words, home, input);
        step.is_fed_text = self.progress.supplied != SuppliedText::Nothing;
        step.form.work.take_if(|work| {
            matches!(work, Work::Conversation | Work::Comment(_)) && self.may_command_a_bot(invocation.words(), &launch)
        });
        let index = self.progress.steps.len();
        self.progress.steps.push(Step { program_path, unexpanded, ..step });
        self.add_consequences(index, invocation.words(), &meaning, &launch);
        let launched = self.launch_inner(index, &invocation, &meaning, &launch);
        drop(meaning);
        self.progress.steps[index].invocation = Some(invocation);
        launched.map(|()| printed)
    }
}
