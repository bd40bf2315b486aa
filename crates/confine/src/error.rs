//! Why a program was not run.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// Why a program could not be run confined. It is never run unconfined instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This system cannot keep every promise.
    #[error("programs cannot be confined here: {0}")]
    Unavailable(String),
    /// A listed or excluded path, or the temporary folder, cannot be used.
    #[error("cannot use the path {}", .path.display())]
    Path {
        /// The path.
        path: PathBuf,
        /// What is wrong with it.
        source: io::Error,
    },
    /// The program is missing, or is not among the paths that may be read.
    #[error("cannot start {}", .program.display())]
    Start {
        /// The program, as it was named.
        program: OsString,
        /// What the system said.
        source: io::Error,
    },
    /// The program was started, and its end could not be awaited.
    #[error("cannot wait for the confined program")]
    Wait(#[source] io::Error),
}

impl Error {
    pub(crate) fn unavailable(step: &str, cause: impl std::fmt::Display) -> Self {
        Self::Unavailable(format!("{step}: {cause}"))
    }

    pub(crate) fn path(path: &Path, source: impl Into<io::Error>) -> Self {
        Self::Path { path: path.to_owned(), source: source.into() }
    }
}
