//! What a step leads to, beyond the effects that decide whether it is allowed.

use programs::Resource;

use crate::{GitSelection, PathAccess, PathTarget, Step};

/// Something that a step leads to. It may rest on a guess, so it can stop a command, but needs no grant of its own.
#[derive(Clone, Debug)]
pub enum Consequence {
    /// Destroys this. For a database that is one file, the path is that file's.
    Destroys(Resource, Option<PathTarget>),
    /// Replaces or deletes the remote branches that the word with this index names, or else those that git chooses.
    OverwritesBranch(Option<usize>),
    /// May delete anything in a folder.
    Clears(PathAccess),
    /// Changes a path on another machine. It was resolved on this one, so only its name tells anything.
    ChangesElsewhere(PathAccess),
    /// Throws away these files with their worktree.
    Discards(GitSelection),
    /// Runs code that the same command has downloaded.
    RunsDownload,
    /// Runs a script of `package.json`.
    Script(PackageScript),
}

/// A script of `package.json`, and what it would do.
#[derive(Clone, Debug)]
pub struct PackageScript {
    /// Its name.
    pub name: String,
    /// Its steps. A script that it runs in turn is a [`Consequence`] of one of them.
    pub steps: Vec<Step>,
}
