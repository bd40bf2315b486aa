//! Claude Code.

pub(super) mod hook;
mod path_rules;
mod prompts;
mod rules;
mod transcript;

use jsonc_parser::json;

use super::Agent;
use crate::setup::{HookEntries, HookSettings, OwnFile, Setup};

pub(super) static AGENT: Agent = Agent {
    name: "claude",
    programs: &["claude"],
    folder: ".claude",
    folder_variable: Some("CLAUDE_CONFIG_DIR"),
    protocol: &hook::Hook,
    setup: Setup {
        hooks: Some(HookSettings {
            file: "settings.json",
            is_versioned: false,
            is_own_file: false,
            entries: hook_entries,
        }),
        files: MOD,
        next_steps: &["Restart Claude Code. Its /hooks should then list Hallpass."],
    },
    rules: Some(rules::FORMAT),
    transcripts: Some(transcript::FORMAT),
};

/// A folder among the skills that holds a manifest is loaded as a mod, which can show a dialog of its own.
const MOD: &[OwnFile] = &[
    OwnFile { path: "skills/hallpass/hooks/register.js", text: include_str!("register.js") },
    OwnFile { path: "skills/hallpass/hooks/hooks.json", text: "{\"modules\": [\"./register.js\"]}\n" },
    OwnFile {
        path: "skills/hallpass/.claude-plugin/plugin.json",
        text: "{\"name\": \"hallpass\", \"description\": \"Asks Hallpass's question in place of the usual one.\"}\n",
    },
];

fn hook_entries(command: &str) -> HookEntries {
    let entry = json!({"matcher": "*", "hooks": [{"type": "command", "command": command, "timeout": 10, "onFailure": "block"}]});
    vec![("PreToolUse", entry.clone()), ("PreSkillShellCommand", entry)]
}
