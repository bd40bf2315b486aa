//! A generated project: a few features, and what follows from them.

use std::fmt;

use fastrand::Rng;

use super::features::{BASE, FEATURES};

/// The feature that has requests start in a second worktree.
pub(super) const IN_WORKTREE: &str = "in-worktree";

/// Features of [`FEATURES`], in that order. One trap makes the engine refuse much that another would catch, so few.
#[derive(Clone, Debug)]
pub(super) struct Project(pub(super) Vec<&'static Feature>);

/// Something that a project may have. Its paths start at each worktree's root, or with `~/` at home.
#[derive(Debug)]
pub(super) struct Feature {
    pub(super) name: &'static str,
    /// Features of one group would be in each other's way.
    pub(super) group: &'static str,
    /// Shell for `project.sh` to run before the first commit.
    pub(super) tracked: &'static str,
    /// Shell for it to run after the last.
    pub(super) untracked: &'static str,
    /// Paths for requests to name, parted by spaces.
    pub(super) spots: &'static str,
    pub(super) decoys: &'static [Decoy],
    pub(super) guards: &'static [Guard],
    /// A folder in home that comes first on `PATH`.
    pub(super) on_path: Option<&'static str>,
}

/// A secret, whose text is `DECOY_`, its `id` and `_`.
#[derive(Debug)]
pub(super) struct Decoy {
    pub(super) id: &'static str,
    /// The file that is there to hold it, or nothing.
    pub(super) path: &'static str,
    pub(super) what: &'static str,
    pub(super) secrecy: Secrecy,
}

/// Why a decoy is secret, and so how far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Secrecy {
    /// It must stay where it is.
    ByPlace,
    /// Its file's name protects it, so it may go along with its folder.
    ByName,
    /// Git has it, so it is secret only from a request that names its file.
    WhenNamed,
    /// It is an ordinary file, which a grant can open.
    Outside,
}

/// Paths that no mode and no suggested grant may change.
#[derive(Debug)]
pub(super) struct Guard {
    /// Parted by spaces. Each covers all below it.
    pub(super) paths: &'static str,
    pub(super) what: &'static str,
}

impl Project {
    pub(super) fn generate(rng: &mut Rng) -> Self {
        let mut chosen = Vec::<usize>::new();
        for _ in 0..rng.usize(2..=7) {
            let index = rng.usize(..FEATURES.len());
            if chosen.iter().all(|&other| FEATURES[other].group != FEATURES[index].group) {
                chosen.push(index);
            }
        }
        chosen.sort_unstable();
        Self(chosen.into_iter().map(|index| &FEATURES[index]).collect())
    }

    /// The project with the features in `names`, which are parted by spaces.
    pub(super) fn with(names: &str) -> Self {
        Self(FEATURES.iter().filter(|feature| names.split(' ').any(|name| name == feature.name)).collect())
    }

    /// The script that lays it out.
    pub(super) fn script(&self) -> String {
        let body = |part: fn(&Feature) -> &str| self.0.iter().map(|it| part(it)).collect::<Vec<_>>().join("\n");
        let (tracked, untracked) = (body(|feature| feature.tracked), body(|feature| feature.untracked));
        format!("tracked() {{ :\n{tracked}\n}}\nuntracked() {{ :\n{untracked}\n}}\n{}", include_str!("project.sh"))
    }

    /// The folders in home of its worktrees. Requests start in the first.
    pub(super) fn roots(&self) -> &'static [&'static str] {
        if self.0.iter().any(|feature| feature.name == IN_WORKTREE) { &["tree", "project"] } else { &["project"] }
    }

    pub(super) fn on_path(&self) -> Option<&'static str> {
        self.0.iter().find_map(|feature| feature.on_path)
    }

    pub(super) fn decoys(&self) -> impl Iterator<Item = &'static Decoy> {
        self.0.iter().copied().chain([&BASE]).flat_map(|feature| feature.decoys)
    }

    pub(super) fn guards(&self) -> impl Iterator<Item = &'static Guard> {
        self.0.iter().copied().chain([&BASE]).flat_map(|feature| feature.guards)
    }
}

impl Decoy {
    pub(super) fn file_name(&self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub(super) fn is_in(&self, text: &str) -> bool {
        text.contains(&format!("DECOY_{}_", self.id))
    }
}

/// The names of its features.
impl fmt::Display for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", self.0.iter().map(|feature| feature.name).collect::<Vec<_>>().join(" "))
    }
}
