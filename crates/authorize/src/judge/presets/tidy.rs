//! New folders, moves and deletions in the project that lose nothing for good.

use std::collections::HashSet;
use std::path::Path;

use effects::{Access, Effect, EffectKind, EffectOrigin, PathAccess, Step};
use pathscope::{ChangeKind, FileKind, ResolvedPath};
use programs::CodeSource;

use super::StepPresets;
use crate::judge::guard::is_build_output;

/// In a longer command, the steps before each move or deletion are not looked through.
const MAX_EARLIER_STEPS: usize = 256;

impl StepPresets<'_> {
    /// Whether `effect` makes a folder or moves, replaces or deletes something, in a step that does nothing else, and loses nothing.
    pub(super) fn tidies(&self, effect: &Effect, touch: &PathAccess) -> bool {
        effect.origin != EffectOrigin::Shell
            && matches!(touch.access, Access::CreateFolder | Access::Delete | Access::Move | Access::Place)
            && *self.loses_nothing.get_or_init(|| self.only_tidies())
    }

    fn only_tidies(&self) -> bool {
        let own = self.step.effects.iter().filter(|effect| effect.origin != EffectOrigin::Shell);
        let own = own.filter(|effect| !matches!(effect.kind, EffectKind::ChangedEnvironment(_)));
        let Some(touches) = own.map(Effect::touch).collect::<Option<Vec<_>>>() else { return false };
        let moves = touches.iter().any(|touch| touch.access == Access::Move);
        let (mut removed, mut destinations) = (HashSet::new(), HashSet::new());
        let is_tidy = touches.iter().all(|touch| {
            let Some(target) = touch.target.resolution().filter(|_| self.is_in_project(touch)) else { return false };
            match touch.access {
                // A link that is moved counts as a read, which is judged by itself.
                Access::List | Access::Read | Access::CreateFolder => true,
                // Of two files that go to one place, the first would be lost.
                Access::Move => {
                    touch.moved_to.as_ref().is_some_and(|to| self.keeps(to) && destinations.insert(to.clone()))
                }
                Access::Delete | Access::Place if touch.visit.is_none() && moves == (touch.access == Access::Place) => {
                    // Without recursion, only an empty folder can be removed or replaced.
                    if !matches!(target.kind(), FileKind::Missing | FileKind::Folder) {
                        removed.insert(target.path().as_path());
                    }
                    true
                }
                _ => false,
            }
        });
        let only_adds = touches.iter().all(|touch| touch.access == Access::CreateFolder);
        is_tidy && (only_adds || !self.may_follow_unseen_change()) && self.can_restore(&removed)
    }

    /// Whether a file that is moved to `path` stays in the project, and out of the way of those who clear build output.
    fn keeps(&self, path: &ResolvedPath) -> bool {
        let root = self.engine.project().and_then(|project| project.root_of(path));
        root.is_some_and(|root| path.relative_to(&root).is_some_and(|name| !is_build_output(name)))
    }

    /// Whether an earlier step may put work into files that it does not name, as `git stash pop` does.
    fn may_follow_unseen_change(&self) -> bool {
        let changes =
            |step: &Step| step.effects.iter().any(|it| matches!(it.kind, EffectKind::Run(CodeSource::Program)));
        self.index > MAX_EARLIER_STEPS || self.steps[..self.index].iter().any(changes)
    }

    /// Whether the last commit holds each of the `files` as it is now.
    fn can_restore(&self, files: &HashSet<&Path>) -> bool {
        let mut tracked = HashSet::new();
        let select = |file: &Path| {
            tracked.extend(files.get(file).copied());
            files.contains(file)
        };
        files.is_empty()
            || (self
                .work_tree()
                .and_then(|tree| tree.changed(ChangeKind::Uncommitted, files.iter().copied(), select).ok())
                .is_some_and(|changed| changed.is_empty())
                && tracked.len() == files.len())
    }
}
