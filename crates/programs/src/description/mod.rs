//! The static data that describes a program.
//!
//! The catalog is written as [drafts](Draft), which the compiler packs into [descriptions](Description). A list of
//! spellings is one string, which is searched without being split up first.

mod draft;
mod options;
mod tables;

use serde::{Deserialize, Serialize};

pub(crate) use self::draft::{Draft, program, subcommand};
pub use self::options::{Arity, OptionSpec};
pub(crate) use self::options::{OptionGroup, Options, attached, pairs, switches, values};
pub(crate) use self::tables::programs;
use self::tables::{Run, TABLES};
use crate::call::Call;
use crate::spelling::is_listed;
use crate::{Access, CodeSource, Danger, Isolation, Work};

/// A program, or one of its subcommands.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    names: Run,
    /// One [bit](signature) for each name, so that a search passes over most subcommands unread.
    signatures: u64,
    manual: Run,
    probes: Run,
    options: Run,
    operands: Run,
    subcommands: Run,
    isolation: Run,
    refine: Run,
    throughout: Run,
    pub(crate) traits: Traits,
}

/// The facts about a command that need no table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    pub(crate) class: ProgramClass,
    pub(crate) syntax: Option<Syntax>,
    pub(crate) runs: Option<CodeSource>,
    pub(crate) uses_network: bool,
    pub(crate) danger: Option<Danger>,
    pub(crate) work: Option<Work>,
    pub(crate) pin: Pin,
}

/// Code for what the tables cannot say.
pub(crate) type Refinement = fn(&mut Call<'_>);

/// How much a grant on the whole program allows. `python3 :*`, for example, allows any code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ProgramClass {
    /// No more than the program's usual work.
    Ordinary,
    /// The right to destroy files or history.
    Destructive,
    /// The right to run any code.
    Interpreter,
}

/// How a program tells options from operands. A subcommand inherits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `-abc` clusters and `--long=value`, before or after operands.
    Gnu,
    /// As `Gnu` on Linux, while the BSD program takes all that follows its first operand for operands.
    GnuOrBsd,
    /// As `Gnu`, up to the first operand.
    Posix,
    /// As `Gnu`, up to the second operand: `ssh host -t command`.
    AroundFirstOperand,
    /// Each option is a whole word after one or two dashes, before or after operands.
    Words,
    /// As `Words`, up to the first operand.
    WordsFirst,
    /// Every word is an operand, even `--`.
    Plain,
}

/// What an operand or an option's value is to the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Data that cannot matter.
    Text,
    /// A path, and what happens to it. Descriptions use the short names, such as `Role::Read`.
    Path(Access),
    /// A git revision or pathspec.
    Tracked,
    /// The folder to work in. Grants see through it.
    Folder,
    /// A choice among the project's packages, or of the look of the output. Grants see through it.
    Selector,
    /// A command line or program that gets run.
    Code,
    /// A password or token, which no grant may store.
    Secret,
}

#[expect(non_upper_case_globals, reason = "descriptions list these beside the variants")]
impl Role {
    /// A path whose name and metadata are read.
    pub(crate) const List: Self = Self::Path(Access::List);
    /// A file that is read, or `-` for standard input.
    pub(crate) const Read: Self = Self::Path(Access::Read);
    /// A file that is written.
    pub(crate) const Write: Self = Self::Path(Access::Write);
    /// A folder that is created.
    pub(crate) const CreateFolder: Self = Self::Path(Access::CreateFolder);
    /// A folder that is filled with files that we cannot name.
    pub(crate) const Place: Self = Self::Path(Access::Place);
    /// A path that is removed.
    pub(crate) const Delete: Self = Self::Path(Access::Delete);
    /// Perhaps a path, for a purpose that we do not follow.
    pub(crate) const Mention: Self = Self::Path(Access::Mention);
}

/// Which words a suggested grant spells out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pin {
    /// Those up to the last subcommand, and then this many operands.
    Operands(usize),
    /// All.
    Exact,
}

impl Description {
    /// Its names, the usual one first.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.text().split([' ', ',']).filter(|name| !name.is_empty())
    }

    /// Its usual name.
    pub fn name(&self) -> &'static str {
        first_spelling(self.names.text())
    }

    /// The manuals that the description was checked against, or a remark that there were none.
    pub fn manual(&self) -> &'static str {
        self.manual.text()
    }

    /// What a grant on the whole program amounts to.
    pub fn class(&self) -> ProgramClass {
        self.traits.class
    }

    /// The options that it declares itself.
    pub fn option_specs(&self) -> impl Iterator<Item = OptionSpec> + use<> {
        self.option_groups().iter().flat_map(OptionGroup::specs)
    }

    /// The roles of its operands; the last one repeats. Empty if it takes none, or if code works them out.
    pub fn operand_roles(&self) -> &'static [Role] {
        self.operands.of(&TABLES.roles)
    }

    /// Its subcommands.
    pub fn children(&self) -> &'static [Description] {
        self.subcommands.of(&TABLES.descriptions)
    }

    /// The words that, given alone, only print its version or help.
    pub fn probe_words(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.probes().split_ascii_whitespace()
    }

    /// The subcommand that has `name` among its names.
    pub fn child(&self, name: &str) -> Option<&'static Description> {
        let wanted = signature(*name.as_bytes().first()?, name.len());
        self.children().iter().find(|child| child.signatures & wanted != 0 && child.usual_name(name).is_some())
    }

    /// The first of the aliases that `name` is among.
    pub fn usual_name(&self, name: &str) -> Option<&'static str> {
        self.names
            .text()
            .split(',')
            .find(|aliases| is_listed(aliases, name))
            .map(|aliases| first_spelling(aliases.trim_ascii()))
    }

    /// Whether `name` is one of a program's names.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        is_listed(self.names.text(), name)
    }

    pub(crate) fn probes(&self) -> &'static str {
        self.probes.text()
    }

    pub(crate) fn option_groups(&self) -> &'static [OptionGroup] {
        self.options.of(&TABLES.options)
    }

    pub(crate) fn isolation(&self) -> Option<&'static Isolation> {
        self.isolation.of(&TABLES.isolations).first().copied()
    }

    pub(crate) fn refine(&self) -> Option<Refinement> {
        self.refine.of(&TABLES.code).first().copied()
    }

    pub(crate) fn throughout(&self) -> Option<Refinement> {
        self.throughout.of(&TABLES.code).first().copied()
    }
}

/// The bit that stands for all names with this first letter and length.
const fn signature(initial: u8, length: usize) -> u64 {
    1 << ((initial as usize * 11 + length) % 64)
}

const fn signatures(names: &[u8]) -> u64 {
    let (mut all, mut start, mut end) = (0, 0, 0);
    while end <= names.len() {
        if end == names.len() || matches!(names[end], b' ' | b',') {
            if end > start {
                all |= signature(names[start], end - start);
            }
            start = end + 1;
        }
        end += 1;
    }
    all
}

fn first_spelling(spellings: &'static str) -> &'static str {
    &spellings[..spellings.bytes().position(|byte| matches!(byte, b' ' | b',')).unwrap_or(spellings.len())]
}
