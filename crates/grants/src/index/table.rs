//! Rule numbers filed under hashes, with no allocation for each rule.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::FixedState;

/// The hash of a series of parts. Hashes can collide, so a rule found under one must still be matched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u64);

/// For each key, a chain of rule numbers.
#[derive(Debug, Clone, Default)]
pub(super) struct Table {
    chains: HashMap<Key, Chain>,
    links: Vec<Link>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Chain {
    newest: usize,
    length: usize,
}

#[derive(Debug, Clone, Copy)]
struct Link {
    rule: usize,
    older: usize,
}

impl Key {
    pub(super) const START: Self = Self(0);

    pub(super) fn then(self, part: impl Hash) -> Self {
        Self(FixedState::with_seed(self.0).hash_one(part))
    }
}

impl Table {
    pub(super) fn reserve(&mut self, more: usize) {
        self.chains.reserve(more);
        self.links.reserve(more);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub(super) fn file(&mut self, key: Key, rule: usize) {
        let chain = self.chains.entry(key).or_default();
        self.links.push(Link { rule, older: chain.newest });
        *chain = Chain { newest: self.links.len() - 1, length: chain.length + 1 };
    }

    pub(super) fn count(&self, key: Key) -> usize {
        self.chains.get(&key).map_or(0, |chain| chain.length)
    }

    pub(super) fn get(&self, key: Key) -> impl Iterator<Item = usize> {
        let Chain { newest, length } = self.chains.get(&key).copied().unwrap_or_default();
        (0..length).scan(newest, |next, _| {
            let link = self.links[*next];
            *next = link.older;
            Some(link.rule)
        })
    }
}
