//! Claude Code.

pub(super) mod hook;
mod path_rules;
mod rules;
mod transcript;

use jsonc_parser::json;

use super::Agent;
use crate::setup::{HookEntries, HookSettings};

pub(super) static AGENT: Agent = Agent {
    name: "claude",
    programs: &["claude"],
    folder: ".claude",
    folder_variable: Some("CLAUDE_CONFIG_DIR"),
    protocol: &hook::Hook,
    setup: HookSettings {
        file: "settings.json",
        is_versioned: false,
        is_own_file: false,
        entries: hook_entries,
        next_steps: &["Restart Claude Code. Its /hooks should then list Hallpass."],
    },
    rules: Some(rules::FORMAT),
    transcripts: Some(transcript::FORMAT),
};

fn hook_entries(command: &str) -> HookEntries {
    let entry = json!({"matcher": "*", "hooks": [{"type": "command", "command": command, "timeout": 10, "onFailure": "block"}]});
    vec![("PreToolUse", entry.clone()), ("PreSkillShellCommand", entry)]
}
