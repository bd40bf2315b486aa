//! Splitting text into words.

use std::borrow::Cow;

use memchr::memchr2;

use crate::lexer::{self, Class, Lexer, escapes_in_double_quotes};
use crate::{Error, Span};

/// Splits `input` into words at unquoted blanks and newlines, and removes their quotes.
///
/// Comments and line continuations are dropped, and `$'...'` is decoded. Nothing is expanded, and
/// operators are ordinary characters: use [`parse`](crate::parse) to learn what a command would run.
///
/// # Errors
/// If a quote is never closed, the input ends in a backslash, `$'...'` does not decode to UTF-8,
/// or the input is too long or holds a NUL byte.
pub fn tokenize(input: &str) -> Result<Vec<ShellToken<'_>>, Error> {
    Lexer::new(input).and_then(tokens).map_err(|failure| *failure.0)
}

/// A word found by [`tokenize`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShellToken<'a> {
    /// The word without its quotes, borrowed if it is one run of the input.
    pub value: Cow<'a, str>,
    /// The raw text, quotes included.
    pub span: Span,
    /// Whether any of the word was quoted or escaped.
    pub quoted: bool,
}

fn tokens<'a>(mut lexer: Lexer<'a, 'a>) -> lexer::Result<Vec<ShellToken<'a>>> {
    let mut tokens = Vec::with_capacity(16);
    loop {
        match lexer.skip_blanks() {
            0 => return Ok(tokens),
            b'\n' => lexer.pos += 1,
            _ => {
                let start = lexer.pos;
                lexer.pos = lexer.find(Class::TOKEN_BREAK);
                let value = Cow::Borrowed(lexer.raw_from(start));
                let mut token = ShellToken { value, span: Span::new(start, lexer.pos), quoted: false };
                if !ends_token(lexer.raw(lexer.pos)) {
                    token.read_on(&mut lexer)?;
                }
                tokens.push(token);
            }
        }
    }
}

fn ends_token(byte: u8) -> bool {
    matches!(byte, 0 | b' ' | b'\t' | b'\n')
}

impl<'a> ShellToken<'a> {
    /// Adds the rest of the word, from its first quote, backslash or dollar sign.
    fn read_on(&mut self, lexer: &mut Lexer<'a, 'a>) -> lexer::Result<()> {
        while let (byte, start) = lexer.look(lexer.pos)
            && !ends_token(byte)
        {
            lexer.pos = start;
            match byte {
                b'\'' => {
                    let (start, end) = lexer.single_quoted()?;
                    self.push_quoted(&lexer.text[start..end]);
                }
                b'"' => self.double_quoted(lexer)?,
                b'\\' => {
                    lexer.escaped().ok_or_else(|| lexer.expected("a character after `\\`"))?;
                    self.push_quoted(lexer.raw_from(start + 1));
                }
                b'$' => self.dollar(lexer)?,
                _ => {
                    lexer.pos = lexer.find(Class::TOKEN_BREAK);
                    self.value += lexer.raw_from(start);
                }
            }
        }
        self.span = lexer.span_from(self.span.start());
        Ok(())
    }

    fn double_quoted(&mut self, lexer: &mut Lexer<'a, 'a>) -> lexer::Result<()> {
        let open = lexer.pos;
        lexer.pos += 1;
        let mut run = lexer.pos;
        loop {
            let len = memchr2(b'"', b'\\', lexer.rest());
            let at = lexer.pos + len.ok_or_else(|| lexer.unclosed(open, "\""))?;
            lexer.pos = at + 1;
            if lexer.raw(at) == b'"' {
                self.push_quoted(&lexer.text[run..at]);
                return Ok(());
            }
            let next = lexer.raw(at + 1);
            if next == b'\n' || escapes_in_double_quotes(next) {
                self.push_quoted(&lexer.text[run..at]);
                lexer.pos += 1;
                run = if next == b'\n' { at + 2 } else { at + 1 };
            }
        }
    }

    fn dollar(&mut self, lexer: &mut Lexer<'a, 'a>) -> lexer::Result<()> {
        let start = lexer.pos;
        lexer.pos += 1;
        match lexer.peek() {
            b'"' => {}
            b'\'' => {
                let text = String::from_utf8(lexer.ansi_c()?)
                    .map_err(|_| lexer.unsupported(start, "a word that is not UTF-8"))?;
                self.value += Cow::Owned(text);
                self.quoted = true;
            }
            // The second sign of `$$` opens no quote.
            _ if lexer.eat(b'$') => self.value += "$$",
            _ => self.value += "$",
        }
        Ok(())
    }

    fn push_quoted(&mut self, text: &'a str) {
        self.value += text;
        self.quoted = true;
    }
}
