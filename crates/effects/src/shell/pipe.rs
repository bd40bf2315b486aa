//! What is known of the data that one command hands to the next.

use std::rc::Rc;

use programs::{NamesId, Separator};

/// What is known of the bytes in a pipe.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum PipeContents {
    #[default]
    Unknown,
    Text(Rc<str>),
    /// At most one number or hash.
    Atom,
    /// At most one whole number, without a sign or a blank.
    Digits,
    /// Small whole numbers, one on each line.
    Numbers,
    /// Text without a wildcard.
    Plain,
    /// File names, each followed by the separator.
    Names(NamesId, Separator),
}
