//! A bounded walk of the names below a folder.

mod git_ignores;
mod ignores;
mod listing;
mod search;

use std::cell::Cell;
use std::ffi::OsStr;
use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub use self::ignores::IgnoreFiles;
use self::ignores::Ignores;
pub(crate) use self::listing::Listing;
pub(crate) use self::search::Next;
use self::search::Search;
use crate::cache::FileCache;
use crate::path::ResolvedPath;
use crate::probe::FileKind;
use crate::raw::{bytes, path_of};
use crate::resolve::{Resolution, ResolveError};

/// How a program descends a folder. By default it sees every name and follows no link.
///
/// A walk that proves large lists its folders on several threads. What it finds, and in which order, stays the same.
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    root: &'a Resolution,
    follow_links: bool,
    skip_hidden: bool,
    ignore_files: Option<IgnoreFiles>,
    take_ignored: bool,
    shared_ignore_files: &'a [PathBuf],
    home: Option<&'a ResolvedPath>,
    max_depth: usize,
    budget: usize,
    meter: Option<&'a Cell<usize>>,
    filter: &'a dyn Fn(&WalkEntry<'_>) -> WalkChoice,
    filter_rules: usize,
    cache: Option<&'a FileCache>,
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
    name: &'a [u8],
}

impl WalkEntry<'_> {
    /// The last component.
    pub fn name(&self) -> &OsStr {
        path_of(self.name).as_os_str()
    }

    /// Whether the walk came here through a link.
    pub(crate) fn is_elsewhere(&self) -> bool {
        !std::ptr::eq(self.real, self.path) && bytes(self.real) != bytes(self.path)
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
    pub const DEFAULT_BUDGET: usize = 2_000_000;

    /// A walk below `root`. It finds nothing unless that is a folder.
    pub fn new(root: &'a Resolution) -> Self {
        Self {
            root,
            follow_links: false,
            skip_hidden: false,
            ignore_files: None,
            take_ignored: false,
            shared_ignore_files: &[],
            home: None,
            max_depth: usize::MAX,
            budget: Self::DEFAULT_BUDGET,
            meter: None,
            filter: &|_| WalkChoice::Keep,
            filter_rules: 0,
            cache: None,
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

    /// The home of the user whose global git ignore file is honoured, as `rg` and `fd` do.
    pub fn home(self, home: Option<&'a ResolvedPath>) -> Self {
        Self { home, ..self }
    }

    /// The files that may decide what `rg` and `fd` ignore everywhere for the user whose home is `home`.
    pub fn global_ignore_sources(home: &ResolvedPath) -> impl Iterator<Item = PathBuf> + use<> {
        git_ignores::user_settings(home).into_iter().chain([git_ignores::global(home).path])
    }

    /// The greatest [depth](WalkEntry::depth) to reach.
    pub fn max_depth(self, max_depth: usize) -> Self {
        Self { max_depth, ..self }
    }

    /// How many names to look at before giving up. A name from the [cache](Self::cache) counts for a sixteenth.
    pub fn budget(self, budget: usize) -> Self {
        Self { budget, ..self }
    }

    /// The program's own filter, which is asked about folders and files alike.
    pub fn filter(self, filter: &'a dyn Fn(&WalkEntry<'_>) -> WalkChoice) -> Self {
        Self { filter, ..self }
    }

    /// How many rules the filter tries on a name. Sixteen tries count as one name against the budget.
    pub fn filter_rules(self, filter_rules: usize) -> Self {
        Self { filter_rules, ..self }
    }

    /// Where to add up how much of the budget is used.
    pub fn meter(self, meter: &'a Cell<usize>) -> Self {
        Self { meter: Some(meter), ..self }
    }

    /// Where the folders are kept that this walk lists, and are found that earlier ones have.
    pub fn cache(self, cache: &'a FileCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Shows `visitor` each name, a folder before its contents, until it breaks.
    ///
    /// # Errors
    /// If the budget runs out, or part of the tree cannot be seen. A folder that this user may not
    /// open is passed over, as the program would pass over it.
    pub fn visit(&self, visitor: impl FnMut(&WalkEntry<'_>) -> ControlFlow<()>) -> Result<(), WalkError> {
        self.visit_where(|_| true, visitor)
    }

    /// As [`visit`](Self::visit), for the names that are wanted. That test comes first, so other files cost next to
    /// nothing.
    ///
    /// # Errors
    /// As [`visit`](Self::visit).
    pub fn visit_where(
        &self,
        is_wanted: impl FnMut(&WalkEntry<'_>) -> bool,
        mut visitor: impl FnMut(&WalkEntry<'_>) -> ControlFlow<()>,
    ) -> Result<(), WalkError> {
        let report = |found: &WalkEntry<'_>, ()| if visitor(found).is_break() { Next::Stop } else { Next::Descend };
        self.search(is_wanted, |_| Some(()), report)
    }

    /// Whether the ignore files leave out the root itself, or a folder between it and `top`.
    pub(crate) fn ignores_root(&self, top: &Path) -> bool {
        let (nothing, root) = (FileCache::default(), self.root.path().as_path());
        let Some(mut ignores) = Ignores::of(self, &nothing) else { return false };
        let mut below_top = root.ancestors().take_while(|path| *path != top);
        below_top.any(|path| ignores.leaves_out(path, if path == root { self.root.kind() } else { FileKind::Folder }))
    }

    pub(crate) fn cache_in_use(&self) -> Option<&'a FileCache> {
        self.cache
    }

    pub(crate) fn root(&self) -> &'a Resolution {
        self.root
    }

    /// Reports the names that `select` picks among the candidates. The tests run from the cheapest to the dearest:
    /// `is_candidate`, the filter, `select`, the ignore files. Those are slow to compile, so other folders are tried
    /// against them only once the tree proves large enough for pruning to pay.
    pub(crate) fn search<T>(
        &self,
        is_candidate: impl FnMut(&WalkEntry<'_>) -> bool,
        select: impl FnMut(&WalkEntry<'_>) -> Option<T>,
        report: impl FnMut(&WalkEntry<'_>, T) -> Next,
    ) -> Result<(), WalkError> {
        if self.root.kind() != FileKind::Folder || self.max_depth == 0 {
            return Ok(());
        }
        Search::run(self, self.cache.unwrap_or(&FileCache::default()), is_candidate, select, report)
    }
}

impl fmt::Debug for Walk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Walk").field("root", self.root.path()).finish_non_exhaustive()
    }
}
