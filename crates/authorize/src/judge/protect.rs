//! Protected paths and restrictions on paths, for the path that an access names.

use effects::{Access, PathAccess};
use pathscope::{FileKind, ProtectedHit, Protection};
use subjects::FileTool;

use super::Judge;
use crate::Reason;

impl Judge<'_> {
    /// Reports all that speaks against `touch`, whatever is granted.
    pub(super) fn protect(&self, touch: &PathAccess, add: &mut impl FnMut(Reason)) {
        let target = touch.target.resolution();
        for &tool in self.tools_for(touch) {
            self.rules.path_restriction(tool, target).into_iter().for_each(&mut *add);
        }
        let Some(target) = target else { return };
        let is_folder = target.kind() == FileKind::Folder;
        let is_selective = is_folder && touch.visit.as_ref().is_some_and(|visit| visit.is_selective());
        let named = guarded(&touch.access).iter().filter_map(|&access| match access {
            // Only what the filter selects goes, and the walk finds that.
            pathscope::FileAccess::Delete if is_selective => {
                self.protection.check(target, pathscope::FileAccess::Write)
            }
            // A program that we cannot see into may write anywhere; what counts is that it is pointed at such a name.
            pathscope::FileAccess::Write if touch.access == Access::Mention => {
                self.protection.check_names(target, access)
            }
            access => self.protection.check(target, access),
        });
        let brought =
            (touch.access == Access::Place).then(|| self.protection.within(target, pathscope::FileAccess::Write));
        // No repository holds a copy of a secret, so to lose one is as grave as to show it.
        let is_lost = touch.access.changes() && target.kind() == FileKind::File;
        let lost = is_lost.then(|| self.protection.check(target, pathscope::FileAccess::Read)).flatten();
        let hits = named.chain(brought.into_iter().flatten()).chain(lost).filter(|hit| matters(hit, &touch.access));
        if let Some(hit) = hits.max_by_key(ProtectedHit::protection) {
            let is_final = hit.protection() > Protection::OwnGrant;
            add(hit.into());
            if is_final {
                return;
            }
        }
        if is_folder && (touch.visit.is_some() || matches!(touch.access, Access::Delete | Access::Move(_))) {
            for &tool in self.tools_for(touch) {
                self.rules.restriction_below(tool, target.path()).into_iter().for_each(&mut *add);
            }
        }
        if let Some(visit) = touch.visit.as_deref().filter(|_| is_folder && self.may_walk()) {
            self.protect_below(touch, target, visit, add);
        }
    }

    /// The file tools whose restrictions hold for `touch`.
    fn tools_for(&self, touch: &PathAccess) -> &'static [FileTool] {
        match (&touch.access, self.tool) {
            (Access::Write, Some(FileTool::Create)) => &[FileTool::Create],
            (Access::Write, Some(FileTool::Edit)) => &[FileTool::Edit],
            (Access::Read, _) if touch.visit.is_some() => &[FileTool::Search],
            (Access::Enter | Access::List, _) => &[FileTool::List],
            (Access::Read, _) => &[FileTool::Read],
            (Access::Write | Access::Place, _) => &[FileTool::Create, FileTool::Edit],
            (Access::CreateFolder, _) => &[FileTool::Mkdir],
            (Access::Delete, _) => &[FileTool::Delete],
            (Access::Move(_), _) => &[FileTool::Move, FileTool::Read],
            (Access::Mention, _) => &[FileTool::Read, FileTool::Edit],
        }
    }
}

/// Neither an empty folder nor a deleted file runs, and a program that is merely pointed at a script most likely runs or
/// checks it.
pub(super) fn matters(hit: &ProtectedHit, access: &Access) -> bool {
    hit.protection() > Protection::OwnGrant
        || !matches!(access, Access::CreateFolder | Access::Delete | Access::Mention)
}

/// The protections that an access is up against. Moving a secret to a plain name is as good as reading it.
pub(super) fn guarded(access: &Access) -> &'static [pathscope::FileAccess] {
    use pathscope::FileAccess::{Delete, List, Read, Write};
    match access {
        Access::Enter | Access::List => &[List],
        Access::Read => &[Read],
        Access::Write | Access::CreateFolder | Access::Place => &[Write],
        Access::Delete => &[Delete],
        Access::Move(_) => &[Delete, Read],
        Access::Mention => &[Read, Write],
    }
}
