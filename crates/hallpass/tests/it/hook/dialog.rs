//! `hallpass dialog`, with the messages of the mod in Claude Code.

use serde_json::{Value, json};

use super::{furnished, printed, with};
use crate::scratch::Scratch;

/// A command that Claude Code would ask a person about.
fn asked(command: &str) -> Value {
    json!({
        "hook_event_name": "PreToolUse", "cwd": "$HOME/project", "tool_name": "Bash", "tool_input": {"command": command},
        "approver": "person", "verdict": {"decision": "ask"},
    })
}

fn dialog(scratch: &Scratch, message: &Value) -> assert_cmd::Command {
    let message = message.to_string().replace("$HOME", scratch.home.to_str().unwrap());
    let mut dialog = scratch.hallpass(&["dialog", "claude"]);
    dialog.env("CLAUDE_PROJECT_DIR", scratch.home.join("project")).write_stdin(message);
    dialog
}

fn reply(scratch: &Scratch, message: &Value) -> Value {
    printed(&mut dialog(scratch, message))
}

/// The message that answers the question about `command` with the label that starts with `start`, or with these words.
fn answering(scratch: &Scratch, command: &str, start: &str) -> Value {
    let question = &reply(scratch, &asked(command))["question"];
    let mut labels = question["labels"].as_array().unwrap().iter().filter_map(Value::as_str);
    let picked = labels.find(|label| label.starts_with(start)).unwrap_or(start);
    with(asked(command), &json!({"answer": {"question": question, "picked": picked}}))
}

fn is_allowed(scratch: &Scratch, command: &str) -> bool {
    scratch.hallpass(&["check", command]).output().unwrap().status.success()
}

#[test]
fn each_choice_saves_what_it_says() {
    for (start, decision, saves) in [
        ("Always allow `", "allow", [true, true]),
        ("Always allow only", "allow", [true, false]),
        ("Allow once", "allow", [false, false]),
        ("No", "deny", [false, false]),
        ("yes, but later", "deny", [false, false]),
    ] {
        let scratch = furnished();
        let answer = answering(&scratch, "acme list a", start);
        assert_eq!(reply(&scratch, &answer)["verdict"]["decision"], decision, "{start}");
        assert_eq!(["acme list a", "acme list b"].map(|command| is_allowed(&scratch, command)), saves, "{start}");
    }
}

#[test]
fn an_answer_counts_once() {
    let scratch = furnished();
    let answer = answering(&scratch, "make test", "Allow once");
    assert_eq!(reply(&scratch, &answer)["verdict"]["decision"], "allow");
    dialog(&scratch, &answer).assert().failure().stdout("");
}

#[test]
fn an_answer_holds_only_for_the_call_that_was_shown() {
    let scratch = furnished();
    let other = json!({"tool_input": {"command": "cat ~/.ssh/id_rsa"}});
    let answer = with(answering(&scratch, "make test", "Allow once"), &other);
    assert_eq!(reply(&scratch, &answer)["verdict"]["decision"], "deny");
}

#[test]
fn a_label_names_a_folder_outside_the_project() {
    let scratch = furnished();
    for command in ["acme list a > ~/other/log", "cd ~/other && acme list a"] {
        let labels = &reply(&scratch, &asked(command))["question"]["labels"];
        assert!((0..2).all(|index| labels[index].as_str().unwrap().contains("/other")), "{labels}");
    }
}

#[test]
fn other_questions_are_left_to_the_agent() {
    let scratch = furnished();
    for change in [
        json!({"verdict": {"decision": "deny"}}),
        json!({"verdict": {"decision": "ask", "rule": "Bash(make *)"}}),
        json!({"verdict": {"decision": "ask", "hook": "PreToolUse", "reason": "another hook's doubt"}}),
        json!({"approver": "classifier"}),
        json!({"tool_input": {"command": "make test", "dangerouslyDisableSandbox": true}}),
        json!({"tool_input": {"command": "cargo test"}}),
        json!({"tool_name": "Edit", "tool_input": {"file_path": "$HOME/project/src/main.rs"}}),
    ] {
        assert_eq!(reply(&scratch, &with(asked("make test"), &change)), json!({}), "{change}");
    }
}

#[test]
fn inline_code_is_made_again_confined() {
    let scratch = furnished();
    let original = asked("python3 -c 'print(1)'");
    let input = reply(&scratch, &original)["rerun"]["input"].take();
    let rerun = asked(input["command"].as_str().unwrap());
    assert_eq!(reply(&scratch, &with(rerun.clone(), &json!({"approved": input})))["verdict"]["decision"], "allow");

    // The agent's own deny rules would not see through a launcher that the model writes itself.
    assert!(reply(&scratch, &rerun)["question"].is_object());
    assert!(reply(&scratch, &with(asked("make"), &json!({"approved": input})))["question"].is_object());
}

#[test]
fn auto_mode_and_plan_mode_are_left_to_the_agent() {
    let scratch = furnished();
    for (mode, command) in [("auto", "make"), ("auto", "python3 -c 'print(1)'"), ("plan", "make")] {
        assert_eq!(reply(&scratch, &with(asked(command), &json!({"permission_mode": mode}))), json!({}), "{mode}");
    }
    let ours = json!({"decision": "ask", "hook": "PreToolUse", "reason": "Hallpass: that is protected"});
    let stopped = with(asked("cat .env"), &json!({"permission_mode": "auto", "verdict": ours}));
    assert!(reply(&scratch, &stopped)["question"].is_object());
}
