//! Groups, branches and functions.

use shellwords::{CaseCommand, CaseTerminator, Command, CommandKind, If, Span};

use super::{Outcome, Walker};
use crate::OpaqueConstruct;
use crate::budget::Budgeted;
use crate::shell::{PipeContents, Shell, ShellStates};

impl Walker<'_, '_> {
    pub(super) fn compound(
        &mut self,
        command: &Command<'_>,
        shell: &Shell,
        piped: Option<PipeContents>,
    ) -> Budgeted<Outcome> {
        let span = command.span;
        let streams = self.expanding(shell, span, |expander| expander.redirect(command, piped))?;
        let is_input_read = self.progress.is_input_read;
        let mut outcome = match &command.kind {
            CommandKind::Simple(simple) => self.simple(command, simple, shell, None)?,
            CommandKind::Group(list) => self.list(list, shell.clone().into(), shell)?,
            CommandKind::Subshell(list) => {
                self.subshell(list, shell)?;
                Outcome::either(shell.clone())
            }
            CommandKind::If(branches) => self.branches(branches, shell)?,
            CommandKind::Case(case) => self.case(case, shell, span)?,
            CommandKind::While(branch) if let Some(each) = self.name_reader(branch, &streams.input) => {
                self.read_loop(branch, each, shell)?
            }
            CommandKind::While(branch) | CommandKind::Until(branch) => {
                self.conditional_loop(branch, matches!(command.kind, CommandKind::While(_)), shell)?
            }
            CommandKind::For(each) => self.for_loop(each, shell, span)?,
            CommandKind::Select(each) => {
                self.opaque(shell, OpaqueConstruct::ShellState, span);
                self.for_loop(each, shell, span)?
            }
            CommandKind::ArithmeticFor(counted) => self.counted_loop(counted, shell, span)?,
            CommandKind::Test(condition) => {
                self.expanding(shell, span, |expander| {
                    expander.is_test = true;
                    expander.test(condition)
                })?;
                Outcome::either(shell.clone())
            }
            CommandKind::Arithmetic(expression) => {
                // A failed evaluation assigns nothing.
                let mut outcome = Outcome::either(self.calculate(expression, shell, span)?);
                outcome.failed.add(shell.clone());
                outcome
            }
            CommandKind::Function(function) => {
                self.opaque(shell, OpaqueConstruct::Function, span);
                self.concurrently(|walker| walker.command(&function.body, shell, None))?;
                Outcome::either(shell.clone())
            }
            CommandKind::Coproc(coproc) => {
                self.opaque(shell, OpaqueConstruct::ShellState, span);
                self.expanding(shell, span, |expander| {
                    coproc.name.iter().try_for_each(|name| expander.single(name).map(drop))
                })?;
                self.concurrently(|walker| walker.command(&coproc.body, shell, None))?;
                Outcome::either(shell.clone())
            }
        };
        if !streams.inherits_input {
            self.progress.is_input_read = is_input_read;
        }
        outcome.printed = PipeContents::Unknown;
        Ok(outcome)
    }

    fn branches(&mut self, command: &If<'_>, shell: &Shell) -> Budgeted<Outcome> {
        let mut outcome = Outcome::default();
        let mut undecided = ShellStates::from(shell.clone());
        for branch in &command.branches {
            let tested = self.list(&branch.condition, undecided, shell)?;
            outcome.absorb(&self.list(&branch.body, tested.succeeded, shell)?);
            undecided = tested.failed;
        }
        outcome.absorb(&match &command.otherwise {
            Some(body) => self.list(body, undecided, shell)?,
            None => Outcome::either_of(undecided),
        });
        Ok(outcome)
    }

    fn case(&mut self, case: &CaseCommand<'_>, shell: &Shell, span: Span) -> Budgeted<Outcome> {
        self.expanding(shell, span, |expander| expander.single(&case.subject))?;
        let mut outcome = Outcome::either(shell.clone());
        let mut entering = ShellStates::from(shell.clone());
        for arm in &case.arms {
            let tested = entering.merged().unwrap_or_else(|| shell.clone());
            self.expanding(&tested, arm.span, |expander| {
                if arm.terminator != CaseTerminator::Break {
                    expander.beyond_posix(arm.span);
                }
                arm.patterns.iter().try_for_each(|pattern| expander.single(pattern).map(drop))
            })?;
            let body = self.list(&arm.body, entering.clone(), shell)?;
            outcome.absorb(&body);
            if arm.terminator != CaseTerminator::Break {
                entering = entering.with(&body.ended());
            }
        }
        Ok(outcome)
    }
}
