//! The project: its root, its worktrees and its repository.

mod checkout;
mod config;
mod entries;
mod index;
mod obeyed;
#[cfg_attr(not(feature = "git-objects"), path = "no_objects.rs")]
mod objects;
#[cfg_attr(not(feature = "git-objects"), expect(dead_code, reason = "only `objects` follows HEAD to its commit"))]
mod references;
mod status;
mod work_tree;

use std::borrow::Cow;
use std::path::Path;

use self::checkout::Checkout;
pub use self::config::GitConfig;
pub use self::index::GitIndex;
pub(crate) use self::obeyed::Obeyed;
pub use self::status::{ChangeKind, StatusError};
pub use self::work_tree::{IgnoredFiles, Untracked, WorkTree};
use crate::cache::FileCache;
use crate::path::ResolvedPath;
use crate::raw::join;
use crate::{LetterCase, probe};

/// The folder that an agent works in, together with the other worktrees of its repository.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    root: ResolvedPath,
    main_root: ResolvedPath,
    home: ResolvedPath,
    /// The checkout that the root is in. Its top is the root or a folder above it.
    checkout: Option<Checkout>,
}

/// The repository that git would find from some folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RepositoryOwner {
    /// The project's own, one of its worktrees, or a registered submodule.
    Own,
    /// Any other. Its configuration may have come along as files, and can run code.
    Other,
    /// There is none.
    None,
}

const MARKERS: [&str; 5] = [".git", ".hallpass", ".hg", ".jj", ".svn"];

impl Project {
    /// The project of a run that starts in `start`: the nearest folder with a `.git`, `.hallpass`,
    /// `.hg`, `.jj` or `.svn`, or else `start` itself. Home and the folders above it are never one.
    pub fn discover(start: &ResolvedPath, home: &ResolvedPath) -> Option<Self> {
        Self::discover_with(start, home, None)
    }

    /// As [`discover`](Self::discover), where an entry called `own_marker` marks a project too.
    pub fn discover_with(start: &ResolvedPath, home: &ResolvedPath, own_marker: Option<&str>) -> Option<Self> {
        let names = || MARKERS.into_iter().chain(own_marker);
        let is_marked = |folder: &&Path| names().any(|name| probe::may_exist(&folder.join(name)));
        let marked = candidates(start, home).find(is_marked);
        Self::at(marked.map_or_else(|| start.clone(), ResolvedPath::proven), home)
    }

    /// The project whose root a host has named, unless that is home or a folder above it.
    pub fn at(root: ResolvedPath, home: &ResolvedPath) -> Option<Self> {
        if root.contains(home) {
            return None;
        }
        let checkout = candidates(&root, home).find_map(Checkout::at);
        let main_root = checkout
            .as_ref()
            .and_then(|checkout| counterpart(checkout.main_top()?, root.relative_to(&checkout.top)?, home))
            .unwrap_or_else(|| root.clone());
        Some(Self { root, main_root, home: home.clone(), checkout })
    }

    /// The root that the run works in.
    pub fn root(&self) -> &ResolvedPath {
        &self.root
    }

    /// The root in the main worktree, or the bare repository: the same for all worktrees.
    pub fn main_root(&self) -> &ResolvedPath {
        &self.main_root
    }

    /// Whether `path` lies in the project, in this worktree or another.
    pub fn contains(&self, path: &ResolvedPath) -> bool {
        self.root.contains(path) || self.root_of(path).is_some()
    }

    /// The project's root in the innermost worktree that holds `path`.
    pub fn root_of(&self, path: &ResolvedPath) -> Option<ResolvedPath> {
        self.root_around(path.as_path())
    }

    /// The name that `path` has for all worktrees alike: in one of them, that of its twin under the
    /// [main root](Self::main_root). It is borrowed if it is the same.
    pub fn in_main_root<'p>(&self, path: &'p Path) -> Cow<'p, Path> {
        let below = |root: &ResolvedPath| LetterCase::Exact.relative(root.as_path(), path);
        let root = if below(&self.root).is_some() {
            Some(Cow::Borrowed(&self.root))
        } else {
            self.root_around(path).map(Cow::Owned)
        };
        match root.filter(|root| **root != self.main_root).and_then(|root| below(&root)) {
            Some(rest) => Cow::Owned(self.main_root.as_path().components().chain(rest.components()).collect()),
            None => Cow::Borrowed(path),
        }
    }

    /// The project's root in each worktree, this one first. A worktree counts only if it and the
    /// repository point at each other.
    pub fn roots(&self) -> Vec<ResolvedPath> {
        let mut roots = vec![self.root.clone()];
        if let Some(checkout) = &self.checkout
            && let Some(inset) = self.root.relative_to(&checkout.top)
        {
            let others = checkout.worktrees().filter(|top| *top != checkout.top);
            roots.extend(others.filter_map(|top| counterpart(top, inset, &self.home)));
        }
        roots
    }

    /// The repository that git would use when run in `folder`, with no `GIT_*` variable set.
    pub fn repository_at(&self, folder: &ResolvedPath) -> RepositoryOwner {
        self.repository_where(folder, |_, _| true)
    }

    /// As [`repository_at`](Self::repository_at), for a command that also enters each submodule. One that is not the
    /// project's own makes it [`RepositoryOwner::Other`]: `git add` makes a submodule of any repository among the files.
    pub fn repository_with_submodules_at(&self, folder: &ResolvedPath, cache: &FileCache) -> RepositoryOwner {
        self.repository_where(folder, |own, found| own.owns_submodules_of(found, cache))
    }

    fn root_around(&self, path: &Path) -> Option<ResolvedPath> {
        let holding =
            self.roots().into_iter().filter(|root| LetterCase::Exact.relative(root.as_path(), path).is_some());
        holding.max_by_key(|root| root.as_bytes().len())
    }

    fn repository_where(
        &self,
        folder: &ResolvedPath,
        is_trusted: impl Fn(&Checkout, &Checkout) -> bool,
    ) -> RepositoryOwner {
        let own = self.checkout.as_ref();
        let is_own = folder.as_path().ancestors().find_map(|folder| match Checkout::at(folder) {
            Some(found) => Some(own.is_some_and(|own| own.shares_repository_with(&found) && is_trusted(own, &found))),
            None => checkout::is_git_folder(folder).then(|| own.is_some_and(|own| own.is_stored_in(folder))),
        });
        match is_own {
            Some(true) => RepositoryOwner::Own,
            Some(false) => RepositoryOwner::Other,
            None => RepositoryOwner::None,
        }
    }

    /// The files that git tracks in the checkout that holds `path`, if its repository is
    /// [the project's own](RepositoryOwner::Own) and its index can be read.
    pub fn index_at(&self, path: &ResolvedPath) -> Option<GitIndex> {
        GitIndex::read(&self.own_checkout_of(path)?)
    }

    /// The checkout that holds `path`, if its repository is [the project's own](RepositoryOwner::Own).
    pub fn work_tree_at(&self, path: &ResolvedPath) -> Option<WorkTree> {
        Some(WorkTree::new(self.own_checkout_of(path)?, self.home.clone()))
    }

    fn own_checkout_of(&self, path: &ResolvedPath) -> Option<Checkout> {
        let own = self.checkout.as_ref()?;
        path.as_path().ancestors().find_map(Checkout::at).filter(|found| own.shares_repository_with(found))
    }
}

/// `start` and the folders above it that could be a project, nearest first.
fn candidates<'a>(start: &'a ResolvedPath, home: &'a ResolvedPath) -> impl Iterator<Item = &'a Path> {
    start.as_path().ancestors().take_while(|folder| !home.as_path().starts_with(folder))
}

/// The folder `inset` below the top of a worktree, if it could be a project's root.
fn counterpart(top: ResolvedPath, inset: &Path, home: &ResolvedPath) -> Option<ResolvedPath> {
    let expected = join(top.as_path(), inset);
    let root = if inset.as_os_str().is_empty() { top } else { top.resolve_folder(inset).ok()? };
    (root.as_path() == expected && !root.contains(home)).then_some(root)
}
