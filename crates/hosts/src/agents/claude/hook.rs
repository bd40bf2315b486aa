//! Claude Code's hook events, tools and answers.

use std::path::{Path, PathBuf};

use authorize::FileOperation::{Create, Edit, List};
use authorize::Mode;
use serde_json::{Value, json};

use crate::hook::{Allowing, Asking, Evidence, Gate, Payload, Protocol};
use crate::tool::KnownTool::{Confirmed, Presumed};
use crate::tool::{InputError, Intent, KnownTool, ToolKind, read};

pub(in crate::agents) const PRE_TOOL_USE: Gate = Gate {
    allowing: Allowing::Always,
    asking: Asking::Asks,
    format: |decision, reason| answer("PreToolUse", decision, reason),
    mending: Some(|answer, input, note| {
        let output = &mut answer["hookSpecificOutput"];
        output["hookEventName"] = "PreToolUse".into();
        output["updatedInput"] = input;
        output["additionalContext"] = note.into();
    }),
    no_opinion: "",
};

const SKILL_COMMAND: Gate = Gate {
    allowing: Allowing::Never,
    asking: Asking::Cannot,
    format: |decision, reason| answer("PreSkillShellCommand", decision, reason),
    mending: None,
    no_opinion: "",
};

/// We never allow here, because that would overrule the user's own ask rules.
pub(in crate::agents) const PERMISSION_REQUEST: Gate =
    Gate { allowing: Allowing::Never, asking: Asking::Underway, format: prompt_answer, mending: None, no_opinion: "" };

pub(super) struct Hook;

impl Protocol for Hook {
    fn main_gate(&self) -> Gate {
        PRE_TOOL_USE
    }

    fn recognise(&self, payload: &Payload<'_>, _is_expected: bool) -> Option<(Evidence, Gate)> {
        let gate = match payload.event.as_deref()? {
            "PreToolUse" => PRE_TOOL_USE,
            "PreSkillShellCommand" => SKILL_COMMAND,
            "PermissionRequest" => PERMISSION_REQUEST,
            _ => return None,
        };
        Some((Evidence::SharedFormat, gate))
    }

    /// A question that comes from one of the user's ask rules, or from another hook, is not ours to answer. Nor is
    /// one in auto mode, which goes to a classifier and not to a person, unless our hook raised it. In plan mode, Claude
    /// Code would ask again whatever we answer.
    fn yields_its_question(&self, message: &Payload<'_>) -> bool {
        let (Ok(Some(verdict)), Ok(approver)) = (message.fields.get::<Value>("verdict"), message.text("approver"))
        else {
            return false;
        };
        let is_from_us = || verdict["reason"].as_str().is_some_and(|reason| reason.starts_with("Hallpass: "));
        let reaches_person = match message.text("permission_mode").as_deref() {
            Ok("auto") => is_from_us(),
            _ => message.mode != Mode::Plan,
        };
        approver == "person"
            && reaches_person
            && verdict["decision"] == "ask"
            && verdict["rule"].is_null()
            && (verdict["hook"].is_null() || is_from_us())
    }

    fn message_key(&self) -> Option<&'static str> {
        Some("systemMessage")
    }

    fn tool(&self, name: &str) -> Option<KnownTool> {
        Some(match name {
            "Bash" | "Monitor" => Confirmed(ToolKind::Shell),
            "Read" => Confirmed(ToolKind::File(read)),
            "Write" => Confirmed(ToolKind::File(Create)),
            "Edit" | "MultiEdit" | "NotebookEdit" => Confirmed(ToolKind::File(Edit)),
            "Glob" => Confirmed(ToolKind::Glob),
            "Grep" => Confirmed(ToolKind::Search),
            "WebFetch" => Confirmed(ToolKind::Fetch),
            "WebSearch" => Confirmed(ToolKind::WebSearch),
            "LS" => Presumed(ToolKind::File(List)),
            _ => return None,
        })
    }

    fn intent(&self, payload: &Payload<'_>) -> Result<Intent, InputError> {
        payload.tool_call(self)
    }

    fn project(&self, payload: &Payload<'_>, _place: Option<&Path>) -> serde_json::Result<Option<PathBuf>> {
        Ok(payload.variable("CLAUDE_PROJECT_DIR").map(PathBuf::from))
    }
}

fn answer(event: &str, decision: &str, reason: &str) -> Value {
    json!({"hookSpecificOutput":
        {"hookEventName": event, "permissionDecision": decision, "permissionDecisionReason": reason}})
}

fn prompt_answer(decision: &str, reason: &str) -> Value {
    let decision = match decision {
        "allow" => json!({"behavior": "allow"}),
        _ => json!({"behavior": "deny", "message": reason}),
    };
    json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
}
