//! Loops. A loop over known words is walked once for each word. Any other is walked until the shell's state stops
//! changing.

use shellwords::{ArithmeticFor, Branch, For, Span, Word, is_variable_name};

use super::{Outcome, Walker};
use crate::OpaqueConstruct;
use crate::budget::Budgeted;
use crate::expand::Words;
use crate::progress::Attribute;
use crate::shell::{Shell, ShellStates, Sign, VariableValue};

/// The states after one round: those that go round again, and those that leave.
pub(super) struct Round {
    pub(super) again: ShellStates,
    pub(super) leaving: ShellStates,
}

/// A point of the walk to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    step: usize,
    jump: usize,
    command: usize,
}

impl Walker<'_, '_> {
    pub(super) fn conditional_loop(&mut self, branch: &Branch<'_>, is_while: bool, shell: &Shell) -> Budgeted<Outcome> {
        self.until_stable(shell, |walker, entry| {
            let tested = walker.list(&branch.condition, entry.clone().into(), entry)?;
            let (going_on, leaving) =
                if is_while { (tested.succeeded, tested.failed) } else { (tested.failed, tested.succeeded) };
            Ok(Round { again: walker.list(&branch.body, going_on, entry)?.ended(), leaving })
        })
    }

    pub(super) fn counted_loop(&mut self, counted: &ArithmeticFor<'_>, shell: &Shell, span: Span) -> Budgeted<Outcome> {
        let started = self.calculate(&counted.init, shell, span)?;
        let mut outcome = self.until_stable(&started, |walker, entry| {
            let tested = walker.calculate(&counted.test, entry, span)?;
            let first_jump = walker.jumps.len();
            let ended = walker.list(&counted.body, tested.clone().into(), entry)?.ended();
            let before_step = walker.with_jumps(ended, first_jump).merged().unwrap_or_else(|| tested.clone());
            Ok(Round { again: walker.calculate(&counted.step, &before_step, span)?.into(), leaving: tested.into() })
        })?;
        outcome.failed.add(shell.clone());
        Ok(outcome)
    }

    /// Walks an arithmetic command, and returns the state after it.
    pub(super) fn calculate(&mut self, expression: &Word<'_>, shell: &Shell, span: Span) -> Budgeted<Shell> {
        let calculation = self.expanding(shell, span, |expander| {
            expander.beyond_posix(span);
            expander.arithmetic(expression, span)
        })?;
        calculation.assigned.iter().try_fold(shell.clone(), |shell, name| {
            self.progress.add_attribute(name, Attribute::Integer)?;
            self.assign(shell, name, VariableValue::Number(calculation.sign), span)
        })
    }

    pub(super) fn for_loop(&mut self, each: &For<'_>, shell: &Shell, span: Span) -> Budgeted<Outcome> {
        let mut words = Words::default();
        self.expanding(shell, span, |expander| {
            each.words.iter().flatten().try_for_each(|word| expander.fields(word, &mut words))
        })?;
        let name = each.variable.plain().filter(|name| is_variable_name(name)).unwrap_or_else(|| {
            self.opaque(shell, OpaqueConstruct::ShellState, span);
            "_"
        });
        let round = |walker: &mut Self, entry: &ShellStates, content: &VariableValue| {
            let mut assigned = ShellStates::default();
            for shell in entry.iter() {
                assigned.add(walker.assign(shell.clone(), name, content.clone(), each.variable.span)?);
            }
            Ok(walker.list(&each.body, assigned, shell)?.ended())
        };
        let mut contents: Vec<_> = words.args.iter().map(VariableValue::from).collect();
        words.numbers.iter().for_each(|&word| contents[word] = VariableValue::Number(Sign::Natural));
        let is_text = |content: &VariableValue| matches!(content, VariableValue::Text(_));
        let is_ordered = words.globs.iter().all(|(matches, _)| matches.len() == 1);
        if is_ordered && !contents.is_empty() && contents.iter().all(is_text) {
            return self.unrolled(shell, &contents, round);
        }
        // The order of a glob's matches depends on the locale, so each round has to stand for any of them.
        let contents = if contents.is_empty() { vec![VariableValue::Unknown] } else { contents };
        self.until_stable(shell, |walker, entry| {
            let entry = ShellStates::from(entry.clone());
            let mut again = ShellStates::default();
            for content in &contents {
                again = again.with(&round(walker, &entry, content)?);
            }
            Ok(Round { again, leaving: entry })
        })
    }

    fn unrolled(
        &mut self,
        shell: &Shell,
        contents: &[VariableValue],
        round: impl Fn(&mut Self, &ShellStates, &VariableValue) -> Budgeted<ShellStates>,
    ) -> Budgeted<Outcome> {
        let first_jump = self.jumps.len();
        let mut entry = ShellStates::from(shell.clone());
        for content in contents {
            let first_jump = self.jumps.len();
            let ended = round(self, &entry, content)?;
            entry = self.with_jumps(ended, first_jump);
        }
        Ok(Outcome::either_of(self.with_jumps(entry, first_jump)))
    }

    /// Walks the loop's body again and again, each time forgetting what the last round changed, until the starting
    /// state is true of every round. Only the steps of that last walk are kept.
    pub(super) fn until_stable(
        &mut self,
        shell: &Shell,
        mut round: impl FnMut(&mut Self, &Shell) -> Budgeted<Round>,
    ) -> Budgeted<Outcome> {
        let start @ Mark { step: first_step, jump: first_jump, .. } = self.mark();
        let mut entry = shell.clone();
        loop {
            let Round { again, leaving } = round(self, &entry)?;
            let next = self.with_jumps(again, first_jump).iter().fold(entry.clone(), |all, shell| all.merged(shell));
            if next == entry {
                self.progress.stale_check.repeat(first_step..self.progress.steps.len());
                return Ok(Outcome::either_of(self.with_jumps(leaving, first_jump)));
            }
            entry = next;
            self.rewind(start);
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { step: self.progress.steps.len(), jump: self.jumps.len(), command: self.progress.next_command() }
    }

    /// Forgets what was walked since `mark`.
    pub(super) fn rewind(&mut self, mark: Mark) {
        self.jumps.truncate(mark.jump);
        self.progress.rewind(mark.step);
        self.progress.note(|outline, _| outline.rewind(mark.command));
    }

    fn with_jumps(&self, mut shells: ShellStates, first_jump: usize) -> ShellStates {
        shells.extend(self.jumps[first_jump..].iter().cloned());
        shells
    }
}
