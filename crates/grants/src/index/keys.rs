//! Where a rule is filed, and where to look for the rules that could match a request.
//!
//! Filing and lookup must agree: if a rule matches a request, the request has to look under at least one of that rule's
//! keys, or the rule is missed.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use programs::Arg;
use smallvec::SmallVec;
use subjects::{CommandPattern, Environment, Subject, Tool};

use super::commands;
use super::table::{Key, Table};
use crate::matching::domains;
use crate::{Rule, RuleAction, RuleQuery};

pub(super) type Keys = SmallVec<[Key; 16]>;

#[derive(Hash)]
pub(super) enum Shelf {
    /// Allowances for commands, by environment and leading words.
    Words,
    /// Restrictions on commands, by program.
    Program,
    /// Every restriction on a command.
    AnyProgram,
    /// A program's restrictions that are filed under no operand.
    NoOperand,
    Literal,
    /// Compounds, by the leading words of their first stage.
    Compound,
    /// Rules for file tools, by the path of their scope.
    At,
    /// The same rules, by each folder above that path.
    Below,
    /// Rules for other tools, by name and host.
    Tool,
    /// Restrictions on hosts, by tool alone.
    AnyHost,
    Preset,
}

/// Only this many leading words of a command are indexed.
const MAX_WORDS: usize = 12;

/// Files `rule` under its keys, by its `number`. `target` is where a restriction's scope leads if that is a link.
pub(super) fn file(rule: &Rule, number: usize, target: Option<&Path>, table: &mut Table) {
    let restricts = rule.effect != RuleAction::Allow;
    let mut file = |key| table.file(key, number);
    match &rule.subject {
        Subject::Command(pattern) if restricts => commands::file(pattern, number, table),
        Subject::Command(pattern) => file(of_pattern(pattern)),
        Subject::Literal(literal) => file(on(Shelf::Literal).then(literal)),
        Subject::Preset(preset) => file(on(Shelf::Preset).then(preset)),
        Subject::Compound(compound) => file(of_pattern(&compound.stages()[0]).then(Shelf::Compound)),
        Subject::Tool(Tool::File(_) | Tool::Capability(_)) => {
            let start = rule.scope.path().filter(|_| !rule.binds_whole_run()).unwrap_or(Path::new("/"));
            for path in [start].into_iter().chain(target) {
                let mut keys = of_folders(path).peekable();
                while let Some(key) = keys.next() {
                    file(key.then(if keys.peek().is_some() { Shelf::Below } else { Shelf::At }));
                }
            }
        }
        Subject::Tool(tool) => {
            file(of_tool(tool).then(rule.host.as_ref().map(subjects::WebHost::name)));
            if restricts && rule.host.is_some() {
                file(of_tool(tool).then(Shelf::AnyHost));
            }
        }
    }
}

/// The keys under which to look for allow rules for a request at `path`.
pub(super) fn of_allowances(request: RuleQuery<'_>, path: &Path) -> Keys {
    match request {
        RuleQuery::Command(command) => of_words(command.environment(), command.words()).collect(),
        RuleQuery::Literal(literal) => [on(Shelf::Literal).then(literal)].into_iter().collect(),
        RuleQuery::Preset(preset) => [on(Shelf::Preset).then(preset)].into_iter().collect(),
        RuleQuery::Compound(compound) => {
            let first = compound.stages.iter().take(1);
            first.flat_map(|it| of_words(it.environment(), it.words())).map(|key| key.then(Shelf::Compound)).collect()
        }
        RuleQuery::Tool(tool) | RuleQuery::Web(tool, _) if is_for_files(tool) => {
            of_folders(path).map(|key| key.then(Shelf::At)).collect()
        }
        RuleQuery::Tool(tool) | RuleQuery::Web(tool, None) => of_names(tool, []),
        RuleQuery::Web(tool, Some(host)) => of_names(tool, domains(host)),
    }
}

/// The keys under which to look for restrictions on a request. A simple command has [its own](commands::keys).
pub(super) fn of_restrictions(request: RuleQuery<'_>, path: Option<&Path>) -> Keys {
    let root = Path::new("/");
    let mut keys = of_allowances(request, path.unwrap_or(root));
    keys.extend(match request {
        RuleQuery::Tool(tool) | RuleQuery::Web(tool, _) if is_for_files(tool) => path.is_none().then(|| below(root)),
        RuleQuery::Tool(tool) | RuleQuery::Web(tool, None) => Some(of_tool(tool).then(Shelf::AnyHost)),
        _ => None,
    });
    keys
}

/// The keys under which to look for file-tool rules whose scope lies strictly below `folder`.
pub(super) fn below(folder: &Path) -> Key {
    of_folders(folder).last().unwrap_or(Key::START).then(Shelf::Below)
}

/// A key for each run of leading words that are known.
pub(super) fn of_words<'w, 'a: 'w, W: IntoIterator<Item = &'w Arg<'a>>>(
    environment: &Environment<'_>,
    words: W,
) -> impl Iterator<Item = Key> + use<'w, 'a, W> {
    let start = if environment.is_inherited() { on(Shelf::Words) } else { on(Shelf::Words).then(environment) };
    words.into_iter().take(MAX_WORDS).map_while(Arg::text).scan(start, |key, word| {
        *key = key.then(word);
        Some(*key)
    })
}

/// The key of the program and of the words before the first that may be a glob.
fn of_pattern(pattern: &CommandPattern) -> Key {
    let words = pattern.words();
    let fixed = &words[..=words[1..].iter().take_while(|word| !word.start().contains('*')).count()];
    of_words(pattern.environment(), fixed).last().unwrap_or(Key::START)
}

/// A key for the root, then one for each folder down to `path`. A file system may ignore letter case and Unicode form,
/// so the keys do too: all names that are not plain ASCII share one key.
fn of_folders(path: &Path) -> impl Iterator<Item = Key> {
    let bytes = path.as_os_str().as_bytes();
    bytes.strip_suffix(b"/").unwrap_or(bytes).split(|&byte| byte == b'/').scan(Key::START, |key, name| {
        let folded = if name.is_ascii() { name } else { &[] }.iter().map(u8::to_ascii_lowercase);
        *key = key.then(folded.fold(0_u64, |sum, byte| sum.wrapping_mul(131).wrapping_add(byte.into())));
        Some(*key)
    })
}

fn of_names<'a>(tool: &Tool, hosts: impl IntoIterator<Item = &'a str>) -> Keys {
    let server = tool.mcp_server().map(|server| of_server(server).then(None::<&str>));
    let own = of_tool(tool);
    [None].into_iter().chain(hosts.into_iter().map(Some)).map(|host| own.then(host)).chain(server).collect()
}

fn of_tool(tool: &Tool) -> Key {
    match tool {
        Tool::McpServer(server) => of_server(server),
        Tool::Named(name) => on(Shelf::Tool).then(Tool::unpunctuated(name)),
        _ => on(Shelf::Tool).then(tool),
    }
}

/// Some agents write `_` for punctuation, which can make a server's name seem to end early: `a--b` becomes `a__b`.
fn of_server(server: &str) -> Key {
    let server = Tool::unpunctuated(server);
    on(Shelf::Tool).then(server.split("__").next().map(|start| start.trim_end_matches('_')))
}

fn is_for_files(tool: &Tool) -> bool {
    matches!(tool, Tool::File(_) | Tool::Capability(_))
}

pub(super) fn on(shelf: Shelf) -> Key {
    Key::START.then(shelf)
}
