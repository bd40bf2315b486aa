//! Copilot CLI's hook events, tools and answers.

use authorize::AmbiguousMcpName;
use authorize::FileOperation::{Create, Edit};
use serde_json::json;

use crate::hook::{Allowing, Asking, Evidence, Gate, Payload, Protocol};
use crate::tool::KnownTool::{Confirmed, Presumed};
use crate::tool::{InputError, Intent, KnownTool, ToolKind, read};

const PRE_TOOL_USE: Gate = Gate {
    allowing: Allowing::Always,
    asking: Asking::Asks,
    format: |decision, reason| json!({"permissionDecision": decision, "permissionDecisionReason": reason}),
    mending: Some(|answer, input, note| {
        answer["modifiedArgs"] = input;
        answer["additionalContext"] = note.into();
    }),
    no_opinion: "",
};

/// Copilot also runs Claude Code's hooks. It then calls PowerShell `Bash` too, so we cannot be sure of the shell.
const AS_CLAUDE: Gate = Gate { allowing: Allowing::Never, mending: None, ..PRE_TOOL_USE };

pub(super) struct Hook;

impl Protocol for Hook {
    fn main_gate(&self) -> Gate {
        PRE_TOOL_USE
    }

    fn recognise(&self, payload: &Payload<'_>, _is_expected: bool) -> Option<(Evidence, Gate)> {
        if payload.fields.has("toolName") {
            return Some((Evidence::Unique, PRE_TOOL_USE));
        }
        (payload.event.as_deref()? == "PreToolUse" && payload.fields.has("timestamp"))
            .then_some((Evidence::CommonField, AS_CLAUDE))
    }

    fn tool(&self, name: &str) -> Option<KnownTool> {
        Some(match name {
            "bash" => Confirmed(ToolKind::Shell),
            "view" => Confirmed(ToolKind::File(read)),
            "create" => Confirmed(ToolKind::File(Create)),
            "edit" => Confirmed(ToolKind::File(Edit)),
            "web_fetch" => Confirmed(ToolKind::Fetch),
            "web_search" => Confirmed(ToolKind::WebSearch),
            "str_replace_editor" => Presumed(ToolKind::Editor),
            "glob" => Presumed(ToolKind::Glob),
            "grep" | "rg" => Presumed(ToolKind::Search),
            _ => return None,
        })
    }

    fn intent(&self, payload: &Payload<'_>) -> Result<Intent, InputError> {
        let name = payload.text(if payload.fields.has("toolName") { "toolName" } else { "tool_name" })?;
        let arguments = payload.fields.raw("toolArgs").or(payload.fields.raw("tool_input"));
        // Copilot calls an MCP tool `server-tool`, and none of its own tools has a hyphen.
        if name.contains('-') && !name.starts_with("mcp__") {
            return Intent::tool(&name, Some(AmbiguousMcpName::Hyphenated(name.clone())), arguments);
        }
        Intent::read(self, &name, arguments)
    }
}
