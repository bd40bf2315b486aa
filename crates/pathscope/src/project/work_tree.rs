//! One checkout's files as git sees them: tracked, untracked or ignored.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::checkout::{Checkout, Storage};
use super::objects::LastCommit;
use super::{GitConfig, GitIndex};
use crate::cache::FileCache;
use crate::case::LetterCase;
use crate::path::{ResolvedPath, expand_tilde};
use crate::probe::FileKind;
use crate::raw::{bytes, parent};
use crate::resolve::Resolution;
use crate::walk::{IgnoreFiles, Next, Walk, WalkEntry, WalkError};

/// After this many files, it pays to read the index and to pass over the tracked ones first.
const INDEX_AFTER: usize = 1000;

/// A checkout of the project's own repository. It keeps what it has read, so use it for one decision only.
#[derive(Debug)]
pub struct WorkTree {
    checkout: Checkout,
    home: ResolvedPath,
    index: OnceCell<Option<GitIndex>>,
    pub(super) last_commit: OnceCell<Option<LastCommit>>,
    /// For each entry of the index, whether its file differs from it, once that has been looked at.
    pub(super) differences: RefCell<Vec<Option<bool>>>,
    /// The entries that may differ from the last commit.
    pub(super) unsettled: OnceCell<Vec<Range<usize>>>,
}

/// Whether the files that git ignores count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IgnoredFiles {
    /// They are passed over, as by `git add`.
    Skip,
    /// They count, as for `git add --force`.
    Include,
}

/// Something in a work tree that git does not track.
#[derive(Debug, Clone, Copy)]
pub enum Untracked<'a> {
    /// A regular file.
    File(&'a Path),
    /// The top folder of another repository, which `git add` makes a submodule.
    Repository(&'a Path),
}

impl Untracked<'_> {
    /// Where it is.
    pub fn path(&self) -> &Path {
        let (Self::File(path) | Self::Repository(path)) = self;
        path
    }
}

impl WorkTree {
    /// The folder that holds the `.git`.
    pub fn top(&self) -> &ResolvedPath {
        &self.checkout.top
    }

    /// The files that git tracks, if the index can be read.
    pub fn index(&self) -> Option<&GitIndex> {
        self.index.get_or_init(|| GitIndex::read(&self.checkout)).as_ref()
    }

    /// The settings that git may obey here.
    pub fn config(&self) -> GitConfig {
        self.storage().map(|storage| storage.config(&self.home)).unwrap_or_default()
    }

    /// Whether git ignores `root`, and is known to track nothing at or below it.
    pub fn ignores_all_of(&self, root: &Resolution) -> bool {
        let shared = self.shared_ignore_files();
        let walk = Walk::new(root).ignore_files(Some(IgnoreFiles::Git)).shared_ignore_files(&shared);
        let is_untracked = || Some(self.index()?.names_below(root.path().as_path())?.next().is_none());
        self.top().contains(root.path()) && walk.ignores_root(self.top().as_path()) && is_untracked() == Some(true)
    }

    /// What `select` makes of each untracked file or repository at or below `root`.
    ///
    /// # Errors
    /// As [`Walk::visit`].
    pub fn untracked<T>(
        &self,
        root: &Resolution,
        ignored: IgnoredFiles,
        cache: &FileCache,
        mut select: impl FnMut(Untracked<'_>) -> Option<T>,
    ) -> Result<Vec<T>, WalkError> {
        let path = root.path().as_path();
        let mut selected = Vec::new();
        if root.kind() == FileKind::File {
            selected.extend(select(Untracked::File(path)));
            selected.retain(|_| !self.is_tracked(path) && parent(path).is_some_and(|it| self.owns(it)));
        }
        // Finding the ignore files takes reading all of git's settings, which most single files do not call for.
        if root.kind() != FileKind::Folder && selected.is_empty() {
            return Ok(selected);
        }
        let shared = self.shared_ignore_files();
        let walk = Walk::new(root)
            .ignore_files((ignored == IgnoredFiles::Skip).then_some(IgnoreFiles::Git))
            .shared_ignore_files(&shared)
            .cache(cache);
        if ignored == IgnoredFiles::Skip && walk.ignores_root(self.top().as_path()) {
            return Ok(Vec::new());
        }
        let (mut seen, mut folder) = (0, None);
        // The last folder that held something untracked, and whether it belongs to this repository.
        let mut owned = (PathBuf::new(), false);
        walk.search(
            |found| {
                seen += 1;
                found.name() == ".git"
                    || found.kind == FileKind::File && (seen < INDEX_AFTER || !self.tracks(found, &mut folder))
            },
            |found| match repository_of(found) {
                // This is reported even if nothing is selected, so that the walk stays out of the storage.
                Some(folder) => {
                    Some((folder != self.top().as_path()).then(|| select(Untracked::Repository(folder))).flatten())
                }
                None if found.kind == FileKind::File => select(Untracked::File(found.path)).map(Some),
                None => None,
            },
            |found, one| {
                let path = repository_of(found).unwrap_or(found.path);
                if let Some((one, folder)) = one.filter(|_| !self.is_tracked(path)).zip(parent(path)) {
                    if bytes(&owned.0) != bytes(folder) {
                        owned = (folder.to_owned(), self.owns(folder));
                    }
                    selected.extend(owned.1.then_some(one));
                }
                Next::Prune
            },
        )?;
        Ok(selected)
    }

    pub(super) fn new(checkout: Checkout, home: ResolvedPath) -> Self {
        let (index, last_commit, differences, unsettled) = Default::default();
        Self { checkout, home, index, last_commit, differences, unsettled }
    }

    /// How many names of the index it holds.
    pub(crate) fn names_read(&self) -> usize {
        self.index.get().and_then(Option::as_ref).map_or(0, |index| index.entries.len())
    }

    pub(super) fn storage(&self) -> Option<&Storage> {
        self.checkout.storage.as_ref()
    }

    fn is_tracked(&self, file: &Path) -> bool {
        self.index().is_some_and(|index| index.contains(&ResolvedPath::proven(file)))
    }

    /// As [`is_tracked`](Self::is_tracked). `folder` keeps the last file's folder, and the entries that lie in it.
    fn tracks(&self, file: &WalkEntry<'_>, folder: &mut Option<(Vec<u8>, Range<usize>)>) -> bool {
        let name = LetterCase::Exact.below(self.top().as_bytes(), bytes(file.path));
        let Some((index, name)) = self.index().zip(name) else { return false };
        let start = &name[..name.len() - file.name().len()];
        folder.take_if(|(known, _)| known != start);
        let (_, numbers) = folder.get_or_insert_with(|| (start.to_vec(), index.starting_with(start)));
        index.has_among(numbers.clone(), name)
    }

    /// The files of a repository inside this one belong to that repository.
    fn owns(&self, folder: &Path) -> bool {
        !folder.ancestors().take_while(|folder| *folder != self.top().as_path()).any(|it| Checkout::at(it).is_some())
    }

    /// The ignore files that lie outside the work tree, the strongest first.
    fn shared_ignore_files(&self) -> Vec<PathBuf> {
        let of_repository = self.checkout.storage.iter().map(|storage| storage.common.as_path().join("info/exclude"));
        let config = self.config();
        let of_user =
            expand_tilde(Path::new(config.value("core.excludesfile").unwrap_or("~/.config/git/ignore")), &self.home);
        of_repository.chain([self.top().as_path().join(of_user)]).collect()
    }
}

/// The folder that `found` is the `.git` of.
fn repository_of<'a>(found: &WalkEntry<'a>) -> Option<&'a Path> {
    found.path.parent().filter(|_| found.name() == ".git")
}
