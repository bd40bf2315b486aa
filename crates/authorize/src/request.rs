//! What an agent asks to do.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use effects::FileOperation;
use safety_tokens::Risk;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use shellwords::quote;
use subjects::WebHost;

use crate::{DeclaredScope, PathUse};

/// One thing that an agent asks to do.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// What it is.
    #[serde(flatten)]
    pub action: Action,
    /// The folder that it starts in, if that is not the engine's own.
    pub cwd: Option<PathBuf>,
    /// Whether a person must agree this very time, as for a redirect that changes scheme or port.
    #[serde(default)]
    pub needs_fresh_confirmation: bool,
    /// What it would write or send, such as the diff of an edit. The person is shown it, and an answer holds for this
    /// content alone. It is never logged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
}

/// The kinds of [`Request`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Runs a shell command.
    #[serde(rename = "command")]
    Shell(String),
    /// Uses a file tool.
    File(FileOperation),
    /// Gets this URL. Ask again for each redirect.
    WebFetch(String),
    /// Searches the web, through this host if it is known.
    WebSearch(Option<WebHost>),
    /// Calls any other tool.
    Tool(Box<ToolCall>),
    /// Starts a child agent with this scope.
    Delegate(DeclaredScope),
}

/// A call of a tool whose effects only the host knows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ToolCall {
    /// The tool's name, such as `mcp__tracker__close_ticket`.
    pub name: String,
    /// Set this if `name` belongs to an MCP tool but is not of the form `mcp__server__tool`. Deny and ask rules in that
    /// form then still apply to the call. Allow rules do not, because the match is a guess.
    pub mcp_name: Option<AmbiguousMcpName>,
    /// Its arguments. Those of a risky call may hold `dry_run` and `confirm_token`.
    #[serde(default)]
    pub arguments: Value,
    /// Whether the host itself vouches that the tool changes nothing. A server's own hint is not enough.
    #[serde(default)]
    pub is_read_only: bool,
    /// What is declared about its risk.
    #[serde(default)]
    pub risk: Risk,
    /// What the call would do, worked out now. A token is bound to it.
    pub preview: Option<Value>,
    /// The arguments that are paths, and what the tool does with each. See [`with_path`](Self::with_path).
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub paths: BTreeMap<String, PathUse>,
    /// Whether the tool answers `dry_run` and checks `confirm_token` by itself. The engine then leaves both to it.
    #[serde(default)]
    pub has_own_tokens: bool,
}

/// The name of an MCP tool, from a host that does not say clearly which server the tool belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum AmbiguousMcpName {
    /// `server-tool`, where both parts may contain hyphens too. A restriction holds if it matches any way to split it.
    Hyphenated(String),
    /// The tool's name alone. If a restriction covers such a tool on any server, a person is asked.
    WithoutServer(String),
}

/// What confirms a tool call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Confirmation {
    /// It is not risky.
    NotNeeded,
    /// A token that the engine issues and redeems.
    EngineToken,
    /// A token that the tool issues and redeems.
    ToolToken,
    /// A person, each time, because there is no preview for a token to stand for.
    Person,
}

impl Request {
    /// A request to run `command`.
    pub fn shell(command: impl Into<String>) -> Self {
        Action::Shell(command.into()).into()
    }

    /// The same request, started in `cwd`.
    pub fn in_folder(self, cwd: impl Into<PathBuf>) -> Self {
        Self { cwd: Some(cwd.into()), ..self }
    }

    /// The same request, with the [content](Self::content) that it would write or send.
    pub fn with_content(self, content: impl Into<String>) -> Self {
        Self { content: Some(content.into()), ..self }
    }
}

impl Action {
    /// `shell`, or the name of the tool.
    pub fn name(&self) -> &str {
        match self {
            Self::Shell(_) => "shell",
            Self::File(operation) => crate::judge::file_tool(operation).name(),
            Self::WebFetch(_) => "web_fetch",
            Self::WebSearch(_) => "web_search",
            Self::Tool(call) => &call.name,
            Self::Delegate(_) => "delegate",
        }
    }
}

impl ToolCall {
    /// The argument that carries a confirmation token.
    pub(crate) const TOKEN: &'static str = "confirm_token";
    /// The argument that asks for a preview.
    pub(crate) const DRY_RUN: &'static str = "dry_run";

    /// A call of the tool `name`, about which nothing is declared.
    pub fn new(name: impl Into<String>, arguments: Value) -> Self {
        Self { name: name.into(), arguments, ..Self::default() }
    }

    /// Declares what the tool does with the path, or each of the paths, in `argument`. That is then judged as the same
    /// work by a file tool is. A nested argument has a dotted name, in which arrays play no part: `edits.path`.
    pub fn with_path(mut self, argument: impl Into<String>, path_use: PathUse) -> Self {
        self.paths.insert(argument.into(), path_use);
        self
    }

    /// Sets [`has_own_tokens`](Self::has_own_tokens) if the tool's JSON Schema, MCP's `inputSchema`, has both `dry_run`
    /// and `confirm_token`.
    pub fn with_input_schema(self, schema: &Value) -> Self {
        let has_both = [Self::DRY_RUN, Self::TOKEN].iter().all(|name| schema["properties"].get(name).is_some());
        Self { has_own_tokens: self.has_own_tokens || has_both, ..self }
    }

    /// The arguments to give the tool once the call is allowed: all of them, but for a token that was the engine's.
    pub fn arguments_to_send(&self) -> Value {
        if self.confirmation() == Confirmation::EngineToken {
            self.arguments_without_token()
        } else {
            self.arguments.clone()
        }
    }

    /// How the call is confirmed.
    pub(crate) fn confirmation(&self) -> Confirmation {
        let requirement = self.risk.requirement();
        let is_one_of_two_steps = || self.token().is_some() || self.arguments[Self::DRY_RUN] == true;
        match (self.has_own_tokens, &self.preview) {
            _ if !requirement.needs_confirmation() => Confirmation::NotNeeded,
            (true, _) if is_one_of_two_steps() => Confirmation::ToolToken,
            (true, _) => Confirmation::Person,
            (false, None) if requirement.needs_dry_run() => Confirmation::Person,
            (false, _) => Confirmation::EngineToken,
        }
    }

    pub(crate) fn token(&self) -> Option<&str> {
        self.arguments[Self::TOKEN].as_str().filter(|token| !token.is_empty())
    }

    pub(crate) fn arguments_without_token(&self) -> Value {
        let mut arguments = self.arguments.clone();
        arguments.as_object_mut().and_then(|members| members.remove(Self::TOKEN));
        arguments
    }
}

/// The complete request as the agent wrote it, without any confirmation token. Show it only as
/// [`Visible`](crate::Visible).
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use FileOperation::{
            Create, CreateFolder, Delete, Edit, FileCount, Glob, List, Move, Read, ReadImage, Search, Tree,
        };
        let name = self.name();
        match self {
            Self::Shell(command) => f.write_str(command),
            Self::File(Search { path, glob: Some(glob) }) => write!(f, "{name} {} for {}", quote(path), quote(glob)),
            Self::File(Move { from, to }) => write!(f, "{name} {} to {}", quote(from), quote(to)),
            Self::File(
                Read(path)
                | ReadImage(path)
                | List(path)
                | Glob(path)
                | Tree(path)
                | FileCount(path)
                | Search { path, .. }
                | Create(path)
                | Edit(path)
                | CreateFolder(path)
                | Delete(path),
            ) => write!(f, "{name} {}", quote(path)),
            Self::WebFetch(url) => write!(f, "{name} {url}"),
            Self::WebSearch(Some(host)) => write!(f, "{name} {host}"),
            Self::WebSearch(None) => f.write_str(name),
            Self::Tool(call) => write!(f, "{name} {}", call.arguments_without_token()),
            Self::Delegate(scope) => {
                f.write_str(name)?;
                scope.writes.iter().try_for_each(|path| write!(f, "\nwrite {path}"))?;
                scope.deletes.iter().try_for_each(|path| write!(f, "\ndelete {path}"))?;
                scope.moves.iter().try_for_each(|(from, to)| write!(f, "\nmove {from} to {to}"))
            }
        }
    }
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        Self { action, cwd: None, needs_fresh_confirmation: false, content: None }
    }
}

impl From<FileOperation> for Request {
    fn from(operation: FileOperation) -> Self {
        Action::File(operation).into()
    }
}

impl From<ToolCall> for Request {
    fn from(call: ToolCall) -> Self {
        Action::Tool(Box::new(call)).into()
    }
}
