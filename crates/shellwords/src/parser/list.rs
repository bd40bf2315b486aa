//! Lists, statements and pipelines.

use super::Parser;
use super::keyword::Keyword;
use crate::lexer::Result;
use crate::{Command, Connector, List, Pipeline, Statement, TimeKeyword};

impl<'a> Parser<'_, 'a> {
    /// Parses `list = { statement ( ";" | "&" | newline ) } [ statement ]`.
    ///
    /// It skips leading blanks, and stops at the first token that cannot go on with the list.
    pub(super) fn list(&mut self) -> Result<List<'a>> {
        let mut list = List { statements: Vec::new(), span: self.src.span_from(self.src.pos) };
        while !matches!(self.linebreak()?, 0 | b')' | b';') {
            let keyword = self.keyword();
            if keyword == Some(Keyword::Continues) {
                break;
            }
            let mut statement = self.statement(keyword)?;
            let separator = self.separator();
            statement.background = separator == Some(b'&');
            push(&mut list.statements, statement, separator.is_some());
            if separator.is_none() {
                break;
            }
        }
        if let (Some(first), Some(last)) = (list.statements.first(), list.statements.last()) {
            list.span = first.span.to(last.span);
        }
        Ok(list)
    }

    /// Parses a list that has at least one statement.
    pub(super) fn body(&mut self) -> Result<List<'a>> {
        let list = self.list()?;
        if list.statements.is_empty() {
            return Err(self.src.expected("a command"));
        }
        Ok(list)
    }

    /// Skips blanks, comments and newlines with their here-documents, and returns the next byte.
    #[inline]
    pub(super) fn linebreak(&mut self) -> Result<u8> {
        loop {
            let byte = self.src.skip_blanks();
            if byte != b'\n' {
                return Ok(byte);
            }
            self.src.pos += 1;
            self.read_heredocs()?;
        }
    }

    /// Whether a `;` stands here that does not start the terminator of a `case` arm.
    pub(super) fn at_semicolon(&self) -> bool {
        self.src.peek() == b';' && !matches!(self.src.peek_second(), b';' | b'&')
    }

    /// Steps over `;` or `&`. A newline separates too, but is left for `linebreak`.
    fn separator(&mut self) -> Option<u8> {
        let byte = self.src.peek();
        if byte == b'&' || self.at_semicolon() {
            self.src.bump();
        } else if byte != b'\n' {
            return None;
        }
        Some(byte)
    }

    /// Parses `statement = pipeline { ( "&&" | "||" ) linebreak pipeline }`.
    fn statement(&mut self, keyword: Option<Keyword>) -> Result<Statement<'a>> {
        let first = self.pipeline(keyword)?;
        let mut span = first.span;
        let mut rest = Vec::new();
        loop {
            let connector = match self.src.peek() {
                b'&' if self.src.eat_str("&&") => Connector::And,
                b'|' if self.src.eat_str("||") => Connector::Or,
                _ => return Ok(Statement { first, rest, background: false, span }),
            };
            self.linebreak()?;
            let pipeline = self.pipeline(self.keyword())?;
            span = span.to(pipeline.span);
            rest.push((connector, pipeline));
        }
    }

    /// Parses `pipeline = { "!" | "time" } command { ( "|" | "|&" ) linebreak command }`, and the
    /// blanks after it.
    fn pipeline(&mut self, mut keyword: Option<Keyword>) -> Result<Pipeline<'a>> {
        let start = self.src.pos;
        let span = self.src.span(start, start + 1);
        let mut pipeline = Pipeline { commands: Vec::new(), negated: false, time: None, span };
        while let Some(Keyword::Bang | Keyword::Time) = keyword {
            self.pipeline_prefix(&mut pipeline);
            pipeline.span = self.src.span_from(start);
            if matches!(self.src.skip_blanks(), 0 | b'\n') || self.at_semicolon() {
                return Ok(pipeline);
            }
            keyword = self.keyword();
        }
        loop {
            let mut command = self.command(keyword)?;
            pipeline.span = pipeline.span.to(command.span);
            let piped = self.src.skip_blanks() == b'|' && self.src.peek_second() != b'|';
            if piped {
                keyword = self.pipe(&mut command)?;
            }
            push(&mut pipeline.commands, command, piped);
            if !piped {
                return Ok(pipeline);
            }
        }
    }

    /// Parses `"!" | "time" [ "-p" ] [ "--" ]`.
    fn pipeline_prefix(&mut self, pipeline: &mut Pipeline<'a>) {
        if self.src.eat_word("!") {
            pipeline.negated = !pipeline.negated;
            return;
        }
        self.src.eat_word("time");
        let mut option = |name| {
            let mut ahead = self.src;
            ahead.skip_blanks();
            let found = ahead.eat_word(name);
            if found {
                self.src = ahead;
            }
            found
        };
        // Either option selects the POSIX format.
        let posix = option("-p") | option("--") || pipeline.time == Some(TimeKeyword::Posix);
        pipeline.time = Some(if posix { TimeKeyword::Posix } else { TimeKeyword::Default });
    }

    /// Steps over the pipe after `command`, and returns the keyword of the next stage.
    fn pipe(&mut self, command: &mut Command<'a>) -> Result<Option<Keyword>> {
        self.src.bump();
        command.pipes_stderr = self.src.eat(b'&');
        let mut after_pipe = self.src;
        self.linebreak()?;
        let keyword = self.keyword();
        if keyword != Some(Keyword::Time) {
            return Ok(keyword);
        }
        // Right after a pipe, bash takes `time` for a program's name and not for the keyword.
        if after_pipe.skip_blanks() == b'\n' && !command.pipes_stderr {
            after_pipe.bump();
            after_pipe.skip_blanks();
        }
        Ok(keyword.filter(|_| after_pipe.pos != self.src.pos))
    }
}

/// Adds `item`, with room to spare only if `more` may follow: most lists have one item.
#[inline]
fn push<T>(items: &mut Vec<T>, item: T, more: bool) {
    if !more {
        items.reserve_exact(1);
    }
    items.push(item);
}
