//! Words: text, quotes, and where expansions start.

use super::Parser;
use super::scope::{End, Quoting, Scope};
use crate::lexer::{Class, Result};
use crate::{Opaque, Part, PartKind, Parts, Word};

/// The characters that would have a special meaning if bash turned out to ignore the quotes around them.
const ACTIVE: &[u8] = b"$`\\\"'}]";

impl<'a> Parser<'_, 'a> {
    /// Parses an unquoted word, which is empty if none stands here.
    #[inline]
    pub(super) fn word(&mut self) -> Result<Word<'a>> {
        let (start, end) = (self.src.pos, self.src.find(Class::WORD_BREAK));
        if end == start || !matches!(self.src.raw(end), 0 | b' ' | b'\n' | b';' | b'|' | b')') {
            return self.text(Scope::unquoted(End::Word));
        }
        self.src.pos = end;
        let span = self.src.span(start, end);
        let part = Part { kind: PartKind::Literal(self.src.slice(start, end)), span };
        Ok(Word { parts: part.into(), span })
    }

    /// Parses a word, or says that `expected` is missing.
    pub(super) fn required_word(&mut self, expected: &'static str) -> Result<Word<'a>> {
        if self.src.at_word() { self.word() } else { Err(self.src.expected(expected)) }
    }

    /// Parses text and expansions up to the end of `scope`, which it does not step over.
    pub(super) fn text(&mut self, scope: Scope) -> Result<Word<'a>> {
        let start = self.src.pos;
        Ok(Word { parts: self.parts(scope)?, span: self.src.span_from(start) })
    }

    pub(super) fn parts(&mut self, mut scope: Scope) -> Result<Parts<'a>> {
        let first = self.src.pos;
        let mut parts = Parts::default();
        while self.run_of_text(&mut scope, &mut parts) {
            let start = self.src.pos;
            let kind = self.special_part(&scope)?;
            if let Some(brackets) = scope.blindly_counted() {
                self.refuse_hidden_brackets(&kind, start, brackets)?;
            }
            parts.push(Part { kind, span: self.src.span_from(start) });
        }
        match scope.unclosed() {
            Some(bracket) => Err(self.src.unclosed(first, bracket)),
            None => Ok(parts),
        }
    }

    /// Adds the text that stands here to `parts`, and says whether another part follows.
    #[inline]
    fn run_of_text(&mut self, scope: &mut Scope, parts: &mut Parts<'a>) -> bool {
        let start = self.src.look(self.src.pos).1;
        let before = std::mem::replace(&mut self.src.pos, start);
        let mut continued = false;
        let (next, more) = loop {
            self.src.pos = self.src.find(scope.breaks());
            let (byte, at) = self.src.look(self.src.pos);
            let more = self.starts_part(byte, at, scope);
            if more || byte == 0 || !scope.take(byte) {
                break (at, more);
            }
            continued |= at != self.src.pos;
            // A backslash that is text still hides the byte after it.
            self.src.pos = self.src.text.len().min(at + 1 + usize::from(byte == b'\\'));
        };
        let end = self.src.pos;
        if end > start {
            let text = if continued { self.src.joined_from(start) } else { self.src.slice(start, end) };
            let kind = if scope.is_quoted() { PartKind::Quoted(text) } else { PartKind::Literal(text) };
            parts.push(Part { kind, span: self.src.span(start, end) });
        } else {
            self.src.pos = before;
        }
        if more {
            self.src.pos = next;
        }
        more
    }

    /// Whether `byte`, which stands at `at`, opens a quote or an expansion.
    #[inline]
    fn starts_part(&self, byte: u8, at: usize, scope: &Scope) -> bool {
        let next = || self.src.look(at + 1).0;
        match byte {
            b'`' => true,
            b'\'' | b'"' => scope.quoting != Quoting::Quoted,
            b'\\' => scope.escapes(self.src.raw(at + 1)),
            b'$' => match next() {
                b'\'' | b'"' => scope.quoting != Quoting::Quoted,
                next => Class::NAME.has(next) || b"({[@*#?-$!".contains(&next),
            },
            b'<' | b'>' => scope.has_processes() && next() == b'(',
            b'@' | b'*' | b'+' | b'?' | b'!' => scope.end == End::Pattern && next() == b'(',
            _ => false,
        }
    }

    /// Parses the part that `starts_part` found.
    fn special_part(&mut self, scope: &Scope) -> Result<PartKind<'a>> {
        match self.src.raw(self.src.pos) {
            b'\'' => self.single_quoted(scope),
            b'"' => self.double_quoted().map(PartKind::DoubleQuoted),
            // Whether a backslash at the very end is kept depends on how the shell got the text.
            b'\\' => Ok(self.src.escaped().map_or(AMBIGUOUS, PartKind::Escaped)),
            b'`' => self.backticks(scope),
            b'$' => self.dollar(scope),
            b'<' | b'>' => self.process(scope),
            operator => self.nested(|parser| parser.extended_glob(operator)),
        }
    }

    fn single_quoted(&mut self, scope: &Scope) -> Result<PartKind<'a>> {
        let (start, end) = self.src.single_quoted()?;
        Ok(match scope.quoting {
            Quoting::Subscript | Quoting::Weak if is_active(&self.src.text.as_bytes()[start..end]) => AMBIGUOUS,
            Quoting::Weak => PartKind::Quoted(self.src.slice(start - 1, end + 1)),
            _ => PartKind::SingleQuoted(self.src.slice(start, end)),
        })
    }

    fn double_quoted(&mut self) -> Result<Vec<Part<'a>>> {
        let start = self.src.pos;
        self.src.bump();
        let parts = self.parts(Scope::DOUBLE_QUOTES)?;
        self.close(b'"', start, "\"")?;
        Ok(parts.into())
    }

    fn dollar(&mut self, scope: &Scope) -> Result<PartKind<'a>> {
        let start = self.src.pos;
        self.src.pos += 1;
        match self.src.peek() {
            b'\'' => self.ansi_c(scope),
            b'"' => self.double_quoted().map(PartKind::Translated),
            b'(' => self.dollar_parenthesis(start),
            b'[' => self.nested(|parser| parser.dollar_bracket(start)),
            b'{' => self.nested(|parser| parser.braced_parameter(start, scope)),
            _ => Ok(self.bare_parameter()),
        }
    }

    fn ansi_c(&mut self, scope: &Scope) -> Result<PartKind<'a>> {
        let bytes = self.src.ansi_c()?;
        // Inside an expansion, bash may expand the decoded text again. In a here-document it may not decode it at all.
        let in_expansion = scope.quoting != Quoting::Unquoted || matches!(scope.end, End::Operand(_));
        let ambiguous = in_expansion && (self.in_document || is_active(&bytes) || bytes.contains(&b'('));
        Ok(if ambiguous { AMBIGUOUS } else { PartKind::AnsiC(bytes) })
    }

    /// Parses `operator "(" patterns ")"`.
    fn extended_glob(&mut self, operator: u8) -> Result<PartKind<'a>> {
        let start = self.src.pos;
        self.src.bump();
        self.src.bump();
        let parts = self.parts(Scope::unquoted(End::Parenthesis))?;
        self.close(b')', start, "(")?;
        Ok(PartKind::ExtGlob(char::from(operator), parts.into()))
    }
}

/// Quotes that bash may read in more than one way.
pub(super) const AMBIGUOUS: PartKind<'static> = PartKind::Opaque(Opaque::Quoting);

fn is_active(text: &[u8]) -> bool {
    text.iter().any(|byte| ACTIVE.contains(byte))
}
