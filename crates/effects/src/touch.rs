//! An access to a path, and where that path leads.

use std::fmt;
use std::io::ErrorKind;
use std::sync::Arc;

use pathscope::{FinalLink, Resolution, ResolveError, ResolvedPath};

use crate::{Access, Sketch, Traversal};

/// An access to a path.
#[derive(Clone, Debug)]
pub struct PathAccess {
    /// What is done.
    pub access: Access,
    /// To which path.
    pub target: PathTarget,
    /// For a recursive access, which of the entries below the path it reaches.
    pub visit: Option<Arc<Traversal>>,
    /// For an [`Access::Move`], the new path, if that is known.
    pub moved_to: Option<ResolvedPath>,
}

/// The path of a [`PathAccess`].
#[derive(Clone, Debug)]
pub enum PathTarget {
    /// Where it leads now.
    Resolved(Resolution),
    /// Where it leads is not known.
    Unknown(UnknownPath),
}

/// What is known of a path that cannot be resolved.
#[derive(Clone, Debug)]
pub struct UnknownPath {
    /// As much of the path as is certain, for use in a message.
    pub text: String,
    /// The word that it comes from. It is empty if the shell's expansions are not what makes the path unknown.
    pub sketch: Sketch,
}

impl PathTarget {
    pub(crate) fn unknown(text: impl fmt::Display) -> Self {
        Self::Unknown(UnknownPath { text: text.to_string(), sketch: Sketch::default() })
    }

    /// Where it leads, if that is known.
    pub fn path(&self) -> Option<&ResolvedPath> {
        self.resolution().map(Resolution::path)
    }

    /// Where it leads and how, if that is known.
    pub fn resolution(&self) -> Option<&Resolution> {
        match self {
            Self::Resolved(resolution) => Some(resolution),
            Self::Unknown(_) => None,
        }
    }

    /// Resolves `text` from `folder`. `None` means that no file can have such a name.
    pub(crate) fn resolve(folder: Option<&ResolvedPath>, text: &str, last: FinalLink) -> Option<Self> {
        let resolved = match folder {
            Some(folder) => folder.resolve(text, last),
            None if text.starts_with('/') => ResolvedPath::root().resolve(text, last),
            None => return Some(Self::unknown(text)),
        };
        match resolved {
            Ok(resolution) => Some(Self::Resolved(resolution)),
            Err(ResolveError::Malformed) => None,
            // A word too long for a file name, such as a commit message, names no file. A path that is only too long as
            // a whole stays unknown, because a program can still open it one component at a time.
            Err(ResolveError::TooLong | ResolveError::Unreadable(_, ErrorKind::InvalidFilename))
                if text.split('/').any(|name| name.chars().count() > MAX_NAME_LEN) && !text.contains("/../") =>
            {
                None
            }
            Err(_) => Some(Self::unknown(text)),
        }
    }
}

/// The longest name of one file, in characters, on any file system of Linux or macOS.
const MAX_NAME_LEN: usize = 255;

impl PathAccess {
    /// The access to `target` alone, and to nothing below it.
    pub(crate) fn new(access: Access, target: PathTarget) -> Self {
        Self { access, target, visit: None, moved_to: None }
    }

    /// The access to `text` from `folder`, unless it reaches no file.
    pub(crate) fn at(access: Access, folder: Option<&ResolvedPath>, text: &str) -> Option<Self> {
        if is_stream(text, access) {
            return None;
        }
        let target = PathTarget::resolve(folder, text, final_link(access))?;
        Some(Self::new(access, target))
    }

    pub(crate) fn unknown(access: Access, text: impl fmt::Display) -> Self {
        Self::new(access, PathTarget::unknown(text))
    }
}

/// To delete or move a link acts on the link itself. Every other access acts on what it points to.
pub(crate) fn final_link(access: Access) -> FinalLink {
    if matches!(access, Access::Delete | Access::Move) { FinalLink::Keep } else { FinalLink::Follow }
}

/// The name that stands for the pipe of a process substitution.
pub(crate) const PIPE_NAME: &str = "/dev/fd/63";

/// Whether `text` names a stream that the command already has, or a device such as `/dev/null` that stores nothing.
///
/// Linux opens the file behind `/dev/stdin` afresh, so `echo x > /dev/stdin` can overwrite an input file. Each name is
/// therefore harmless only in its usual direction.
fn is_stream(text: &str, access: Access) -> bool {
    let Some(name) = text.strip_prefix("/dev/") else { return false };
    let is_neutral = name == "null" || text == PIPE_NAME;
    match access {
        Access::List | Access::Read => is_neutral || matches!(name, "stdin" | "zero" | "random" | "urandom"),
        Access::Write => is_neutral || matches!(name, "stdout" | "stderr"),
        Access::Mention => is_neutral,
        _ => false,
    }
}
