//! The result of reading an argument list.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{ArgValue, KnownOutput, NamedRepository, ProgramEffect, Work};

/// What an argument list means to its program.
#[derive(Clone, Debug, Default)]
pub struct Meaning<'a> {
    /// What it would do.
    pub effects: SmallVec<[ProgramEffect<'a>; 2]>,
    /// The folders that it changes to, in order, before it does so.
    pub folders: Vec<ArgValue<'a>>,
    /// What it prints.
    pub output: KnownOutput<'a>,
    /// Which words a grant has to name, and how wide a suggested grant may be.
    pub form: GrantHints,
    /// The program's usual name, then that of each subcommand. Empty if the program has no description.
    pub path: SmallVec<[&'static str; 3]>,
    /// The options, in order, under their usual names.
    pub options: SmallVec<[GivenOption<'a>; 4]>,
    /// The words that are neither subcommands, options nor the values of options.
    pub operands: SmallVec<[ArgValue<'a>; 4]>,
    /// The repositories that it would change or take code from. A grant has to spell those that are not the project's.
    pub repositories: Vec<NamedRepository<'a>>,
    /// Whether some operands may form a command that is not reported as [`ProgramEffect::Inner`].
    pub may_hide_command: bool,
    /// Whether the words only ask for its version or help.
    pub is_probe: bool,
    /// Whether it reads its operands recursively when it runs outside a git work tree, as `git diff a b` does.
    pub reads_operands_without_repository: bool,
}

/// An option that was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GivenOption<'a> {
    /// Its first spelling in the description, or for an unknown option the text as written, without any value.
    pub name: &'a str,
    /// Its value.
    pub value: Option<ArgValue<'a>>,
    /// The index of its word.
    pub word: usize,
    /// Whether it came before the last subcommand.
    pub is_global: bool,
    /// Whether it was only guessed, from an abbreviation or a cluster that holds an unknown letter.
    pub is_guess: bool,
}

/// What a command's words mean for the grants that may cover it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GrantHints {
    /// The indices of the words that grants ignore, such as `-C dir`: `git add :*` covers `git -C dir add a`.
    pub seen_through: SmallVec<[usize; 2]>,
    /// The dangerous words, which a grant has to name: `git push :*` does not cover `git push --force`.
    pub hazards: SmallVec<[Hazard; 1]>,
    /// A word that is a hazard too if it names something that exists, as in `git checkout src`.
    pub hazard_if_present: Option<Hazard>,
    /// The dangerous switches that a grant may name right after the subcommand, wherever they stand.
    pub standalone: StandaloneSwitches,
    /// How wide a grant may be suggested.
    pub widening: Widening,
    /// The index of a word whose numbers a suggested grant may replace by `*`, such as `issues/7/comments`.
    pub numbered: Option<usize>,
    /// The kind of work, if the description states one. No preset covers a command without it.
    pub work: Option<Work>,
}

/// Dangerous switches whose harm does not depend on the other words. `git commit --no-verify :*` covers `git commit -m x
/// --no-verify`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StandaloneSwitches {
    /// The index of the first word after the subcommand.
    pub(crate) place: usize,
    /// The indices of the switches, in the alphabetical order of their text.
    pub(crate) words: SmallVec<[usize; 2]>,
}

impl StandaloneSwitches {
    /// Whether the command has none.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether the word with this index is one.
    pub fn contains(&self, word: usize) -> bool {
        self.words.contains(&word)
    }

    /// The indices of the command's first `count` words and of the switches, which are moved up to the subcommand.
    pub fn moved_up(&self, count: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        let others = (self.place..count).filter(|&word| !self.contains(word));
        (0..self.place).chain(self.words.iter().copied()).chain(others)
    }
}

/// A dangerous word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hazard {
    /// Its index.
    pub word: usize,
    /// Why it is dangerous.
    pub danger: Danger,
}

/// A kind of harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Danger {
    /// Removes files, data or unsaved work.
    Deletes,
    /// Rewrites version-control history.
    RewritesHistory,
    /// Sends data out, or changes something that others depend on.
    Publishes,
    /// Runs a command or code of the caller's choice.
    RunsAnything,
    /// Gains rights, reveals credentials or turns a safeguard off.
    Escalates,
    /// Stops processes, or changes the machine or lasting settings.
    ChangesSystem,
    /// Hides what the rest of the command means.
    Obscures,
}

/// How far a suggested grant may reach beyond the command that it was suggested for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Widening {
    /// No grant is suggested, as it would store code or a secret.
    Never,
    /// Only the very same words.
    #[default]
    Exact,
    /// This many leading words, and then anything.
    Prefix(usize),
}

impl Danger {
    /// What it does, as the end of a sentence that starts with the command.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Deletes => "can destroy files or data",
            Self::RewritesHistory => "rewrites history",
            Self::Publishes => "sends data out or changes what others rely on",
            Self::RunsAnything => "can run any code",
            Self::Escalates => "gains rights, reveals credentials or lifts a safeguard",
            Self::ChangesSystem => "changes the machine or its settings",
            Self::Obscures => "hides what the rest of the command means",
        }
    }
}
