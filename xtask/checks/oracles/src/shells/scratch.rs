//! The folder that scripts run in, and the programs that they find.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use pathscope::ResolvedPath;
use tempfile::TempDir;

use super::generate::MAX_CLIMBS;
use super::record::{STUBS, stub_program};
use super::session::Shell;

/// The real programs on the scripts' `PATH`, besides the shells.
const WRAPPERS: [&str; 7] = ["cat", "env", "find", "nice", "timeout", "wc", "xargs"];
const NOBODY: u32 = 65534;

#[rustfmt::skip]
const FILES: &[&str] = &[
    "project/f", "project/a.md", "project/B.md", "project/with space", "project/-n", "project/.hidden", "project/[x]",
    "project/d/f", "project/d/x", "project/d/e/f", "project/d/e/x\ny", "project/d/d/é", "project/e/f", "home/d/f",
];
const LINKS: &[(&str, &str)] =
    &[("link", "d/e"), ("away", "../home/d"), ("alias", "d/f"), ("dangling", "gone"), ("d/dangling", "gone")];
const CONTENTS: &str = "x *\n-l\n";

/// A scratch folder with a project, a home and a `PATH` of its own.
#[derive(Debug)]
pub(super) struct Scratch {
    _folder: TempDir,
    root: ResolvedPath,
    pub(super) project: ResolvedPath,
    pub(super) home: ResolvedPath,
    /// The user that runs the scripts, if we are root.
    pub(super) user: Option<u32>,
    /// Every path in the tree as it was made.
    pristine: BTreeSet<PathBuf>,
}

impl Scratch {
    /// The last of `shells` interprets the stubs.
    pub(super) fn new(shells: &[Shell]) -> Result<Self> {
        let folder = TempDir::with_prefix("hallpass-shells-")?;
        fs::set_permissions(&folder, Permissions::from_mode(0o755))?;
        let root = ResolvedPath::folder(folder.path())?;
        let user = (folder.path().metadata()?.uid() == 0).then_some(NOBODY);
        let base = root.as_path().join("tree").join("up/".repeat(2 * MAX_CLIMBS));
        for file in FILES {
            fill(&base.join(file))?;
        }
        for (link, target) in LINKS {
            symlink(target, base.join("project").join(link))?;
        }
        install(&root.as_path().join("bin"), shells)?;
        fs::create_dir(root.as_path().join("tmp"))?;
        lchown(root.as_path().join("tmp"), user, user)?;
        let mut pristine = BTreeSet::new();
        for (path, _) in entries(&root.as_path().join("tree"))? {
            lchown(&path, user, user)?;
            pristine.insert(path);
        }
        let (project, home) = (ResolvedPath::folder(base.join("project"))?, ResolvedPath::folder(base.join("home"))?);
        Ok(Self { _folder: folder, root, project, home, user, pristine })
    }

    /// All that a shell inherits.
    pub(super) fn environment(&self) -> [(&'static str, PathBuf); 6] {
        let inside = |name| self.root.as_path().join(name);
        [
            ("E", "inherited".into()),
            ("HOME", self.home.as_path().to_owned()),
            ("LANG", "C.UTF-8".into()),
            ("PATH", inside("bin")),
            ("TMPDIR", inside("tmp")),
            ("TMPPREFIX", inside("tmp/zsh")),
        ]
    }

    /// Whether some entry of the tree has this name.
    pub(super) fn has_name(&self, name: &std::ffi::OsStr) -> bool {
        self.pristine.iter().any(|path| path.file_name() == Some(name))
    }

    /// Undoes what a script wrote, and returns the files that it created or changed.
    ///
    /// With `renews_all`, no file stays that a straggling process may still have open.
    pub(super) fn restore(&self, renews_all: bool) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for (path, metadata) in entries(&self.root.as_path().join("tree"))? {
            let is_new = !self.pristine.contains(&path);
            let is_changed = is_new || (metadata.is_file() && metadata.modified()? != SystemTime::UNIX_EPOCH);
            if is_changed || (renews_all && metadata.is_file()) {
                fs::remove_file(&path)?;
                if !is_new {
                    fill(&path)?;
                    lchown(&path, self.user, self.user)?;
                }
            }
            changed.extend(is_changed.then_some(path));
        }
        changed.sort();
        Ok(changed)
    }
}

/// Writes a file whose time shows any later change.
fn fill(path: &Path) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut file = File::create(path)?;
    file.write_all(CONTENTS.as_bytes())?;
    Ok(file.set_modified(SystemTime::UNIX_EPOCH)?)
}

fn entries(folder: &Path) -> Result<Vec<(PathBuf, fs::Metadata)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let metadata = entry.metadata()?;
        if metadata.is_dir() {
            found.extend(entries(&entry.path())?);
        }
        found.push((entry.path(), metadata));
    }
    Ok(found)
}

fn install(bin: &Path, shells: &[Shell]) -> Result<()> {
    fs::create_dir(bin)?;
    let interpreter = *shells.last().context("no shell is given")?;
    let mut programs = BTreeMap::from([("sh", interpreter.program())]);
    // A run with bash alone needs nothing else.
    let wrappers = WRAPPERS.into_iter().filter(|_| shells != [Shell::Bash]);
    programs.extend(shells.iter().map(|shell| shell.program()).chain(wrappers).map(|name| (name, name)));
    for (name, program) in programs {
        symlink(locate(program)?, bin.join(name))?;
    }
    for name in STUBS {
        let text = format!("#!{}\n{}", bin.join("sh").display(), stub_program(name, interpreter));
        fs::write(bin.join(name), text)?;
        fs::set_permissions(bin.join(name), Permissions::from_mode(0o755))?;
    }
    Ok(())
}

fn locate(program: &str) -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.is_file());
    found.with_context(|| format!("`{program}` is not installed, and the oracle needs it"))
}
