//! `hallpass hook`, with each host's payloads. No command in them is ever run.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod dialog;
mod failure;
mod gemini;
mod opencode;

use serde_json::{Value, json};

use crate::scratch::Scratch;

const SETTINGS: &str = r#"
allow: ["cargo test :*", "mcp__docs__search"]
ask: ["git push :*"]
deny: ["npm :*", "mcp__db__drop"]
permissions:
  - {subject: write, path_scope: ~/project/docs}
  - {subject: web_fetch, host_scope: docs.rs}
  - {subject: web_fetch, host_scope: evil.example, effect: deny}
"#;

/// A project with a secret in it, and a rule of each kind.
fn furnished() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(".config/hallpass/settings.yaml", SETTINGS);
    for file in ["project/src/main.rs", "project/docs/a.md", "project/.env", ".ssh/id_rsa", "other/notes"] {
        scratch.write(file, "text\n");
    }
    scratch
}

/// What the hook prints, or null for nothing. `$HOME` in the payload stands for the scratch home.
fn send(scratch: &Scratch, host: &str, payload: &Value) -> Value {
    let payload = payload.to_string().replace("$HOME", scratch.home.to_str().unwrap());
    printed(scratch.hallpass(&["hook", host]).write_stdin(payload))
}

fn printed(hook: &mut assert_cmd::Command) -> Value {
    let output = hook.assert().success().get_output().stdout.clone();
    if output.is_empty() { Value::Null } else { serde_json::from_slice(&output).unwrap() }
}

/// `payload`, with the fields of `more` too.
fn with(mut payload: Value, more: &Value) -> Value {
    payload.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    payload
}

/// The decision of an answer in the format that Claude Code and Codex share, which must hold nothing else.
fn nested(answer: &Value) -> &str {
    if answer.is_null() {
        return "none";
    }
    let inner = &answer["hookSpecificOutput"];
    let (decision, reason) =
        (inner["permissionDecision"].as_str().unwrap(), reason(&inner["permissionDecisionReason"]));
    let inner =
        json!({"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason});
    assert_eq!(*answer, json!({"hookSpecificOutput": inner}));
    decision
}

fn reason(text: &Value) -> &str {
    let text = text.as_str().unwrap();
    assert!(text.strip_prefix("Hallpass: ").is_some_and(|rest| !rest.is_empty()), "{text}");
    text
}
