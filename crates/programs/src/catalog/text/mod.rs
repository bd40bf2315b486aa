//! Programs that list, read, search and write files.

mod archive;
mod awk;
mod binary;
mod columns;
mod compare;
mod documents;
mod fd;
mod find;
mod grep;
pub(super) mod jq;
mod list;
mod numbers;
mod read;
mod rg;
mod sed;
mod sort;
mod transfer;
mod write;

use smallvec::SmallVec;

use super::Family;
use super::prelude::*;
use crate::{FollowedLinks, NamesStart, PrintedNames, Separator, TreeFilter, TreeVisit};

pub(super) const FAMILIES: &[Family] = &[
    archive::PROGRAMS,
    awk::PROGRAMS,
    binary::PROGRAMS,
    columns::PROGRAMS,
    compare::PROGRAMS,
    documents::PROGRAMS,
    fd::PROGRAMS,
    find::PROGRAMS,
    grep::PROGRAMS,
    jq::PROGRAMS,
    list::PROGRAMS,
    numbers::PROGRAMS,
    read::PROGRAMS,
    rg::PROGRAMS,
    sed::PROGRAMS,
    sort::PROGRAMS,
    transfer::PROGRAMS,
    write::PROGRAMS,
];

/// The manual of a program that was checked against its Linux version alone.
pub(super) const DEBIAN: &str = "Debian 12";
pub(super) const PROBES: &str = "--version --help";

/// A program that no argument can make touch a file or change anything.
pub(super) const fn inert(names: &'static str, manual: &'static str) -> Draft {
    program(names, manual).syntax(Syntax::Plain).operands(&[Role::Text])
}

/// A program that reads each of its operands.
const fn reader(names: &'static str) -> Draft {
    program(names, DEBIAN).syntax(Syntax::GnuOrBsd).probes(PROBES).operands(&[Role::Read])
}

/// The operands after the pattern, which is the first of them unless one of `options` stands in for it.
fn take_pattern<'a>(call: &mut Call<'a>, options: &[&str]) -> SmallVec<[ArgValue<'a>; 4]> {
    let mut operands = call.operands();
    if !call.has(options) && !operands.is_empty() {
        let pattern = operands.remove(0);
        if !pattern.is_single() {
            call.doubt(UnknownPart::Value, pattern);
        }
    }
    operands
}

/// The greatest depth given to `option`, if all are known.
fn depth(call: &Call<'_>, option: &str) -> Option<usize> {
    let mut greatest = None;
    for given in call.given(&[option]) {
        let depth = given.value?.text()?.parse().ok()?;
        greatest = greatest.max(Some(depth));
    }
    greatest
}

fn links_if(follows: bool) -> FollowedLinks {
    if follows { FollowedLinks::Follow } else { FollowedLinks::Skip }
}

fn prints_names<'a>(call: &mut Call<'a>, roots: &[ArgValue<'a>], filter: TreeFilter<'a>, ends_with_nul: bool) {
    let separator = if ends_with_nul { Separator::Nul } else { Separator::Line };
    call.prints(KnownOutput::Names(Box::new(PrintedNames {
        tree: TreeVisit { roots: or_here(roots).collect(), filter },
        separator,
        start: NamesStart::Here,
    })));
}
