//! The names in git's index.

use std::fs;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::checkout::Checkout;
use super::entries::{FOLDER, GITLINK, SPLIT, read_entries};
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
    /// The names, end to end.
    text: Vec<u8>,
    /// Where each name is in `text`, in git's order, which is by bytes.
    names: Vec<Range<usize>>,
    /// The names that were added with `git add -N`.
    intended: Vec<Range<usize>>,
    /// The names that stand for submodules.
    gitlinks: Vec<Range<usize>>,
    /// Whether some entries are kept in a shared index.
    is_split: bool,
    /// Whether some entries stand for whole folders.
    is_sparse: bool,
}

pub(super) const MAX_INDEX: u64 = 1 << 30;

impl GitIndex {
    /// Whether the file at `path` is tracked. One added with `git add -N` is not.
    pub fn contains(&self, path: &ResolvedPath) -> bool {
        path.relative_to(&self.top).is_some_and(|wanted| {
            self.names.binary_search_by(|name| self.text[name.clone()].cmp(bytes(wanted))).is_ok()
        })
    }

    /// The top of its checkout.
    pub fn top(&self) -> &ResolvedPath {
        &self.top
    }

    /// Every name in it, from the top, whether or not the file is on disk. `None` if some cannot be read.
    pub fn names(&self) -> Option<impl Iterator<Item = &Path>> {
        (!self.is_split && !self.is_sparse).then(|| self.names.iter().chain(&self.intended).map(|name| self.name(name)))
    }

    pub(super) fn read(checkout: &Checkout) -> Option<Self> {
        let file = checkout.storage.as_ref()?.private.as_path().join("index");
        // A new repository has no index until something is added.
        if !probe::may_exist(&file) {
            return Some(Self::empty(checkout));
        }
        Self::of(checkout, &probe::read(&file, MAX_INDEX)?)
    }

    /// The paths that `checkout` lists as submodules, or did in an earlier shared index. `None` if there is no telling.
    pub(super) fn gitlinks(checkout: &Checkout) -> Option<Vec<PathBuf>> {
        let folder = checkout.storage.as_ref()?.private.as_path();
        let (own, mut gitlinks) = (folder.join("index"), Vec::new());
        let mut search = |file: &Path| {
            let data = probe::read(file, MAX_INDEX)?;
            // Most repositories have none, and a search for the mode is far quicker than parsing.
            if memmem::find(&data, &GITLINK.to_be_bytes()).is_some() {
                let index = Self::of(checkout, &data)?;
                gitlinks.extend(index.gitlinks.iter().map(|name| index.name(name).to_owned()));
            }
            Some(memmem::find(&data, SPLIT).is_some())
        };
        if probe::may_exist(&own) && search(&own)? {
            for entry in fs::read_dir(folder).ok()? {
                let entry = entry.ok()?;
                if entry.file_name().as_encoded_bytes().starts_with(b"sharedindex.") {
                    search(&entry.path())?;
                }
            }
        }
        Some(gitlinks)
    }

    fn name(&self, name: &Range<usize>) -> &Path {
        path_of(&self.text[name.clone()])
    }

    fn empty(checkout: &Checkout) -> Self {
        Self {
            top: checkout.top.clone(),
            text: Vec::new(),
            names: Vec::new(),
            intended: Vec::new(),
            gitlinks: Vec::new(),
            is_split: false,
            is_sparse: false,
        }
    }

    fn of(checkout: &Checkout, data: &[u8]) -> Option<Self> {
        let mut index = Self::empty(checkout);
        let extensions = read_entries(data, checkout.storage.as_ref()?.hash_len(), |entry| {
            index.is_sparse |= entry.mode == FOLDER;
            if entry.name.len() < probe::PATH_MAX {
                let place = index.text.len()..index.text.len() + entry.name.len();
                index.gitlinks.extend((entry.mode == GITLINK).then(|| place.clone()));
                if entry.is_announced { &mut index.intended } else { &mut index.names }.push(place);
                index.text.extend_from_slice(entry.name);
            }
            ControlFlow::Continue(())
        })?;
        Some(Self { is_split: extensions.is_split, ..index })
    }
}
