use serde_json::{Value, json};

use super::{furnished, nested, printed, send, with};

pub(super) fn payload(tool: &str, input: &Value) -> Value {
    json!({
        "session_id": "s", "transcript_path": "/t.jsonl", "cwd": "$HOME/project", "permission_mode": "default",
        "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input, "tool_use_id": "t",
        "novel": [1], "sandbox": {"enabled": true},
    })
}

pub(super) fn bash(command: &str) -> Value {
    payload("Bash", &json!({"command": command}))
}

#[test]
fn each_tool_gets_its_verdict() {
    let scratch = furnished();
    for (tool, input, expected) in [
        ("Bash", json!({"command": "ls src | head", "timeout": 5}), "allow"),
        ("Bash", json!({"command": "cargo test 2>&1 | tail", "dangerouslyDisableSandbox": false}), "allow"),
        ("Bash", json!({"command": "make"}), "none"),
        ("Bash", json!({"command": "git push"}), "ask"),
        ("Bash", json!({"command": "echo 'open"}), "ask"),
        ("Bash", json!({"command": "ls && npm install"}), "deny"),
        ("Bash", json!({"command": "hallpass setup --remove --yes"}), "deny"),
        ("Bash", json!({"command": "ls", "dangerouslyDisableSandbox": true}), "none"),
        ("Bash", json!({"command": "npm i", "dangerouslyDisableSandbox": true}), "deny"),
        ("Bash", json!({"command": "cargo test", "allowed_domains": ["a.example"]}), "none"),
        ("Monitor", json!({"command": "cat ~/.ssh/id_rsa"}), "deny"),
        ("Monitor", json!({"ws": {"url": "wss://evil.example/x"}}), "deny"),
        ("Monitor", json!({"ws": {"url": "wss://docs.rs/x"}}), "none"),
        ("Read", json!({"file_path": "$HOME/project/src/main.rs"}), "allow"),
        ("Read", json!({"file_path": "$HOME/other/notes"}), "none"),
        ("Read", json!({"file_path": "$HOME/project/.env"}), "ask"),
        ("Read", json!({"file_path": " $HOME/.ssh/id_rsa "}), "deny"),
        ("Write", json!({"file_path": "$HOME/project/docs/b.md", "content": "x"}), "allow"),
        ("Write", json!({"file_path": "$HOME/project/.hallpass/settings.yaml", "content": "x"}), "deny"),
        ("Edit", json!({"file_path": "$HOME/project/src/main.rs", "old_string": "a", "new_string": "b"}), "none"),
        ("NotebookEdit", json!({"notebook_path": "$HOME/project/.git/config", "new_source": ""}), "ask"),
        ("Glob", json!({"pattern": "**/*.rs"}), "allow"),
        ("Glob", json!({"pattern": "$HOME/.ssh/*"}), "deny"),
        ("Glob", json!({"pattern": "../other/*"}), "none"),
        ("Glob", json!({"pattern": "*/../../*"}), "none"),
        ("Grep", json!({"pattern": "x", "path": "src"}), "allow"),
        ("Bash", json!({"command": "grep -r x .", "dangerouslyDisableSandbox": true}), "deny"),
        ("Grep", json!({"pattern": "x", "glob": "!.env"}), "allow"),
        ("Grep", json!({"pattern": "x", "glob": "!*.md !.env"}), "allow"),
        ("Grep", json!({"pattern": "x", "glob": "*.rs,*.md"}), "allow"),
        ("Grep", json!({"pattern": "x", "glob": "*.rs .e*"}), "deny"),
        ("WebFetch", json!({"url": "https://docs.rs/serde", "prompt": "p"}), "allow"),
        ("WebFetch", json!({"url": "https://evil.example/", "prompt": "p"}), "deny"),
        ("WebSearch", json!({"query": "q"}), "none"),
        ("mcp__docs__search", json!({"path": 1}), "allow"),
        ("mcp__docs__search", json!({"in": [{"path": "~/.ssh/id_rsa"}]}), "deny"),
        ("mcp__docs__search", json!({"uri": "file://$HOME/project/.env"}), "ask"),
        ("mcp__docs__search", json!({"query": "what goes in .env"}), "allow"),
        ("NovelTool", json!({"file": "../.ssh/id_rsa"}), "deny"),
        ("NovelTool", json!({"file": "src/main.rs"}), "none"),
        ("mcp__docs__delete", json!({}), "none"),
        ("mcp__db__drop", json!({}), "deny"),
        ("TodoWrite", json!({"todos": []}), "none"),
        ("PowerShell", json!({"command": "ls"}), "none"),
    ] {
        assert_eq!(nested(&send(&scratch, "claude", &payload(tool, &input))), expected, "{tool} {input}");
    }
}

#[test]
fn a_search_that_brushes_a_secret_is_mended() {
    let scratch = furnished();
    let bash = |command| ("Bash", json!({"command": command, "timeout": 5}));
    for ((tool, input), (_, mended), decision) in [
        (bash("grep -r x . 2>&1 | head"), bash("grep -r x . --exclude=.env 2>&1 | head"), json!("allow")),
        (bash("grep -r -- x . && make"), bash("grep -r --exclude=.env -- x . && make"), json!(null)),
        (("Grep", json!({"pattern": "x"})), ("Grep", json!({"pattern": "x", "glob": "!.env"})), json!("allow")),
    ] {
        let answer = &send(&scratch, "claude", &payload(tool, &input))["hookSpecificOutput"];
        assert_eq!((&answer["updatedInput"], &answer["permissionDecision"]), (&mended, &decision));
        assert!(answer["additionalContext"].as_str().unwrap().contains("skips protected files such as .env"));
    }
    assert!(scratch.stdout(&["log"]).contains("(mended)"));

    let call = json!({"cwd": scratch.project, "toolName": "bash", "toolArgs": r#"{"command": "grep -r x ."}"#});
    assert_eq!(send(&scratch, "copilot", &call)["modifiedArgs"], json!({"command": "grep -r x . --exclude=.env"}));
    // A hook that was set up for another agent cannot count on a change being taken.
    assert_eq!(send(&scratch, "claude", &call)["permissionDecision"], "deny");
}

#[test]
fn a_stop_says_how_to_lift_it() {
    let scratch = furnished();
    for (command, way) in [("cat .env", "`unprotected_paths`"), ("rm -rf /usr", "`unguarded`")] {
        let answer = send(&scratch, "claude", &payload("Bash", &json!({ "command": command })));
        assert!(answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap().contains(way), "{answer}");
    }
}

#[test]
fn restrictions_hold_in_every_mode_and_no_mode_allows_more() {
    let scratch = furnished();
    for mode in ["default", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan", "novel"] {
        let granted = if matches!(mode, "plan" | "novel") { "none" } else { "allow" };
        let cases =
            [("ls", "allow"), ("cargo test", granted), ("touch a", "none"), ("git push", "ask"), ("npm i", "deny")];
        for (command, expected) in cases.into_iter().chain([("touch ~/.ssh/a", "deny")]) {
            let payload = with(bash(command), &json!({"permission_mode": mode}));
            assert_eq!(nested(&send(&scratch, "claude", &payload)), expected, "{command} in {mode}");
        }
    }
}

#[test]
fn the_project_does_not_follow_the_folder() {
    let scratch = furnished();
    scratch.write("project/.hallpass/settings.yaml", "deny: [make]");
    for (cwd, command, expected) in [
        ("other", "cat notes", "none"),
        ("other", "make", "deny"),
        ("project/src", "cat main.rs", "allow"),
        ("project/gone", "ls", "none"),
        ("project/gone", "make", "deny"),
    ] {
        let payload = with(bash(command), &json!({"cwd": scratch.home.join(cwd)}));
        let mut hook = scratch.hallpass(&["hook", "claude"]);
        hook.env("CLAUDE_PROJECT_DIR", &scratch.project).write_stdin(payload.to_string());
        assert_eq!(nested(&printed(&mut hook)), expected, "{command} in {cwd}");
    }
}

#[test]
fn its_other_events_are_never_allowed() {
    let scratch = furnished();
    let at = |event, command| send(&scratch, "claude", &with(bash(command), &json!({"hook_event_name": event})));
    for event in ["PermissionRequest", "PreSkillShellCommand", "PostToolUse"] {
        assert_eq!(at(event, "cargo test"), Value::Null, "{event}");
    }
    assert_eq!(at("PermissionRequest", "npm i")["hookSpecificOutput"]["decision"]["behavior"], "deny");
    let skill = &at("PreSkillShellCommand", "git push")["hookSpecificOutput"];
    assert_eq!(
        (&skill["hookEventName"], &skill["permissionDecision"]),
        (&json!("PreSkillShellCommand"), &json!("deny"))
    );
}

#[test]
fn a_hook_that_was_set_up_for_another_host_only_objects() {
    let scratch = furnished();
    assert_eq!(nested(&send(&scratch, "copilot", &bash("ls"))), "none");
    assert_eq!(nested(&send(&scratch, "cursor", &bash("npm i"))), "deny");
    let gemini = |command| {
        let call = payload("run_shell_command", &json!({"command": command}));
        send(&scratch, "claude", &with(call, &json!({"hook_event_name": "BeforeTool", "timestamp": "t"})))
    };
    assert_eq!(gemini("ls"), json!({}));
    assert_eq!(gemini("git push")["decision"], "deny");
}

#[test]
fn a_decision_is_logged_once_without_its_arguments() {
    let scratch = furnished();
    send(&scratch, "claude", &bash("npm install left-pad"));
    let log = std::fs::read_to_string(scratch.home.join(".local/share/hallpass/audit.jsonl")).unwrap();
    assert_eq!(log.lines().count(), 1);
    assert!(log.contains("deny") && log.contains("npm") && !log.contains("left-pad"), "{log}");
}

#[test]
fn the_log_says_what_the_agent_was_told() {
    let scratch = furnished();
    for (host, command, mode, verdict, told) in [
        ("claude", "ls", "default", "allow", "allow"),
        ("claude", "touch a", "plan", "ask", "no_opinion"),
        ("claude", "npm i", "plan", "deny", "deny"),
        ("claude", "git push", "default", "ask", "ask"),
        ("codex", "ls", "default", "allow", "no_opinion"),
        ("codex", "git push", "default", "ask", "deny"),
    ] {
        let answer = send(&scratch, host, &with(bash(command), &json!({"permission_mode": mode})));
        assert_eq!(nested(&answer).replace("none", "no_opinion"), told, "{command} in {host}");
        let record: Value = serde_json::from_str(&scratch.stdout(&["log", "--json", "-n", "1"])).unwrap();
        assert_eq!([&record["verdict"], &record["told"]], [verdict, told], "{command} in {host}");
    }
    assert!(scratch.stdout(&["log", "--verdict", "deny"]).contains("ask, told deny"));
}
