//! How git lays out checkouts, worktrees and submodules on disk (see `gitrepository-layout(5)`).

use std::fs;
use std::path::Path;

use rustix::io::Errno;

use super::{GitConfig, GitIndex};
use crate::cache::FileCache;
use crate::path::ResolvedPath;
use crate::probe;
use crate::raw::path_of;
use crate::resolve::{FinalLink, Resolution};

/// A folder with a `.git` in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Checkout {
    pub(super) top: ResolvedPath,
    /// `None` if `.git` points at a repository that belongs to another folder.
    pub(super) storage: Option<Storage>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Storage {
    /// Holds this checkout's `HEAD` and index.
    pub(super) private: ResolvedPath,
    /// Holds the configuration and objects, which worktrees share.
    pub(super) common: ResolvedPath,
    /// Whether `.git` is a symbolic link, or was made with `--separate-git-dir`. Nothing vouches for those by pointing back.
    is_borrowed: bool,
}

const MAX_TEXT: u64 = 1 << 20;

impl Checkout {
    /// The checkout whose top is `folder`, which must be resolved.
    pub(super) fn at(folder: &Path) -> Option<Self> {
        let head = rustix::fs::lstat(folder.join(".git/HEAD"));
        let is_pointer = matches!(head, Err(Errno::NOTDIR));
        if matches!(head, Err(Errno::NOENT)) || is_pointer && !probe::may_exist(&folder.join(".git")) {
            return None;
        }
        let top = ResolvedPath::proven(folder);
        let storage = if is_pointer { Storage::pointed_at(&top) } else { Storage::inside(&top) };
        Some(Self { top, storage })
    }

    /// The top of the main worktree, or the repository itself if it has none.
    pub(super) fn main_top(&self) -> Option<ResolvedPath> {
        let storage = self.storage.as_ref().filter(|storage| storage.private != storage.common)?;
        storage.main_worktree().or_else(|| Some(storage.common.clone()))
    }

    /// The tops of the repository's worktrees.
    pub(super) fn worktrees(&self) -> impl Iterator<Item = ResolvedPath> {
        let storage = self.storage.iter().filter(|storage| !storage.is_borrowed);
        storage.flat_map(|storage| storage.main_worktree().into_iter().chain(storage.linked_worktrees()))
    }

    /// Whether `other` is this checkout, another worktree of it, or one of its submodules.
    pub(super) fn shares_repository_with(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (&self.storage, &other.storage) else { return false };
        if theirs.is_borrowed {
            return self == other;
        }
        theirs.common.relative_to(&own.common).is_some_and(|rest| {
            rest.as_os_str().is_empty() || rest.starts_with("modules") || rest.starts_with("worktrees")
        })
    }

    /// Whether each repository that the index of `checkout` lists, at any depth, is stored in this one.
    pub(super) fn owns_submodules_of(&self, checkout: &Self, cache: &FileCache) -> bool {
        let read = || GitIndex::gitlinks(checkout).map(Into::into);
        let gitlinks = cache.gitlinks.borrow_mut().entry(checkout.top.clone()).or_insert_with(read).clone();
        let Some(gitlinks) = gitlinks else { return false };
        let tops = gitlinks.iter().filter_map(|name| checkout.top.resolve_folder(name).ok());
        tops.filter_map(|top| Self::at(top.as_path())).all(|inner| {
            inner.top.is_below(&checkout.top)
                && self.shares_repository_with(&inner)
                && self.owns_submodules_of(&inner, cache)
        })
    }

    pub(super) fn is_stored_in(&self, folder: &Path) -> bool {
        self.storage.iter().any(|storage| storage.private.as_path() == folder || storage.common.as_path() == folder)
    }
}

impl Storage {
    /// All the settings that git may obey here, for the user whose home is `home`.
    pub(super) fn config(&self, home: &ResolvedPath) -> GitConfig {
        let folders = [self.common.as_path(), self.private.as_path()];
        GitConfig::load(home, &folders[..=usize::from(self.common != self.private)])
    }

    /// How many bytes the hash of an object has.
    pub(super) fn hash_len(&self) -> usize {
        if self.layout_setting("extensions.objectformat").as_deref() == Some("sha256") { 32 } else { 20 }
    }

    /// The value of one of the settings that say how the repository is laid out. Git reads those from one file alone.
    fn layout_setting(&self, key: &str) -> Option<String> {
        GitConfig::of_file(&self.common.as_path().join("config")).value(key).map(str::to_owned)
    }

    fn inside(top: &ResolvedPath) -> Option<Self> {
        let own = top.as_path().join(".git");
        let is_borrowed = probe::kind(&own) != Ok(probe::FileKind::Folder);
        let folder = if is_borrowed { top.resolve_folder(".git").ok()? } else { ResolvedPath::proven(&own) };
        Some(Self { private: folder.clone(), common: folder, is_borrowed })
    }

    /// Follows a `.git` file to a worktree's or submodule's storage, which must point back, or to a
    /// whole repository that names no work tree.
    fn pointed_at(top: &ResolvedPath) -> Option<Self> {
        let private = storage_named_by(top)?;
        let parent = private.parent()?;
        if parent.as_path().ends_with("worktrees") && registered_top(&private).as_ref() == Some(top) {
            return Some(Self { private, common: parent.parent()?, is_borrowed: false });
        }
        let storage = Self { common: private.clone(), private, is_borrowed: false };
        if storage.work_tree_setting().is_some() {
            return (storage.configured_top().as_ref() == Some(top)).then_some(storage);
        }
        let has = |name| probe::may_exist(&storage.private.as_path().join(name));
        // The `.git` folder of another checkout is that checkout's.
        let is_separate = has("objects") && !has("commondir") && !storage.private.as_path().ends_with(".git");
        is_separate.then_some(Self { is_borrowed: true, ..storage })
    }

    fn main_worktree(&self) -> Option<ResolvedPath> {
        if self.common.as_path().ends_with(".git") {
            return self.common.parent();
        }
        self.configured_top().filter(|top| storage_named_by(top).as_ref() == Some(&self.common))
    }

    fn configured_top(&self) -> Option<ResolvedPath> {
        self.common.resolve_folder(self.work_tree_setting()?).ok()
    }

    /// `git sparse-checkout` turns on a second file of settings, and moves this one there.
    fn work_tree_setting(&self) -> Option<String> {
        let main = GitConfig::of_file(&self.common.as_path().join("config"));
        let has_second = main.value("extensions.worktreeconfig") == Some("true");
        let second = has_second.then(|| GitConfig::of_file(&self.common.as_path().join("config.worktree")));
        second.iter().chain([&main]).find_map(|config| config.value("core.worktree")).map(str::to_owned)
    }

    fn linked_worktrees(&self) -> impl Iterator<Item = ResolvedPath> {
        let registered = fs::read_dir(self.common.as_path().join("worktrees")).into_iter().flatten();
        registered.filter_map(|entry| {
            let private = self.common.resolve_folder(entry.ok()?.path()).ok()?;
            let top = registered_top(&private)?;
            (storage_named_by(&top)? == private).then_some(top)
        })
    }
}

/// Whether git could take `folder` itself for a repository.
pub(super) fn is_git_folder(folder: &Path) -> bool {
    let has = |name| probe::may_exist(&folder.join(name));
    has("HEAD") && (has("objects") || has("commondir"))
}

/// Where the `.git` file in `top` points.
pub(super) fn storage_named_by(top: &ResolvedPath) -> Option<ResolvedPath> {
    follow_pointer(top, ".git", b"gitdir: ")
}

/// The top of the worktree that a folder under `worktrees/` was made for.
fn registered_top(private: &ResolvedPath) -> Option<ResolvedPath> {
    follow_pointer(private, "gitdir", b"")?.parent()
}

/// Resolves the path that the file `name` in `folder` holds after `prefix`.
fn follow_pointer(folder: &ResolvedPath, name: &str, prefix: &[u8]) -> Option<ResolvedPath> {
    let text = probe::read(&folder.as_path().join(name), MAX_TEXT)?;
    // Git trims line ends alone: a trailing space is part of the path.
    let end = text.iter().rposition(|byte| !b"\r\n".contains(byte))?;
    let target = path_of(text[..=end].strip_prefix(prefix)?);
    folder.resolve(target, FinalLink::Follow).ok().map(Resolution::into_path)
}
