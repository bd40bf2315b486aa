//! What a program takes from the project around it.

use std::sync::Arc;

use pathscope::{FileKind, FinalLink, GitConfig, RepositoryOwner, ResolvedPath};
use programs::{ArgValue, GitAction, GitFiles, GitSource, ProgramEffect};

use super::StepBuilder;
use crate::budget::Budgeted;
use crate::stale::Assumption;
use crate::{Access, EffectKind, GitSelection};

impl StepBuilder<'_, '_, '_> {
    pub(super) fn repository(&mut self) {
        let context = self.progress.context;
        let enters_submodules = self.meaning.effects.contains(&ProgramEffect::Submodules);
        let repository = context.project.zip(self.folder.as_ref()).map(|(project, folder)| {
            if enters_submodules {
                project.repository_with_submodules_at(folder, self.progress.files)
            } else {
                project.repository_at(folder)
            }
        });
        if matches!(repository, Some(RepositoryOwner::Other) | None) {
            return self.add(EffectKind::ForeignRepository, 0);
        }
        self.progress.assume(Assumption::Absent(&[".git", "HEAD", "commondir", "objects", "refs"]));
        self.add(EffectKind::Repository, 0);
        if !self.folder.as_ref().is_some_and(|folder| context.is_in_project(folder)) {
            self.touch_text(Access::Read, ".", 0, None);
        }
    }

    pub(super) fn git_files(&mut self, files: &GitFiles<'_>) {
        // A folder that is not known is most likely in the project, and that is reason enough for a question.
        let guess = || Some(self.progress.context.cwd.clone()).filter(|_| files.action == GitAction::Discard);
        let Some(folder) = self.folder.clone().or_else(guess) else { return };
        // Without a work tree, git either fails or reads a repository that is judged as a foreign one.
        let Some(top) = work_tree_around(&folder).or_else(|| self.top_around_storage()) else { return };
        let selection = GitSelection::new(files, top, &folder);
        if files.source == GitSource::Untracked && files.action != GitAction::Discard {
            self.progress.assume(Assumption::SameIgnores(selection.top.clone()));
        }
        self.add(EffectKind::GitFiles(Box::new(selection)), files.word);
    }

    pub(super) fn git_settings(&mut self, key_start: ArgValue<'_>) {
        let place = self.progress.context.project.zip(self.folder.as_ref());
        let config = place.and_then(|(project, folder)| project.work_tree_at(folder)).map(|tree| tree.config());
        let start = key_start.start().to_lowercase();
        let mut shown = config.iter().flat_map(GitConfig::settings).filter(|(key, _)| key.starts_with(&start));
        if let Some((key, _)) = shown.find(|(key, value)| pathscope::is_credential(key, value)) {
            // Only the section is shown, because a key such as `url.https://user:password@host.insteadof` holds the
            // secret.
            let section = key.split('.').next().unwrap_or_default();
            self.add(EffectKind::ShowsCredential(format!("git's `{section}` settings")), 0);
        }
    }

    pub(super) fn read_without_repository(&mut self) -> Budgeted<()> {
        if self.meaning.reads_operands_without_repository && self.work_tree().is_none() {
            for &operand in &self.meaning.operands {
                self.touch(Access::Read, operand, Some(&Arc::default()))?;
            }
        }
        Ok(())
    }

    /// The folder that holds the `.git` in which the program runs.
    fn top_around_storage(&self) -> Option<ResolvedPath> {
        let mut above = std::iter::successors(self.folder.clone(), ResolvedPath::parent);
        above.find(|folder| folder.as_path().ends_with(".git"))?.parent()
    }

    /// The nearest folder with a `.git`, unless the program runs inside that.
    pub(super) fn work_tree(&self) -> Option<ResolvedPath> {
        work_tree_around(self.folder.as_ref()?)
    }
}

fn work_tree_around(folder: &ResolvedPath) -> Option<ResolvedPath> {
    let folder = Some(folder.clone()).filter(|folder| folder.as_path().iter().all(|name| name != ".git"));
    let has_git = |folder: &ResolvedPath| {
        folder.resolve(".git", FinalLink::Keep).is_ok_and(|git| git.kind() != FileKind::Missing)
    };
    std::iter::successors(folder, ResolvedPath::parent).find(has_git)
}
