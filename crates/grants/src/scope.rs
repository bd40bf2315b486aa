//! Where a rule holds.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use pathscope::{FinalLink, LetterCase, ResolvedPath};

/// Where a rule holds. How long it holds is a matter of its [layer](crate::Layer) and expiry.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    /// Everywhere.
    Global,
    /// In the project with this main root. A restriction holds for a whole run that starts there, even after `cd ..`.
    Project(ResolvedPath),
    /// At this clean absolute path and below. It may name a single file.
    ///
    /// The path is compared with resolved paths without being resolved itself. So an allow rule never follows a link,
    /// and changing a link cannot widen it.
    Folder(Arc<Path>),
}

impl Scope {
    /// The path that it starts at, unless it is global.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Global => None,
            Self::Project(root) => Some(root.as_path()),
            Self::Folder(path) => Some(path),
        }
    }

    /// Whether an allowance with this scope holds at a resolved path.
    pub fn contains(&self, path: impl AsRef<Path>) -> bool {
        self.path().is_none_or(|scope| LetterCase::Exact.relative(scope, path.as_ref()).is_some())
    }

    /// How deep the scope starts. Of two scopes that contain one path, the deeper is the narrower.
    pub(crate) fn depth(&self) -> usize {
        self.path().map_or(0, |path| path.as_os_str().len())
    }

    /// Where a folder's path leads now, if a link makes that somewhere else.
    pub(crate) fn target(&self) -> Option<ResolvedPath> {
        let Self::Folder(path) = self else { return None };
        let found = ResolvedPath::root().resolve(path, FinalLink::Follow).ok()?;
        Some(found.into_path()).filter(|target| target.as_path() != &**path)
    }
}

impl From<ResolvedPath> for Scope {
    fn from(path: ResolvedPath) -> Self {
        Self::Folder(path.as_path().into())
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Global => f.write_str("everywhere"),
            Self::Project(_) => f.write_str("this project"),
            Self::Folder(path) => path.display().fmt(f),
        }
    }
}
