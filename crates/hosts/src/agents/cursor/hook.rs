//! Cursor's hook events, tools and answers.

use std::path::{Path, PathBuf};

use authorize::FileOperation::{Delete, Edit};
use authorize::{Action, AmbiguousMcpName};
use serde_json::json;

use crate::hook::{Allowing, Asking, Evidence, Gate, Payload, Protocol};
use crate::tool::KnownTool::{Confirmed, Presumed};
use crate::tool::{InputError, Intent, KnownTool, ToolKind, read};

/// Cursor's schema has no answer for "no opinion", and one that does not fit may block the call. An allow could approve
/// what the user's own settings would ask about, so we say `ask`, which this event accepts and does not enforce.
const TOOL: Gate = Gate {
    allowing: Allowing::Never,
    asking: Asking::Cannot,
    format: |decision, reason| json!({"permission": decision, "user_message": reason, "agent_message": reason}),
    mending: None,
    no_opinion: "{\"permission\":\"ask\"}\n",
};

/// This event knows only `allow` and `deny`, and Cursor never asks about a read.
const READ: Gate = Gate { no_opinion: "{\"permission\":\"allow\"}\n", ..TOOL };

const MCP: Gate = Gate { asking: Asking::Asks, ..TOOL };

/// We know neither Cursor's shell nor its state, so we allow a command only if it stays in Cursor's sandbox.
const SHELL: Gate =
    Gate { allowing: Allowing::When(|payload, _| matches!(payload.fields.get("sandbox"), Ok(Some(true)))), ..MCP };

/// What `preToolUse` puts before the name of an MCP tool. It keeps a server's `search` apart from the file tool.
const MCP_PREFIX: &str = "MCP:";

pub(super) struct Hook;

impl Protocol for Hook {
    fn main_gate(&self) -> Gate {
        TOOL
    }

    fn recognise(&self, payload: &Payload<'_>, _is_expected: bool) -> Option<(Evidence, Gate)> {
        let gate = match payload.event.as_deref()? {
            "beforeShellExecution" => SHELL,
            "beforeMCPExecution" => MCP,
            "beforeReadFile" => READ,
            "preToolUse" => TOOL,
            "PreToolUse" if payload.fields.has("cursor_version") => TOOL,
            _ => return None,
        };
        Some((Evidence::Unique, gate))
    }

    fn tool(&self, name: &str) -> Option<KnownTool> {
        Some(match name {
            "Shell" => Confirmed(ToolKind::Shell),
            "ReadFile" => Presumed(ToolKind::File(read)),
            "StrReplace" => Presumed(ToolKind::File(Edit)),
            "Delete" => Presumed(ToolKind::File(Delete)),
            _ => return None,
        })
    }

    fn intent(&self, payload: &Payload<'_>) -> Result<Intent, InputError> {
        let mcp = |tool: &str| {
            let name = Some(AmbiguousMcpName::WithoutServer(tool.to_owned()));
            Intent::tool(&[MCP_PREFIX, tool].concat(), name, payload.fields.raw("tool_input"))
        };
        match payload.event.as_deref() {
            Some("beforeShellExecution") => Ok(Intent::shell(payload.text("command")?)),
            Some("beforeReadFile") => Ok(Intent::of(Action::File(read(payload.text("file_path")?)))),
            Some("beforeMCPExecution") => mcp(&payload.text("tool_name")?),
            _ => payload.text("tool_name")?.strip_prefix(MCP_PREFIX).map_or_else(|| payload.tool_call(self), mcp),
        }
    }

    fn claims_other_event(&self, payload: &Payload<'_>) -> bool {
        payload.fields.has("cursor_version")
    }

    /// A workspace can have several roots. The project is the one that holds `place`, or else the first.
    fn project(&self, payload: &Payload<'_>, place: Option<&Path>) -> serde_json::Result<Option<PathBuf>> {
        let roots: Vec<PathBuf> = payload.fields.get("workspace_roots")?.unwrap_or_default();
        let holding = roots.iter().filter(|root| place.is_some_and(|place| place.starts_with(root))).max();
        Ok(holding.or(roots.first()).cloned())
    }
}
