//! Turning an agent's own permission rules into Hallpass rules.
//!
//! An imported allow rule never allows more than the original did, and every entry that is not imported in full is
//! listed. If a restriction cannot be imported, the allow rules that it limits are left out too: without the deny rule
//! `Bash(git * --force)`, the allow rule `Bash(git push *)` would let a forced push through.

mod entry;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use grants::{Rule, RuleAction, Scope, Settings};
use pathscope::{Project, ResolvedPath};

pub use self::entry::Omission;
pub(crate) use self::entry::{Affected, Entry, FileContext};
use crate::{Host, text};

/// Where an agent keeps its permission rules, and how to read them.
pub(crate) struct RulesFormat {
    /// The files that may hold rules, given the agent's folder and whether that is a project's or the user's.
    pub(crate) files: fn(&Path, bool) -> io::Result<Vec<PathBuf>>,
    /// The entries in the text of one file, or what is wrong with it.
    pub(crate) entries: fn(&str, &FileContext<'_>) -> Result<Vec<Entry>, String>,
}

/// A file that may hold a host's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RulesFile {
    /// The agent that it belongs to.
    pub host: Host,
    /// Where it is.
    pub path: PathBuf,
    /// The project that its rules apply to, or `None` if they apply to all projects.
    pub project: Option<ResolvedPath>,
}

/// The result of reading some [`RulesFile`]s: the new rules, and what was left out.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Import {
    /// The files that exist.
    pub files: Vec<PathBuf>,
    /// The rules to save, restrictions first.
    pub rules: Vec<Rule>,
    /// How many further rules were found that the settings already have.
    pub known: usize,
    /// The entries that are left out, wholly or in part.
    pub skipped: Vec<SkippedEntry>,
}

/// An entry that is not carried over in full.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkippedEntry {
    /// The file that has it.
    pub file: PathBuf,
    /// Whether it allows, asks or denies in that file.
    pub effect: RuleAction,
    /// Its text, or only the start if it holds a secret.
    pub text: String,
    /// Why it is left out.
    pub why: Omission,
}

/// A rules file could not be read. Nothing at all is imported then, because the file may hold restrictions that limit
/// the allow rules of other files.
#[derive(Debug, thiserror::Error)]
#[error("cannot import {}: {cause}", file.display())]
pub struct ImportError {
    file: PathBuf,
    cause: String,
}

impl RulesFile {
    /// The files in which `host` may keep the user's rules and those for `project`. There are none for an agent whose
    /// rules we cannot import.
    ///
    /// # Errors
    /// If a folder of rules cannot be listed.
    pub fn find(host: Host, home: &Path, project: Option<&Project>) -> Result<Vec<Self>, ImportError> {
        let Some(format) = &host.agent().rules else { return Ok(Vec::new()) };
        let own = project.map(|it| (it.root().as_path().join(host.agent().folder), Some(it.main_root())));
        let mut files = Vec::new();
        for (folder, project) in [(host.folder(home), None)].into_iter().chain(own) {
            let paths = (format.files)(&folder, project.is_some())
                .map_err(|error| ImportError { file: folder, cause: error.to_string() })?;
            files.extend(paths.into_iter().map(|path| Self { host, path, project: project.cloned() }));
        }
        Ok(files)
    }

    fn entries(&self, home: &ResolvedPath) -> Result<Option<Vec<Entry>>, ImportError> {
        let failed = |cause: &dyn ToString| ImportError { file: self.path.clone(), cause: cause.to_string() };
        let Some(bytes) = text::read(&self.path).map_err(|error| failed(&error))? else { return Ok(None) };
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(failed(&"it is not UTF-8 text"));
        }
        let place =
            FileContext { home, project: self.project.as_ref(), folder: self.path.parent().unwrap_or(&self.path) };
        let format =
            self.host.agent().rules.as_ref().ok_or_else(|| failed(&"Hallpass cannot read this agent's rules"))?;
        (format.entries)(text.as_ref(), &place).map(Some).map_err(|error| failed(&error))
    }
}

impl Import {
    /// Reads `files`, and works out what they add to `settings`. Nothing is saved.
    ///
    /// # Errors
    /// If a file cannot be read, or is not in its host's format.
    pub fn read(files: &[RulesFile], settings: &Settings) -> Result<Self, ImportError> {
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
            let limit = losses.iter().find(|(host, affected, _)| {
                *host == file.host
                    && entry.effect == RuleAction::Allow
                    && entry.rules.iter().any(|rule| affected.meets(rule))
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
            entry.omission = Some((Omission::LimitLost(restriction.clone()), Affected::Nothing));
        }
        let text = entry.shown();
        self.skipped.extend(entry.omission.map(|(why, _)| SkippedEntry {
            file: file.to_owned(),
            effect: entry.effect,
            text,
            why,
        }));
        self.rules.extend(entry.rules);
    }

    fn drop_known(&mut self, settings: &Settings) {
        // An existing rule makes the import unnecessary only if it will last. One that expires may not, and neither may
        // one in the project's shared file, which a teammate can edit.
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

/// Whether `rule` restricts a path that is already denied, such as `~/.ssh`. Importing it would protect nothing more,
/// and would cause a prompt for every command whose paths are not known until it runs.
fn is_protected_anyway(rule: &Rule, settings: &Settings) -> bool {
    rule.effect != RuleAction::Allow && settings.denies_all_of(&rule.scope)
}
