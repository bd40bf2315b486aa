//! Here-documents, whose bodies come after the line that opens them.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::mem;

use super::Parser;
use super::scope::Scope;
use crate::lexer::{Excerpt, Lexer, Result};
use crate::{Command, CommandKind, HereDoc, HereDocEnd, List, Opaque, Part, PartKind, Parts, RedirectKind, Word};

/// The here-documents of one script or substitution.
#[derive(Default)]
pub(super) struct HereDocs<'a> {
    /// Those whose bodies start after the next newline.
    pending: Vec<Opening<'a>>,
    /// The bodies that were read, in the order of their redirections.
    bodies: VecDeque<(Word<'a>, HereDocEnd)>,
    in_substitution: bool,
}

struct Opening<'a> {
    delimiter: Cow<'a, str>,
    quoted: bool,
    strip_tabs: bool,
}

impl<'a> HereDocs<'a> {
    pub(super) fn in_substitution() -> Self {
        Self { in_substitution: true, ..Self::default() }
    }

    pub(super) fn any(&self) -> bool {
        self.any_pending() || !self.bodies.is_empty()
    }

    /// How many bodies were read.
    pub(super) fn count(&self) -> usize {
        self.bodies.len()
    }

    pub(super) fn any_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Moves each body to its redirection. Those inside words already have theirs.
    pub(super) fn attach(&mut self, list: &mut List<'a>) {
        for statement in &mut list.statements {
            if self.bodies.is_empty() {
                return;
            }
            let rest = statement.rest.iter_mut().flat_map(|(_, pipeline)| &mut pipeline.commands);
            for command in statement.first.commands.iter_mut().chain(rest) {
                self.attach_in(command);
            }
        }
    }

    fn attach_in(&mut self, command: &mut Command<'a>) {
        match &mut command.kind {
            CommandKind::Simple(_) | CommandKind::Test(_) | CommandKind::Arithmetic(_) => {}
            CommandKind::Subshell(list) | CommandKind::Group(list) => self.attach(list),
            CommandKind::If(choice) => {
                let branches = choice.branches.iter_mut();
                let lists = branches.flat_map(|branch| [&mut branch.condition, &mut branch.body]);
                lists.chain(&mut choice.otherwise).for_each(|list| self.attach(list));
            }
            CommandKind::While(branch) | CommandKind::Until(branch) => {
                self.attach(&mut branch.condition);
                self.attach(&mut branch.body);
            }
            CommandKind::For(each) | CommandKind::Select(each) => self.attach(&mut each.body),
            CommandKind::ArithmeticFor(count) => self.attach(&mut count.body),
            CommandKind::Case(case) => {
                case.arms.iter_mut().for_each(|arm| self.attach(&mut arm.body));
            }
            CommandKind::Function(function) => self.attach_in(&mut function.body),
            CommandKind::Coproc(coproc) => self.attach_in(&mut coproc.body),
        }
        for redirect in &mut command.redirects {
            if let RedirectKind::HereDoc(doc) = &mut redirect.kind
                && let Some(read) = self.bodies.pop_front()
            {
                (doc.body, doc.end) = read;
            }
        }
    }
}

impl<'t, 'a> Parser<'t, 'a> {
    /// Notes the here-document that the redirection at `start` opens. Its body is attached later.
    pub(super) fn open_heredoc(&mut self, word: &Word<'a>, strip_tabs: bool, start: usize) -> Result<Box<HereDoc<'a>>> {
        // Bash uses these two control characters internally to mark quoted text, and mistakes literal ones for its
        // marks.
        let Some(text) = word.literal().filter(|text| !text.contains(['\x01', '\x7f'])) else {
            return Err(self.src.unsupported(start, "a delimiter that is not plain text"));
        };
        let delimiter = Cow::<str>::Owned(text.into_owned());
        let quoted = word.plain().is_none();
        self.heredocs.pending.push(Opening { delimiter: delimiter.clone(), quoted, strip_tabs });
        let (body, end) = (Word::default(), HereDocEnd::EndOfInput);
        Ok(Box::new(HereDoc { delimiter, quoted, strip_tabs, body, end }))
    }

    /// Reads the pending bodies, from the start of a line.
    pub(super) fn read_heredocs(&mut self) -> Result<()> {
        let mut pending = mem::take(&mut self.heredocs.pending).into_iter().peekable();
        while let Some(opening) = pending.next() {
            let (body, end) = self.heredoc_body(&opening)?;
            if end == HereDocEnd::Parenthesis && pending.peek().is_some() {
                return Err(self.src.expected("the next here-document"));
            }
            self.heredocs.bodies.push_back((body, end));
        }
        Ok(())
    }

    fn heredoc_body(&mut self, opening: &Opening<'a>) -> Result<(Word<'a>, HereDocEnd)> {
        let start = self.src.pos;
        let mut excerpt = Excerpt::new(start);
        let (body_end, end) = loop {
            let line_start = self.src.pos;
            if line_start == self.src.text.len() {
                break (line_start, HereDocEnd::EndOfInput);
            }
            let line = self.heredoc_line(opening.quoted);
            if let Some(end) = self.terminator(&line, line_start, opening)? {
                break (line_start, end);
            }
            omit_from_line(&mut excerpt, self.src.within(line_start, self.src.pos), opening);
        };
        let span = self.src.span(start, body_end);
        let body = excerpt.finish(&self.src, body_end);
        let only = |kind| Parts::from(Part { kind, span });
        let parts = if body.rest().is_empty() {
            Parts::default()
        } else if opening.quoted {
            only(PartKind::Quoted(body.slice(body.pos, body.text.len())))
        } else {
            self.deferred(body, Parser::document)?.unwrap_or_else(|| only(PartKind::Opaque(Opaque::HereDoc)))
        };
        Ok((Word { parts, span }, end))
    }

    fn document(&mut self) -> Result<Parts<'a>> {
        self.in_document = true;
        self.parts(Scope::DOCUMENT)
    }

    /// Steps over a line. Unless it is `quoted`, continuations join further lines to it.
    fn heredoc_line(&mut self, quoted: bool) -> Cow<'t, str> {
        let text = self.src.text;
        let mut joined = Cow::Borrowed("");
        loop {
            let end = self.src.line_end(self.src.pos);
            let line = &text[self.src.pos..end];
            self.src.pos = text.len().min(end + 1);
            if quoted || end == text.len() || !is_continued(line) {
                return joined + line;
            }
            joined += &line[..line.len() - 1];
        }
    }

    /// How `line`, just read from `start`, ends the body, if it does.
    fn terminator(&mut self, line: &str, start: usize, opening: &Opening<'a>) -> Result<Option<HereDocEnd>> {
        let stripped = if opening.strip_tabs { line.trim_start_matches('\t') } else { line };
        if line == opening.delimiter || stripped == opening.delimiter {
            return Ok(Some(HereDocEnd::Delimiter));
        }
        if !self.heredocs.in_substitution {
            return Ok(None);
        }
        let after = stripped.strip_prefix(&*opening.delimiter);
        let Some(after) = after.filter(|after| after.contains(')')) else { return Ok(None) };
        if self.src.line_end(start) != start + line.len() || self.src.pos > start + line.len() + 1 {
            return Err(self.src.unsupported(start, "a continued line after a delimiter"));
        }
        self.src.pos = start + line.len() - after.len();
        Ok(Some(HereDocEnd::Parenthesis))
    }
}

/// Whether `line` ends in a backslash that no other backslash quotes.
fn is_continued(line: &str) -> bool {
    line.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// Leaves out of the body the leading tabs and the continuations of one line.
fn omit_from_line(excerpt: &mut Excerpt, mut line: Lexer<'_, '_>, opening: &Opening<'_>) {
    let mut strip_tabs = opening.strip_tabs;
    loop {
        let tabs = line.rest().iter().take_while(|&&byte| strip_tabs && byte == b'\t').count();
        excerpt.omit(&line, line.pos, tabs);
        line.pos += tabs;
        if opening.quoted {
            return;
        }
        let end = line.line_end(line.pos);
        if end == line.text.len() || !is_continued(&line.text[line.pos..end]) {
            return;
        }
        excerpt.omit(&line, end - 1, 2);
        strip_tabs &= line.pos == end - 1;
        line.pos = end + 1;
    }
}
