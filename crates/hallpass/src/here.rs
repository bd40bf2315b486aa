//! The folder that the program was started in, with its project and settings.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Context;
use grants::{Locations, Settings};
use pathscope::{Project, ResolvedPath, abbreviate_home};

use crate::text::warn;

pub(crate) struct Here {
    pub(crate) folder: ResolvedPath,
    pub(crate) project: Option<Project>,
    pub(crate) settings: Settings,
}

impl Here {
    pub(crate) fn load() -> anyhow::Result<Self> {
        let locations = Locations::from_env()?;
        let folder = ResolvedPath::folder(std::env::current_dir().context("cannot tell the current folder")?)?;
        let project = Project::discover(&folder, locations.home());
        Ok(Self { settings: Settings::load(&locations, project.as_ref()), folder, project })
    }

    pub(crate) fn home(&self) -> &ResolvedPath {
        self.settings.locations().home()
    }

    /// The path that rules use for `path`. In a git worktree, that is the same file under the main checkout.
    pub(crate) fn in_main_root<'p>(&self, path: &'p Path) -> Cow<'p, Path> {
        self.project.as_ref().map_or(path.into(), |project| project.in_main_root(path))
    }

    /// The path with `~` for home.
    pub(crate) fn abbreviate(&self, path: &Path) -> String {
        abbreviate_home(path, self.home())
    }

    /// Fails with the first problem, if a file is broken.
    pub(crate) fn ensure_sound(&self) -> anyhow::Result<()> {
        let Some((first, others)) = self.settings.problems().split_first() else { return Ok(()) };
        others.iter().try_for_each(warn)?;
        Err(first.clone()).context("nothing is allowed unasked while a file is broken")
    }
}
