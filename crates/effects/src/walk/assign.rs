//! Setting, exporting and unsetting variables.

use programs::Arg;
use shellwords::{AssignedValue, Assignment, PartKind, Simple, Span, Word, is_variable_name};

use super::{Outcome, Walker};
use crate::budget::{ExceededLimit, MAX_VARIABLES};
use crate::expand::Words;
use crate::shell::{Content, Shell};
use crate::{Effect, EffectKind, EffectOrigin, OpaqueConstruct, variables};

/// What a variable stays once it has become it, whatever is assigned later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Attribute {
    /// Zsh makes a new variable an integer when arithmetic assigns it, and then evaluates whatever it is given.
    Integer,
    /// Bash exports no array.
    Array,
}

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

impl Walker<'_> {
    pub(super) fn assignments(&mut self, simple: &Simple<'_>, shell: &Shell) -> Result<Outcome, ExceededLimit> {
        let mut shell = shell.clone();
        for assignment in &simple.assignments {
            let content =
                self.expanding(&shell, assignment.span, |expander| expander.assignment_content(assignment))?;
            shell = self.assign(shell, &assignment.name, content, assignment.span)?;
        }
        Ok(Outcome::either(shell))
    }

    pub(super) fn export(&mut self, simple: &Simple<'_>, before: &Shell, span: Span) -> Result<Outcome, ExceededLimit> {
        let mut shell = before.clone();
        for word in &simple.words[1..] {
            // All the words are expanded before the first is assigned.
            let (name, content) = self.expanding(before, span, |expander| {
                if let Some(assignment) = word.assignment() {
                    Ok((&*assignment.name, expander.assignment_content(assignment)?))
                } else {
                    let name = word.plain().unwrap_or_default();
                    Ok((name, shell.variable(name).cloned().unwrap_or(Content::Inherited)))
                }
            })?;
            self.check_attribute(&shell, name, &content, word.span);
            // An empty variable may be an unset one, which `export` alone does not set.
            let is_certain = word.assignment().is_some() || content != Content::Text("".into());
            self.change_environment(
                &mut shell,
                name,
                Some(if is_certain { &content } else { &Content::Unknown }),
                word.span,
            );
            shell.set(name, content)?;
        }
        Ok(Outcome::either(shell))
    }

    pub(super) fn read(&mut self, words: &Words, shell: &Shell) -> Result<Option<Outcome>, ExceededLimit> {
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
            after = self.assign(after, name, Content::Unknown, words.spans[0])?;
        }
        // It assigns nothing if it cannot read at all.
        let mut outcome = Outcome::either(after);
        outcome.failed.add(shell.clone());
        Ok(Some(outcome))
    }

    pub(super) fn unset(&mut self, words: &Words, shell: &Shell) -> Result<Option<Outcome>, ExceededLimit> {
        let mut shell = shell.clone();
        for (arg, &span) in words.args.iter().zip(&words.spans).skip(1) {
            let Some(name) = arg.text().filter(|name| is_variable_name(name)) else { return Ok(None) };
            self.change_environment(&mut shell, name, None, span);
            shell.set(name, Content::Text("".into()))?;
        }
        Ok(Some(Outcome::either(shell)))
    }

    /// Sets a variable, in the environment too if the shell may already export it.
    pub(super) fn assign(
        &mut self,
        mut shell: Shell,
        name: &str,
        content: Content,
        span: Span,
    ) -> Result<Shell, ExceededLimit> {
        self.check_attribute(&shell, name, &content, span);
        let exported = shell.exported(name);
        if exported.is_some()
            || variables::may_be_exported(name, self.context.inherited)
            || variables::steers_shell(name)
        {
            // A variable that was removed, or whose value is unknown, may not be exported any more.
            let is_certain = exported.map_or(!shell.environment().is_cleared(), |variable| {
                variable.value.as_ref().and_then(Arg::text).is_some()
            });
            self.change_environment(
                &mut shell,
                name,
                Some(if is_certain { &content } else { &Content::Unknown }),
                span,
            );
        }
        shell.set(name, content)?;
        Ok(shell)
    }

    pub(crate) fn add_attribute(&mut self, name: &str, attribute: Attribute) -> Result<(), ExceededLimit> {
        self.attributes.insert((attribute, name.into()));
        if self.attributes.len() > MAX_VARIABLES { Err(ExceededLimit::Variables) } else { Ok(()) }
    }

    /// Whether assigning `content` may make the shell evaluate it.
    pub(super) fn evaluates(&self, name: &str, content: &Content) -> bool {
        self.may_be(Attribute::Integer, name) && content.sign().is_none()
    }

    /// What programs see of a variable that is exported with `content`.
    pub(super) fn exported_value(&self, name: &str, content: &Content) -> Arg<'static> {
        if self.may_be(Attribute::Array, name) { Content::Unknown.to_arg() } else { content.to_arg() }
    }

    fn may_be(&self, attribute: Attribute, name: &str) -> bool {
        self.attributes.iter().any(|(known, holder)| *known == attribute && **holder == *name)
    }

    fn check_attribute(&mut self, shell: &Shell, name: &str, content: &Content, span: Span) {
        if self.evaluates(name, content) {
            self.opaque(shell, OpaqueConstruct::Arithmetic, span);
        }
    }

    /// Exports a variable, or with `None` removes it. That is a step, since some hosts keep their shell between commands.
    fn change_environment(&mut self, shell: &mut Shell, name: &str, content: Option<&Content>, span: Span) {
        let value = content.map(|content| self.exported_value(name, content));
        let words = match value.as_ref().map(Arg::text) {
            None => vec![Arg::from("unset"), Arg::exact(name.to_owned())],
            Some(Some(text)) => vec![Arg::from("export"), Arg::exact(format!("{name}={text}"))],
            Some(None) => vec![Arg::from("export"), Arg::prefixed(format!("{name}="))],
        };
        let mut effects = Vec::new();
        if variables::steers_shell(name) {
            effects.push(Effect::opaque(OpaqueConstruct::ShellState, span));
        } else if !variables::is_cosmetic(name, value.as_ref().and_then(Arg::text)) {
            let kind = EffectKind::ChangedEnvironment(Some(name.to_owned()));
            effects.push(Effect { kind, origin: EffectOrigin::Word(1), span });
        }
        self.builtin_step(shell, span, words, effects);
        shell.export(name, value);
    }
}
