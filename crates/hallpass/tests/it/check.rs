//! `hallpass check`.

use serde_json::{Value, json};

use crate::decisions::answers;
use crate::scratch::Scratch;

fn output(scratch: &Scratch, args: &[&str], status: i32) -> String {
    String::from_utf8(scratch.hallpass(args).assert().code(status).get_output().stdout.clone()).unwrap()
}

#[test]
fn it_explains_each_step_and_points_at_the_one_that_decides() {
    let scratch = Scratch::new();
    scratch.write("project/src/main.rs", "");
    let expected = " 1. cd src
    allow  enters src: read-only
 2. cargo test  (in src)
    ask    runs code from files: no grant covers that
 3. tail -5  (in src)
    allow  touches no file

ask: `cargo test` runs code from files: no grant covers that
  cd src && cargo test | tail -5
            ^^^^^

To allow this from now on:
  hallpass allow preset:build

That allows a whole kind of work:
  `preset:build`: Run this project's own code, tests and tools, and install what it already declares.

To allow less:
  hallpass allow 'cargo test :*'
";
    assert_eq!(output(&scratch, &["check", "cd src && cargo test | tail -5"], 3), expected);
}

#[test]
fn the_exit_status_is_the_verdict() {
    let scratch = Scratch::new();
    for (args, status) in [
        (&["check", "ls"][..], 0),
        (&["check", "cat ~/.ssh/id_ed25519"], 1),
        (&["check", "touch x"], 3),
        (&["check", "echo 'open"], 3),
        (&["check", "--mode", "plan", "touch x"], 1),
        (&["check", "--mode", "auto-edits", "touch x"], 0),
        (&["check", "--mode", "other", "ls"], 2),
        (&["check", "--cwd", "missing", "ls"], 2),
        (&["check", "--cwd", "..", "ls"], 3),
    ] {
        scratch.hallpass(args).assert().code(status);
    }
}

#[test]
fn the_commands_that_it_prints_save_grants_that_work() {
    let scratch = Scratch::new();
    scratch.write("other folder/a.txt", "");
    let command = "./build.sh > out/log; cat ~/other\\ folder/a.txt; curl -s https://docs.example.com; cd ~/other\\ folder && make all";
    let shown = output(&scratch, &["check", command], 3);
    let recommended = shown.lines().take_while(|line| *line != "To allow less:");
    let lines: Vec<_> = recommended.filter_map(|line| line.strip_prefix("  hallpass ")).collect();
    assert_eq!(lines.len(), 5, "{shown}");
    for line in lines {
        let words = shellwords::tokenize(line).unwrap();
        scratch.stdout(&words.iter().map(|word| &*word.value).collect::<Vec<_>>());
    }
    output(&scratch, &["check", command], 0);
}

#[test]
fn control_characters_never_reach_the_screen() {
    let shown = output(&Scratch::new(), &["check", "frob '\u{1b}[2J\u{202e}\u{9b}' > '\u{7}'"], 3);
    assert!(shown.chars().all(|letter| letter == '\n' || (letter.is_ascii() && !letter.is_control())), "{shown}");
}

#[test]
fn json_has_the_decision_its_steps_and_a_suggestion() {
    let answer: Value =
        serde_json::from_str(&output(&Scratch::new(), &["check", "--json", "ls; make all"], 3)).unwrap();
    assert_eq!(answer["decision"], "ask");
    assert_eq!(answer["forced"], false);
    assert_eq!(answer["span"], json!([4, 8]));
    assert_eq!(answer["suggest"], json!(["preset:build"]));
    assert_eq!(answer["steps"][0]["decision"], "allow");
    assert_eq!(answer["steps"][1]["command"], "make all");
}

#[test]
fn a_batch_judges_tools_and_takes_rules_for_one_line_only() {
    let scratch = Scratch::new();
    scratch.write("second/.git/HEAD", "");
    scratch.write("project/src/run.sh", "");
    let host =
        json!({ "kind": "tool", "subject": "web_fetch", "host_scope": "docs.example.com", "grant_kind": "project" });
    let rows = [
        (json!({ "command": "make all", "allow": ["make :*"] }), "allow"),
        (json!({ "command": "make all" }), "ask"),
        (json!({ "command": "ls", "ask": ["ls :*"] }), "ask"),
        (json!({ "command": "ls", "deny": [{ "subject": "ls :*", "reason": "No." }] }), "deny"),
        (json!({ "command": "ls", "cwd": scratch.home.join("second") }), "allow"),
        (json!({ "command": "ls ../second" }), "ask"),
        (json!({ "command": "./run.sh > log", "allow": ["./run.sh > log"] }), "allow"),
        (json!({ "command": "./run.sh > log", "allow": ["./run.sh > log"], "cwd": "src" }), "ask"),
        (json!({ "tool": "read", "path": "src/main.rs" }), "allow"),
        (json!({ "tool": "read", "path": "~/.ssh/config" }), "ask"),
        (json!({ "tool": "read", "path": "~/.ssh/id_rsa" }), "deny"),
        (json!({ "tool": "edit", "path": "src/main.rs" }), "ask"),
        (json!({ "tool": "edit", "path": "src/main.rs", "mode": "auto-edits" }), "allow"),
        (json!({ "tool": "edit", "path": "src/main.rs", "mode": "plan" }), "deny"),
        (json!({ "tool": "move", "path": "a", "to": "b", "mode": "auto-edits" }), "allow"),
        (json!({ "tool": "delete", "path": "a", "mode": "auto-edits" }), "ask"),
        (json!({ "tool": "web_fetch", "url": "https://docs.example.com/a", "allow": [host] }), "allow"),
        (json!({ "tool": "web_fetch", "url": "https://example.com/a", "allow": [host] }), "ask"),
        (json!({ "tool": "mcp__docs__search", "allow": ["mcp__docs__*"] }), "allow"),
    ];
    let (requests, expected): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    for ((answer, expected), request) in answers(&scratch, &requests).iter().zip(expected).zip(&requests) {
        assert_eq!(answer["decision"], expected, "{request}: {answer}");
    }
    assert!(!scratch.home.join(".local").exists());
}

#[test]
fn a_bad_line_is_denied_with_its_cause_and_the_stream_goes_on() {
    let rows: [(&[u8], &str); 9] = [
        (b"\xef\xbb\xbf{\"command\": \"ls\", \"id\": 7}\r", "only reads"),
        (b"", "one JSON object"),
        (b"{\"command\": \"\xff\"}", "unicode"),
        (b"{\"command\": \"ls\", \"denny\": [\"ls\"]}", "unknown field `denny`"),
        (b"{\"command\": \"ls\", \"mode\": \"yolo\"}", "unknown variant `yolo`"),
        (b"{\"command\": \"ls\", \"deny\": [\"Bash(ls:*)\"]}", "ls :*"),
        (b"{\"tool\": \"edit\"}", "needs a `path`"),
        (b"{\"command\": \"ls\", \"cwd\": \"missing\"}", "working folder"),
        (b"{\"command\": \"ls\"}", "only reads"),
    ];
    let run = Scratch::new()
        .hallpass(&["check", "--batch"])
        .write_stdin(rows.map(|(line, _)| line).join(&b'\n'))
        .assert()
        .success();
    let lines: Vec<Value> =
        serde_json::Deserializer::from_slice(&run.get_output().stdout).into_iter().map(Result::unwrap).collect();
    assert_eq!(lines.len(), rows.len());
    assert_eq!(lines[0]["id"], 7);
    for (answer, (_, cause)) in lines.iter().zip(rows) {
        assert!(answer["reason"].as_str().unwrap().contains(cause), "{answer}");
        assert_eq!(answer["decision"], if cause == "only reads" { "allow" } else { "deny" });
    }
}

#[test]
fn a_suggested_folder_reads_as_neither_an_option_nor_home() {
    let scratch = Scratch::new();
    for folder in ["./-x", "./~"] {
        let command = format!("touch {folder}/a");
        let shown = output(&scratch, &["check", &command], 3);
        let advice = shellwords::tokenize(shown.lines().last().unwrap()).unwrap();
        let words: Vec<&str> = advice.iter().map(|word| &*word.value).collect();
        assert_eq!(words, ["hallpass", "allow", "--write", folder]);
        scratch.stdout(&words[1..]);
        output(&scratch, &["check", &command], 0);
    }
}
