//! GitHub Copilot CLI.

mod hook;

use jsonc_parser::json;

use super::Agent;
use crate::setup::{HookEntries, HookSettings, Setup};

pub(super) static AGENT: Agent = Agent {
    name: "copilot",
    programs: &["copilot"],
    folder: ".copilot",
    folder_variable: Some("COPILOT_HOME"),
    protocol: &hook::Hook,
    setup: Setup {
        hooks: Some(HookSettings {
            file: "hooks/hallpass.json",
            is_versioned: true,
            is_own_file: true,
            entries: hook_entries,
        }),
        files: &[],
        next_steps: &["Restart Copilot CLI."],
    },
    rules: None,
    transcripts: None,
};

fn hook_entries(command: &str) -> HookEntries {
    vec![("preToolUse", json!({"type": "command", "bash": command, "timeoutSec": 10}))]
}
