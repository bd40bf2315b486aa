//! Simple commands.

use programs::Dialect;
use shellwords::{Command, Redirect, RedirectKind, Simple};
use subjects::Environment;

use super::{Outcome, PipeContents, Walker, assign, builtin};
use crate::budget::Budgeted;
use crate::expand::{Expander, Words};
use crate::program::{Launch, Launcher};
use crate::shell::{Shell, VariableValue};
use crate::{OpaqueConstruct, variables};

impl Walker<'_, '_> {
    pub(super) fn simple(
        &mut self,
        command: &Command<'_>,
        simple: &Simple<'_>,
        shell: &Shell,
        piped: Option<PipeContents>,
    ) -> Budgeted<Outcome> {
        let span = command.span;
        if assign::is_export(simple) {
            self.expanding(shell, span, |expander| expander.redirect(command, piped))?;
            return self.export(simple, shell, span);
        }
        let first_step = self.progress.steps.len();
        let mut expander = Expander::new(self.progress, self.jumps, shell);
        let mut words = expander.command_words(simple)?;
        let streams = expander.redirect(command, piped)?;
        words.input = streams.sketch;
        // ShellStates disagree on whether a redirection sees the assignments before it.
        if !simple.assignments.is_empty() && command.redirects.iter().any(|to| expander.may_expand(to, simple)) {
            expander.opaque(OpaqueConstruct::DiffersInZsh, span);
        }
        if words.args.is_empty() {
            let effects = expander.finish();
            self.shell_step(shell, span, effects);
            return self.assignments(simple, shell);
        }
        if streams.inherits_input {
            expander.progress.note_command(&words);
        }
        let environment = expander.command_environment(simple, &words)?;
        let may_fail = expander.may_fail;
        let launch = Launch {
            words,
            environment,
            place: shell.place().cloned(),
            input: streams.input,
            span,
            effects: expander.finish(),
            launcher: Launcher::Shell,
            outer: None,
        };
        let expansion = first_step..self.progress.steps.len();
        if let Some(command) = self.evaluated_setup(simple, &launch, &expansion) {
            return Ok(self.evaluate_setup(&command, launch, shell));
        }
        if self.progress.has_download && launch.words.holds_download() {
            self.progress.given_download.insert(expansion.end);
        }
        if let Some(builtin) = launch.words.args[0].text().and_then(builtin::lookup) {
            let outcome = self.builtin(builtin, launch, shell, &simple.assignments)?;
            self.follow_downloads(command, expansion);
            return Ok(outcome);
        }
        self.note_input(&launch);
        let printed = self.launch(launch)?;
        self.follow_downloads(command, expansion);
        let printed = match printed {
            // If expansion fails, the command prints nothing. These kinds of output already allow for that.
            printed @ (PipeContents::Atom | PipeContents::Numbers | PipeContents::Plain | PipeContents::Names(..))
                if streams.prints_plainly =>
            {
                printed
            }
            printed if streams.prints_plainly && !may_fail => printed,
            _ => PipeContents::Unknown,
        };
        Ok(Outcome { printed, ..Outcome::either(shell.clone()) })
    }
}

impl Expander<'_, '_> {
    /// Whether `redirect` may use a variable that `simple` assigns.
    fn may_expand(&self, redirect: &Redirect<'_>, simple: &Simple<'_>) -> bool {
        let text = match &redirect.kind {
            RedirectKind::HereDoc(document) if document.quoted => return false,
            RedirectKind::HereDoc(document) => self.progress.raw(document.body.span),
            _ => self.progress.raw(redirect.span),
        };
        text.contains(['$', '`']) || (text.contains('~') && simple.assignments.iter().any(|one| one.name == "HOME"))
    }

    fn command_words(&mut self, simple: &Simple<'_>) -> Budgeted<Words> {
        let mut words = Words { args: Vec::with_capacity(simple.words.len()), ..Words::default() };
        for word in &simple.words {
            if words.args.is_empty() {
                self.check_program(word);
                self.is_test = matches!(word.plain(), Some("[" | "test"));
            }
            self.fields(word, &mut words)?;
        }
        Ok(words)
    }

    /// The environment that the assignments before a command give it.
    fn command_environment(&mut self, simple: &Simple<'_>, words: &Words) -> Budgeted<Environment<'static>> {
        let program = words.args[0].text();
        let mut environment = self.shell.environment().clone();
        for assignment in &simple.assignments {
            let name = &*assignment.name;
            let extended = self.extended_list(assignment);
            // ShellStates disagree on what a substitution in this value, or in a later one, inherits of the variable.
            if self.shell.exported(name).is_some() || self.progress.context.inherited.exports(name) {
                self.shell.export(name, Some(VariableValue::Unknown.to_arg()));
            }
            let content = self.assignment_content(assignment)?;
            self.shell.export(name, Some(VariableValue::Unknown.to_arg()));
            // The `IFS=` of `IFS= read` lasts only for that command.
            if variables::steers_shell(name) && (name, program) != ("IFS", Some("read")) {
                self.opaque(OpaqueConstruct::ShellState, assignment.span);
            }
            // In `sh`, assignments outlast a special builtin.
            if matches!(program, Some(":" | "times")) && self.progress.dialect == Dialect::Sh {
                self.opaque(OpaqueConstruct::DiffersInDash, assignment.span);
            }
            if self.progress.evaluates(name, &content) {
                self.opaque(OpaqueConstruct::Arithmetic, assignment.span);
            }
            environment
                .set(name.to_owned(), Some(extended.unwrap_or_else(|| self.progress.exported_value(name, &content))));
            self.shell.set(name, content)?;
        }
        Ok(environment)
    }
}
