//! One layer's file, and what it held when it was last read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathscope::ResolvedPath;

use crate::file::{MEBIBYTE, Reading};
use crate::store::Saved;
use crate::surroundings::Surroundings;
use crate::{Anchors, Locations, SaveError, SettingsProblem, Storage, store, yaml};

/// Which layer a file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Global,
    SavedGlobally,
    SavedForProject,
    /// What was saved for the project while it had another path.
    SavedBeforeMove,
    Project,
    /// `~/.hallpass/settings.yaml`. It is no layer, but people expect it to be one, so a file there is reported.
    MisplacedInHome,
}

impl Slot {
    /// The folders that this file's relative paths start at, and the default scope of its rules.
    pub(super) fn anchors<'a>(self, home: &'a ResolvedPath, main_root: Option<&'a ResolvedPath>) -> Anchors<'a> {
        match (self, main_root) {
            (Self::Project | Self::SavedForProject | Self::SavedBeforeMove, Some(root)) => Anchors::project(home, root),
            _ => Anchors::global(home, main_root),
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct LayerFile {
    pub(super) slot: Slot,
    pub(super) path: Arc<Path>,
    pub(super) reading: Reading,
    /// `None` for a saved file that exists: nobody can have misnamed it, and no link above it is dangling.
    surroundings: Option<Surroundings>,
    /// The last contents that parsed. Their restrictions stay in force while the file is broken.
    earlier: Option<Vec<u8>>,
    is_understood: bool,
    /// For a file that a host keeps, its storage and its key there. `path` is then only a name.
    stored: Option<(Arc<dyn Storage>, String)>,
}

impl LayerFile {
    pub(super) fn read(slot: Slot, path: PathBuf) -> Self {
        let (reading, surroundings) = slot.look(&path);
        Self { slot, reading, surroundings, path: path.into(), earlier: None, is_understood: false, stored: None }
    }

    /// The saved file that would be at `path`, as `storage` has it.
    pub(super) fn stored(slot: Slot, path: PathBuf, locations: &Locations, storage: &Arc<dyn Storage>) -> Self {
        let key = path.strip_prefix(locations.data_folder()).unwrap_or(&path).to_string_lossy().into_owned();
        let (reading, stored) = (Reading::stored(&**storage, &key), Some((Arc::clone(storage), key)));
        Self { slot, reading, surroundings: None, path: path.into(), earlier: None, is_understood: false, stored }
    }

    /// Lets `edit` change this saved file, wherever it is kept.
    pub(super) fn update<T>(&self, edit: impl FnMut(&mut Saved) -> T) -> Result<T, SaveError> {
        match &self.stored {
            Some((storage, key)) => Saved::update_in(&**storage, key, edit),
            None => Saved::update(&self.path, edit),
        }
    }

    /// Reads the file again, and returns whether anything changed.
    pub(super) fn reread(&mut self) -> bool {
        // A missing file cannot appear without a change to the folder above it.
        let is_same_file = self.is_missing() || self.reading.is_current(&self.path);
        if self.stored.is_none() && is_same_file && self.surroundings.as_ref().is_none_or(Surroundings::is_current) {
            return false;
        }
        let problem_before = self.problem_nearby().cloned();
        let (reading, surroundings) = match &self.stored {
            Some((storage, key)) => (Reading::stored(&**storage, key), None),
            None => self.slot.look(&self.path),
        };
        let before = std::mem::replace(&mut self.reading, reading);
        self.surroundings = surroundings;
        let has_changed = (&before.contents, before.is_link) != (&self.reading.contents, self.reading.is_link);
        if has_changed && std::mem::take(&mut self.is_understood) {
            self.earlier = before.contents.ok().flatten();
        }
        has_changed || problem_before.as_ref() != self.problem_nearby()
    }

    /// A dangling link above the file, or a file with nearly its name, such as `settings.yml`.
    pub(super) fn problem_nearby(&self) -> Option<&SettingsProblem> {
        self.surroundings.as_ref()?.problem.as_ref()
    }

    /// The present contents, if there are any.
    pub(super) fn bytes(&self) -> Option<&[u8]> {
        self.reading.contents.as_ref().ok()?.as_deref()
    }

    pub(super) fn is_missing(&self) -> bool {
        self.reading.contents == Ok(None)
    }

    /// Parses the current contents. Gives `None` if there is no file.
    pub(super) fn parse<T>(
        &mut self,
        parse: fn(&[u8]) -> Result<T, SettingsProblem>,
    ) -> Result<Option<T>, SettingsProblem> {
        let contents = self.reading.contents.as_ref().map_err(Clone::clone);
        let parsed = contents.and_then(|bytes| bytes.as_deref().map(parse).transpose());
        self.is_understood = matches!(parsed, Ok(Some(_)));
        // A project's earlier restrictions are kept when its file is removed, so that an agent cannot delete its way
        // out.
        if self.is_understood || (self.is_missing() && self.slot != Slot::Project && self.problem_nearby().is_none()) {
            self.earlier = None;
        }
        parsed.map_err(|problem| problem.in_file(&self.path))
    }

    /// Parses the last valid contents, if their restrictions are still in force.
    pub(super) fn parse_earlier<T>(&self, parse: fn(&[u8]) -> Result<T, SettingsProblem>) -> Option<T> {
        parse(self.earlier.as_deref()?).ok()
    }
}

impl Slot {
    fn limit(self) -> usize {
        match self {
            Self::Global => yaml::LIMIT,
            // A project's file is read before it is trusted, so its limit is lower.
            Self::Project | Self::MisplacedInHome => MEBIBYTE,
            Self::SavedGlobally | Self::SavedForProject | Self::SavedBeforeMove => store::LIMIT,
        }
    }

    fn is_written_by_hand(self) -> bool {
        matches!(self, Self::Global | Self::Project | Self::MisplacedInHome)
    }

    fn look(self, path: &Path) -> (Reading, Option<Surroundings>) {
        let reading = Reading::of(path, self.limit());
        let matters = self.is_written_by_hand() || reading.contents == Ok(None);
        (reading, matters.then(|| Surroundings::of(path, self.is_written_by_hand())))
    }
}
