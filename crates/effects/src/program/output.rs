//! What a program prints.

use std::borrow::Cow;
use std::path::Path;

use pathscope::ResolvedPath;
use programs::{KnownOutput, Separator};

use super::{Launch, Launcher, StepBuilder};
use crate::EffectKind;
use crate::progress::FoundNames;
use crate::shell::{PipeContents, WorkingFolder};

impl StepBuilder<'_, '_, '_> {
    pub(super) fn printed(&mut self, launch: &Launch) -> PipeContents {
        let is_plain = self.effects.iter().all(|effect| {
            matches!(effect.kind, EffectKind::Path(_) | EffectKind::Repository | EffectKind::GitFiles(_))
        });
        let text_of = |path: Option<&Path>| {
            path.and_then(Path::to_str).map_or(PipeContents::Unknown, |text| PipeContents::Text(text.into()))
        };
        match (&self.meaning.output, &launch.input) {
            _ if !is_plain => PipeContents::Unknown,
            (KnownOutput::Input, input)
            | (KnownOutput::InputLines, input @ (PipeContents::Atom | PipeContents::Names(_, Separator::Line))) => {
                input.clone()
            }
            (KnownOutput::Atom, _) => PipeContents::Atom,
            (KnownOutput::Numbers, _) => PipeContents::Numbers,
            (KnownOutput::Plain, _) => PipeContents::Plain,
            (KnownOutput::Names(names), _) => {
                let mut tree = Cow::Borrowed(&names.tree);
                if tree.filter.names_from_top && self.work_tree() == self.folder {
                    tree.to_mut().filter.tracked_only = true;
                }
                let found = FoundNames::new(&tree, self.folder.clone());
                found.map_or(PipeContents::Unknown, |found| {
                    PipeContents::Names(self.progress.remember(found), names.separator)
                })
            }
            (KnownOutput::Folder, _) => {
                // The builtin `pwd` prints the path with its links unresolved, while the program may resolve them.
                let is_certain = |place: &&WorkingFolder| launch.launcher == Launcher::Shell || place.logical.is_none();
                text_of(launch.place.as_ref().filter(is_certain).map(WorkingFolder::logical))
            }
            (KnownOutput::WorkTree, _) => text_of(self.work_tree().as_ref().map(ResolvedPath::as_path)),
            (KnownOutput::Unknown | KnownOutput::InputLines, _) => PipeContents::Unknown,
        }
    }
}
