//! Assignments and arrays.

use super::Parser;
use super::scope::{End, Scope};
use super::word::AMBIGUOUS;
use crate::lexer::{Class, Result};
use crate::{ArrayElement, AssignedValue, Assignment, Part, Word};

/// Where a word stands in a simple command. Bash accepts different forms of assignment in different positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Before the program, with no redirection so far.
    Start,
    /// Before the program, after redirections that no assignment precedes.
    RedirectedStart,
    /// Before the program, after an assignment and then a redirection.
    Prefix,
    /// An argument of `declare` or a similar builtin. After a redirection, bash no longer accepts arrays there.
    Declaration { arrays: bool },
    /// An argument of `alias`, `eval` or `let`, where only an array is special.
    Evaluated,
    /// Any other argument.
    Argument,
}

impl Place {
    /// Whether `name[` opens a subscript, in which blanks and operators are text.
    pub(super) fn is_start(self) -> bool {
        matches!(self, Self::Start | Self::RedirectedStart)
    }

    pub(super) fn after_redirect(self, assigned: bool) -> Self {
        match self {
            Self::Start | Self::RedirectedStart if !assigned => Self::RedirectedStart,
            Self::Start | Self::RedirectedStart | Self::Prefix => Self::Prefix,
            Self::Declaration { .. } => Self::Declaration { arrays: false },
            Self::Evaluated | Self::Argument => Self::Argument,
        }
    }

    pub(super) fn after_program(self, program: &Word<'_>) -> Self {
        let arrays = self.is_start();
        match program.plain() {
            Some("declare" | "export" | "local" | "readonly" | "typeset") => Self::Declaration { arrays },
            Some("alias" | "eval" | "let") if arrays => Self::Evaluated,
            _ => Self::Argument,
        }
    }

    fn takes_arrays(self) -> bool {
        matches!(self, Self::Start | Self::Declaration { arrays: true } | Self::Evaluated)
    }
}

/// What stands between a name and its value: `[ "[" subscript "]" ] ( "=" | "+=" )`.
struct Operator<'a> {
    subscript: Option<Word<'a>>,
    append: bool,
}

impl<'a> Parser<'_, 'a> {
    /// Parses `assignment = name operator ( array | [ word ] )`, if one stands here.
    #[inline]
    pub(super) fn assignment(&mut self, place: Place) -> Result<Option<Assignment<'a>>> {
        match self.after_name() {
            (b'=' | b'+' | b'[', name_end) => self.assignment_to(name_end, place),
            _ => Ok(None),
        }
    }

    /// Parses a word that might have been an assignment, so that `name[` opens a subscript in it.
    #[inline]
    pub(super) fn first_word(&mut self) -> Result<Word<'a>> {
        if self.after_name().0 == b'[' { self.subscripted_word() } else { self.word() }
    }

    /// Refuses `name=` and `name[` in the unusual positions where bash parses them as if they began a command.
    pub(super) fn refuse_assignment_shape(&self) -> Result<()> {
        let (byte, at) = self.after_name();
        if matches!((byte, self.src.look(at + 1).0), (b'=' | b'[', _) | (b'+', b'=')) {
            return Err(self.src.unsupported(self.src.pos, "a word like an assignment here"));
        }
        Ok(())
    }

    /// The byte after the name that stands here, and its offset. It is NUL if there is no name.
    #[inline]
    fn after_name(&self) -> (u8, usize) {
        let mut ahead = self.src;
        if !Class::NAME_START.has(ahead.peek()) {
            return (0, ahead.pos);
        }
        ahead.skip(Class::NAME);
        ahead.look(ahead.pos)
    }

    fn assignment_to(&mut self, name_end: usize, place: Place) -> Result<Option<Assignment<'a>>> {
        let start = self.src.pos;
        self.src.pos = name_end;
        let name = self.src.joined_from(start);
        let end = if place.is_start() { End::Subscript } else { End::SubscriptInWord };
        let operator = self.assignment_operator(end)?;
        let is_array = self.src.peek() == b'(' && place.takes_arrays();
        let Some(Operator { subscript, append }) = operator.filter(|_| is_array || place != Place::Evaluated) else {
            self.rewind(start)?;
            return Ok(None);
        };
        let value = if is_array { AssignedValue::Array(self.array()?) } else { AssignedValue::Scalar(self.word()?) };
        Ok(Some(Assignment { name, subscript, append, value, span: self.src.span_from(start) }))
    }

    fn assignment_operator(&mut self, end: End) -> Result<Option<Operator<'a>>> {
        let mut subscript = None;
        if self.src.eat(b'[') {
            subscript = Some(self.assigned_subscript(end)?);
            if !self.src.eat(b']') {
                return Ok(None);
            }
        }
        let append = self.src.eat(b'+');
        Ok(self.src.eat(b'=').then_some(Operator { subscript, append }))
    }

    fn assigned_subscript(&mut self, end: End) -> Result<Word<'a>> {
        let start = self.src.pos;
        let mut word = self.text(Scope::subscript(end))?;
        if may_expand_twice(&self.src.joined_from(start)) {
            word.parts = Part { kind: AMBIGUOUS, span: word.span }.into();
        }
        Ok(word)
    }

    /// Parses `array = "(" { element } ")"`.
    fn array(&mut self) -> Result<Vec<ArrayElement<'a>>> {
        let start = self.src.pos;
        self.src.bump();
        let mut elements = Vec::new();
        loop {
            if self.src.skip_blanks() == b'\n' {
                if self.heredocs.any_pending() {
                    return Err(self.src.unsupported(start, "a here-document inside an array"));
                }
                self.src.bump();
            } else if self.src.at_word() {
                elements.push(self.array_element()?);
            } else {
                break;
            }
        }
        self.close(b')', start, "(")?;
        if self.src.at_word() {
            return Err(self.src.unsupported(self.src.pos, "text right after an array"));
        }
        Ok(elements)
    }

    /// Parses `element = "[" subscript "]" ( "=" | "+=" ) [ word ] | word`.
    fn array_element(&mut self) -> Result<ArrayElement<'a>> {
        let start = self.src.pos;
        let (Operator { subscript, append }, value) = if self.src.peek() != b'[' {
            (Operator { subscript: None, append: false }, self.word()?)
        } else if let Some(operator) = self.assignment_operator(End::Subscript)? {
            (operator, self.word()?)
        } else {
            self.rewind(start)?;
            (Operator { subscript: None, append: false }, self.subscripted_word()?)
        };
        Ok(ArrayElement { subscript, append, value, span: self.src.span_from(start) })
    }

    fn subscripted_word(&mut self) -> Result<Word<'a>> {
        self.text(Scope::unquoted(End::SubscriptedWord))
    }
}

/// Whether a subscript may hold a `$` or a backtick as text.
///
/// In an array or after `declare`, bash expands the subscript a second time, so a quoted `$(cmd)` in it would run.
fn may_expand_twice(raw: &str) -> bool {
    let expands = |after: &str| after.starts_with(|c: char| c.is_ascii_alphanumeric() || "_{(#".contains(c));
    raw.contains('\\') || raw.contains('\'') && raw.contains(['$', '`']) || !raw.split('$').skip(1).all(expands)
}
