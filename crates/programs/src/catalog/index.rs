//! A hash table from names to programs, filled by the compiler.

use super::PROGRAMS;
use crate::Description;
use crate::description::programs;

const SLOTS: usize = 2048;

/// Each slot holds the index of a program.
static TABLE: [Option<u16>; SLOTS] = {
    let (mut table, mut index) = ([None; SLOTS], 0);
    while (index as usize) < PROGRAMS.len() {
        insert(&mut table, PROGRAMS[index as usize].names.as_bytes(), index);
        index += 1;
    }
    table
};

pub(super) fn find(name: &str) -> Option<&'static Description> {
    (hash(name.as_bytes())..)
        .map_while(|slot| TABLE[slot % SLOTS])
        .map(|index| &programs()[usize::from(index)])
        .find(|program| program.is_called(name))
}

const fn insert(table: &mut [Option<u16>; SLOTS], mut names: &[u8], index: u16) {
    while !names.is_empty() {
        let mut end = 0;
        while end < names.len() && names[end] != b' ' {
            end += 1;
        }
        let (name, rest) = names.split_at(end);
        let mut slot = hash(name);
        while table[slot % SLOTS].is_some() {
            slot += 1;
        }
        table[slot % SLOTS] = Some(index);
        names = if let [_space, more @ ..] = rest { more } else { rest };
    }
}

const fn hash(mut name: &[u8]) -> usize {
    let mut hash = 0;
    while let [byte, rest @ ..] = name {
        hash = (hash * 31 + *byte as usize) % SLOTS;
        name = rest;
    }
    hash
}
