//! All that a file can loosen, and the limits on each part.

use std::path::Path;
use std::sync::Arc;

use pathscope::{FileAccess, FileKind, FinalLink, PathCategory, ProtectedPaths, ResolvedPath};
use programs::ProgramClass;
use subjects::{CommandPattern, PatternTail, Subject};

use crate::{Anchors, Item, Rule, RuleAction, RuleSource, Scope};

/// What a file loosens.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Allowances {
    /// Its allow rules.
    pub rules: Vec<Rule>,
    /// Its declared commands, each with the `:*` that it implies.
    pub declared_commands: Vec<Rule>,
    /// Its writable folders.
    pub writable_folders: Vec<ResolvedPath>,
    /// Whether it lets reads outside the project go unasked.
    pub open_read: bool,
}

/// A project's file whose content awaits the user's trust.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TrustReview {
    /// The file.
    pub file: Arc<Path>,
    /// What trust in it would allow.
    pub allowances: Allowances,
    /// The SHA-256 of the very bytes that those came from.
    pub(super) digest: String,
}

impl Allowances {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn absorb(&mut self, mut other: Self) {
        self.rules.append(&mut other.rules);
        self.declared_commands.append(&mut other.declared_commands);
        self.writable_folders.append(&mut other.writable_folders);
        self.open_read |= other.open_read;
    }
}

const OUTSIDE: &str = "is ignored, as it lies outside the project; only your global settings can allow that";

/// The part of an allowance that lies within `limit`.
pub(super) fn confined(mut rule: Rule, limit: Option<&ResolvedPath>, note: &mut impl FnMut(&str)) -> Option<Rule> {
    if let Some(root) = limit
        && !rule.scope.path().is_some_and(|path| path.starts_with(root))
    {
        if !rule.scope.contains(root) {
            note(OUTSIDE);
            return None;
        }
        note("holds only inside the project; only your global settings can reach further");
        rule.scope = Scope::Project(root.clone());
    }
    if let Some(target) = rule.scope.target() {
        note(&through_link(&target));
    }
    Some(rule)
}

/// The rule that a declared command stands for.
pub(super) fn declared(text: &str, anchors: &Anchors<'_>, source: RuleSource) -> Result<Rule, String> {
    let start: CommandPattern = text.parse().map_err(|error: subjects::SubjectError| error.to_string())?;
    let is_destructive =
        programs::lookup(start.program_name()).is_some_and(|it| it.class() == ProgramClass::Destructive);
    if *start.tail() != PatternTail::Exact {
        return Err("further arguments are implied; remove the wildcard".into());
    }
    if !start.environment().is_inherited() {
        return Err("it changes the environment; write it as an `allow` rule".into());
    }
    if is_destructive && start.words().len() == 1 {
        return Err(format!("`{start}` alone can destroy work; add a subcommand or arguments"));
    }
    let pattern = format!("{start} :*").parse::<CommandPattern>().map_err(|error| error.to_string())?;
    Item::from(Subject::Command(pattern))
        .into_rule(RuleAction::Allow, anchors, source)
        .map_err(|error| error.to_string())
}

/// Where a writable folder is, if it may be one.
pub(super) fn writable(
    path: &Path,
    limit: Option<&ResolvedPath>,
    protected: &ProtectedPaths,
    note: &mut impl FnMut(&str),
) -> Option<ResolvedPath> {
    let is_own = |found: &_| {
        protected
            .snapshot(None)
            .check(found, FileAccess::Write)
            .is_some_and(|hit| hit.entry.category() == PathCategory::Floor)
    };
    // Only the system can redirect a link that stands in the root, as `/tmp` does on macOS.
    let is_fixed = |link: &ResolvedPath| link.parent() == Some(ResolvedPath::root());
    let refusal = match ResolvedPath::root().resolve(path, FinalLink::Follow) {
        Ok(found) if found.kind() == FileKind::Folder => match found.path() {
            folder if limit.is_some_and(|root| !root.contains(folder)) => OUTSIDE,
            folder if !found.links().iter().all(is_fixed) => &through_link(folder),
            folder if folder.parent().is_none() => "is ignored, as it is the root; name a folder below it",
            _ if is_own(&found) => "is ignored, as it is Hallpass's own; remove it",
            folder => {
                if folder.contains(protected.home()) {
                    note("covers your whole home; consider a narrower folder");
                }
                return Some(found.into_path());
            }
        },
        _ => "is ignored, as it is not an existing folder; create it, or remove the entry",
    };
    note(refusal);
    None
}

fn through_link(target: &ResolvedPath) -> String {
    format!("matches nothing, as an allowance follows no link; write {target} if you mean that")
}
