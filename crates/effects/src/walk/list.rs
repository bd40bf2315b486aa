//! Lists and pipelines.

use std::ops::Range;

use programs::Dialect;
use shellwords::{Command, Connector, List, Pipeline, Statement};
use subjects::Operator;

use super::{Outcome, PipeContents, Walker};
use crate::budget::Budgeted;
use crate::shell::{Shell, ShellStates};
use crate::{OpaqueConstruct, guess};

impl Walker<'_, '_> {
    /// Walks `list` from each of `shells`. A command that cannot be reached, such as one after `exit`, is still
    /// reported, as if it ran in the state `fallback`.
    pub(super) fn list(&mut self, list: &List<'_>, shells: ShellStates, fallback: &Shell) -> Budgeted<Outcome> {
        let mut outcome = Outcome { succeeded: shells, ..Outcome::default() };
        let first = self.progress.next_command();
        let mut before = first..first;
        for statement in &list.statements {
            let shells = outcome.ended();
            outcome = if statement.background {
                let left = self.concurrently(|walker| walker.statement(statement, &shells, fallback, &mut before))?;
                Outcome::either_of(shells.with(&left.ended()))
            } else {
                self.statement(statement, &shells, fallback, &mut before)?
            };
        }
        self.progress.note(|outline, source| outline.end_list(first, list, source));
        if list.statements.len() > 1 {
            outcome.printed = PipeContents::Unknown;
        }
        Ok(outcome)
    }

    /// `before` holds the outline's commands for the pipeline that was walked last.
    fn statement(
        &mut self,
        statement: &Statement<'_>,
        shells: &ShellStates,
        fallback: &Shell,
        before: &mut Range<usize>,
    ) -> Budgeted<Outcome> {
        let fallback = shells.iter().next().unwrap_or(fallback);
        let mut outcome = Outcome::default();
        let rest = statement.rest.iter().map(|(connector, pipeline)| (Some(connector), pipeline));
        for (index, (connector, pipeline)) in [(None, &statement.first)].into_iter().chain(rest).enumerate() {
            let taken = match connector {
                None => shells.clone(),
                Some(Connector::And) => std::mem::take(&mut outcome.succeeded),
                Some(Connector::Or) => std::mem::take(&mut outcome.failed),
            };
            let ended = self.reachable(pipeline, &taken, fallback)?;
            self.progress.note(|outline, _| {
                outline.join(before, connector.map_or(Operator::Then, |&connector| connector.into()));
                outline.end_pipeline(before.end, pipeline, statement.background);
                *before = before.end..outline.next_index();
            });
            // Zsh sends only the last pipeline to the background, and runs the others in the shell itself.
            let is_detached = statement.background && index == statement.rest.len();
            let ended = if is_detached { Outcome::either_of(taken) } else { ended };
            if statement.rest.is_empty() {
                return Ok(ended);
            }
            outcome.absorb(&ended);
        }
        Ok(outcome)
    }

    fn reachable(&mut self, pipeline: &Pipeline<'_>, shells: &ShellStates, fallback: &Shell) -> Budgeted<Outcome> {
        let mut shells = shells.iter();
        let Some(first) = shells.next() else {
            self.pipeline(pipeline, fallback)?;
            return Ok(Outcome::default());
        };
        let mut outcome = self.pipeline(pipeline, first)?;
        for shell in shells {
            outcome.absorb(&self.pipeline(pipeline, shell)?);
            outcome.printed = PipeContents::Unknown;
        }
        Ok(outcome)
    }

    fn pipeline(&mut self, pipeline: &Pipeline<'_>, shell: &Shell) -> Budgeted<Outcome> {
        let outer_input = self.progress.likely_input.clone();
        let mut outcome = match pipeline.commands.as_slice() {
            [only] => self.command(only, shell, None)?,
            stages => self.stages(stages, shell)?,
        };
        self.progress.likely_input = outer_input;
        if pipeline.negated {
            std::mem::swap(&mut outcome.succeeded, &mut outcome.failed);
        }
        // Zsh reads `&!` as one operator.
        if self.progress.raw(pipeline.span).starts_with('!') {
            let before = self.progress.text()[..pipeline.span.start()].trim_end_matches("\\\n");
            if before.ends_with('&') && !before.ends_with("&&") {
                self.opaque(shell, OpaqueConstruct::DiffersInZsh, pipeline.span);
            }
        }
        if pipeline.time.is_some() {
            if self.progress.dialect == Dialect::Sh {
                self.opaque(shell, OpaqueConstruct::DiffersInDash, pipeline.span);
            }
            // Zsh times some commands in a copy of the shell, and takes `-p` for a program.
            outcome = Outcome::either_of(ShellStates::from(shell.clone()).with(&outcome.ended()));
        }
        Ok(outcome)
    }

    fn stages(&mut self, stages: &[Command<'_>], shell: &Shell) -> Budgeted<Outcome> {
        let first_step = self.progress.steps.len();
        let mut last: Option<Outcome> = None;
        let mut before = self.progress.next_command()..self.progress.next_command();
        // Only the steps that still print a secret are looked at again, or a long pipeline would take quadratic time.
        let mut printing: Vec<usize> = Vec::new();
        let mut carries_download = false;
        let supplied = self.progress.supplied.clone();
        for (position, stage) in stages.iter().enumerate() {
            let first_of_stage = self.progress.steps.len();
            last = Some(self.command(stage, shell, last.map(|before| before.printed))?);
            let (earlier, own) = self.progress.steps.split_at_mut(first_of_stage);
            printing.retain(|&index| guess::pipe(&mut earlier[index], own, stage));
            printing
                .extend((first_of_stage..).zip(&*own).filter(|(_, it)| !it.guesses.is_empty()).map(|(index, _)| index));
            carries_download = self.follow_piped_download(stage, first_of_stage, carries_download);
            self.note_output();
            if position + 1 < stages.len() {
                self.supply_piped(first_of_stage);
            }
            self.progress.note(|outline, _| {
                outline.join(&before, Operator::Pipe);
                before = before.end..outline.next_index();
            });
        }
        self.progress.supplied = supplied;
        self.progress.stale_check.run_in_any_order(first_step..self.progress.steps.len());
        let mut last = last.unwrap_or_default();
        let printed = std::mem::take(&mut last.printed);
        // Zsh runs the last stage in the shell itself, and bash in a copy.
        Ok(Outcome { printed, ..Outcome::either_of(ShellStates::from(shell.clone()).with(&last.ended())) })
    }

    /// Walks one command. `piped` is what the stage before it prints.
    pub(super) fn command(
        &mut self,
        command: &Command<'_>,
        shell: &Shell,
        piped: Option<PipeContents>,
    ) -> Budgeted<Outcome> {
        self.progress.budget.enter()?;
        shell.charge(&mut self.progress.budget)?;
        if self.progress.outline.is_some() {
            self.progress.budget.text(command.span.range().len())?;
        }
        let first_step = self.progress.steps.len();
        let supplied = self.progress.supplied.clone();
        self.supply_redirected(command);
        self.progress.note(|outline, source| outline.open(command, source, first_step));
        let mut outcome = match &command.kind {
            shellwords::CommandKind::Simple(simple) => self.simple(command, simple, shell, piped)?,
            _ => self.compound(command, shell, piped)?,
        };
        let end = self.progress.steps.len();
        self.progress.note(|outline, _| outline.close(end));
        self.progress.supplied = supplied;
        self.progress.budget.leave();
        if !command.redirects.is_empty() {
            guess::redirect(command, &mut self.progress.steps[first_step..]);
            outcome.failed.add(shell.clone());
        }
        Ok(outcome)
    }
}
