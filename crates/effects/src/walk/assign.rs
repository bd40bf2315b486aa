//! Setting, exporting and unsetting variables.

use programs::Arg;
use shellwords::{AssignedValue, Assignment, PartKind, Simple, Span, Word, is_variable_name};

use super::setup::INHERITED_PATH;
use super::{Outcome, Walker};
use crate::budget::Budgeted;
use crate::expand::Words;
use crate::shell::{Shell, VariableValue};
use crate::{Effect, EffectKind, EffectOrigin, OpaqueConstruct, variables};

/// Whether `simple` is `export` with only names and plain assignments.
pub(super) fn is_export(simple: &Simple<'_>) -> bool {
    let is_plain = |word: &Word<'_>| match word.assignment() {
        // Bash expands braces here, and zsh does not.
        Some(Assignment { value: AssignedValue::Scalar(value), .. }) => {
            !value.parts.iter().any(|part| matches!(&part.kind, PartKind::Literal(text) if text.contains('{')))
        }
        Some(_) => false,
        None => word.plain().is_some_and(is_variable_name),
    };
    let [program, rest @ ..] = &*simple.words else { return false };
    program.plain() == Some("export") && !rest.is_empty() && rest.iter().all(is_plain) && simple.assignments.is_empty()
}

impl Walker<'_, '_> {
    pub(super) fn assignments(&mut self, simple: &Simple<'_>, shell: &Shell) -> Budgeted<Outcome> {
        let mut shell = shell.clone();
        for assignment in &simple.assignments {
            let (sketch, content) = self.expanding(&shell, assignment.span, |expander| {
                let content = expander.assignment_content(assignment)?;
                Ok((expander.sketch_assigned(assignment, &content), content))
            })?;
            shell = self.assign(shell, &assignment.name, content, assignment.span)?;
            shell.set_sketch(&assignment.name, sketch);
        }
        Ok(Outcome::either(shell))
    }

    pub(super) fn export(&mut self, simple: &Simple<'_>, before: &Shell, span: Span) -> Budgeted<Outcome> {
        let mut shell = before.clone();
        for word in &simple.words[1..] {
            if self.extend_search_path(word, before, &shell)? {
                continue;
            }
            let mut extended = None;
            // All the words are expanded before the first is assigned.
            let (name, sketch, content) = self.expanding(before, span, |expander| {
                if let Some(assignment) = word.assignment() {
                    extended = expander.extended_list(assignment);
                    let content = expander.assignment_content(assignment)?;
                    Ok((&*assignment.name, expander.sketch_assigned(assignment, &content), content))
                } else {
                    let name = word.plain().unwrap_or_default();
                    Ok((
                        name,
                        shell.sketch(name).cloned(),
                        shell.variable(name).cloned().unwrap_or(VariableValue::Inherited),
                    ))
                }
            })?;
            self.check_attribute(&shell, name, &content, word.span);
            // An empty variable may be an unset one, which `export` alone does not set.
            let is_certain = word.assignment().is_some() || content != VariableValue::Text("".into());
            let known = if is_certain { &content } else { &VariableValue::Unknown };
            let value = extended.unwrap_or_else(|| self.progress.exported_value(name, known));
            self.change_environment(&mut shell, name, Some(value), word.span);
            shell.set(name, content)?;
            shell.set_sketch(name, sketch);
        }
        Ok(Outcome::either(shell))
    }

    pub(super) fn read(&mut self, words: &Words, shell: &Shell) -> Budgeted<Option<Outcome>> {
        let texts: Option<Vec<_>> = words.args[1..].iter().map(Arg::text).collect();
        let Some(texts) = texts else { return Ok(None) };
        let names = match texts.as_slice() {
            ["-r", "-d", "", names @ ..] | ["-r", names @ ..] | names => names,
        };
        if !names.iter().all(|name| is_variable_name(name)) {
            return Ok(None);
        }
        let mut after = shell.clone();
        for name in if names.is_empty() { &["REPLY"] } else { names } {
            after = self.assign(after, name, VariableValue::Unknown, words.spans[0])?;
        }
        // If `read` cannot read at all, it fails and assigns nothing.
        let mut outcome = Outcome::either(after);
        outcome.failed.add(shell.clone());
        Ok(Some(outcome))
    }

    pub(super) fn unset(&mut self, words: &Words, shell: &Shell) -> Budgeted<Option<Outcome>> {
        let mut shell = shell.clone();
        for (arg, &span) in words.args.iter().zip(&words.spans).skip(1) {
            let Some(name) = arg.text().filter(|name| is_variable_name(name)) else { return Ok(None) };
            self.change_environment(&mut shell, name, None, span);
            shell.set(name, VariableValue::Text("".into()))?;
        }
        Ok(Some(Outcome::either(shell)))
    }

    /// Sets a variable, in the environment too if the shell may already export it.
    pub(super) fn assign(
        &mut self,
        mut shell: Shell,
        name: &str,
        content: VariableValue,
        span: Span,
    ) -> Budgeted<Shell> {
        self.check_attribute(&shell, name, &content, span);
        let exported = shell.exported(name);
        if exported.is_some()
            || variables::may_be_exported(name, self.progress.context.inherited)
            || variables::steers_shell(name)
        {
            // A variable that was removed, or whose value is unknown, may not be exported any more.
            let is_certain = exported.map_or(!shell.environment().is_cleared(), |variable| {
                variable.value.as_ref().and_then(Arg::text).is_some()
            });
            let value = self.progress.exported_value(name, if is_certain { &content } else { &VariableValue::Unknown });
            self.change_environment(&mut shell, name, Some(value), span);
        }
        shell.set(name, content)?;
        Ok(shell)
    }

    fn check_attribute(&mut self, shell: &Shell, name: &str, content: &VariableValue, span: Span) {
        if self.progress.evaluates(name, content) {
            self.opaque(shell, OpaqueConstruct::Arithmetic, span);
        }
    }

    /// Exports a variable, or with `None` removes it. This is a step of its own, because some agents keep one shell
    /// between commands, so the change can affect later ones.
    fn change_environment(&mut self, shell: &mut Shell, name: &str, value: Option<Arg<'static>>, span: Span) {
        let words = match value.as_ref().map(|value| (value.text(), value.start())) {
            None => vec![Arg::from("unset"), Arg::exact(name.to_owned())],
            // In a grant, `$PATH` stands for the inherited folders and not for that very text.
            Some((Some(text), _)) if name != "PATH" || !text.contains(INHERITED_PATH) => {
                vec![Arg::from("export"), Arg::exact(format!("{name}={text}"))]
            }
            Some((None, start)) => vec![Arg::from("export"), Arg::prefixed(format!("{name}={start}"))],
            Some(_) => vec![Arg::from("export"), Arg::prefixed(format!("{name}="))],
        };
        let mut effects = Vec::new();
        if variables::steers_shell(name) {
            effects.push(Effect::opaque(OpaqueConstruct::ShellState, span));
        } else if !variables::is_cosmetic(name, value.as_ref().and_then(Arg::text)) {
            let kind = EffectKind::ChangedEnvironment(Some(name.to_owned()));
            effects.push(Effect { kind, origin: EffectOrigin::Word(1), span });
        }
        self.progress.builtin_step(shell, span, words, effects);
        shell.export(name, value);
    }
}
