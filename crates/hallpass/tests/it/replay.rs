//! `hallpass replay`.

use serde_json::{Value, json};

use crate::scratch::Scratch;

/// Claude Code has worked in `~/project`, and Codex in `~/other`.
fn with_history() -> Scratch {
    let scratch = Scratch::new();
    let commands = ["ls", "cargo test", "cargo test -q | tail", "cargo test a", "touch ran", "cat ~/.ssh/id_rsa"];
    let lines = commands.iter().enumerate().map(|(id, command)| {
        let block = json!({"type": "tool_use", "id": id.to_string(), "name": "Bash", "input": {"command": command}});
        json!({"type": "assistant", "cwd": scratch.project, "message": {"content": [block]}}).to_string() + "\n"
    });
    scratch.write(".claude/projects/-p/s.jsonl", lines.collect::<String>() + "{\"type\":\"assis");

    scratch.write("other/.git/HEAD", "");
    let start = json!({"type": "session_meta", "payload": {"cwd": scratch.home.join("other")}});
    let call = |id| {
        let call = json!({"type": "function_call", "name": "exec_command", "call_id": id, "arguments": r#"{"cmd":"go test"}"#});
        json!({"type": "response_item", "payload": call})
    };
    scratch.write(".codex/sessions/2026/12/01/rollout-a.jsonl", format!("{start}\n{}\n{}\n", call("a"), call("b")));
    scratch
}

fn report(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.stdout(&["replay", "--json"])).unwrap()
}

#[test]
fn the_history_is_found_and_nothing_is_run_or_saved() {
    let scratch = with_history();
    let report = report(&scratch);
    let counts =
        ["files", "calls", "allowed", "asked", "denied", "broken_lines"].map(|key| report[key].as_u64().unwrap());
    assert_eq!(counts, [2, 8, 1, 4, 1, 1]);
    assert_eq!(report["suggestions"][0], json!({"allow": ["preset:build"], "project": scratch.project, "saves": 3}));

    let chart = scratch.stdout(&["replay"]);
    assert!(chart.contains("████████████████ 3   1. `preset:build` in ~/project"), "{chart}");
    assert!(!scratch.project.join("ran").exists() && !scratch.home.join(".local").exists());
}

#[test]
fn picked_grants_save_what_was_promised_in_their_own_project() {
    let scratch = with_history();
    assert!(scratch.error(&["replay", "--pick"]).contains("--pick=1,3"));
    assert!(scratch.error(&["replay", "--pick=1,99"]).contains("no suggestion 99"));
    assert_eq!(report(&scratch)["allowed"], 1);
    scratch.hallpass(&["replay", "--pick=1"]).current_dir(scratch.home.join("other")).assert().success();
    assert_eq!(report(&scratch)["allowed"], 4);
    scratch.hallpass(&["check", "--cwd", "../other", "cargo test"]).assert().code(3);
}

#[test]
fn commands_come_from_standard_input() {
    let scratch = Scratch::new();
    let mut replay = scratch.hallpass(&["replay", "--json", "-"]);
    let output = replay.write_stdin("{\"command\":\"ls\"}\n").assert().success().get_output().stdout.clone();
    assert_eq!(serde_json::from_slice::<Value>(&output).unwrap()["allowed"], 1);
}

#[test]
fn having_nothing_to_read_is_explained() {
    let scratch = Scratch::new();
    assert!(scratch.error(&["replay"]).contains("no transcripts"));
    assert!(scratch.error(&["replay", "gone.jsonl"]).contains("cannot read gone.jsonl"));
}

fn call(scratch: &Scratch, day: u8, tool: &str, input: &Value) -> Value {
    let block = json!({"type": "tool_use", "name": tool, "input": input});
    json!({"type": "assistant", "sessionId": "s", "timestamp": format!("2026-12-{day:02}T10:00:00Z"),
        "cwd": scratch.project, "message": {"content": [block]}})
}

fn shell(scratch: &Scratch, command: &str) -> Value {
    call(scratch, 1, "Bash", &json!({"command": command}))
}

fn mode(day: u8, mode: &str) -> Value {
    json!({"type": "user", "sessionId": "s", "timestamp": format!("2026-12-{day:02}T09:00:00Z"), "permissionMode": mode})
}

fn record(scratch: &Scratch, name: &str, lines: &[Value]) {
    let lines: Vec<_> = lines.iter().map(Value::to_string).collect();
    scratch.write(format!(".claude/projects/-p/{name}.jsonl"), lines.join("\n"));
}

#[test]
fn only_prompts_that_would_be_seen_are_counted() {
    let scratch = Scratch::new();
    let allow = ["Bash(make:*)", "Bash(cargo * --offline)", "WebFetch(domain:docs.rs)"];
    let own = json!({"permissions": {"allow": allow, "ask": ["Bash(go vet *)"], "deny": ["Bash(go run *)"]}});
    scratch.write("project/.claude/settings.local.json", own.to_string());
    let edit = |path: &str| call(&scratch, 1, "Write", &json!({"file_path": scratch.home.join(path)}));
    let fetch = |url| call(&scratch, 1, "WebFetch", &json!({"url": url}));
    let shell = |command| shell(&scratch, command);
    // Each with the number of prompts, and whether a grant would spare it.
    for (name, line, asked, is_spared) in [
        ("default", edit("project/a.rs"), 1, true),
        ("acceptEdits", edit("project/a.rs"), 0, false),
        ("acceptEdits", edit("notes/a.md"), 1, true),
        ("acceptEdits", shell("mkdir a && touch a/b"), 0, false),
        ("acceptEdits", shell("cargo test"), 1, true),
        ("auto", shell("cargo test"), 0, false),
        ("bypassPermissions", shell("cargo test"), 0, false),
        ("bypassPermissions", shell("cat .env"), 1, false),
        ("default", shell("ls /usr"), 0, false),
        ("default", shell("make test 2>&1 | tail -1"), 0, false),
        ("default", shell("cargo test --offline"), 0, false),
        ("default", shell("make && cargo test"), 1, true),
        ("default", shell("go vet"), 1, false),
        ("default", shell("go run ."), 0, false),
        ("default", fetch("https://docs.rs/a"), 0, false),
        ("default", fetch("https://example.com/a"), 1, true),
    ] {
        record(&scratch, "s", &[mode(1, name), line.clone()]);
        let report = report(&scratch);
        assert_eq!((&report["asked"], report["suggestions"] != json!([])), (&json!(asked), is_spared), "{name} {line}");
    }
}

#[test]
fn a_subagent_has_the_mode_that_its_session_had_then() {
    let scratch = Scratch::new();
    record(&scratch, "s", &[mode(1, "auto"), mode(3, "default")]);
    let test = |day| call(&scratch, day, "Bash", &json!({"command": "cargo test"}));
    record(&scratch, "s/subagents/agent-a", &[test(1), test(2), test(3)]);
    let report = report(&scratch);
    assert_eq!([&report["left_to_agent"], &report["asked"]], [2, 1]);
}

#[test]
fn calls_are_filtered_by_project_agent_and_date() {
    let scratch = with_history();
    record(&scratch, "s", &[1, 2, 3].map(|day| call(&scratch, day, "Bash", &json!({"command": "ls"}))));
    for (filter, calls) in [
        (&["--project", "."][..], 3),
        (&["--project", "~/other"], 2),
        (&["--agent", "codex"], 2),
        (&["--agent", "Claude Code", "--project", "../other"], 0),
        (&["--since", "2 Dec 2026"], 2),
        (&["--since", "2026-12-02", "--until", "2026/12/2"], 1),
    ] {
        let mut replay = scratch.hallpass(&[&["replay", "--json"], filter].concat());
        let output = replay.env("TZ", "UTC0").assert().success().get_output().stdout.clone();
        assert_eq!(serde_json::from_slice::<Value>(&output).unwrap()["calls"], calls, "{filter:?}");
    }
    assert!(scratch.error(&["replay", "--since", "1/12/2026"]).contains("2026-12-01"));
    assert!(scratch.error(&["replay", "--since", "today", "--until", "7d"]).contains("earlier"));
    assert!(scratch.error(&["replay", "--project", "gone"]).contains("cannot find"));
}

#[test]
fn a_pick_that_another_covers_is_dropped() {
    let scratch = Scratch::new();
    scratch.write("project/src/deep/a.rs", "");
    let edit = |path| call(&scratch, 1, "Write", &json!({"file_path": scratch.project.join(path)}));
    for paths in [["src/deep/a.rs", "src/deep/b.rs", "src/c.rs"], ["src/deep/a.rs", "src/b.rs", "src/c.rs"]] {
        record(&scratch, "s", &paths.map(edit));
        let suggestions = report(&scratch)["suggestions"].take();
        assert_eq!((&suggestions[0]["saves"], &suggestions[1]), (&json!(3), &Value::Null), "{suggestions}");
    }
}

#[test]
fn dangerous_picks_and_stopped_calls_are_shown_without_secrets() {
    let scratch = Scratch::new();
    let commands = ["rm old.txt", "git push --force origin main", "API_TOKEN=hunter2hunter2 cat ~/.ssh/id_rsa"];
    record(&scratch, "s", &commands.map(|command| shell(&scratch, command)));
    let output = scratch.stdout(&["replay"]);
    let (_, stops) = output.split_once("would have stopped").unwrap();
    assert!(stops.contains("git push --force") && stops.contains("deny: ") && !output.contains("hunter2"), "{output}");
    assert!(output.contains("`rm old.txt` in ~/project (warning: it deletes"), "{output}");

    for (command, is_dangerous) in [
        ("npm publish", true),
        ("gh pr merge 1", true),
        ("echo a > ~/a", true),
        ("echo a > a", false),
        ("go test", false),
    ] {
        record(&scratch, "s", &[shell(&scratch, command)]);
        let suggestion = report(&scratch)["suggestions"][0].take();
        assert_eq!((&suggestion["saves"], suggestion["warning"].is_string()), (&json!(1), is_dangerous), "{command}");
    }
}

#[test]
fn a_folder_is_decoded_only_if_it_is_a_url() {
    let scratch = Scratch::new();
    scratch.write("my app/a", "");
    scratch.write("100%20/a", "");
    let home = scratch.home.display();
    let lines = [format!("file://{home}/my%20app"), format!("{home}/100%20")].map(|cwd| {
        let item = json!({"type": "CommandExecution", "command": ["ls"], "cwd": cwd});
        json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}})
    });
    record(&scratch, "s", &lines);
    let report = report(&scratch);
    assert_eq!([&report["calls"], &report["moved"]], [2, 0]);
}
