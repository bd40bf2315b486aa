//! Parameter expansions.

use std::borrow::Cow;

use super::Parser;
use super::scope::{End, Quoting, Scope};
use super::word::AMBIGUOUS;
use crate::lexer::{Class, Result};
use crate::{FallbackOp, Opaque, Parameter, ParameterOp, Part, PartKind, PatternOp, ReplaceOp, Word};

const SPECIAL: &[u8] = b"@*#?-$!";

/// Longer spellings come first.
const PATTERN_OPS: [(&str, PatternOp); 8] = [
    ("##", PatternOp::RemoveLongestPrefix),
    ("#", PatternOp::RemoveShortestPrefix),
    ("%%", PatternOp::RemoveLongestSuffix),
    ("%", PatternOp::RemoveShortestSuffix),
    ("^^", PatternOp::UppercaseAll),
    ("^", PatternOp::UppercaseFirst),
    (",,", PatternOp::LowercaseAll),
    (",", PatternOp::LowercaseFirst),
];

const REPLACEMENTS: [(&str, ReplaceOp); 4] =
    [("//", ReplaceOp::All), ("/#", ReplaceOp::Prefix), ("/%", ReplaceOp::Suffix), ("/", ReplaceOp::First)];

const FALLBACKS: [(&str, FallbackOp); 4] =
    [("-", FallbackOp::Default), ("=", FallbackOp::Assign), ("?", FallbackOp::Error), ("+", FallbackOp::Alternative)];

const LAST_OPERAND: End = End::Operand(b'}');

impl<'a> Parser<'_, 'a> {
    /// Parses the name, digit or special character after a `$`.
    pub(super) fn bare_parameter(&mut self) -> PartKind<'a> {
        let start = self.src.pos;
        let first = self.src.peek();
        self.src.bump();
        if Class::NAME_START.has(first) {
            self.src.skip(Class::NAME);
        } else if first == b'$' && matches!(self.src.peek(), b'(' | b'{') {
            // When it looks for a closing quote, bash takes the second sign to open an expansion.
            return AMBIGUOUS;
        }
        let name = self.src.joined_from(start);
        let parameter = Parameter { name, braced: false, indirect: false, subscript: None, operation: None };
        PartKind::Parameter(Box::new(parameter))
    }

    /// Parses `"{" [ "#" | "!" ] name [ "[" subscript "]" ] [ operation ] "}"` after the `$` at
    /// `start`, which stands in `outer`.
    pub(super) fn braced_parameter(&mut self, start: usize, outer: &Scope) -> Result<PartKind<'a>> {
        self.src.bump();
        let inside = self.src.pos;
        let kind = match self.parameter(outer)? {
            Some(parameter) if matches!(self.src.peek(), b'}' | 0) => PartKind::Parameter(Box::new(parameter)),
            _ => {
                self.rewind(inside)?;
                self.parts(Scope::unquoted(LAST_OPERAND))?;
                PartKind::Opaque(Opaque::Parameter)
            }
        };
        self.close(b'}', start, "${")?;
        Ok(kind)
    }

    fn parameter(&mut self, outer: &Scope) -> Result<Option<Parameter<'a>>> {
        let prefix = self.parameter_prefix();
        let Some(name) = self.parameter_name() else { return Ok(None) };
        let is_variable = name.bytes().next().is_some_and(|byte| Class::NAME_START.has(byte));
        let mut indirect = prefix == Some(b'!');
        let mut subscript = None;
        if is_variable && self.src.eat(b'[') {
            let word = self.text(Scope::subscript(End::SubscriptInBraces))?;
            if word.parts.is_empty() || !self.src.eat(b']') {
                return Ok(None);
            }
            subscript = Some(word);
        }
        let lists_names = indirect && is_variable && subscript.is_none();
        let operation = match self.src.peek() {
            _ if prefix == Some(b'#') => Some(ParameterOp::Length),
            b'}' => None,
            byte @ (b'*' | b'@') if lists_names && self.src.peek_second() == b'}' => {
                self.src.bump();
                indirect = false;
                Some(ParameterOp::Names { separate: byte == b'@' })
            }
            _ => match self.operation(outer)? {
                None => return Ok(None),
                operation => operation,
            },
        };
        Ok(Some(Parameter { name, braced: true, indirect, subscript, operation }))
    }

    /// Steps over a `#` or `!` that is not itself the name.
    fn parameter_prefix(&mut self) -> Option<u8> {
        let prefix = self.src.peek();
        let next = self.src.peek_second();
        let is_prefix = matches!(prefix, b'#' | b'!') && (Class::NAME.has(next) || SPECIAL.contains(&next));
        (is_prefix && self.src.eat(prefix)).then_some(prefix)
    }

    fn parameter_name(&mut self) -> Option<Cow<'a, str>> {
        let start = self.src.pos;
        match self.src.peek() {
            first if Class::NAME_START.has(first) => self.src.skip(Class::NAME),
            first if Class::DIGIT.has(first) => self.src.skip(Class::DIGIT),
            first if SPECIAL.contains(&first) => self.src.bump(),
            _ => return None,
        }
        Some(self.src.joined_from(start))
    }

    fn operation(&mut self, outer: &Scope) -> Result<Option<ParameterOp<'a>>> {
        let colon = self.src.eat(b':');
        Ok(if let Some(kind) = self.spelled(&FALLBACKS) {
            Some(ParameterOp::Fallback { kind, colon, word: self.fallback_word(outer)? })
        } else if colon {
            self.substring()?
        } else if let Some(op) = self.spelled(&PATTERN_OPS) {
            Some(ParameterOp::Pattern(op, self.text(Scope::unquoted(LAST_OPERAND))?))
        } else if let Some(kind) = self.spelled(&REPLACEMENTS) {
            self.replacement(kind)?
        } else if self.src.eat(b'@') {
            let letter = self.src.peek();
            (b"AEKLPQUaku".contains(&letter) && self.src.eat(letter))
                .then_some(ParameterOp::Transform(char::from(letter)))
        } else {
            None
        })
    }

    fn spelled<T: Copy>(&mut self, operators: &[(&str, T)]) -> Option<T> {
        operators.iter().find(|(spelling, _)| self.src.eat_str(spelling)).map(|&(_, kind)| kind)
    }

    /// Parses the word of `${name:-word}`, which is as quoted as the expansion is.
    fn fallback_word(&mut self, outer: &Scope) -> Result<Word<'a>> {
        if outer.quoting == Quoting::Unquoted {
            return self.text(Scope::unquoted(LAST_OPERAND));
        }
        let start = self.src.pos;
        let mut word = self.text(Scope::new(LAST_OPERAND, Quoting::Weak))?;
        let has_quotes =
            word.parts.iter().any(|part| matches!(part.kind, PartKind::DoubleQuoted(_) | PartKind::Translated(_)));
        if has_quotes && changes_without_quotes(self.src.raw_from(start)) {
            word.parts = Part { kind: AMBIGUOUS, span: word.span }.into();
        }
        Ok(word)
    }

    /// Parses `offset [ ":" length ]`.
    fn substring(&mut self) -> Result<Option<ParameterOp<'a>>> {
        let start = self.src.pos;
        let offset = self.text(Scope::arithmetic(End::Operand(b':')))?;
        let conditional = self.src.raw_from(start).contains('?');
        let length = self.second_operand(b':', Scope::arithmetic(LAST_OPERAND))?;
        // After a `?`, the colon belongs to the offset.
        let understood = if length.is_some() { !conditional } else { !offset.parts.is_empty() };
        Ok(understood.then_some(ParameterOp::Substring { offset, length }))
    }

    /// Parses `pattern [ "/" replacement ]`.
    fn replacement(&mut self, kind: ReplaceOp) -> Result<Option<ParameterOp<'a>>> {
        // Bash takes a third slash as the start of the pattern, and other shells as its end.
        if kind == ReplaceOp::All && self.src.peek() == b'/' {
            return Ok(None);
        }
        let pattern = self.text(Scope::unquoted(End::Operand(b'/')))?;
        let replacement = self.second_operand(b'/', Scope::unquoted(LAST_OPERAND))?;
        Ok(Some(ParameterOp::Replace { kind, pattern, replacement }))
    }

    fn second_operand(&mut self, separator: u8, scope: Scope) -> Result<Option<Word<'a>>> {
        self.src.eat(separator).then(|| self.text(scope)).transpose()
    }
}

/// Whether `raw` may read differently once its double quotes are gone, as in `"$"(id)` or `"$a"b`.
///
/// Bash drops them from the word of `"${name:-word}"` before it expands that word.
fn changes_without_quotes(raw: &str) -> bool {
    let is_name = |c: char| u8::try_from(c).is_ok_and(|byte| Class::NAME.has(byte));
    raw.contains('\\')
        || raw.split('$').skip(1).any(|after| {
            let rest = after.trim_start_matches(is_name);
            let joins = rest.len() == after.len() || rest.trim_start_matches('"').starts_with(is_name);
            rest.starts_with('"') && joins
        })
}
