//! The path grant for one access.

use std::path::Path;

use effects::{Access, PathAccess, Step};
use grants::{Rule, Scope};
use pathscope::{FileKind, PathCategory, Project, ProtectedHit, ResolvedPath};
use subjects::{Capability, FileTool, Subject, Tool};

use super::{Suggester, allow};

/// Folders under home that hold only other people's published code or what the user handed to an agent, and are read as
/// a whole.
const READ_AS_A_WHOLE: [&str; 10] = [
    ".codex/attachments",
    ".claude/plugins/cache",
    ".codex/plugins/cache",
    ".cargo/registry",
    ".cargo/git",
    ".rustup/toolchains",
    "go/pkg/mod",
    ".m2/repository",
    ".nuget/packages",
    ".gradle/caches",
];

/// Folders that are too wide to suggest, because many programs keep settings, tokens or code there. Relative paths
/// start at the home folder.
const SHARED_FOLDERS: [&str; 12] = [
    ".claude",
    ".codex",
    ".config",
    ".local",
    ".local/bin",
    ".local/share",
    "Library",
    "Library/Application Support",
    "Library/Containers",
    "/etc",
    "/proc",
    "/usr/local/bin",
];

impl Suggester<'_> {
    /// Whether [`grant_for`](Self::grant_for) would give a grant. For reads this is cheaper, as it does not search for
    /// the enclosing project.
    pub(super) fn has_grant_for(&self, step: &Step, touch: &PathAccess) -> bool {
        match touch.access {
            Access::Enter | Access::List | Access::Read => {
                touch.target.path().is_some_and(|path| !self.is_too_wide(path))
            }
            _ => self.grant_for(step, touch).is_some(),
        }
    }

    pub(super) fn grant_for(&self, step: &Step, touch: &PathAccess) -> Option<Rule> {
        let target = touch.target.resolution()?;
        let exactly = |tool| Some(allow(Subject::Tool(Tool::File(tool)), self.scope_at(target.path())?));
        match (touch.access, &step.invocation) {
            // Suggest nothing: a grant to delete or move a folder would also cover everything in it.
            (Access::Delete | Access::Move, _) if target.kind() == FileKind::Folder => None,
            (Access::Delete, None) => exactly(FileTool::Delete),
            (Access::Move | Access::Place, None) => exactly(FileTool::Move),
            (access, _) => {
                let is_for_folders = matches!(access, Access::Enter | Access::List) || touch.visit.is_some();
                let is_folder =
                    target.kind() == FileKind::Folder || (target.kind() == FileKind::Missing && is_for_folders);
                self.path_grant(access, target.path(), is_folder)
            }
        }
    }

    /// A grant to write one file that another tool runs later, such as an editor's task file. None is suggested for a
    /// program on `PATH`.
    pub(super) fn own_grant(&self, hit: &ProtectedHit, touch: &PathAccess) -> Option<Rule> {
        let path = touch.target.path().filter(|path| {
            hit.entry.category() == PathCategory::RunsLater
                && touch.visit.is_none()
                && !matches!(touch.access, Access::Move)
                && self.is_reserved(path)
        })?;
        Some(allow(Subject::Tool(Tool::Capability(Capability::WriteTree)), self.scope_at(path)?))
    }

    fn is_reserved(&self, path: &ResolvedPath) -> bool {
        let protection = self.engine.settings().protected_paths().snapshot(self.engine.project());
        protection.check_file_name(path.as_path(), pathscope::FileAccess::Write).is_some()
    }

    /// A grant on the folder around `path`, or on the path itself where that folder is too wide.
    pub(super) fn path_grant(&self, access: Access, path: &ResolvedPath, is_folder: bool) -> Option<Rule> {
        let folder = if is_folder { Some(path.clone()) } else { path.parent() };
        let (capability, folder) = match access {
            Access::Enter | Access::List | Access::Read => {
                (Capability::Read, folder.map(|folder| self.body_of_code(folder)))
            }
            Access::Write | Access::CreateFolder | Access::Place => {
                (Capability::WriteTree, folder.map(|folder| self.area_of(folder)))
            }
            Access::Delete | Access::Move | Access::Mention => return None,
        };
        let scope = folder.and_then(|folder| self.scope_at(&folder)).or_else(|| self.scope_at(path))?;
        Some(allow(Subject::Tool(Tool::Capability(capability)), scope))
    }

    pub(super) fn scope_at(&self, path: &ResolvedPath) -> Option<Scope> {
        (!self.is_too_wide(path)).then(|| self.engine.folder_scope(path))
    }

    fn is_too_wide(&self, path: &ResolvedPath) -> bool {
        let home = self.engine.home();
        let name = path.relative_to(home).unwrap_or(path.as_path());
        // A grant on one device would be fine, but a name such as `/dev/sdb` means another disk tomorrow.
        let is_device = name.starts_with("/dev") && !name.parent().is_some_and(|folder| folder.starts_with("/dev/shm"));
        path.contains(home) || is_device || SHARED_FOLDERS.iter().any(|shared| name == Path::new(shared))
    }

    /// The project's top-level folder that `folder` is in, such as `src`, or else the folder itself. Hidden ones hold
    /// the settings of other tools, and are not taken whole.
    fn area_of(&self, folder: ResolvedPath) -> ResolvedPath {
        let root = self.engine.project().map(Project::root);
        let is_hidden = |area: &ResolvedPath| {
            area.as_path().file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        let mut above = std::iter::successors(Some(folder.clone()), ResolvedPath::parent);
        above
            .find(|area| root.is_some() && area.parent().as_ref() == root)
            .filter(|area| !is_hidden(area))
            .unwrap_or(folder)
    }

    /// The package cache or the other project that `folder` is part of, or else the folder itself.
    fn body_of_code(&self, folder: ResolvedPath) -> ResolvedPath {
        let home = self.engine.home();
        let in_home = folder.relative_to(home);
        let cache = READ_AS_A_WHOLE.iter().find(|cache| in_home.is_some_and(|rest| rest.starts_with(cache)));
        let depth = cache.map(|cache| home.as_path().join(cache).components().count());
        let mut above = std::iter::successors(Some(folder.clone()), ResolvedPath::parent);
        above
            .find(|folder| Some(folder.as_path().components().count()) == depth)
            .or_else(|| Some(Project::discover(&folder, home)?.root().clone()))
            .unwrap_or(folder)
    }
}
