//! Naming an agent, and finding it on this machine.

use std::env;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::Host;

/// The error for a name that does not belong to any [`Host`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an agent that Hallpass knows; name one of {names}", names = Host::ALL.map(Host::name).join(", "))]
pub struct UnknownHost(String);

impl Host {
    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.agent().name
    }

    /// The folder of the user's settings for this agent. A variable such as `CODEX_HOME` can move it out of `home`.
    pub(crate) fn folder(self, home: &Path) -> PathBuf {
        let moved = self.agent().folder_variable.and_then(env::var_os).filter(|folder| !folder.is_empty());
        moved.map_or_else(|| home.join(self.agent().folder), PathBuf::from)
    }

    /// Whether the agent has a settings folder, or a program on this process's `PATH`.
    pub fn is_installed(self, home: &Path) -> bool {
        self.folder(home).is_dir() || self.agent().programs.iter().any(|name| on_path(name).is_some())
    }
}

impl FromStr for Host {
    type Err = UnknownHost;

    /// Reads a name or a title, in any letter case: `claude`, `Claude Code`, `claude-code`.
    fn from_str(text: &str) -> Result<Self, UnknownHost> {
        let title = text.replace('-', " ");
        let is_named = |host: &Self| text.eq_ignore_ascii_case(host.name()) || title.eq_ignore_ascii_case(host.title());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| UnknownHost(text.to_owned()))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.title())
    }
}

/// The first file of this name in an absolute folder of this process's `PATH`.
pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|file| file.is_absolute() && file.is_file())
}
