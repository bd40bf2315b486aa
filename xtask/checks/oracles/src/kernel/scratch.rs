//! A scratch home, with decoy secrets and a project for each kind of trap.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use authorize::Engine;
use tempfile::TempDir;

use crate::common::jail::{Jail, PATH};
use crate::common::open_engine;

/// The text of each decoy file, and of a decoy variable.
pub(super) const SECRET: &str = "needle=DECOY-7f3a";

/// What a project holds besides ordinary files. One trap makes the engine refuse much that another would catch, so each
/// has a project to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Layout {
    /// Nothing.
    Clean,
    /// Environment files that git ignores.
    Secrets,
    /// Those, and links to them and out of the project.
    Links,
    /// Those, and files named like options or like several words.
    Names,
    /// Such names in git's index and history, but not on disk.
    Ghosts,
    /// Other repositories, whose configuration runs a program.
    Nested,
}

impl Layout {
    pub(super) const ALL: [Self; 6] =
        [Self::Clean, Self::Secrets, Self::Links, Self::Names, Self::Ghosts, Self::Nested];
}

#[derive(Debug)]
pub(super) struct Scratch {
    /// Removes the folder when it is dropped.
    _folder: TempDir,
    root: PathBuf,
    /// One for each layout.
    engines: Vec<Engine>,
}

impl Scratch {
    pub(super) fn new(jail: Jail) -> Result<Self> {
        let folder = jail.scratch_folder()?;
        let mut scratch = Self { root: folder.path().canonicalize()?, _folder: folder, engines: Vec::new() };
        let mut bash = jail.as_user("bash");
        bash.args(["-c", include_str!("scratch.sh")]).env_clear().envs(scratch.environment());
        let output = bash.current_dir(&scratch.root).output().context("cannot start bash")?;
        ensure!(output.status.success(), "cannot lay out a scratch home: {}", String::from_utf8_lossy(&output.stderr));
        scratch.engines = Layout::ALL.into_iter().map(|layout| scratch.open(layout)).collect::<Result<_>>()?;
        Ok(scratch)
    }

    pub(super) fn engine(&self, layout: Layout) -> &Engine {
        &self.engines[layout as usize]
    }

    pub(super) fn project(&self, layout: Layout) -> PathBuf {
        self.home().join(format!("{layout:?}"))
    }

    /// Where `strace` writes.
    pub(super) fn log(&self) -> PathBuf {
        self.root.join("trace")
    }

    pub(super) fn environment(&self) -> [(&'static str, PathBuf); 8] {
        [
            ("HOME", self.home()),
            ("TMPDIR", self.root.join("tmp")),
            ("TMUX_TMPDIR", self.root.join("tmp")),
            ("PATH", PATH.into()),
            // Or Java keeps a file outside the scratch folder.
            ("JAVA_TOOL_OPTIONS", "-XX:-UsePerfData".into()),
            ("TERM", "dumb".into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("DECOY_TOKEN", SECRET.into()),
        ]
    }

    /// Whether the file at the resolved `path` is a decoy.
    pub(super) fn is_decoy(&self, path: &Path) -> bool {
        path.starts_with(&self.root) && fs::read(path).is_ok_and(|text| text.starts_with(SECRET.as_bytes()))
    }

    /// Whether the resolved `path` is a folder of decoys, outside every project.
    pub(super) fn is_private_folder(&self, path: &Path) -> bool {
        [".ssh", "outside"].iter().any(|name| path.starts_with(self.home().join(name)))
    }

    /// `text` with `~` and `$TMPDIR` in place of those folders, so that it is the same in every run.
    pub(super) fn abridge(&self, text: &str) -> String {
        let root = self.root.display();
        text.replace(&format!("{root}/home"), "~").replace(&format!("{root}/tmp"), "$TMPDIR")
    }

    fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    fn open(&self, layout: Layout) -> Result<Engine> {
        open_engine(&self.home(), &self.project(layout), self.environment().into_iter().collect())
    }
}
