#![doc = include_str!("../README.md")]

mod cache;
mod case;
mod magic;
mod parallel;
mod path;
mod probe;
mod project;
mod protect;
mod raw;
mod resolve;
mod walk;

pub use cache::FileCache;
pub use case::LetterCase;
pub use path::{ResolvedPath, abbreviate_home, derive_scope, expand_tilde};
pub use probe::FileKind;
pub use project::{
    ChangeKind, GitConfig, GitIndex, IgnoredFiles, Project, RepositoryOwner, StatusError, Untracked, WorkTree,
};
pub use protect::{
    FileAccess, PathCategory, PathPattern, PatternError, ProtectedEntry, ProtectedHit, ProtectedPaths, Protection,
    ScanReport, Sieve, Snapshot, is_credential,
};
pub use resolve::{FinalLink, Resolution, ResolveError};
pub use walk::{IgnoreFiles, Walk, WalkChoice, WalkEntry, WalkError};
