//! Adding the hook to a host's user settings, and taking it out again.

mod edit;
mod inspect;
mod replace;

use std::fs;
use std::path::{Path, PathBuf};

use jsonc_parser::cst::CstInputValue;

use self::edit::Document;
pub use self::inspect::{HookCommand, Installation};
use self::replace::replace;
use crate::host::on_path;
use crate::{Host, text};

/// How Hallpass is added to an agent.
pub(crate) struct Setup {
    pub(crate) hooks: Option<HookSettings>,
    pub(crate) files: &'static [OwnFile],
    /// What the user must do or know afterwards.
    pub(crate) next_steps: &'static [&'static str],
}

/// A file of glue that Hallpass writes whole.
pub(crate) struct OwnFile {
    /// Its path from the agent's folder.
    pub(crate) path: &'static str,
    /// Its text, in which [`PROGRAM_LINE`] gets the path of the binary.
    pub(crate) text: &'static str,
}

const PROGRAM_LINE: &str = r#"const HALLPASS = "hallpass";"#;

/// Where an agent keeps its hooks, and what we add there.
pub(crate) struct HookSettings {
    /// The file, relative to the agent's folder.
    pub(crate) file: &'static str,
    /// Whether the file must have `"version": 1`.
    pub(crate) is_versioned: bool,
    /// Whether the file is only for Hallpass, so that removing the hook also deletes the file.
    pub(crate) is_own_file: bool,
    /// The entries that run the given command. Their time-out must be longer than the hook's own 5 seconds.
    pub(crate) entries: fn(&str) -> HookEntries,
}

/// The names of hook events, each with the entry to add to that event's list.
pub(crate) type HookEntries = Vec<(&'static str, CstInputValue)>;

/// An edit of one of an agent's files. Nothing is written until it is [applied](Self::apply), so it can be shown
/// first.
#[derive(Clone, Debug)]
#[must_use]
pub struct SettingsEdit {
    /// The file.
    pub file: PathBuf,
    /// Its text, if it exists.
    pub before: Option<String>,
    /// Its text after the change, if it then exists.
    pub after: Option<String>,
    /// Whether all of the file is Hallpass's own, so that a person need not be shown its lines.
    pub is_glue: bool,
    /// What the user must still do, or should know.
    pub notes: Vec<&'static str>,
}

/// Why a settings file could not be edited. The file is unchanged.
#[derive(Debug, thiserror::Error)]
#[error("{} is left as it is: {cause}", file.display())]
pub struct SetupError {
    file: PathBuf,
    cause: String,
}

impl SettingsEdit {
    /// The edits that make `host` call `program` before each tool call, for the user whose home is `home`.
    ///
    /// # Errors
    /// If a file cannot be read or understood.
    pub fn add(host: Host, home: &Path, program: &Path) -> Result<Vec<Self>, SetupError> {
        let (setup, folder, program) = (&host.agent().setup, host.folder(home), lasting_path(program));
        let program =
            program.to_str().ok_or_else(|| SetupError::new(&folder, &"the path of Hallpass is not UTF-8; move it"))?;
        let mut edits = Vec::new();
        if let Some(settings) = &setup.hooks {
            let (mut edit, document) = Self::open(folder.join(settings.file))?;
            let command = shellwords::join([program, "hook", host.name()]);
            document.add(settings, &command).map_err(|cause| SetupError::new(&edit.file, &cause))?;
            edit.after = Some(document.text());
            if document.disables_hooks() {
                edit.notes.push("Remove `disableAllHooks` from this file. While it is there, no hook runs.");
            }
            edits.push(edit);
        }
        let program_line = format!("const HALLPASS = {};", serde_json::Value::from(program));
        for own in setup.files {
            edits.push(Self::of_glue(folder.join(own.path), Some(own.text.replace(PROGRAM_LINE, &program_line)))?);
        }
        edits[0].notes.extend(setup.next_steps);
        Ok(edits)
    }

    /// The edits that take every hook and file of Hallpass out of `host`.
    ///
    /// # Errors
    /// If a file cannot be read or understood.
    pub fn remove(host: Host, home: &Path) -> Result<Vec<Self>, SetupError> {
        let (setup, folder) = (&host.agent().setup, host.folder(home));
        let of_hooks = setup.hooks.iter().map(|settings| {
            let (mut edit, document) = Self::open(folder.join(settings.file))?;
            if document.remove() {
                edit.after = (!settings.is_own_file || !document.is_bare()).then(|| document.text());
            }
            Ok(edit)
        });
        of_hooks.chain(setup.files.iter().map(|own| Self::of_glue(folder.join(own.path), None))).collect()
    }

    /// Whether the file is already as it should be.
    pub fn is_empty(&self) -> bool {
        self.before == self.after
    }

    /// Writes the file atomically. A symbolic link stays a link, and the file keeps its permissions.
    ///
    /// # Errors
    /// If the file has changed since it was read, or cannot be replaced.
    pub fn apply(&self) -> Result<(), SetupError> {
        if read(&self.file)? != self.before {
            return Err(SetupError::new(&self.file, &"another program changed it after it was read; try again"));
        }
        match &self.after {
            _ if self.is_empty() => Ok(()),
            Some(text) => replace(&self.file, text),
            None => fs::remove_file(&self.file).map(|()| {
                // Only an empty folder can be removed this way, and the first that is not ends it.
                let own_folders = self
                    .file
                    .ancestors()
                    .skip(1)
                    .take_while(|folder| self.is_glue && folder.iter().any(|name| name == "hallpass"));
                _ = own_folders.take(2).try_for_each(fs::remove_dir);
            }),
        }
        .map_err(|error| SetupError::new(&self.file, &error))
    }

    fn of_glue(file: PathBuf, after: Option<String>) -> Result<Self, SetupError> {
        Ok(Self { before: read(&file)?, file, after, is_glue: true, notes: Vec::new() })
    }

    fn open(file: PathBuf) -> Result<(Self, Document), SetupError> {
        let before = read(&file)?;
        let document = Document::parse(before.as_deref().unwrap_or_default())
            .map_err(|cause| SetupError::new(&file, &format_args!("{cause}; repair it and try again")))?;
        Ok((Self { file, after: before.clone(), before, is_glue: false, notes: Vec::new() }, document))
    }
}

/// The path to write into a hook. If `hallpass` on `PATH` is the same file as `program`, we prefer that path, because
/// it still works after an upgrade. It is absolute, because an agent may have a different `PATH`.
fn lasting_path(program: &Path) -> PathBuf {
    let real = |path: &Path| path.canonicalize().ok();
    on_path("hallpass").filter(|listed| real(listed) == real(program)).unwrap_or_else(|| program.to_owned())
}

impl SetupError {
    fn new(file: &Path, cause: &dyn std::fmt::Display) -> Self {
        Self { file: file.to_owned(), cause: cause.to_string() }
    }
}

fn read(file: &Path) -> Result<Option<String>, SetupError> {
    let bytes = text::read(file).map_err(|error| SetupError::new(file, &error))?;
    bytes
        .map(String::from_utf8)
        .transpose()
        .map_err(|_| SetupError::new(file, &"it is not UTF-8 text; save it as UTF-8"))
}
