//! Shell text that is matched as a whole.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};
use shellwords::{
    Command, CommandKind, Connector, List, PartKind, Pipeline, Redirect, RedirectKind, RedirectOp, Span, Word,
    is_variable_name,
};

use crate::SubjectError;
use crate::chain::ends_line;
use crate::piece::{Piece, quote_always, quote_argument};

/// A whole command in canonical form, so that `make  >  log` and `make >log` are equal. The canonical text does exactly
/// what the original does.
///
/// Comments, spacing and the style of quotes are normalised in the simple commands of the outermost list. Line ends
/// between commands, expansions, compound commands and any text with a here-document stay as they were written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal(String);

/// The SHA-256 of a literal's text. It displays as 64 lower-case hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArgumentHash([u8; 32]);

/// Text whose meaning may depend on its layout: here-documents, line numbers, zsh's `&!`, invisible characters,
/// and operators that a line continuation splits, which zsh does not join.
const LAYOUT_MARKS: [&str; 9] = ["<<", "LINENO", "&!", "\r", "\u{feff}", "|\\\n", "&\\\n", "<\\\n", ">\\\n"];

impl Literal {
    /// The canonical form of `source`, whose syntax tree is `tree`.
    ///
    /// # Errors
    /// If it holds no command.
    pub fn from_tree(source: &str, tree: &List<'_>) -> Result<Self, SubjectError> {
        let first = tree.statements.first().ok_or(SubjectError::Empty)?;
        // `sh -c` and `eval` take text that starts with `-` or `+` for an option, so even a leading blank matters. Keep
        // the text as it is.
        if source[first.span.range()].starts_with(['-', '+']) {
            return Ok(Self(source.to_owned()));
        }
        let keeps_layout =
            |text: &str| LAYOUT_MARKS.iter().any(|mark| text.contains(mark)) || times_an_assignment(tree);
        if keeps_layout(source) {
            let trimmed = source.trim_end_matches([' ', '\t', '\n']);
            let is_same = trimmed.len() == source.len()
                || (keeps_layout(trimmed) && shellwords::parse(trimmed).is_ok_and(|it| it == *tree));
            return Ok(Self(if is_same { trimmed } else { source }.trim_start_matches([' ', '\t']).to_owned()));
        }
        let mut printer = Printer { source, text: String::with_capacity(source.len()) };
        printer.list(tree);
        Ok(Self(printer.text))
    }

    /// The canonical text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Literal {
    type Err = SubjectError;

    fn from_str(source: &str) -> Result<Self, SubjectError> {
        Self::from_tree(source, &shellwords::parse(source)?)
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl ArgumentHash {
    /// The hash of `text` as it stands, for checking a stored subject.
    pub fn of(text: &str) -> Self {
        Self(Sha256::digest(text).into())
    }
}

impl fmt::Display for ArgumentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// The text by which a restriction recognises `command`. A simple command is spelled without its redirections.
///
/// It ignores more differences than the canonical form does, such as double quotes. That is safe for a deny rule, but
/// it must never decide what a grant covers.
pub(crate) fn spelling(command: &Command<'_>, source: &str) -> String {
    let CommandKind::Simple(simple) = &command.kind else {
        let end = command.redirects.first().map_or(command.span.end(), |first| first.span.start());
        return source[command.span.start()..end].replace("\\\n", "").replace([' ', '\t', '\n', ';', '"'], "");
    };
    let printer = Printer { source, text: String::new() };
    let assignments = simple.assignments.iter().map(|assignment| printer.assignment(assignment).replace('"', ""));
    assignments.chain(simple.words.iter().map(|word| word_spelling(word, source))).collect::<Vec<_>>().join(" ")
}

/// Like [`spelling`], for one word. `"$file"` and `$file` give the same text.
pub(crate) fn word_spelling(word: &Word<'_>, source: &str) -> String {
    Printer { source, text: String::new() }.word(word, false).replace('"', "")
}

/// Whether the text holds a command such as `time a=b`. In zsh, blank lines before it decide whether `a` keeps its
/// value, so the layout must stay.
fn times_an_assignment(tree: &List<'_>) -> bool {
    let only_assigns =
        |command: &Command<'_>| matches!(&command.kind, CommandKind::Simple(simple) if simple.words.is_empty());
    let mut pipelines = tree.statements.iter().flat_map(shellwords::Statement::pipelines);
    pipelines.any(|pipeline| pipeline.time.is_some() && pipeline.commands.iter().any(only_assigns))
}

/// Whether `text`, as a bare argument of `export`, holds a `=name` that zsh turns into the path of a program.
fn expands_in_zsh_value(text: &str) -> bool {
    text.split_once('=')
        .is_some_and(|(name, value)| is_variable_name(name) && (value.starts_with('=') || value.contains(":=")))
}

struct Printer<'s> {
    source: &'s str,
    text: String,
}

impl<'s> Printer<'s> {
    fn list(&mut self, list: &List<'_>) {
        for (index, statement) in list.statements.iter().enumerate() {
            self.pipeline(&statement.first);
            for (connector, pipeline) in &statement.rest {
                self.text.push_str(if *connector == Connector::And { " && " } else { " || " });
                self.pipeline(pipeline);
            }
            if statement.background {
                self.text.push_str(" &");
            }
            match list.statements.get(index + 1) {
                // A line end is not the same as `;`. A shell reads one line at a time, so a new alias, for example,
                // only takes effect on the next line. Fatal errors depend on line ends too.
                Some(next) if ends_line(self.source, statement.span, next.span) => self.text.push('\n'),
                Some(_) => self.text.push_str(if statement.background { " " } else { "; " }),
                None => {}
            }
        }
    }

    fn pipeline(&mut self, pipeline: &Pipeline<'_>) {
        let keywords_end = pipeline.commands.first().map_or(pipeline.span.end(), |first| first.span.start());
        self.text.push_str(&self.source[pipeline.span.start()..keywords_end]);
        for (index, command) in pipeline.commands.iter().enumerate() {
            self.command(command);
            if index + 1 < pipeline.commands.len() {
                self.text.push_str(if command.pipes_stderr { " |& " } else { " | " });
            }
        }
    }

    fn command(&mut self, command: &Command<'_>) {
        let CommandKind::Simple(simple) = &command.kind else { return self.text.push_str(self.raw(command.span)) };
        let assignments = simple.assignments.iter().map(|assignment| (assignment.span, self.assignment(assignment)));
        let words = simple.words.iter().enumerate().map(|(index, word)| (word.span, self.word(word, index == 0)));
        let redirects = command.redirects.iter().map(|redirect| (redirect.span, self.redirect(redirect)));
        // Keep the items in their written order. It matters, because `if` is an ordinary word in `>log if`.
        let mut items: Vec<_> = assignments.chain(words).chain(redirects).collect();
        items.sort_by_key(|(span, _)| *span);
        for (index, (_, item)) in items.iter().enumerate() {
            self.text.extend([if index > 0 { " " } else { "" }, item]);
        }
    }

    fn assignment(&self, assignment: &shellwords::Assignment<'_>) -> Cow<'s, str> {
        match &assignment.value {
            shellwords::AssignedValue::Scalar(value) if !assignment.append && assignment.subscript.is_none() => {
                // After a colon, `~` is expanded, and in zsh so is `=`.
                let value = self.constant(value).filter(|value| !value.contains(":=") && !value.contains(":~"));
                value.map(|value| format!("{}={}", assignment.name, quote_argument(&value)).into())
            }
            _ => None,
        }
        .unwrap_or(self.raw(assignment.span).into())
    }

    fn word(&self, word: &Word<'_>, is_program: bool) -> Cow<'s, str> {
        match self.constant(word) {
            // A quoted program stays quoted, because without quotes it could be an alias, a reserved word or a
            // declaration.
            Some(text) if is_program && word.plain().is_none() => quote_always(&text).into(),
            Some(text) if !is_program && expands_in_zsh_value(&text) => quote_always(&text).into(),
            Some(text) if !is_program => quote_argument(&text).into_owned().into(),
            _ => self.raw(word.span).into(),
        }
    }

    fn redirect(&self, redirect: &Redirect<'_>) -> Cow<'s, str> {
        match &redirect.kind {
            RedirectKind::File(operator, target)
                if !matches!(operator, RedirectOp::DuplicateInput | RedirectOp::DuplicateOutput) =>
            {
                let operator = self.source[redirect.span.start()..target.span.start()].trim_end_matches([' ', '\t']);
                // In zsh, `>!` is an operator.
                let target = self.constant(target).filter(|target| !target.starts_with('!'));
                target.map(|target| {
                    let target =
                        if target.ends_with(',') { quote_always(&target).into() } else { shellwords::quote(&target) };
                    format!("{operator}{target}").into()
                })
            }
            _ => None,
        }
        .unwrap_or(self.raw(redirect.span).into())
    }

    fn constant(&self, word: &Word<'_>) -> Option<String> {
        // Zsh refuses a bare `[` that nothing closes.
        let has_bare_bracket =
            word.parts.iter().any(|part| matches!(&part.kind, PartKind::Literal(text) if text.contains('[')));
        let text = Piece::read(word, self.source).filter(|piece| piece.is_constant() && !has_bare_bracket)?.text;
        (word.assignment().is_none() || !(expands_in_zsh_value(&text) || text.contains('['))).then_some(text)
    }

    fn raw(&self, span: Span) -> &'s str {
        &self.source[span.range()]
    }
}
