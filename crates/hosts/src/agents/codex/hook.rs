//! Codex's hook events and tools. Its answers have Claude Code's format.

use std::path::{Path, PathBuf};

use authorize::{Action, FileOperation};

use crate::agents::claude::hook as claude;
use crate::hook::{Allowing, Asking, Evidence, Gate, Payload, Protocol};
use crate::tool::KnownTool::Confirmed;
use crate::tool::{InputError, Intent, KnownTool, ToolKind, path_of};

const PRE_TOOL_USE: Gate =
    Gate { allowing: Allowing::Never, asking: Asking::Cannot, mending: None, ..claude::PRE_TOOL_USE };
const PERMISSION_REQUEST: Gate = Gate { allowing: Allowing::When(is_safe_to_allow), ..claude::PERMISSION_REQUEST };

pub(super) struct Hook;

impl Protocol for Hook {
    fn main_gate(&self) -> Gate {
        PRE_TOOL_USE
    }

    fn recognise(&self, payload: &Payload<'_>, is_expected: bool) -> Option<(Evidence, Gate)> {
        let has_turn = payload.fields.has("turn_id");
        match payload.event.as_deref()? {
            "PreToolUse" if has_turn || is_expected => Some((Evidence::Likely, PRE_TOOL_USE)),
            "PermissionRequest" if has_turn => Some((Evidence::Likely, PERMISSION_REQUEST)),
            _ => None,
        }
    }

    fn message_key(&self) -> Option<&'static str> {
        Some("systemMessage")
    }

    fn skips_untrusted_hooks(&self) -> bool {
        true
    }

    fn tool(&self, name: &str) -> Option<KnownTool> {
        Some(match name {
            "exec_command" | "shell_command" => Confirmed(ToolKind::Shell),
            "view_image" => Confirmed(ToolKind::File(FileOperation::ReadImage)),
            "apply_patch" => Confirmed(ToolKind::Patch),
            _ => return None,
        })
    }

    fn intent(&self, payload: &Payload<'_>) -> Result<Intent, InputError> {
        payload.tool_call(self)
    }

    fn project(&self, payload: &Payload<'_>, _place: Option<&Path>) -> serde_json::Result<Option<PathBuf>> {
        payload.fields.get("workspace_cwd")
    }
}

/// Codex runs an allowed command outside its sandbox, and the folder that it reports may not be the call's. So we allow
/// only MCP tools and changes to absolute paths, and only on this machine.
fn is_safe_to_allow(payload: &Payload<'_>, intent: &Intent) -> bool {
    let needs_no_folder = |action: &Action| {
        matches!(action, Action::Tool(_)) || path_of(action).is_some_and(|path| path.starts_with('/'))
    };
    let is_local = matches!(payload.fields.get("tool_target_is_remote"), Ok(None | Some(false)));
    is_local && intent.actions.iter().all(needs_no_folder)
}
