//! Reading a pattern.
//!
//! `pattern = [ "env" [ "-i" ] { "-u" name } ] { name "=" value } word { word } [ ":under=" folder ] [ ":*" ]`

use std::borrow::Cow;
use std::str::FromStr;

use programs::Arg;
use shellwords::{CommandKind, PartKind, Simple, is_variable_name};

use super::{ANY, CommandPattern, PatternTail};
use crate::piece::{Marks, Piece, UNDER, is_ordinary};
use crate::{Environment, Subject, SubjectError};

impl FromStr for CommandPattern {
    type Err = SubjectError;

    /// Reads text that is known to be a command, so that a lone `edit` is a program and not a tool.
    fn from_str(text: &str) -> Result<Self, SubjectError> {
        match Subject::parse_command(text)? {
            Subject::Command(pattern) => Ok(pattern),
            _ => Err(SubjectError::NotSimple),
        }
    }
}

impl CommandPattern {
    /// A fast path for most rules: reads words with no quotes or expansions without building a syntax tree.
    pub(crate) fn from_plain(text: &str) -> Option<Self> {
        let (text, tail) = text.strip_suffix(" :*").map_or((text, PatternTail::Exact), |text| (text, PatternTail::Any));
        if !text.bytes().all(|byte| byte == b' ' || is_ordinary(byte)) {
            return None;
        }
        let mut words = Vec::with_capacity(4);
        for word in text.split_ascii_whitespace() {
            let needs_parser = word.starts_with([':', '='])
                || (words.is_empty() && (word == "env" || matches!(shellwords::quote(word), Cow::Owned(_))));
            if needs_parser {
                return None;
            }
            words.push(Arg::exact(word.to_owned()));
        }
        (!words.is_empty()).then(|| Self { environment: Environment::default(), words, marked: Vec::new(), tail })
    }

    /// Reads a command from the syntax tree of `source`. Returns `None` if it has redirections or expansions, which
    /// need a literal.
    pub(crate) fn from_command(command: &shellwords::Command<'_>, source: &str) -> Option<Result<Self, SubjectError>> {
        let CommandKind::Simple(simple) = &command.kind else { return None };
        command.redirects.is_empty().then(|| Self::from_simple(simple, source))?
    }

    /// Like [`from_command`](Self::from_command), but looks only at the assignments and words.
    pub(crate) fn from_simple(simple: &Simple<'_>, source: &str) -> Option<Result<Self, SubjectError>> {
        if simple.words.is_empty() {
            return None;
        }
        let mut environment = assigned(simple, source)?;
        let mut pieces: Vec<_> = simple.words.iter().map(|word| Piece::read(word, source)).collect::<Option<_>>()?;
        let tail = take_tail(&mut pieces, simple);
        if environment.is_inherited()
            && let Some((changed, count)) = env_prefix(&pieces)
        {
            environment = changed;
            pieces.drain(..count);
        }
        Some(tail.and_then(|tail| Self::from_pieces(environment, pieces, tail)))
    }

    fn from_pieces(
        environment: Environment<'static>,
        pieces: Vec<Piece>,
        tail: PatternTail,
    ) -> Result<Self, SubjectError> {
        for piece in &pieces {
            if starts_boundary(piece) || (piece.marks.stars && piece.text.ends_with(ANY)) {
                return Err(SubjectError::MisplacedWildcard);
            }
            if piece.marks.stars && piece.text.ends_with('*') && !piece.text.contains('/') {
                return Err(SubjectError::AmbiguousStar { word: piece.text.clone() });
            }
        }
        let marks = pieces.iter().map(|piece| piece.marks).enumerate();
        let marked = marks.filter(|(_, marks)| *marks != Marks::default()).collect();
        let words = pieces.into_iter().map(|piece| Arg::exact(piece.text)).collect();
        Self { environment, words, marked, tail }.checked()
    }
}

/// Whether `word` ends in `:*` or starts with `:under=`.
pub(crate) fn is_wildcard(word: &shellwords::Word<'_>) -> bool {
    let (first, last) = (word.parts.first().map(|part| &part.kind), word.parts.last().map(|part| &part.kind));
    matches!(first, Some(PartKind::Literal(text)) if text.starts_with(UNDER))
        || matches!(last, Some(PartKind::Literal(text)) if text.ends_with(ANY))
}

/// The assignments before the words, if each is of a constant.
pub(crate) fn assigned(simple: &Simple<'_>, source: &str) -> Option<Environment<'static>> {
    let mut environment = Environment::default();
    for assignment in &simple.assignments {
        let shellwords::AssignedValue::Scalar(value) = &assignment.value else { return None };
        let is_plain = !assignment.append && assignment.subscript.is_none();
        let value = Piece::read(value, source).filter(|value| is_plain && !value.marks.home)?;
        environment.set(assignment.name.to_string(), Some(Arg::exact(value.text)));
    }
    Some(environment)
}

/// The changes that a leading `env` makes, and the number of words before its program.
pub(crate) fn env_prefix(pieces: &[Piece]) -> Option<(Environment<'static>, usize)> {
    let mut rest = pieces.split_first().filter(|(first, _)| first.is_bare("env"))?.1;
    let mut environment = Environment::default();
    if rest.first()?.is_bare("-i") {
        environment.clear();
        rest = &rest[1..];
    }
    while let [option, name, after @ ..] = rest
        && option.is_bare("-u")
        && is_variable_name(&name.text)
    {
        environment.set(name.text.clone(), None);
        rest = after;
    }
    while let Some((name, value)) = rest.first().filter(|piece| piece.is_constant()).and_then(Piece::assignment) {
        environment.set(name.to_owned(), Some(Arg::exact(value.to_owned())));
        rest = &rest[1..];
    }
    let program = rest.first()?;
    let is_program = program.bare_len == 0 || !(program.text.starts_with('-') || program.text.contains('='));
    is_program.then_some((environment, pieces.len() - rest.len()))
}

fn starts_boundary(piece: &Piece) -> bool {
    piece.bare_len >= UNDER.len() && piece.text.starts_with(UNDER)
}

fn take_tail(pieces: &mut Vec<Piece>, simple: &Simple<'_>) -> Result<PatternTail, SubjectError> {
    let more = pieces.last().is_some_and(|last| last.marks.stars && last.text.ends_with(ANY))
        && simple.words.last().is_some_and(is_wildcard);
    // Other tools write `git status:*` without the space.
    if more
        && let Some(mut last) = pieces.pop()
        && !last.is_bare(ANY)
    {
        let length = last.text.len() - ANY.len();
        last.text.truncate(length);
        last.bare_len = last.bare_len.min(length);
        last.marks.stars = last.text.contains('*');
        pieces.push(last);
    }
    match pieces.pop_if(|last| starts_boundary(last)) {
        Some(last) => {
            let boundary = &last.text[UNDER.len()..];
            if last.marks.stars {
                return Err(SubjectError::Boundary(boundary.to_owned()));
            }
            let boundary = boundary.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(boundary);
            Ok(PatternTail::Under { boundary: boundary.to_owned(), more })
        }
        None => Ok(if more { PatternTail::Any } else { PatternTail::Exact }),
    }
}
