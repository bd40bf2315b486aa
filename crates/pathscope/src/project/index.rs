//! The names in git's index.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::checkout::Checkout;
use super::entries::{FOLDER, GITLINK, IndexFile, noted_folders};
use crate::case::LetterCase;
use crate::path::ResolvedPath;
use crate::probe;
use crate::raw::{bytes, path_of};

/// The files that git tracks in one checkout: those committed, and those staged.
///
/// Whatever cannot be read counts as not tracked: the shared part of a split index, the folders
/// that a sparse index leaves out, and all of a damaged index.
#[derive(Debug)]
pub struct GitIndex {
    top: ResolvedPath,
    /// The hash and then the name of each entry, end to end.
    text: Vec<u8>,
    /// In git's order, which is by the bytes of their names.
    pub(super) entries: Vec<Entry>,
    pub(super) hash_len: usize,
    /// When it was written, as seconds and nanoseconds.
    pub(super) modified: (i64, i64),
    /// The hashes that git has noted for its folders.
    trees: Vec<u8>,
    /// Whether some entries are kept in a shared index.
    pub(super) is_split: bool,
    /// Whether some entries stand for whole folders.
    is_sparse: bool,
}

/// What the index says of one file.
#[derive(Debug)]
pub(super) struct Entry {
    /// Where its name is in the text.
    start: u32,
    len: u16,
    /// Whether it is neither a submodule nor a whole folder.
    pub(super) is_file: bool,
    /// Whether it was added with `git add -N`.
    is_announced: bool,
    pub(super) modified: (u32, u32),
    pub(super) size: u32,
}

impl GitIndex {
    /// Whether the file at `path` is tracked. One added with `git add -N` is not.
    pub fn contains(&self, path: &ResolvedPath) -> bool {
        path.relative_to(&self.top).is_some_and(|name| self.has_among(0..self.entries.len(), bytes(name)))
    }

    /// The top of its checkout.
    pub fn top(&self) -> &ResolvedPath {
        &self.top
    }

    /// Every name in it, from the top, whether or not the file is on disk. `None` if some cannot be read.
    pub fn names(&self) -> Option<impl Iterator<Item = &Path>> {
        self.names_below(self.top.as_path())
    }

    /// As [`names`](Self::names), for those at or below `root`, which is a clean absolute path.
    pub fn names_below<'a>(&'a self, root: &'a Path) -> Option<impl Iterator<Item = &'a Path>> {
        let names = self.numbers_below(root).map(|number| path_of(self.name(&self.entries[number])));
        (!self.is_split && !self.is_sparse).then_some(names)
    }

    pub(super) fn read(checkout: &Checkout) -> Option<Self> {
        let storage = checkout.storage.as_ref()?;
        let (path, mut index) = (storage.private.as_path().join("index"), Self::empty(checkout));
        // A new repository has no index until something is added.
        if !probe::may_exist(&path) {
            return Some(index);
        }
        let (mut file, hash_len, mut fits) = (IndexFile::open(&path)?, storage.hash_len(), true);
        let extensions = file.read_entries(hash_len, |entry| {
            index.is_sparse |= entry.mode() == FOLDER;
            // No program can open a longer name.
            let Some(len) = u16::try_from(entry.name.len()).ok().filter(|&len| usize::from(len) < probe::PATH_MAX)
            else {
                return;
            };
            let Ok(start) = u32::try_from(index.text.len() + hash_len) else { return fits = false };
            index.text.extend_from_slice(entry.id);
            index.text.extend_from_slice(entry.name);
            let (is_file, is_announced) = (!matches!(entry.mode(), GITLINK | FOLDER), entry.is_announced);
            index.entries.push(Entry {
                start,
                len,
                is_file,
                is_announced,
                modified: entry.modified(),
                size: entry.size(),
            });
        })?;
        let trees = file.read(extensions.trees).filter(|_| fits)?;
        Some(Self { hash_len, modified: file.modified, trees, is_split: extensions.is_split, ..index })
    }

    /// The paths that `checkout` lists as submodules, or did in an earlier shared index. `None` if there is no telling.
    pub(super) fn gitlinks(checkout: &Checkout) -> Option<Vec<PathBuf>> {
        let storage = checkout.storage.as_ref()?;
        let (own, mut gitlinks) = (storage.private.as_path().join("index"), Vec::new());
        let mut search = |path: &Path| {
            let mut file = IndexFile::open(path)?;
            if file.is_plainly_without_gitlinks() {
                return Some(false);
            }
            let extensions = file.read_entries(storage.hash_len(), |entry| {
                if entry.mode() == GITLINK {
                    gitlinks.push(path_of(entry.name).to_owned());
                }
            });
            Some(extensions?.is_split)
        };
        if probe::may_exist(&own) && search(&own)? {
            for entry in fs::read_dir(&storage.private).ok()? {
                let entry = entry.ok()?;
                if entry.file_name().as_encoded_bytes().starts_with(b"sharedindex.") {
                    search(&entry.path())?;
                }
            }
        }
        Some(gitlinks)
    }

    pub(super) fn name(&self, entry: &Entry) -> &[u8] {
        &self.text[entry.start as usize..][..entry.len.into()]
    }

    /// The hash of the entry's contents.
    pub(super) fn id(&self, entry: &Entry) -> &[u8] {
        &self.text[entry.start as usize - self.hash_len..entry.start as usize]
    }

    /// Whether one of the entries with these `numbers` tracks `name`.
    pub(super) fn has_among(&self, numbers: Range<usize>, name: &[u8]) -> bool {
        let entries = &self.entries[numbers];
        entries.binary_search_by(|entry| self.name(entry).cmp(name)).is_ok_and(|found| !entries[found].is_announced)
    }

    /// The numbers of the entries whose names start with `start`.
    pub(super) fn starting_with(&self, start: &[u8]) -> Range<usize> {
        let first = self.entries.partition_point(|entry| self.name(entry) < start);
        let (rest, is_within) = (&self.entries[first..], |entry: &Entry| self.name(entry).starts_with(start));
        // Most folders are small, and a step far ahead misses the processor's cache.
        let mut most = 32;
        while rest.get(most).is_some_and(is_within) {
            most *= 2;
        }
        first..first + rest[..most.min(rest.len())].partition_point(is_within)
    }

    /// The numbers of the entries at or below `root`, which is a clean absolute path.
    pub(super) fn numbers_below<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = usize> {
        let all = 0..self.entries.len();
        let (numbers, name, case) = match LetterCase::NATIVE.relative(self.top.as_path(), root).map(bytes) {
            None if LetterCase::NATIVE.relative(root, self.top.as_path()).is_none() => (0..0, None, LetterCase::Exact),
            None | Some([]) => (all, None, LetterCase::Exact),
            // The index may spell a name otherwise than the disk does.
            Some(name) if LetterCase::NATIVE == LetterCase::Fold || !name.is_ascii() || probe::folds_case(root) => {
                (all, Some(name), LetterCase::Fold)
            }
            Some(name) => (self.starting_with(name), Some(name), LetterCase::Exact),
        };
        numbers
            .filter(move |&number| name.is_none_or(|name| case.below(name, self.name(&self.entries[number])).is_some()))
    }

    /// The numbers of the entries in each outermost folder whose noted hash `is_wanted`, in order.
    pub(super) fn noted(&self, is_wanted: impl Fn(&Path, &[u8]) -> bool) -> Vec<Range<usize>> {
        let folders = noted_folders(&self.trees, self.hash_len, |folder, id| is_wanted(path_of(folder), id));
        let mut numbers: Vec<_> = folders.iter().map(|folder| self.starting_with(folder)).collect();
        numbers.sort_by_key(|numbers| (numbers.start, numbers.end));
        numbers
    }

    fn empty(checkout: &Checkout) -> Self {
        let (text, entries, trees, hash_len, modified) = Default::default();
        Self { top: checkout.top.clone(), text, entries, hash_len, modified, trees, is_split: false, is_sparse: false }
    }
}
