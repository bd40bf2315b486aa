//! What the agents' tools would do, read from their names and arguments.

use std::borrow::Cow;
use std::path::Path;

use authorize::{Action, AmbiguousMcpName, FileOperation, ToolCall};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use subjects::Tool;

use crate::Host;
use crate::hook::Protocol;
use crate::json::Text;
use crate::patch::Patch;

/// What one call of a tool would do.
#[derive(Debug, Default)]
pub(crate) struct Intent {
    /// What the call does. This is empty for a tool on which Hallpass has no opinion, such as a to-do list.
    pub(crate) actions: Vec<Action>,
    /// The working folder, if the call's own arguments name one.
    pub(crate) folder: Option<String>,
    /// Whether the call may do more than `actions` says, for example by leaving the sandbox. We may then ask about it
    /// or deny it, but never approve it.
    pub(crate) is_partial: bool,
    /// The arguments as a JSON object, if the call is of a kind that may be mended.
    pub(crate) arguments: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum InputError {
    #[error("the tool's input is not understood: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the tool's input names no {0}")]
    Missing(&'static str),
}

/// One of an agent's built-in tools.
#[derive(Clone, Copy)]
pub(crate) enum KnownTool {
    /// The names of its arguments are documented.
    Confirmed(ToolKind),
    /// We only presume the names of its arguments, so we may object to a call but never approve it.
    Presumed(ToolKind),
}

/// What a tool does, and so which of its arguments matter.
#[derive(Clone, Copy)]
pub(crate) enum ToolKind {
    Shell,
    File(fn(String) -> FileOperation),
    /// One tool for reading and writing, told apart by its `command`.
    Editor,
    Patch,
    Glob,
    Search,
    Fetch,
    WebSearch,
}

/// The arguments that matter, under each name that agents use for them. File contents are skipped.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Input<'a> {
    #[serde(borrow, alias = "cmd", alias = "input", alias = "patch", alias = "patchText")]
    command: Option<Text<'a>>,
    #[serde(alias = "workdir")]
    working_directory: Option<String>,
    #[serde(alias = "filePath", alias = "notebook_path")]
    file_path: Option<String>,
    #[serde(alias = "dir_path")]
    path: Option<String>,
    paths: Option<Paths>,
    pattern: Option<String>,
    #[serde(alias = "include", alias = "include_pattern")]
    glob: Option<String>,
    url: Option<String>,
    ws: Option<Socket>,
    #[serde(rename = "dangerouslyDisableSandbox")]
    leaves_sandbox: Option<bool>,
    allowed_domains: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Paths {
    One(String),
    Many(Vec<String>),
}

#[derive(Deserialize)]
struct Socket {
    url: String,
}

impl Intent {
    /// Reads a call of the tool `name` from `sender`. The arguments are a JSON object, or a string that contains one.
    pub(crate) fn read(sender: &dyn Protocol, name: &str, arguments: Option<&RawValue>) -> Result<Self, InputError> {
        // Agents borrow each other's tool names: Cursor calls its tools `Read` and `Write`, as Claude Code does.
        let tool =
            sender.tool(name).or_else(|| Host::ALL.into_iter().find_map(|other| other.agent().protocol.tool(name)));
        let Some(KnownTool::Confirmed(kind) | KnownTool::Presumed(kind)) = tool else {
            return if name.starts_with("mcp__") {
                Self::tool(name, None, arguments)
            } else {
                Self::other(name, arguments)
            };
        };
        let arguments = arguments.ok_or(InputError::Missing("arguments"))?.get();
        let text =
            if arguments.starts_with('"') { serde_json::from_str::<Text<'_>>(arguments)?.0 } else { arguments.into() };
        let input = match kind {
            _ if text.trim_start().starts_with('{') => serde_json::from_str(&text)?,
            ToolKind::Patch => Input { command: Some(Text(Cow::Borrowed(&text))), ..Input::default() },
            _ => return Err(InputError::Missing("arguments")),
        };
        let mut intent = input.intent(kind)?;
        intent.is_partial |= matches!(tool, Some(KnownTool::Presumed(_)));
        intent.arguments = matches!(kind, ToolKind::Shell | ToolKind::Search).then(|| text.into_owned());
        Ok(intent)
    }

    pub(crate) fn shell(command: String) -> Self {
        let patch = Patch::in_command(&command).unwrap_or_default();
        let actions = [Action::Shell(command)].into_iter().chain(patch.operations.into_iter().map(Action::File));
        Self { actions: actions.collect(), ..Self::default() }
    }

    /// A call of an MCP tool.
    pub(crate) fn tool(
        name: &str,
        mcp_name: Option<AmbiguousMcpName>,
        arguments: Option<&RawValue>,
    ) -> Result<Self, InputError> {
        Ok(Self::of(Action::Tool(Box::new(ToolCall { mcp_name, ..tool_call(name, arguments)? }))))
    }

    /// A call of one of the agent's own tools that we do not know. We may object to a path in it, and that is all.
    fn other(name: &str, arguments: Option<&RawValue>) -> Result<Self, InputError> {
        let name = if matches!(name.parse(), Ok(Tool::Named(_))) { name } else { "unknown_tool" };
        let call = Some(tool_call(name, arguments)?).filter(ToolCall::may_name_paths);
        let actions = call.into_iter().map(|call| Action::Tool(Box::new(call))).collect();
        Ok(Self { actions, folder: None, is_partial: true, arguments: None })
    }

    /// Whether it is a call that rules could allow. An agent never asks about its [other](Self::other) tools.
    pub(crate) fn is_known(&self) -> bool {
        self.actions.iter().any(|action| !(self.is_partial && matches!(action, Action::Tool(_))))
    }

    pub(crate) fn of(action: Action) -> Self {
        Self { actions: vec![action], ..Self::default() }
    }

    fn files(operations: impl IntoIterator<Item = FileOperation>) -> Self {
        Self { actions: operations.into_iter().map(Action::File).collect(), ..Self::default() }
    }
}

/// The call of a tool whose `arguments` are any JSON, or a string that contains an object.
fn tool_call(name: &str, arguments: Option<&RawValue>) -> serde_json::Result<ToolCall> {
    let arguments = arguments.map_or(Ok(Value::Null), |raw| serde_json::from_str(raw.get()))?;
    let inner = arguments.as_str().and_then(|text| serde_json::from_str(text).ok()).filter(Value::is_object);
    Ok(ToolCall::new(name, inner.unwrap_or(arguments)))
}

/// A tool's `arguments`, changed so that it does `mended`. All the others stay as they are.
pub(crate) fn mended_arguments(arguments: &str, mended: &Action) -> Option<Value> {
    let mut arguments: Map<String, Value> = serde_json::from_str(arguments).ok()?;
    match mended {
        Action::Shell(command) => *arguments.get_mut("command")? = command.as_str().into(),
        Action::File(FileOperation::Search { glob, .. }) => {
            arguments.insert("glob".to_owned(), glob.clone().into());
        }
        _ => return None,
    }
    Some(arguments.into())
}

/// The one path that a file tool works on.
pub(crate) fn path_of(action: &Action) -> Option<&str> {
    use FileOperation::{Create, Delete, Edit, Glob, List, Read, ReadImage, Search};
    match action {
        Action::File(
            Read(path)
            | ReadImage(path)
            | List(path)
            | Glob(path)
            | Search { path, .. }
            | Create(path)
            | Edit(path)
            | Delete(path),
        ) => Some(path),
        _ => None,
    }
}

/// A read of `path`. Agents show the model an image if the extension says that it is one, and rules can tell the two
/// apart.
pub(crate) fn read(path: String) -> FileOperation {
    const IMAGES: [&str; 6] = ["bmp", "gif", "jpeg", "jpg", "png", "webp"];
    let extension = Path::new(&path).extension().unwrap_or_default();
    let is_image = IMAGES.iter().any(|image| extension.eq_ignore_ascii_case(image));
    if is_image { FileOperation::ReadImage(path) } else { FileOperation::Read(path) }
}

impl Input<'_> {
    fn intent(self, kind: ToolKind) -> Result<Intent, InputError> {
        match kind {
            ToolKind::Shell => self.shell(),
            ToolKind::File(operation) => self.file(operation),
            ToolKind::Editor if self.command.as_ref().is_some_and(|Text(verb)| verb == "view") => self.file(read),
            ToolKind::Editor => self.file(FileOperation::Edit),
            ToolKind::Patch => self.patch(),
            ToolKind::Glob => Ok(self.glob()),
            ToolKind::Search => Ok(self.search()),
            ToolKind::Fetch => Ok(Intent::of(Action::WebFetch(self.url.ok_or(InputError::Missing("URL"))?))),
            ToolKind::WebSearch => Ok(Intent::of(Action::WebSearch(None))),
        }
    }

    fn shell(self) -> Result<Intent, InputError> {
        let widens_sandbox =
            self.leaves_sandbox == Some(true) || self.allowed_domains.is_some_and(|hosts| !hosts.is_empty());
        let is_partial = widens_sandbox || self.ws.is_some();
        let intent = match (self.command, self.ws) {
            (Some(Text(command)), _) => Intent::shell(command.into_owned()),
            // A WebSocket is judged as a fetch from the same host. It can send more than a fetch, so it is never
            // approved.
            (None, Some(Socket { url })) => {
                Intent::of(Action::WebFetch(url.strip_prefix("ws").map_or(url.clone(), |rest| format!("http{rest}"))))
            }
            (None, None) => return Err(InputError::Missing("command")),
        };
        Ok(Intent {
            folder: self.working_directory.or(self.path).filter(|folder| !folder.is_empty()),
            is_partial,
            ..intent
        })
    }

    /// If a call has both `file_path` and `path`, we cannot tell which the agent uses, so both are judged.
    fn file(self, operation: fn(String) -> FileOperation) -> Result<Intent, InputError> {
        let paths: Vec<_> = self.file_path.into_iter().chain(self.path).collect();
        if paths.is_empty() {
            return Err(InputError::Missing("path"));
        }
        // Some hosts trim a path before they use it.
        let trimmed = paths.iter().filter(|path| path.trim() != *path).map(|path| path.trim().to_owned());
        Ok(Intent::files(paths.iter().cloned().chain(trimmed).map(operation)))
    }

    fn patch(self) -> Result<Intent, InputError> {
        let patch = Patch::read(&self.command.ok_or(InputError::Missing("patch"))?.0, "");
        if patch.operations.is_empty() {
            return Err(InputError::Missing("file"));
        }
        Ok(Intent { is_partial: patch.is_doubtful, ..Intent::files(patch.operations) })
    }

    /// A pattern such as `../other/*` leads out of the folder that is searched. So we judge the folder that the pattern
    /// names before its first wildcard.
    fn glob(mut self) -> Intent {
        let pattern = self.pattern.take().unwrap_or_default();
        let wildcard = pattern.find(['*', '?', '[', '{', '(', '\\']).unwrap_or(pattern.len());
        let (fixed, rest) = pattern.split_at(pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let may_leave = rest.contains("..") || ["{/", ",/", "~"].iter().any(|start| rest.contains(start));
        let list = |root: String| {
            let root = if fixed.starts_with('~') { "" } else { &root };
            FileOperation::Glob(Path::new(root).join(fixed).to_string_lossy().into_owned())
        };
        Intent { is_partial: may_leave, ..Intent::files(self.roots().into_iter().map(list)) }
    }

    fn search(mut self) -> Intent {
        let globs = search_globs(self.glob.take().as_deref().unwrap_or_default());
        let roots = self.roots();
        let searches = roots
            .iter()
            .flat_map(|path| globs.iter().map(|glob| FileOperation::Search { path: path.clone(), glob: glob.clone() }));
        Intent::files(searches)
    }

    fn roots(self) -> Vec<String> {
        let mut roots = match self.paths {
            Some(Paths::One(path)) => vec![path],
            Some(Paths::Many(paths)) => paths,
            None => Vec::new(),
        };
        roots.extend(self.path.into_iter().chain(self.file_path));
        if roots.is_empty() {
            roots.push(String::new());
        }
        roots.iter().map(|root| if root.trim().is_empty() { "." } else { root.trim() }.to_owned()).collect()
    }
}

/// Splits a list such as `*.rs,*.md` into single globs that together match at least the same files. Spaces separate
/// globs, and so do commas outside braces.
fn search_globs(list: &str) -> Vec<Option<String>> {
    /// Judging a glob takes a walk of the folder. A longer list is not split, and is judged as if it could match
    /// anything.
    const MOST: usize = 16;
    let globs = list.split_whitespace().flat_map(|word| word.split(|letter| letter == ',' && !word.contains('{')));
    let (left, taken): (Vec<_>, Vec<_>) = globs.filter(|glob| !glob.is_empty()).partition(|glob| glob.starts_with('!'));
    match (&taken[..], &left[..]) {
        ([], []) => vec![None],
        ([], [only]) => vec![Some((*only).to_owned())],
        ([], _) => vec![Some(format!("!{{{}}}", left.iter().map(|glob| &glob[1..]).collect::<Vec<_>>().join(",")))],
        _ if taken.len() > MOST => vec![Some(taken.join(" "))],
        _ => taken.into_iter().map(|glob| Some(glob.to_owned())).collect(),
    }
}

#[test]
fn a_call_keeps_the_name_by_which_rules_know_its_tool() {
    for (tool, arguments, name) in [
        ("Glob", r#"{"pattern": "src/*.rs"}"#, "glob"),
        ("Read", r#"{"file_path": "/a/shot.PNG"}"#, "read_image"),
        ("view_image", r#"{"path": "/a/shot"}"#, "read_image"),
        ("Read", r#"{"file_path": "/a/png"}"#, "read"),
    ] {
        let intent =
            Intent::read(Host::Claude.agent().protocol, tool, Some(serde_json::from_str(arguments).unwrap())).unwrap();
        assert_eq!(intent.actions.iter().map(Action::name).collect::<Vec<_>>(), [name], "{tool} {arguments}");
    }
}
