//! The one JSON object that a host sends, in any host's dialect.

use std::path::{Path, PathBuf};

use authorize::{Action, AmbiguousMcpName, Mode};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::Gate;
use crate::Host;
use crate::tool::{InputError, Intent};

const CURSOR_PREFIX: &str = "MCP:";

/// The fields that matter. The tool's input stays unparsed until the tool is known.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub(super) struct Payload<'a> {
    hook_event_name: Option<String>,
    permission_mode: Option<String>,
    pub(super) cwd: Option<PathBuf>,
    tool_name: Option<String>,
    #[serde(borrow, alias = "toolArgs")]
    tool_input: Option<&'a RawValue>,

    // Codex
    turn_id: Option<IgnoredAny>,
    workspace_cwd: Option<PathBuf>,
    pub(super) tool_target_is_remote: Option<bool>,

    // Copilot CLI
    #[serde(rename = "toolName")]
    copilot_tool: Option<String>,
    timestamp: Option<IgnoredAny>,

    // Cursor. Another host may give the last three names to values of any type.
    cursor_version: Option<IgnoredAny>,
    workspace_roots: Option<Vec<PathBuf>>,
    command: Option<&'a RawValue>,
    file_path: Option<&'a RawValue>,
    sandbox: Option<&'a RawValue>,
}

impl Payload<'_> {
    /// The gate that the payload comes from, or `None` if its event guards no call.
    pub(super) fn gate(&self, set_up_for: Host) -> Option<Gate> {
        let is_codex = self.turn_id.is_some() || set_up_for == Host::Codex;
        Some(match self.hook_event_name.as_deref() {
            _ if self.copilot_tool.is_some() => Gate::COPILOT_TOOL,
            Some("beforeShellExecution") => Gate::CURSOR_SHELL,
            Some("beforeMCPExecution") => Gate::CURSOR_MCP,
            Some("beforeReadFile" | "preToolUse") => Gate::CURSOR_TOOL,
            Some("BeforeTool") => Gate::GEMINI_TOOL,
            Some("PreToolUse") if self.cursor_version.is_some() => Gate::CURSOR_TOOL,
            Some("PreToolUse") if is_codex => Gate::CODEX_TOOL,
            Some("PreToolUse") if self.timestamp.is_some() => Gate::COPILOT_CLAUDE,
            Some("PreToolUse") => Gate::CLAUDE_TOOL,
            Some("PreSkillShellCommand") => Gate::CLAUDE_SKILL,
            Some("PermissionRequest") if self.turn_id.is_some() => Gate::CODEX_PROMPT,
            Some("PermissionRequest") => Gate::CLAUDE_PROMPT,
            Some(_) => return None,
            None => Gate::usual(set_up_for),
        })
    }

    /// Whether only Cursor could have sent it.
    pub(super) fn is_from_cursor(&self) -> bool {
        self.cursor_version.is_some()
    }

    pub(super) fn is_sandboxed(&self) -> bool {
        self.sandbox.is_some_and(|value| value.get() == "true")
    }

    pub(super) fn intent(&self, gate: Gate) -> Result<Intent, InputError> {
        let missing = InputError::Missing;
        let text = |value: Option<&RawValue>, what| -> Result<String, InputError> {
            Ok(serde_json::from_str(value.ok_or(missing(what))?.get())?)
        };
        match self.hook_event_name.as_deref() {
            Some("beforeShellExecution") => return text(self.command, "command").map(Intent::shell),
            Some("beforeReadFile") => {
                return Ok(Intent::of(Action::File(crate::tool::read(text(self.file_path, "path")?))));
            }
            _ => {}
        }
        let name = self.copilot_tool.as_ref().or(self.tool_name.as_ref()).ok_or(missing("tool"))?;
        match gate.host {
            // Cursor's other spelling keeps a server's `search` apart from the file tool.
            _ if gate == Gate::CURSOR_MCP => {
                Ok(Intent::tool(&[CURSOR_PREFIX, name].concat(), Some(AmbiguousMcpName::WithoutServer(name.clone()))))
            }
            Some(Host::Cursor) if name.starts_with(CURSOR_PREFIX) => {
                Ok(Intent::tool(name, Some(AmbiguousMcpName::WithoutServer(name[CURSOR_PREFIX.len()..].to_owned()))))
            }
            // None of its own tools has a hyphen, and each `server-tool` does.
            Some(Host::Copilot) if name.contains('-') && !name.starts_with("mcp__") => {
                Ok(Intent::tool(name, Some(AmbiguousMcpName::Hyphenated(name.clone()))))
            }
            _ => Intent::read(name, self.tool_input),
        }
    }

    /// No mode of a host allows more than build mode does: the host itself lets through what its mode allows.
    pub(super) fn mode(&self) -> Mode {
        match self.permission_mode.as_deref() {
            None | Some("default" | "acceptEdits" | "auto" | "dontAsk" | "bypassPermissions") => Mode::Build,
            // Of a mode that we do not know, we assume the narrowest.
            Some(_) => Mode::Plan,
        }
    }

    /// The workspace that the host names: among several, the one that holds `path`.
    pub(super) fn workspace(&self, path: Option<&Path>) -> Option<PathBuf> {
        let roots = self.workspace_roots.as_deref().unwrap_or_default();
        let holding = roots.iter().filter(|root| path.is_some_and(|path| path.starts_with(root))).max();
        holding.or(roots.first()).or(self.workspace_cwd.as_ref()).cloned()
    }
}
