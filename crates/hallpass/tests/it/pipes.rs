//! A named pipe in the place of a file makes no command wait.

use std::fs;
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::scratch::Scratch;

/// Only a command that hangs takes this long.
const FOREVER: Duration = Duration::from_mins(1);

const FILES: &str = ".config/hallpass/settings.yaml project/.hallpass/settings.yaml .local/share/hallpass/rules.json \
    .local/share/hallpass/rules.json.lock .local/share/hallpass/audit.jsonl .local/share/hallpass/audit.jsonl.1 \
    .local/share/hallpass/review/calls.jsonl .local/share/hallpass/agents/claude .claude/settings.json \
    .claude/projects/p/session.jsonl .codex/rules/default.rules .gitconfig project/.git/config project/.git/index \
    project/.gitignore project/package.json project/fix.patch";

fn with_pipe(file: &str) -> Scratch {
    let scratch = Scratch::new();
    let pipe = scratch.home.join(file);
    fs::create_dir_all(pipe.parent().unwrap()).unwrap();
    assert!(Command::new("mkfifo").arg(pipe).status().unwrap().success());
    scratch
}

#[test]
fn every_command_ends() {
    for file in FILES.split_whitespace() {
        let scratch = with_pipe(file);
        let call = json!({"hook_event_name": "PreToolUse", "cwd": scratch.project, "tool_name": "Bash",
            "tool_input": {"command": "git status; rg x; git apply fix.patch; npm test"}});
        let others = ["log", "rules", "review", "doctor", "replay", "import --dry-run", "allow --global make"];
        for line in ["hook claude --deadline 999999", "setup claude --yes"].into_iter().chain(others) {
            let mut command = scratch.hallpass(&line.split(' ').collect::<Vec<_>>());
            let output = command.write_stdin(call.to_string()).timeout(FOREVER).output().unwrap();
            assert!(output.status.code().is_some(), "`{line}` hangs on {file}");
            assert!(!String::from_utf8_lossy(&output.stderr).contains("Usage:"), "{line}");
        }
    }
}

#[test]
fn a_pipe_is_no_log() {
    let scratch = with_pipe(".local/share/hallpass/audit.jsonl");
    assert!(scratch.error(&["log"]).contains("audit.jsonl: it is a named pipe"));
    let warning = scratch.hallpass(&["run", "true"]).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&warning).contains("audit.jsonl: it is a named pipe"));
}
