//! The bash parser: recursive descent, straight over the text.
//!
//! Each method starts at the first byte of its construct, unless it says otherwise.

mod assignment;
mod compound;
mod condition;
mod heredoc;
mod keyword;
mod list;
mod parameter;
mod redirect;
mod scope;
mod simple;
mod substitution;
mod word;

use std::cell::Cell;

use self::heredoc::HereDocs;
use crate::lexer::{Lexer, Result};
use crate::{Error, ErrorKind, List, MAX_DEPTH};

/// Parses `input` as `bash -c` would, with default options.
///
/// # Errors
/// If bash would reject the input, or it is too long, nests too deep or holds a NUL byte.
pub fn parse(input: &str) -> std::result::Result<List<'_>, Error> {
    let allowance = Cell::new(input.len().saturating_mul(4).saturating_add(4096));
    Lexer::new(input).and_then(|src| Parser::new(src, 0, &allowance).script()).map_err(|failure| *failure.0)
}

struct Parser<'t, 'a> {
    src: Lexer<'t, 'a>,
    depth: usize,
    heredocs: HereDocs<'a>,
    /// Whether the text is the body of a here-document.
    in_document: bool,
    /// How many more bytes may be parsed a second time. The limit keeps nested backtracking linear.
    allowance: &'t Cell<usize>,
}

impl<'t, 'a> Parser<'t, 'a> {
    fn new(src: Lexer<'t, 'a>, depth: usize, allowance: &'t Cell<usize>) -> Self {
        Self { src, depth, heredocs: HereDocs::default(), in_document: false, allowance }
    }

    /// Parses all of the text.
    fn script(&mut self) -> Result<List<'a>> {
        let mut list = self.list()?;
        if self.src.peek() != 0 {
            return Err(self.src.expected("a command or a separator"));
        }
        if self.heredocs.any() {
            self.read_heredocs()?;
            self.heredocs.attach(&mut list);
        }
        Ok(list)
    }

    /// Runs `parse` one level deeper. Every cycle of calls in the parser passes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(self.src.error_at(self.src.pos, ErrorKind::TooDeep));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Parses text that bash parses only at run time. A syntax error in it gives `None`, and does not fail the whole
    /// input.
    fn deferred<'s, T>(
        &'s self,
        src: Lexer<'s, 'a>,
        parse: impl FnOnce(&mut Parser<'s, 'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        match Parser::new(src, self.depth, self.allowance).nested(parse) {
            Err(failure) if matches!(failure.0.kind, ErrorKind::TooDeep | ErrorKind::TooAmbiguous) => Err(failure),
            parsed => Ok(parsed.ok()),
        }
    }

    /// Goes back to `start`, to read the same text as something else.
    fn rewind(&mut self, start: usize) -> Result<()> {
        let left = self.allowance.get().checked_sub(self.src.pos - start);
        self.allowance.set(left.ok_or_else(|| self.src.error_at(start, ErrorKind::TooAmbiguous))?);
        self.src.pos = start;
        Ok(())
    }

    /// Steps over the byte that closes what `opening` began at `start`.
    fn close(&mut self, byte: u8, start: usize, opening: &'static str) -> Result<()> {
        if self.src.eat(byte) {
            return Ok(());
        }
        Err(match self.src.peek() {
            0 => self.src.unclosed(start, opening),
            _ => self.src.expected("`)`"),
        })
    }
}
