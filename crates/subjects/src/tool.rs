//! Tools, and families of tools.

use std::fmt;
use std::str::FromStr;

use crate::SubjectError;

/// A tool that an agent calls, or a family of them that one rule covers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    /// One file tool.
    File(FileTool),
    /// A family of file tools.
    Capability(Capability),
    /// `web_fetch`
    WebFetch,
    /// `web_search`
    WebSearch,
    /// Every tool of the MCP server with this name, written `mcp__server__*`.
    McpServer(String),
    /// Any other tool, such as `mcp__server__tool`.
    Named(String),
}

/// A tool that works on a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileTool {
    /// Reads a file.
    Read,
    /// Lists a folder.
    List,
    /// Searches the contents of files. Also spelled `grep`.
    Search,
    /// Finds files by name.
    Glob,
    /// Lists a folder and all below it.
    Tree,
    /// Counts files.
    FileCount,
    /// Shows an image to the model.
    ReadImage,
    /// Creates a file.
    Create,
    /// Changes a file.
    Edit,
    /// Creates a folder.
    Mkdir,
    /// Removes a file or folder.
    Delete,
    /// Renames a file or folder.
    Move,
}

/// File tools that one approval covers together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Capability {
    /// `read*`: the tools that read text and names.
    Read,
    /// `write`: creating and editing files.
    Write,
    /// `write_tree`: as `write`, and creating folders.
    WriteTree,
}

const MCP: &str = "mcp__";

impl Tool {
    /// Whether a rule on this tool applies to a call of `other`, or to all that `other` stands for.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Capability(family), Self::File(tool)) => family.members().contains(tool),
            (Self::Capability(Capability::WriteTree), Self::Capability(Capability::Write)) => true,
            (Self::McpServer(server), Self::Named(_)) => other.mcp_server() == Some(server),
            _ => self == other,
        }
    }

    /// As [`covers`](Self::covers), for a deny or ask rule. Codex writes `_` for each punctuation mark in the name of
    /// an MCP tool, so all those spellings count as one.
    pub fn covers_in_any_spelling(&self, other: &Self) -> bool {
        let (Some(_), Self::Named(name)) = (self.mcp_server(), other) else { return self.covers(other) };
        let (own, name) = (Self::unpunctuated(&self.to_string()), Self::unpunctuated(name));
        match self {
            // The `*` at its end has become one more `_`.
            Self::McpServer(_) => name.starts_with(&own[..own.len() - 1]),
            _ => name == own,
        }
    }

    /// The name of an MCP server or tool, with `_` for each punctuation mark.
    pub fn unpunctuated(name: &str) -> String {
        name.replace(|letter: char| letter.is_ascii_punctuation(), "_")
    }

    /// The MCP server that the tool belongs to.
    pub fn mcp_server(&self) -> Option<&str> {
        match self {
            Self::McpServer(server) => Some(server),
            Self::Named(name) => Some(name.strip_prefix(MCP)?.split_once("__")?.0),
            _ => None,
        }
    }

    /// The tool that a rule of one word names. `grep`, `mkdir` and `tree` are taken for programs, and need `tool:` to
    /// be tools.
    pub(crate) fn from_lone_word(word: &str) -> Option<Self> {
        match word {
            "grep" | "mkdir" | "tree" => None,
            _ if word.starts_with(MCP) => word.parse().ok(),
            _ => Self::built_in(word),
        }
    }

    /// Case and underscores are ignored, so that `WebFetch` is `web_fetch`.
    fn built_in(text: &str) -> Option<Self> {
        let letters = || text.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase());
        let is = |name: &str| letters().eq(name.bytes().filter(|&byte| byte != b'_'));
        let file = FileTool::ALL.into_iter().find(|tool| is(tool.name())).map(Self::File);
        file.or_else(|| Capability::ALL.into_iter().find(|family| is(family.name())).map(Self::Capability))
            .or_else(|| is("grep").then_some(Self::File(FileTool::Search)))
            .or_else(|| is("web_fetch").then_some(Self::WebFetch))
            .or_else(|| is("web_search").then_some(Self::WebSearch))
    }
}

impl FromStr for Tool {
    type Err = SubjectError;

    fn from_str(text: &str) -> Result<Self, SubjectError> {
        if let Some(tool) = Self::built_in(text) {
            return Ok(tool);
        }
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-.:/".contains(c));
        let server = text.strip_prefix(MCP).map(|rest| rest.strip_suffix("__*").unwrap_or(rest));
        match server {
            Some(server) if is_name(server) && !server.contains("__") => Ok(Self::McpServer(server.to_owned())),
            _ if is_name(text) && server.is_none_or(|rest| !rest.is_empty() && !rest.ends_with("__")) => {
                Ok(Self::Named(text.to_owned()))
            }
            _ => Err(SubjectError::Tool(text.to_owned())),
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::File(tool) => tool.name(),
            Self::Capability(family) => family.name(),
            Self::WebFetch => "web_fetch",
            Self::WebSearch => "web_search",
            Self::McpServer(server) => return write!(f, "{MCP}{server}__*"),
            Self::Named(name) => name,
        })
    }
}

impl FileTool {
    /// Every file tool.
    const ALL: [Self; 12] = [
        Self::Read,
        Self::List,
        Self::Search,
        Self::Glob,
        Self::Tree,
        Self::FileCount,
        Self::ReadImage,
        Self::Create,
        Self::Edit,
        Self::Mkdir,
        Self::Delete,
        Self::Move,
    ];

    /// Its name in rules and requests.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::List => "list",
            Self::Search => "search",
            Self::Glob => "glob",
            Self::Tree => "tree",
            Self::FileCount => "file_count",
            Self::ReadImage => "read_image",
            Self::Create => "create",
            Self::Edit => "edit",
            Self::Mkdir => "mkdir",
            Self::Delete => "delete",
            Self::Move => "move",
        }
    }

    /// The capability that a new grant for this tool stores.
    pub fn capability(self) -> Option<Capability> {
        [Capability::Read, Capability::WriteTree].into_iter().find(|family| family.members().contains(&self))
    }
}

impl Capability {
    /// Every capability.
    const ALL: [Self; 3] = [Self::Read, Self::Write, Self::WriteTree];

    /// Its name in rules.
    fn name(self) -> &'static str {
        match self {
            Self::Read => "read*",
            Self::Write => "write",
            Self::WriteTree => "write_tree",
        }
    }

    /// The tools that it covers.
    fn members(self) -> &'static [FileTool] {
        use FileTool::{Create, Edit, FileCount, Glob, List, Mkdir, Read, Search, Tree};
        match self {
            Self::Read => &[Read, List, Search, Glob, Tree, FileCount],
            Self::Write => &[Create, Edit],
            Self::WriteTree => &[Create, Edit, Mkdir],
        }
    }
}
