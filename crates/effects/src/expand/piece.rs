//! The pieces of a word, once its parameters and substitutions are filled in.

use std::borrow::Cow;

use programs::{NamesId, Separator};
use smallvec::SmallVec;

use super::Expander;
use crate::budget::Budgeted;
use crate::shell::{PipeContents, Sign, VariableValue};

pub(super) enum Piece<'t> {
    /// Text in which braces and globs are special.
    Open(&'t str),
    /// Quoted text, in which nothing is special. It makes a word even if it is empty.
    Closed(Cow<'t, str>),
    /// An unquoted expansion that came to nothing.
    Nothing,
    /// Text that is not known yet.
    Unknown(UnknownText),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnknownText {
    Number(Sign),
    /// A number or hash that a program prints. Unquoted, it may be no word at all, or have blanks around it.
    Atom(Quoting),
    /// Any number of small whole numbers, as words of their own.
    Numbers,
    /// One of some file names, none of which has a blank or a wildcard in it.
    Name(NamesId),
    /// Any number of such names, as words of their own.
    Names(NamesId),
    /// Text without a wildcard, within this word.
    Plain,
    /// Any text, within this word.
    Text,
    /// Any text, which may be split into words.
    Words,
    /// Any text, which may be split and then read as globs.
    Globs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Bare,
    Quoted,
}

pub(super) type Pieces<'t> = SmallVec<[Piece<'t>; 4]>;

impl Piece<'_> {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Open(text) => Some(text),
            Self::Closed(text) => Some(text),
            Self::Nothing => Some(""),
            Self::Unknown(_) => None,
        }
    }
}

/// The text before the first unknown piece.
pub(super) fn known_start(pieces: &[Piece<'_>]) -> String {
    pieces.iter().map_while(Piece::text).collect()
}

impl Expander<'_, '_> {
    pub(super) fn substituted(&mut self, printed: PipeContents, quoting: Quoting) -> Budgeted<Piece<'static>> {
        let content = match printed {
            PipeContents::Text(text) => VariableValue::Text(text.trim_end_matches('\n').into()),
            PipeContents::Atom | PipeContents::Digits => VariableValue::Atom,
            PipeContents::Numbers if quoting == Quoting::Bare => return Ok(Piece::Unknown(UnknownText::Numbers)),
            PipeContents::Numbers | PipeContents::Plain => VariableValue::Plain,
            PipeContents::Names(names, Separator::Line) if quoting == Quoting::Bare => {
                let is_tame = self.progress.are_tame(names, Separator::Blank)?;
                return Ok(Piece::Unknown(if is_tame { UnknownText::Names(names) } else { UnknownText::Globs }));
            }
            PipeContents::Names(..) | PipeContents::Unknown => VariableValue::Unknown,
        };
        self.piece_of(&content, quoting)
    }

    pub(super) fn piece_of(&mut self, content: &VariableValue, quoting: Quoting) -> Budgeted<Piece<'static>> {
        let is_bare = quoting == Quoting::Bare;
        if let VariableValue::Text(text) = content {
            self.progress.budget.text(text.len())?;
        }
        Ok(match content {
            VariableValue::Text(text) if is_bare && text.is_empty() => Piece::Nothing,
            // Bash splits these and reads them as globs, while zsh does neither to a variable.
            VariableValue::Text(text) if is_bare && text.contains(['*', '?', '[', '(', '\\']) => {
                Piece::Unknown(UnknownText::Globs)
            }
            VariableValue::Text(text) if is_bare && text.contains([' ', '\t', '\n']) => {
                Piece::Unknown(UnknownText::Words)
            }
            VariableValue::Text(text) => Piece::Closed(text.to_string().into()),
            VariableValue::Number(sign) => Piece::Unknown(UnknownText::Number(*sign)),
            VariableValue::Atom => Piece::Unknown(UnknownText::Atom(quoting)),
            VariableValue::Name(names) => Piece::Unknown(UnknownText::Name(*names)),
            VariableValue::Plain => Piece::Unknown(if is_bare { UnknownText::Words } else { UnknownText::Plain }),
            VariableValue::Unknown | VariableValue::Inherited => {
                Piece::Unknown(if is_bare { UnknownText::Globs } else { UnknownText::Text })
            }
        })
    }

    pub(super) fn content(&mut self, pieces: &[Piece<'_>]) -> Budgeted<VariableValue> {
        let content = match pieces {
            [Piece::Unknown(UnknownText::Number(sign))] => VariableValue::Number(*sign),
            [Piece::Unknown(UnknownText::Atom(_))] => VariableValue::Atom,
            [Piece::Unknown(UnknownText::Plain)] => VariableValue::Plain,
            [Piece::Unknown(UnknownText::Name(names))] => VariableValue::Name(*names),
            _ if pieces.iter().any(|piece| piece.text().is_none()) => VariableValue::Unknown,
            _ => VariableValue::Text(known_start(pieces).into()),
        };
        self.progress.budget.word(pieces.iter().filter_map(Piece::text).map(str::len).sum())?;
        Ok(content)
    }
}
