//! What is known of the place where a command will run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use pathscope::{Project, ResolvedPath};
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

/// The environment that a shell inherits. Only the variables' names and the value of `PATH` are kept.
#[derive(Clone, Debug, Default)]
pub struct Inherited {
    names: Vec<OsString>,
    path: Vec<PathBuf>,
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
}

impl<N: Into<OsString>, V: Into<OsString>> FromIterator<(N, V)> for Inherited {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(variables: I) -> Self {
        let mut inherited = Self::default();
        for (name, value) in variables {
            let name = name.into();
            if name == "PATH" {
                inherited.path = std::env::split_paths(&value.into()).collect();
            }
            inherited.names.push(name);
        }
        inherited
    }
}

impl Context<'_> {
    pub(crate) fn is_in_project(&self, path: &ResolvedPath) -> bool {
        self.project.is_some_and(|project| project.contains(path))
    }
}
