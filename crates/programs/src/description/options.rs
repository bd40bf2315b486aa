//! The options of a description.

use memchr::memmem::Finder;

use super::tables::{Run, TABLES};
use super::{Role, first_spelling};
use crate::{CodeSource, Danger};

/// How many values an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// None.
    Switch,
    /// One, attached or in the next word.
    One(Role),
    /// One if it is attached, as in `--color=always` and `-i.bak`.
    Attached(Role),
    /// The next two words.
    Two(Role, Role),
}

/// One option of a description.
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    spellings: &'static str,
    pub(crate) traits: OptionTraits,
}

/// Options that behave alike: `"-k --key, -t --field-separator"`. `-NUM` stands for a dash and digits, and
/// `+TOOLCHAIN` for a first word that starts with a plus.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub(super) list: &'static str,
    pub(super) traits: OptionTraits,
}

/// [`Options`], once they are packed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OptionGroup {
    pub(super) list: Run,
    pub(crate) traits: OptionTraits,
}

/// How an option behaves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OptionTraits {
    pub(crate) arity: Arity,
    pub(crate) danger: Option<Danger>,
    pub(crate) runs: Option<CodeSource>,
    pub(crate) is_inherited: bool,
    pub(crate) is_seen_through: bool,
    pub(crate) is_standalone: bool,
}

impl OptionSpec {
    /// Its spellings, the usual one first.
    pub fn spellings(self) -> impl Iterator<Item = &'static str> {
        self.spellings.split_ascii_whitespace()
    }

    /// Its usual spelling.
    pub fn name(self) -> &'static str {
        first_spelling(self.spellings)
    }

    /// The values that it takes.
    pub fn arity(self) -> Arity {
        self.traits.arity
    }
}

/// Options without a value.
pub(crate) const fn switches(list: &'static str) -> Options {
    taking(Arity::Switch, list)
}

/// Options with one value.
pub(crate) const fn values(role: Role, list: &'static str) -> Options {
    taking(Arity::One(role), list)
}

/// Options whose value, if any, is in the same word.
pub(crate) const fn attached(role: Role, list: &'static str) -> Options {
    taking(Arity::Attached(role), list)
}

/// Options that take the next two words.
pub(crate) const fn pairs(first: Role, second: Role, list: &'static str) -> Options {
    taking(Arity::Two(first, second), list)
}

const fn taking(arity: Arity, list: &'static str) -> Options {
    let traits = OptionTraits {
        arity,
        danger: None,
        runs: None,
        is_inherited: false,
        is_seen_through: false,
        is_standalone: false,
    };
    Options { list, traits }
}

impl Options {
    /// A grant has to name them. Unless they are also declared to run code, the command counts as changing things.
    pub(crate) const fn dangerous(self, danger: Danger) -> Self {
        let runs = if self.traits.runs.is_some() { self.traits.runs } else { Some(CodeSource::Program) };
        Self { traits: OptionTraits { danger: Some(danger), runs, ..self.traits }, ..self }
    }

    /// These dangerous switches do the same harm whatever the other words are, so a grant may name them and leave the rest
    /// free. That is true of `--no-verify`, and not of `--force`, where it matters what is forced.
    pub(crate) const fn standalone(self) -> Self {
        Self { traits: OptionTraits { is_standalone: true, ..self.traits }, ..self }
    }

    /// With one of them the command is no longer read-only.
    pub(crate) const fn runs(self, code: CodeSource) -> Self {
        Self { traits: OptionTraits { runs: Some(code), ..self.traits }, ..self }
    }

    /// They are also accepted after a subcommand.
    pub(crate) const fn inherited(self) -> Self {
        Self { traits: OptionTraits { is_inherited: true, ..self.traits }, ..self }
    }

    /// A grant need not spell them.
    pub(crate) const fn seen_through(self) -> Self {
        Self { traits: OptionTraits { is_seen_through: true, ..self.traits }, ..self }
    }
}

impl OptionGroup {
    pub(crate) fn specs(&'static self) -> impl Iterator<Item = OptionSpec> {
        self.list
            .text()
            .split(',')
            .map(move |spellings| OptionSpec { spellings: spellings.trim_ascii(), traits: self.traits })
    }

    /// The option that has the finder's text as one of its spellings.
    pub(crate) fn find(&'static self, spelling: &Finder<'_>) -> Option<OptionSpec> {
        let (list, length) = (self.list.of(&TABLES.text), spelling.needle().len());
        let is_edge = |byte: Option<&u8>| matches!(byte, None | Some(b' ' | b','));
        let at = spelling
            .find_iter(list)
            .find(|&at| is_edge(list.get(at.wrapping_sub(1))) && is_edge(list.get(at + length)))?;
        let start = memchr::memrchr(b',', &list[..at]).map_or(0, |comma| comma + 1);
        let end = memchr::memchr(b',', &list[at..]).map_or(list.len(), |comma| at + comma);
        Some(OptionSpec { spellings: str::from_utf8(&list[start..end]).ok()?.trim_ascii(), traits: self.traits })
    }
}
