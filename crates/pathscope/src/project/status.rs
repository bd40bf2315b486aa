//! Which tracked files hold work that is not committed.

use std::fs;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::fs::{AtFlags, FileType, Mode, OFlags, Stat};

use super::index::Entry;
use super::objects::{LastCommit, has_hash};
use super::{GitIndex, WorkTree};
use crate::path::ResolvedPath;
use crate::raw::{bytes, last_name, path_of};
use crate::{parallel, probe};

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

/// A second less than a hook has, so that its answer can still say why it asks.
const TIME_LIMIT: Duration = Duration::from_secs(4);
/// A larger file whose time has changed counts as changed, without a look at its contents.
const MAX_HASHED: u64 = 32 << 20;
/// How many files a thread compares at a time.
const CHUNK: usize = 512;
/// In an index this small, it is quicker to look at every name than to open the last commit.
const FEW_ENTRIES: usize = 2000;

impl WorkTree {
    /// The tracked files at or below `roots` that `select` picks and that have `changes`. A file that was deleted is not
    /// among them, as git still holds it.
    ///
    /// No filter is run. So a file that git converts, as it may line ends, counts as changed once it is touched.
    ///
    /// # Errors
    /// If the repository cannot be read, or not within four seconds.
    pub fn changed<'r>(
        &self,
        changes: ChangeKind,
        roots: impl IntoIterator<Item = &'r Path>,
        mut select: impl FnMut(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, StatusError> {
        let deadline = Instant::now() + TIME_LIMIT;
        let index = self.index().filter(|index| !index.is_split).ok_or(StatusError::Unreadable)?;
        let mut numbers: Vec<_> = roots.into_iter().flat_map(|root| index.numbers_below(root)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let mut file = [self.top().as_bytes(), b"/"].concat();
        let name_start = file.len();
        numbers.retain(|&number| {
            file.truncate(name_start);
            file.extend_from_slice(index.name(&index.entries[number]));
            index.entries[number].is_file && select(path_of(&file))
        });
        self.compare(index, &numbers, deadline);

        let (differences, mut files) = (self.differences.borrow(), Vec::new());
        for number in numbers {
            let entry = &index.entries[number];
            let is_changed = differences[number].ok_or(StatusError::TooSlow)?
                || changes == ChangeKind::Uncommitted && self.is_staged(index, number, deadline)?;
            files.extend(is_changed.then(|| self.top().as_path().join(path_of(index.name(entry)))));
        }
        // A file with a conflict has an entry for each side.
        files.dedup();
        Ok(files)
    }

    /// The files in the index that `select` picks by their names from the top, and that the last commit lacks. If that
    /// commit cannot be read, all of them count as new.
    pub fn newly_staged(&self, mut select: impl FnMut(&Path) -> bool) -> Vec<PathBuf> {
        let Some(index) = self.index() else { return Vec::new() };
        let all = [Range { start: 0, end: index.entries.len() }];
        let unsettled = if index.entries.len() > FEW_ENTRIES { self.unsettled(index) } else { &all };
        let entries = unsettled.iter().flat_map(|numbers| &index.entries[numbers.clone()]);
        let names = entries.map(|entry| path_of(index.name(entry)));
        let new = names.filter(|name| select(name) && !self.is_in_last_commit(name));
        new.map(|name| self.top().as_path().join(name)).collect()
    }

    /// Whether the file at `path` is both in the index and in the last commit.
    pub fn is_committed(&self, path: &ResolvedPath) -> bool {
        self.index().is_some_and(|index| index.contains(path))
            && path.relative_to(self.top()).is_some_and(|name| self.is_in_last_commit(name))
    }

    /// Notes which of the entries with these `numbers` differ from their files, as far as there is time.
    fn compare(&self, index: &GitIndex, numbers: &[usize], deadline: Instant) {
        let mut differences = self.differences.borrow_mut();
        differences.resize(index.entries.len(), None);
        let unknown: Vec<_> = numbers.iter().copied().filter(|&number| differences[number].is_none()).collect();
        let answers = parallel::map_chunks(&unknown, CHUNK, |numbers| {
            let mut files = Files { index, folder: None };
            let mut differs = |&number: &usize| files.differs(&index.entries[number], deadline);
            if Instant::now() > deadline { Vec::new() } else { numbers.iter().map_while(&mut differs).collect() }
        });
        for (numbers, answers) in unknown.chunks(CHUNK).zip(answers) {
            numbers.iter().zip(answers).for_each(|(&number, differs)| differences[number] = Some(differs));
        }
    }

    fn is_staged(&self, index: &GitIndex, number: usize, deadline: Instant) -> Result<bool, StatusError> {
        let unsettled = self.unsettled(index);
        let around = unsettled.get(unsettled.partition_point(|numbers| numbers.end <= number));
        if !around.is_some_and(|numbers| numbers.contains(&number)) {
            return Ok(false);
        }
        if Instant::now() > deadline {
            return Err(StatusError::TooSlow);
        }
        let entry = &index.entries[number];
        let holds = self.last_commit().and_then(|commit| commit.holds(path_of(index.name(entry)), index.id(entry)));
        holds.map(|holds| !holds).ok_or(StatusError::Unreadable)
    }

    /// The numbers of the entries that may differ from the last commit, in order. Git notes the hash of each folder until
    /// something in it is staged, so most folders are ruled out whole.
    fn unsettled(&self, index: &GitIndex) -> &[Range<usize>] {
        self.unsettled.get_or_init(|| {
            let settled =
                index.noted(|folder, id| self.last_commit().and_then(|it| it.holds(folder, id)) == Some(true));
            let starts = [0].into_iter().chain(settled.iter().map(|numbers| numbers.end));
            let ends = settled.iter().map(|numbers| numbers.start).chain([index.entries.len()]);
            starts.zip(ends).map(|(start, end)| start..end).filter(|numbers| !numbers.is_empty()).collect()
        })
    }

    fn is_in_last_commit(&self, name: &Path) -> bool {
        self.last_commit().is_some_and(|commit| commit.has(name))
    }

    fn last_commit(&self) -> Option<&LastCommit> {
        self.last_commit.get_or_init(|| LastCommit::open(self.storage()?)).as_ref()
    }
}

/// The files of an index, as one thread looks at them.
struct Files<'a> {
    index: &'a GitIndex,
    /// The folder of the last file. Holding it open spares the kernel the way down to it.
    folder: Option<(&'a [u8], Option<OwnedFd>)>,
}

impl<'a> Files<'a> {
    /// Whether the file exists and holds something other than what the index has for it. `None` if there is no time left
    /// to read it.
    fn differs(&mut self, entry: &'a Entry, deadline: Instant) -> Option<bool> {
        let (index, name) = (self.index, self.index.name(entry));
        let Some(status) = self.status(name) else { return Some(false) };
        let kind = FileType::from_raw_mode(status.st_mode);
        let modified = (i128::from(status.st_mtime), i128::from(status.st_mtime_nsec));
        let is_as_noted = modified == (entry.modified.0.into(), entry.modified.1.into())
            && i128::from(status.st_size) & i128::from(u32::MAX) == entry.size.into();
        // A change in the very moment that the index was written leaves the same time behind.
        if kind == FileType::Directory || is_as_noted && modified < (index.modified.0.into(), index.modified.1.into()) {
            return Some(false);
        }
        let file = (Instant::now() <= deadline).then(|| self.path(name))?;
        let contents = if kind == FileType::Symlink {
            fs::read_link(file).ok().map(|target| bytes(&target).to_vec())
        } else {
            probe::read(&file, MAX_HASHED)
        };
        Some(contents.is_none_or(|contents| !has_hash(&contents, index.id(entry))))
    }

    fn status(&mut self, name: &'a [u8]) -> Option<Stat> {
        let (folder, last) = name.split_at(name.len() - last_name(name).len());
        if self.folder.as_ref().is_none_or(|(known, _)| *known != folder) {
            let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
            self.folder = Some((folder, rustix::fs::open(self.path(folder), flags, Mode::empty()).ok()));
        }
        match &self.folder {
            Some((_, Some(handle))) => rustix::fs::statat(handle, last, AtFlags::SYMLINK_NOFOLLOW).ok(),
            _ => rustix::fs::lstat(self.path(name)).ok(),
        }
    }

    fn path(&self, name: &[u8]) -> PathBuf {
        self.index.top().as_path().join(path_of(name))
    }
}
