//! What a program takes from the project around it.

use std::sync::Arc;

use pathscope::{FinalLink, Kind, Project, Repository, ResolvedPath};

use super::Draft;
use crate::budget::Limit;
use crate::stale::Assumption;
use crate::{Access, EffectKind};

impl Draft<'_, '_, '_> {
    pub(super) fn repository(&mut self) {
        let context = self.walker.context;
        let enters_submodules = self.meaning.effects.contains(&programs::Effect::Submodules);
        let find = if enters_submodules { Project::repository_with_submodules_at } else { Project::repository_at };
        let repository = context.project.zip(self.folder.as_ref()).map(|(project, folder)| find(project, folder));
        if matches!(repository, Some(Repository::Other) | None) {
            return self.add(EffectKind::ForeignRepository, 0);
        }
        self.walker.assume(Assumption::Absent(&[".git", "HEAD", "commondir", "objects", "refs"]));
        self.add(EffectKind::Repository, 0);
        if !self.folder.as_ref().is_some_and(|folder| context.is_in_project(folder)) {
            self.touch_text(Access::Read, ".", 0, None);
        }
    }

    pub(super) fn read_without_repository(&mut self) -> Result<(), Limit> {
        if self.meaning.reads_operands_without_repository && self.work_tree().is_none() {
            for &operand in &self.meaning.operands {
                self.touch(programs::Access::Read, operand, Some(&Arc::default()))?;
            }
        }
        Ok(())
    }

    /// The nearest folder with a `.git`, unless the program runs inside that.
    pub(super) fn work_tree(&self) -> Option<ResolvedPath> {
        let folder = self.folder.clone().filter(|folder| folder.as_path().iter().all(|name| name != ".git"));
        let has_git = |folder: &ResolvedPath| {
            folder.resolve(".git", FinalLink::Keep).is_ok_and(|git| git.kind() != Kind::Missing)
        };
        std::iter::successors(folder, ResolvedPath::parent).find(has_git)
    }
}
