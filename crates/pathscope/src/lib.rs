#![doc = include_str!("../README.md")]

mod case;
mod magic;
mod path;
mod probe;
mod project;
mod protect;
mod raw;
mod resolve;
mod walk;

pub use case::Case;
pub use path::{ResolvedPath, abbreviate_home, derive_scope, expand_tilde};
pub use probe::Kind;
pub use project::{Changes, GitConfig, GitIndex, IgnoredFiles, Project, Repository, StatusError, WorkTree};
pub use protect::{
    Access, Category, Entry, Hit, Pattern, PatternError, ProtectedPaths, Protection, Reach, Snapshot, is_credential,
};
pub use resolve::{FinalLink, Resolution, ResolveError};
pub use walk::{Choice, Found, IgnoreFiles, Walk, WalkError};
