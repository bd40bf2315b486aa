//! Writing a pattern as text that [reads](super::read) back the same.

use std::fmt;

use super::{ANY, CommandPattern, PatternTail};
use crate::piece::{Marks, UNDER, quote_always, quote_argument};
use crate::preset::PRESET;
use crate::subject::{BASH, TOOL};
use crate::{Environment, Tool};

impl fmt::Display for CommandPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_environment(f, &self.environment)?;
        for (index, word) in self.words.iter().enumerate() {
            let (text, marks) = (word.start(), self.marks(index));
            f.write_str(if index > 0 { " " } else { "" })?;
            match index {
                _ if marks != Marks::default() => write_marked(f, text, marks)?,
                0 if self.hides_program() => f.write_str(&quote_always(text))?,
                0 => f.write_str(&shellwords::quote(text))?,
                _ if self.looks_like_next_rule(index) => f.write_str(&quote_always(text))?,
                _ => f.write_str(&quote_argument(text))?,
            }
        }
        if let PatternTail::Under { boundary, .. } = &self.tail {
            write!(f, " {UNDER}{}", quote_argument(boundary))?;
        }
        if matches!(self.tail, PatternTail::Any | PatternTail::Under { more: true, .. }) {
            write!(f, " {ANY}")
        } else {
            Ok(())
        }
    }
}

impl CommandPattern {
    /// Whether this word, without quotes, would make the text look like two rules on one line, as in `git push - git tag`
    /// or `git push git tag`. Settings refuse such text as a slip.
    fn looks_like_next_rule(&self, index: usize) -> bool {
        let [before, word] = [index - 1, index].map(|index| self.words[index].start());
        index + 1 < self.words.len() && !before.starts_with('-') && (word == "-" || word == self.program())
    }

    /// Whether the program, written bare, would be read as something else.
    fn hides_program(&self) -> bool {
        let program = self.program();
        let is_alone = self.words.len() == 1 && self.tail == PatternTail::Exact;
        (program == "env" && self.words.len() > 1)
            || (program == "sh" && self.words.len() == 3 && self.words[2].start().contains(':'))
            || program.starts_with('-')
            || program.contains(['=', ','])
            || program.starts_with(TOOL)
            || program.starts_with(PRESET)
            || (is_alone && (program == BASH || Tool::from_lone_word(program).is_some()))
    }
}

fn write_environment(f: &mut fmt::Formatter<'_>, environment: &Environment<'_>) -> fmt::Result {
    let mut removed = environment.variables().iter().filter(|variable| variable.value.is_none()).peekable();
    if environment.is_cleared() {
        f.write_str("env -i ")?;
    } else if removed.peek().is_some() {
        f.write_str("env ")?;
    }
    removed.try_for_each(|variable| write!(f, "-u {} ", variable.name))?;
    environment.variables().iter().try_for_each(|variable| match &variable.value {
        Some(value) => write!(f, "{}={} ", variable.name, quote_argument(value.start())),
        None => Ok(()),
    })
}

fn write_marked(f: &mut fmt::Formatter<'_>, text: &str, marks: Marks) -> fmt::Result {
    let (home, rest) = text.split_at(if marks.home { text.len().min("~/".len()) } else { 0 });
    f.write_str(home)?;
    for (index, run) in rest.split(|c| marks.stars && c == '*').enumerate() {
        f.write_str(if index > 0 { "*" } else { "" })?;
        if !run.is_empty() {
            f.write_str(&quote_argument(run))?;
        }
    }
    Ok(())
}
