//! What a program prints.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use pathscope::{FileKind, ResolvedPath};
use programs::{ArgValue, KnownOutput, NamesStart, PrintedNames, Separator, TreeFilter, TreeVisit};

use super::{Launch, Launcher, StepBuilder};
use crate::progress::FoundNames;
use crate::shell::{PipeContents, WorkingFolder};
use crate::stale::{Assumption, may_switch_branch};
use crate::{EffectKind, EffectOrigin};

/// After more steps than this, they are not looked through for one that changes the branch.
const MAX_EARLIER_STEPS: usize = 64;

impl StepBuilder<'_, '_, '_> {
    pub(super) fn printed(&mut self, launch: &Launch) -> PipeContents {
        let is_plain = self.effects.iter().all(|effect| {
            matches!(effect.kind, EffectKind::Path(_) | EffectKind::Repository | EffectKind::GitFiles(_))
        });
        let is_query = self.effects.iter().all(|effect| matches!(effect.kind, EffectKind::Network));
        let text_of = |path: Option<&Path>| {
            path.and_then(Path::to_str).map_or(PipeContents::Unknown, |text| PipeContents::Text(text.into()))
        };
        match (&self.meaning.output, &launch.input) {
            (KnownOutput::Digits, _) if is_plain || is_query => PipeContents::Digits,
            (KnownOutput::Numbers, _) if is_plain || is_query => PipeContents::Numbers,
            _ if !is_plain => PipeContents::Unknown,
            (KnownOutput::MatchingLines(glob), PipeContents::Names(names, Separator::Line)) => {
                PipeContents::Names(self.progress.matching(*names, glob).unwrap_or(*names), Separator::Line)
            }
            (KnownOutput::Input, input)
            | (
                KnownOutput::InputLines | KnownOutput::MatchingLines(_),
                input @ (PipeContents::Atom | PipeContents::Names(_, Separator::Line)),
            ) => input.clone(),
            (KnownOutput::Line(text), _) => PipeContents::Text(format!("{text}\n").into()),
            (KnownOutput::Atom, _) => PipeContents::Atom,
            (KnownOutput::Branch, _) => {
                self.branch().map_or(PipeContents::Plain, |name| PipeContents::Text(name.into()))
            }
            (KnownOutput::Plain, _) => PipeContents::Plain,
            (KnownOutput::Names(names), _) => self.found_names(names).map_or(PipeContents::Unknown, |found| {
                PipeContents::Names(self.progress.remember(found), names.separator)
            }),
            (KnownOutput::Folder, _) => {
                // The builtin `pwd` prints the path with its links unresolved, while the program may resolve them.
                let is_certain = |place: &&WorkingFolder| launch.launcher == Launcher::Shell || place.logical.is_none();
                text_of(launch.place.as_ref().filter(is_certain).map(WorkingFolder::logical))
            }
            (KnownOutput::WorkTree, _) => text_of(self.work_tree().as_ref().map(ResolvedPath::as_path)),
            (
                KnownOutput::Unknown
                | KnownOutput::InputLines
                | KnownOutput::MatchingLines(_)
                | KnownOutput::Digits
                | KnownOutput::Numbers,
                _,
            ) => PipeContents::Unknown,
        }
    }

    /// The branch that is checked out, unless an earlier step may have changed that.
    fn branch(&mut self) -> Option<String> {
        let earlier = &self.progress.steps;
        if earlier.len() > MAX_EARLIER_STEPS || earlier.iter().any(may_switch_branch) {
            return None;
        }
        let work_tree = self.progress.context.project?.work_tree_at(self.folder.as_ref()?)?;
        // Beside a tag of the same name, git may print `heads/name`.
        let branch = work_tree.branch().filter(|name| !work_tree.has_tag(name))?;
        self.progress.assume(Assumption::SameBranch);
        Some(branch)
    }

    fn found_names(&mut self, names: &PrintedNames<'_>) -> Option<FoundNames> {
        match names.start {
            NamesStart::Root => self.listed_names(&names.tree),
            NamesStart::Here if names.tree.filter.names_from_top && self.work_tree() == self.folder => {
                let filter = TreeFilter { tracked_only: true, ..names.tree.filter.clone() };
                FoundNames::new(&TreeVisit { roots: names.tree.roots.clone(), filter }, self.folder.clone())
            }
            NamesStart::Here => FoundNames::new(&names.tree, self.folder.clone()),
        }
    }

    /// The entries of one folder, or some files. With several folders, `ls` prints headings too.
    fn listed_names(&self, tree: &TreeVisit<'_>) -> Option<FoundNames> {
        let listed = self.effects.iter().filter(|effect| matches!(effect.origin, EffectOrigin::Word(_)));
        let roots: Vec<_> = listed.filter_map(|effect| effect.touch()?.target.resolution()).collect();
        match *roots {
            _ if roots.len() != tree.roots.len() => None,
            [folder] if folder.kind() == FileKind::Folder => {
                // BSD's `ls` shows hidden names to the superuser.
                let is_superuser = || self.progress.context.home.as_path().metadata().is_ok_and(|home| home.uid() == 0);
                let skips_hidden = tree.filter.skips_hidden && (cfg!(target_os = "linux") || !is_superuser());
                let filter = TreeFilter { skips_hidden, ..tree.filter.clone() };
                FoundNames::new(&TreeVisit { roots: vec![ArgValue::implied(".")], filter }, Some(folder.path().clone()))
            }
            _ if roots.iter().any(|root| root.kind() == FileKind::Folder) => None,
            _ => FoundNames::new(tree, self.folder.clone()),
        }
    }
}
