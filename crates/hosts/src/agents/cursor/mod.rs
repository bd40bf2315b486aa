//! Cursor, both the editor and its command line.

mod hook;

use jsonc_parser::json;

use super::Agent;
use crate::setup::{HookEntries, HookSettings, Setup};

pub(super) static AGENT: Agent = Agent {
    name: "cursor",
    programs: &["cursor", "cursor-agent"],
    folder: ".cursor",
    folder_variable: None,
    protocol: &hook::Hook,
    setup: Setup {
        hooks: Some(HookSettings { file: "hooks.json", is_versioned: true, is_own_file: false, entries: hook_entries }),
        files: &[],
        next_steps: &[
            "Restart Cursor.",
            "This hook follows Cursor's published format, but is unconfirmed: it has not been tried in a running Cursor.",
            "Cursor's command line obeys denials only, and otherwise goes by its own allowlist.",
        ],
    },
    rules: None,
    transcripts: None,
};

fn hook_entries(command: &str) -> HookEntries {
    let plain = || json!({"command": command, "timeout": 10, "failClosed": true});
    let matcher = "Read|Write|Delete|Grep|WebFetch|WebSearch";
    let tools = json!({"command": command, "matcher": matcher, "timeout": 10, "failClosed": true});
    vec![
        ("beforeShellExecution", plain()),
        ("beforeMCPExecution", plain()),
        ("beforeReadFile", plain()),
        ("preToolUse", tools),
    ]
}
