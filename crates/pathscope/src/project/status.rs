//! Which tracked files hold work that is not committed.

use std::fs::{self, Metadata};
use std::ops::ControlFlow;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::WorkTree;
use super::checkout::Storage;
use super::entries::{FOLDER, GITLINK, IndexEntry, read_entries};
use super::index::MAX_INDEX;
use super::objects::{LastCommit, has_hash};
use crate::path::ResolvedPath;
use crate::probe;
use crate::raw::{bytes, path_of};

/// Which differences count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    /// Those between a file and the index.
    Unstaged,
    /// Those, and the ones between the index and the last commit.
    Uncommitted,
}

/// Why there is no telling which files have changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum StatusError {
    /// The index or the last commit is damaged, or in a format that is not read.
    #[error("the repository cannot be read")]
    Unreadable,
    /// The comparison took too long.
    #[error("the repository is too large to look through in time")]
    TooSlow,
}

const TIME_LIMIT: Duration = Duration::from_secs(3);
/// A larger file whose time has changed counts as changed, without a look at its contents.
const MAX_HASHED: u64 = 32 << 20;

impl WorkTree {
    /// The tracked files that `select` picks and that have `changes`. A file that was deleted is not among them, as git
    /// still holds it.
    ///
    /// No filter is run. So a file that git converts, as it may line ends, counts as changed once it is touched.
    ///
    /// # Errors
    /// If the repository cannot be read, or not within three seconds.
    pub fn changed(
        &self,
        changes: ChangeKind,
        mut select: impl FnMut(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, StatusError> {
        let storage = self.storage().ok_or(StatusError::Unreadable)?;
        let index_file = storage.private.as_path().join("index");
        let Ok(index_metadata) = fs::metadata(&index_file) else { return Ok(Vec::new()) };
        let data = probe::read(&index_file, MAX_INDEX).ok_or(StatusError::Unreadable)?;
        let extensions = read_entries(&data, storage.hash_len(), |_| ControlFlow::Continue(()));
        let extensions = extensions.filter(|extensions| !extensions.is_split).ok_or(StatusError::Unreadable)?;

        let is_staged = |entry: &IndexEntry<'_>| {
            let commit = self.last_commit()?;
            Some(commit.tree().is_none_or(|tree| Some(tree) != extensions.tree) && !commit.holds(entry)?)
        };
        let (deadline, mut files, mut outcome) = (Instant::now() + TIME_LIMIT, Vec::new(), Ok(()));
        read_entries(&data, storage.hash_len(), |entry| {
            let file = self.top().as_path().join(path_of(entry.name));
            if matches!(entry.mode, GITLINK | FOLDER) || !select(&file) {
                return ControlFlow::Continue(());
            }
            let is_changed = match changes {
                _ if differs(&file, entry, &index_metadata, storage) => Some(true),
                ChangeKind::Unstaged => Some(false),
                ChangeKind::Uncommitted => is_staged(entry),
            };
            files.extend((is_changed == Some(true)).then_some(file));
            outcome = match is_changed {
                None => Err(StatusError::Unreadable),
                Some(_) if Instant::now() > deadline => Err(StatusError::TooSlow),
                Some(_) => return ControlFlow::Continue(()),
            };
            ControlFlow::Break(())
        });
        // A file with a conflict has an entry for each side.
        files.dedup();
        outcome.map(|()| files)
    }

    /// The files in the index that `select` picks by their names from the top, and that the last commit lacks. If that
    /// commit cannot be read, all of them count as new.
    pub fn newly_staged(&self, mut select: impl FnMut(&Path) -> bool) -> Vec<PathBuf> {
        let mut names = Vec::new();
        if let Some(storage) = self.storage()
            && let Some(data) = probe::read(&storage.private.as_path().join("index"), MAX_INDEX)
        {
            read_entries(&data, storage.hash_len(), |entry| {
                names.extend(select(path_of(entry.name)).then(|| path_of(entry.name).to_owned()));
                ControlFlow::Continue(())
            });
        }
        names
            .into_iter()
            .filter(|name| !self.is_in_last_commit(name))
            .map(|name| self.top().as_path().join(name))
            .collect()
    }

    /// Whether the file at `path` is both in the index and in the last commit.
    pub fn is_committed(&self, path: &ResolvedPath) -> bool {
        self.index().is_some_and(|index| index.contains(path))
            && path.relative_to(self.top()).is_some_and(|name| self.is_in_last_commit(name))
    }

    fn is_in_last_commit(&self, name: &Path) -> bool {
        self.last_commit().is_some_and(|commit| commit.has(name))
    }

    fn last_commit(&self) -> Option<&LastCommit> {
        self.last_commit.get_or_init(|| LastCommit::open(self.storage()?)).as_ref()
    }
}

/// Whether `file` exists and holds something other than what the index has for it.
fn differs(file: &Path, entry: &IndexEntry<'_>, index: &Metadata, storage: &Storage) -> bool {
    let Some(metadata) = fs::symlink_metadata(file).ok().filter(|metadata| !metadata.is_dir()) else { return false };
    let modified = |metadata: &Metadata| (metadata.mtime(), metadata.mtime_nsec());
    let is_as_noted = modified(&metadata) == (entry.modified.0.into(), entry.modified.1.into())
        && metadata.len() & u64::from(u32::MAX) == u64::from(entry.size);
    // A change in the very moment that the index was written leaves the same time behind.
    if is_as_noted && modified(&metadata) < modified(index) {
        return false;
    }
    let contents = if metadata.is_symlink() {
        fs::read_link(file).ok().map(|target| bytes(&target).to_vec())
    } else {
        probe::read(file, MAX_HASHED)
    };
    contents.is_none_or(|contents| !has_hash(&contents, entry.id, storage))
}
