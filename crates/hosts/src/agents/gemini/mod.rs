//! Gemini CLI.

use std::path::{Path, PathBuf};

use authorize::Action;
use authorize::FileOperation::{Create, Edit, List, Search};
use serde::Deserialize;
use serde_json::json;

use super::Agent;
use crate::hook::{Allowing, Asking, Evidence, Gate, Payload, Protocol};
use crate::setup::{HookEntries, HookSettings, Setup};
use crate::tool::KnownTool::{Confirmed, Presumed};
use crate::tool::{InputError, Intent, KnownTool, ToolKind, read};

pub(super) static AGENT: Agent = Agent {
    name: "gemini",
    programs: &["gemini"],
    folder: ".gemini",
    folder_variable: None,
    protocol: &Hook,
    setup: Setup {
        hooks: Some(HookSettings {
            file: "settings.json",
            is_versioned: false,
            is_own_file: false,
            entries: hook_entries,
        }),
        files: &[],
        next_steps: &[
            "Restart Gemini CLI. It runs hooks only in folders that you have trusted.",
            "Hallpass denies there what it would ask about. `hallpass review` approves such a call.",
        ],
    },
    rules: None,
    transcripts: None,
};

/// An allow does not spare Gemini's own question, and an ask would overrule the user's deny rules.
const BEFORE_TOOL: Gate = Gate {
    allowing: Allowing::Never,
    asking: Asking::Cannot,
    format: |decision, reason| json!({"decision": decision, "reason": reason}),
    mending: Some(|answer, input, note| {
        *answer =
            json!({"hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": input}, "systemMessage": note});
    }),
    no_opinion: "{}\n",
};

struct Hook;

/// Gemini shortens the name of an MCP tool, so its parts are taken from here.
#[derive(Deserialize)]
struct McpContext {
    server_name: String,
    tool_name: String,
}

/// The arguments of the two tools that name any number of things.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Several {
    #[serde(alias = "paths")]
    include: Vec<String>,
    exclude: Vec<String>,
    file_filtering_options: Filtering,
    prompt: String,
    url: String,
}

#[derive(Default, Deserialize)]
struct Filtering {
    respect_git_ignore: Option<bool>,
}

impl Protocol for Hook {
    fn main_gate(&self) -> Gate {
        BEFORE_TOOL
    }

    fn recognise(&self, payload: &Payload<'_>, _is_expected: bool) -> Option<(Evidence, Gate)> {
        (payload.event.as_deref()? == "BeforeTool").then_some((Evidence::Unique, BEFORE_TOOL))
    }

    fn message_key(&self) -> Option<&'static str> {
        Some("systemMessage")
    }

    fn tool(&self, name: &str) -> Option<KnownTool> {
        Some(match name {
            "run_shell_command" => Confirmed(ToolKind::Shell),
            "read_file" => Confirmed(ToolKind::File(read)),
            "write_file" => Confirmed(ToolKind::File(Create)),
            "replace" => Confirmed(ToolKind::File(Edit)),
            "list_directory" => Confirmed(ToolKind::File(List)),
            "glob" => Confirmed(ToolKind::Glob),
            "google_web_search" => Confirmed(ToolKind::WebSearch),
            // Which program searches depends on what is installed.
            "grep_search" | "search_file_content" => Presumed(ToolKind::Search),
            _ => return None,
        })
    }

    fn intent(&self, payload: &Payload<'_>) -> Result<Intent, InputError> {
        if let Some(McpContext { server_name, tool_name }) = payload.fields.get("mcp_context")? {
            return Intent::read(self, &format!("mcp__{server_name}__{tool_name}"), payload.fields.raw("tool_input"));
        }
        let several = || payload.fields.get::<Several>("tool_input").map(Option::unwrap_or_default);
        let actions = match payload.text("tool_name")?.as_str() {
            "read_many_files" => {
                let Several { include, exclude, file_filtering_options, .. } = several()?;
                // A search with a glob that leaves files out is taken to honour the ignore files.
                let skipping = skipping(&exclude).filter(|_| file_filtering_options.respect_git_ignore != Some(false));
                include.iter().map(|pattern| search_for(pattern, skipping.as_deref())).collect()
            }
            "web_fetch" => {
                let Several { prompt, url, .. } = several()?;
                let urls = prompt.split_whitespace().chain([url.as_str()]).filter(|word| word.contains("://"));
                // The punctuation of the sentence around a URL is no part of it.
                let bare = |word: &str| word.trim_matches(|letter| r#""'`()<>,.;:!?"#.contains(letter)).to_owned();
                urls.map(bare).map(Action::WebFetch).collect()
            }
            _ => return payload.tool_call(self),
        };
        Ok(Intent { actions, is_partial: true, ..Intent::default() })
    }

    fn project(&self, payload: &Payload<'_>, _place: Option<&Path>) -> serde_json::Result<Option<PathBuf>> {
        Ok(payload.variable("GEMINI_PROJECT_DIR").map(PathBuf::from))
    }
}

/// A read of all that a path or a glob matches. A search has one glob, so `skipping` counts only for a whole folder.
fn search_for(pattern: &str, skipping: Option<&str>) -> Action {
    let Some(wildcard) = pattern.find(['*', '?', '[', '{']) else {
        return Action::File(Search { path: pattern.to_owned(), glob: skipping.map(str::to_owned) });
    };
    let (folder, glob) = pattern.split_at(pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
    let glob = skipping.filter(|_| matches!(glob, "**" | "**/*")).unwrap_or(glob);
    Action::File(Search { path: format!("{folder}."), glob: Some(glob.to_owned()) })
}

/// The glob that leaves out the names which `exclude` has in any folder, as `**/.env` does. Gemini takes a bare `.env`
/// for the one in the project's root, which such a glob cannot say.
fn skipping(exclude: &[String]) -> Option<String> {
    let names = exclude.iter().filter_map(|pattern| pattern.strip_prefix("**/"));
    let is_plain = |name: &&str| name.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-*".contains(letter));
    let names: Vec<_> = names.map(|name| name.strip_suffix("/**").unwrap_or(name)).filter(is_plain).collect();
    (!names.is_empty()).then(|| format!("!{{{}}}", names.join(",")))
}

fn hook_entries(command: &str) -> HookEntries {
    let hook = jsonc_parser::json!({"name": "hallpass", "type": "command", "command": command, "timeout": 10000});
    vec![("BeforeTool", jsonc_parser::json!({"matcher": ".*", "hooks": [hook]}))]
}
