//! Loops that read file names, as in `find . | while read -r name`.
//!
//! The variable holds one of the names only while `read` is alone in reading the pipe. If a command in the body took
//! two bytes of `a/.env`, the next name would be `.env`.

use programs::{Arg, InputUse, NamesId, Separator, may_name_input};
use shellwords::{Branch, CommandKind, RedirectOp, is_variable_name};

use super::loops::Round;
use super::{Outcome, Walker};
use crate::budget::Budgeted;
use crate::expand::Words;
use crate::progress::Progress;
use crate::shell::{PipeContents, Shell, ShellStates, VariableValue};

/// A `read` that puts one whole name into one variable.
#[derive(Clone, Copy)]
pub(super) struct NameReader<'t> {
    variable: &'t str,
    names: NamesId,
}

impl Walker<'_, '_> {
    /// The loop's condition, if it does nothing but read the next of the names in `input`.
    pub(super) fn name_reader<'t>(&self, branch: &'t Branch<'_>, input: &PipeContents) -> Option<NameReader<'t>> {
        let &PipeContents::Names(names, separator) = input else { return None };
        let [statement] = &*branch.condition.statements else { return None };
        let [command] = statement.first.commands.as_slice() else { return None };
        let CommandKind::Simple(simple) = &command.kind else { return None };
        let (last, options) = simple.words.split_last()?;
        let options: Vec<_> = options.iter().map(|word| self.progress.raw(word.span)).collect();
        let reads_up_to = match *options {
            ["read"] | ["read", "-r"] => Separator::Line,
            ["read", "-r", "-d", "''" | "\"\""] => Separator::Nul,
            _ => return None,
        };
        // Any other `IFS` may cut a letter off the name.
        let keeps_name =
            simple.assignments.iter().all(|it| matches!(self.progress.raw(it.span), "IFS=" | "IFS=''" | "IFS=\"\""));
        let is_alone = statement.rest.is_empty()
            && !statement.background
            && !statement.first.negated
            && command.redirects.is_empty();
        let variable = last.plain().filter(|name| is_variable_name(name))?;
        (reads_up_to == separator && keeps_name && is_alone).then_some(NameReader { variable, names })
    }

    /// Walks the loop with the names in its variable, and again without them if the body may read the pipe too.
    pub(super) fn read_loop(
        &mut self,
        branch: &Branch<'_>,
        reader: NameReader<'_>,
        shell: &Shell,
    ) -> Budgeted<Outcome> {
        let start = self.mark();
        let mut is_shared = false;
        let outcome = self.until_stable(shell, |walker, entry| {
            let is_tame = walker.progress.are_tame(reader.names, Separator::Blank)?;
            let tested = walker.list(&branch.condition, entry.clone().into(), entry)?;
            let mut going_on = ShellStates::default();
            for mut shell in tested.succeeded.iter().cloned() {
                if is_tame {
                    shell.set(reader.variable, VariableValue::Name(reader.names))?;
                }
                going_on.add(shell);
            }
            let outer = walker.progress.is_input_read.replace(false);
            let again = walker.list(&branch.body, going_on, entry)?.ended();
            is_shared |= std::mem::replace(&mut walker.progress.is_input_read, outer) == Some(true);
            Ok(Round { again, leaving: tested.failed })
        })?;
        if !is_shared {
            return Ok(outcome);
        }
        self.rewind(start);
        self.conditional_loop(branch, true, shell)
    }
}

impl Progress<'_> {
    /// Notes a command that inherits its standard input.
    pub(super) fn note_command(&mut self, words: &Words) {
        if self.is_input_read != Some(false) {
            return;
        }
        // A variable holds one name, while a substitution may print none.
        let may_vanish =
            |word: usize| words.args[word].text().is_none() && self.raw(words.spans[word]).contains(['(', '`']);
        let may_read = match programs::describe(&words.args).input_use() {
            _ if matches!(words.args[0].text(), Some("break" | "continue" | "echo" | "printf")) => false,
            _ if words.args.iter().any(|arg| may_name_input(arg.start())) => true,
            InputUse::Never => false,
            InputUse::WithoutWord(word) => may_vanish(word),
            InputUse::Possible => true,
        };
        self.is_input_read = Some(may_read);
    }

    /// Notes a redirection, which may hand the standard input on under another name.
    pub(super) fn note_redirection(&mut self, operator: RedirectOp, target: &Arg<'_>) {
        if let Some(is_read) = &mut self.is_input_read {
            let is_duplicate = matches!(operator, RedirectOp::DuplicateInput | RedirectOp::DuplicateOutput);
            *is_read |= may_name_input(target.start()) || (is_duplicate && !matches!(target.text(), Some("1" | "2")));
        }
    }
}
