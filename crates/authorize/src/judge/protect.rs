//! Protected paths and restrictions on paths, for the path that an access names.

use effects::{Access, PathAccess, Traversal};
use pathscope::{FileAccess, FileKind, ProtectedHit, Protection, Resolution};

use super::Judge;
use super::access::matters;
use crate::Reason;

impl Judge<'_> {
    /// Reports all that speaks against `touch`, whatever is granted.
    pub(super) fn protect(&self, touch: &PathAccess, add: &mut impl FnMut(Reason)) {
        let applicable = self.access_rules(touch);
        let target = touch.target.resolution();
        for &tool in applicable.restricted_by {
            self.rules.path_restriction(tool, target).into_iter().for_each(&mut *add);
        }
        let Some(target) = target else { return };
        let is_folder = target.kind() == FileKind::Folder;
        let is_selective =
            is_folder && touch.visit.as_ref().is_some_and(|visit| visit.is_selective() || visit.spares_root());
        let named = applicable.protections.iter().filter_map(|&access| match access {
            // `find . -name x -delete` removes only what it selects, and the walk below checks those entries.
            FileAccess::Delete if is_selective => self.protection.check(target, FileAccess::Write),
            // A program that is given a public key, as `ssh-copy-id` is, reads it.
            FileAccess::Write if touch.access == Access::Mention && is_public_key(target) => None,
            // A program that we cannot see into may write anywhere, so we only check whether it is given a protected name.
            FileAccess::Write if touch.access == Access::Mention => self.protection.check_names(target, access),
            access => self.protection.check(target, access),
        });
        let brought = (touch.access == Access::Place).then(|| self.protection.within(target, FileAccess::Write));
        // A secret is in no repository and cannot be restored, so changing one is protected as reading it is.
        let is_lost = touch.access.changes() && target.kind() == FileKind::File;
        let lost = is_lost.then(|| self.protection.check(target, FileAccess::Read)).flatten();
        let hits = named.chain(brought.into_iter().flatten()).chain(lost).filter(|hit| matters(hit, touch.access));
        if let Some(hit) = hits.max_by_key(ProtectedHit::protection) {
            let is_final = hit.protection() > Protection::OwnGrant;
            add(hit.into());
            if is_final {
                return;
            }
        }
        if is_folder && (touch.visit.is_some() || matches!(touch.access, Access::Delete | Access::Move)) {
            for &tool in applicable.restricted_by {
                let ruling = match touch.access {
                    Access::List => self.rules.restriction_naming_below(tool, target.path()),
                    _ => self.rules.restriction_below(tool, target.path()),
                };
                ruling.into_iter().for_each(&mut *add);
            }
        }
        // A listing shows only names, so all that a walk could hold against it is a link that it follows.
        let needs_walk = |visit: &&Traversal| touch.access != Access::List || visit.follows_links();
        if let Some(visit) = touch.visit.as_deref().filter(|visit| is_folder && needs_walk(visit) && self.may_walk()) {
            self.protect_below(touch, target, visit, add);
        }
    }
}

fn is_public_key(target: &Resolution) -> bool {
    let path = target.path().as_path();
    path.extension().is_some_and(|it| it == "pub") && path.parent().is_some_and(|folder| folder.ends_with(".ssh"))
}
