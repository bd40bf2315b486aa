//! Scripts inside a command: `bash -c`, `eval`, `trap`.

use std::mem;
use std::rc::Rc;

use programs::Dialect;
use shellwords::Span;

use super::Walker;
use crate::budget::Budgeted;
use crate::progress::Source;
use crate::shell::Shell;
use crate::{EffectOrigin, Guess};

impl Walker<'_, '_> {
    /// Walks `text`, which the shell of step number `outer` probably reads, and keeps what it does as guesses.
    pub(super) fn guess_script(
        &mut self,
        outer: usize,
        text: &str,
        dialect: Dialect,
        shell: &Shell,
        span: Span,
    ) -> Budgeted<()> {
        let first = self.progress.steps.len();
        let (outline, likely_input) = (self.progress.outline.take(), self.progress.likely_input.take());
        // What fills a gap is as unknown as a command's output.
        let walked = self.script(Some(&text.replace(crate::Sketch::GAP, "$(:)")), dialect, shell, span);
        (self.progress.outline, self.progress.likely_input) = (outline, likely_input);
        let steps = self.progress.steps.split_off(first);
        self.progress.rewind(first);
        let found = steps.into_iter().flat_map(|step| step.effects.into_iter().map(Guess::Effect).chain(step.guesses));
        self.progress.steps[outer].guesses.extend(found.map(|mut guess| {
            if let Guess::Effect(crate::Effect { origin, .. }) | Guess::Prints(_, origin) | Guess::Sends(_, origin) =
                &mut guess
            {
                *origin = EffectOrigin::Shell;
            }
            guess
        }));
        walked
    }

    /// Walks `text`, which comes from the word at `span`. Text that is unknown or does not parse may be any command.
    pub(super) fn script(&mut self, text: Option<&str>, dialect: Dialect, shell: &Shell, span: Span) -> Budgeted<()> {
        self.progress.budget.script(text.map_or(0, str::len))?;
        let Some((text, Ok(script))) = text.map(|text| (text, shellwords::parse(text))) else {
            self.progress.unseen_command(shell, span);
            return Ok(());
        };
        let first = self.progress.steps.len();
        let outer_source = mem::replace(&mut self.progress.source, Source::Inner(Rc::from(text)));
        let outer_dialect = mem::replace(&mut self.progress.dialect, dialect);
        let walked = self.subshell(&script, shell);
        (self.progress.source, self.progress.dialect) = (outer_source, outer_dialect);
        for step in &mut self.progress.steps[first..] {
            step.span = span;
            step.effects.iter_mut().for_each(|effect| effect.span = span);
        }
        walked.map(drop)
    }
}
