//! Turning an agent's own permission rules into Hallpass rules.
//!
//! An imported allow rule never allows more than the original did, and every entry that is not imported in full is
//! listed. If a restriction cannot be imported, the allow rules that it limits are left out too: without the deny rule
//! `Bash(git * --force)`, the allow rule `Bash(git push *)` would let a forced push through.
//!
//! An ask rule is never imported. Its own agent goes on asking, whatever Hallpass answers. As a rule of ours it would
//! add questions to every other agent, and be a denial in those that cannot ask.

mod entry;
mod folders;
mod losses;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use grants::{Rule, RuleAction, Scope, Settings};
use pathscope::{Project, ResolvedPath};

pub use self::entry::Omission;
pub(crate) use self::entry::{Affected, Entry, FileContext};
use self::losses::Losses;
use crate::{Host, text};

/// Where an agent keeps its permission rules, and how to read them.
pub(crate) struct RulesFormat {
    /// The files that may hold rules, given the agent's folder and whether that is a project's or the user's.
    pub(crate) files: fn(&Path, bool) -> io::Result<Vec<PathBuf>>,
    /// The file in the agent's folder of a project that holds the user's own approvals, if there is such a file.
    pub(crate) personal_file: Option<&'static str>,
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
    /// The folder below the project's main root that they are limited to, if they are a subfolder's.
    pub subfolder: Option<PathBuf>,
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
    /// The rules that are left out because the user has revoked them.
    pub revoked: Vec<Rule>,
    /// The saved rules that match an ask entry, or an allow entry that is limited by one. Version 0.1 imported those.
    pub outdated: Vec<Rule>,
    /// The entries that are left out, wholly or in part.
    pub skipped: Vec<SkippedEntry>,
    /// The rules of the user's own files. They hold in every project, even if they are about one folder.
    users: Vec<Rule>,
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
    /// The files in which `host` may keep the user's rules, and those for the project around the folder `start`: in
    /// that folder and those above it, in the main checkout, and wherever else in the project the user has given the
    /// agent approvals. There are none for an agent whose rules we cannot import.
    ///
    /// # Errors
    /// If a folder of rules cannot be listed.
    pub fn find(host: Host, home: &ResolvedPath, start: &ResolvedPath) -> Result<Vec<Self>, ImportError> {
        let project = Project::discover(start, home);
        let personal = host.agent().rules.as_ref().and_then(|format| format.personal_file);
        let personal = personal.map(|name| Path::new(host.agent().folder).join(name));
        let others = project.as_ref().zip(personal).map(|(project, personal)| folders::worked_in(project, &personal));
        Self::find_with(host, home, start, project.as_ref(), others.unwrap_or_default())
    }

    /// The files that bear on a session that starts in `start`, and those in the `others` of the project's folders.
    pub(crate) fn find_with(
        host: Host,
        home: &ResolvedPath,
        start: &ResolvedPath,
        project: Option<&Project>,
        others: Vec<PathBuf>,
    ) -> Result<Vec<Self>, ImportError> {
        let Some(format) = &host.agent().rules else { return Ok(Vec::new()) };
        let list = |folder: PathBuf, is_project| {
            (format.files)(&folder, is_project).map_err(|error| ImportError { file: folder, cause: error.to_string() })
        };
        let global = list(host.folder(home.as_path()), false)?;
        let mut files: Vec<_> =
            global.into_iter().map(|path| Self { host, path, project: None, subfolder: None }).collect();
        let Some(project) = project else { return Ok(files) };
        let root = project.main_root();
        for folder in folders::leading_to(start, project).into_iter().chain(others).collect::<BTreeSet<_>>() {
            let subfolder = Some(project.in_main_root(&folder).into_owned()).filter(|folder| folder != root.as_path());
            let paths = list(folder.join(host.agent().folder), true)?.into_iter();
            files.extend(paths.map(|path| Self {
                host,
                path,
                project: Some(root.clone()),
                subfolder: subfolder.clone(),
            }));
        }
        Ok(files)
    }

    /// What the file says, if it exists.
    pub(crate) fn entries(&self, home: &ResolvedPath) -> Result<Option<Vec<Entry>>, ImportError> {
        let failed = |cause: &dyn ToString| ImportError { file: self.path.clone(), cause: cause.to_string() };
        let Some(bytes) = text::read(&self.path).map_err(|error| failed(&error))? else { return Ok(None) };
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(failed(&"it is not UTF-8 text"));
        }
        let place = FileContext {
            home,
            project: self.project.as_ref(),
            subfolder: self.subfolder.as_deref(),
            folder: self.path.parent().unwrap_or(&self.path),
        };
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
        let blocked = settings.protected_paths().entries().filter(|entry| entry.source().is_some());
        let blocked = blocked.map(|entry| entry.pattern().to_owned()).collect();
        let mut entries = Vec::new();
        for file in files {
            let Some(found) = file.entries(settings.locations().home())? else { continue };
            import.files.push(file.path.clone());
            entries.extend(found.into_iter().map(|entry| (file, entry.unless_blocked(&blocked))));
        }
        let mut losses = HashMap::<_, Losses>::new();
        for (file, entry) in &entries {
            losses.entry(file.host).or_default().add(entry);
        }
        let saved = settings.rules().iter().filter(|rule| rule.source.layer == grants::Layer::Saved);
        let saved: HashSet<_> = saved.map(Rule::identity).collect();
        for (file, mut entry) in entries {
            let limit =
                (entry.effect == RuleAction::Allow).then(|| losses[&file.host].limiting(&entry.rules)).flatten();
            let left_out = match limit {
                Some(loss) => Some((Omission::LimitLost(loss.text.clone()), loss.effect)),
                None => (entry.effect == RuleAction::Ask).then_some((Omission::Asks(file.host), RuleAction::Ask)),
            };
            if let Some((why, cause)) = left_out {
                for rule in entry.rules.drain(..).filter(|_| cause == RuleAction::Ask) {
                    if saved.contains(&rule.identity()) {
                        import.outdated.push(rule);
                    }
                }
                entry.omit(why, Affected::Nothing);
            }
            if file.project.is_none() {
                import.users.extend(entry.rules.iter().cloned());
            }
            import.add(&file.path, entry);
        }
        let mut seen = HashSet::new();
        import.outdated = import.outdated.iter().filter(|rule| seen.insert(rule.identity())).cloned().collect();
        import.drop_known(settings);
        import.rules.sort_by_key(|rule| std::cmp::Reverse(rule.effect));
        Ok(import)
    }

    /// Saves the new rules, each for the projects in which it held in its agent.
    ///
    /// # Errors
    /// As [`Settings::try_save_all`].
    pub fn save(&self, settings: &mut Settings) -> Result<(), grants::SaveError> {
        let users: HashSet<_> = self.users.iter().map(Rule::identity).collect();
        settings.try_save_all(&self.rules, |rule| users.contains(&rule.identity()))
    }

    fn add(&mut self, file: &Path, entry: Entry) {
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
            } else if was_revoked(rule, settings) {
                self.revoked.push(rule.clone());
            } else {
                self.rules.push(rule.clone());
            }
        }
    }
}

/// Whether the user has revoked `rule`. An allow rule that was revoked for all projects does not come back for one.
fn was_revoked(rule: &Rule, settings: &Settings) -> bool {
    let is_for_project = rule.effect == RuleAction::Allow && matches!(rule.scope, Scope::Project(_));
    settings.was_revoked(rule)
        || (is_for_project && settings.was_revoked(&Rule { scope: Scope::Global, ..rule.clone() }))
}

/// Whether `rule` restricts a path that is already denied, such as `~/.ssh`. Importing it would protect nothing more,
/// and would cause a prompt for every command whose paths are not known until it runs.
fn is_protected_anyway(rule: &Rule, settings: &Settings) -> bool {
    rule.effect != RuleAction::Allow && settings.denies_all_of(&rule.scope)
}
