use serde_json::{Value, json};

use super::{furnished, reason, send, with};

fn payload(event: &str, fields: &Value) -> Value {
    let roots = ["$HOME/other", "$HOME/project"];
    with(
        json!({"hook_event_name": event, "cursor_version": "3.1", "workspace_roots": roots, "conversation_id": "c"}),
        fields,
    )
}

/// Cursor's schema has no way to say nothing, so no opinion is a permission that gives no reason.
pub(super) fn permission(answer: &Value) -> &str {
    if [json!({"permission": "ask"}), json!({})].contains(answer) {
        return "none";
    }
    if *answer == json!({"permission": "allow"}) {
        return "readable";
    }
    let (permission, reason) = (answer["permission"].as_str().unwrap(), reason(&answer["agent_message"]));
    assert_eq!(*answer, json!({"permission": permission, "user_message": reason, "agent_message": reason}));
    permission
}

#[test]
fn each_event_gets_what_it_can_give() {
    let scratch = furnished();
    scratch.write("project/.hallpass/settings.yaml", "blocked_paths: [src]");
    let shell =
        |command, cwd, sandbox| ("beforeShellExecution", json!({"command": command, "cwd": cwd, "sandbox": sandbox}));
    let mcp = |tool| ("beforeMCPExecution", json!({"tool_name": tool, "tool_input": "{}", "command": "npm start"}));
    let tool = |tool, input| ("preToolUse", json!({"tool_name": tool, "tool_input": input}));
    for ((event, fields), expected) in [
        (shell("ls", "$HOME/project", true), "allow"),
        (shell("ls", "$HOME/project", false), "none"),
        (shell("ls", "", true), "none"),
        (shell("git push", "$HOME/project", false), "ask"),
        (shell("npm i", "", true), "deny"),
        (mcp("search"), "none"),
        (mcp("drop"), "ask"),
        (("beforeMCPExecution", json!({"tool_name": "open", "tool_input": r#"{"path":"~/.ssh/id_rsa"}"#})), "deny"),
        (("beforeReadFile", json!({"file_path": "$HOME/project/docs/a.md", "content": ""})), "readable"),
        (("beforeReadFile", json!({"file_path": "$HOME/project/.env", "content": ""})), "deny"),
        (tool("Write", json!({"file_path": "$HOME/project/docs/a.md"})), "none"),
        (tool("Write", json!({"file_path": "$HOME/project/src/main.rs"})), "deny"),
        (tool("Delete", json!({"path": "$HOME/.ssh"})), "deny"),
        (tool("Shell", json!({"command": "cat id_rsa", "working_directory": "$HOME/.ssh"})), "deny"),
        (tool("Task", json!({})), "none"),
        (("stop", json!({})), "none"),
    ] {
        assert_eq!(permission(&send(&scratch, "cursor", &payload(event, &fields))), expected, "{event} {fields}");
    }
}

#[test]
fn through_claude_codes_settings_it_only_objects() {
    let scratch = furnished();
    for event in ["preToolUse", "PreToolUse"] {
        for (command, expected) in [("ls", "none"), ("git push", "deny"), ("npm i", "deny")] {
            let call = json!({"cwd": "$HOME/project", "tool_name": "Shell", "tool_input": {"command": command}});
            assert_eq!(permission(&send(&scratch, "claude", &payload(event, &call))), expected, "{command}");
        }
    }
}
