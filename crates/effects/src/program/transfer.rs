//! Copies, moves and links, whose destination depends on what is there.

use std::path::Path;
use std::sync::Arc;

use pathscope::{FileKind, FinalLink};
use programs::{ArgValue, Destination, Transfer, TreeFilter};

use super::StepBuilder;
use crate::budget::Budgeted;
use crate::stale::Assumption;
use crate::{Access, EffectKind, PathAccess, PathTarget};

/// A folder with more entries than this is taken to bring any name.
const MAX_MERGED_NAMES: usize = 256;

impl StepBuilder<'_, '_, '_> {
    pub(super) fn transfer(&mut self, how: Transfer, from: ArgValue<'_>, to: Destination<'_>) -> Budgeted<()> {
        let access = if how == Transfer::Copy { Access::Write } else { Access::Place };
        let (word, paths) = self.destinations(from, to);
        let mut moved_to = None;
        for path in paths {
            let Some(path) = path else {
                self.add(EffectKind::Path(PathAccess::unknown(access, &self.words[word])), word);
                continue;
            };
            match how {
                Transfer::SymbolicLink => self.new_link(&path, from),
                Transfer::Move | Transfer::HardLink | Transfer::CopyTree(_) | Transfer::CopyPart => {
                    self.relocated_links(from, &path)?;
                }
                Transfer::Copy => {}
            }
            // A link that is already there may be written through, or replaced.
            let replaced = PathTarget::resolve(self.folder.as_ref(), &path, FinalLink::Keep);
            moved_to = moved_to.or_else(|| replaced.as_ref()?.path().cloned());
            if let Some(link) =
                replaced.filter(|target| target.resolution().is_some_and(|found| found.kind() == FileKind::Link))
            {
                self.add(EffectKind::Path(PathAccess::new(access, link)), word);
            }
            let only_writes = path == "/dev/null" || how == Transfer::Copy;
            match self.merged_names(how, from, &path) {
                Some(names) => {
                    for name in names {
                        self.touch_text(access, &format!("{path}/{name}"), word, None);
                    }
                }
                None => self.touch_text(if only_writes { Access::Write } else { access }, &path, word, None),
            }
        }
        match how {
            Transfer::Copy => self.touch(Access::Read, from, None),
            Transfer::CopyTree(links) => {
                self.touch(Access::Read, from, Some(&Arc::new(TreeFilter { links, ..TreeFilter::default() })))
            }
            // A hard link counts as a write to its source, because a write to the new name changes the same file.
            Transfer::HardLink => {
                self.touch(Access::Read, from, None)?;
                self.touch(Access::Write, from, None)
            }
            Transfer::SymbolicLink | Transfer::CopyPart => Ok(()),
            Transfer::Move => {
                match from.text() {
                    Some(text) => {
                        if let Some(source) = PathAccess::at(Access::Move, self.folder.as_ref(), text) {
                            self.add(EffectKind::Path(PathAccess { moved_to, ..source }), from.word);
                        }
                    }
                    None => self.touch(Access::Delete, from, None)?,
                }
                Ok(())
            }
        }
    }

    /// The names that a copy such as `cp -r docs/. .` puts into the existing folder `to`, if they can be told.
    fn merged_names(&mut self, how: Transfer, from: ArgValue<'_>, to: &str) -> Option<Vec<String>> {
        let source = from
            .text()
            .filter(|text| matches!(how, Transfer::CopyTree(_) | Transfer::CopyPart) && text.ends_with("/."))?;
        let folder = |text| self.folder.as_ref()?.resolve(text, FinalLink::Follow).ok();
        let (source, destination) = (folder(source)?, folder(to)?);
        let are_folders = source.kind() == FileKind::Folder && destination.kind() == FileKind::Folder;
        if !are_folders || !self.progress.is_unchanged_so_far() {
            return None;
        }
        if !self.progress.may_list_folders() {
            return Some(Vec::new());
        }
        let entries = source.path().as_path().read_dir().ok()?.take(MAX_MERGED_NAMES + 1);
        let names: Vec<_> = entries.map(|entry| entry.ok()?.file_name().into_string().ok()).collect::<Option<_>>()?;
        self.progress.budget.names.spend(names.len()).ok()?;
        self.progress.assume(Assumption::SameNames(source.into_path()));
        (1..=MAX_MERGED_NAMES).contains(&names.len()).then_some(names)
    }

    /// The word of the destination, and each path that the source may get. `None` is an unknown one.
    fn destinations(&mut self, from: ArgValue<'_>, to: Destination<'_>) -> (usize, Vec<Option<String>>) {
        let (Destination::Path(value) | Destination::Folder(value) | Destination::Either(value)) = to;
        let Some(text) = value.text() else { return (value.word, vec![None]) };
        let itself = Some(text.to_owned());
        let inside = from.text().map(|source| {
            // `dir/.` everywhere, and `dir/` on BSD, stand for what is in the folder.
            let name = Path::new(source).file_name().filter(|_| !source.ends_with("/."));
            Path::new(text).join(name.unwrap_or_default()).to_string_lossy().into_owned()
        });
        let found = PathTarget::resolve(self.folder.as_ref(), text, FinalLink::Follow);
        let found = found.as_ref().and_then(PathTarget::resolution);
        let paths = match (to, found.map(pathscope::Resolution::kind)) {
            (Destination::Path(_), _) | (Destination::Either(_), Some(FileKind::File | FileKind::Other)) => {
                vec![itself]
            }
            (Destination::Folder(_), _) => vec![inside],
            (Destination::Either(_), Some(FileKind::Folder)) => {
                if let Some(found) = found {
                    self.progress.assume(Assumption::Exists(found.path().clone()));
                }
                vec![inside]
            }
            (Destination::Either(_), _) if text.ends_with('/') && !self.may_be_folder(from) => vec![inside],
            // It is no folder now. If an earlier step may have made it one, both readings count.
            (Destination::Either(_), _) if self.progress.is_unchanged_so_far() => vec![itself],
            (Destination::Either(_), _) => vec![itself, inside],
        };
        (value.word, paths)
    }

    fn may_be_folder(&self, value: ArgValue<'_>) -> bool {
        let target = value.text().and_then(|text| PathTarget::resolve(self.folder.as_ref(), text, FinalLink::Follow));
        target.as_ref().and_then(PathTarget::resolution).is_none_or(|found| found.kind() != FileKind::File)
    }
}
