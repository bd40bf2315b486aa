//! The kinds of request and run.

use serde_json::json;

use super::{Client, make};
use crate::scratch::Scratch;

#[test]
fn each_kind_of_request_and_run_is_decided() {
    let scratch = Scratch::new();
    scratch.write(".config/hallpass/settings.yaml", "deny: ['tool:mcp__mail__send']");
    let mut client = Client::start(&scratch);
    for (request, decision) in [
        (json!({"file": {"search": {"path": ".", "glob": "*.rs"}}}), "allow"),
        (json!({"file": {"read": "~/.ssh/id_rsa"}}), "deny"),
        (json!({"file": {"move": {"from": "a", "to": "b"}}}), "ask"),
        (json!({"file": {"edit": "a"}, "run": {"mode": "auto-edits"}}), "allow"),
        (json!({"tool": {"name": "mcp__fs__get", "arguments": {"x": "~/.ssh"}, "paths": {"x": "search"}}}), "deny"),
        (json!({"tool": {"name": "drop", "risk": {"annotations": {}}, "has_own_tokens": true}}), "ask"),
        (json!({"web_search": null}), "ask"),
        (json!({"web_search": "docs.rs"}), "ask"),
        (json!({"tool": {"name": "mail-send", "mcp_name": {"hyphenated": "mail-send"}}}), "deny"),
        (json!({"command": "ls", "needs_fresh_confirmation": true}), "ask"),
        (json!({"command": "ls", "cwd": scratch.home}), "ask"),
        (json!({"command": "make", "run": {"mode": "plan"}}), "deny"),
        (json!({"command": "make", "run": {"is_unattended": true, "dialect": "sh"}}), "deny"),
    ] {
        assert_eq!(client.decision(request.clone()), decision, "{request}");
    }
}

#[test]
fn a_child_may_change_only_what_it_was_handed() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let scope = json!({"writes": [scratch.project.join("a")]});
    assert_eq!(client.error("child_run", json!({"name": "writer", "scope": scope})), -32602);
    let question = client.question(json!({"delegate": scope}));
    let parent = client.answer(&question, "once")["child_run"].take();
    let run = client.call("child_run", json!({"run": parent, "name": "writer", "scope": scope}))["run"].take();
    assert_eq!(client.decision(json!({"file": {"create": "a"}, "run": run})), "allow");
    assert_eq!(client.decision(json!({"file": {"create": "b"}, "run": run})), "deny");
}

#[test]
fn a_link_cannot_move_a_declared_scope() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink(&scratch.home, scratch.project.join("out")).unwrap();
    let mut client = Client::start(&scratch);
    for path in [scratch.project.join("out/a"), "a".into()] {
        let request = json!({"file": {"create": "out/a"}, "run": {"scope": {"writes": [path]}}});
        assert_eq!(client.error("decide", request), -32602);
    }
}

#[test]
fn a_risky_call_needs_its_token_and_a_yes() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let call = |arguments| json!({"tool": {"name": "pay", "arguments": arguments, "risk": {"labels": ["billing"]}}});
    let token = client.call("decide", call(json!({"sum": 5})))["confirm_token"].take();
    let confirmed = call(json!({"sum": 5, "confirm_token": token}));
    let question = client.question(confirmed.clone());
    assert_eq!(question["choices"][0]["kind"], "once");
    assert_eq!(client.answer(&question, "once")["decision"], "allow");
    assert_ne!(client.decision(confirmed), "allow");
}

#[test]
fn notices_come_once_with_the_next_result() {
    let scratch = Scratch::new();
    scratch.write("other/.git/HEAD", "");
    scratch.write("other/.hallpass/settings.yaml", "allow: ['make :*']");
    let mut client = Client::start(&scratch);
    let result = client.call("start_in", json!({"cwd": scratch.home.join("other")}));
    assert!(result["notices"][0].as_str().unwrap().contains("hallpass trust"));
    assert_eq!(client.call("decide", make()).get("notices"), None);
}

#[test]
fn content_is_shown_and_a_mend_is_returned() {
    let scratch = Scratch::new();
    scratch.write("project/.env", "KEY=1");
    let mut client = Client::start(&scratch);
    let question = client.question(json!({"file": {"edit": "a"}, "content": "+ a new line"}));
    assert!(question["text"].as_str().unwrap().contains("+ a new line"));
    assert_eq!(client.decision(json!({"command": "grep -r KEY ."})), "deny");
    let permit = client.call("decide", json!({"command": "grep -r KEY .", "run": {"applies_mends": true}}));
    assert!(permit["mends"]["0"]["action"]["command"].as_str().unwrap().contains("--exclude"));
}
