//! Losing changes and files that git cannot give back.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use effects::{EffectKind, GitSelection, PathAccess, Step};
use grants::GuardKind;
use pathscope::{
    ChangeKind, FileAccess, FileCache, FileKind, FinalLink, IgnoredFiles, LetterCase, Project, Resolution,
    ResolvedPath, Untracked, Walk, WalkChoice, WalkEntry, WorkTree,
};
use programs::{GitAction, GitSource};

use crate::Harm;
use crate::judge::Judge;

/// Folders that tools fill, and fill again. They count as build output even where no ignore file lists them.
#[rustfmt::skip]
const BUILD_FOLDERS: &[&str] = &[
    ".build", ".cache", ".gradle", ".mypy_cache", ".next", ".nuxt", ".nyc_output", ".output", ".parcel-cache",
    ".pytest_cache", ".ruff_cache", ".svelte-kit", ".terraform", ".tmp", ".tox", ".turbo", ".venv", ".vite",
    ".zig-cache", "DerivedData", "Pods", "__pycache__", "_build", "build", "coverage", "dist", "htmlcov",
    "node_modules", "obj", "out", "playwright-report", "target", "temp", "test-results", "tmp", "venv", "zig-out",
];
#[rustfmt::skip]
const BUILD_EXTENSIONS: &[&str] = &[
    "DS_Store", "a", "bak", "class", "coverage", "egg-info", "log", "o", "obj", "orig", "profraw", "pyc", "pyo", "rej",
    "so", "swp", "tmp", "tsbuildinfo",
];

/// Files that would be gone for good.
#[derive(Default)]
struct Loss {
    changed: Vec<PathBuf>,
    untracked: Vec<PathBuf>,
}

/// Why there is no telling what would be lost.
type Untold = Box<dyn std::error::Error>;

impl Judge<'_> {
    /// The harm in having git throw away the files of `selection`, in the step with this index.
    pub(super) fn discarded_work(&self, index: usize, selection: &GitSelection) -> Option<Harm> {
        if selection.action != GitAction::Discard || !self.may_walk() {
            return None;
        }
        let work_tree = self.any_work_tree(&selection.top)?;
        let is_at_stake = |file: &Path| selection.may_select(file);
        let untracked = |ignored| {
            let roots = selection.roots().map(|root| work_tree.top().resolve(root, FinalLink::Keep));
            let below = roots.map(|root| self.untracked_work(&work_tree, &root?, ignored, is_at_stake));
            below.collect::<Result<Vec<_>, _>>().map(|found| Loss { untracked: found.concat(), ..Loss::default() })
        };
        let changed =
            |kind| Ok(Loss { changed: work_tree.changed(kind, selection.roots(), is_at_stake)?, ..Loss::default() });
        let loss = match selection.source {
            GitSource::Stashes => return self.dropped_stash(index, &work_tree),
            GitSource::Unstaged => changed(ChangeKind::Unstaged),
            GitSource::Untracked => untracked(IgnoredFiles::Skip),
            GitSource::UntrackedOrIgnored => untracked(IgnoredFiles::Include),
            GitSource::Uncommitted
            | GitSource::Index
            | GitSource::IndexAndHistory
            | GitSource::History
            | GitSource::AnyObject => changed(ChangeKind::Uncommitted),
        };
        self.harm_of(index, loss, work_tree.top())
    }

    /// The harm in deleting `target`, which lies in the project.
    pub(super) fn deleted_work(&self, index: usize, touch: &PathAccess, target: &Resolution) -> Option<Harm> {
        let root = self.engine.project()?.root_of(target.path())?;
        let is_wholesale = match target.kind() {
            FileKind::Folder => touch.visit.is_some(),
            // Whoever names a file means that file, while a glob may match more than they think.
            FileKind::File => is_matched_by_glob(&self.steps[index], target.path().as_path()),
            FileKind::Missing | FileKind::Link | FileKind::Other => false,
        };
        if !is_wholesale || !self.may_walk() {
            return None;
        }
        let is_at_stake = |file: &Path| {
            let rest = LetterCase::Exact.relative(target.path().as_path(), file);
            rest.is_some_and(|rest| {
                rest.as_os_str().is_empty() || touch.visit.as_ref().is_none_or(|visit| visit.may_take(rest))
            })
        };
        let is_output = target.path().relative_to(&root).is_some_and(is_build_output);
        let loss = match self.any_work_tree(&target.path().parent()?).or_else(|| self.any_work_tree(target.path())) {
            Some(work_tree) => work_tree
                .changed(ChangeKind::Unstaged, [target.path().as_path()], is_at_stake)
                .map_err(Untold::from)
                .and_then(|changed| {
                    let is_skipped = is_output || touch.visit.as_ref().is_some_and(|visit| visit.is_tracked_only());
                    let untracked = if is_skipped {
                        Vec::new()
                    } else {
                        self.untracked_work(&work_tree, target, IgnoredFiles::Include, is_at_stake)?
                    };
                    Ok(Loss { changed, untracked })
                }),
            None if is_output => return None,
            None => unversioned_work(target, &self.trees.files, is_at_stake),
        };
        self.harm_of(index, loss, &root)
    }

    /// The untracked files at or below `root` that are somebody's work. Of those that git ignores, only secrets are.
    fn untracked_work(
        &self,
        work_tree: &WorkTree,
        root: &Resolution,
        ignored: IgnoredFiles,
        is_at_stake: impl Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, Untold> {
        let is_work = |file: &Path| {
            is_at_stake(file)
                && !LetterCase::Exact.relative(work_tree.top().as_path(), file).is_some_and(is_build_output)
        };
        let mut sieve = self.protection.sieve(root, FileAccess::Read);
        let mut is_secret = |file: &Path| {
            sieve.passes(file)
                && file.file_name().is_some_and(|name| self.protection.may_name_secret(name))
                && self.protection.check_file_name(file, FileAccess::Read).is_some()
        };
        let find = |ignored, is_wanted: &mut dyn FnMut(&Path) -> bool| {
            work_tree.untracked(root, ignored, &self.trees.files, |found| match found {
                Untracked::File(file) => is_wanted(file).then(|| file.to_owned()),
                Untracked::Repository(_) => None,
            })
        };
        let mut files = BTreeSet::from_iter(find(IgnoredFiles::Skip, &mut |file| is_work(file))?);
        if ignored == IgnoredFiles::Include {
            files.extend(find(IgnoredFiles::Include, &mut |file| is_secret(file) && is_work(file))?);
        }
        Ok(files.into_iter().collect())
    }

    fn dropped_stash(&self, index: usize, work_tree: &WorkTree) -> Option<Harm> {
        let earlier = &self.steps[..index];
        let has_stash = work_tree.has_stash()
            || earlier.iter().any(|step| saved_by(step).any(|files| files.action == GitAction::Stash));
        let is_applied = earlier.iter().any(|step| is_git(step, &["stash", "apply"]));
        let safe_way = "bring them back with `git stash pop`, or keep them with `git stash branch NAME`";
        (has_stash && !is_applied)
            .then(|| Harm::new(GuardKind::LostWork, "that would lose the stashed changes", safe_way))
    }

    fn harm_of(&self, index: usize, loss: Result<Loss, Untold>, top: &ResolvedPath) -> Option<Harm> {
        let Loss { mut changed, mut untracked } = match loss {
            Ok(loss) => loss,
            Err(cause) => return Some(Harm::new(GuardKind::LostWork, format!("that may lose work, as {cause}"), None)),
        };
        if changed.is_empty() && untracked.is_empty() {
            return None;
        }
        let earlier = &self.steps[..index];
        let commits = earlier.iter().any(|step| is_git(step, &["commit"]));
        let saved: Vec<_> =
            earlier.iter().flat_map(saved_by).filter(|files| files.action == GitAction::Stash || commits).collect();
        let is_saved = |file: &Path, by: fn(GitSource) -> bool| {
            saved.iter().any(|files| by(files.source) && files.may_select(file))
        };
        let commits_all = earlier.iter().any(commits_every_change);
        changed.retain(|file| !commits_all && !is_saved(file, |_| true));
        untracked.retain(|file| !is_saved(file, |source| source != GitSource::Uncommitted));

        let example = changed.first().or(untracked.first())?;
        let example = example.strip_prefix(top).unwrap_or(example).display();
        let what = match (changed.len(), untracked.len()) {
            (1, 0) => format!("the changes to {example}"),
            (0, 1) => format!("the untracked file {example}"),
            (changed, 0) => format!("{changed} changed files, such as {example}"),
            (0, untracked) => format!("{untracked} untracked files, such as {example}"),
            (changed, untracked) => format!("{} changed or untracked files, such as {example}", changed + untracked),
        };
        let safe_way = match self.any_work_tree(top) {
            None => "delete by name the files that you made",
            Some(_) if untracked.is_empty() => "save that work first with `git stash`",
            Some(_) => "save that work first with `git stash -u`, or delete by name the files that you made",
        };
        Some(Harm::new(GuardKind::LostWork, format!("that would lose {what}"), safe_way))
    }

    /// The checkout around `folder`. It is only read, so it may be another project's.
    fn any_work_tree(&self, folder: &ResolvedPath) -> Option<Rc<WorkTree>> {
        self.trees.files.work_tree_at(&Project::at(folder.clone(), self.engine.home())?, folder)
    }
}

/// Whether `path` has a name that only tools give to their files and folders, or lies in such a folder.
pub(in crate::judge) fn is_build_output(path: &Path) -> bool {
    path.iter().filter_map(|name| name.to_str()).any(|name| {
        BUILD_FOLDERS.contains(&name)
            || name.rsplit_once('.').is_some_and(|(_, extension)| BUILD_EXTENSIONS.contains(&extension))
    })
}

/// Without a repository, every file that is not build output is the only copy.
fn unversioned_work(root: &Resolution, files: &FileCache, is_at_stake: impl Fn(&Path) -> bool) -> Result<Loss, Untold> {
    let mut untracked = Vec::from_iter((root.kind() == FileKind::File).then(|| root.path().as_path().to_owned()));
    let is_output = |found: &WalkEntry<'_>| is_build_output(Path::new(found.name()));
    let choose = |found: &WalkEntry<'_>| if is_output(found) { WalkChoice::Skip } else { WalkChoice::Keep };
    Walk::new(root).cache(files).filter(&choose).visit(|found| {
        let is_work = found.kind == FileKind::File && is_at_stake(found.path);
        untracked.extend(is_work.then(|| found.path.to_owned()));
        ControlFlow::Continue(())
    })?;
    untracked.sort();
    Ok(Loss { untracked, ..Loss::default() })
}

fn is_matched_by_glob(step: &Step, file: &Path) -> bool {
    let is_named = |word: &programs::Arg<'_>| Path::new(word.start()).file_name() == file.file_name();
    step.unexpanded.as_deref().is_some_and(|written| !written.words().iter().any(is_named))
}

/// The files that `step` stashes or stages.
fn saved_by(step: &Step) -> impl Iterator<Item = &GitSelection> {
    let stages = is_git(step, &["add"]);
    step.effects.iter().filter_map(move |effect| match &effect.kind {
        EffectKind::GitFiles(files) if files.action == GitAction::Stash || stages => Some(&**files),
        _ => None,
    })
}

fn commits_every_change(step: &Step) -> bool {
    is_git(step, &["commit"])
        && step.invocation.as_ref().is_some_and(|it| it.meaning().options.iter().any(|given| given.name == "-a"))
}

fn is_git(step: &Step, subcommand: &[&str]) -> bool {
    let invocation = step.invocation.as_ref().filter(|invocation| invocation.program() == Some("git"));
    invocation.is_some_and(|invocation| invocation.meaning().path.get(1..) == Some(subcommand))
}
