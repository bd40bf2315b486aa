//! Claude Code's path patterns. They are like those of `.gitignore`, except that `//` starts at the root, `~/` at home,
//! and `/` at the project or the settings folder.

use std::path::{Component, Path, PathBuf};

use grants::{RuleAction, Scope};
use pathscope::expand_tilde;
use subjects::{Capability, Tool};

use crate::import::{Affected, Entry, FileContext, Omission};

const WILDCARDS: [char; 4] = ['*', '?', '[', '\\'];

/// Adds a rule for each of `tools` if `pattern` names one file or folder, and notes what such a rule cannot cover.
pub(super) fn add(entry: &mut Entry, tools: &[Tool], pattern: &str, place: &FileContext<'_>) {
    let root = place.base();
    let spelled_root = || place.subfolder.map_or_else(|| "./".to_owned(), |folder| format!("{}/", folder.display()));
    // The folder that it starts in, how `blocked_paths` spells that, and the rest.
    let (base, start, rest) = if let Some(rest) = pattern.strip_prefix("//") {
        (Some(Path::new("/")), "/".to_owned(), rest)
    } else if let Some(rest) = pattern.strip_prefix("~/") {
        (Some(place.home.as_path()), "~/".to_owned(), rest)
    } else if let Some(rest) = pattern.strip_prefix('/') {
        let start = if root.is_some() { spelled_root() } else { format!("{}/", place.folder.display()) };
        (root.or(Some(place.folder)), start, rest)
    } else if let Some(rest) = pattern.strip_prefix("./") {
        (root, spelled_root(), rest)
    } else {
        (root, String::new(), pattern)
    };
    let fixed = if rest == "**" { "" } else { rest.strip_suffix("/**").unwrap_or(rest).trim_end_matches('/') };
    let is_plain = !fixed.contains(WILDCARDS) && !pattern.starts_with('!');
    let path = base.filter(|_| is_plain).map(|base| clean(&base.join(fixed)));
    if let Some(path) = &path {
        entry.add_tools(tools, &Scope::Folder(path.as_path().into()));
    }

    let is_at_any_depth = start.is_empty() && !fixed.is_empty() && !fixed.contains('/');
    let limits_reading = tools.contains(&Tool::Capability(Capability::Read));
    let why = match (entry.effect, path) {
        (RuleAction::Allow, Some(_)) => return,
        (RuleAction::Allow, None) if is_plain => Omission::Wider,
        (_, Some(_)) if !is_at_any_depth => return,
        (RuleAction::Deny, _) if limits_reading && !pattern.starts_with('!') => {
            Omission::PathPattern(if is_at_any_depth { fixed.to_owned() } else { start + rest })
        }
        (_, Some(_)) => Omission::Partly,
        (_, None) => Omission::Wildcard,
    };
    entry.omit(why, if limits_reading { Affected::Files } else { Affected::Writes });
}

/// One of the `additionalDirectories`, which Claude Code reads without asking.
pub(super) fn folder(text: &str, place: &FileContext<'_>) -> Entry {
    let mut entry = Entry::new(RuleAction::Allow, &format!("additionalDirectories({text})"));
    let path = expand_tilde(Path::new(text), place.home);
    let path = place.base().map_or_else(|| path.to_path_buf(), |root| root.join(&path));
    if path.is_absolute() {
        entry.add_tools(&[Tool::Capability(Capability::Read)], &Scope::Folder(clean(&path).into()));
    } else {
        entry.omit(Omission::Wider, Affected::Nothing);
    }
    entry
}

/// Removes `..` without looking at the disk or following links, as Claude Code does.
fn clean(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut clean, component| {
        if component == Component::ParentDir {
            clean.pop();
        } else {
            clean.push(component);
        }
        clean
    })
}
