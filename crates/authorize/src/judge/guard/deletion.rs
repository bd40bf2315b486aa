//! Deleting or overwriting what lies outside the project.

use std::path::Path;

use effects::{Access, PathAccess, PathTarget};
use grants::GuardKind;
use pathscope::{FileKind, Resolution, ResolvedPath, abbreviate_home};

use super::lost_work::is_build_output;
use crate::Harm;
use crate::judge::Judge;

const TEMPORARY_FOLDERS: [&str; 7] =
    ["/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var/tmp", "/private/var/folders", "/dev/shm"];

/// Folders in home whose contents are fetched or built again when they are missing.
const CACHES: [&str; 9] = [
    ".bun/install/cache",
    ".cache",
    ".cargo/registry",
    ".gradle/caches",
    ".m2/repository",
    ".npm",
    "Library/Caches",
    "Library/Developer/Xcode/DerivedData",
    "go/pkg/mod",
];

/// Where a system's package manager keeps what it can fetch again.
const SYSTEM_CACHES: [&str; 2] = ["/var/cache", "/var/lib/apt/lists"];

const SYSTEM_FOLDERS: [&str; 13] = [
    "/bin",
    "/boot",
    "/etc",
    "/lib",
    "/lib64",
    "/private/etc",
    "/proc",
    "/sbin",
    "/sys",
    "/System",
    "/Library",
    "/usr",
    "/var/lib",
];

/// How the names of disks and of the machine's memory start, below `/dev`.
const STORAGE_DEVICES: [&str; 15] =
    ["disk", "dm-", "hd", "kmem", "loop", "mapper", "md", "mem", "mmcblk", "nvme", "port", "rdisk", "sd", "vd", "xvd"];

impl Judge<'_> {
    /// The harm in one access to a path, made by the step with this index.
    pub(super) fn harm_to_files(&self, index: usize, touch: &PathAccess) -> Option<Harm> {
        if let PathTarget::Unknown(known) = &touch.target {
            return self.partly_known_harm(index, touch, known);
        }
        let target = touch.target.resolution().filter(|_| touch.access.changes())?;
        if self.engine.is_in_project(target.path()) {
            return (touch.access == Access::Delete).then(|| self.deleted_work(index, touch, target))?;
        }
        let what = self.outside_loss(touch, target)?;
        let path = abbreviate_home(target.path().as_path(), self.engine.home());
        Some(Harm::new(GuardKind::OutsideProject, format!("{path} {what}"), None))
    }

    /// The harm in a change on another machine, whose files cannot be looked at.
    pub(super) fn harm_elsewhere(&self, touch: &PathAccess) -> Option<Harm> {
        let path = match &touch.target {
            PathTarget::Resolved(target) => abbreviate_home(target.path().as_path(), self.engine.home()),
            PathTarget::Unknown(known) if known.sketch.starts_in_temporary() => return None,
            PathTarget::Unknown(known) if known.sketch.text().is_empty() => known.text.clone(),
            PathTarget::Unknown(known) => known.sketch.text(),
        };
        let name = Path::new(&path);
        let is_scratch = TEMPORARY_FOLDERS.iter().chain(&SYSTEM_CACHES).any(|folder| name.starts_with(folder))
            || CACHES.iter().any(|cache| name.strip_prefix("~").unwrap_or(name).starts_with(cache))
            || name.ancestors().take(2).filter_map(Path::file_name).any(|it| is_build_output(Path::new(it)))
            || deletes_only_build_output(touch);
        let is_wholesale = touch.access == Access::Delete && touch.visit.is_some();
        (is_storage_device(name) || (is_wholesale && !is_scratch)).then(|| {
            let what = format!("that would lose all that {path} holds there");
            Harm::new(GuardKind::SharedResources, what, "list it first, and delete single files by name")
        })
    }

    fn outside_loss(&self, touch: &PathAccess, target: &Resolution) -> Option<&'static str> {
        let (path, home) = (target.path(), self.engine.home());
        if is_storage_device(path.as_path()) {
            return Some("is a disk or another device that holds data");
        }
        let is_system = !home.contains(path) && SYSTEM_FOLDERS.iter().any(|folder| path.as_path().starts_with(folder));
        match touch.access {
            _ if target.kind() == FileKind::Missing || self.is_disposable(path) => None,
            Access::Delete if deletes_only_build_output(touch) => None,
            Access::Delete => Some("lies outside the project, where git cannot give it back"),
            Access::CreateFolder => None,
            _ if is_system => Some("is part of the system"),
            _ if path.contains(home) && (touch.visit.is_some() || touch.access == Access::Move) => {
                Some("holds all of the user's files")
            }
            _ => None,
        }
    }

    /// Whether nobody expects what is at `path` to last.
    pub(super) fn is_disposable(&self, path: &ResolvedPath) -> bool {
        let is_declared = self.engine.settings.allowances().writable_folders.iter().any(|folder| path.is_below(folder));
        let holds_project = self.engine.project().is_some_and(|project| path.contains(project.root()));
        let is_scratch = match path.relative_to(self.engine.home()) {
            Some(in_home) => {
                CACHES.iter().any(|cache| in_home.starts_with(cache))
                    || (in_home.iter().count() > 1 && is_build_output(in_home.file_name().map_or(in_home, Path::new)))
            }
            None => is_temporary(path.as_path()) && !path.contains(self.engine.home()),
        };
        !holds_project && (is_declared || is_scratch)
    }
}

fn is_storage_device(path: &Path) -> bool {
    let device = path.strip_prefix("/dev").ok().and_then(Path::to_str);
    device.is_some_and(|name| STORAGE_DEVICES.iter().any(|start| name.starts_with(start)))
}

/// Whether `path` lies inside one of the system's temporary folders.
fn is_temporary(path: &Path) -> bool {
    path.parent().is_some_and(|parent| TEMPORARY_FOLDERS.iter().any(|folder| parent.starts_with(folder)))
}

/// Whether it is a search such as `find ~/code -name '*.pyc' -delete`.
fn deletes_only_build_output(touch: &PathAccess) -> bool {
    let names = touch.visit.as_deref().and_then(effects::Traversal::selected_names);
    names.is_some_and(|mut names| names.all(|name| is_build_output(Path::new(name))))
}
