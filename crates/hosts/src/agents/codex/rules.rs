//! Codex's `.rules` files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use grants::RuleAction;
use subjects::{CommandPattern, Environment, PatternTail};

use super::starlark::{self, Call, Value};
use crate::import::{Affected, Entry, FileContext, Omission, RulesFormat};

pub(super) const FORMAT: RulesFormat = RulesFormat {
    files: |folder, _| files(&folder.join("rules")),
    personal_file: None,
    entries: |text, place| Ok(entries(text, place)),
};

/// The most commands that one rule's alternatives may expand to.
const MAX_COMMANDS: usize = 256;

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "rules"));
    files.sort();
    Ok(files)
}

fn entries(text: &str, place: &FileContext<'_>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for statement in starlark::statements(text) {
        let text = statement.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let omitted = |effect, why, affected| {
            let mut entry = Entry::new(effect, &text);
            entry.omit(why, affected);
            vec![entry]
        };
        let found = statement.call.as_ref().and_then(|call| match call.name {
            "prefix_rule" => prefix_rule(call, place),
            // This limits which files count as a program. Hallpass goes by `PATH` for that, so nothing is lost.
            "host_executable" => Some(omitted(RuleAction::Allow, Omission::Foreign, Affected::Nothing)),
            "network_rule" => Some(omitted(effect(call, 2)?, Omission::Foreign, Affected::Nothing)),
            _ => None,
        });
        // We do not evaluate Starlark. Any other statement could create any restriction, so we assume the worst.
        entries.extend(found.unwrap_or_else(|| omitted(RuleAction::Deny, Omission::Unreadable, Affected::Everything)));
    }
    entries
}

fn prefix_rule(call: &Call<'_>, place: &FileContext<'_>) -> Option<Vec<Entry>> {
    let Value::List(pattern) = call.argument("pattern", 0)? else { return None };
    let effect =
        effect(call, 1).filter(|_| call.has_only(&["pattern", "decision", "match", "not_match", "justification"]))?;
    let reason = call.argument("justification", 4).and_then(Value::text).filter(|it| !subjects::text_holds_secret(it));
    let entry = |words: Vec<&str>| {
        let mut entry = Entry::new(effect, &shellwords::join(&words));
        entry.add_command(CommandPattern::new(Environment::default(), words, PatternTail::Any).ok()?, place);
        entry.rules.iter_mut().for_each(|rule| rule.reason = reason.map(str::to_owned));
        Some(entry)
    };
    commands(pattern)?.into_iter().map(entry).collect()
}

fn effect(call: &Call<'_>, position: usize) -> Option<RuleAction> {
    match call.argument("decision", position).map_or(Some("allow"), Value::text)? {
        "allow" => Some(RuleAction::Allow),
        "prompt" => Some(RuleAction::Ask),
        "forbidden" | "deny" => Some(RuleAction::Deny),
        _ => None,
    }
}

/// Expands alternatives: `["git", ["push", "pull"]]` becomes `git push` and `git pull`.
fn commands(pattern: &[Value]) -> Option<Vec<Vec<&str>>> {
    let mut commands = vec![Vec::new()];
    for word in pattern {
        let choices: Vec<&str> = match word {
            Value::Text(only) => vec![only],
            Value::List(choices) => choices.iter().map(Value::text).collect::<Option<_>>()?,
        };
        if !(1..=MAX_COMMANDS).contains(&(commands.len() * choices.len())) || pattern.len() > MAX_COMMANDS {
            return None;
        }
        commands =
            commands.iter().flat_map(|start| choices.iter().map(|&word| [&start[..], &[word]].concat())).collect();
    }
    Some(commands)
}
