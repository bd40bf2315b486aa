//! opencode 1. It has no hook that runs a command, so a plug-in of ours calls the binary with a payload of our own.

use authorize::AmbiguousMcpName;
use authorize::FileOperation::{Create, Edit, List};
use serde_json::{Value, json};

use super::Agent;
use crate::hook::{Allowing, Asking, Evidence, Gate, Payload, Protocol};
use crate::setup::{OwnFile, Setup};
use crate::tool::KnownTool::Confirmed;
use crate::tool::{InputError, Intent, KnownTool, ToolKind, read};

pub(super) static AGENT: Agent = Agent {
    name: "opencode",
    programs: &["opencode"],
    folder: ".config/opencode",
    folder_variable: Some("OPENCODE_CONFIG_DIR"),
    protocol: &Hook,
    setup: Setup {
        hooks: None,
        files: &[OwnFile { path: "plugins/hallpass.js", text: include_str!("hallpass.js") }],
        next_steps: &[
            "Restart opencode.",
            "A plug-in cannot ask there, so Hallpass denies what it would ask about. `hallpass review` approves such a call.",
        ],
    },
    rules: None,
    transcripts: None,
};

/// A plug-in can stop or change a call. It cannot add a question, and opencode asks only where the user's own rules say so.
const BEFORE_TOOL: Gate = Gate {
    allowing: Allowing::Never,
    asking: Asking::Cannot,
    format: |decision, reason| json!({"decision": decision, "reason": reason}),
    mending: Some(mend),
    no_opinion: "{}\n",
};

/// The search tool calls its glob `include`.
fn mend(answer: &mut Value, mut input: Value, note: String) {
    if let Some(glob) = input.as_object_mut().and_then(|arguments| arguments.remove("glob")) {
        input["include"] = glob;
    }
    *answer = json!({"args": input, "note": Value::String(note)});
}

struct Hook;

impl Protocol for Hook {
    fn main_gate(&self) -> Gate {
        BEFORE_TOOL
    }

    fn recognise(&self, payload: &Payload<'_>, _is_expected: bool) -> Option<(Evidence, Gate)> {
        (payload.event.as_deref()? == "tool.execute.before").then_some((Evidence::Unique, BEFORE_TOOL))
    }

    fn tool(&self, name: &str) -> Option<KnownTool> {
        Some(Confirmed(match name {
            "bash" => ToolKind::Shell,
            "read" => ToolKind::File(read),
            "write" => ToolKind::File(Create),
            "edit" | "multiedit" => ToolKind::File(Edit),
            "list" => ToolKind::File(List),
            "apply_patch" => ToolKind::Patch,
            "glob" => ToolKind::Glob,
            "grep" => ToolKind::Search,
            "webfetch" => ToolKind::Fetch,
            "websearch" => ToolKind::WebSearch,
            _ => return None,
        }))
    }

    fn intent(&self, payload: &Payload<'_>) -> Result<Intent, InputError> {
        let name = payload.text("tool_name")?;
        // An MCP tool is called `server_tool`.
        if name.contains('_') && self.tool(&name).is_none() {
            let spelling = AmbiguousMcpName::Hyphenated(name.replace('_', "-"));
            return Intent::tool(&name, Some(spelling), payload.fields.raw("tool_input"));
        }
        payload.tool_call(self)
    }
}
