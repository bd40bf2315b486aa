//! Checking the entries of one settings file that allow something, and noting why one is ignored or narrowed.

use std::fmt::Display;
use std::path::Path;

use pathscope::{FileAccess, FileKind, FinalLink, PathCategory, ProtectedPaths, ResolvedPath};
use programs::ProgramClass;
use subjects::{CommandPattern, PatternTail, Subject};

use crate::{
    Anchors, Item, ItemError, ListPosition, Notice, NoticeKind, Rule, RuleAction, RuleSource, Scope, WrittenPath,
};

/// Turns the entries of one file into values that can be used.
pub(super) struct EntryChecker<'a> {
    pub(super) file: &'a RuleSource,
    pub(super) anchors: &'a Anchors<'a>,
    /// For a project's file, the project's root. Such a file can allow nothing outside it.
    pub(super) limit: Option<&'a ResolvedPath>,
    pub(super) protected: &'a ProtectedPaths,
    pub(super) notices: &'a mut Vec<Notice>,
}

impl EntryChecker<'_> {
    /// The part of an allow rule that this file may grant.
    pub(super) fn allow_rule(&mut self, item: Item, source: &RuleSource) -> Option<Rule> {
        let note = &mut |remark: &str| self.notices.push(notice(source, remark));
        match item.into_rule(RuleAction::Allow, self.anchors, source.clone()) {
            Ok(rule) => return confined(rule, self.limit, note),
            // A rule that needs a project has nothing to say where there is none.
            Err(ItemError::NoProject) => {}
            Err(error) => note(&format!("is ignored: {error}")),
        }
        None
    }

    /// An allow rule for each usable start of a command in the list named `key`.
    pub(super) fn commands(&mut self, key: &'static str, starts: &[String]) -> Vec<Rule> {
        self.command_rules(key, starts, declared)
    }

    /// An allow rule for each usable subject in the list named `key`.
    pub(super) fn readers(&mut self, key: &'static str, subjects: &[String]) -> Vec<Rule> {
        self.command_rules(key, subjects, reader)
    }

    fn command_rules(
        &mut self,
        key: &'static str,
        texts: &[String],
        read: fn(&str) -> Result<CommandPattern, String>,
    ) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let source = entry_of(self.file, key, index);
            let rule = read(text).and_then(|pattern| {
                let item = Item::from(Subject::Command(pattern));
                item.into_rule(RuleAction::Allow, self.anchors, source.clone()).map_err(|error| error.to_string())
            });
            match rule {
                Ok(rule) => rules.push(rule),
                Err(why) => self.notices.push(notice(&source, format_args!("is ignored: {why}"))),
            }
        }
        rules
    }

    /// The folders in the list named `key` that this file may open for writing.
    pub(super) fn writable_folders(&mut self, key: &'static str, paths: &[WrittenPath]) -> Vec<ResolvedPath> {
        let check = |(index, path): (usize, &WrittenPath)| {
            let path = path.clone().anchored(self.anchors).ok()?;
            let note = &mut |remark: &str| self.notices.push(notice(&entry_of(self.file, key, index), remark));
            writable(&path, self.limit, self.protected, note)
        };
        paths.iter().enumerate().filter_map(check).collect()
    }
}

/// The source of one entry in `file`, such as `deny[0]`.
pub(super) fn entry_of(file: &RuleSource, list: &'static str, index: usize) -> RuleSource {
    RuleSource { entry: Some(ListPosition { list, index }), ..file.clone() }
}

/// A notice about a file, or about one of its entries.
pub(super) fn notice(source: &RuleSource, remark: impl Display) -> Notice {
    let text = source.entry.map_or_else(|| remark.to_string(), |entry| format!("{entry} {remark}"));
    Notice { file: source.file.clone(), kind: NoticeKind::Entry(text) }
}

const OUTSIDE: &str = "is ignored, as it lies outside the project; only your global settings can allow that";

/// The part of an allowance that lies within `limit`.
fn confined(mut rule: Rule, limit: Option<&ResolvedPath>, note: &mut impl FnMut(&str)) -> Option<Rule> {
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

/// The pattern that a declared command stands for.
fn declared(text: &str) -> Result<CommandPattern, String> {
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
    format!("{start} :*").parse::<CommandPattern>().map_err(|error| error.to_string())
}

/// The pattern of a command that is said to only read.
fn reader(text: &str) -> Result<CommandPattern, String> {
    let Subject::Command(pattern) = text.parse::<Subject>().map_err(|error| error.to_string())? else {
        return Err("it is not one command; write it as an `allow` rule".into());
    };
    let name = pattern.program_name();
    if pattern.words().len() == 1 && programs::lookup(name).is_some_and(|it| it.class() != ProgramClass::Ordinary) {
        return Err(format!("`{name}` can do much more than read; add a subcommand or a script"));
    }
    Ok(pattern)
}

/// Resolves an entry of `writable_folders`, or notes why it is ignored.
fn writable(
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
    // A link could be pointed elsewhere later. One directly in `/`, such as `/tmp` on macOS, is accepted because only
    // the system can change it.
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
