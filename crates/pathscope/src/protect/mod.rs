//! Protected paths: Hallpass's own files (the floor, which nothing lifts), the defaults and the user's patterns.

mod added;
mod contents;
mod defaults;
mod discovered;
mod fragments;
mod links;
mod pattern;
mod scan;
mod sieve;
mod snapshot;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::added::Added;
pub use self::contents::is_credential;
pub use self::pattern::{PathPattern, PatternError};
pub use self::scan::ScanReport;
pub use self::sieve::Sieve;
pub use self::snapshot::Snapshot;
use crate::case::LetterCase;
use crate::path::ResolvedPath;
use crate::project::Project;

/// The set of protected paths. It holds no fact about files: ask a [`Snapshot`] of it.
#[derive(Debug, Clone)]
pub struct ProtectedPaths {
    home: ResolvedPath,
    case: LetterCase,
    /// The caller's own folders and the user's patterns.
    added: Added,
    /// One bit for each.
    lifted_categories: u16,
    lifted_paths: Vec<PathPattern>,
}

/// What is done to a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileAccess {
    /// Its name, its metadata or a folder's names are seen.
    List,
    /// Its contents are seen.
    Read,
    /// It is created or changed.
    Write,
    /// It is removed or moved away, with all that is below it.
    Delete,
}

/// How firmly a path is protected. The stricter is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Protection {
    /// No mode approves the access, and no grant on a folder above the protected place. A grant on that place does.
    OwnGrant,
    /// A person must agree each time.
    Ask,
    /// The access is refused.
    Deny,
}

/// Why a path is protected.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PathCategory {
    /// A user's pattern names it. Any access is denied.
    Blocked,
    /// It is Hallpass's own. Changing it is denied, and that cannot be lifted.
    Floor,
    /// It holds credentials. Any access is denied.
    Credentials,
    /// It is a `.env` file or the like. Reading it asks.
    EnvFiles,
    /// It is a key or token file, in any folder. Reading it asks.
    KeyFiles,
    /// It is a repository's storage or configuration, or a file that the configuration names. Changing it asks.
    VersionControl,
    /// It runs later, when a shell or a session starts. Changing it asks.
    StartUp,
    /// It steers an agent. Changing it asks.
    AgentSettings,
    /// An agent, an editor or a build tool runs or obeys it later. Writing it needs a grant of its own.
    RunsLater,
    /// It lies in a folder on `PATH`. Writing it needs a grant of its own.
    Programs,
}

/// One protected pattern.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ProtectedEntry {
    pattern: Arc<str>,
    category: PathCategory,
    source: Option<Arc<str>>,
}

/// A protected path that an access would reach.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProtectedHit {
    /// The name under which it is protected.
    pub path: PathBuf,
    /// The entry that protects it.
    pub entry: ProtectedEntry,
}

impl ProtectedPaths {
    /// The defaults for the user whose home is `home`, and the floor of every `.hallpass` folder.
    pub fn new(home: ResolvedPath) -> Self {
        Self { home, case: LetterCase::NATIVE, added: Added::default(), lifted_categories: 0, lifted_paths: Vec::new() }
    }

    /// Adds one of Hallpass's own folders to the floor. The path should be absolute.
    pub fn add_floor(&mut self, folder: impl AsRef<Path>) {
        self.add_to_floor(PathPattern::literal(folder.as_ref()));
    }

    /// Adds every folder called `name` to the floor, as each `.hallpass` is.
    pub fn add_floor_name(&mut self, name: &str) {
        self.add_to_floor(PathPattern::name_in_any_folder(name));
    }

    fn add_to_floor(&mut self, pattern: PathPattern) {
        let entry = ProtectedEntry::new(pattern.as_str(), PathCategory::Floor);
        self.added.push(pattern, entry);
    }

    /// Denies any access to what `pattern` matches. `source` says where it was written.
    pub fn block(&mut self, pattern: PathPattern, source: impl Into<Arc<str>>) {
        let entry = ProtectedEntry {
            source: Some(source.into()),
            ..ProtectedEntry::new(pattern.as_str(), PathCategory::Blocked)
        };
        self.added.push(pattern, entry);
    }

    /// Lifts the defaults from a [category](PathCategory::name), or from whatever a pattern matches
    /// (`~/.kube`, `~/.ssh/config`, `.env.test`). The floor and users' patterns still hold.
    pub fn lift(&mut self, what: PathPattern) {
        let mut categories = table::GROUPS.iter().map(|group| group.category).chain([PathCategory::Programs]);
        match categories.find(|category| category.name() == what.as_str()) {
            Some(category) => self.lifted_categories |= 1 << category as u16,
            None => self.lifted_paths.push(what),
        }
    }

    /// Sets how users' patterns treat letter case. The defaults always disregard it, since any
    /// platform can mount a file system that does.
    pub fn set_case(&mut self, case: LetterCase) {
        self.case = case;
    }

    /// How users' patterns treat letter case.
    pub fn case(&self) -> LetterCase {
        self.case
    }

    /// The folder that `~` stands for.
    pub fn home(&self) -> &ResolvedPath {
        &self.home
    }

    /// Every entry: those added, then the built-in ones whose category is not lifted.
    pub fn entries(&self) -> impl Iterator<Item = ProtectedEntry> {
        let built_in = self.groups().flat_map(|group| group.paths.iter().map(|path| group.entry(path)));
        self.added.all().iter().map(|(_, entry)| entry.clone()).chain(built_in)
    }

    /// A view for one decision. Making it touches no file.
    pub fn snapshot<'a>(&'a self, project: Option<&'a Project>) -> Snapshot<'a> {
        Snapshot::new(self, project)
    }

    fn groups(&self) -> impl Iterator<Item = &'static defaults::Group> {
        table::GROUPS.iter().filter(|group| !self.is_lifted(group.category))
    }

    fn is_lifted(&self, category: PathCategory) -> bool {
        category != PathCategory::Floor && self.lifted_categories & 1 << category as u16 != 0
    }
}

impl PathCategory {
    /// The name by which settings refer to it, such as `env-files`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blocked => "blocked",
            Self::Floor => "floor",
            Self::Credentials => "credentials",
            Self::EnvFiles => "env-files",
            Self::KeyFiles => "key-files",
            Self::VersionControl => "version-control",
            Self::StartUp => "start-up",
            Self::AgentSettings => "agent-settings",
            Self::RunsLater => "runs-later",
            Self::Programs => "programs",
        }
    }

    /// How firmly it protects.
    pub fn protection(self) -> Protection {
        match self {
            Self::Blocked | Self::Floor | Self::Credentials => Protection::Deny,
            Self::EnvFiles | Self::KeyFiles | Self::VersionControl | Self::StartUp | Self::AgentSettings => {
                Protection::Ask
            }
            Self::RunsLater | Self::Programs => Protection::OwnGrant,
        }
    }

    /// Whether it protects against `access`.
    pub fn guards(self, access: FileAccess) -> bool {
        match self {
            Self::Blocked | Self::Credentials => true,
            Self::EnvFiles | Self::KeyFiles => access == FileAccess::Read,
            Self::Floor
            | Self::VersionControl
            | Self::StartUp
            | Self::AgentSettings
            | Self::RunsLater
            | Self::Programs => access.changes(),
        }
    }

    /// Whether it stops being a secret once it is committed, unless a request names it.
    pub(crate) fn yields_to_tracking(self) -> bool {
        matches!(self, Self::EnvFiles | Self::KeyFiles)
    }

    fn mildest_access(self) -> FileAccess {
        [FileAccess::List, FileAccess::Read]
            .into_iter()
            .find(|&access| self.guards(access))
            .unwrap_or(FileAccess::Write)
    }
}

impl FileAccess {
    fn changes(self) -> bool {
        matches!(self, Self::Write | Self::Delete)
    }
}

impl ProtectedEntry {
    /// The pattern as it was written, such as `~/.ssh` or `secrets/**`, or else a description such as `a folder on PATH`.
    pub fn pattern(&self) -> &str {
        &self.pattern
    }

    /// Why it is protected.
    pub fn category(&self) -> PathCategory {
        self.category
    }

    /// Where a user wrote it.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    fn new(pattern: &str, category: PathCategory) -> Self {
        Self { pattern: pattern.into(), category, source: None }
    }
}

impl ProtectedHit {
    /// How firmly the path is protected.
    pub fn protection(&self) -> Protection {
        self.entry.category.protection()
    }
}

/// The first of the strictest hits.
fn strictest(hits: impl IntoIterator<Item = ProtectedHit>) -> Option<ProtectedHit> {
    hits.into_iter().min_by_key(|hit| std::cmp::Reverse(hit.protection()))
}
