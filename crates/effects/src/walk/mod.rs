//! The walk over a syntax tree, and the state that it carries.

mod assign;
mod builtin;
mod cd;
mod code;
mod compound;
mod condition;
mod consequence;
mod download;
mod inner;
mod input;
mod launch;
mod list;
mod loops;
mod package;
mod read_loop;
mod redirect;
mod script;
mod setup;
mod simple;
mod supplied;

use shellwords::{List, Span};
use subjects::Environment;

use crate::budget::Budgeted;
use crate::expand::{Expander, Substitutions};
use crate::progress::Progress;
use crate::shell::{PipeContents, Shell, ShellStates, WorkingFolder};
use crate::{Effect, OpaqueConstruct, Step};

/// Adds the steps of `script` to `progress`, starting from a fresh shell in the context's folder.
pub(crate) fn walk(script: &List<'_>, progress: &mut Progress<'_>) -> Budgeted<()> {
    let place = WorkingFolder::new(progress.context.cwd.clone(), progress.context.cwd_as_given);
    let shell = Shell::new(Some(place), Environment::default());
    Walker { progress, jumps: &mut Vec::new() }.subshell(script, &shell).map(drop)
}

/// Follows the control flow of a script. No other module knows of it.
struct Walker<'w, 'c> {
    progress: &'w mut Progress<'c>,
    jumps: &'w mut Jumps,
}

/// The states in which a `break` or `continue` of the loops being walked may be reached.
type Jumps = Vec<Shell>;

/// While an expander has borrowed the progress, the jumps are all that is needed to resume the walk.
impl Substitutions for Jumps {
    fn walk(&mut self, progress: &mut Progress<'_>, list: &List<'_>, shell: &Shell) -> Budgeted<PipeContents> {
        Walker { progress, jumps: self }.subshell(list, shell)
    }
}

/// The states that the shell may be in after a command succeeds or fails. An empty set means that it cannot end that
/// way.
#[derive(Default)]
struct Outcome {
    succeeded: ShellStates,
    failed: ShellStates,
    printed: PipeContents,
}

impl Outcome {
    fn either(shell: Shell) -> Self {
        Self::either_of(shell.into())
    }

    fn either_of(shells: ShellStates) -> Self {
        Self { succeeded: shells.clone(), failed: shells, printed: PipeContents::Unknown }
    }

    fn ended(self) -> ShellStates {
        self.succeeded.with(&self.failed)
    }

    fn absorb(&mut self, other: &Self) {
        self.succeeded.extend(other.succeeded.iter().cloned());
        self.failed.extend(other.failed.iter().cloned());
    }
}

impl Walker<'_, '_> {
    /// Walks commands whose changes to the shell end with them, and returns what they print.
    fn subshell(&mut self, list: &List<'_>, shell: &Shell) -> Budgeted<PipeContents> {
        Ok(self.list(list, shell.clone().into(), shell)?.printed)
    }

    /// Walks commands that may run during all later ones, such as a background job or a trap.
    fn concurrently<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.progress.start_in_background();
        walk(self)
    }

    /// Adds a step for what the shell itself does, if it does anything.
    fn shell_step(&mut self, shell: &Shell, span: Span, effects: Vec<Effect>) {
        if !effects.is_empty() {
            self.progress.steps.push(Step { effects, ..Step::in_shell(shell, span) });
        }
    }

    /// Calls `expand` with an expander, and adds a step for the effects that it gathers.
    fn expanding<T>(
        &mut self,
        shell: &Shell,
        span: Span,
        expand: impl FnOnce(&mut Expander<'_, '_>) -> Budgeted<T>,
    ) -> Budgeted<T> {
        let mut expander = Expander::new(self.progress, self.jumps, shell);
        let result = expand(&mut expander)?;
        let effects = expander.finish();
        self.shell_step(shell, span, effects);
        Ok(result)
    }

    fn opaque(&mut self, shell: &Shell, construct: OpaqueConstruct, span: Span) {
        self.shell_step(shell, span, vec![Effect::opaque(construct, span)]);
    }
}
