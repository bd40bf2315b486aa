//! Every described program, and the table that finds one by name.

mod dev;
mod index;
mod remote;
mod system;
mod text;
mod vcs;

use crate::Description;
use crate::description::{Draft, programs, subcommand};

/// The programs of one file.
type Family = &'static [Draft];

const AREAS: &[&[Family]] = &[dev::FAMILIES, remote::FAMILIES, system::FAMILIES, text::FAMILIES, vcs::FAMILIES];

/// The drafts of all programs. Only the compiler reads them.
pub(crate) static PROGRAMS: [Draft; gather(&mut [])] = {
    let mut all = [subcommand(""); _];
    gather(&mut all);
    all
};

/// Copies as many drafts into `room` as fit, and counts them all.
const fn gather(room: &mut [Draft]) -> usize {
    let (mut count, mut areas) = (0, AREAS);
    while let [area, other_areas @ ..] = areas {
        let mut families = *area;
        while let [family, other_families @ ..] = families {
            if count < room.len() {
                room.split_at_mut(count).1.split_at_mut(family.len()).0.copy_from_slice(family);
            }
            (count, families) = (count + family.len(), other_families);
        }
        areas = other_areas;
    }
    count
}

/// The description of the program with this bare name.
pub fn lookup(name: &str) -> Option<&'static Description> {
    index::find(name).or_else(|| {
        // Python's tools are also installed under their minor version, as in `python3.13`.
        let (major, minor) = name.split_once('.')?;
        let is_versioned = matches!(major, "python3" | "pip3") && minor.bytes().all(|byte| byte.is_ascii_digit());
        index::find(major).filter(|_| is_versioned)
    })
}

/// Every described program.
pub fn all() -> impl Iterator<Item = &'static Description> {
    programs().iter()
}

/// What descriptions are written with.
mod prelude {
    /// Stands in for the manual of a program whose description was not checked against one.
    pub(super) const UNCOMPARED: &str = "not compared with a manual";

    pub(super) use crate::call::{Call, or_here};
    pub(super) use crate::description::{Draft, Options, attached, pairs, program, subcommand, switches, values};
    pub(super) use crate::spelling::{is_listed, last_component};
    pub(super) use crate::{
        Access, ArgValue, CodeSource, Danger, KnownOutput, ProgramClass, ProgramEffect, Role, Syntax, UnknownPart,
        Widening, Work,
    };
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_name_finds_its_program() {
        for program in all() {
            assert!(!program.manual().is_empty(), "{} names no manual", program.name());
            for name in program.names() {
                assert_eq!(lookup(name).map(Description::name), Some(program.name()));
            }
        }
        assert!(lookup("").is_none());
        assert!(lookup("sort.1").is_none());
    }

    #[test]
    fn each_option_and_subcommand_is_declared_once() {
        fn check(command: &Description, path: &str) {
            let mut seen = HashSet::new();
            for spelling in command.option_specs().flat_map(crate::OptionSpec::spellings) {
                assert!(spelling.starts_with(['-', '+']), "{path}: {spelling:?} is not an option");
                assert!(seen.insert(spelling), "{path} declares {spelling} twice");
            }
            for child in command.children() {
                for name in child.names() {
                    assert!(!name.is_empty() && seen.insert(name), "{path} declares {name:?} twice");
                }
                check(child, &format!("{path} {}", child.name()));
            }
        }
        all().for_each(|program| check(program, program.name()));
    }
}
