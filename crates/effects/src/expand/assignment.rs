//! The values of assignments.

use programs::Arg;
use shellwords::{AssignedValue, Assignment, Span, Word};

use super::{Expander, Quoting, Words, tilde};
use crate::OpaqueConstruct;
use crate::budget::Budgeted;
use crate::progress::Attribute;
use crate::shell::VariableValue;
use crate::variables::may_be_exported;

impl Expander<'_, '_> {
    /// What an assignment would store. Arrays are not followed.
    pub(crate) fn assignment_content(&mut self, assignment: &Assignment<'_>) -> Budgeted<VariableValue> {
        self.subscript(assignment.subscript.as_ref(), assignment.span)?;
        if assignment.append {
            self.beyond_posix(assignment.span);
        }
        let content = match &assignment.value {
            AssignedValue::Scalar(word) => self.assigned(word)?,
            AssignedValue::Array(elements) => {
                self.beyond_posix(assignment.span);
                // An array cannot be exported, so `PATH=(a)` removes `PATH` from the environment of later programs,
                // even of those that run while its elements are expanded.
                if self.shell.exported(&assignment.name).is_some()
                    || may_be_exported(&assignment.name, self.progress.context.inherited)
                {
                    self.opaque(OpaqueConstruct::ShellState, assignment.span);
                }
                self.progress.add_attribute(&assignment.name, Attribute::Array)?;
                for element in elements {
                    self.subscript(element.subscript.as_ref(), element.span)?;
                    self.fields(&element.value, &mut Words::default())?;
                }
                VariableValue::Unknown
            }
        };
        Ok(match (assignment.append, self.shell.variable(&assignment.name)) {
            (false, _) => content,
            (true, None | Some(VariableValue::Inherited)) => VariableValue::Inherited,
            (true, Some(_)) => VariableValue::Unknown,
        })
    }

    /// The value to export, if `assignment` only adds plain folders to an inherited list, as `PYTHONPATH=src:$PYTHONPATH`
    /// does. It is not known in full, and `$NAME` in its text stands for the inherited folders.
    pub(crate) fn extended_list(&self, assignment: &Assignment<'_>) -> Option<Arg<'static>> {
        let name = &*assignment.name;
        let is_untouched = self.shell.variable(name).is_none() && self.shell.exported(name).is_none();
        if !(is_untouched && name != "PATH" && (name.ends_with("PATH") || name.ends_with("LIB"))) {
            return None;
        }
        let text = self.progress.raw(assignment.span).strip_prefix(name)?.strip_prefix('=')?;
        let text = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
        let inherited = format!("${name}");
        let text = text.replace(&format!("${{{name}:+:${name}}}"), &format!(":${name}"));
        let text = text.replace(&format!("${{{name}:-}}"), &format!("${{{name}}}"));
        let entry = |entry: &str| {
            if entry == inherited || entry == format!("${{{name}}}") {
                return Some(inherited.clone());
            }
            let below = ["$PWD", "${PWD}", "$(pwd)"].iter().find_map(|here| entry.strip_prefix(here));
            let path = match below.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
                Some(rest) => [self.shell.place()?.logical().to_str()?, rest].concat(),
                None => entry.to_owned(),
            };
            path.chars().all(|letter| letter.is_alphanumeric() || "_-./".contains(letter)).then_some(path)
        };
        let entries: Vec<_> = text.split(':').map(entry).collect::<Option<_>>()?;
        entries.contains(&inherited).then(|| Arg::prefixed(entries.join(":")))
    }

    /// Expands the value of an assignment.
    pub(crate) fn assigned(&mut self, word: &Word<'_>) -> Budgeted<VariableValue> {
        let pieces = self.pieces(word, Quoting::Quoted)?;
        let content = self.content(&pieces)?;
        let expands_later = tilde::follows_colon(&pieces);
        self.may_fail |= expands_later;
        Ok(if expands_later { VariableValue::Unknown } else { content })
    }

    fn subscript(&mut self, subscript: Option<&Word<'_>>, span: Span) -> Budgeted<()> {
        if let Some(subscript) = subscript {
            self.single(subscript)?;
            self.opaque(OpaqueConstruct::Arithmetic, span);
        }
        Ok(())
    }
}
