//! Allowances for a whole kind of work.

use std::fmt;
use std::str::FromStr;

use crate::SubjectError;

/// What marks a preset.
pub(crate) const PRESET: &str = "preset:";

/// A kind of work that one rule allows, written as in `preset:build`. It cannot be asked about or denied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Preset {
    /// Running the project's own code, and installing what it declares.
    Build,
    /// Local git work that can be undone, and fetching.
    Git,
    /// Reading from forges, registries, containers, clusters and this machine's ports.
    RemoteRead,
    /// Pushing a branch, and writing pull requests and issues.
    PullRequests,
    /// Temporary files, and deleting build output.
    Scratch,
    /// Reading dependencies, toolchains, skills and plans.
    References,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 6] =
        [Self::Build, Self::Git, Self::RemoteRead, Self::PullRequests, Self::Scratch, Self::References];

    /// What it allows, as one sentence for a person.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Build => "Run this project's own code, tests and tools, and install what it already declares.",
            Self::Git => "Do local git work that can be undone, and fetch from the project's remotes.",
            Self::RemoteRead => "Read from forges, registries, containers, clusters and this machine's ports.",
            Self::PullRequests => {
                "Push branches other than the default, and write pull requests and issues in this repository."
            }
            Self::Scratch => "Use your own files in the temporary folder, and delete ignored build output.",
            Self::References => "Read the sources of dependencies and toolchains, and the agent's skills and plans.",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Build => "build",
            Self::Git => "git",
            Self::RemoteRead => "remote-read",
            Self::PullRequests => "pull-requests",
            Self::Scratch => "scratch",
            Self::References => "references",
        }
    }
}

impl FromStr for Preset {
    type Err = SubjectError;

    fn from_str(text: &str) -> Result<Self, SubjectError> {
        let name = text.strip_prefix(PRESET).map(str::trim_start);
        Self::ALL.into_iter().find(|it| Some(it.name()) == name).ok_or_else(|| SubjectError::Preset(text.to_owned()))
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PRESET}{}", self.name())
    }
}
