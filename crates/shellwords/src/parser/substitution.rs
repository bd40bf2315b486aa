//! Command, process and arithmetic substitution.

use std::mem;

use super::Parser;
use super::heredoc::HereDocs;
use super::scope::{End, Quoting, Scope};
use super::word::AMBIGUOUS;
use crate::lexer::{Excerpt, Result};
use crate::{CommandKind, List, Opaque, PartKind, ProcessDirection, RedirectKind, Statement, Word};

const UNPARSED: PartKind<'static> = PartKind::Opaque(Opaque::Command);

impl<'a> Parser<'_, 'a> {
    /// Parses `"((" arithmetic "))" | "(" list ")"` after the `$` at `start`.
    pub(super) fn dollar_parenthesis(&mut self, start: usize) -> Result<PartKind<'a>> {
        self.src.bump();
        if self.src.peek() != b'(' {
            return Ok(self.substitution(start, "$(")?.map_or(UNPARSED, PartKind::Command));
        }
        let inside = self.src.pos;
        self.src.bump();
        let expression = self.up_to_parenthesis(start, "$((")?;
        if self.src.eat(b')') {
            return Ok(PartKind::Arithmetic(Box::new(expression)));
        }
        self.up_to_parenthesis(start, "$(")?;
        Ok(self.reread_as_list(inside)?.map_or(UNPARSED, PartKind::Command))
    }

    /// Parses `"[" arithmetic "]"` after the `$` at `start`.
    pub(super) fn dollar_bracket(&mut self, start: usize) -> Result<PartKind<'a>> {
        self.src.bump();
        let expression = self.text(Scope::arithmetic(End::Bracket))?;
        self.close(b']', start, "$[")?;
        Ok(PartKind::Arithmetic(Box::new(expression)))
    }

    /// Parses `( "<" | ">" ) "(" list ")"`.
    pub(super) fn process(&mut self, scope: &Scope) -> Result<PartKind<'a>> {
        let start = self.src.pos;
        let (direction, opening) = match self.src.peek() {
            b'<' => (ProcessDirection::Input, "<("),
            _ => (ProcessDirection::Output, ">("),
        };
        let before = self.src.text[..start].trim_end_matches("\\\n");
        if scope.end != End::Word && before.ends_with(['<', '>']) {
            return Err(self.src.unsupported(start, "a process substitution after `<` or `>`"));
        }
        self.src.eat_str(opening);
        let list = if self.src.peek() == b'(' {
            let inside = self.src.pos;
            self.up_to_parenthesis(start, opening)?;
            self.reread_as_list(inside)?
        } else {
            self.substitution(start, opening)?
        };
        Ok(match list {
            None => UNPARSED,
            Some(_) if scope.quoting != Quoting::Unquoted => AMBIGUOUS,
            Some(list) => PartKind::Process(direction, list),
        })
    }

    /// Parses ``"`" list "`"``, in which backslashes are removed before the list is read.
    pub(super) fn backticks(&mut self, scope: &Scope) -> Result<PartKind<'a>> {
        let start = self.src.pos;
        let mut excerpt = Excerpt::new(start + 1);
        let mut ambiguous = false;
        let mut at = start + 1;
        loop {
            match (self.src.raw(at), self.src.raw(at + 1)) {
                (0, _) => return Err(self.src.unclosed(start, "`")),
                (b'`', _) => break,
                (b'\\', b'\n') => excerpt.omit(&self.src, at, 2),
                (b'\\', b'$' | b'`' | b'\\') => excerpt.omit(&self.src, at, 1),
                (b'\\', b'"') if scope.end == End::DoubleQuote => excerpt.omit(&self.src, at, 1),
                (b'\\', b'"') => ambiguous |= scope.end != End::Word,
                _ => {}
            }
            at += 1 + usize::from(self.src.raw(at) == b'\\');
        }
        self.src.pos = at + 1;
        if ambiguous {
            return Ok(AMBIGUOUS);
        }
        let list = self.deferred(excerpt.finish(&self.src, at), Parser::script)?;
        Ok(list.map_or(UNPARSED, |list| PartKind::Backticks(Box::new(list))))
    }

    /// Refuses the part just read from `start` if bash would count its brackets as the outer ones.
    pub(super) fn refuse_hidden_brackets(&self, kind: &PartKind<'a>, start: usize, brackets: [u8; 2]) -> Result<()> {
        let raw = self.src.raw_from(start);
        let clear = match kind {
            PartKind::Parameter(_) | PartKind::Opaque(Opaque::Parameter) => {
                !raw.contains(brackets.map(char::from))
                    || !self.src.joined_from(start).contains(['\'', '`', '\\']) && is_balanced(raw, brackets)
            }
            PartKind::Command(_) | PartKind::Backticks(_) | PartKind::Process(..) | PartKind::Arithmetic(_) => {
                is_balanced(raw, brackets)
            }
            _ => true,
        };
        if clear { Ok(()) } else { Err(self.src.unsupported(start, "an unpaired bracket here")) }
    }

    /// Parses `list ")"`, after the `opening` at `start`. It has here-documents of its own.
    ///
    /// The list is `None` if bash may run something other than what is written.
    fn substitution(&mut self, start: usize, opening: &'static str) -> Result<Option<Box<List<'a>>>> {
        let outer = mem::replace(&mut self.heredocs, HereDocs::in_substitution());
        let mut list = Box::new(self.nested(Self::list)?);
        let mut inner = mem::replace(&mut self.heredocs, outer);
        self.close(b')', start, opening)?;
        if inner.any_pending() {
            return Err(self.src.unsupported(start, "a here-document that outlasts its substitution"));
        }
        // Bash 5.2 does not recognise the keyword `time` as the first word of a substitution.
        if let Some(first) = list.statements.first().map(|statement| &statement.first)
            && first.time.is_some()
            && !matches!(first.commands.first().map(|c| &c.kind), Some(CommandKind::Simple(_)))
        {
            return Err(self.src.unsupported(start, "timing a compound command here"));
        }
        if inner.any() && inner.count() != safely_placed_heredocs(&list) {
            return Ok(None);
        }
        inner.attach(&mut list);
        Ok(Some(list))
    }

    /// Parses `arithmetic ")"`: how bash finds the end of a substitution that starts with `((`.
    fn up_to_parenthesis(&mut self, start: usize, opening: &'static str) -> Result<Word<'a>> {
        let text = self.nested(|parser| parser.text(Scope::arithmetic(End::Parenthesis)))?;
        self.close(b')', start, opening)?;
        // When it expands the word, bash looks for the end again, and this time skips comments.
        let has_comment = |text: &str| [" #", "\t#", "\n#"].iter().any(|hash| text.contains(hash));
        if text.parts.iter().any(|part| matches!(&part.kind, PartKind::Quoted(t) if has_comment(t))) {
            return Err(self.src.unsupported(start, "a comment after `((`"));
        }
        Ok(text)
    }

    /// Reads as a list the text from `inside` to the `)` just passed.
    fn reread_as_list(&mut self, inside: usize) -> Result<Option<Box<List<'a>>>> {
        let end = self.src.pos;
        let raw = self.src.raw_from(inside);
        self.rewind(inside)?;
        self.src.pos = end;
        // Bash has removed continuations by now, even from comments and quoted here-documents.
        if raw.contains("\\\n") && raw.contains(['#', '<']) {
            return Ok(None);
        }
        Ok(self.deferred(self.src.within(inside, end - 1), Parser::script)?.map(Box::new))
    }
}

/// How many here-documents are on the first or last command of a final, flat statement.
///
/// Bash 5.2 prints a substitution's tree and runs that text. After a here-document anywhere else
/// it may lose a separator, so that `a; b` runs as `a b`.
fn safely_placed_heredocs(list: &List<'_>) -> usize {
    let pipelines = list.statements.last().into_iter().flat_map(Statement::pipelines);
    let commands: Vec<_> = pipelines.flat_map(|pipeline| &pipeline.commands).collect();
    if !commands.iter().all(|command| matches!(command.kind, CommandKind::Simple(_))) {
        return 0;
    }
    let ends = commands.iter().take(1).chain(commands.iter().skip(1).next_back());
    let redirects = ends.flat_map(|command| &command.redirects);
    redirects.filter(|redirect| matches!(redirect.kind, RedirectKind::HereDoc(_))).count()
}

/// Whether the brackets in `text` are balanced when only quotes and backslashes are taken into account.
fn is_balanced(text: &str, [open, close]: [u8; 2]) -> bool {
    let mut depth = 0_usize;
    let mut quote = None;
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match (quote, byte) {
            (None | Some(b'"'), b'\\') => _ = bytes.next(),
            (Some(_), _) => quote = quote.filter(|&quote| quote != byte),
            (None, b'\'' | b'"') => quote = Some(byte),
            _ if byte == open => depth += 1,
            _ if byte == close && depth == 0 => return false,
            _ if byte == close => depth -= 1,
            _ => {}
        }
    }
    depth == 0 && quote.is_none()
}
