//! Reading text that bash rewrites before it parses it, with spans that lead back to the input.

use std::borrow::Cow;

use super::Lexer;
use crate::Span;

/// Where a lexer's text comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin<'t, 'a> {
    /// The text is this input, or a prefix of it.
    Input(&'a str),
    /// The text is made of these runs of other text.
    Copy(&'t [Run], &'t Origin<'t, 'a>),
}

impl Origin<'_, '_> {
    /// The offset in the input of the text's byte `at`.
    fn locate(&self, at: usize) -> usize {
        let Self::Copy(runs, outer) = self else { return at };
        let run = &runs[runs.partition_point(|run| run.start <= at) - 1];
        outer.locate(run.outer_start + at - run.start)
    }
}

/// Bytes that were copied in one piece.
pub(super) struct Run {
    start: usize,
    outer_start: usize,
}

/// A stretch of a lexer's text with some bytes left out, such as the escapes in backticks.
pub(crate) struct Excerpt {
    text: String,
    runs: Vec<Run>,
    /// The start of the bytes that are kept but not copied yet.
    kept: usize,
}

impl Excerpt {
    pub(crate) fn new(start: usize) -> Self {
        Self { text: String::new(), runs: Vec::new(), kept: start }
    }

    /// Leaves out `len` bytes at `at`, which is past all that was left out before.
    pub(crate) fn omit(&mut self, outer: &Lexer<'_, '_>, at: usize, len: usize) {
        if len > 0 {
            self.copy_until(outer, at);
            self.kept = at + len;
        }
    }

    /// Ends the excerpt at `end`, and reads it. Nothing is copied if nothing was left out.
    pub(crate) fn finish<'t, 'a>(&'t mut self, outer: &'t Lexer<'t, 'a>, end: usize) -> Lexer<'t, 'a> {
        if self.runs.is_empty() {
            return outer.within(self.kept, end);
        }
        self.copy_until(outer, end);
        Lexer { text: &self.text, pos: 0, origin: Origin::Copy(&self.runs, &outer.origin) }
    }

    fn copy_until(&mut self, outer: &Lexer<'_, '_>, end: usize) {
        self.runs.push(Run { start: self.text.len(), outer_start: self.kept });
        self.text.push_str(&outer.text[self.kept..end]);
    }
}

impl<'a> Lexer<'_, 'a> {
    /// A lexer for the text from `start` to `end` alone.
    pub(crate) fn within(&self, start: usize, end: usize) -> Self {
        Self { text: &self.text[..end], pos: start, ..*self }
    }

    /// Raw text, borrowed from the input if that is where it lives.
    #[inline]
    pub(crate) fn slice(&self, start: usize, end: usize) -> Cow<'a, str> {
        match self.origin {
            Origin::Input(input) => Cow::Borrowed(&input[start..end]),
            Origin::Copy(..) => Cow::Owned(self.text[start..end].to_owned()),
        }
    }

    /// Where the text from `start` to `end` stands in the input.
    #[inline]
    pub(crate) fn span(&self, start: usize, end: usize) -> Span {
        match self.origin {
            Origin::Input(_) => Span::new(start, end),
            Origin::Copy(..) => self.copied_span(start, end),
        }
    }

    #[cold]
    fn copied_span(&self, start: usize, end: usize) -> Span {
        // An empty span is placed right after the byte before it, so that it stays within its parent's span.
        let after = |at: usize| match at.checked_sub(1) {
            Some(last) => self.origin.locate(last) + 1,
            None => self.origin.locate(0),
        };
        Span::new(if start == end { after(end) } else { self.origin.locate(start) }, after(end))
    }
}
