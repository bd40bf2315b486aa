//! `hallpass doctor`, and what the hook tells of lapsed trust.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use hosts::Host;
use serde_json::{Value, json};

use crate::scratch::Scratch;

const CLAUDE: &str = ".claude/settings.json";
const PROJECT_SETTINGS: &str = "project/.hallpass/settings.yaml";

/// Runs it with an empty `PATH`, so that the agents of this machine are not found.
fn doctor(scratch: &Scratch, status: i32) -> String {
    let output = scratch.hallpass(&["doctor"]).env("PATH", "").assert().code(status).get_output().clone();
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_says(scratch: &Scratch, status: i32, text: &str) {
    let report = doctor(scratch, status);
    assert!(report.contains(text), "{report}");
}

fn set_up(host: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.stdout(&["setup", host, "--yes"]);
    scratch
}

fn replace(scratch: &Scratch, file: &str, old: &str, new: &str) {
    scratch.write(file, fs::read_to_string(scratch.home.join(file)).unwrap().replace(old, new));
}

fn call(scratch: &Scratch, host: &str, command: &str) -> Value {
    let payload = json!({"cwd": scratch.project, "tool_name": "Bash", "tool_input": {"command": command}});
    let output = scratch.hallpass(&["hook", host]).write_stdin(payload.to_string()).output().unwrap().stdout;
    if output.is_empty() { json!({}) } else { serde_json::from_slice(&output).unwrap() }
}

#[test]
fn every_agent_is_sound_after_setup_and_a_call_and_the_check_leaves_no_trace() {
    for host in Host::ALL.map(Host::name) {
        let scratch = set_up(host);
        assert_says(&scratch, (host == "codex").into(), "runs this binary, and answers");
        assert!(!scratch.home.join(".local").exists());
        call(&scratch, host, "ls");
        assert_says(&scratch, 0, "it last ran at");
        scratch.stdout(&["setup", host, "--remove", "--yes"]);
        assert_says(&scratch, 1, &format!("fix: run `hallpass setup {host}`"));
    }
}

#[test]
fn codex_is_said_to_skip_the_hook_until_it_has_run() {
    let scratch = Scratch::new();
    assert!(scratch.stdout(&["setup", "codex", "--yes"]).contains("in silence"));
    call(&scratch, "claude", "ls");
    assert_says(&scratch, 1, "in silence");
    call(&scratch, "codex", "ls");
    doctor(&scratch, 0);

    let mark = File::open(scratch.home.join(".local/share/hallpass/agents/codex")).unwrap();
    mark.set_modified(SystemTime::now() - Duration::from_hours(1)).unwrap();
    assert_says(&scratch, 1, "in silence");
    call(&scratch, "codex", "ls");
    doctor(&scratch, 0);
}

#[test]
fn each_fault_of_a_hook_is_named() {
    let binary = env!("CARGO_BIN_EXE_hallpass");
    for (old, new, expected) in [
        (binary, "/no/such/hallpass", "cannot be found"),
        (binary, "$HOME/old/hallpass", "old/hallpass, and not"),
        ("hook claude", "hook clod", "the hook fails"),
        (r#""*""#, r#""Edit""#, "lacks a part"),
        ("PreToolUse", "Stop", "lacks a part"),
        (r#""hooks": {"#, r#""disableAllHooks": true, "hooks": {"#, "remove `disableAllHooks`"),
        ("}", "", "not valid JSON"),
    ] {
        let scratch = set_up("claude");
        scratch.write("old/hallpass", "");
        replace(&scratch, CLAUDE, old, &new.replace("$HOME", scratch.home.to_str().unwrap()));
        assert_says(&scratch, 1, expected);
    }
    let scratch = set_up("claude");
    replace(&scratch, CLAUDE, "hook claude", "hook claude --deadline 9000");
    doctor(&scratch, 0);
    scratch.write("project/.claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    assert_says(&scratch, 1, "settings.local.json switches all hooks off");

    let scratch = set_up("opencode");
    replace(&scratch, ".config/opencode/plugins/hallpass.js", "throw", "return");
    assert_says(&scratch, 1, "hallpass.js lacks a part");
}

#[test]
fn broken_settings_and_an_unusable_data_folder_are_problems() {
    let scratch = set_up("claude");
    scratch.write(PROJECT_SETTINGS, "allow: [");
    assert_says(&scratch, 1, "is broken");
    assert_says(&scratch, 1, "and answers");

    let scratch = Scratch::new();
    assert_says(&scratch, 0, "no coding agent");
    scratch.write(".local/share/hallpass/audit.jsonl/in-the-way", "");
    assert_says(&scratch, 1, "cannot be written");
}

#[test]
fn lapsed_trust_is_a_problem_and_is_told_once_in_the_agent() {
    for (host, command) in [("claude", "ls"), ("claude", "make"), ("codex", "hallpass trust"), ("gemini", "make")] {
        let scratch = Scratch::new();
        scratch.write(PROJECT_SETTINGS, "allow: [make]");
        assert_says(&scratch, 0, "hallpass trust");
        assert_eq!(call(&scratch, host, command).get("systemMessage"), None);
        scratch.stdout(&["trust", "--yes"]);
        scratch.write(PROJECT_SETTINGS, "allow: [make, 'make all']");
        assert_says(&scratch, 1, "has changed since you trusted it");

        // This agent cannot show the message, so it must not use it up.
        assert_eq!(call(&scratch, "copilot", command).get("systemMessage"), None);
        let mut first = call(&scratch, host, command);
        let message = first.as_object_mut().unwrap().remove("systemMessage").unwrap();
        assert!(message.as_str().unwrap().contains("`hallpass trust`"));
        assert_eq!(call(&scratch, host, command), first);
    }
}

#[test]
fn an_agent_may_run_it() {
    Scratch::new().stdout(&["check", "hallpass doctor claude"]);
}
