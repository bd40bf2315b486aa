//! What a program prints.

use std::path::Path;

use pathscope::ResolvedPath;
use programs::{KnownOutput, Separator};

use super::{Draft, FoundNames, Launch, Launcher};
use crate::EffectKind;
use crate::shell::Place;
use crate::walk::Stream;

impl Draft<'_, '_, '_> {
    pub(super) fn printed(&mut self, launch: &Launch) -> Stream {
        let is_plain = self.effects.iter().all(|effect| {
            matches!(effect.kind, EffectKind::Path(_) | EffectKind::Repository | EffectKind::GitFiles(_))
        });
        let text_of =
            |path: Option<&Path>| path.and_then(Path::to_str).map_or(Stream::Unknown, |text| Stream::Text(text.into()));
        match (&self.meaning.output, &launch.input) {
            _ if !is_plain => Stream::Unknown,
            (KnownOutput::Input, input)
            | (KnownOutput::InputLines, input @ (Stream::Atom | Stream::Names(_, Separator::Line))) => input.clone(),
            (KnownOutput::Atom, _) => Stream::Atom,
            (KnownOutput::Numbers, _) => Stream::Numbers,
            (KnownOutput::Plain, _) => Stream::Plain,
            (KnownOutput::Names(names), _) => {
                let found = FoundNames::new(&names.tree, self.folder.clone());
                found.map_or(Stream::Unknown, |found| Stream::Names(self.walker.remember(found), names.separator))
            }
            (KnownOutput::Folder, _) => {
                // The builtin keeps the links that the shell came by, and the program may resolve them.
                let is_certain = |place: &&Place| launch.launcher == Launcher::Shell || place.logical.is_none();
                text_of(launch.place.as_ref().filter(is_certain).map(Place::logical))
            }
            (KnownOutput::WorkTree, _) => text_of(self.work_tree().as_ref().map(ResolvedPath::as_path)),
            (KnownOutput::Unknown | KnownOutput::InputLines, _) => Stream::Unknown,
        }
    }
}
