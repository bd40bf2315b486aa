//! The files that patches, archives, clones and downloads write.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use pathscope::{FileKind, FinalLink, Resolution};
use programs::{ArgValue, Patch, ProgramEffect};

use super::StepBuilder;
use crate::budget::Budgeted;
use crate::shell::PipeContents;
use crate::stale::Assumption;
use crate::{Access, Effect, EffectKind, PathAccess, PathTarget};

/// A longer patch is not read.
const MAX_PATCH_LEN: u64 = 4 << 20;

impl StepBuilder<'_, '_, '_> {
    /// Adds the files that `patch` names, or an unknown one if they cannot be told.
    pub(super) fn patch(&mut self, patch: Patch<'_>) -> Budgeted<()> {
        let word = patch.file.map_or(0, |file| file.word);
        let text = self.text_of(patch.file);
        self.progress.budget.text(text.as_ref().map_or(0, String::len))?;
        let Some(files) = text.and_then(|text| self.files_in(&text, patch.strip)) else {
            self.add(EffectKind::Path(PathAccess::unknown(Access::Write, "the files that the patch names")), word);
            return Ok(());
        };
        for file in files {
            self.progress.budget.word(file.len())?;
            self.touch_text(Access::Read, &file, word, None);
            self.touch_text(Access::Write, &file, word, None);
        }
        Ok(())
    }

    /// Adds the placing of a whole tree at `folder`, as by a clone or from an archive.
    ///
    /// Placing a tree in the project's root or above it would be denied, because the tree could bring Hallpass's own
    /// settings. An archive seldom does, so there it counts as a write to unknown files instead.
    pub(super) fn place(&mut self, folder: &str, word: usize) {
        let context = self.progress.context;
        let target = self.resolve(folder, FinalLink::Follow);
        let holds_project = target.zip(context.project).is_some_and(|(target, project)| {
            target.path().contains(project.root()) || project.root_of(target.path()).as_ref() == Some(target.path())
        });
        if holds_project {
            self.touch_text(Access::Write, folder, word, None);
            self.add(EffectKind::Path(PathAccess::unknown(Access::Write, format_args!("{folder}/…"))), word);
        } else {
            self.touch_text(Access::Place, folder, word, None);
        }
    }

    /// Adds the write to the file `name` in `folder`.
    pub(super) fn write_inside(&mut self, folder: ArgValue<'_>, name: ArgValue<'_>) -> Budgeted<()> {
        match name.text() {
            Some(name) => self.touch_suffixed(Access::Write, folder, &format!("/{name}")),
            None => self.touch(Access::Write, name, None),
        }
    }

    /// Whether a patch or archive decides which files change, and we cannot name them. No grant is suggested then,
    /// because the same command may change other files next time.
    pub(super) fn unpacks_blindly(&self) -> bool {
        let unpacks = |effect: &ProgramEffect<'_>| {
            matches!(effect, ProgramEffect::Patch(_) | ProgramEffect::Path(Access::Place, _))
        };
        let is_blind = |touch: &PathAccess| touch.access.changes() && touch.target.path().is_none();
        self.meaning.effects.iter().any(unpacks) && self.effects.iter().filter_map(Effect::touch).any(is_blind)
    }

    /// What `file`, or without one standard input, will hold when the program reads it.
    fn text_of(&mut self, file: Option<ArgValue<'_>>) -> Option<String> {
        let Some(file) = file else {
            return if let PipeContents::Text(text) = self.input { Some(text.to_string()) } else { None };
        };
        let found = self.resolve(file.text()?, FinalLink::Follow)?;
        // An earlier patch of the same command may have changed this one.
        let is_patched = |touch: &PathAccess| touch.access.changes() && touch.target.path() == Some(found.path());
        if !self.progress.is_unchanged_so_far() || self.effects.iter().filter_map(Effect::touch).any(is_patched) {
            return None;
        }
        self.progress.assume(Assumption::SameNames(found.path().clone()));
        match found.kind() {
            FileKind::Missing => Some(String::new()),
            FileKind::File => read_patch(found.path().as_path()),
            _ => None,
        }
    }

    /// The paths that a patch names, from the current folder.
    fn files_in(&self, text: &str, strip: Option<usize>) -> Option<Vec<String>> {
        // Below the top of its work tree, git takes some names from the top, and guesses how much to strip off others.
        let is_git = self.meaning.effects.contains(&ProgramEffect::Repository);
        let top = self.work_tree().filter(|top| is_git && Some(top) != self.folder.as_ref());
        let mut files = programs::patched_files(text, strip.filter(|_| top.is_none()))?;
        if let Some(top) = top {
            let from_top = |file: &String| top.as_path().join(file).to_str().map(str::to_owned);
            files.extend(files.iter().map(from_top).collect::<Option<Vec<_>>>()?);
        }
        // A patch to a link changes where it points, which we do not follow.
        let is_link = |file: &String| self.resolve(file, FinalLink::Keep).is_some_and(|it| it.kind() == FileKind::Link);
        (!files.iter().any(is_link)).then_some(files)
    }

    fn resolve(&self, path: &str, last: FinalLink) -> Option<Resolution> {
        match PathTarget::resolve(self.folder.as_ref(), path, last)? {
            PathTarget::Resolved(resolution) => Some(resolution),
            PathTarget::Unknown(_) => None,
        }
    }
}

fn read_patch(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    let mut file = File::open(path).ok()?.take(MAX_PATCH_LEN);
    file.read_to_end(&mut bytes).ok()?;
    (file.limit() > 0).then(|| String::from_utf8_lossy(&bytes).into_owned())
}
