//! Keeping a project's saved restrictions when its folder is moved or renamed.
//!
//! A saved file is named after the project's path, so a move would lose it. A file with restrictions therefore also
//! gets a bookmark: a link to it that is named after the folder's inode and creation time, which a move within one file
//! system keeps. Allow rules and trust were given for the old path, and do not move.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use pathscope::ResolvedPath;

use super::Settings;
use super::layer::{LayerFile, Slot};
use crate::file::Reading;
use crate::store::{self, Saved};
use crate::{Anchors, Layer, Locations, Notice, NoticeKind, Rule, RuleAction, Scope};

/// The link from a project's folder, wherever that is, to its saved file.
#[derive(Debug, Clone)]
pub(super) struct Bookmark {
    link: PathBuf,
    target: Option<PathBuf>,
}

impl Bookmark {
    pub(super) fn of(locations: &Locations, main_root: &ResolvedPath) -> Option<Self> {
        let folder = main_root.as_path().metadata().ok()?;
        // Inode numbers are reused and device numbers can change at boot, so the creation time is preferred to the
        // device.
        let born = folder.created().ok().and_then(|born| born.duration_since(UNIX_EPOCH).ok());
        let name = format!("{:x}-{:x}", folder.ino(), born.map_or(folder.dev().into(), |born| born.as_nanos()));
        let link = locations.data_folder().join("bookmarks").join(name);
        let target = fs::read_link(&link).ok().and_then(|to| Some(locations.saved_projects().join(to.file_name()?)));
        Some(Self { link, target })
    }

    /// The file that it leads to, unless that is `own`.
    pub(super) fn other_than(&self, own: &Path) -> Option<PathBuf> {
        self.target.clone().filter(|target| target != own)
    }

    /// Points the bookmark at `file`. A failure is ignored, because the rules are saved anyway and
    /// [`Settings::left_behind`] reports them after a move.
    fn point_at(&mut self, file: &Path) {
        let (Some(folder), Some(name)) = (self.link.parent(), file.file_name()) else { return };
        if self.target.as_deref() != Some(file) {
            _ = fs::create_dir(folder);
            _ = fs::remove_file(&self.link);
            self.target = symlink(Path::new("../projects").join(name), &self.link).ok().map(|()| file.to_owned());
        }
    }
}

impl Settings {
    /// If nothing is saved for this project, a notice for each file with restrictions whose own project is gone.
    ///
    /// This may be that project, moved in a way that cannot be followed. It reads every project's saved file, so it is
    /// for a person's commands and not for each decision.
    pub fn left_behind(&self) -> Vec<Notice> {
        let has_none = self.file(Slot::SavedForProject).is_some_and(LayerFile::is_missing)
            && self.file(Slot::SavedBeforeMove).is_none();
        let entries = has_none.then(|| fs::read_dir(self.locations.saved_projects()).ok()).flatten();
        let mut files: Vec<_> = entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
        files.sort_unstable();
        let notice = |file: PathBuf| {
            let saved = Saved::parse(&Reading::of(&file, store::LIMIT).contents.ok()??).ok()?;
            let root = saved.project.as_ref().filter(|_| saved.has_restrictions() && saved.is_left_behind())?;
            Some(Notice { file: Some(file.into()), kind: NoticeKind::LeftBehind(root.into()) })
        };
        files.into_iter().filter_map(notice).collect()
    }

    /// Bookmarks the project's saved file if it has restrictions, and no earlier file still needs the bookmark.
    pub(super) fn bookmark(&mut self) {
        let is_free = self.file(Slot::SavedBeforeMove).is_none_or(LayerFile::is_missing);
        let Some(own) = self.file(Slot::SavedForProject).filter(|own| is_free && !own.is_missing()) else { return };
        let own = own.path.clone();
        let restricts = |rule: &Rule| rule.effect != RuleAction::Allow && rule.source.file.as_ref() == Some(&own);
        if let Some(bookmark) = &mut self.bookmark
            && self.merged.rules.iter().any(restricts)
        {
            bookmark.point_at(&own);
        }
    }

    /// What was saved before a move, if there was one and its file is understood.
    pub(super) fn saved_before_move(&self) -> Option<Saved> {
        Saved::parse(self.file(Slot::SavedBeforeMove)?.bytes()?).ok()
    }

    /// Stops using the file from before a move, once its restrictions have been copied to the project's own file.
    pub(super) fn finish_move(&mut self) {
        let Some(own) = self.file(Slot::SavedForProject).map(|own| own.path.clone()) else { return };
        self.bookmark.iter_mut().for_each(|bookmark| bookmark.point_at(&own));
        for earlier in self.files.extract_if(.., |file| file.slot == Slot::SavedBeforeMove) {
            // If another project now has the old path, it keeps these rules. A failure only leaves them in both files.
            _ = Saved::update(&earlier.path, |saved| {
                if saved.is_left_behind() {
                    saved.rules.retain(|item| !item.is_restriction());
                }
            });
        }
    }
}

/// The restrictions in `saved`, for the project of `anchors`. A scope inside the old root moves along.
pub(super) fn restrictions(saved: &Saved, anchors: &Anchors<'_>) -> Vec<Rule> {
    let moved = |scope: &Scope| {
        let Scope::Folder(path) = scope else { return None };
        let inside = path.strip_prefix(saved.project.as_ref()?).ok()?;
        Some(Scope::Folder(anchors.root?.as_path().components().chain(inside.components()).collect::<PathBuf>().into()))
    };
    let items = saved.rules.iter().filter(|item| item.is_restriction()).cloned();
    let rules = items.flat_map(|item| item.into_rule(RuleAction::Allow, anchors, Layer::Saved.into()));
    rules.map(|rule| Rule { scope: moved(&rule.scope).unwrap_or_else(|| rule.scope.clone()), ..rule }).collect()
}
