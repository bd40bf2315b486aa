//! The merged settings of one user in one project.

mod edit;
mod entries;
mod keys;
mod layer;
mod merge;
mod moved;
mod revoked;

use std::path::Path;
use std::sync::Arc;

use pathscope::{FileAccess, FinalLink, Project, ProtectedPaths, Protection, ResolvedPath};

pub use self::edit::KeptRule;
pub use self::keys::{Allowances, GlobalOptions};
use self::layer::{LayerFile, Slot};
use self::merge::{Merged, Merger};
use self::moved::Bookmark;
use crate::{Anchors, Document, Locations, Notice, NoticeKind, Rule, RuleSet, Scope, SettingsProblem, Storage};

/// The settings that are in force for one user in one project.
///
/// While a file is [broken](Self::problems), every allowance of every layer is left out.
#[derive(Debug, Clone)]
pub struct Settings {
    locations: Locations,
    main_root: Option<ResolvedPath>,
    /// What stands for the global settings, if no settings file is read.
    document: Option<Box<Document>>,
    /// The host's own place for what is saved.
    storage: Option<Arc<dyn Storage>>,
    files: Vec<LayerFile>,
    bookmark: Option<Bookmark>,
    /// Rules that are kept only in memory.
    session: Vec<Rule>,
    merged: Merged,
}

/// A project's settings file that allows something, and that the user has not yet trusted.
#[derive(Debug, Clone)]
pub struct TrustReview {
    /// The file.
    pub file: Arc<Path>,
    /// The allow rules that trust would put in force.
    pub rules: Vec<Rule>,
    /// What else trust would allow.
    pub allowances: Allowances,
    /// Whether the user trusted other content in this project before.
    pub is_lapsed: bool,
    /// The SHA-256 of the bytes that were reviewed, so that an edit made during the review is not trusted.
    digest: String,
}

impl Settings {
    /// Reads every layer. It cannot fail: a file that cannot be used becomes a [problem](Self::problems).
    ///
    /// If restrictions are saved for the project, this also writes a bookmark, so that they are found after the
    /// project's folder is moved.
    pub fn load(locations: &Locations, project: Option<&Project>) -> Self {
        Self::new(locations.clone(), project, None).opened(project)
    }

    /// Settings that come from no file and are saved to none. `document` stands for the user's global settings.
    pub fn in_memory(home: ResolvedPath, project: Option<&Project>, document: Document) -> Self {
        Self::new(Locations::new(home), project, Some(Box::new(document))).opened(project)
    }

    /// The same settings, with saved rules and trust read from `storage` and saved to it, in place of the data folder.
    pub fn with_storage(self, storage: Arc<dyn Storage>, project: Option<&Project>) -> Self {
        Self { storage: Some(storage), ..self }.for_project(project)
    }

    /// The same user's settings for another project. The session's rules are kept, each with its own scope.
    pub fn for_project(&self, project: Option<&Project>) -> Self {
        let fresh = Self::new(self.locations.clone(), project, self.document.clone());
        Self { storage: self.storage.clone(), session: self.session.clone(), ..fresh }.opened(project)
    }

    /// Reloads the files that have changed on disk, and returns one notice for each.
    ///
    /// If nothing has changed, this costs one or two system calls for each file, plus resolving the folders of
    /// restrictions again.
    pub fn refresh(&mut self) -> Vec<Notice> {
        let changed = self.reread(|_| true);
        if !changed.is_empty() || self.merged.rules.has_moved() {
            self.merge();
        }
        changed.into_iter().map(|index| self.notice_of_change(&self.files()[index])).collect()
    }

    /// The rules of every layer.
    pub fn rules(&self) -> &RuleSet {
        &self.merged.rules
    }

    /// What the layers allow besides their rules.
    pub fn allowances(&self) -> &Allowances {
        &self.merged.allowances
    }

    /// The keys that only the global settings can set.
    pub fn global_options(&self) -> &GlobalOptions {
        &self.merged.options
    }

    /// The protected paths: Hallpass's own files, the defaults that `unprotected_paths` leaves in place, and every
    /// layer's `blocked_paths`.
    pub fn protected_paths(&self) -> &ProtectedPaths {
        &self.merged.protected
    }

    /// Whether `scope` is a path that is denied even for reading, such as `~/.ssh`. An allow rule on it has no effect.
    pub fn denies_all_of(&self, scope: &Scope) -> bool {
        let Scope::Folder(path) = scope else { return false };
        let Ok(target) = ResolvedPath::root().resolve(path, FinalLink::Follow) else { return false };
        let hit = self.protected_paths().snapshot(None).check(&target, FileAccess::Read);
        hit.is_some_and(|hit| hit.protection() == Protection::Deny)
    }

    /// The files that cannot be used. While there is one, nothing may be allowed unasked.
    pub fn problems(&self) -> &[SettingsProblem] {
        &self.merged.problems
    }

    /// A notice for each thing in the current files that is ignored or narrowed.
    pub fn notices(&self) -> &[Notice] {
        &self.merged.notices
    }

    /// The project's files whose allowances await [trust](Self::trust). A worktree may have its own and the main one.
    pub fn untrusted(&self) -> &[TrustReview] {
        &self.merged.untrusted
    }

    /// Whether they come from files, unlike those [in memory](Self::in_memory).
    pub fn is_on_disk(&self) -> bool {
        self.document.is_none()
    }

    /// The home, and where the files are.
    pub fn locations(&self) -> &Locations {
        &self.locations
    }

    /// The anchors for reading an item that holds in this project, or everywhere if there is no project.
    pub fn anchors(&self) -> Anchors<'_> {
        Slot::Project.anchors(self.locations.home(), self.main_root.as_ref())
    }

    /// Settings that are yet to be [opened](Self::opened).
    fn new(locations: Locations, project: Option<&Project>, document: Option<Box<Document>>) -> Self {
        let merged = Merged::new(ProtectedPaths::new(locations.home().clone()));
        let main_root = project.map(|project| project.main_root().clone());
        let (files, session) = (Vec::new(), Vec::new());
        Self { locations, main_root, document, storage: None, files, bookmark: None, session, merged }
    }

    /// Reads the layers, in the order in which they are merged.
    fn opened(mut self, project: Option<&Project>) -> Self {
        let (locations, is_on_disk) = (&self.locations, self.is_on_disk());
        let saved = |slot, path| match &self.storage {
            Some(storage) => Some(LayerFile::stored(slot, path, locations, storage)),
            None => is_on_disk.then(|| LayerFile::read(slot, path)),
        };
        let mut files = Vec::with_capacity(6);
        files.extend(is_on_disk.then(|| LayerFile::read(Slot::Global, locations.global_settings())));
        files.extend(saved(Slot::SavedGlobally, locations.saved_globally()));
        if let Some(project) = project {
            let own = locations.saved_for(project.main_root());
            if is_on_disk && self.storage.is_none() {
                self.bookmark = Bookmark::of(locations, project.main_root());
            }
            let before_move = self.bookmark.as_ref().and_then(|bookmark| bookmark.other_than(&own));
            files.extend(saved(Slot::SavedForProject, own));
            files.extend(before_move.map(|path| LayerFile::read(Slot::SavedBeforeMove, path)));
            let worktree = Some(project.root()).filter(|&root| root != project.main_root());
            let roots = [project.main_root()].into_iter().chain(worktree).filter(|_| is_on_disk);
            files.extend(roots.map(|root| LayerFile::read(Slot::Project, locations.settings_in(root))));
        }
        let in_home = locations.settings_in(locations.home());
        if is_on_disk && files.iter().all(|file| *file.path != *in_home) {
            files.push(LayerFile::read(Slot::MisplacedInHome, in_home));
        }
        self.files = files;
        self.merge();
        self.bookmark();
        self
    }

    fn files(&self) -> &[LayerFile] {
        &self.files
    }

    fn file(&self, slot: Slot) -> Option<&LayerFile> {
        self.files().iter().find(|file| file.slot == slot)
    }

    /// Rereads the chosen files, and returns the indices of those that changed.
    fn reread(&mut self, is_chosen: impl Fn(&LayerFile) -> bool) -> Vec<usize> {
        let files = &mut self.files;
        (0..files.len()).filter(|&index| is_chosen(&files[index]) && files[index].reread()).collect()
    }

    fn merge(&mut self) {
        let mut merger = Merger::new(&self.locations, self.main_root.as_ref(), self.locations.floor());
        if let Some(document) = &self.document {
            merger.add_global(Document::clone(document), None);
        }
        self.files.iter_mut().for_each(|file| merger.add_file(file));
        // A restriction on a project binds the whole run, so one from an earlier project must stay out.
        let is_here =
            |rule: &&Rule| !matches!(&rule.scope, Scope::Project(root) if Some(root) != self.main_root.as_ref());
        self.session.iter().filter(is_here).cloned().for_each(|rule| merger.add_rule(rule));
        self.merged = merger.finish();
        self.locations.protect_moved_agents(&mut self.merged.protected);
    }

    fn notice_of_change(&self, changed: &LayerFile) -> Notice {
        let file = Some(changed.path.clone());
        let problem_in = |file: &Option<_>| self.problems().iter().find(|problem| problem.file == *file);
        let kind = match problem_in(&file).or_else(|| problem_in(&changed.problem_nearby()?.file)) {
            Some(problem) => NoticeKind::Broken(problem.clone()),
            None if self.untrusted().iter().any(|review| review.file == changed.path) => NoticeKind::Untrusted,
            None if changed.slot == Slot::Project && changed.is_missing() => NoticeKind::Removed,
            None => NoticeKind::Reloaded,
        };
        Notice { file, kind }
    }
}
