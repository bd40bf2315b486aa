//! Compound commands.

use super::Parser;
use super::keyword::{Keyword, Opener};
use super::scope::{End, Scope};
use crate::lexer::Result;
use crate::{ArithmeticFor, Branch, CaseArm, CaseCommand, CaseTerminator, Command, CommandKind, For, If, List, Word};

impl<'a> Parser<'_, 'a> {
    /// Parses a compound command and its redirections, or says that `expected` is missing.
    pub(super) fn compound_command(&mut self, expected: &'static str) -> Result<Command<'a>> {
        let start = self.src.pos;
        let kind = match self.keyword() {
            Some(Keyword::Opens(opener)) => self.nested(|parser| parser.opened_by(opener))?,
            None if self.src.peek() == b'(' => self.nested(Self::parenthesised)?,
            _ => return Err(self.src.expected(expected)),
        };
        let redirects = self.trailing_redirects()?;
        Ok(Command { kind, redirects, pipes_stderr: false, span: self.src.span_from(start) })
    }

    fn opened_by(&mut self, opener: Opener) -> Result<CommandKind<'a>> {
        self.skip_keyword();
        Ok(match opener {
            Opener::Brace => CommandKind::Group(self.body_until("`}`")?),
            Opener::Test => CommandKind::Test(Box::new(self.test()?)),
            Opener::If => CommandKind::If(self.if_command()?),
            Opener::While => CommandKind::While(self.conditional_loop()?),
            Opener::Until => CommandKind::Until(self.conditional_loop()?),
            Opener::For if self.src.eat_str("((") => CommandKind::ArithmeticFor(self.arithmetic_for()?),
            Opener::For => CommandKind::For(self.word_loop()?),
            Opener::Select => CommandKind::Select(self.word_loop()?),
            Opener::Case => CommandKind::Case(self.case()?),
        })
    }

    /// Parses `"((" arithmetic "))" | "(" list ")"`.
    fn parenthesised(&mut self) -> Result<CommandKind<'a>> {
        let start = self.src.pos;
        if self.src.eat_str("((") {
            let expression = self.text(Scope::arithmetic(End::Parenthesis))?;
            self.close(b')', start, "((")?;
            if self.src.raw(self.src.pos) == b')' {
                self.src.pos += 1;
                return Ok(CommandKind::Arithmetic(expression));
            }
            // From here bash parses a copy of the text, in which line breaks are not handled as usual.
            let read = self.src.raw_from(start);
            let has_lines = read.contains(['#', '<']) || self.heredocs.any_pending();
            if matches!(self.src.raw(self.src.pos), b'\n' | b'\\') || has_lines && read.contains('\n') {
                return Err(self.src.unsupported(start, "a line break in subshells opened by `((`"));
            }
            self.rewind(start)?;
        }
        self.src.bump();
        let list = self.body()?;
        self.close(b')', start, "(")?;
        Ok(CommandKind::Subshell(list))
    }

    fn body_until(&mut self, keyword: &'static str) -> Result<List<'a>> {
        let list = self.body()?;
        self.expect_keyword(keyword)?;
        Ok(list)
    }

    /// Parses `list "then" list { "elif" list "then" list } [ "else" list ] "fi"`.
    fn if_command(&mut self) -> Result<Box<If<'a>>> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.src.eat_word("elif") {
            branches.push(Branch { condition: self.body_until("`then`")?, body: self.body()? });
        }
        let otherwise = self.src.eat_word("else").then(|| self.body()).transpose()?;
        self.expect_keyword("`fi`")?;
        Ok(Box::new(If { branches, otherwise }))
    }

    /// Parses `list "do" list "done"`.
    fn conditional_loop(&mut self) -> Result<Box<Branch<'a>>> {
        let condition = self.body_until("`do`")?;
        Ok(Box::new(Branch { condition, body: self.body_until("`done`")? }))
    }

    /// Parses `word [ ";" | linebreak "in" { word } ( ";" | newline ) ] loop-body`.
    fn word_loop(&mut self) -> Result<Box<For<'a>>> {
        let variable = self.required_word("the name of a variable")?;
        if self.src.skip_blanks() == b'{' {
            return Err(self.src.expected("`do`"));
        }
        let mut words = None;
        if !self.eat_semicolon() {
            self.linebreak()?;
            if self.src.eat_word("in") {
                words = Some(self.loop_words()?);
            }
        }
        Ok(Box::new(For { variable, words, body: self.loop_body()? }))
    }

    fn loop_words(&mut self) -> Result<Vec<Word<'a>>> {
        let mut words = Vec::new();
        while self.src.skip_blanks() != b'\n' && !self.eat_semicolon() {
            words.push(self.required_word("`;` or a new line")?);
        }
        Ok(words)
    }

    /// Parses `arithmetic ";" arithmetic ";" arithmetic "))" [ ";" ] loop-body`.
    fn arithmetic_for(&mut self) -> Result<Box<ArithmeticFor<'a>>> {
        let mut clause = |closer: &str, expected| {
            let expression = self.text(Scope::arithmetic(End::Clause))?;
            if !self.src.rest().starts_with(closer.as_bytes()) {
                return Err(self.src.expected(expected));
            }
            self.src.pos += closer.len();
            Ok(expression)
        };
        let (init, test, step) = (clause(";", "`;`")?, clause(";", "`;`")?, clause("))", "`))`")?);
        self.src.skip_blanks();
        self.eat_semicolon();
        Ok(Box::new(ArithmeticFor { init, test, step, body: self.loop_body()? }))
    }

    /// Parses `loop-body = linebreak ( "do" list "done" | "{" list "}" )`.
    fn loop_body(&mut self) -> Result<List<'a>> {
        self.linebreak()?;
        if self.src.eat_word("{") {
            return self.body_until("`}`");
        }
        self.expect_keyword("`do`")?;
        self.body_until("`done`")
    }

    fn eat_semicolon(&mut self) -> bool {
        self.at_semicolon() && self.src.eat(b';')
    }

    /// Parses `word linebreak "in" { linebreak arm } linebreak "esac"`.
    fn case(&mut self) -> Result<Box<CaseCommand<'a>>> {
        let subject = self.required_word("a word after `case`")?;
        self.linebreak()?;
        self.expect_keyword("`in`")?;
        let mut arms = Vec::new();
        loop {
            self.linebreak()?;
            if self.src.eat_word("esac") {
                return Ok(Box::new(CaseCommand { subject, arms }));
            }
            arms.push(self.case_arm()?);
        }
    }

    /// Parses `arm = [ "(" ] word { "|" word } ")" list [ ";;" | ";&" | ";;&" ]`.
    fn case_arm(&mut self) -> Result<CaseArm<'a>> {
        let start = self.src.pos;
        self.src.eat(b'(');
        let mut patterns = Vec::new();
        while patterns.is_empty() || self.src.eat(b'|') {
            self.src.skip_blanks();
            patterns.push(self.required_word("a pattern or `esac`")?);
            self.src.skip_blanks();
        }
        if !self.src.eat(b')') {
            return Err(self.src.expected("`)`"));
        }
        let body = self.list()?;
        let terminator = if self.src.eat_str(";;&") {
            CaseTerminator::Continue
        } else if self.src.eat_str(";&") {
            CaseTerminator::FallThrough
        } else if self.src.eat_str(";;") || { self.src }.eat_word("esac") {
            CaseTerminator::Break
        } else {
            return Err(self.src.expected("`;;` or `esac`"));
        };
        Ok(CaseArm { patterns, body, terminator, span: self.src.span_from(start) })
    }
}
