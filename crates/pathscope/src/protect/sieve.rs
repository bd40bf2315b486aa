//! A quick test that rules out most paths of a large tree.
//!
//! A path is protected either by its own last name, or because of a folder above it. So each entry and each link's target
//! gives one fragment that the deciding name must hold, and one search looks for all of them.

use std::collections::BTreeSet;
use std::path::Path;

use super::fragments::{self, Fragments};
use super::{FileAccess, Snapshot};
use crate::case::LetterCase;
use crate::raw::{bytes, join, last_name, parent};
use crate::resolve::Resolution;
use crate::walk::WalkEntry;

/// To set up the search takes about as long as checking this many paths in full.
const SET_UP_AFTER: usize = 2000;

/// Tells which of many paths below one folder deserve a full check. It is quickest if those of a folder come together.
#[derive(Debug)]
pub struct Sieve<'a, 's> {
    snapshot: &'a Snapshot<'s>,
    access: FileAccess,
    root: &'a Resolution,
    asked: usize,
    /// `None` while every path passes: for the first few, and for good if some entry could match any name.
    mesh: Option<&'a Mesh>,
    at_root: Exposure,
    /// The folder of the last path.
    folder: (Vec<u8>, Exposure),
    scratch: Vec<u8>,
}

/// Which names in a folder may be protected.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exposure {
    /// Those that are [telling](Mesh::telling) anywhere.
    Usual,
    /// Those, and the [endings](Mesh::endings) of longer patterns.
    Near,
    /// All.
    Open,
}

#[derive(Debug)]
pub(super) struct Mesh {
    /// For each name that can make a path protected, or change the exposure of a folder.
    telling: Fragments,
    /// For `secrets` in `secrets/*`, where wildcards alone follow.
    opening: Fragments,
    /// For `config` and for `*.json` in `config/*.json`. The second is far too common to be telling.
    leading: Fragments,
    endings: Fragments,
}

impl<'s> Snapshot<'s> {
    /// A sieve for the paths below `root` that `access` may be protected against.
    pub fn sieve<'a>(&'a self, root: &'a Resolution, access: FileAccess) -> Sieve<'a, 's> {
        let (at_root, folder) = (Exposure::Open, (Vec::new(), Exposure::Open));
        Sieve { snapshot: self, access, root, asked: 0, mesh: None, at_root, folder, scratch: Vec::new() }
    }
}

impl Sieve<'_, '_> {
    /// Whether `path`, which is clean and absolute, may be protected. If not, [`Snapshot::check_file_name`] finds nothing.
    pub fn passes(&mut self, path: &Path) -> bool {
        self.passes_name(path, last_name(bytes(path)), None)
    }

    /// As [`passes`](Self::passes), under each name that a walk from the root has for `found`.
    pub(super) fn passes_entry(&mut self, found: &WalkEntry<'_>) -> bool {
        let real = found.is_elsewhere().then_some(found.real);
        found.target.is_some() || self.passes_name(found.path, found.name().as_encoded_bytes(), real)
    }

    fn passes_name(&mut self, path: &Path, name: &[u8], real: Option<&Path>) -> bool {
        self.asked += 1;
        if self.asked == SET_UP_AFTER || self.asked == 1 && self.snapshot.meshes[self.access as usize].get().is_some() {
            self.set_up();
        }
        let Some(mesh) = self.mesh else { return true };
        let folder = &bytes(path)[..bytes(path).len() - name.len()];
        if self.folder.0 != folder {
            let below = LetterCase::Exact.below(self.root.path().as_bytes(), folder);
            let is_usual = self.at_root == Exposure::Usual
                && real.is_none()
                && below.is_some_and(|below| !mesh.telling.any_in(below, &mut self.scratch));
            self.folder.1 = match parent(path) {
                Some(_) if is_usual => Exposure::Usual,
                Some(folder) => self.exposure(mesh, folder, real.and_then(parent)),
                None => Exposure::Open,
            };
            folder.clone_into(&mut self.folder.0);
        }
        self.folder.1 == Exposure::Open
            || mesh.telling.any_in(name, &mut self.scratch)
            || self.folder.1 == Exposure::Near && mesh.endings.any_in(name, &mut self.scratch)
    }

    fn set_up(&mut self) {
        let (snapshot, access) = (self.snapshot, self.access);
        if let Some(mesh) = snapshot.meshes[access as usize].get_or_init(|| Mesh::new(snapshot, access).map(Box::new)) {
            self.at_root = self.exposure(mesh, self.root.path().as_path(), None);
            self.mesh = Some(mesh);
        }
    }

    /// The greatest exposure that `folder` has under any of its names. It is at `real`, if a link led to it.
    fn exposure(&self, mesh: &Mesh, folder: &Path, real: Option<&Path>) -> Exposure {
        let below = LetterCase::Exact.relative(self.root.path().as_path(), folder);
        let through_root = self.root.names().skip(1).filter_map(|name| Some(join(name, below?)));
        let through_links = self.snapshot.links(self.access).filter_map(|link| link.alias(real.unwrap_or(folder)));
        let (others, mut scratch): (Vec<_>, _) = (through_root.chain(through_links).collect(), Vec::new());
        let exposures = [folder].into_iter().chain(real).chain(others.iter().map(AsRef::as_ref)).map(|name| {
            if mesh.opening.any_in(bytes(name), &mut scratch) || self.snapshot.may_cover(name, self.access) {
                Exposure::Open
            } else if mesh.leading.any_in(bytes(name), &mut scratch) {
                Exposure::Near
            } else {
                Exposure::Usual
            }
        });
        exposures.fold(Exposure::Usual, Exposure::max)
    }
}

impl Mesh {
    /// `None` if some entry could match any name at all.
    fn new(snapshot: &Snapshot<'_>, access: FileAccess) -> Option<Self> {
        let [mut telling, mut opening, mut leading, mut endings] = <[BTreeSet<Vec<u8>>; 4]>::default();
        for path in snapshot.groups(access).flat_map(|group| group.paths) {
            telling.extend(fragments::of_glob(path)?.into_iter().filter_map(|mut names| names.pop()));
        }
        for mut shape in snapshot.added(access).flat_map(|(pattern, _)| pattern.fragments()) {
            let last = shape.pop().filter(|fragment| !fragment.is_empty());
            match (shape.into_iter().rfind(|fragment| !fragment.is_empty()), last) {
                (None, None) => return None,
                (None, Some(name)) => _ = telling.insert(name),
                (Some(folder), None) => _ = opening.insert(folder),
                (Some(folder), Some(name)) => _ = (leading.insert(folder), endings.insert(name)),
            }
        }
        let targets = snapshot.links(access).map(|link| link.target.as_path());
        let places = targets.chain(snapshot.discovered(access).map(|place| place.path.as_path()));
        telling.extend(places.flat_map(|place| fragments::of_name(last_name(bytes(place)))));
        telling.extend(opening.iter().chain(&leading).cloned());
        let [telling, opening, leading, endings] = [telling, opening, leading, endings].map(Fragments::new);
        Some(Self { telling: telling?, opening: opening?, leading: leading?, endings: endings? })
    }
}
