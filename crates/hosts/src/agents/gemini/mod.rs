//! Gemini CLI. We cannot set it up, but if it calls a hook that was copied from another agent, our denials still hold.

use authorize::FileOperation::{Create, Edit};
use serde_json::json;

use crate::hook::{Allowing, Asking, Evidence, Gate, Payload, Protocol};
use crate::tool::KnownTool::Presumed;
use crate::tool::{InputError, Intent, KnownTool, ToolKind, read};

const BEFORE_TOOL: Gate = Gate {
    allowing: Allowing::Never,
    asking: Asking::Cannot,
    format: |decision, reason| json!({"decision": decision, "reason": reason}),
    mending: None,
    no_opinion: "{}\n",
};

pub(super) struct Hook;

impl Protocol for Hook {
    fn main_gate(&self) -> Gate {
        BEFORE_TOOL
    }

    fn recognise(&self, payload: &Payload<'_>, _is_expected: bool) -> Option<(Evidence, Gate)> {
        (payload.event.as_deref()? == "BeforeTool").then_some((Evidence::Unique, BEFORE_TOOL))
    }

    fn tool(&self, name: &str) -> Option<KnownTool> {
        Some(match name {
            "run_shell_command" => Presumed(ToolKind::Shell),
            "read_file" => Presumed(ToolKind::File(read)),
            "write_file" => Presumed(ToolKind::File(Create)),
            "replace" => Presumed(ToolKind::File(Edit)),
            _ => return None,
        })
    }

    fn intent(&self, payload: &Payload<'_>) -> Result<Intent, InputError> {
        payload.tool_call(self)
    }
}
