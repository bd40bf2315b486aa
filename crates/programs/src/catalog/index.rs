//! A hash table from names to programs, filled by the compiler.

use super::AREAS;
use crate::Description;
use crate::spelling::is_listed;

const SLOTS: usize = 2048;

/// A program's place: its area, its family and its position there. Indices need no relocation, as pointers would.
type Place = [u8; 3];

static TABLE: [Option<Place>; SLOTS] = fill();

pub(super) fn find(name: &str) -> Option<&'static Description> {
    (hash(name.as_bytes())..)
        .map_while(|slot| TABLE[slot % SLOTS])
        .map(|[area, family, position]| &AREAS[usize::from(area)][usize::from(family)][usize::from(position)])
        .find(|program| is_listed(program.names, name))
}

const fn fill() -> [Option<Place>; SLOTS] {
    let mut table = [None; SLOTS];
    let mut place = [0u8; 3];
    while (place[0] as usize) < AREAS.len() {
        let area = AREAS[place[0] as usize];
        if place[1] as usize == area.len() {
            place = [place[0] + 1, 0, 0];
        } else if place[2] as usize == area[place[1] as usize].len() {
            place = [place[0], place[1] + 1, 0];
        } else {
            insert(&mut table, area[place[1] as usize][place[2] as usize].names.as_bytes(), place);
            place[2] += 1;
        }
    }
    table
}

const fn insert(table: &mut [Option<Place>; SLOTS], mut names: &[u8], place: Place) {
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
        table[slot % SLOTS] = Some(place);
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
