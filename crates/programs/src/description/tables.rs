//! The catalog's drafts, packed by the compiler into tables that refer to each other by index.
//!
//! A program that is placed at random has to correct each pointer in its static data when it starts. The drafts hold
//! some twelve thousand, which would take a sixth of a hook call. Only the tables end up in the binary.

use super::options::{OptionGroup, Options};
use super::{Description, Draft, Refinement, Role, signatures, subcommand, switches};
use crate::Isolation;
use crate::catalog::PROGRAMS;

/// A run of entries in one of the tables.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    start: u32,
    len: u32,
}

pub(super) struct Tables {
    /// The programs, and after them each one's subcommands.
    pub(super) descriptions: [Description; SIZES.descriptions],
    pub(super) options: [OptionGroup; SIZES.options],
    pub(super) roles: [Role; SIZES.roles],
    pub(super) text: [u8; SIZES.text],
    pub(super) code: [Refinement; SIZES.code],
    pub(super) isolations: [&'static Isolation; SIZES.isolations],
}

/// A number of entries for each table.
#[derive(Clone, Copy)]
struct Counts {
    descriptions: usize,
    options: usize,
    roles: usize,
    text: usize,
    code: usize,
    isolations: usize,
}

const NOTHING: Counts = Counts { descriptions: 0, options: 0, roles: 0, text: 0, code: 0, isolations: 0 };
const SIZES: Counts = NOTHING.with(&PROGRAMS);

#[allow(long_running_const_eval, reason = "it takes a few steps for each of some ten thousand entries")]
pub(super) static TABLES: Tables = {
    let mut tables = Tables {
        descriptions: [Description::BLANK; _],
        options: [OptionGroup { list: Run::EMPTY, traits: switches("").traits }; _],
        roles: [Role::Text; _],
        text: [0; _],
        code: [|_| {}; _],
        isolations: [&Isolation { files: &[], environment: &[] }; _],
    };
    let mut used = NOTHING;
    tables.add_drafts(&mut used, &PROGRAMS);
    tables
};

/// Every program, in the order of the catalog.
pub(crate) fn programs() -> &'static [Description] {
    &TABLES.descriptions[..const { PROGRAMS.len() }]
}

impl Run {
    const EMPTY: Self = Self { start: 0, len: 0 };

    pub(super) fn of<T>(self, table: &'static [T]) -> &'static [T] {
        &table[self.start as usize..][..self.len as usize]
    }

    pub(super) fn text(self) -> &'static str {
        str::from_utf8(self.of(&TABLES.text)).expect("each run of text is a whole string")
    }

    /// Takes the next `len` entries of a table, of which `used` are taken.
    #[expect(clippy::cast_possible_truncation, reason = "no table comes near four billion entries")]
    const fn take(used: &mut usize, len: usize) -> Self {
        *used += len;
        Self { start: (*used - len) as u32, len: len as u32 }
    }
}

impl Description {
    const BLANK: Self = Self {
        names: Run::EMPTY,
        signatures: 0,
        manual: Run::EMPTY,
        probes: Run::EMPTY,
        options: Run::EMPTY,
        operands: Run::EMPTY,
        subcommands: Run::EMPTY,
        isolation: Run::EMPTY,
        refine: Run::EMPTY,
        throughout: Run::EMPTY,
        traits: subcommand("").traits,
    };
}

impl Counts {
    const fn with(mut self, mut drafts: &[Draft]) -> Self {
        while let [draft, rest @ ..] = drafts {
            self.descriptions += 1;
            self.options += draft.options.len();
            self.roles += draft.operands.len();
            self.text += draft.names.len() + draft.manual.len() + draft.probes.len();
            self.code += draft.refine.as_slice().len() + draft.throughout.as_slice().len();
            self.isolations += draft.isolation.as_slice().len();
            let mut options = draft.options;
            while let [group, more @ ..] = options {
                self.text += group.list.len();
                options = more;
            }
            (self, drafts) = (self.with(draft.subcommands), rest);
        }
        self
    }
}

impl Tables {
    const fn add_drafts(&mut self, used: &mut Counts, drafts: &[Draft]) -> Run {
        let (run, mut index) = (Run::take(&mut used.descriptions, drafts.len()), 0);
        while index < drafts.len() {
            let draft = &drafts[index];
            self.descriptions[run.start as usize + index] = Description {
                names: add(&mut self.text, &mut used.text, draft.names.as_bytes()),
                signatures: signatures(draft.names.as_bytes()),
                manual: add(&mut self.text, &mut used.text, draft.manual.as_bytes()),
                probes: add(&mut self.text, &mut used.text, draft.probes.as_bytes()),
                options: self.add_options(used, draft.options),
                operands: add(&mut self.roles, &mut used.roles, draft.operands),
                isolation: add(&mut self.isolations, &mut used.isolations, draft.isolation.as_slice()),
                refine: add(&mut self.code, &mut used.code, draft.refine.as_slice()),
                throughout: add(&mut self.code, &mut used.code, draft.throughout.as_slice()),
                subcommands: self.add_drafts(used, draft.subcommands),
                traits: draft.traits,
            };
            index += 1;
        }
        run
    }

    const fn add_options(&mut self, used: &mut Counts, groups: &[Options]) -> Run {
        let (run, mut index) = (Run::take(&mut used.options, groups.len()), 0);
        while index < groups.len() {
            let list = add(&mut self.text, &mut used.text, groups[index].list.as_bytes());
            self.options[run.start as usize + index] = OptionGroup { list, traits: groups[index].traits };
            index += 1;
        }
        run
    }
}

/// Puts `entries` into `table`, after the `used` ones.
const fn add<T: Copy>(table: &mut [T], used: &mut usize, entries: &[T]) -> Run {
    if !entries.is_empty() {
        table.split_at_mut(*used).1.split_at_mut(entries.len()).0.copy_from_slice(entries);
    }
    Run::take(used, entries.len())
}
