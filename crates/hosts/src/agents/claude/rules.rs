//! Claude Code's `permissions`: lists of `Tool` or `Tool(specifier)`.

use grants::{Rule, RuleAction};
use serde::Deserialize;
use subjects::{Capability, CommandPattern, FileTool, PatternTail, Subject, Tool};

use super::path_rules;
use crate::import::{Affected, Entry, FileContext, Omission, RulesFormat};

pub(super) const FORMAT: RulesFormat = RulesFormat {
    files: |folder, is_project| {
        let names = ["settings.json"].into_iter().chain(is_project.then_some(PERSONAL_FILE));
        Ok(names.map(|name| folder.join(name)).collect())
    },
    personal_file: Some(PERSONAL_FILE),
    entries: |text, place| entries(text, place).map_err(|error| error.to_string()),
};

const PERSONAL_FILE: &str = "settings.local.json";

/// These programs can run other commands or delete files. Claude Code's prefix rules do not cover such uses, but ours
/// would, so a prefix rule for one of them is not imported.
const NEVER_BY_PREFIX: [&str; 5] = ["find", "flock", "ionice", "setsid", "watch"];
/// The parameters of the shell tool, which a rule of the form `Bash(name:value)` can restrict.
const SHELL_PARAMETERS: [&str; 6] =
    ["allowed_domains", "command", "dangerouslyDisableSandbox", "description", "run_in_background", "timeout"];

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct File {
    permissions: Permissions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
struct Permissions {
    allow: Vec<String>,
    ask: Vec<String>,
    deny: Vec<String>,
    additional_directories: Vec<String>,
}

fn entries(text: &str, place: &FileContext<'_>) -> serde_json::Result<Vec<Entry>> {
    let File { permissions } = if text.trim().is_empty() { File::default() } else { serde_json::from_str(text)? };
    let lists = [
        (RuleAction::Deny, &permissions.deny),
        (RuleAction::Ask, &permissions.ask),
        (RuleAction::Allow, &permissions.allow),
    ];
    let rules =
        lists.into_iter().flat_map(|(effect, list)| list.iter().map(move |text| entry(effect, text.trim(), place)));
    Ok(rules.chain(permissions.additional_directories.iter().map(|folder| path_rules::folder(folder, place))).collect())
}

fn entry(effect: RuleAction, text: &str, place: &FileContext<'_>) -> Entry {
    let mut entry = Entry::new(effect, text);
    let (name, specifier) = match text.strip_suffix(')').and_then(|text| text.split_once('(')) {
        Some((name, specifier)) => (name, Some(unescape(specifier.trim()))),
        None => (text, None),
    };
    match (name, specifier.as_deref().filter(|specifier| !matches!(*specifier, "" | "*"))) {
        ("Bash", None) if effect == RuleAction::Allow => entry.omit(Omission::Wider, Affected::Nothing),
        ("Bash", None) => entry.omit(Omission::Wildcard, Affected::Commands(String::new())),
        ("Bash", Some(text)) => command(&mut entry, text, place),
        ("Read" | "Edit", Some(pattern)) => path_rules::add(&mut entry, &tools(name, effect), pattern, place),
        // Claude Code ignores path rules on these tools. The user clearly meant the restriction, so we import it.
        ("Write" | "MultiEdit" | "NotebookEdit", Some(pattern)) if effect != RuleAction::Allow => {
            path_rules::add(&mut entry, &tools("Edit", effect), pattern, place);
        }
        ("WebFetch", Some(specifier)) => domain(&mut entry, specifier, place),
        (_, None) if name.contains('*') && !is_whole_server(name) => {
            entry
                .omit(Omission::Wildcard, if name.starts_with("mcp__") { Affected::Mcp } else { Affected::Everything });
        }
        _ if name.contains(['(', ' ']) => entry.omit(Omission::Unreadable, Affected::Nothing),
        (_, Some(_)) if name.starts_with("mcp__") => entry.omit(Omission::Foreign, Affected::Mcp),
        (_, Some(_)) => {
            entry.omit(Omission::Foreign, if name == "WebSearch" { Affected::Web } else { Affected::Nothing });
        }
        (_, None) => {
            entry.add_tools(&tools(name, effect), &place.scope());
            if entry.rules.is_empty() {
                entry.omit(Omission::Foreign, Affected::Nothing);
            }
        }
    }
    entry
}

pub(super) fn unescape(specifier: &str) -> String {
    specifier.replace("\\(", "(").replace("\\)", ")").replace("\\\\", "\\")
}

fn is_whole_server(name: &str) -> bool {
    matches!(name.parse(), Ok(Tool::McpServer(_)))
}

/// Our names for what a rule on Claude Code's tool covers.
fn tools(name: &str, effect: RuleAction) -> Vec<Tool> {
    let family = Tool::Capability;
    match (name, effect) {
        ("Read", RuleAction::Deny) => vec![family(Capability::Read), family(Capability::WriteTree)],
        ("Read", _) => vec![family(Capability::Read)],
        ("Edit", RuleAction::Allow) => vec![family(Capability::Write)],
        ("Edit", _) => vec![family(Capability::WriteTree)],
        ("Write", _) => vec![Tool::File(FileTool::Create)],
        ("Glob", _) => vec![Tool::File(FileTool::Glob)],
        ("Grep", _) => vec![Tool::File(FileTool::Search)],
        ("WebFetch", _) => vec![Tool::WebFetch],
        ("WebSearch", _) => vec![Tool::WebSearch],
        _ => name.parse().into_iter().filter(|tool: &Tool| tool.mcp_server().is_some()).collect(),
    }
}

fn command(entry: &mut Entry, text: &str, place: &FileContext<'_>) {
    let is_allowance = entry.effect == RuleAction::Allow;
    let affected =
        Affected::Commands(text.strip_suffix(":*").unwrap_or(text).split('*').next().unwrap_or(text).to_owned());
    if !is_allowance
        && text.split_once(':').is_some_and(|(name, value)| SHELL_PARAMETERS.contains(&name) && value != "*")
    {
        return entry.omit(Omission::Foreign, Affected::Nothing);
    }
    let whole_words = text.strip_suffix(":*").or_else(|| text.strip_suffix(" *"));
    let prefix = whole_words.or_else(|| text.strip_suffix('*'));
    let words = prefix.unwrap_or(text);
    // In `rm build/*` the star is part of a path. The user did not mean to allow `rm build/` with any arguments.
    let is_cut = prefix != whole_words && !words.ends_with(char::is_alphanumeric);
    if words.contains('*') || (is_cut && is_allowance) {
        return entry.omit(Omission::Wildcard, affected);
    }
    match pattern(words, prefix.is_some()) {
        Some(pattern) if is_allowance && prefix.is_some() && NEVER_BY_PREFIX.contains(&pattern.program_name()) => {
            entry.omit(Omission::Wider, Affected::Nothing);
        }
        Some(pattern) => {
            if !is_allowance && prefix != whole_words {
                entry.omit(Omission::Partly, affected);
            }
            // Claude Code saves such markers when it splits a command of several lines.
            let is_marker = is_allowance && pattern.program().starts_with("__NEW_LINE");
            entry.add_command(pattern, place);
            if is_marker && entry.rules.pop().is_some() {
                entry.omit(Omission::OneOff, Affected::Nothing);
            }
        }
        None if is_allowance && subjects::text_holds_secret(text) => entry.omit(Omission::Secret, affected),
        None if is_allowance => entry.omit(Omission::OneOff, affected),
        None => match Subject::parse_command(words) {
            Ok(literal @ Subject::Literal(_)) if prefix.is_none() => {
                entry.rules.push(Rule::new(entry.effect, literal, place.scope()));
            }
            _ => entry.omit(Omission::Unreadable, affected),
        },
    }
}

/// The pattern for one simple command. There is none if Hallpass would read a part of `words` as its own wildcard.
fn pattern(words: &str, takes_more: bool) -> Option<CommandPattern> {
    let exact = words.parse::<CommandPattern>().ok().filter(|pattern| *pattern.tail() == PatternTail::Exact)?;
    if takes_more { format!("{exact} :*").parse().ok() } else { Some(exact) }
}

fn domain(entry: &mut Entry, specifier: &str, place: &FileContext<'_>) {
    let host = match specifier.strip_prefix("domain:").map(str::trim) {
        Some("*") => None,
        Some(domain) if domain.contains('*') => return entry.omit(Omission::Wildcard, Affected::Web),
        domain => match domain.filter(|domain| !domain.contains('/')).and_then(|domain| domain.parse().ok()) {
            None => return entry.omit(Omission::Unreadable, Affected::Web),
            host => host,
        },
    };
    entry.rules.push(Rule { host, ..Rule::new(entry.effect, Subject::Tool(Tool::WebFetch), place.scope()) });
}
