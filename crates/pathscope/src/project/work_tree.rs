//! One checkout's files as git sees them: tracked, untracked or ignored.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::checkout::{Checkout, Storage};
use super::objects::LastCommit;
use super::{GitConfig, GitIndex};
use crate::path::{ResolvedPath, expand_tilde};
use crate::probe::FileKind;
use crate::resolve::Resolution;
use crate::walk::{IgnoreFiles, Next, Walk, WalkEntry, WalkError};

/// A checkout of the project's own repository. It keeps what it has read, so use it for one decision only.
#[derive(Debug)]
pub struct WorkTree {
    checkout: Checkout,
    home: ResolvedPath,
    index: OnceCell<Option<GitIndex>>,
    pub(super) last_commit: OnceCell<Option<LastCommit>>,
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
        let names = self.index().and_then(GitIndex::names).zip(root.path().relative_to(self.top()));
        walk.ignores_root(self.top().as_path())
            && names.is_some_and(|(mut names, root)| {
                !names.any(|name| crate::LetterCase::NATIVE.relative(root, name).is_some())
            })
    }

    /// What `select` makes of each untracked file or repository at or below `root`, looking at no more than `budget` names.
    ///
    /// # Errors
    /// As [`Walk::visit`].
    pub fn untracked<T>(
        &self,
        root: &Resolution,
        ignored: IgnoredFiles,
        budget: usize,
        mut select: impl FnMut(Untracked<'_>) -> Option<T>,
    ) -> Result<Vec<T>, WalkError> {
        let shared = self.shared_ignore_files();
        let walk = Walk::new(root)
            .ignore_files((ignored == IgnoredFiles::Skip).then_some(IgnoreFiles::Git))
            .shared_ignore_files(&shared)
            .budget(budget);
        let mut selected = Vec::new();
        let path = root.path().as_path();
        if ignored == IgnoredFiles::Skip && walk.ignores_root(self.top().as_path()) {
            return Ok(selected);
        }
        if root.kind() == FileKind::File && self.is_untracked(path) {
            selected.extend(select(Untracked::File(path)));
        }
        walk.search(
            |found| match repository_of(found) {
                // This is reported even if nothing is selected, so that the walk stays out of the storage.
                Some(folder) => {
                    Some((folder != self.top().as_path()).then(|| select(Untracked::Repository(folder))).flatten())
                }
                None if found.kind == FileKind::File => select(Untracked::File(found.path)).map(Some),
                None => None,
            },
            |found, one| {
                selected.extend(one.filter(|_| self.is_untracked(repository_of(found).unwrap_or(found.path))));
                Next::Prune
            },
        )?;
        Ok(selected)
    }

    pub(super) fn new(checkout: Checkout, home: ResolvedPath) -> Self {
        Self { checkout, home, index: OnceCell::new(), last_commit: OnceCell::new() }
    }

    pub(super) fn storage(&self) -> Option<&Storage> {
        self.checkout.storage.as_ref()
    }

    /// The files of a repository inside this one belong to that repository.
    fn is_untracked(&self, file: &Path) -> bool {
        let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != self.top().as_path());
        !self.index().is_some_and(|index| index.contains(&ResolvedPath::proven(file)))
            && !folders.any(|folder| Checkout::at(folder).is_some())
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
