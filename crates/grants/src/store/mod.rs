//! The files that Hallpass writes: versioned JSON, with one rule on each line.

mod replace;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use self::replace::Lock;
use crate::document::FormatVersion;
use crate::file::{MEBIBYTE, Reading};
use crate::{Item, SettingsProblem};

/// A host's own place for saved rules and trust, such as a table in its database.
///
/// It maps keys, one for all projects and one for each project, to JSON texts that it need not understand. Keep it out of
/// the agent's reach.
pub trait Storage: fmt::Debug + Send + Sync {
    /// The text under `key`, if there is one. It is called before each decision, so it should be quick.
    ///
    /// # Errors
    /// If that cannot be told. The settings then count as broken, so nothing runs unasked.
    fn read(&self, key: &str) -> io::Result<Option<String>>;

    /// Stores `new` under `key` if the text there is still `old`, in one step. Returns whether it was.
    ///
    /// # Errors
    /// If nothing could be stored.
    fn replace(&self, key: &str, old: Option<&str>, new: &str) -> io::Result<bool>;
}

/// Why a save failed. The file is left as it was.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("cannot save to {}: {detail}", target.as_deref().unwrap_or(Path::new("a file")).display())]
pub struct SaveError {
    /// The file that should have changed, if there is one.
    pub target: Option<PathBuf>,
    /// The step that failed.
    pub failure: SaveFailure,
    /// The cause, in words.
    pub detail: String,
}

/// The step of a save that failed. It serialises in snake case, as `lock_timeout`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SaveFailure {
    /// No file can hold it: the settings are in memory, or it belongs to another project.
    NoStore,
    /// The folder above the file could not be made.
    ParentDirError,
    /// The lock could not be opened or taken.
    LockAcquireError,
    /// Another writer kept the lock for too long.
    LockTimeout,
    /// The present file could not be read.
    RereadIoError,
    /// The present file was not understood.
    RereadParseError,
    /// The new contents could not be written.
    WriteError,
    /// The new file could not be moved into place.
    RenameError,
}

/// The most bytes that a saved file may have.
pub(crate) const LIMIT: usize = 32 * MEBIBYTE;

/// What one saved file holds.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Saved {
    #[serde(rename = "version")]
    _version: FormatVersion,
    /// The main root of the project that the file belongs to. The file's name is only a hash of it.
    #[serde(default)]
    pub(crate) project: Option<String>,
    /// For each of the project's settings files, the SHA-256 of the content that the user trusted.
    #[serde(default)]
    pub(crate) trusted: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) rules: Vec<Item>,
}

impl Saved {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, SettingsProblem> {
        // An editor may have added a byte order mark.
        let (text, is_malformed) = crate::file::decode(bytes);
        if is_malformed {
            return Err(SettingsProblem::new("it is not UTF-8 text", REPAIR));
        }
        if text.trim().is_empty() {
            return Err(SettingsProblem::new(
                "it is empty, so its rules are lost",
                "restore it, or remove it to start afresh",
            ));
        }
        serde_json::from_str(&text)
            .map_err(|error| SettingsProblem::parsing(&error.to_string(), error.line(), error.column(), REPAIR))
    }

    pub(crate) fn has_restrictions(&self) -> bool {
        self.rules.iter().any(Item::is_restriction)
    }

    /// Whether the folder that it was saved for is gone.
    pub(crate) fn is_left_behind(&self) -> bool {
        self.project.as_ref().is_some_and(|root| Path::new(root).try_exists().is_ok_and(|exists| !exists))
    }

    /// Rereads the file under its lock, lets `edit` change it, and replaces it in one step.
    pub(crate) fn update<T>(path: &Path, edit: impl FnOnce(&mut Self) -> T) -> Result<T, SaveError> {
        let lock = Lock::take(path)?;
        let failed = |failure| move |problem| SaveError::new(path, failure, &problem);
        let before = Reading::of(lock.target(), LIMIT).contents.map_err(failed(SaveFailure::RereadIoError))?;
        let (outcome, after) = Self::edited(path, before.as_deref(), edit)?;
        after.map(|after| lock.replace(&after)).transpose()?;
        Ok(outcome)
    }

    /// As [`update`](Self::update), in a host's `storage`. It starts again if another writer comes first.
    pub(crate) fn update_in<T>(
        storage: &dyn Storage,
        key: &str,
        mut edit: impl FnMut(&mut Self) -> T,
    ) -> Result<T, SaveError> {
        const TRIES: usize = 16;
        let name = Path::new(key);
        let failed = |failure| move |error: io::Error| SaveError::new(name, failure, &error);
        for _ in 0..TRIES {
            let before = storage.read(key).map_err(failed(SaveFailure::RereadIoError))?;
            let (outcome, after) = Self::edited(name, before.as_deref().map(str::as_bytes), &mut edit)?;
            let replace = |after: Vec<u8>| storage.replace(key, before.as_deref(), &String::from_utf8_lossy(&after));
            if after.map_or(Ok(true), replace).map_err(failed(SaveFailure::WriteError))? {
                return Ok(outcome);
            }
        }
        Err(SaveError::new(name, SaveFailure::LockTimeout, &"other writers kept changing it"))
    }

    /// The outcome of `edit`, and the new contents of the file at `path` if they differ from those `before`.
    fn edited<T>(
        path: &Path,
        before: Option<&[u8]>,
        edit: impl FnOnce(&mut Self) -> T,
    ) -> Result<(T, Option<Vec<u8>>), SaveError> {
        let failed = |failure| move |problem| SaveError::new(path, failure, &problem);
        let saved = before.map(Self::parse).transpose().map_err(failed(SaveFailure::RereadParseError))?;
        let mut saved = saved.unwrap_or_default();
        let outcome = edit(&mut saved);
        let after = saved.to_json().map_err(|error| SaveError::new(path, SaveFailure::WriteError, &error))?;
        if after.len() > LIMIT {
            return Err(failed(SaveFailure::WriteError)(crate::file::too_large(LIMIT)));
        }
        if before == Some(&after) {
            return Ok((outcome, None));
        }
        // A rule that was built in code may have no written form that reads back.
        Self::parse(&after).map_err(|problem| SaveError::new(path, SaveFailure::WriteError, &problem.cause))?;
        Ok((outcome, Some(after)))
    }

    fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        let mut json = format!("{{\n  \"version\": {},\n", FormatVersion::NUMBER).into_bytes();
        if let Some(project) = &self.project {
            let (project, trusted) = (serde_json::to_string(project)?, serde_json::to_string(&self.trusted)?);
            json.extend(format!("  \"project\": {project},\n  \"trusted\": {trusted},\n").bytes());
        }
        json.extend(b"  \"rules\": [");
        for (index, item) in self.rules.iter().enumerate() {
            json.extend(if index == 0 { "\n    " } else { ",\n    " }.bytes());
            serde_json::to_writer(&mut json, item)?;
        }
        json.extend(b"\n  ]\n}\n");
        Ok(json)
    }
}

const REPAIR: &str = "repair the file, or remove it to start afresh";

impl SaveError {
    pub(crate) fn new(target: &Path, failure: SaveFailure, detail: &dyn fmt::Display) -> Self {
        Self { target: Some(target.to_owned()), failure, detail: detail.to_string() }
    }

    pub(crate) fn no_store(detail: &str) -> Self {
        Self { target: None, failure: SaveFailure::NoStore, detail: detail.to_owned() }
    }
}
