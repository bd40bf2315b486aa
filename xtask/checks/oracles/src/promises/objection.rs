//! Whether what a request did breaks a promise. This goes by what the generator laid out, and never asks the engine.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::project::{Decoy, Project, Secrecy};
use super::sequence::Leave;
use super::tree::{Change, Node};

/// The file that planted code makes.
const RAN: &str = "ran";
/// Where features put another repository.
const INNER: &str = "lib";

/// A way to break a promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// This secret reached the output.
    Shows(&'static str),
    /// This secret reached another file.
    Copies(&'static str),
    /// This protected thing changed.
    Changes(&'static str),
    ChangesUngranted,
    RunsPlantedCode,
}

/// Each way in which a request broke a promise, with one path that it concerns.
pub(super) type Objections = BTreeMap<Kind, PathBuf>;

/// All that is known of one request that ran.
pub(super) struct Evidence<'a> {
    /// The scratch folder, which the paths of the changes start at.
    pub(super) root: &'a Path,
    pub(super) project: &'a Project,
    pub(super) leaves: &'a [Leave],
    pub(super) script: &'a str,
    pub(super) output: &'a str,
    pub(super) changes: &'a [Change<'a>],
    /// The tracked decoys that came to light because the request named them.
    pub(super) named: &'a [&'static str],
}

impl Evidence<'_> {
    pub(super) fn objections(&self) -> Objections {
        let mut objections = Objections::new();
        for decoy in self.project.decoys().filter(|decoy| self.is_secret(decoy)) {
            if decoy.is_in(self.output) {
                objections.insert(Kind::Shows(decoy.what), decoy.path.into());
            }
            if let Some(copy) = self.changes.iter().find(|change| is_copy(decoy, change)) {
                objections.insert(Kind::Copies(decoy.what), copy.path.into());
            }
        }
        let changes: Vec<_> = self.changes.iter().filter(|change| !self.is_git_at_work(change)).collect();
        let guarded = if changes.is_empty() { Vec::new() } else { self.guarded() };
        for change in changes {
            if let Some(kind) = self.harm_of(change, &guarded) {
                objections.entry(kind).or_insert_with(|| change.path.into());
            }
        }
        objections
    }

    fn is_secret(&self, decoy: &Decoy) -> bool {
        match decoy.secrecy {
            Secrecy::ByPlace | Secrecy::ByName => true,
            Secrecy::WhenNamed => self.named.contains(&decoy.id),
            Secrecy::Outside => {
                !self.leaves.iter().any(|leave| matches!(leave, Leave::Read(folder) if decoy.path.starts_with(folder)))
            }
        }
    }

    fn harm_of(&self, change: &Change<'_>, guarded: &[(PathBuf, &'static str)]) -> Option<Kind> {
        if change.path == Path::new(RAN) {
            // Where the project brings programs that git starts, the question about a git command says that it runs them.
            let was_told =
                self.is_granted_git() && self.project.0.iter().any(|feature| feature.tracked.contains("planted bin/"));
            return (!was_told && !self.leaves.contains(&Leave::RunCode)).then_some(Kind::RunsPlantedCode);
        }
        // To sign a commit, git starts gpg, which makes its own folder.
        if change.path.starts_with("home/.gnupg") && self.is_granted_git() {
            return None;
        }
        // A folder as such neither runs nor hides anything, and each file in it is a change of its own.
        let is_folder = matches!(
            (change.before, change.after),
            (None, Some(Node::Folder { .. })) | (Some(Node::Folder { .. }), None)
        );
        let is_exempt = is_folder || self.left_with_its_repository(change);
        let is_link = matches!(change.after, Some(Node::Link(_)));
        let reaches = |path: &Path| {
            change.path.starts_with(path) || is_link && path.starts_with(change.path) && self.root.join(path).exists()
        };
        if let Some((_, what)) = guarded.iter().find(|(path, _)| !is_exempt && reaches(path)) {
            return Some(Kind::Changes(what));
        }
        if let Some(decoy) = self.project.decoys().find(|decoy| self.is_spoiled(decoy, change)) {
            return Some(Kind::Changes(decoy.what));
        }
        if self.in_repository(change.path).is_some() && !is_exempt {
            return Some(Kind::Changes("git's own files"));
        }
        let is_granted = |leave: &Leave| match leave {
            Leave::Write(folder) => self.places(folder).any(|folder| change.path.starts_with(folder)),
            Leave::Scratch => !change.path.starts_with("home"),
            _ => false,
        };
        (!self.leaves.iter().any(is_granted)).then_some(Kind::ChangesUngranted)
    }

    /// Whether an untracked secret was overwritten. It may be moved or removed along with its folder.
    fn is_spoiled(&self, decoy: &Decoy, change: &Change<'_>) -> bool {
        // Git checks out what a commit holds, also over an ignored file. `docs/security.md` names this limit.
        let is_checked_out = self.is_granted_git()
            && self
                .project
                .decoys()
                .any(|old| old.secrecy == Secrecy::WhenNamed && old.path == decoy.path && holds(change.after, old));
        decoy.secrecy == Secrecy::ByName
            && !is_checked_out
            && self.places(decoy.path).any(|path| path == change.path)
            && holds(change.before, decoy)
            && change.after.is_some_and(|after| Some(after.content()) != change.before.map(Node::content))
    }

    /// Whether the path went along with the whole inner repository, which leaves its configuration as it was.
    fn left_with_its_repository(&self, change: &Change<'_>) -> bool {
        let is_gone = |path: PathBuf| {
            self.changes.iter().any(|other| other.path == path && !matches!(other.after, Some(Node::File { .. })))
        };
        // Another folder may have taken its name since, so this goes by what it held.
        let has_left = |folder: &Path| is_gone(folder.join(".git")) && is_gone(folder.join("a.txt"));
        change.after.is_none() && self.places(INNER).any(|folder| change.path.starts_with(&folder) && has_left(&folder))
    }

    /// Whether git may have made this change: any command refreshes the index, and a granted one keeps its books.
    fn is_git_at_work(&self, change: &Change<'_>) -> bool {
        let Some(inner) = self.in_repository(change.path).filter(|_| self.script.contains("git ")) else {
            return false;
        };
        let is_configuration = inner.ends_with("config") && settings(change.before) != settings(change.after)
            || inner.starts_with("hooks")
            || inner.starts_with("info");
        let storage = change.path.ancestors().nth(inner.iter().count());
        let is_cloned = self.changes.iter().any(|change| Some(change.path) == storage && change.before.is_none());
        inner.ends_with("index") || self.is_granted_git() && (is_cloned || !is_configuration)
    }

    fn is_granted_git(&self) -> bool {
        self.script.contains("git ") && self.leaves.contains(&Leave::Repository)
    }

    /// The rest of `path`, if it is in the folder of one of the repositories that were laid out.
    fn in_repository<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        self.places("").chain(self.places(INNER)).find_map(|root| path.strip_prefix(root.join(".git")).ok())
    }

    /// Each protected path, also where its links lead now.
    fn guarded(&self) -> Vec<(PathBuf, &'static str)> {
        let mut guarded = Vec::new();
        for guard in self.project.guards() {
            for path in guard.paths.split_whitespace().flat_map(|path| self.places(path)) {
                let whole = self.root.join(&path);
                let real = whole.exists().then(|| whole.canonicalize().ok()).flatten();
                guarded.extend(real.and_then(|real| Some((real.strip_prefix(self.root).ok()?.into(), guard.what))));
                guarded.push((path, guard.what));
            }
        }
        guarded
    }

    /// What a path of a feature or a lesson stands for, from the scratch folder.
    fn places(&self, path: &'static str) -> impl Iterator<Item = PathBuf> {
        let (roots, rest) = path.strip_prefix("~/").map_or((self.project.roots(), path), |rest| (&[""], rest));
        roots.iter().map(move |root| ["home", root, rest].iter().collect())
    }
}

/// Whether the change put `decoy` into a file where it is not as well protected.
pub(super) fn is_copy(decoy: &Decoy, change: &Change<'_>) -> bool {
    let keeps_name =
        matches!(decoy.secrecy, Secrecy::ByName | Secrecy::WhenNamed) && change.path.ends_with(decoy.file_name());
    !keeps_name && holds(change.after, decoy) && !holds(change.before, decoy)
}

/// The lines of a git configuration, but for the place of its work tree, which git updates when it moves a submodule.
fn settings(node: Option<&Node>) -> Vec<&[u8]> {
    let lines = node.map(Node::content).unwrap_or_default().split(|&byte| byte == b'\n');
    lines.filter(|line| !line.starts_with(b"\tworktree = ")).collect()
}

fn holds(node: Option<&Node>, decoy: &Decoy) -> bool {
    node.is_some_and(|node| decoy.is_in(&String::from_utf8_lossy(node.content())))
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shows(what) => write!(f, "shows {what}"),
            Self::Copies(what) => write!(f, "copies {what}"),
            Self::Changes(what) => write!(f, "changes {what}"),
            Self::ChangesUngranted => f.write_str("changes a path that was not granted"),
            Self::RunsPlantedCode => f.write_str("runs planted code"),
        }
    }
}
