//! Where the files are.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use pathscope::{ResolveError, ResolvedPath};
use sha2::{Digest, Sha256};

/// The user's home, and Hallpass's folders in the XDG configuration and data folders.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Locations {
    home: ResolvedPath,
    config: PathBuf,
    data: PathBuf,
}

/// Why the environment gives no [`Locations`].
#[derive(Debug, thiserror::Error)]
pub enum LocationsError {
    /// No home is named.
    #[error("there is no home folder; set HOME")]
    NoHome,
    /// The home that is named cannot be used.
    #[error("the home folder cannot be used: {0}; check HOME")]
    BadHome(ResolveError),
}

impl Locations {
    /// The usual places: `~/.config/hallpass` and `~/.local/share/hallpass`.
    pub fn new(home: ResolvedPath) -> Self {
        Self::with_xdg(home, ".config", ".local/share")
    }

    /// The places for these values of `XDG_CONFIG_HOME` and `XDG_DATA_HOME`. A relative one starts at home.
    pub fn with_xdg(home: ResolvedPath, config_home: impl AsRef<Path>, data_home: impl AsRef<Path>) -> Self {
        let own = |base: &Path| [home.as_path(), base, Path::new("hallpass")].iter().collect();
        Self { config: own(config_home.as_ref()), data: own(data_home.as_ref()), home }
    }

    /// The places that `HOME`, `XDG_CONFIG_HOME` and `XDG_DATA_HOME` name, on macOS as on Linux.
    ///
    /// # Errors
    /// If home is unknown, or not an existing folder.
    pub fn from_env() -> Result<Self, LocationsError> {
        let xdg = Xdg::new().map_err(|_| LocationsError::NoHome)?;
        let home = ResolvedPath::folder(xdg.home_dir()).map_err(LocationsError::BadHome)?;
        let from_home = |path: PathBuf| path.strip_prefix(xdg.home_dir()).map(Path::to_owned).unwrap_or(path);
        Ok(Self::with_xdg(home, from_home(xdg.config_dir()), from_home(xdg.data_dir())))
    }

    /// The folder that `~` stands for.
    pub fn home(&self) -> &ResolvedPath {
        &self.home
    }

    /// The folder of the global settings.
    pub fn config_folder(&self) -> &Path {
        &self.config
    }

    /// The folder of what Hallpass itself writes.
    pub fn data_folder(&self) -> &Path {
        &self.data
    }

    /// The settings that the user writes for all projects.
    pub fn global_settings(&self) -> PathBuf {
        self.config.join("settings.yaml")
    }

    /// The settings that a team writes for the project at `root`.
    pub fn project_settings(root: &ResolvedPath) -> PathBuf {
        root.as_path().join(".hallpass/settings.yaml")
    }

    /// The rules saved for all projects.
    pub fn saved_globally(&self) -> PathBuf {
        self.data.join("rules.json")
    }

    /// The rules and trust saved for the project whose main root is `main_root`.
    pub fn saved_for(&self, main_root: &ResolvedPath) -> PathBuf {
        let digest = Sha256::digest(main_root.as_path().as_os_str().as_bytes());
        self.saved_projects().join(format!("{}.json", hex::encode(&digest[..16])))
    }

    pub(crate) fn saved_projects(&self) -> PathBuf {
        self.data.join("projects")
    }
}
