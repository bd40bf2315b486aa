//! What confined code may read: decided with the command, and turned into paths when the code starts.

pub(crate) mod toolchain;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use effects::Inherited;
use pathscope::{
    FileAccess, FileKind, FinalLink, PathPattern, PatternError, Project, ProtectedPaths, Resolution, ResolveError,
    ResolvedPath, Snapshot, Walk, WalkChoice, WalkEntry, WalkError,
};
use serde::{Deserialize, Serialize};

/// A folder outside the project that holds more names than this stays closed, so that it does not slow every launch.
const MAX_NAMES_OUTSIDE: usize = 50_000;

/// Variables that tell an interpreter where its modules are, or how to encode and print text.
const TOOLCHAIN_VARIABLES: &str = "ASDF_DATA_DIR ASDF_DIR DYLD_LIBRARY_PATH GEM_HOME GEM_PATH LC_COLLATE LC_CTYPE \
    LC_MESSAGES LC_NUMERIC LC_TIME LD_LIBRARY_PATH NODE_NO_WARNINGS NODE_PATH PERL5LIB PERL_UNICODE \
    PYENV_ROOT PYENV_VERSION PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONHOME PYTHONNOUSERSITE PYTHONWARNINGS \
    PYTHONIOENCODING PYTHONUNBUFFERED PYTHONUTF8 RBENV_ROOT RBENV_VERSION RUBYLIB";

/// What the rules let a confined program read. A [launcher](crate::Engine::with_launcher) gets it as one word.
///
/// It holds no list of the project's files. Those are looked at by [`paths`](Self::paths), just before the program
/// starts, so that a secret which an earlier step has written is left out too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadLimits {
    pub(crate) home: PathBuf,
    pub(crate) project: Option<PathBuf>,
    /// Further files and folders.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) read: BTreeSet<PathBuf>,
    /// The places where a rule restricts reading.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) exclude: BTreeSet<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) blocked: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) unprotected: Vec<String>,
    /// The variables that the command is sure to have set for this program.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) variables: BTreeSet<String>,
}

/// The paths to hand to the kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadablePaths {
    /// These may be read, with all that is below them.
    pub read: Vec<PathBuf>,
    /// These may not, whatever is listed above them.
    pub exclude: Vec<PathBuf>,
}

/// Why it is not known what a program may read. It must not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LimitsError {
    /// The word is not one that an engine wrote.
    #[error("the limits cannot be read: {0}")]
    Malformed(#[from] serde_json::Error),
    /// A pattern is not valid.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// Home or the project is gone.
    #[error(transparent)]
    Folder(#[from] ResolveError),
    /// A folder cannot be searched for protected files.
    #[error(transparent)]
    Walk(#[from] WalkError),
}

impl ReadLimits {
    /// Reads the word that an engine has put after the launcher's own.
    ///
    /// # Errors
    /// If it is no such word.
    pub fn from_word(word: &str) -> Result<Self, LimitsError> {
        Ok(serde_json::from_str(word)?)
    }

    /// `None` if a path is not text.
    pub(crate) fn to_word(&self) -> Option<String> {
        serde_json::to_string(self).ok()
    }

    /// What `program` may read now, when this process starts it. `system` holds the system's programs and libraries.
    ///
    /// # Errors
    /// If the project cannot be searched for protected files.
    pub fn paths(&self, program: &Path, system: Vec<PathBuf>) -> Result<ReadablePaths, LimitsError> {
        let home = ResolvedPath::folder(&self.home)?;
        let root = self.project.as_deref().map(unlinked).transpose()?;
        let project = root.as_ref().and_then(|root| Project::at(root.path().clone(), &home));
        let protected = self.protected_paths(&home)?;
        let protection = protected.snapshot(project.as_ref()).with_committed_secrets();
        let mut paths = ReadablePaths { read: Vec::new(), exclude: self.exclude.iter().cloned().collect() };

        if let Some(root) = &root {
            paths.add_searched(root, &protection, usize::MAX)?;
        }
        for place in self.read.iter().filter_map(|path| unlinked(path).ok()) {
            // What cannot be searched stays closed.
            _ = paths.add_searched(&place, &protection, MAX_NAMES_OUTSIDE);
        }
        let folder = std::env::current_dir().ok().and_then(|folder| ResolvedPath::folder(folder).ok());
        let file = Inherited::from_process().find_program(program, folder.as_ref());
        // Published code is too large to search at each launch, unless the user has blocked a path in it.
        let is_blockable = |place: &Path| {
            let is_anchored = |pattern: &str| pattern.starts_with(['/', '~', '$']);
            protection.blockable_below(place).iter().any(|hit| is_anchored(hit.entry.pattern()))
        };
        let mut places = toolchain::places(file.as_ref(), &home, &system);
        // No built-in entry lies in the system's own folders.
        if self.blocked.is_empty() && !system.iter().any(|folder| self.home.starts_with(folder)) {
            paths.read.extend(system);
        } else {
            places.extend(system);
        }
        for place in places {
            match ResolvedPath::root().resolve(&place, FinalLink::Follow) {
                Ok(found) if found.kind() == FileKind::Missing || found.path().contains(&home) => {}
                Ok(found) if is_blockable(found.path().as_path()) => {
                    paths.add_searched(&found, &protection, usize::MAX)?;
                }
                Ok(found) if protection.check(&found, FileAccess::Read).is_none() => {
                    paths.read.push(found.path().as_path().to_owned());
                }
                _ => {}
            }
        }
        Ok(paths)
    }

    /// Whether the program gets the variable `name`. Any other may hold a secret.
    pub fn keeps_variable(&self, name: &OsStr) -> bool {
        name.to_str().is_some_and(|name| is_always_kept(name) || self.variables.contains(name))
    }

    fn protected_paths(&self, home: &ResolvedPath) -> Result<ProtectedPaths, PatternError> {
        let mut protected = ProtectedPaths::new(home.clone());
        for pattern in &self.blocked {
            protected.block(PathPattern::new(pattern)?.also_from_project(), "blocked_paths");
        }
        for pattern in &self.unprotected {
            protected.lift(PathPattern::new(pattern)?);
        }
        Ok(protected)
    }
}

impl ReadablePaths {
    /// Adds `place`, less all that is protected at or below it.
    fn add_searched(&mut self, place: &Resolution, protection: &Snapshot<'_>, budget: usize) -> Result<(), WalkError> {
        if protection.check(place, FileAccess::Read).is_some() || place.path().as_path().ancestors().any(is_history) {
            return Ok(());
        }
        let history = Mutex::new(Vec::new());
        let skip_history = |found: &WalkEntry<'_>| {
            if found.kind != FileKind::Folder || !is_history(found.path) {
                return WalkChoice::Keep;
            }
            history.lock().unwrap_or_else(PoisonError::into_inner).push(found.path.to_owned());
            WalkChoice::Skip
        };
        let found = protection.scan(&Walk::new(place).budget(budget).filter(&skip_history), FileAccess::Read)?;
        self.exclude.extend(found.protected.into_iter().map(|hit| hit.path));
        self.exclude.extend(history.into_inner().unwrap_or_else(PoisonError::into_inner));
        self.read.push(place.path().as_path().to_owned());
        Ok(())
    }
}

/// Whether every confined program gets the variable `name`.
pub(crate) fn is_always_kept(name: &str) -> bool {
    Inherited::is_never_secret(name) || programs::spelling::is_listed(TOOLCHAIN_VARIABLES, name)
}

/// Whether a version-control system keeps the contents of files in `folder`. Those of protected files may be among
/// them, under names that tell nothing.
pub(crate) fn is_history(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| {
        [".hg", ".jj", ".svn"].iter().any(|store| name == *store)
            || (name == "objects" && folder.iter().any(|part| part.as_encoded_bytes().ends_with(b".git")))
    })
}

/// `path` was resolved when the command was judged. If a link has taken its place since, it is no longer what was allowed.
fn unlinked(path: &Path) -> Result<Resolution, ResolveError> {
    let found = ResolvedPath::root().resolve(path, FinalLink::Follow)?;
    if found.links().is_empty() { Ok(found) } else { Err(ResolveError::Malformed) }
}
