//! What each key that is not a list of rules does, and which files may set it.
//!
//! A new key gets a field in [`Document`] and a place in one of the two types here. The type decides how a project's
//! file is treated, so no key has to check that for itself:
//!
//! - [`Allowances`] holds the keys that a project may set once the user trusts its file.
//! - [`GlobalOptions`] holds the keys that only the user's global settings may set.

use std::mem::take;
use std::path::Path;

use pathscope::{PathPattern, ResolvedPath};

use super::entries::EntryChecker;
use crate::{AuditLevel, Document, GuardKind, Rule, RuleSet};

/// What the settings allow besides their allow rules.
///
/// A project's file adds to these only while it is trusted, and all are empty while any file is broken.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Allowances {
    /// The commands that run without a question in `auto-edits` mode, each as an allow rule that ends in `:*`.
    pub declared_commands: RuleSet,
    /// The commands that count as reads in every mode, each as an allow rule.
    pub read_only: RuleSet,
    /// The folders that may be written in `auto-edits` mode.
    pub writable_folders: Vec<ResolvedPath>,
    /// Whether files outside the project may be listed and read without a question.
    pub open_read: bool,
}

impl Allowances {
    /// Adds what `document` allows.
    pub(super) fn add(&mut self, document: &Document, checker: &mut EntryChecker<'_>) {
        for rule in checker.commands("declared_commands", &document.declared_commands) {
            self.declared_commands.insert(rule);
        }
        for rule in checker.readers("read_only", &document.read_only) {
            self.read_only.insert(rule);
        }
        self.writable_folders.extend(checker.writable_folders("writable_folders", &document.writable_folders));
        self.open_read |= document.open_read == Some(true);
    }

    /// One line for each thing that is allowed, for a person who is asked to trust it. The caller's two functions put a
    /// rule and a path into words.
    pub fn describe(&self, rule: impl Fn(&Rule) -> String, path: impl Fn(&Path) -> String) -> Vec<String> {
        // Every field is named, so that a new key does not compile until the review shows it.
        let Self { declared_commands, read_only, writable_folders, open_read } = self;
        let mut lines: Vec<_> =
            declared_commands.iter().map(|it| format!("in auto-edits mode, {}", rule(it))).collect();
        lines.extend(read_only.iter().map(|it| format!("as a read, in plan mode too, {}", rule(it))));
        let folders = writable_folders.iter().map(|folder| path(folder.as_path()));
        lines.extend(folders.map(|folder| format!("in auto-edits mode, allow writing in {folder}")));
        lines.extend(open_read.then(|| "allow reading outside the project, protected paths aside".to_owned()));
        lines
    }

    /// Whether a review would have nothing to show.
    pub(super) fn is_empty(&self) -> bool {
        self.describe(|_| String::new(), |_| String::new()).is_empty()
    }
}

/// The keys that only the user's global settings may set. In a project's file they are ignored, with a notice.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct GlobalOptions {
    /// The paths, and categories of paths, that lose their default protection.
    pub unprotected_paths: Vec<PathPattern>,
    /// The kinds of harm that are not guarded against.
    pub unguarded: Vec<GuardKind>,
    /// Whether the user has turned confinement off, so that inline code is always asked about.
    pub never_confines: bool,
    /// How much the audit log records.
    pub audit: AuditLevel,
}

impl GlobalOptions {
    /// Takes these keys out of `document`, and calls `found` with the name of each one that it sets.
    pub(super) fn take_from(document: &mut Document, mut found: impl FnMut(&str)) -> Self {
        let unprotected_paths = Some(take(&mut document.unprotected_paths)).filter(|paths| !paths.is_empty());
        let unguarded = Some(take(&mut document.unguarded)).filter(|kinds| !kinds.is_empty());
        Self {
            unguarded: unguarded.inspect(|_| found("unguarded")).unwrap_or_default(),
            unprotected_paths: unprotected_paths.inspect(|_| found("unprotected_paths")).unwrap_or_default(),
            never_confines: document.confine.take().inspect(|_| found("confine")) == Some(false),
            audit: document.audit.take().inspect(|_| found("audit")).unwrap_or_default(),
        }
    }

    /// The options that hold while a file is broken. A key that is not named here goes back to its default, so that a
    /// protection which was switched off is on again.
    pub(super) fn while_broken(self) -> Self {
        Self { audit: self.audit, ..Self::default() }
    }
}
