//! Parameter expansion.

use shellwords::{FallbackOp, Parameter, ParameterOp, PatternOp, Span, Word, is_variable_name};

use super::{Expander, Piece, Pieces, Quoting, UnknownText};
use crate::budget::Budgeted;
use crate::shell::{Sign, VariableValue};
use crate::{EffectKind, OpaqueConstruct, variables};

impl Expander<'_, '_> {
    pub(super) fn parameter(
        &mut self,
        parameter: &Parameter<'_>,
        span: Span,
        quoting: Quoting,
    ) -> Budgeted<Piece<'static>> {
        let mut content = self.value_of(&parameter.name, span);
        let is_required = matches!(parameter.operation, Some(ParameterOp::Fallback { kind: FallbackOp::Error, .. }));
        if content == VariableValue::Inherited && (self.is_test || is_required) {
            self.progress.tested.insert((*parameter.name).into());
        }
        let mut is_list = parameter.name == "@";
        if parameter.indirect {
            self.opaque(OpaqueConstruct::Evaluation, span);
            content = VariableValue::Unknown;
        }
        if let Some(subscript) = &parameter.subscript {
            is_list |= subscript.literal().is_some_and(|text| text == "@");
            content = self.element(&parameter.name, subscript, span)?;
        }
        // An unset variable is an error under `set -u`, and in `${x?}`.
        self.may_fail |= !content.is_nonempty_text();
        if let Some(operation) = &parameter.operation {
            let mut operands = Pieces::new();
            for word in operation.operands() {
                self.check_operand(word, matches!(operation, ParameterOp::Fallback { .. }));
                self.parts(&word.parts, Quoting::Quoted, &mut operands)?;
            }
            is_list |= operands.iter().any(|piece| matches!(piece, Piece::Unknown(UnknownText::Words)));
            content = self.operate(operation, content, span);
        }
        if is_list && quoting == Quoting::Quoted {
            return Ok(Piece::Unknown(UnknownText::Words));
        }
        // The user chose the value of an inherited variable, so it cannot hold a glob that the agent planted. That no
        // longer holds once the command may have assigned it.
        if quoting == Quoting::Bare && content == VariableValue::Inherited && parameter.plain_name().is_some() {
            let is_assigned = self.shell.variable(&parameter.name).is_some();
            return Ok(Piece::Unknown(if is_assigned { UnknownText::Globs } else { UnknownText::Words }));
        }
        self.piece_of(&content, quoting)
    }

    /// What the variable `name` holds. Taking it from the inherited environment is an effect.
    pub(crate) fn value_of(&mut self, name: &str, span: Span) -> VariableValue {
        let text = |text: Option<&str>| text.map_or(VariableValue::Unknown, |text| VariableValue::Text(text.into()));
        let content = match (self.shell.variable(name), name) {
            (Some(content), _) => content.clone(),
            (None, "HOME") => text(self.home()),
            (None, "PWD") => text(self.shell.place().and_then(|place| place.logical().to_str())),
            (None, "!" | "PIPESTATUS") => VariableValue::Atom,
            (None, "pipestatus") => VariableValue::Unknown,
            // Every shell has `$?`, `$$` and `$#`. Dash lacks names such as `RANDOM`, and takes them from the
            // environment.
            (None, _) if variables::is_numeric(name) && name.len() == 1 => VariableValue::Number(Sign::Natural),
            (None, _) if variables::is_numeric(name) => {
                self.beyond_posix(span);
                VariableValue::Number(Sign::Natural)
            }
            (None, _) if name == "_" || !is_variable_name(name) => VariableValue::Unknown,
            (None, _) => VariableValue::Inherited,
        };
        if content == VariableValue::Inherited && !variables::is_well_known(name) {
            self.add(EffectKind::Environment(Some(name.to_owned())), span);
        }
        content
    }

    fn element(&mut self, name: &str, subscript: &Word<'_>, span: Span) -> Budgeted<VariableValue> {
        self.beyond_posix(span);
        self.single(subscript)?;
        let text = subscript.literal();
        // A negative index can be an error.
        let is_index = text.as_deref().and_then(Sign::of) == Some(Sign::Natural);
        if !is_index && !matches!(text.as_deref(), Some("@" | "*")) {
            self.opaque(OpaqueConstruct::Arithmetic, span);
        }
        let is_status = is_index && name.eq_ignore_ascii_case("pipestatus") && self.shell.variable(name).is_none();
        Ok(if is_status { VariableValue::Atom } else { VariableValue::Unknown })
    }

    fn operate(&mut self, operation: &ParameterOp<'_>, content: VariableValue, span: Span) -> VariableValue {
        match operation {
            ParameterOp::Length => return VariableValue::Number(Sign::Natural),
            ParameterOp::Fallback { kind: FallbackOp::Default, .. } if content.is_nonempty_text() => return content,
            ParameterOp::Fallback { kind: FallbackOp::Assign, .. } => self.opaque(OpaqueConstruct::ShellState, span),
            ParameterOp::Fallback { .. }
            | ParameterOp::Pattern(
                PatternOp::RemoveShortestPrefix
                | PatternOp::RemoveLongestPrefix
                | PatternOp::RemoveShortestSuffix
                | PatternOp::RemoveLongestSuffix,
                _,
            ) => {}
            // Changing case is an error in zsh, and in the bash of macOS.
            ParameterOp::Pattern(..) => self.opaque(OpaqueConstruct::DiffersInZsh, span),
            ParameterOp::Replace { .. } => self.beyond_posix(span),
            ParameterOp::Substring { offset, length } => {
                self.beyond_posix(span);
                let sign = |word: &Word<'_>| Sign::of(word.literal()?.trim());
                // A negative length can be an error.
                if sign(offset).is_none() || length.as_ref().is_some_and(|word| sign(word) != Some(Sign::Natural)) {
                    self.opaque(OpaqueConstruct::Arithmetic, span);
                }
            }
            ParameterOp::Names { .. } => self.add(EffectKind::Environment(None), span),
            ParameterOp::Transform(_) => self.opaque(OpaqueConstruct::Evaluation, span),
        }
        VariableValue::Unknown
    }
}
