//! The pieces of a word, once its parameters and substitutions are filled in.

use std::borrow::Cow;

use programs::{NamesId, Separator};
use smallvec::SmallVec;

use super::Expander;
use crate::budget::ExceededLimit;
use crate::shell::{Content, Sign};
use crate::walk::Stream;

pub(super) enum Piece<'t> {
    /// Text in which braces and globs are special.
    Open(&'t str),
    /// Text that stands for itself, and makes a word even if it is empty.
    Closed(Cow<'t, str>),
    /// An unquoted expansion that came to nothing.
    Nothing,
    /// Text that is not known yet.
    Hole(Hole),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hole {
    Number(Sign),
    /// A number or hash that a program prints. Unquoted, it may vanish, or be set off by blanks.
    Atom(Quoting),
    /// Any number of small whole numbers, as words of their own.
    Numbers,
    /// One of some file names, none of which has a blank or a wildcard in it.
    Name(NamesId),
    /// Any number of those, as words of their own.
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
            Self::Hole(_) => None,
        }
    }
}

/// The text before the first hole.
pub(super) fn known_start(pieces: &[Piece<'_>]) -> String {
    pieces.iter().map_while(Piece::text).collect()
}

impl Expander<'_, '_> {
    pub(super) fn substituted(&mut self, printed: Stream, quoting: Quoting) -> Result<Piece<'static>, ExceededLimit> {
        let content = match printed {
            Stream::Text(text) => Content::Text(text.trim_end_matches('\n').into()),
            Stream::Atom => Content::Atom,
            Stream::Numbers if quoting == Quoting::Bare => return Ok(Piece::Hole(Hole::Numbers)),
            Stream::Numbers | Stream::Plain => Content::Plain,
            Stream::Names(names, Separator::Line) if quoting == Quoting::Bare => {
                let is_tame = self.walker.are_tame(names, Separator::Blank)?;
                return Ok(Piece::Hole(if is_tame { Hole::Names(names) } else { Hole::Globs }));
            }
            Stream::Names(..) | Stream::Unknown => Content::Unknown,
        };
        self.piece_of(&content, quoting)
    }

    pub(super) fn piece_of(&mut self, content: &Content, quoting: Quoting) -> Result<Piece<'static>, ExceededLimit> {
        let is_bare = quoting == Quoting::Bare;
        if let Content::Text(text) = content {
            self.walker.budget.text(text.len())?;
        }
        Ok(match content {
            Content::Text(text) if is_bare && text.is_empty() => Piece::Nothing,
            // Bash splits these and reads them as globs, while zsh does neither to a variable.
            Content::Text(text) if is_bare && text.contains(['*', '?', '[', '(', '\\']) => Piece::Hole(Hole::Globs),
            Content::Text(text) if is_bare && text.contains([' ', '\t', '\n']) => Piece::Hole(Hole::Words),
            Content::Text(text) => Piece::Closed(text.to_string().into()),
            Content::Number(sign) => Piece::Hole(Hole::Number(*sign)),
            Content::Atom => Piece::Hole(Hole::Atom(quoting)),
            Content::Name(names) => Piece::Hole(Hole::Name(*names)),
            Content::Plain => Piece::Hole(if is_bare { Hole::Words } else { Hole::Plain }),
            Content::Unknown | Content::Inherited => Piece::Hole(if is_bare { Hole::Globs } else { Hole::Text }),
        })
    }

    pub(super) fn content(&mut self, pieces: &[Piece<'_>]) -> Result<Content, ExceededLimit> {
        let content = match pieces {
            [Piece::Hole(Hole::Number(sign))] => Content::Number(*sign),
            [Piece::Hole(Hole::Atom(_))] => Content::Atom,
            [Piece::Hole(Hole::Plain)] => Content::Plain,
            [Piece::Hole(Hole::Name(names))] => Content::Name(*names),
            _ if pieces.iter().any(|piece| piece.text().is_none()) => Content::Unknown,
            _ => Content::Text(known_start(pieces).into()),
        };
        self.walker.budget.word(pieces.iter().filter_map(Piece::text).map(str::len).sum())?;
        Ok(content)
    }
}
