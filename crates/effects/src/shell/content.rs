//! What is known of the value of one variable.

use std::rc::Rc;

use programs::spelling::is_number;
use programs::{Arg, NamesId};

/// What a variable holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum VariableValue {
    Text(Rc<str>),
    Number(Sign),
    /// A number or a hash that a program printed, or nothing.
    Atom,
    /// Unknown, but without a wildcard.
    Plain,
    /// One of these file names.
    Name(NamesId),
    Unknown,
    /// Unknown, and perhaps what the environment held.
    Inherited,
}

/// Whether a number may start with `-`, and so look like an option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sign {
    /// It is not negative, and far from overflowing.
    Natural,
    #[default]
    Any,
}

impl Sign {
    /// The sign of `text`, if every shell reads it as the same number.
    pub(crate) fn of(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_plain = is_integer(text) && digits.len() <= 18 && (text == "0" || !digits.starts_with('0'));
        is_plain.then_some(if digits.len() == text.len() && text.len() <= 9 { Self::Natural } else { Self::Any })
    }
}

impl VariableValue {
    /// Its sign, if it is a number.
    pub(crate) fn sign(&self) -> Option<Sign> {
        match self {
            Self::Text(text) => Sign::of(text),
            Self::Number(sign) => Some(*sign),
            _ => None,
        }
    }

    pub(crate) fn is_nonempty_text(&self) -> bool {
        matches!(self, Self::Text(text) if !text.is_empty())
    }

    pub(super) fn merged(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            (Self::Inherited, _) | (_, Self::Inherited) => Self::Inherited,
            _ => self.sign().zip(other.sign()).map_or(Self::Unknown, |(ours, theirs)| Self::Number(ours.max(theirs))),
        }
    }

    pub(crate) fn to_arg(&self) -> Arg<'static> {
        match self {
            Self::Text(text) => Arg::exact(text.to_string()),
            _ => Arg::prefixed(""),
        }
    }
}

impl From<&Arg<'_>> for VariableValue {
    fn from(arg: &Arg<'_>) -> Self {
        match (arg.text(), arg.certainty()) {
            (Some(text), _) => Self::Text(text.into()),
            (None, programs::Certainty::Names(names)) => Self::Name(names),
            (None, _) => Self::Unknown,
        }
    }
}

pub(crate) fn is_integer(text: &str) -> bool {
    is_number(text.strip_prefix('-').unwrap_or(text))
}
