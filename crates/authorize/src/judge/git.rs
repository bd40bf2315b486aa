//! Protected and denied files among those that git prints or takes in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use effects::{ExceededLimit, GitSelection};
use pathscope::{
    ChangeKind, FileAccess, FinalLink, IgnoredFiles, LetterCase, PathCategory, Project, ProtectedHit, Resolution,
    ResolvedPath, Untracked, WalkError, WorkTree,
};
use programs::{GitAction, GitSource};
use subjects::FileTool;

use super::Judge;
use super::below::MAX_ADVISED_NAMES;
use crate::{Advice, Reason};

/// Why git must not show a file.
enum Objection {
    Protected(ProtectedHit),
    Restricted(Reason),
}

impl Judge<'_> {
    /// Reports the forbidden files that `selection` is known to hold.
    pub(super) fn protect_git_files(&self, selection: &GitSelection, add: &mut impl FnMut(Reason)) {
        let Some(work_tree) = self.work_tree_at(&selection.top) else { return };
        let objections = match selection.source {
            GitSource::Index | GitSource::IndexAndHistory | GitSource::History => {
                Ok(self.forbidden_tracked(selection, &work_tree))
            }
            GitSource::Uncommitted | GitSource::Unstaged => self.forbidden_changed(selection, &work_tree),
            GitSource::Untracked => self.forbidden_untracked(selection, &work_tree, IgnoredFiles::Skip),
            GitSource::UntrackedOrIgnored => self.forbidden_untracked(selection, &work_tree, IgnoredFiles::Include),
            GitSource::AnyObject | GitSource::Stashes => return,
        };
        let objections = match objections {
            Ok(objections) => objections,
            Err(reason) => return add(reason),
        };
        let (mut hits, mut restricted) = (Vec::new(), Vec::new());
        for objection in objections {
            match objection {
                Objection::Protected(hit) => hits.push(hit),
                Objection::Restricted(reason) => restricted.push(reason),
            }
        }
        restricted.into_iter().max_by_key(Reason::verdict).into_iter().for_each(&mut *add);
        let unwanted: BTreeSet<_> = hits.iter().map(|hit| self.outermost_blocked(&hit.path, selection)).collect();
        let advice = (unwanted.len() <= MAX_ADVISED_NAMES).then(|| selection.advice(unwanted.into_iter())).flatten();
        if let Some(hit) = hits.iter().max_by_key(|hit| hit.protection()).cloned() {
            add(match advice {
                Some(advice) => Reason::Brushes { hit, advice: Advice::Pathspecs(advice) },
                None => Reason::Protected(hit),
            });
        }
    }

    /// Whether `selection` may hold a forbidden file that the index does not show, such as one of an old commit.
    pub(super) fn may_hide_forbidden_file(&self, selection: &GitSelection) -> bool {
        let is_index_readable = || {
            self.work_tree_at(&selection.top)
                .is_some_and(|tree| tree.index().is_some_and(|index| index.names().is_some()))
        };
        match selection.source {
            GitSource::IndexAndHistory | GitSource::History | GitSource::AnyObject => {
                !self.forbidden_places(selection).is_empty()
            }
            GitSource::Index => !self.forbidden_places(selection).is_empty() && !is_index_readable(),
            GitSource::Uncommitted
            | GitSource::Unstaged
            | GitSource::Stashes
            | GitSource::Untracked
            | GitSource::UntrackedOrIgnored => false,
        }
    }

    /// What is committed is no secret by default. So only the user's own restrictions count for a committed file.
    fn forbidden_tracked(&self, selection: &GitSelection, work_tree: &WorkTree) -> Vec<Objection> {
        let may_be_secret = |name: &Path| name.file_name().is_some_and(|name| self.protection.may_name_secret(name));
        let staged = (selection.source != GitSource::History).then(|| work_tree.newly_staged(may_be_secret));
        let mut found: Vec<_> = staged
            .into_iter()
            .flatten()
            .filter(|file| selection.may_select(file))
            .filter_map(|file| self.objection(&file, self.protection.check_file_name(&file, FileAccess::Read)))
            .collect();
        let mut files = BTreeSet::new();
        if self.protection.blocks_any() && !self.forbidden_places(selection).is_empty() {
            files.extend(self.trees.blocked_in(work_tree.top(), || self.blocked_tracked(work_tree)).iter().cloned());
        }
        for place in selection.roots().flat_map(|root| self.rules.restricted_places(FileTool::Search, root)) {
            let names = work_tree.index().and_then(|index| index.names_below(&place));
            files.extend(names.into_iter().flatten().map(|name| work_tree.top().as_path().join(name)));
        }
        let selected = files.iter().filter(|file| selection.may_select(file));
        found.extend(selected.filter_map(|file| self.objection(file, self.protection.blocking(file))));
        found
    }

    fn blocked_tracked(&self, work_tree: &WorkTree) -> Rc<[PathBuf]> {
        let top = resolved(work_tree.top());
        let mut sieve = top.as_ref().map(|top| self.protection.sieve(top, FileAccess::Read));
        let mut file = PathBuf::new();
        let names = work_tree.index().and_then(|index| index.names()).into_iter().flatten();
        let blocked = names.filter_map(|name| {
            work_tree.top().as_path().clone_into(&mut file);
            file.push(name);
            let may_be_blocked = sieve.as_mut().is_none_or(|sieve| sieve.passes(&file));
            Some(may_be_blocked.then(|| self.protection.blocking(&file))??.path)
        });
        blocked.collect()
    }

    fn forbidden_changed(&self, selection: &GitSelection, work_tree: &WorkTree) -> Result<Vec<Objection>, Reason> {
        let top = resolved(work_tree.top());
        let mut sieve = top.as_ref().map(|top| self.protection.sieve(top, FileAccess::Delete));
        let restricted = self.rules.restricted_places(FileTool::Edit, work_tree.top().as_path());
        let is_forbidden = |file: &Path| {
            let is_suspect = sieve.as_mut().is_none_or(|sieve| sieve.passes(file))
                || restricted.iter().any(|place| LetterCase::NATIVE.relative(place, file).is_some());
            is_suspect && selection.may_select(file) && self.objection_to_removal(file).is_some()
        };
        let changed = work_tree
            .changed(ChangeKind::Uncommitted, selection.roots(), is_forbidden)
            .map_err(|error| Reason::Malformed(error.to_string()))?;
        Ok(changed.iter().filter_map(|file| self.objection_to_removal(file)).collect())
    }

    fn forbidden_untracked(
        &self,
        selection: &GitSelection,
        work_tree: &WorkTree,
        ignored: IgnoredFiles,
    ) -> Result<Vec<Objection>, Reason> {
        let objection = |found: Untracked<'_>| {
            let Untracked::File(file) = found else {
                // Once it is a submodule, `git add` and `git commit` obey its settings.
                let storage = (selection.action == GitAction::Show && Project::repository_runs_code(found.path()))
                    .then(|| found.path().join(".git"))?;
                return self.objection(found.path(), self.protection.check_file_name(&storage, FileAccess::Write));
            };
            let is_shown = selection.action != GitAction::Discard;
            let to_showing = is_shown
                .then(|| self.objection(file, self.protection.check_file_name(file, FileAccess::Read)))
                .flatten();
            to_showing.or_else(|| (selection.action != GitAction::Show).then(|| self.objection_to_removal(file))?)
        };
        let below = |root| {
            let root = work_tree.top().resolve(root, FinalLink::Keep)?;
            work_tree.untracked(&root, ignored, &self.trees.files, |found| {
                selection.may_select(found.path()).then(|| objection(found))?
            })
        };
        let found: Result<Vec<_>, _> = selection.roots().collect::<BTreeSet<_>>().into_iter().map(below).collect();
        Ok(found.map_err(|error| unwalked(&error))?.into_iter().flatten().collect())
    }

    /// To stash or discard a new restriction, or the hook of an agent, would lift it.
    fn objection_to_removal(&self, file: &Path) -> Option<Objection> {
        let is_a_safeguard = |hit: &ProtectedHit| {
            matches!(hit.entry.category(), PathCategory::Floor | PathCategory::Blocked | PathCategory::AgentSettings)
        };
        let hit = self.protection.check_file_name(file, FileAccess::Delete).filter(is_a_safeguard);
        hit.map(Objection::Protected)
            .or_else(|| self.rules.name_restriction(FileTool::Edit, file).map(Objection::Restricted))
    }

    /// The places in `selection` where a blocked pattern or a rule against reading could match.
    fn forbidden_places(&self, selection: &GitSelection) -> Vec<PathBuf> {
        let mut places = Vec::new();
        for root in selection.roots() {
            if self.protection.blocks_any() && !root.is_file() {
                places.extend(self.protection.blockable_below(root).into_iter().map(|hit| hit.path));
            }
            places.extend(self.protection.blocking(root).map(|hit| hit.path));
            places.extend(self.rules.restricted_places(FileTool::Search, root));
        }
        places.retain(|place| !selection.excludes(place));
        places
    }

    fn objection(&self, file: &Path, hit: Option<ProtectedHit>) -> Option<Objection> {
        hit.map(|hit| Objection::Protected(ProtectedHit { path: file.to_owned(), ..hit }))
            .or_else(|| self.rules.name_restriction(FileTool::Search, file).map(Objection::Restricted))
    }

    /// The shortest path to leave out so that `file` is left out, and nothing that may be seen.
    fn outermost_blocked<'p>(&self, file: &'p Path, selection: &GitSelection) -> &'p Path {
        let folders = file.ancestors().skip(1).take_while(|folder| *folder != selection.top.as_path());
        folders.take_while(|folder| self.protection.blocking(folder).is_some()).last().unwrap_or(file)
    }

    /// The checkout that holds `path`, if it is the project's own.
    pub(super) fn work_tree_at(&self, path: &ResolvedPath) -> Option<Rc<WorkTree>> {
        self.trees.files.work_tree_at(self.engine.project()?, path)
    }
}

fn resolved(folder: &ResolvedPath) -> Option<Resolution> {
    folder.resolve(".", FinalLink::Keep).ok()
}

/// The ruling on a folder that could not be seen in full.
pub(super) fn unwalked(error: &WalkError) -> Reason {
    match error {
        WalkError::Exhausted(_) => Reason::Exhausted(ExceededLimit::Names),
        WalkError::Unresolved(error) => Reason::Malformed(error.to_string()),
    }
}
