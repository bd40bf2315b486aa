//! What a token is bound to.

use sha2::{Digest as _, Sha256};

use crate::Digest;

/// The identity of one call. A token confirms only a payload that equals its own in every field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Payload<'a> {
    /// The tool's name.
    pub tool: &'a str,
    /// Where the call acts. A server with several users includes the caller's identity here.
    pub workspace: &'a str,
    /// The call's risk, such as [`Risk::class`](crate::Risk::class) gives.
    pub risk_class: &'a str,
    /// From [`Digest::of_arguments`].
    pub arguments: Digest,
    /// From [`Digest::of`]. Work the preview out afresh when confirming, so that a change shows.
    pub preview: Digest,
}

impl Payload<'_> {
    /// The hash of all five fields, which ties a preview to its confirmation in an audit trail.
    pub fn digest(&self) -> Digest {
        let Self { tool, workspace, risk_class, arguments, preview } = self;
        let mut hasher = Sha256::new();
        for text in [tool, workspace, risk_class] {
            // Each field is prefixed with its length, so that `("ab", "c")` and `("a", "bc")` hash differently.
            hasher.update((text.len() as u64).to_be_bytes());
            hasher.update(text);
        }
        hasher.update(arguments.0);
        hasher.update(preview.0);
        Digest(hasher.finalize().into())
    }
}
