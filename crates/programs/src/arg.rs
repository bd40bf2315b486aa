//! Words whose text may be known only in part.

use std::borrow::Cow;
use std::fmt;

use crate::spelling::is_listed;

/// One word of a command, as far as it is known before the command runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arg<'a> {
    start: Cow<'a, str>,
    certainty: Certainty,
}

/// How much of a word is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Certainty {
    /// All of it.
    Exact,
    /// It is one word, and only its start is known: `"--title=$name"`.
    Prefix,
    /// It is one word around a number or a hash, such as `$(git merge-base a b)..HEAD`. It is not an option, and holds
    /// no `/`, `:` or `=`.
    Atom,
    /// Nothing is known. It may become any number of words, as an unquoted `$list` does.
    Split,
    /// It stands for any number of file names, none of which looks like an option.
    Names(NamesId),
}

/// An identifier that the caller gives to a set of file names, such as the output of `find`. This crate only passes it
/// on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamesId(pub usize);

/// A word, or the part of one that is an option's value, with its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArgValue<'a> {
    start: &'a str,
    /// How much of it is known.
    pub certainty: Certainty,
    /// The index of its word. A value that the program supplies itself belongs to word 0.
    pub word: usize,
}

impl<'a> Arg<'a> {
    /// A word that is fully known.
    pub fn exact(text: impl Into<Cow<'a, str>>) -> Self {
        Self { start: text.into(), certainty: Certainty::Exact }
    }

    /// One word that begins with `start` and goes on in an unknown way.
    pub fn prefixed(start: impl Into<Cow<'a, str>>) -> Self {
        Self { start: start.into(), certainty: Certainty::Prefix }
    }

    /// A word of which no text is known.
    pub fn unknown(certainty: Certainty) -> Self {
        Self { start: Cow::Borrowed(""), certainty }
    }

    /// The whole text, if it is known.
    pub fn text(&self) -> Option<&str> {
        (self.certainty == Certainty::Exact).then_some(&self.start)
    }

    /// The text that the word is known to begin with.
    pub fn start(&self) -> &str {
        &self.start
    }

    /// How much of the word is known.
    pub fn certainty(&self) -> Certainty {
        self.certainty
    }

    /// The same word, no longer borrowing.
    pub fn into_owned(self) -> Arg<'static> {
        Arg { start: Cow::Owned(self.start.into_owned()), certainty: self.certainty }
    }
}

impl<'a> From<&'a str> for Arg<'a> {
    fn from(text: &'a str) -> Self {
        Self::exact(text)
    }
}

impl fmt::Display for Arg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ArgValue::of(self, 0).fmt(f)
    }
}

impl<'a> ArgValue<'a> {
    /// The folder that the program runs in, where it stands in for a missing operand.
    pub(crate) const HERE: ArgValue<'static> = ArgValue::implied(".");

    /// The whole of `arg`, which is word number `word`.
    pub fn of(arg: &'a Arg<'_>, word: usize) -> Self {
        Self { start: &arg.start, certainty: arg.certainty, word }
    }

    /// A value that the program supplies itself.
    pub const fn implied(text: &'a str) -> Self {
        Self { start: text, certainty: Certainty::Exact, word: 0 }
    }

    /// The whole text, if it is known.
    pub fn text(self) -> Option<&'a str> {
        (self.certainty == Certainty::Exact).then_some(self.start)
    }

    /// The text that the value is known to begin with.
    pub fn start(self) -> &'a str {
        self.start
    }

    /// What follows `prefix`, if the value is known to begin with it.
    pub(crate) fn strip_prefix(self, prefix: &str) -> Option<Self> {
        Some(Self { start: self.start.strip_prefix(prefix)?, ..self })
    }

    /// The text before the first `separator`, and the value after it.
    pub fn split_once(self, separator: char) -> Option<(&'a str, Self)> {
        let (before, start) = self.start.split_once(separator)?;
        Some((before, Self { start, ..self }))
    }

    /// A known piece of this value, such as a file name inside a script.
    pub fn piece(self, text: &'a str) -> Self {
        Self { start: text, certainty: Certainty::Exact, word: self.word }
    }

    /// A value that comes from this one, but of which nothing is known.
    pub fn obscured(self) -> Self {
        Self { start: "", certainty: Certainty::Prefix, word: self.word }
    }

    /// Whether it is known to be one of the space-separated words of `list`.
    pub(crate) fn is_one_of(self, list: &str) -> bool {
        self.text().is_some_and(|text| is_listed(list, text))
    }

    /// Whether it is certain to be exactly one word.
    pub fn is_single(self) -> bool {
        !matches!(self.certainty, Certainty::Split | Certainty::Names(_))
    }
}

impl fmt::Display for ArgValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.start)?;
        f.write_str(match self.certainty {
            Certainty::Exact => "",
            Certainty::Prefix | Certainty::Atom | Certainty::Split => "…",
            Certainty::Names(_) => "{}",
        })
    }
}
