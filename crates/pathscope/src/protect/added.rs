//! The entries that a caller or a user adds, of which there may be thousands.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use super::fragments::Fragments;
use super::{PathPattern, ProtectedEntry};
use crate::raw::bytes;

/// The added entries, in the order of adding.
#[derive(Debug, Clone, Default)]
pub(super) struct Added {
    entries: Vec<(PathPattern, ProtectedEntry)>,
    index: OnceLock<Option<Index>>,
}

/// Each pattern, filed under the rarest fragment that its matches hold.
#[derive(Debug, Clone)]
struct Index {
    fragments: Fragments,
    /// For each fragment, the numbers of its patterns.
    patterns: Vec<Vec<usize>>,
    /// The patterns without a fragment.
    others: Vec<usize>,
}

impl Added {
    pub(super) fn push(&mut self, pattern: PathPattern, entry: ProtectedEntry) {
        self.entries.push((pattern, entry));
        self.index.take();
    }

    pub(super) fn all(&self) -> &[(PathPattern, ProtectedEntry)] {
        &self.entries
    }

    /// The first entry that `matches`, which is asked only about those that could match `path`. The first call is slow.
    pub(super) fn find_by_index(
        &self,
        path: &Path,
        mut matches: impl FnMut(&&(PathPattern, ProtectedEntry)) -> bool,
    ) -> Option<&(PathPattern, ProtectedEntry)> {
        let Some(index) = self.index.get_or_init(|| Index::new(&self.entries)) else {
            return self.entries.iter().find(matches);
        };
        let found = index.fragments.all_in(bytes(path));
        let mut numbers: Vec<_> = found.iter().flat_map(|&found| &index.patterns[found]).chain(&index.others).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.into_iter().map(|&number| &self.entries[number]).find(&mut matches)
    }
}

impl Index {
    fn new(entries: &[(PathPattern, ProtectedEntry)]) -> Option<Self> {
        let shapes: Vec<_> = entries.iter().map(|(pattern, _)| pattern.fragments()).collect();
        let mut uses = BTreeMap::<&[u8], usize>::new();
        shapes.iter().flatten().flatten().for_each(|fragment| *uses.entry(fragment).or_default() += 1);
        let (mut filed, mut others) = (BTreeMap::<&[u8], Vec<usize>>::new(), Vec::new());
        for (number, shapes) in shapes.iter().enumerate() {
            for shape in shapes {
                let fragments = shape.iter().rev().map(Vec::as_slice).filter(|fragment| !fragment.is_empty());
                match fragments.min_by_key(|fragment| uses[fragment]) {
                    Some(rarest) => filed.entry(rarest).or_default().push(number),
                    None => others.push(number),
                }
            }
        }
        Some(Self { fragments: Fragments::new(filed.keys())?, patterns: filed.into_values().collect(), others })
    }
}
