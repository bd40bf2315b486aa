//! Turning Claude Code's permission lists and Codex's rules files into Hallpass rules.
//!
//! No allowance comes out wider than it was, and every entry that is not carried over in full is listed. An allowance
//! is held back if a restriction that limits it could not be carried over.

mod claude;
mod codex;
mod entry;
mod paths;
mod starlark;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use grants::{Rule, RuleAction, Scope, Settings};
use pathscope::{Project, ResolvedPath};

pub use self::entry::Omission;
use self::entry::{Entry, Place, Reach};
use crate::{Host, text};

/// A file that may hold a host's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RulesFile {
    /// Whose it is.
    pub host: Host,
    /// Where it is.
    pub path: PathBuf,
    /// The project that its rules are for, unless they are for all.
    pub project: Option<ResolvedPath>,
}

/// What some [`RulesFile`]s come to.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Import {
    /// The files that exist.
    pub files: Vec<PathBuf>,
    /// The rules to save, restrictions first.
    pub rules: Vec<Rule>,
    /// How many more the settings already have.
    pub known: usize,
    /// The entries that are left out, wholly or in part.
    pub skipped: Vec<Skipped>,
}

/// An entry that is not carried over in full.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// The file that has it.
    pub file: PathBuf,
    /// What it does there.
    pub effect: RuleAction,
    /// Its text, or only the start if it holds a secret.
    pub text: String,
    /// Why it is left out.
    pub why: Omission,
}

/// A file that cannot be used. Nothing is imported, as it may hold restrictions.
#[derive(Debug, thiserror::Error)]
#[error("cannot import {}: {cause}", file.display())]
pub struct Error {
    file: PathBuf,
    cause: String,
}

impl RulesFile {
    /// Where `host`, whose [folder](Host::folder) is given, keeps the user's rules and those for `project`.
    ///
    /// # Errors
    /// If a folder of rules cannot be listed.
    pub fn find(host: Host, folder: &Path, project: Option<&Project>) -> Result<Vec<Self>, Error> {
        let own = project.map(|it| (it.root().as_path().join(format!(".{}", host.name())), Some(it.main_root())));
        let mut files = Vec::new();
        for (folder, project) in [(folder.to_owned(), None)].into_iter().chain(own) {
            let paths = match (host, project) {
                (Host::Claude, None) => vec![folder.join("settings.json")],
                (Host::Claude, Some(_)) => vec![folder.join("settings.json"), folder.join("settings.local.json")],
                (Host::Codex, _) => rules_in(&folder.join("rules"))?,
                (Host::Copilot | Host::Cursor, _) => Vec::new(),
            };
            files.extend(paths.into_iter().map(|path| Self { host, path, project: project.cloned() }));
        }
        Ok(files)
    }

    fn entries(&self, home: &ResolvedPath) -> Result<Option<Vec<Entry>>, Error> {
        let failed = |cause: &dyn ToString| Error { file: self.path.clone(), cause: cause.to_string() };
        let Some(bytes) = text::read(&self.path).map_err(|error| failed(&error))? else { return Ok(None) };
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(failed(&"it is not UTF-8 text"));
        }
        let place = Place { home, project: self.project.as_ref(), folder: self.path.parent().unwrap_or(&self.path) };
        match self.host {
            Host::Codex => Ok(Some(codex::entries(&text, &place))),
            _ => claude::entries(&text, &place).map(Some).map_err(|error| failed(&error)),
        }
    }
}

impl Import {
    /// Reads `files`, and works out what they add to `settings`. Nothing is saved.
    ///
    /// # Errors
    /// If a file cannot be read, or is not in its host's format.
    pub fn read(files: &[RulesFile], settings: &Settings) -> Result<Self, Error> {
        let mut import = Self::default();
        let mut entries = Vec::new();
        for file in files {
            let Some(found) = file.entries(settings.locations().home())? else { continue };
            import.files.push(file.path.clone());
            entries.extend(found.into_iter().map(|entry| (file, entry.unless_blocked(settings))));
        }
        let losses: Vec<_> = entries
            .iter()
            .filter(|(_, entry)| entry.effect != RuleAction::Allow)
            .filter_map(|(file, entry)| Some((file.host, entry.omission.as_ref()?.1.clone(), entry.shown())))
            .collect();
        for (file, entry) in entries {
            let limit = losses.iter().find(|(host, reach, _)| {
                *host == file.host
                    && entry.effect == RuleAction::Allow
                    && entry.rules.iter().any(|rule| reach.meets(rule))
            });
            import.add(&file.path, entry, limit.map(|(.., restriction)| restriction));
        }
        import.drop_known(settings);
        import.rules.sort_by_key(|rule| std::cmp::Reverse(rule.effect));
        Ok(import)
    }

    fn add(&mut self, file: &Path, mut entry: Entry, lost_limit: Option<&String>) {
        if let Some(restriction) = lost_limit {
            entry.rules.clear();
            entry.omission = Some((Omission::LimitLost(restriction.clone()), Reach::Nothing));
        }
        let text = entry.shown();
        self.skipped.extend(entry.omission.map(|(why, _)| Skipped {
            file: file.to_owned(),
            effect: entry.effect,
            text,
            why,
        }));
        self.rules.extend(entry.rules);
    }

    fn drop_known(&mut self, settings: &Settings) {
        // A rule that expires, or that a team may take out of its file, does not stand in for a lasting one.
        let is_lasting = |rule: &&Rule| rule.expires.is_none() && rule.source.layer != grants::Layer::Project;
        let held: HashSet<_> = settings.rules().iter().filter(is_lasting).map(Rule::identity).collect();
        let found = std::mem::take(&mut self.rules);
        let mut seen = HashSet::new();
        for rule in found.iter().filter(|rule| seen.insert(rule.identity())) {
            let (effect, subject, host, _) = rule.identity();
            let is_held = held.contains(&rule.identity()) || held.contains(&(effect, subject, host, &Scope::Global));
            if is_held || is_protected_anyway(rule, settings) {
                self.known += 1;
            } else {
                self.rules.push(rule.clone());
            }
        }
    }
}

/// Whether it restricts a path that nothing may touch as it is, such as `~/.ssh`. A rule would add no more than a
/// prompt for each path that is not known until a command runs.
fn is_protected_anyway(rule: &Rule, settings: &Settings) -> bool {
    rule.effect != RuleAction::Allow && settings.denies_all_of(&rule.scope)
}

fn rules_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        listed.map_err(|error| Error { file: folder.to_owned(), cause: error.to_string() })?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "rules"));
    files.sort();
    Ok(files)
}
