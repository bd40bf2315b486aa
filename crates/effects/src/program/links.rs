//! Where links lead once they are made, moved or copied.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};

use pathscope::{FileKind, FinalLink, WalkError};
use programs::ArgValue;

use super::StepBuilder;
use crate::budget::{Budgeted, ExceededLimit};
use crate::{Access, EffectKind, PathAccess, PathTarget, Traversal};

impl StepBuilder<'_, '_, '_> {
    /// Making a link counts as a read of its target, because a later command, such as a granted build, can read through
    /// it.
    pub(super) fn new_link(&mut self, link: &str, target: ArgValue<'_>) {
        match target.text().zip(Path::new(link).parent()) {
            Some((text, folder)) => {
                self.touch_text(Access::Read, &folder.join(text).to_string_lossy(), target.word, None);
            }
            None => self.add(EffectKind::Path(PathAccess::unknown(Access::Read, target)), target.word),
        }
    }

    /// A relative link points elsewhere once it is moved or copied to another folder. For each link at or below `from`,
    /// this adds a read of what it will point to from `to`.
    pub(super) fn relocated_links(&mut self, from: ArgValue<'_>, to: &str) -> Budgeted<()> {
        let resolve = |text| PathTarget::resolve(self.folder.as_ref(), text, FinalLink::Keep);
        let (Some(PathTarget::Resolved(source)), Some(PathTarget::Resolved(destination))) =
            (from.text().and_then(resolve), resolve(to))
        else {
            return Ok(());
        };
        let (old, new) = (source.path().as_path(), destination.path().as_path());
        if old.parent() == new.parent() {
            return Ok(());
        }
        let mut targets = Vec::from_iter((source.kind() == FileKind::Link).then(|| new_target(old, new, 0)).flatten());
        let walked = Traversal::default().walk(&source, None, self.progress.walks(), |walk| {
            walk.visit(|found| {
                if found.kind == FileKind::Link {
                    targets.extend(new_target(found.path, &new.join(found.relative), found.depth));
                }
                ControlFlow::Continue(())
            })
        });
        match walked {
            Ok(()) => {}
            Err(WalkError::Exhausted(_)) => return Err(ExceededLimit::Names),
            Err(WalkError::Unresolved(_)) => {
                self.add(EffectKind::Path(PathAccess::unknown(Access::Read, from)), from.word);
            }
        }
        for target in targets {
            self.progress.budget.word(target.as_os_str().len())?;
            self.touch_text(Access::Read, &target.to_string_lossy(), from.word, None);
        }
        Ok(())
    }
}

/// What the link at `old` names once it is at `new`, unless it is absolute or stays within the `depth` folders that
/// move with it.
fn new_target(old: &Path, new: &Path, depth: usize) -> Option<PathBuf> {
    let text = fs::read_link(old).ok().filter(|text| text.is_relative())?;
    let parts = || text.components().filter(|part| *part != Component::CurDir);
    let climbs = parts().take_while(|part| *part == Component::ParentDir).count();
    let rest: PathBuf = parts().skip(climbs).collect();
    let stays_within = climbs < depth && rest.components().all(|part| part != Component::ParentDir);
    // The new folders do not exist yet, so each `..` is applied to the text of the path.
    (!stays_within).then(|| new.ancestors().nth(1 + climbs).unwrap_or(Path::new("/")).join(rest))
}
