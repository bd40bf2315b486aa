//! The folders of a project in which an agent may have settings.

use std::path::{Path, PathBuf};

use pathscope::{Project, ResolvedPath};
use walkdir::{DirEntry, WalkDir};

/// How far below a checkout's root we look.
const DEEPEST: usize = 4;
/// These hold other people's code, which is sometimes published along with its author's settings.
const FOREIGN: [&str; 5] = ["node_modules", "site-packages", "target", "third_party", "vendor"];

/// The folders from the project's root down to `start`, in the main checkout and in the one that holds `start`.
pub(super) fn leading_to(start: &ResolvedPath, project: &Project) -> Vec<PathBuf> {
    let below = start.as_path().strip_prefix(project.root()).unwrap_or(Path::new(""));
    let roots = [project.main_root(), project.root()];
    let folders = roots.into_iter().flat_map(|root| below.ancestors().map(|part| root.as_path().join(part)));
    folders.map(|folder| folder.components().collect()).collect()
}

/// The folders, in any worktree, that have the file `personal`, in which an agent saves the user's own approvals.
///
/// Settings in any other folder may be a stranger's, which the user has never run an agent with. For the same reason
/// the file does not count if git tracks it.
pub(super) fn worked_in(project: &Project, personal: &Path) -> Vec<PathBuf> {
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_foreign = || name.starts_with('.') || FOREIGN.contains(&&*name) || entry.path().join(".git").exists();
        entry.file_type().is_dir() && (entry.depth() == 0 || !is_foreign())
    };
    let is_worked_in = |folder: &PathBuf| {
        let file = Some(folder.join(personal)).filter(|file| file.is_file());
        let file = file.and_then(|file| ResolvedPath::root().resolve(file, pathscope::FinalLink::Keep).ok());
        file.is_some_and(|file| project.index_at(file.path()).is_none_or(|index| !index.contains(file.path())))
    };
    let walks = project.roots().into_iter().map(|root| WalkDir::new(root.as_path()).max_depth(DEEPEST));
    let folders = walks.flat_map(|walk| walk.into_iter().filter_entry(is_own)).flatten();
    folders.map(DirEntry::into_path).filter(is_worked_in).collect()
}
