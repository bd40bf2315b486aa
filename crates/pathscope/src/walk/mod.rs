//! A bounded walk of the names below a folder.

mod ignores;

use std::ffi::OsStr;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

pub use self::ignores::IgnoreFiles;
use self::ignores::Ignores;
use crate::case::LetterCase;
use crate::path::ResolvedPath;
use crate::probe::FileKind;
use crate::raw::{bytes, last_name, path_of};
use crate::resolve::{FinalLink, Resolution, ResolveError};

/// How a program descends a folder. By default it sees every name and follows no link.
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    root: &'a Resolution,
    follow_links: bool,
    skip_hidden: bool,
    ignore_files: Option<IgnoreFiles>,
    take_ignored: bool,
    shared_ignore_files: &'a [PathBuf],
    max_depth: usize,
    budget: usize,
    filter: &'a dyn Fn(&WalkEntry<'_>) -> WalkChoice,
}

/// What a program's own filter makes of a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WalkChoice {
    /// Leave it out, with all that is below it.
    Skip,
    /// Leave it out, unless a `!` line of an ignore file names it.
    SkipUnlessLetIn,
    /// Take it, unless it is hidden or ignored.
    Keep,
    /// Take it even if it is hidden or ignored, as `rg --glob` does and `rg --type` may.
    Force,
}

/// A name below the root of a walk.
#[derive(Debug, Clone, Copy)]
pub struct WalkEntry<'a> {
    /// The root, then the names that the walk took.
    pub path: &'a Path,
    /// The part of `path` below the root.
    pub relative: &'a Path,
    /// What is there, behind the link if the walk follows links.
    pub kind: FileKind,
    /// 1 for the root's own entries.
    pub depth: usize,
    /// Where the name leads, if it is a link that the walk follows.
    pub target: Option<&'a Resolution>,
    /// Where it really is.
    pub(crate) real: &'a Path,
}

impl WalkEntry<'_> {
    /// The last component.
    pub fn name(&self) -> &OsStr {
        path_of(last_name(bytes(self.path))).as_os_str()
    }
}

/// Why a walk could not see all that the program would.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum WalkError {
    /// There are more names than the budget.
    #[error("the folder holds more than the limit of {0} names")]
    Exhausted(usize),
    /// A folder cannot be listed, or there is no telling where a link leads.
    #[error(transparent)]
    Unresolved(#[from] ResolveError),
}

impl<'a> Walk<'a> {
    /// How many names a walk looks at, unless it is given another [budget](Self::budget).
    pub const DEFAULT_BUDGET: usize = 1_000_000;

    /// A walk below `root`. It finds nothing unless that is a folder.
    pub fn new(root: &'a Resolution) -> Self {
        Self {
            root,
            follow_links: false,
            skip_hidden: false,
            ignore_files: None,
            take_ignored: false,
            shared_ignore_files: &[],
            max_depth: usize::MAX,
            budget: Self::DEFAULT_BUDGET,
            filter: &|_| WalkChoice::Keep,
        }
    }

    /// Whether links below the root are followed.
    pub fn follow_links(self, follow_links: bool) -> Self {
        Self { follow_links, ..self }
    }

    /// Whether names that start with a dot are left out, unless an ignore file lets them in.
    pub fn skip_hidden(self, skip_hidden: bool) -> Self {
        Self { skip_hidden, ..self }
    }

    /// Which ignore files are honoured.
    pub fn ignore_files(self, ignore_files: Option<IgnoreFiles>) -> Self {
        Self { ignore_files, ..self }
    }

    /// Whether what the ignore files leave out is taken all the same, so that only their `!` lines count.
    pub fn take_ignored(self, take_ignored: bool) -> Self {
        Self { take_ignored, ..self }
    }

    /// Git's ignore files that lie outside the work tree, the strongest first. They hold from the top of a repository.
    pub(crate) fn shared_ignore_files(self, shared_ignore_files: &'a [PathBuf]) -> Self {
        Self { shared_ignore_files, ..self }
    }

    /// The greatest [depth](WalkEntry::depth) to reach.
    pub fn max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// How many names to look at before giving up.
    pub fn budget(self, budget: usize) -> Self {
        Self { budget, ..self }
    }

    /// The program's own filter, which is asked about folders and files alike.
    pub fn filter(self, filter: &'a dyn Fn(&WalkEntry<'_>) -> WalkChoice) -> Self {
        Self { filter, ..self }
    }

    /// Shows `visitor` each name, a folder before its contents, until it breaks.
    ///
    /// # Errors
    /// If the budget runs out, or part of the tree cannot be seen. A folder that this user may not
    /// open is passed over, as the program would pass over it.
    pub fn visit(&self, mut visitor: impl FnMut(&WalkEntry<'_>) -> ControlFlow<()>) -> Result<(), WalkError> {
        self.search(|_| Some(()), |found, ()| if visitor(found).is_break() { Next::Stop } else { Next::Descend })
    }

    /// Whether the ignore files leave out the root itself, or a folder between it and `top`.
    pub(crate) fn ignores_root(&self, top: &Path) -> bool {
        let (Some(files), root) = (self.ignore_files, self.root.path().as_path()) else { return false };
        let mut ignores = Ignores::new(files, root, self.shared_ignore_files);
        let mut below_top = root.ancestors().take_while(|path| *path != top);
        below_top.any(|path| ignores.leaves_out(path, if path == root { self.root.kind() } else { FileKind::Folder }))
    }

    pub(crate) fn root(&self) -> &'a Resolution {
        self.root
    }

    /// Reports the names that `select` picks. Ignore files are slow to compile, so they are
    /// consulted only for those names, until the tree proves large enough for pruning to pay.
    pub(crate) fn search<T>(
        &self,
        select: impl FnMut(&WalkEntry<'_>) -> Option<T>,
        report: impl FnMut(&WalkEntry<'_>, T) -> Next,
    ) -> Result<(), WalkError> {
        if self.root.kind() != FileKind::Folder || self.max_depth == 0 {
            return Ok(());
        }
        let root = self.root.path();
        let mut search = Search {
            walk: self,
            select,
            report,
            ignores: self.ignore_files.map(|files| Ignores::new(files, root.as_path(), self.shared_ignore_files)),
            pending: vec![Folder { path: root.as_path().to_owned(), real: root.clone(), depth: 0, forced: false }],
            above: Vec::new(),
            seen: 0,
        };
        while let Some(folder) = search.pending.pop() {
            if search.list(folder)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Walk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Walk").field("root", self.root.path()).finish_non_exhaustive()
    }
}

/// What to do after a name has been reported.
#[derive(PartialEq)]
pub(crate) enum Next {
    Descend,
    Prune,
    Stop,
}

/// After this many names, ignored folders are pruned.
const PRUNE_AFTER: usize = 300;

struct Folder {
    path: PathBuf,
    real: ResolvedPath,
    depth: usize,
    /// Whether the filter overrode the ignore files.
    forced: bool,
}

struct Search<'a, S, R> {
    walk: &'a Walk<'a>,
    select: S,
    report: R,
    ignores: Option<Ignores>,
    pending: Vec<Folder>,
    /// The folder being listed and those above it, from the root down.
    above: Vec<Folder>,
    seen: usize,
}

impl<T, S, R> Search<'_, S, R>
where
    S: FnMut(&WalkEntry<'_>) -> Option<T>,
    R: FnMut(&WalkEntry<'_>, T) -> Next,
{
    fn list(&mut self, folder: Folder) -> Result<ControlFlow<()>, WalkError> {
        self.above.truncate(folder.depth);
        if self.walk.follow_links && self.above.iter().any(|above| above.real == folder.real) {
            return Ok(ControlFlow::Continue(()));
        }
        let (mut path, parent) = (folder.path.clone(), folder.real.clone());
        self.above.push(folder);
        if self.seen > PRUNE_AFTER && self.is_in_ignored_folder() {
            return Ok(ControlFlow::Continue(()));
        }
        let unreadable = |error: io::Error| ResolveError::Unreadable(parent.as_path().to_owned(), error.kind());
        let entries = match fs::read_dir(&parent) {
            Err(error) if is_out_of_reach(error.kind()) => return Ok(ControlFlow::Continue(())),
            entries => entries.map_err(unreadable)?,
        };
        let mut real = parent.as_path().to_owned();
        for entry in entries {
            self.seen += 1;
            if self.seen > self.walk.budget {
                return Err(WalkError::Exhausted(self.walk.budget));
            }
            let entry = entry.map_err(unreadable)?;
            let (name, kind) = (entry.file_name(), kind_of(entry.file_type().map_err(unreadable)?));
            let target = if kind == FileKind::Link && self.walk.follow_links { follow(&parent, &name)? } else { None };
            path.push(&name);
            real.push(&name);
            let found = WalkEntry {
                path: &path,
                relative: LetterCase::Exact.relative(self.walk.root.path().as_path(), &path).unwrap_or(&path),
                kind: target.as_ref().map_or(kind, Resolution::kind),
                depth: self.above.len(),
                target: target.as_ref(),
                real: target.as_ref().map_or(&real, |target| target.path().as_path()),
            };
            if self.consider(&found) == Next::Stop {
                return Ok(ControlFlow::Break(()));
            }
            path.pop();
            real.pop();
        }
        Ok(ControlFlow::Continue(()))
    }

    fn consider(&mut self, found: &WalkEntry<'_>) -> Next {
        let forced = match (self.walk.filter)(found) {
            WalkChoice::Skip => return Next::Prune,
            WalkChoice::SkipUnlessLetIn if !self.is_let_in(found) => return Next::Prune,
            choice => choice == WalkChoice::Force,
        };
        let is_folder = found.kind == FileKind::Folder;
        let selected = (self.select)(found);
        if (selected.is_none() && !is_folder) || (!forced && self.is_hidden(found)) {
            return Next::Prune;
        }
        let next = match selected {
            None => Next::Descend,
            Some(_) if self.is_in_ignored_folder() || (!forced && self.is_ignored(found)) => Next::Prune,
            Some(selected) => (self.report)(found, selected),
        };
        if next == Next::Descend && is_folder && found.depth < self.walk.max_depth {
            let real = ResolvedPath::proven(found.real);
            self.pending.push(Folder { path: found.path.to_owned(), real, depth: found.depth, forced });
        }
        next
    }

    fn is_hidden(&mut self, found: &WalkEntry<'_>) -> bool {
        self.walk.skip_hidden && found.name().as_encoded_bytes().starts_with(b".") && !self.is_let_in(found)
    }

    fn is_let_in(&mut self, found: &WalkEntry<'_>) -> bool {
        self.ignores.as_mut().is_some_and(|rules| rules.lets_in(found.path, found.kind))
    }

    fn is_ignored(&mut self, found: &WalkEntry<'_>) -> bool {
        !self.walk.take_ignored && self.ignores.as_mut().is_some_and(|rules| rules.leaves_out(found.path, found.kind))
    }

    fn is_in_ignored_folder(&mut self) -> bool {
        let Some(rules) = self.ignores.as_mut().filter(|_| !self.walk.take_ignored) else { return false };
        self.above[1..].iter().any(|folder| !folder.forced && rules.leaves_out_folder(&folder.path))
    }
}

/// Where a link leads, unless no program could follow it.
fn follow(folder: &ResolvedPath, name: &OsStr) -> Result<Option<Resolution>, ResolveError> {
    match folder.resolve(name, FinalLink::Follow) {
        Err(ResolveError::Loop(_) | ResolveError::NotAFolder(_)) => Ok(None),
        Err(ResolveError::Unreadable(_, cause)) if is_out_of_reach(cause) => Ok(None),
        target => target.map(Some),
    }
}

fn is_out_of_reach(cause: io::ErrorKind) -> bool {
    matches!(cause, io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound)
}

fn kind_of(file_type: fs::FileType) -> FileKind {
    match file_type {
        _ if file_type.is_file() => FileKind::File,
        _ if file_type.is_dir() => FileKind::Folder,
        _ if file_type.is_symlink() => FileKind::Link,
        _ => FileKind::Other,
    }
}
