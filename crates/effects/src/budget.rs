//! The bounds on the work that one command may cause.

use std::cell::Cell;
use std::path::Path;

use shellwords::{List, Node};
use subjects::Environment;

/// A limit that was reached before the analysis of a command was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExceededLimit {
    /// It holds too many commands, counting each time that a loop or a branch repeats one.
    #[error("it runs more than the limit of {MAX_COMMANDS} commands")]
    Commands,
    /// Braces, globs and variables make too much text.
    #[error("it expands to more than the limit of {} MiB", EXPANSION_BYTES >> 20)]
    Expansion,
    /// Commands nest too deep, counting wrappers and inner shells.
    #[error(
        "it nests deeper than the limit of {MAX_DEPTH} commands, or {} around an inner shell",
        shellwords::MAX_DEPTH
    )]
    Depth,
    /// It sets too many variables.
    #[error("it sets more than the limit of {MAX_VARIABLES} variables")]
    Variables,
    /// Its globs and recursive reads cover too many files.
    #[error("it reaches more than the limit of {NAMES} file names")]
    Names,
}

/// The result of work that stops when a limit is reached.
pub(crate) type Budgeted<T> = Result<T, ExceededLimit>;

/// Each takes over a kilobyte, so this keeps the steps of a decision under 100 MB.
const MAX_COMMANDS: usize = 50_000;
const EXPANSION_BYTES: usize = 32 << 20;
/// What a word costs beyond its text, so that a million empty words are not free.
const BYTES_PER_WORD: usize = 48;
const FREE_FOLDER_LEN: usize = 256;
const NAMES: usize = 2_000_000;
/// Opening a folder takes about as long as looking at this many names.
const NAMES_PER_FOLDER: usize = 16;
/// The parser's depth, and room for wrappers. Even without optimisation, this fits a stack of 2 MiB.
const MAX_DEPTH: usize = shellwords::MAX_DEPTH + 32;
pub(crate) const MAX_VARIABLES: usize = 256;

/// How many more file names a decision may look at.
#[derive(Clone, Debug)]
pub struct NameBudget(Cell<usize>);

impl NameBudget {
    pub(crate) fn left(&self) -> usize {
        self.0.get()
    }

    /// Pays for opening the folder at `path`, each component of which has to be looked up.
    pub(crate) fn open(&self, path: &Path) -> Budgeted<()> {
        self.spend(NAMES_PER_FOLDER + 2 * path.iter().count())
    }

    pub(crate) fn spend(&self, names: usize) -> Budgeted<()> {
        let left = self.left().checked_sub(names);
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or(ExceededLimit::Names)
    }
}

impl Default for NameBudget {
    fn default() -> Self {
        Self(Cell::new(NAMES))
    }
}

/// What is left to spend on one command. Longer text may expand to more, so that plain words never exhaust it.
pub(crate) struct Budget {
    commands: usize,
    bytes: usize,
    depth: usize,
    pub(crate) names: NameBudget,
}

impl Budget {
    pub(crate) fn for_text(length: usize) -> Self {
        Self {
            commands: MAX_COMMANDS,
            bytes: EXPANSION_BYTES + length * BYTES_PER_WORD,
            depth: 0,
            names: NameBudget::default(),
        }
    }

    /// Fails at once if `tree`, whose text has this `length`, spells out more commands than may be walked.
    pub(crate) fn admit(&self, tree: &List<'_>, length: usize) -> Budgeted<()> {
        let mut count = 0;
        // Each command takes a byte at least, so an everyday text needs no counting.
        if length > self.commands {
            tree.visit(|node| count += usize::from(matches!(node, Node::Command(_))));
        }
        if count > self.commands { Err(ExceededLimit::Commands) } else { Ok(()) }
    }

    /// One of `count` equal parts of a fresh budget, for a separate walk. That runs on our stack, so the depth carries over.
    pub(crate) fn share(&self, count: usize) -> Self {
        Self {
            commands: MAX_COMMANDS / count,
            bytes: EXPANSION_BYTES / count,
            depth: self.depth,
            names: NameBudget(Cell::new(NAMES / count)),
        }
    }

    /// Pays for one command, which counts as a level of nesting until [`leave`](Self::leave) is called.
    pub(crate) fn enter(&mut self) -> Budgeted<()> {
        self.commands = self.commands.checked_sub(1).ok_or(ExceededLimit::Commands)?;
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(ExceededLimit::Depth) } else { Ok(()) }
    }

    /// Pays for parsing an inner script. The parser needs stack on top of ours, so this fails if we are already deep.
    pub(crate) fn script(&mut self, length: usize) -> Budgeted<()> {
        if self.depth > shellwords::MAX_DEPTH { Err(ExceededLimit::Depth) } else { self.text(length) }
    }

    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }

    pub(crate) fn word(&mut self, length: usize) -> Budgeted<()> {
        self.text(length + BYTES_PER_WORD)
    }

    /// Pays for one more copy of `environment`.
    pub(crate) fn environment(&mut self, environment: &Environment<'_>) -> Budgeted<()> {
        let mut variables = environment.variables().iter();
        variables
            .try_for_each(|one| self.word(one.name.len() + one.value.as_ref().map_or(0, |value| value.start().len())))
    }

    /// Pays for a step or a path in `folder`, which is free unless that is unusually deep.
    pub(crate) fn folder(&mut self, folder: Option<&Path>) -> Budgeted<()> {
        self.text(folder.map_or(0, |folder| folder.as_os_str().len().saturating_sub(FREE_FOLDER_LEN)))
    }

    pub(crate) fn text(&mut self, length: usize) -> Budgeted<()> {
        self.bytes = self.bytes.checked_sub(length).ok_or(ExceededLimit::Expansion)?;
        Ok(())
    }
}
