//! `hallpass review`, fed by the hook. No command in a payload is ever run.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::scratch::Scratch;
use crate::terminal::{ENTER, Terminal};

const SETTINGS: &str = ".config/hallpass/settings.yaml";
const FOLDER: &str = ".local/share/hallpass/review";
const CALLS: &str = ".local/share/hallpass/review/calls.jsonl";

fn furnished() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(SETTINGS, "ask: ['git push :*', 'deploy :*']\ndeny: ['npm :*']\n");
    scratch
}

fn payload(scratch: &Scratch, command: &str) -> Value {
    json!({"hook_event_name": "PreToolUse", "session_id": "s", "cwd": scratch.project, "tool_name": "Bash",
        "tool_input": {"command": command}})
}

fn send(scratch: &Scratch, host: &str, payload: &Value) -> String {
    let mut hook = scratch.hallpass(&["hook", host]);
    String::from_utf8(hook.write_stdin(payload.to_string()).assert().success().get_output().stdout.clone()).unwrap()
}

/// What Codex is told, which is nothing if the call passes.
fn codex(scratch: &Scratch, command: &str) -> String {
    send(scratch, "codex", &payload(scratch, command))
}

fn listed(scratch: &Scratch) -> Vec<Value> {
    scratch.stdout(&["review", "--json"]).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn first_number(scratch: &Scratch) -> String {
    listed(scratch)[0]["number"].to_string()
}

/// Approves the call as its denial says.
fn approve(scratch: &Scratch, denial: &str) {
    let (_, rest) = denial.split_once("`hallpass review --once ").unwrap_or_else(|| panic!("{denial}"));
    scratch.stdout(&["review", "--once", &rest[..6]]);
}

#[test]
fn calls_are_counted_and_a_picked_grant_is_saved() {
    let scratch = furnished();
    assert!(scratch.stdout(&["review"]).starts_with("Nothing was asked"));
    assert_eq!(codex(&scratch, "ls"), "");
    assert!(!scratch.home.join(FOLDER).exists());
    for command in ["cargo test", "npm i", "git push", "cargo test --lib | tail -1"] {
        codex(&scratch, command);
    }
    let items = listed(&scratch);
    let rows: Vec<_> = items.iter().map(|item| json!([item["kind"], item["count"], item["call"]])).collect();
    let expected =
        json!([["question", 1, "git push"], ["not_covered", 2, "cargo test --lib | tail -1"], ["denied", 1, "npm i"]]);
    assert_eq!(json!(rows), expected);
    assert!(scratch.stdout(&["review"]).contains("suggested: allow `preset:build` (this project)"));

    let (push, test) = (items[0]["number"].to_string(), items[1]["number"].to_string());
    assert!(scratch.error(&["review", "--pick", &format!("{test},{push}")]).contains("nothing was saved"));
    assert!(scratch.error(&["review", "--pick", "7"]).contains("number 7"));
    scratch.hallpass(&["check", "cargo test"]).assert().code(3);
    scratch.stdout(&["review", "--pick", &test]);
    scratch.stdout(&["check", "cargo test"]);
    assert_eq!(listed(&scratch).len(), 2);
}

#[test]
fn worktrees_share_a_list_and_other_projects_do_not() {
    let scratch = furnished();
    let (home, project) = (scratch.home.display(), scratch.project.display());
    scratch.write("tree/.git", format!("gitdir: {project}/.git/worktrees/tree\n"));
    scratch.write("project/.git/worktrees/tree/commondir", "../..\n");
    scratch.write("project/.git/worktrees/tree/gitdir", format!("{home}/tree/.git\n"));
    scratch.write("other/.git/HEAD", "ref: refs/heads/main\n");
    let push_in = |folder| {
        let mut payload = payload(&scratch, "git push");
        payload["cwd"] = json!(scratch.home.join(folder));
        send(&scratch, "codex", &payload)
    };
    push_in("other");
    assert_eq!(listed(&scratch).len(), 0);
    approve(&scratch, &push_in("tree"));
    assert_ne!(push_in("other"), "");
    assert_ne!(push_in("project"), "");
    assert_eq!(push_in("tree"), "");
}

#[test]
fn a_call_that_a_wider_grant_allows_by_now_is_not_listed() {
    let scratch = furnished();
    codex(&scratch, "cargo test");
    assert_eq!(listed(&scratch).len(), 1);
    scratch.stdout(&["allow", "cargo :*", "--yes"]);
    assert_eq!(listed(&scratch).len(), 0);
}

#[test]
fn what_the_guard_stops_in_an_agent_that_cannot_ask_can_be_approved() {
    for host in ["codex", "gemini", "opencode"] {
        let scratch = Scratch::new();
        let call = json!({"cwd": scratch.project, "tool_name": "Bash", "tool_input": {"command": "terraform destroy"}});
        approve(&scratch, &send(&scratch, host, &call));
        assert!(matches!(send(&scratch, host, &call).trim(), "" | "{}"));
        assert!(send(&scratch, host, &call).contains("deny"));
    }
}

#[test]
fn an_approval_lets_exactly_one_of_many_calls_through() {
    let scratch = furnished();
    approve(&scratch, &codex(&scratch, "git push origin main"));
    assert_ne!(codex(&scratch, "git push origin other"), "");
    let mut payload = payload(&scratch, "git push origin main");
    payload["review_only"] = true.into();
    assert_eq!(send(&scratch, "codex", &payload), "");
    payload["review_only"] = false.into();

    let start = |_| scratch.process(&["hook", "codex"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut hooks: Vec<_> = (0..8).map(start).collect();
    for hook in &mut hooks {
        hook.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
    }
    let answers = hooks.into_iter().map(|hook| hook.wait_with_output().unwrap().stdout);
    assert_eq!(answers.filter(Vec::is_empty).count(), 1);
}

#[test]
fn an_approval_lapses() {
    let scratch = furnished();
    approve(&scratch, &codex(&scratch, "git push"));
    let approval = fs::read_dir(scratch.home.join(FOLDER).join("approved")).unwrap().next().unwrap().unwrap().path();
    File::open(approval).unwrap().set_modified(SystemTime::now() - Duration::from_mins(11)).unwrap();
    assert_ne!(codex(&scratch, "git push"), "");
}

#[test]
fn an_approval_does_not_hold_for_a_call_that_means_something_else() {
    let scratch = furnished();
    let link = scratch.project.join("out");
    symlink("first", &link).unwrap();
    approve(&scratch, &codex(&scratch, "git push > out"));
    fs::remove_file(&link).unwrap();
    symlink("second", &link).unwrap();
    assert_ne!(codex(&scratch, "git push > out"), "");

    approve(&scratch, &codex(&scratch, "git push"));
    scratch.stdout(&["deny", "git push :*"]);
    assert_ne!(codex(&scratch, "git push"), "");
}

#[test]
fn an_approved_edit_may_write_only_the_same_text() {
    let scratch = furnished();
    let write = |content| {
        let mut payload = payload(&scratch, "");
        payload["tool_name"] = "Write".into();
        payload["tool_input"] = json!({"file_path": scratch.project.join(".git/hooks/pre-commit"), "content": content});
        send(&scratch, "claude", &payload)
    };
    assert!(write("one").contains(r#""ask""#));
    scratch.stdout(&["review", "--once", &first_number(&scratch)]);
    assert!(write("two").contains(r#""ask""#));
    assert!(write("one").contains(r#""allow""#));
    assert!(write("one").contains(r#""ask""#));
}

#[test]
fn a_denial_cannot_be_approved() {
    for command in ["npm i", "cat ~/.ssh/id_rsa", "git push && npm i"] {
        let scratch = furnished();
        assert!(!codex(&scratch, command).contains("hallpass review"));
        assert!(scratch.error(&["review", "--once", &first_number(&scratch)]).contains("it is denied"));
    }
}

#[test]
fn no_secret_code_or_document_is_kept_and_the_call_can_still_be_approved() {
    let scratch = furnished();
    for command in [
        "API_TOKEN=hunter2 deploy",
        "deploy --password hunter2",
        "export DB_PASSWORD=hunter2; deploy",
        "deploy https://me:hunter2@example.com",
        "deploy; python3 -c 'login(\"hunter2\")'",
        "deploy <<EOF\nhunter2\nEOF",
        "deploy <<< hunter2",
        "echo hunter2 | deploy",
        "deploy <(printf hunter2)",
        "deploy; echo hunter2 > notes",
        "deploy 'hunter2",
        "bash -c 'deploy; login hunter2'",
        "cd . && sh -c 'deploy; login hunter2' | tail",
        "deploy; ssh host 'login hunter2'",
    ] {
        approve(&scratch, &codex(&scratch, command));
        assert_eq!(codex(&scratch, command), "", "{command}");
        codex(&scratch, &command.replace("deploy", "make"));
        assert!(!fs::read_to_string(scratch.home.join(CALLS)).unwrap().contains("hunter2"), "{command}");
    }
    let mode = |path| fs::metadata(scratch.home.join(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(FOLDER), mode(CALLS)), (0o700, 0o600));
    codex(&scratch, "deploy -m 'a note' && echo done");
    assert_eq!(listed(&scratch)[0]["call"], "deploy -m 'a note' && echo done");
}

#[test]
fn the_record_is_bounded_and_survives_damage() {
    let scratch = furnished();
    scratch.write(CALLS, "{\"torn\n".repeat(100_000));
    codex(&scratch, "git push");
    codex(&scratch, "git push");
    assert!(fs::metadata(scratch.home.join(CALLS)).unwrap().len() < 2000);
    assert_eq!(listed(&scratch)[0]["count"], 2);
}

#[test]
fn nothing_is_kept_with_the_audit_off() {
    let scratch = Scratch::new();
    scratch.write(SETTINGS, "ask: ['git push :*']\naudit: off\n");
    let denial = codex(&scratch, "git push");
    assert!(denial.contains("deny") && !denial.contains("hallpass review"), "{denial}");
    assert!(!scratch.home.join(".local").exists());
    assert!(scratch.error(&["review"]).contains("audit: off"));
}

#[test]
fn an_agent_can_neither_review_nor_touch_the_record() {
    let scratch = furnished();
    for command in ["hallpass review", "hallpass review --once 123456", &format!("touch ~/{FOLDER}/approved/a")] {
        scratch.hallpass(&["check", command]).assert().code(1);
    }
}

#[test]
fn a_terminal_gets_a_menu() {
    let scratch = furnished();
    codex(&scratch, "git push");
    codex(&scratch, "cargo test");
    let (status, shown) = Terminal::start(scratch.process(&["review", "--once", &first_number(&scratch)])).reply("n\n");
    assert!(status == Some(1) && shown.contains("git push"), "{shown}");
    assert_ne!(codex(&scratch, "git push"), "");

    let (status, shown) = Terminal::start(scratch.process(&["review"])).finish(&[ENTER; 4]);
    assert_eq!(status, Some(0), "{shown}");
    assert_eq!(codex(&scratch, "git push"), "");
    scratch.stdout(&["check", "cargo test"]);
}

#[test]
fn the_text_of_a_call_is_private_and_does_not_last() {
    const WEEK: u64 = 7 * 24 * 60 * 60;

    let scratch = furnished();
    let (calls, older) = (scratch.home.join(CALLS), scratch.home.join(format!("{CALLS}.1")));
    let date = |file, time| File::open(file).unwrap().set_modified(time).unwrap();
    let holds_word = |file| fs::read_to_string(file).is_ok_and(|text| text.contains("hunter2"));
    codex(&scratch, "deploy hunter2");
    let mode = |file| scratch.home.join(file).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(FOLDER), mode(CALLS)), (0o700, 0o600));

    // Later calls do not keep last week's alive, as they go to a new file.
    let now = SystemTime::now();
    let this_week = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() / WEEK * WEEK;
    date(&calls, SystemTime::UNIX_EPOCH + Duration::from_secs(this_week - 1));
    codex(&scratch, "git push");
    assert_eq!((holds_word(&calls), holds_word(&older), listed(&scratch).len()), (false, true, 2));

    date(&older, now - Duration::from_secs(WEEK + 1));
    codex(&scratch, "git push");
    assert!(!older.exists());
    date(&calls, now - Duration::from_secs(WEEK + 1));
    assert!(listed(&scratch).is_empty() && !calls.exists());
}
