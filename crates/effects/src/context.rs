//! What is known of the place where a command will run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use pathscope::{FileKind, FinalLink, Project, Resolution, ResolvedPath};
use programs::Dialect;

/// Where, and by which shell, a command would be run.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The folder that `~` stands for.
    pub home: &'a ResolvedPath,
    /// The project, if there is one.
    pub project: Option<&'a Project>,
    /// The folder that the command starts in.
    pub cwd: &'a ResolvedPath,
    /// The same folder as the shell's `$PWD` may spell it: an absolute path whose links are not resolved.
    pub cwd_as_given: &'a Path,
    /// The environment that the shell inherits.
    pub inherited: &'a Inherited,
    /// The shell.
    pub dialect: Dialect,
}

/// The variables that say where `rg` and `fd` find git's settings, each with its usual value from home, if it has one.
pub(crate) const SETTINGS_VARIABLES: [(&str, Option<&str>); 4] = [
    ("HOME", Some("")),
    ("XDG_CONFIG_HOME", Some(".config")),
    ("GIT_CONFIG_GLOBAL", None),
    ("GIT_CONFIG_SYSTEM", None),
];

/// The environment that a shell inherits. Of the values, only those that say where programs and git's settings are
/// found are kept.
#[derive(Clone, Debug, Default)]
pub struct Inherited {
    names: Vec<OsString>,
    path: Vec<PathBuf>,
    /// For each of the [`SETTINGS_VARIABLES`] that is set, its value and the usual one.
    settings: Vec<(PathBuf, Option<&'static str>)>,
}

impl Inherited {
    /// The environment of this process.
    pub fn from_process() -> Self {
        std::env::vars_os().collect()
    }

    pub(crate) fn exports(&self, name: &str) -> bool {
        self.names.iter().any(|exported| exported == name)
    }

    /// The folders of `PATH`.
    pub fn search_path(&self) -> &[PathBuf] {
        &self.path
    }

    /// The file that a shell in `folder` would start for `program`, which is a path or a name on `PATH`.
    pub fn find_program(&self, program: &Path, folder: Option<&ResolvedPath>) -> Option<Resolution> {
        let root = ResolvedPath::root();
        let file_at = |path: &Path| {
            let base = if path.is_absolute() { &root } else { folder? };
            base.resolve(path, FinalLink::Follow).ok().filter(|file| file.kind() == FileKind::File)
        };
        if program.as_os_str().as_encoded_bytes().contains(&b'/') {
            return file_at(program);
        }
        self.path.iter().find_map(|entry| file_at(&entry.join(program)))
    }

    /// Whether the inherited value of the variable `name` is never a secret, as that of `HOME` or `LANG`.
    pub fn is_never_secret(name: &str) -> bool {
        crate::variables::is_well_known(name)
    }
}

impl<N: Into<OsString>, V: Into<OsString>> FromIterator<(N, V)> for Inherited {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(variables: I) -> Self {
        let mut inherited = Self::default();
        for (name, value) in variables {
            let name = name.into();
            if name == "PATH" {
                inherited.path = std::env::split_paths(&value.into()).collect();
            } else if let Some(&(_, usual)) = SETTINGS_VARIABLES.iter().find(|(known, _)| name == *known) {
                inherited.settings.push((value.into().into(), usual));
            }
            inherited.names.push(name);
        }
        inherited
    }
}

impl<'a> Context<'a> {
    /// Home, unless the inherited environment has programs look for git's settings elsewhere.
    pub(crate) fn settings_home(&self) -> Option<&'a ResolvedPath> {
        let is_usual = |(value, usual): &(PathBuf, Option<&str>)| {
            usual.is_some_and(|usual| value.strip_prefix(self.home).is_ok_and(|rest| rest == Path::new(usual)))
        };
        self.inherited.settings.iter().all(is_usual).then_some(self.home)
    }

    pub(crate) fn is_in_project(&self, path: &ResolvedPath) -> bool {
        self.project.is_some_and(|project| project.contains(path))
    }
}
