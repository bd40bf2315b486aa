//! Where the files are.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use pathscope::{Project, ProtectedPaths, ResolveError, ResolvedPath};
use sha2::{Digest, Sha256};

const NAME: &str = "hallpass";

/// The variables that move a coding agent's folder: each with that folder's path from home, and from the variable's value.
const AGENT_VARIABLES: [(&str, &str, &str); 7] = [
    ("CLAUDE_CONFIG_DIR", ".claude", ""),
    ("CODEX_HOME", ".codex", ""),
    ("COPILOT_HOME", ".copilot", ""),
    ("CURSOR_CONFIG_DIR", ".cursor", ""),
    ("GEMINI_CLI_HOME", ".gemini", ".gemini"),
    ("OPENCODE_CONFIG_DIR", ".config/opencode", ""),
    ("XDG_CONFIG_HOME", ".config/opencode", "opencode"),
];

/// The user's home, and Hallpass's folders in the XDG configuration and data folders.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Locations {
    home: ResolvedPath,
    config: PathBuf,
    data: PathBuf,
    /// The name of a host's own folder in a project, which stands in for `.hallpass`.
    project_folder: Option<String>,
    /// The agents' folders that a variable has moved, each after its usual path from home.
    moved_agents: Vec<(&'static str, PathBuf)>,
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
    /// A product's name cannot be that of a folder.
    #[error("{0:?} cannot name a product's folders; use letters, digits, `-` and `_`")]
    BadProduct(String),
}

impl Locations {
    /// The usual places: `~/.config/hallpass` and `~/.local/share/hallpass`.
    pub fn new(home: ResolvedPath) -> Self {
        Self::with_xdg(home, ".config", ".local/share")
    }

    /// The places for these values of `XDG_CONFIG_HOME` and `XDG_DATA_HOME`. A relative one starts at home.
    pub fn with_xdg(home: ResolvedPath, config_home: impl AsRef<Path>, data_home: impl AsRef<Path>) -> Self {
        let own = |base: &Path| [home.as_path(), base, Path::new(NAME)].iter().collect();
        Self {
            config: own(config_home.as_ref()),
            data: own(data_home.as_ref()),
            project_folder: None,
            moved_agents: Vec::new(),
            home,
        }
    }

    /// The places that `HOME`, `XDG_CONFIG_HOME` and `XDG_DATA_HOME` name, on macOS as on Linux. A coding agent's
    /// folder stays protected if a variable such as `CODEX_HOME` moves it.
    ///
    /// # Errors
    /// If home is unknown, or not an existing folder.
    pub fn from_env() -> Result<Self, LocationsError> {
        let xdg = Xdg::new().map_err(|_| LocationsError::NoHome)?;
        let home = ResolvedPath::folder(xdg.home_dir()).map_err(LocationsError::BadHome)?;
        let from_home = |path: PathBuf| path.strip_prefix(xdg.home_dir()).map(Path::to_owned).unwrap_or(path);
        let moved = |(variable, usual, inner)| {
            let folder = std::path::absolute(std::env::var_os(variable)?).ok()?.join(inner);
            (folder != xdg.home_dir().join(usual)).then_some((usual, folder))
        };
        let moved_agents = AGENT_VARIABLES.into_iter().filter_map(moved).collect();
        Ok(Self { moved_agents, ..Self::with_xdg(home, from_home(xdg.config_dir()), from_home(xdg.data_dir())) })
    }

    /// The same places under the name of a host's own product. For `acme` they are `~/.config/acme`,
    /// `~/.local/share/acme`, and `.acme` in a project. They are protected as Hallpass's are, whose files are not read.
    ///
    /// # Errors
    /// If `name` is empty, or has anything but ASCII letters, digits, `-` and `_`.
    pub fn for_product(self, name: &str) -> Result<Self, LocationsError> {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
            return Err(LocationsError::BadProduct(name.to_owned()));
        }
        let (config, data) = (self.config.with_file_name(name), self.data.with_file_name(name));
        Ok(Self { config, data, project_folder: Some(format!(".{name}")), ..self })
    }

    /// The project of a run that starts in `start`. A product's own folder marks one, as `.hallpass` does.
    pub fn project_around(&self, start: &ResolvedPath) -> Option<Project> {
        Project::discover_with(start, &self.home, self.project_folder.as_deref())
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

    /// The folder that marks stored questions as open.
    pub fn questions_folder(&self) -> PathBuf {
        self.data.join("questions")
    }

    /// The settings that the user writes for all projects.
    pub fn global_settings(&self) -> PathBuf {
        self.config.join("settings.yaml")
    }

    /// The settings that a team writes for the project at `root`, in a product's own folder if it has one.
    pub fn settings_in(&self, root: &ResolvedPath) -> PathBuf {
        let own = |folder| root.as_path().join(folder).join("settings.yaml");
        self.project_folder.as_ref().map_or_else(|| Self::project_settings(root), own)
    }

    /// The settings that a team writes for Hallpass itself in the project at `root`.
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

    /// The default protections, and the folders that hold rules. The usual places are protected even if XDG variables
    /// move them, because a process without those variables reads its settings there.
    pub(crate) fn floor(&self) -> ProtectedPaths {
        let mut protected = ProtectedPaths::new(self.home.clone());
        let usual = Self::new(self.home.clone());
        let mut folders = Vec::new();
        for folder in [&self.config, &self.data, &usual.config, &usual.data] {
            let of_product = self.project_folder.as_ref().map(|name| folder.with_file_name(&name[1..]));
            for folder in of_product.into_iter().chain([folder.with_file_name(NAME)]) {
                if !folders.contains(&folder) {
                    protected.add_floor(&folder);
                    folders.push(folder);
                }
            }
        }
        self.project_folder.iter().for_each(|name| protected.add_floor_name(name));
        protected
    }

    pub(crate) fn protect_moved_agents(&self, protected: &mut ProtectedPaths) {
        self.moved_agents.iter().for_each(|(usual, moved)| protected.add_moved_folder(usual, moved));
    }

    pub(crate) fn saved_projects(&self) -> PathBuf {
        self.data.join("projects")
    }
}
