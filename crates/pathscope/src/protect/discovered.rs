//! Places that are protected because of how this machine is set up, and not because of their names.

use std::path::{Path, PathBuf};

use super::{PathCategory, ProtectedEntry, ProtectedHit};
use crate::case::LetterCase;
use crate::path::ResolvedPath;
use crate::probe::FileKind;
use crate::project::{Obeyed, Project};
use crate::raw::bytes;
use crate::resolve::{FinalLink, Resolution};

/// A place where a change makes something else run.
#[derive(Debug)]
pub(super) struct Discovered {
    pub(super) path: PathBuf,
    extent: Extent,
    /// What the place is, in place of a pattern.
    label: &'static str,
    pub(super) category: PathCategory,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Extent {
    /// The path alone.
    Itself,
    /// The names right inside the folder.
    Entries,
    /// The path and all below it.
    Tree,
}

impl Discovered {
    /// The running program, the folders of `search_path`, and what git's configuration names.
    pub(super) fn all(project: Option<&Project>, search_path: &[PathBuf]) -> Vec<Self> {
        let mut found = Vec::new();
        let mut add = |path: &Path, extent, label, category| {
            // A setting that points at `/dev/null` turns something off.
            let resolved = ResolvedPath::root().resolve(path, FinalLink::Follow).ok();
            let resolved = resolved.filter(|resolved| match resolved.kind() {
                FileKind::Folder => extent != Extent::Itself,
                kind => kind != FileKind::Other,
            });
            let names = resolved.iter().flat_map(Resolution::names);
            found.extend(names.map(|name| Self { path: name.to_owned(), extent, label, category }));
        };
        if let Ok(program) = std::env::current_exe() {
            add(&program, Extent::Itself, "the program that checks permissions", PathCategory::AgentSettings);
        }
        for obeyed in project.map(Project::obeyed_by_git).unwrap_or_default() {
            let (path, extent) = match obeyed {
                Obeyed::File(path) => (path, Extent::Itself),
                Obeyed::Tree(path) if project.is_some_and(|project| holds_root(&path, project)) => {
                    (path, Extent::Entries)
                }
                Obeyed::Tree(path) => (path, Extent::Tree),
            };
            add(&path, extent, "named by git's configuration", PathCategory::VersionControl);
        }
        for folder in search_path {
            // `.` on `PATH` stands for every folder, and those cannot all be protected.
            let base = project.filter(|_| folder.file_name().is_some()).map(|project| project.root().as_path());
            if let Some(base) = base.or_else(|| folder.is_absolute().then_some(Path::new("/"))) {
                let folder = base.join(folder);
                let holds_project = project.is_some_and(|project| holds_root(&folder, project));
                add(
                    &folder,
                    if holds_project { Extent::Entries } else { Extent::Tree },
                    "a folder on PATH",
                    PathCategory::Programs,
                );
            }
        }
        found
    }

    /// The hit for a change to `path`, if this place covers it.
    pub(super) fn covering(&self, path: &Path) -> Option<ProtectedHit> {
        let rest = bytes(LetterCase::NATIVE.relative(&self.path, path)?);
        let is_covered = match self.extent {
            Extent::Itself => rest.is_empty(),
            Extent::Entries => !rest.is_empty() && !rest.contains(&b'/'),
            Extent::Tree => true,
        };
        is_covered.then(|| self.hit(path))
    }

    /// The hit for replacing or removing `folder`, if this place lies in it.
    pub(super) fn within(&self, folder: &Path) -> Option<ProtectedHit> {
        LetterCase::NATIVE.relative(folder, &self.path).map(|_| self.hit(&self.path))
    }

    fn hit(&self, path: &Path) -> ProtectedHit {
        ProtectedHit { path: path.to_owned(), entry: ProtectedEntry::new(self.label, self.category) }
    }
}

fn holds_root(folder: &Path, project: &Project) -> bool {
    ResolvedPath::folder(folder).is_ok_and(|folder| folder.contains(project.root()))
}
