//! The lexical rules that the tokenizer and the parser share.

mod ansi_c;
mod class;
mod origin;

use std::borrow::Cow;

use memchr::memchr;

pub(crate) use self::class::Class;
pub(crate) use self::origin::Excerpt;
use self::origin::Origin;
use crate::{Error, ErrorKind, MAX_INPUT_LEN, Span};

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// An error in a box, which keeps the results of hot calls small.
pub(crate) struct Failure(pub(crate) Box<Error>);

/// A position in text. Methods skip line continuations (a backslash before a newline) unless their docs say "raw".
///
/// The text lives for `'t`; it is either the input, which lives for `'a`, or an [`Excerpt`] of it.
#[derive(Clone, Copy)]
pub(crate) struct Lexer<'t, 'a> {
    pub(crate) text: &'t str,
    pub(crate) pos: usize,
    origin: Origin<'t, 'a>,
}

impl<'a> Lexer<'a, 'a> {
    /// Starts on `input`, unless it is too long or holds a NUL.
    pub(crate) fn new(input: &'a str) -> Result<Self> {
        let lexer = Self { text: input, pos: 0, origin: Origin::Input(input) };
        if input.len() > MAX_INPUT_LEN {
            let span = Span::new(input.floor_char_boundary(MAX_INPUT_LEN), input.len());
            return Err(Failure(Box::new(Error { kind: ErrorKind::TooLong, span })));
        }
        match memchr(0, input.as_bytes()) {
            Some(at) => Err(lexer.error_at(at, ErrorKind::Nul)),
            None => Ok(lexer),
        }
    }
}

impl<'t, 'a> Lexer<'t, 'a> {
    /// The raw byte at `at`, or NUL at the end. That is unambiguous, because input with a NUL is refused.
    #[inline]
    pub(crate) fn raw(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    /// The raw bytes from the position on.
    #[inline]
    pub(crate) fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.pos..]
    }

    /// The first byte at or after `at` that is no part of a line continuation, and its offset.
    #[inline]
    pub(crate) fn look(&self, mut at: usize) -> (u8, usize) {
        loop {
            let byte = self.raw(at);
            if byte != b'\\' || self.raw(at + 1) != b'\n' {
                return (byte, at);
            }
            at += 2;
        }
    }

    #[inline]
    pub(crate) fn peek(&self) -> u8 {
        self.look(self.pos).0
    }

    #[inline]
    pub(crate) fn peek_second(&self) -> u8 {
        self.look(self.look(self.pos).1 + 1).0
    }

    /// Steps over the byte that `peek` returns, which must not be the end.
    #[inline]
    pub(crate) fn bump(&mut self) {
        self.pos = self.look(self.pos).1 + 1;
    }

    #[inline]
    pub(crate) fn eat(&mut self, expected: u8) -> bool {
        let (byte, at) = self.look(self.pos);
        if byte == expected {
            self.pos = at + 1;
        }
        byte == expected
    }

    /// Steps over all of `expected`, or over nothing.
    #[inline]
    pub(crate) fn eat_str(&mut self, expected: &str) -> bool {
        let start = self.pos;
        let found = expected.bytes().all(|byte| self.eat(byte));
        if !found {
            self.pos = start;
        }
        found
    }

    /// Steps over `word` if it stands here unquoted and whole.
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        let start = self.pos;
        let found = self.eat_str(word) && !self.at_word();
        if !found {
            self.pos = start;
        }
        found
    }

    /// Whether a word starts, or goes on, here.
    #[inline]
    pub(crate) fn at_word(&self) -> bool {
        match self.peek() {
            b'<' | b'>' => self.peek_second() == b'(',
            byte => !Class::DELIMITER.has(byte),
        }
    }

    /// The offset of the first raw byte of `class` from the position on, or of the end.
    #[inline]
    pub(crate) fn find(&self, class: Class) -> usize {
        let rest = self.rest();
        self.pos + rest.iter().position(|&byte| class.has(byte)).unwrap_or(rest.len())
    }

    /// Steps over the bytes of `class`.
    #[inline]
    pub(crate) fn skip(&mut self, class: Class) {
        while let (byte, at) = self.look(self.pos)
            && class.has(byte)
        {
            self.pos = at + 1;
        }
    }

    /// Steps to the next token, over blanks and a comment, and returns its first byte.
    #[inline]
    pub(crate) fn skip_blanks(&mut self) -> u8 {
        loop {
            match self.raw(self.pos) {
                b' ' | b'\t' => self.pos += 1,
                b'\\' if self.raw(self.pos + 1) == b'\n' => self.pos += 2,
                b'#' => self.pos = self.line_end(self.pos),
                byte => return byte,
            }
        }
    }

    /// The offset of the first raw newline from `at` on, or of the end.
    pub(crate) fn line_end(&self, at: usize) -> usize {
        memchr(b'\n', &self.text.as_bytes()[at..]).map_or(self.text.len(), |len| at + len)
    }

    /// Reads `'text'`, from its opening quote, and returns where the text starts and ends.
    pub(crate) fn single_quoted(&mut self) -> Result<(usize, usize)> {
        let start = self.pos + 1;
        let len = memchr(b'\'', &self.rest()[1..]).ok_or_else(|| self.unclosed(self.pos, "'"))?;
        self.pos = start + len + 1;
        Ok((start, start + len))
    }

    /// Reads a backslash and the character that it quotes, if there is one.
    pub(crate) fn escaped(&mut self) -> Option<char> {
        let escaped = self.text[self.pos + 1..].chars().next();
        self.pos += 1 + escaped.map_or(0, char::len_utf8);
        escaped
    }

    /// The text from `start` to the position, without its line continuations.
    pub(crate) fn joined_from(&self, start: usize) -> Cow<'a, str> {
        let raw = self.raw_from(start);
        if raw.contains('\n') && raw.contains("\\\n") {
            Cow::Owned(raw.replace("\\\n", ""))
        } else {
            self.slice(start, self.pos)
        }
    }

    pub(crate) fn raw_from(&self, start: usize) -> &'t str {
        &self.text[start..self.pos]
    }

    #[inline]
    pub(crate) fn span_from(&self, start: usize) -> Span {
        self.span(start, self.pos)
    }

    /// An error at the token that starts at `at`.
    #[cold]
    pub(crate) fn error_at(&self, at: usize, kind: ErrorKind) -> Failure {
        let at = self.text.floor_char_boundary(at);
        let end = Self { pos: at, ..*self }.find(Class::DELIMITER).max(at + 1);
        Failure(Box::new(Error { kind, span: self.span(at, end.min(self.text.len())) }))
    }

    #[cold]
    pub(crate) fn expected(&self, what: &'static str) -> Failure {
        self.error_at(self.pos, ErrorKind::Expected(what))
    }

    #[cold]
    pub(crate) fn unclosed(&self, at: usize, opening: &'static str) -> Failure {
        self.error_at(at, ErrorKind::Unclosed(opening))
    }

    #[cold]
    pub(crate) fn unsupported(&self, at: usize, what: &'static str) -> Failure {
        self.error_at(at, ErrorKind::Unsupported(what))
    }
}

/// Whether a backslash quotes `byte` inside double quotes.
pub(crate) fn escapes_in_double_quotes(byte: u8) -> bool {
    matches!(byte, b'$' | b'`' | b'\\' | b'"')
}
