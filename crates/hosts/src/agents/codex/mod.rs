//! Codex CLI.

mod hook;
mod rules;
mod starlark;
mod transcript;

use jsonc_parser::json;

use super::Agent;
use crate::setup::{HookEntries, HookSettings, Setup};

pub(super) static AGENT: Agent = Agent {
    name: "codex",
    programs: &["codex"],
    folder: ".codex",
    folder_variable: Some("CODEX_HOME"),
    protocol: &hook::Hook,
    setup: Setup {
        hooks: Some(HookSettings {
            file: "hooks.json",
            is_versioned: false,
            is_own_file: false,
            entries: hook_entries,
        }),
        files: &[],
        next_steps: &[
            "NOTHING IS GUARDED YET: Codex skips a new hook in silence until you trust it.",
            "Start Codex, trust both hooks in /hooks, and have it run one command. `hallpass doctor` then confirms it.",
            "Hallpass denies there what it would ask about. `hallpass review` approves such a call.",
            "Hallpass guards Codex's commands, but never approves one that asks to leave the sandbox.",
        ],
    },
    rules: Some(rules::FORMAT),
    transcripts: Some(transcript::FORMAT),
};

fn hook_entries(command: &str) -> HookEntries {
    let tool = json!({"matcher": "*", "hooks": [{"type": "command", "command": command, "timeout": 10, "onFailure": "block"}]});
    // This one need not block when it fails, because Codex then asks the user.
    let prompt = json!({"matcher": "*", "hooks": [{"type": "command", "command": command, "timeout": 10}]});
    vec![("PreToolUse", tool), ("PermissionRequest", prompt)]
}
