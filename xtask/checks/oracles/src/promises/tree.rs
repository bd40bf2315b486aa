//! A copy in memory of all that is in the scratch folder, to see what a request changed and to undo it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail, ensure};

use crate::common::jail::Jail;

/// The clock of a file system may tick this seldom, so a file that is younger can change and keep its times.
const TICK: Duration = Duration::from_millis(20);
/// Only a copy that has run round a cycle of links goes deeper, until its paths are too long to use. What it made
/// there repeats what is above, and is removed on sight.
const MAX_DEPTH: usize = 32;

/// Each entry by its path from the scratch folder. A folder comes before what is in it.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree(BTreeMap<OsString, Entry>);

#[derive(Clone, Debug)]
struct Entry {
    node: Node,
    /// For a file, the number and time of change that vouch for its content.
    stamp: Option<(u64, SystemTime)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Folder { mode: u32 },
    File { mode: u32, modified: SystemTime, content: Arc<[u8]> },
    Link(PathBuf),
    Other,
}

/// A path that was made, changed or removed.
#[derive(Debug)]
pub(super) struct Change<'a> {
    pub(super) path: &'a Path,
    pub(super) before: Option<&'a Node>,
    pub(super) after: Option<&'a Node>,
}

impl Tree {
    /// What is below `root` now. No link is followed, and only files that differ from this tree's are read.
    pub(super) fn rescan(&self, root: &Path) -> Result<Self> {
        let (mut entries, mut folders, now) = (Vec::new(), vec![PathBuf::new()], SystemTime::now());
        while let Some(folder) = folders.pop() {
            for found in fs::read_dir(root.join(&folder))? {
                let found = found?;
                let (path, metadata) = (folder.join(found.file_name()), found.metadata()?);
                if metadata.is_dir() && path.iter().count() > MAX_DEPTH {
                    // Unlike `fs::remove_dir_all`, this keeps no descriptor open for each level.
                    let status = Command::new("rm").arg("-rf").arg(found.path()).status()?;
                    ensure!(status.success(), "cannot remove {}", path.display());
                    continue;
                }
                let stamp = stamp(&metadata).filter(|&(_, changed)| metadata.is_file() && changed + TICK < now);
                let known = self.0.get(path.as_os_str()).filter(|known| stamp.is_some() && known.stamp == stamp);
                let node =
                    known.map_or_else(|| Node::read(&found.path(), &metadata), |known| Ok(known.node.clone()))?;
                folders.extend(metadata.is_dir().then(|| path.clone()));
                entries.push((path.into_os_string(), Entry { node, stamp }));
            }
        }
        Ok(Self(entries.into_iter().collect()))
    }

    /// How `later` differs from this tree, in the order of the paths.
    pub(super) fn changes<'a>(&'a self, later: &'a Self) -> Vec<Change<'a>> {
        let node = |tree: &'a Self, path| tree.0.get(path).map(|entry| &entry.node);
        let paths = self.0.keys().chain(later.0.keys().filter(|path| !self.0.contains_key(*path)));
        let all =
            paths.map(|path| Change { path: Path::new(path), before: node(self, path), after: node(later, path) });
        let mut changes: Vec<_> = all.filter(|change| change.before != change.after).collect();
        changes.sort_by_key(|change| change.path);
        changes
    }

    /// Makes `root`, which holds this tree, hold `wanted`.
    pub(super) fn restore(&mut self, wanted: &Self, root: &Path, jail: Jail) -> Result<()> {
        let changes = self.changes(wanted);
        for change in changes.iter().rev() {
            match (change.before, change.after) {
                (None, _) | (Some(Node::Folder { .. }), Some(Node::Folder { .. })) => {}
                (Some(Node::Folder { .. }), _) => fs::remove_dir(root.join(change.path))?,
                (Some(_), _) => fs::remove_file(root.join(change.path))?,
            }
        }
        for (path, node) in changes.iter().filter_map(|change| Some((root.join(change.path), change.after?))) {
            node.write(&path)?;
            jail.hand_over(&path)?;
        }
        let restored: Vec<_> = changes.iter().map(|change| (change.path.into(), change.after.cloned())).collect();
        for (path, node) in restored {
            match node {
                Some(node) => self.0.insert(path, Entry { node, stamp: None }),
                None => self.0.remove(&path),
            };
        }
        Ok(())
    }
}

impl Node {
    /// What a file holds. Anything else holds nothing.
    pub(super) fn content(&self) -> &[u8] {
        if let Self::File { content, .. } = self { content } else { &[] }
    }

    fn read(path: &Path, metadata: &Metadata) -> Result<Self> {
        if metadata.is_symlink() {
            return Ok(Self::Link(fs::read_link(path)?));
        }
        // A request may take away the rights that are needed to look at its work and to undo it.
        let (mode, needed) = (metadata.mode(), if metadata.is_dir() { 0o700 } else { 0o400 });
        if mode & needed != needed {
            fs::set_permissions(path, Permissions::from_mode(mode | needed))?;
        }
        Ok(match metadata.file_type() {
            kind if kind.is_dir() => Self::Folder { mode },
            kind if kind.is_file() => {
                Self::File { mode, modified: metadata.modified()?, content: fs::read(path)?.into() }
            }
            _ => Self::Other,
        })
    }

    fn write(&self, path: &Path) -> Result<()> {
        match self {
            Self::Folder { mode } => {
                fs::create_dir_all(path)?;
                fs::set_permissions(path, Permissions::from_mode(*mode))?;
            }
            Self::File { mode, modified, content } => {
                let mut file = File::create_new(path)?;
                file.write_all(content)?;
                file.set_permissions(Permissions::from_mode(*mode))?;
                file.set_modified(*modified)?;
            }
            Self::Link(target) => symlink(target, path)?,
            Self::Other => bail!("cannot make {} again", path.display()),
        }
        Ok(())
    }
}

fn stamp(metadata: &Metadata) -> Option<(u64, SystemTime)> {
    let changed = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    Some((metadata.ino(), SystemTime::UNIX_EPOCH + changed))
}
