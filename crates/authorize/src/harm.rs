//! What the guard has found.

use grants::GuardKind;

/// What a guarded effect would destroy or give away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Harm {
    /// Its kind, by which the global settings can switch the guard off.
    pub kind: GuardKind,
    /// What would happen, as a clause: "that would lose 3 changed files, such as src/lib.rs".
    pub what: String,
    /// How to reach the same end safely, as an order: "save them with `git stash` first".
    pub safe_way: Option<&'static str>,
}

impl Harm {
    pub(crate) fn new(kind: GuardKind, what: impl Into<String>, safe_way: impl Into<Option<&'static str>>) -> Self {
        Self { kind, what: what.into(), safe_way: safe_way.into() }
    }
}
