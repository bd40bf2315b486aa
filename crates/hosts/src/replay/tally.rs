//! Counting and remembering in bounded memory.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash, RandomState};

/// Counts keys. When there are too many it forgets the rarer half, so a count may be too low but is never too high.
/// Each key may have a value beside its count.
#[derive(Debug)]
pub(super) struct Tally<K, V = ()> {
    counts: HashMap<K, (u64, V)>,
    capacity: usize,
}

impl<K: Hash + Eq, V: Default> Tally<K, V> {
    pub(super) fn new(capacity: usize) -> Self {
        Self { counts: HashMap::new(), capacity }
    }

    /// Counts `key` once more, and returns its value.
    pub(super) fn add(&mut self, key: K) -> &mut V {
        if self.counts.len() >= self.capacity {
            let mut counts: Vec<_> = self.counts.values().map(|&(count, _)| count).collect();
            let median = *counts.select_nth_unstable(self.capacity / 2).1;
            self.counts.retain(|_, (count, _)| *count > median);
        }
        let (count, value) = self.counts.entry(key).or_default();
        *count += 1;
        value
    }

    pub(super) fn into_entries(self) -> impl Iterator<Item = (K, u64, V)> {
        self.counts.into_iter().map(|(key, (count, value))| (key, count, value))
    }
}

/// Remembers at least the latest `capacity` ids, by their hashes.
#[derive(Debug)]
pub(super) struct Recent {
    hasher: RandomState,
    newer: HashSet<u64>,
    older: HashSet<u64>,
    capacity: usize,
}

impl Recent {
    pub(super) fn new(capacity: usize) -> Self {
        Self { hasher: RandomState::new(), newer: HashSet::new(), older: HashSet::new(), capacity }
    }

    /// Whether `id` is new.
    pub(super) fn insert(&mut self, id: &str) -> bool {
        if self.newer.len() >= self.capacity {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        let hash = self.hasher.hash_one(id);
        !self.older.contains(&hash) && self.newer.insert(hash)
    }
}

#[test]
fn a_common_key_outlasts_any_number_of_rare_ones() {
    let mut tally = Tally::new(16);
    (1..=1000).flat_map(|rare| [0, rare]).for_each(|key| *tally.add(key));
    let counts: HashMap<_, _> = tally.into_entries().map(|(key, count, ())| (key, count)).collect();
    assert!(counts.len() <= 16);
    assert_eq!(counts[&0], 1000);
}

#[test]
fn only_old_ids_are_forgotten() {
    let mut recent = Recent::new(10);
    assert!((0..35).all(|id| recent.insert(&id.to_string())));
    assert!((25..35).all(|id| !recent.insert(&id.to_string())));
    assert!(recent.insert("0"));
}
