//! What went wrong, and where.

use crate::{MAX_DEPTH, MAX_INPUT_LEN, Span};

/// Why text could not be parsed or split.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} (at byte {})", span.start())]
pub struct Error {
    /// What went wrong.
    pub kind: ErrorKind,
    /// The offending token, or the opening of what was never closed.
    pub span: Span,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is longer than [`MAX_INPUT_LEN`].
    #[error("the command is longer than the limit of {} MiB", MAX_INPUT_LEN >> 20)]
    TooLong,
    /// Constructs nest deeper than [`MAX_DEPTH`].
    #[error("the command nests deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    /// Constructs that must be parsed twice, such as `$((a) )`, are nested too deeply to parse in linear time.
    #[error("the command nests too many forms that must be read twice")]
    TooAmbiguous,
    /// The input holds a NUL byte, which no shell can be given.
    #[error("the command holds a NUL byte")]
    Nul,
    /// The input ends inside the construct that this text opens.
    #[error("`{0}` is never closed")]
    Unclosed(&'static str),
    /// The grammar needs this here.
    #[error("expected {0}")]
    Expected(&'static str),
    /// Bash may accept this, but its meaning depends on the version or on a quirk.
    #[error("{0} is not supported")]
    Unsupported(&'static str),
}
