//! Drawing what is known of a word whose expansion is not certain. It adds no effect.

use shellwords::{
    AssignedValue, Assignment, FallbackOp, Parameter, ParameterOp, Part, PartKind, Word, is_variable_name,
};

use super::{Expander, Quoting};
use crate::guess::{SHORT_PREFIX, is_secret_variable};
use crate::shell::VariableValue;
use crate::sketch::Gap;
use crate::{Secret, Sketch};

impl Expander<'_, '_> {
    /// Draws `word`, which this expander has just expanded.
    pub(crate) fn sketch(&self, word: &Word<'_>) -> Sketch {
        let mut sketch = Sketch::default();
        self.draw(&word.parts, Quoting::Bare, &mut sketch);
        sketch
    }

    /// Draws the value of `assignment`, which was expanded to `content`, if that leaves something to tell.
    pub(crate) fn sketch_assigned(&self, assignment: &Assignment<'_>, content: &VariableValue) -> Option<Sketch> {
        let AssignedValue::Scalar(word) = &assignment.value else { return None };
        let is_whole = !assignment.append && assignment.subscript.is_none();
        (is_whole && *content == VariableValue::Unknown).then(|| self.sketch(word)).filter(|sketch| !sketch.is_blank())
    }

    fn draw(&self, parts: &[Part<'_>], quoting: Quoting, out: &mut Sketch) {
        for (index, part) in parts.iter().enumerate() {
            match &part.kind {
                PartKind::Literal(text) => {
                    let in_home = text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
                    match in_home.zip(self.home()).filter(|_| index == 0) {
                        Some((rest, home)) => out.push_text(&[home, rest].concat()),
                        None => out.push_text(text),
                    }
                    out.has_wildcard |= quoting == Quoting::Bare && text.contains(['*', '?', '[']);
                }
                PartKind::Quoted(text) | PartKind::SingleQuoted(text) => out.push_text(text),
                PartKind::Escaped(letter) => out.push_text(&letter.to_string()),
                PartKind::DoubleQuoted(inner) => self.draw(inner, Quoting::Quoted, out),
                PartKind::Parameter(parameter) => self.draw_parameter(parameter, out),
                _ => match self.outputs.get(&part.span) {
                    Some(output) => out.append(output),
                    None => out.push_gap(Gap::Unknown),
                },
            }
        }
    }

    fn draw_parameter(&self, parameter: &Parameter<'_>, out: &mut Sketch) {
        if parameter.indirect || parameter.subscript.is_some() {
            return out.push_gap(Gap::Unknown);
        }
        let value = self.sketch_variable(&parameter.name);
        let is_short = |length: &Word<'_>| {
            length.literal().and_then(|text| text.parse::<usize>().ok()).is_some_and(|length| length <= SHORT_PREFIX)
        };
        let is_short_end = |offset: &Word<'_>| offset.literal().is_some_and(|text| text.trim().starts_with('-'));
        out.has_other_readings |= parameter.operation.is_some();
        match &parameter.operation {
            None => out.append(&value),
            Some(ParameterOp::Fallback { kind: FallbackOp::Alternative, word, .. }) => {
                out.push_gap(Gap::Unknown);
                self.draw(&word.parts, Quoting::Quoted, out);
            }
            Some(ParameterOp::Substring { offset, length })
                if length.as_ref().is_some_and(is_short) || is_short_end(offset) =>
            {
                out.push_gap(Gap::Unknown);
            }
            Some(ParameterOp::Length | ParameterOp::Replace { .. }) => out.push_gap(Gap::Unknown),
            Some(_) if value.secrets().next().is_some() => out.append(&value),
            Some(ParameterOp::Fallback { kind: FallbackOp::Default | FallbackOp::Assign, word, .. })
                if self.shell.variable(&parameter.name).is_none() && value.text() == "…" && !word.parts.is_empty() =>
            {
                let mut default = Sketch::default();
                self.draw(&word.parts, Quoting::Quoted, &mut default);
                // The variable may well be set, so this is not certain to be what `mktemp` made.
                if default.starts_in_temporary() { out.push_gap(Gap::Unknown) } else { out.append(&default) }
            }
            Some(ParameterOp::Fallback { kind, .. }) if *kind != FallbackOp::Error || value.when_empty().is_none() => {
                out.append(&value);
            }
            Some(_) => out.push_gap(Gap::Unknown),
        }
    }

    fn sketch_variable(&self, name: &str) -> Sketch {
        let mut sketch = Sketch::default();
        let folder = self.shell.place().and_then(|place| place.logical().to_str());
        match (self.shell.variable(name), name) {
            (Some(VariableValue::Text(text)), _) => sketch.push_text(text),
            (None, "HOME") => sketch.push_text(self.home().unwrap_or("…")),
            (None, "PWD") => sketch.push_text(folder.unwrap_or("…")),
            (None | Some(VariableValue::Inherited), _) if is_secret_variable(name) => {
                sketch.push_gap(Gap::Secret(Secret::Variable(name.to_owned())));
            }
            (None, _) if self.progress.tested.contains(name) => sketch.push_gap(Gap::Unknown),
            (None, _) if is_variable_name(name) && !crate::variables::is_numeric(name) => {
                sketch.push_gap(Gap::Inherited(name.to_owned()));
            }
            _ => return self.shell.sketch(name).cloned().unwrap_or_else(|| Sketch::of_gap(Gap::Unknown)),
        }
        sketch
    }
}
