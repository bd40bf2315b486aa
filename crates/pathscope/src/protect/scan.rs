//! What a recursive access would reach.

use std::path::{Path, PathBuf};

use super::{Access, Hit, Protection, Snapshot, strictest};
use crate::path::ResolvedPath;
use crate::probe::Kind;
use crate::project::Indexes;
use crate::resolve::Resolution;
use crate::walk::{Found, Next, Walk, WalkError};

/// What a walk reaches that needs a second look.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reach {
    /// The protected files and folders, by the paths that the walk took to them, in order of
    /// path. Nothing below a denied folder is listed.
    pub protected: Vec<Hit>,
    /// Each followed link that leads out of both the walk's root and the project, with its target.
    pub escapes: Vec<(PathBuf, ResolvedPath)>,
}

impl Snapshot<'_> {
    /// Walks the names below a root, for what `access` to each of them would reach.
    ///
    /// The root itself is for [`check`](Self::check). An environment or key file that git tracks is left
    /// out: it is a secret only when a request names it. [`Access::List`] reaches only folders.
    ///
    /// # Errors
    /// As [`Walk::visit`].
    pub fn scan(&self, walk: &Walk<'_>, access: Access) -> Result<Reach, WalkError> {
        let mut reach = Reach::default();
        let mut indexes = Indexes::new();
        let select = |found: &Found<'_>| {
            let hit = self.reached(walk.root(), found, access);
            let escape = found.target.filter(|target| self.is_outside(walk.root(), target));
            (hit.is_some() || escape.is_some()).then(|| (hit, escape.map(|target| target.path().clone())))
        };
        walk.search(select, |found, (hit, escape)| {
            reach.escapes.extend(escape.map(|target| (found.path.to_owned(), target)));
            let Some(hit) = hit else { return Next::Descend };
            if hit.entry.category.yields_to_tracking() && self.is_tracked(found.real, &mut indexes) {
                return Next::Descend;
            }
            let next = if hit.protection() == Protection::OwnGrant { Next::Descend } else { Next::Prune };
            reach.protected.push(Hit { path: found.path.to_owned(), ..hit });
            next
        })?;
        reach.protected.sort_by(|a, b| a.path.cmp(&b.path));
        reach.escapes.sort();
        Ok(reach)
    }

    fn reached(&self, root: &Resolution, found: &Found<'_>, access: Access) -> Option<Hit> {
        let is_touched = match access {
            Access::List => found.kind == Kind::Folder,
            Access::Read => !matches!(found.kind, Kind::Link | Kind::Missing),
            Access::Write | Access::Delete => true,
        };
        if !is_touched {
            return None;
        }
        let by_name = |name: &Path| self.by_name(name, found.kind, access);
        let is_elsewhere = found.real.as_os_str() != found.path.as_os_str();
        let direct = [
            by_name(found.path),
            is_elsewhere.then(|| by_name(found.real)).flatten(),
            self.by_place(found.real, found.kind, access),
        ];
        let through_root = root.names().skip(1).filter_map(|name| by_name(&name.join(found.relative)));
        let through_target = found.target.into_iter().flat_map(Resolution::names).filter_map(by_name);
        strictest(direct.into_iter().flatten().chain(through_root).chain(through_target))
    }

    fn is_outside(&self, root: &Resolution, target: &Resolution) -> bool {
        target.kind() != Kind::Missing
            && !root.path().contains(target.path())
            && !self.project.is_some_and(|project| project.contains(target.path()))
    }

    fn is_tracked(&self, real: &Path, indexes: &mut Indexes) -> bool {
        self.project.is_some_and(|project| project.is_committed_in(&ResolvedPath::proven(real), indexes))
    }
}
