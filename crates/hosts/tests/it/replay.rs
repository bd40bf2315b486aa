use authorize::{Inherited, Verdict};
use grants::Locations;
use hosts::replay::{CallCounts, Replay, ReplayReport};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use crate::home::Home;

fn start(home: &Home) -> Replay {
    Replay::new(Locations::new(home.path.clone()), home.project.clone(), Inherited::from_process())
}

/// `$HOME` in a line stands for the scratch home.
fn replay(lines: &[Value]) -> ReplayReport {
    let home = Home::new();
    let mut replay = start(&home);
    let text = lines.iter().map(Value::to_string).collect::<Vec<_>>().join("\n");
    replay.read(text.replace("$HOME", &home.path.to_string()).as_bytes()).unwrap();
    replay.report(10)
}

fn claude(id: &str, cwd: &str, tool: &str, input: &Value) -> Value {
    let blocks = json!([{"type": "text", "text": "t"}, {"type": "tool_use", "id": id, "name": tool, "input": input}]);
    json!({"type": "assistant", "cwd": cwd, "message": {"role": "assistant", "content": blocks}})
}

fn codex(payload: &Value) -> Value {
    json!({"timestamp": "t", "type": "response_item", "payload": payload})
}

fn function(name: &str, arguments: &Value) -> Value {
    codex(&json!({"type": "function_call", "name": name, "call_id": "c1", "arguments": arguments.to_string()}))
}

fn completed(item: &Value) -> Value {
    json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}})
}

#[test]
fn each_form_of_record_is_read() {
    let (allowed, asked, denied, nothing) = ([1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0; 4]);
    let patch = "*** Begin Patch\n*** Add File: a\n*** Add File: .hallpass/a\n*** End Patch";
    for (line, expected) in [
        (json!({"command": "ls", "other": 1}), allowed),
        (json!({"command": "ls ..", "cwd": "src"}), asked),
        (claude("a", "$HOME/project", "Bash", &json!({"command": "make"})), asked),
        (claude("a", "$HOME/project", "Read", &json!({"file_path": "$HOME/.ssh/a"})), denied),
        (claude("a", "$HOME/project", "TodoWrite", &json!({})), nothing),
        (json!({"type": "assistant", "message": {"content": "text"}}), nothing),
        (json!({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "a"}]}}), nothing),
        (function("exec_command", &json!({"cmd": "ls", "workdir": "$HOME/project"})), allowed),
        (function("shell_command", &json!({"command": "ls"})), allowed),
        (function("shell", &json!({"command": ["bash", "-lc", "ls | wc"]})), allowed),
        (function("update_plan", &json!({})), nothing),
        (codex(&json!({"type": "local_shell_call", "action": {"command": ["echo", "a; make"]}})), allowed),
        (codex(&json!({"type": "custom_tool_call", "name": "apply_patch", "input": patch})), denied),
        (codex(&json!({"type": "custom_tool_call", "name": "exec", "input": "await tools.a()"})), nothing),
        (completed(&json!({"type": "CommandExecution", "id": "c", "command": ["/bin/zsh", "-lc", "ls"]})), allowed),
        (completed(&json!({"type": "AgentMessage", "id": "m", "command": 1})), nothing),
        (json!({"type": "novel", "payload": 1, "command": "ls"}), nothing),
        (json!({"command": 1}), [0, 0, 0, 1]),
        (json!([]), [0, 0, 0, 1]),
    ] {
        let counts = replay(std::slice::from_ref(&line)).counts;
        assert_eq!([counts.allowed, counts.asked, counts.denied, counts.broken_lines], expected, "{line}");
    }
}

#[test]
fn a_call_counts_once_however_often_it_is_recorded() {
    let first = claude("a", "$HOME/project", "Bash", &json!({"command": "ls"}));
    let execution = completed(&json!({"type": "CommandExecution", "id": "c1", "command": ["ls"]}));
    let plain = json!({"command": "ls"});
    let lines =
        [first.clone(), first, function("exec_command", &json!({"cmd": "ls"})), execution, plain.clone(), plain];
    assert_eq!(replay(&lines).counts.calls(), 4);
}

#[test]
fn the_project_is_where_the_session_started() {
    let list = |id, cwd| claude(id, cwd, "Bash", &json!({"command": "ls .."}));
    let counts = replay(&[list("a", "$HOME/project"), list("b", "$HOME/project/src"), list("c", "$HOME/gone")]).counts;
    assert_eq!(counts, CallCounts { allowed: 1, left_to_agent: 2, moved: 1, ..CallCounts::default() });
}

#[test]
fn each_saving_counts_only_what_those_before_it_leave() {
    let commands =
        ["cargo test", "cargo test a", "one build && cargo test", "two lint && two test", "two test && two lint"];
    let lines: Vec<_> =
        commands.into_iter().chain(["cat .env", "cargo test b"]).map(|it| json!({"command": it})).collect();
    let report = replay(&lines);
    let savings = report.savings.iter().map(|saving| {
        let subjects: Vec<_> = saving.rules.iter().map(|rule| rule.subject.to_string()).collect();
        format!("{} {}", saving.prompts, subjects.join(", "))
    });
    assert_eq!(savings.collect::<Vec<_>>(), ["3 preset:build", "1 one build :*", "2 two lint :*, two test :*"]);
    assert_eq!(report.reasons.last(), Some(&(Verdict::Ask, "touches the protected .env".to_owned(), 1)));
}

#[test]
fn a_word_given_to_an_unknown_program_is_not_called_a_read() {
    let reason = |command| replay(&[json!({"command": command})]).reasons.remove(0).1;
    assert_eq!(reason("ls .."), "reads outside the project");
    assert!(reason("novel run").starts_with("runs "), "{}", reason("novel run"));
}

#[test]
fn a_transcript_reads_alike_however_it_is_saved() {
    let line = "{\"command\":\"ls\"}\n";
    let frame = compress_to_vec(line.as_bytes(), CompressionLevel::Fastest);
    let endless = format!("{line}{}\n{line}", "x".repeat(17 << 20));
    for (saved, broken_lines) in [
        (format!("\u{feff}{line}\n  \n{line}").replace('\n', "\r\n").into_bytes(), 0),
        ([line, line.trim()].concat().into_bytes(), 0),
        (frame.repeat(2), 0),
        ([line.as_bytes(), b"{\"command\":\"\xff\"}\n", line.as_bytes(), b"{\"comm"].concat(), 2),
        (endless.into_bytes(), 1),
    ] {
        let home = Home::new();
        let mut replay = start(&home);
        replay.read(&saved[..]).unwrap();
        assert_eq!(replay.report(0).counts, CallCounts { allowed: 2, broken_lines, ..CallCounts::default() });
    }
    let home = Home::new();
    assert!(start(&home).read(&frame[..frame.len() - 5]).is_err());
}
