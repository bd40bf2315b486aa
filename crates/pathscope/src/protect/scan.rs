//! What a recursive access would reach.

use std::path::{Path, PathBuf};

use super::{FileAccess, ProtectedHit, Protection, Snapshot, strictest};
use crate::cache::FileCache;
use crate::path::ResolvedPath;
use crate::probe::FileKind;
use crate::resolve::Resolution;
use crate::walk::{Next, Walk, WalkEntry, WalkError};

/// What a walk reaches that needs a second look.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ScanReport {
    /// The protected files and folders, by the paths that the walk took to them, in order of
    /// path. Nothing below a denied folder is listed.
    pub protected: Vec<ProtectedHit>,
    /// Each followed link that leads out of the walk's root, with its target, in order of path.
    pub escapes: Vec<(PathBuf, Resolution)>,
}

impl Snapshot<'_> {
    /// Walks the names below a root, for what `access` to each of them would reach.
    ///
    /// The root itself is for [`check`](Self::check). An environment or key file that is committed is left
    /// out: it is a secret only when a request names it. [`FileAccess::List`] reaches only folders.
    ///
    /// # Errors
    /// As [`Walk::visit`].
    pub fn scan(&self, walk: &Walk<'_>, access: FileAccess) -> Result<ScanReport, WalkError> {
        let mut reach = ScanReport::default();
        let own_cache = FileCache::default();
        let cache = walk.cache_in_use().or(self.cache).unwrap_or(&own_cache);
        let mut sieve = self.sieve(walk.root(), access);
        let select = |found: &WalkEntry<'_>| {
            let hit = self.reached(walk.root(), found, access);
            let escape = found
                .target
                .filter(|target| target.kind() != FileKind::Missing && !walk.root().path().contains(target.path()));
            (hit.is_some() || escape.is_some()).then(|| (hit, escape.cloned()))
        };
        walk.cache(cache).search(
            |found| sieve.passes_entry(found),
            select,
            |found, (hit, escape)| {
                reach.escapes.extend(escape.map(|target| (found.path.to_owned(), target)));
                let Some(hit) = hit else { return Next::Descend };
                if hit.entry.category.yields_to_tracking()
                    && !self.counts_committed
                    && self.is_committed(found.real, cache)
                {
                    return Next::Descend;
                }
                let next = if hit.protection() == Protection::OwnGrant { Next::Descend } else { Next::Prune };
                reach.protected.push(ProtectedHit { path: found.path.to_owned(), ..hit });
                next
            },
        )?;
        reach.protected.sort_by(|a, b| a.path.cmp(&b.path));
        reach.escapes.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(reach)
    }

    fn reached(&self, root: &Resolution, found: &WalkEntry<'_>, access: FileAccess) -> Option<ProtectedHit> {
        let is_touched = match access {
            FileAccess::List => found.kind == FileKind::Folder,
            FileAccess::Read => !matches!(found.kind, FileKind::Link | FileKind::Missing),
            FileAccess::Write | FileAccess::Delete => true,
        };
        if !is_touched {
            return None;
        }
        let by_name = |name: &Path| self.by_name(name, found.kind, access);
        let direct = [
            by_name(found.path),
            found.is_elsewhere().then(|| by_name(found.real)).flatten(),
            self.by_place(found.real, found.kind, access),
        ];
        let through_root = root.names().skip(1).filter_map(|name| by_name(&name.join(found.relative)));
        let through_target = found.target.into_iter().flat_map(Resolution::names).filter_map(by_name);
        strictest(direct.into_iter().flatten().chain(through_root).chain(through_target))
    }

    fn is_committed(&self, real: &Path, cache: &FileCache) -> bool {
        let path = ResolvedPath::proven(real);
        self.project.and_then(|project| cache.work_tree_at(project, &path)).is_some_and(|tree| tree.is_committed(&path))
    }
}
