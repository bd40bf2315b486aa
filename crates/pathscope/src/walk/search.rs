//! A walk under way.
//!
//! Other threads only list folders. One thread decides which to enter and looks at their names, in an order that
//! depends on the tree alone. So neither the timing nor the number of threads can change what a walk finds.

use std::cell::Cell;
use std::iter;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::ignores::Ignores;
use super::listing::{Listing, is_out_of_reach};
use super::{Walk, WalkChoice, WalkEntry, WalkError};
use crate::cache::FileCache;
use crate::parallel;
use crate::path::ResolvedPath;
use crate::probe::{FileKind, PATH_MAX};
use crate::raw::{bytes, path_of};
use crate::resolve::{FinalLink, Resolution, ResolveError};

/// After this many names, ignored folders are pruned.
const PRUNE_AFTER: usize = 300;
/// After this many names, a walk has proved large enough to pay for threads.
const THREADS_AFTER: usize = 2000;
/// How many folders are listed at once, and how many of them a thread takes at a time.
const BATCH: usize = 4096;
const CHUNK: usize = 32;
/// Only links can lead deeper than this.
const MAX_DEPTH: usize = PATH_MAX / 2;

/// What a name from the disk costs. To look at a cached name, or to try one rule on it, costs 1.
const FRESH_NAME: usize = 16;

/// What to do after a name has been reported.
#[derive(PartialEq)]
pub(crate) enum Next {
    Descend,
    Prune,
    Stop,
}

struct Folder {
    real: ResolvedPath,
    /// The path that the walk took, if that went through a link.
    detour: Option<Box<Path>>,
    depth: usize,
    parent: Option<Rc<Folder>>,
    /// Whether the filter overrode the ignore files.
    forced: bool,
    /// Whether the ignore files leave out this folder or one above it, once that has been asked.
    is_ignored: Cell<Option<bool>>,
}

/// Where the names of a folder come from.
enum Names {
    Cached(Rc<Listing>),
    ReadAhead(Listing),
    Unread,
}

pub(super) struct Search<'a, C, S, R> {
    walk: &'a Walk<'a>,
    cache: &'a FileCache,
    is_candidate: C,
    select: S,
    report: R,
    ignores: Option<Ignores<'a>>,
    pending: Vec<Rc<Folder>>,
    scratch: Listing,
    seen: usize,
    spent: usize,
}

impl<'a, T, C, S, R> Search<'a, C, S, R>
where
    C: FnMut(&WalkEntry<'_>) -> bool,
    S: FnMut(&WalkEntry<'_>) -> Option<T>,
    R: FnMut(&WalkEntry<'_>, T) -> Next,
{
    pub(super) fn run(
        walk: &'a Walk<'a>,
        cache: &'a FileCache,
        is_candidate: C,
        select: S,
        report: R,
    ) -> Result<(), WalkError> {
        let real = walk.root.path().clone();
        let root = Folder { real, detour: None, depth: 0, parent: None, forced: false, is_ignored: Some(false).into() };
        let (ignores, pending, scratch) = (Ignores::of(walk, cache), vec![Rc::new(root)], Listing::default());
        let mut search =
            Self { walk, cache, is_candidate, select, report, ignores, pending, scratch, seen: 0, spent: 0 };
        let outcome = search.finish();
        if let Some(meter) = walk.meter {
            meter.set(meter.get() + search.spent.div_ceil(FRESH_NAME));
        }
        outcome
    }

    fn finish(&mut self) -> Result<(), WalkError> {
        let (mut batch, mut path) = (Vec::new(), Vec::new());
        while !self.pending.is_empty() {
            let size = if self.seen > THREADS_AFTER { BATCH } else { 1 };
            while batch.len() < size
                && let Some(folder) = self.pending.pop()
            {
                if self.enters(&folder) {
                    let names = self.cache.listing(folder.real.as_path()).map_or(Names::Unread, Names::Cached);
                    batch.push((folder, names));
                }
            }
            if batch.len() > CHUNK {
                self.read_ahead(&mut batch);
            }
            for (folder, names) in batch.drain(..) {
                if self.look_through(&folder, names, &mut path)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn enters(&mut self, folder: &Folder) -> bool {
        let is_loop = self.walk.follow_links && folder.and_above().skip(1).any(|above| above.real == folder.real);
        !(is_loop || self.seen > PRUNE_AFTER && self.is_ignored_folder(folder))
    }

    /// Lists the unread folders on several threads, as far as the budget could pay for their names.
    fn read_ahead(&self, batch: &mut [(Rc<Folder>, Names)]) {
        let unread = batch.iter_mut().filter(|(_, names)| matches!(names, Names::Unread));
        let (folders, slots): (Vec<_>, Vec<_>) = unread.map(|(folder, names)| (folder.real.as_path(), names)).unzip();
        let (limit, total) = (self.names_left(), AtomicUsize::new(0));
        let listings = parallel::map_chunks(&folders, CHUNK, |folders| {
            let mut scratch = Listing::default();
            let read = |folder: &&Path| {
                let listing = (total.load(Ordering::Relaxed) <= limit).then(|| scratch.read(folder, limit))?;
                total.fetch_add(listing.as_ref().map_or(0, Listing::len), Ordering::Relaxed);
                // What failed here, perhaps for lack of descriptors while all threads held one, is tried again alone.
                listing.ok()
            };
            folders.iter().map(read).collect::<Vec<_>>()
        });
        for (slot, listing) in slots.into_iter().zip(listings.into_iter().flatten()) {
            *slot = listing.map_or(Names::Unread, Names::ReadAhead);
        }
    }

    /// The names in `folder`, and what each costs.
    fn names_in(&mut self, folder: &Path, names: Names) -> Result<(Rc<Listing>, usize), WalkError> {
        let limit = self.names_left();
        let listing = Rc::new(match names {
            Names::Cached(listing) => {
                self.spent += FRESH_NAME;
                return Ok((listing, 1));
            }
            Names::ReadAhead(listing) => listing,
            Names::Unread => self
                .scratch
                .read(folder, limit)
                .map_err(|error| ResolveError::Unreadable(folder.to_owned(), error.kind()))?,
        });
        // A longer listing may have been cut short. It uses up the budget before its end is reached.
        if listing.len() <= limit {
            self.cache.keep(folder, Rc::clone(&listing));
        }
        Ok((listing, FRESH_NAME))
    }

    /// Considers each name in `folder`. Their paths are put together in `path`.
    fn look_through(
        &mut self,
        folder: &Rc<Folder>,
        names: Names,
        path: &mut Vec<u8>,
    ) -> Result<ControlFlow<()>, WalkError> {
        if folder.depth > MAX_DEPTH {
            return Err(ResolveError::TooLong.into());
        }
        let (listing, cost) = self.names_in(folder.real.as_path(), names)?;
        let allowed = self.walk.budget.saturating_mul(FRESH_NAME);
        let root_len = without_final_slash(self.walk.root.path().as_path()).len();
        path.clear();
        path.extend_from_slice(without_final_slash(folder.path()));
        path.push(b'/');
        let name_start = path.len();
        for (name, kind) in listing.iter() {
            self.seen += 1;
            self.spent += cost;
            if self.spent > allowed {
                return Err(WalkError::Exhausted(self.walk.budget));
            }
            path.truncate(name_start);
            path.extend_from_slice(name);
            let mut found = WalkEntry {
                path: path_of(path),
                relative: path_of(&path[root_len + 1..]),
                kind,
                depth: folder.depth + 1,
                target: None,
                real: path_of(path),
                name,
            };
            let (target, elsewhere);
            if kind == FileKind::Link && self.walk.follow_links {
                target = follow(&folder.real, path_of(name))?;
                found.target = target.as_ref();
            }
            if let Some(target) = found.target {
                (found.kind, found.real) = (target.kind(), target.path().as_path());
            } else if folder.detour.is_some() {
                elsewhere = folder.real.as_path().join(path_of(name));
                found.real = &elsewhere;
            }
            let is_candidate = (self.is_candidate)(&found);
            if (is_candidate || found.kind == FileKind::Folder)
                && self.consider(folder, &found, is_candidate) == Next::Stop
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn consider(&mut self, folder: &Rc<Folder>, found: &WalkEntry<'_>, is_candidate: bool) -> Next {
        self.spent += self.walk.filter_rules;
        let forced = match (self.walk.filter)(found) {
            WalkChoice::Skip => return Next::Prune,
            WalkChoice::SkipUnlessLetIn if !self.is_let_in(found) => return Next::Prune,
            choice => choice == WalkChoice::Force,
        };
        let is_folder = found.kind == FileKind::Folder;
        let selected = if is_candidate { (self.select)(found) } else { None };
        if (selected.is_none() && !is_folder) || (!forced && self.is_hidden(found)) {
            return Next::Prune;
        }
        let next = match selected {
            None => Next::Descend,
            Some(_) if self.is_ignored_folder(folder) || (!forced && self.is_ignored(found.path, found.kind)) => {
                Next::Prune
            }
            Some(selected) => (self.report)(found, selected),
        };
        if next == Next::Descend && is_folder && found.depth < self.walk.max_depth {
            self.pending.push(Rc::new(Folder {
                real: ResolvedPath::proven(found.real),
                detour: found.is_elsewhere().then(|| found.path.into()),
                depth: found.depth,
                parent: Some(Rc::clone(folder)),
                forced,
                is_ignored: Cell::new(None),
            }));
        }
        next
    }

    fn names_left(&self) -> usize {
        self.walk.budget.saturating_sub(self.spent / FRESH_NAME)
    }

    fn is_hidden(&mut self, found: &WalkEntry<'_>) -> bool {
        self.walk.skip_hidden && found.name.starts_with(b".") && !self.is_let_in(found)
    }

    fn is_let_in(&mut self, found: &WalkEntry<'_>) -> bool {
        self.ignores.as_mut().is_some_and(|rules| rules.lets_in(found.path, found.kind))
    }

    fn is_ignored(&mut self, path: &Path, kind: FileKind) -> bool {
        !self.walk.take_ignored && self.ignores.as_mut().is_some_and(|rules| rules.leaves_out(path, kind))
    }

    fn is_ignored_folder(&mut self, folder: &Folder) -> bool {
        if let Some(known) = folder.is_ignored.get() {
            return known;
        }
        let is_ignored = folder.parent.as_ref().is_some_and(|parent| self.is_ignored_folder(parent))
            || !folder.forced && self.is_ignored(folder.path(), FileKind::Folder);
        folder.is_ignored.set(Some(is_ignored));
        is_ignored
    }
}

impl Folder {
    /// The root, then the names that the walk took.
    fn path(&self) -> &Path {
        self.detour.as_deref().unwrap_or(self.real.as_path())
    }

    fn and_above(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |folder| folder.parent.as_deref())
    }
}

/// Only the root of the file system has one.
fn without_final_slash(folder: &Path) -> &[u8] {
    bytes(folder).strip_suffix(b"/").unwrap_or(bytes(folder))
}

/// Where a link leads, unless no program could follow it.
fn follow(folder: &ResolvedPath, name: &Path) -> Result<Option<Resolution>, ResolveError> {
    match folder.resolve(name, FinalLink::Follow) {
        Err(ResolveError::Loop(_) | ResolveError::NotAFolder(_)) => Ok(None),
        Err(ResolveError::Unreadable(_, cause)) if is_out_of_reach(cause) => Ok(None),
        target => target.map(Some),
    }
}
