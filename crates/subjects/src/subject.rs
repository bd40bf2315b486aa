//! Any subject, as people type it.

use std::fmt;
use std::str::FromStr;

use shellwords::{CommandKind, List};

use crate::chain::{Chain, commands_in, script_of};
use crate::pattern::is_wildcard;
use crate::preset::PRESET;
use crate::{CommandPattern, Compound, Literal, Preset, SubjectError, Tool};

/// What marks a tool whose name could also be a program's.
pub(crate) const TOOL: &str = "tool:";
/// What other tools' rules call the shell.
pub(crate) const BASH: &str = "Bash";
/// What to write in place of a rule on the whole shell.
const RULE_PER_PROGRAM: &str = "a rule for each program, such as `cargo :*`";

/// What a rule is about.
///
/// Text becomes a command pattern or a compound where it can, and a literal otherwise. Displaying a subject gives text
/// that parses to the same subject.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// One simple command: `cargo test :*`.
    Command(CommandPattern),
    /// A whole command, matched exactly: `make > log`.
    Literal(Literal),
    /// A chain of commands with a wildcard: `make :* && ls -l`.
    Compound(Compound),
    /// A tool: `read*`, `mcp__docs__search`, or with a prefix where it could be a program, `tool:mkdir`.
    Tool(Tool),
    /// A kind of work: `preset:build`.
    Preset(Preset),
}

impl FromStr for Subject {
    type Err = SubjectError;

    fn from_str(text: &str) -> Result<Self, SubjectError> {
        let text = trim(text);
        if let Some(name) = text.strip_prefix(TOOL) {
            return name.trim_start().parse().map(Self::Tool);
        }
        if text.starts_with(PRESET) {
            return text.parse().map(Self::Preset);
        }
        if !text.contains(' ')
            && let Some(tool) = Tool::from_lone_word(text)
        {
            return Ok(Self::Tool(tool));
        }
        match Self::parse_command(text)? {
            Self::Literal(literal) if literal.as_str().starts_with(TOOL) => {
                Err(SubjectError::Tool(literal.to_string()))
            }
            Self::Literal(literal) if literal.as_str().starts_with(PRESET) => {
                Err(SubjectError::Preset(literal.to_string()))
            }
            subject => Ok(subject),
        }
    }
}

impl Subject {
    /// Reads text that is known to be shell, so that a lone `edit` is a program and not a tool.
    ///
    /// # Errors
    /// If the text is not valid shell, or would not match what it seems to.
    pub fn parse_command(text: &str) -> Result<Self, SubjectError> {
        let text = trim(text);
        if text == BASH {
            return Err(SubjectError::ForeignRule { instead: RULE_PER_PROGRAM.to_owned() });
        }
        if let Some(pattern) = CommandPattern::from_plain(text) {
            return Ok(Self::Command(pattern));
        }
        let tree = shellwords::parse(text).map_err(|error| foreign_rule(text).unwrap_or(error.into()))?;
        let chain = Chain::of(&tree, text);
        if let Some([only]) = chain.as_ref().map(|chain| &chain.commands[..]) {
            if let Some(script) = script_of(only, text)
                && let Ok(inner) = shellwords::parse(&script)
                && has_wildcard(&inner)
            {
                return Compound::read(&inner, &script, true).map(Self::Compound);
            }
            if let Some(pattern) = CommandPattern::from_command(only, text) {
                return pattern.map(Self::Command);
            }
        }
        if has_wildcard(&tree) {
            Compound::read(&tree, text, false).map(Self::Compound)
        } else {
            Literal::from_tree(text, &tree).map(Self::Literal)
        }
    }

    /// [Anchors](CommandPattern::anchored) each pattern in it.
    #[must_use]
    pub fn anchored(self, home: &str, folder: &str) -> Self {
        match self {
            Self::Command(pattern) => Self::Command(pattern.anchored(home, folder)),
            Self::Compound(compound) => Self::Compound(compound.anchored(home, folder)),
            Self::Literal(_) | Self::Tool(_) | Self::Preset(_) => self,
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(pattern) => pattern.fmt(f),
            Self::Literal(literal) => literal.fmt(f),
            Self::Compound(compound) => compound.fmt(f),
            Self::Preset(preset) => preset.fmt(f),
            Self::Tool(tool) => {
                let name = tool.to_string();
                write!(f, "{}{name}", if Tool::from_lone_word(&name).is_some() { "" } else { TOOL })
            }
        }
    }
}

/// Removes surrounding blanks and a byte order mark. Trailing blanks stay after a backslash or a here-document, where
/// they are part of the command.
fn trim(text: &str) -> &str {
    let text = text.trim_start_matches([' ', '\t', '\r', '\n', '\u{feff}']);
    let trimmed = text.trim_end_matches([' ', '\t', '\r', '\n']);
    if trimmed.len() < text.len() && (trimmed.ends_with('\\') || trimmed.contains("<<")) { text } else { trimmed }
}

fn has_wildcard(list: &List<'_>) -> bool {
    commands_in(list)
        .iter()
        .any(|command| matches!(&command.kind, CommandKind::Simple(simple) if simple.words.iter().any(is_wildcard)))
}

/// Explains a rule of the form `Tool(specifier)`.
fn foreign_rule(text: &str) -> Option<SubjectError> {
    let (tool, inside) = text.strip_suffix(')')?.split_once('(')?;
    if tool.is_empty() || !tool.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
        return None;
    }
    let instead = if ["bash", "shell", "run_shell_command"].iter().any(|shell| shell.eq_ignore_ascii_case(tool)) {
        let prefix = inside.strip_suffix('*').map(|prefix| prefix.trim_end_matches([' ', ':']));
        match prefix {
            Some("") => RULE_PER_PROGRAM.to_owned(),
            Some(prefix) => format!("`{prefix} :*`"),
            None => format!("`{inside}`"),
        }
    } else {
        "the tool alone, such as `read*`, `write` or `web_fetch`, and give its folder or host as the scope".to_owned()
    };
    Some(SubjectError::ForeignRule { instead })
}
