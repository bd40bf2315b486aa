//! The kinds of harm that are guarded against by default.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A kind of harm that is asked about even in an agent that asks nothing itself. The global settings can list it under
/// `unguarded`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum GuardKind {
    /// Losing changes or files that git cannot give back.
    LostWork,
    /// Deleting outside the project, or overwriting a device or a file of the system.
    OutsideProject,
    /// Destroying a branch, a database or anything else that other people depend on.
    SharedResources,
    /// Running code that was just downloaded.
    DownloadedCode,
    /// Showing a secret to the agent, or sending it over the network.
    Secrets,
}

/// The name that the settings use, such as `lost-work`.
impl fmt::Display for GuardKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
