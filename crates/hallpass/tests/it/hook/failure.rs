//! Hosts let a call through when the hook fails, so each failure must be a valid answer.

use std::process::Stdio;

use serde_json::{Value, json};

use super::claude::{bash, payload};
use super::{copilot, cursor, furnished, nested, printed, send, with};

type Reader = fn(&Value) -> &str;

const HOSTS: [(&str, Reader); 4] =
    [("claude", nested), ("codex", nested), ("copilot", copilot::decision), ("cursor", cursor::permission)];

#[test]
fn what_is_no_payload_is_denied() {
    let scratch = furnished();
    let deep = "[".repeat(100_000);
    for input in [&b""[..], b"{", b"[]", b"null", b"{}", b"\xff", br#"{"cwd":1}"#, deep.as_bytes()] {
        for (host, decision) in HOSTS {
            assert_eq!(decision(&printed(scratch.hallpass(&["hook", host]).write_stdin(input))), "deny", "{host}");
        }
    }
}

#[test]
fn a_call_that_lacks_its_arguments_is_asked() {
    let scratch = furnished();
    for (tool, input) in
        [("Bash", json!({})), ("Bash", json!({"command": 1})), ("Read", json!(null)), ("Write", json!([]))]
    {
        assert_eq!(nested(&send(&scratch, "claude", &payload(tool, &input))), "ask", "{tool} {input}");
    }
}

#[test]
fn a_payload_that_never_ends_is_denied_at_the_deadline() {
    let scratch = furnished();
    for (host, decision) in HOSTS {
        let mut hook = scratch.process(&["hook", host, "--deadline", "20"]);
        let mut hook = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let _open_pipe = hook.stdin.take();
        let output = hook.wait_with_output().unwrap();
        assert!(output.status.success());
        assert_eq!(decision(&serde_json::from_slice(&output.stdout).unwrap()), "deny", "{host}");
    }
}

#[test]
fn broken_settings_ask_and_name_the_file() {
    let scratch = furnished();
    scratch.write("project/.hallpass/settings.yaml", "deny: [");
    let answer = send(&scratch, "claude", &with(bash("ls"), &json!({"permission_mode": "bypassPermissions"})));
    assert_eq!(nested(&answer), "ask");
    assert!(answer.to_string().contains(".hallpass/settings.yaml"), "{answer}");
    assert_eq!(nested(&send(&scratch, "codex", &with(bash("ls"), &json!({"turn_id": "1"})))), "deny");
}

#[test]
fn a_missing_home_asks() {
    let scratch = furnished();
    let mut hook = scratch.hallpass(&["hook", "claude"]);
    assert_eq!(
        nested(&printed(hook.env("HOME", scratch.home.join("gone")).write_stdin(bash("ls").to_string()))),
        "ask"
    );
}

#[test]
fn what_cannot_be_logged_is_not_allowed() {
    let scratch = furnished();
    scratch.write(".local/share/hallpass/audit.jsonl/in-the-way", "");
    assert_eq!(nested(&send(&scratch, "claude", &bash("ls"))), "none");
    assert_eq!(nested(&send(&scratch, "claude", &bash("npm i"))), "deny");
}

#[test]
fn the_contents_of_a_file_make_no_difference() {
    let scratch = furnished();
    let write = payload("Write", &json!({"file_path": "docs/b.md", "content": "CONTENT"}));
    let write = with(write, &json!({"cwd": scratch.project})).to_string();
    for content in ["line\\n".repeat(500_000), "half a pair: \\ud800".to_owned()] {
        let input = format!("\u{feff}{}\r\n", write.replace("CONTENT", &content));
        assert_eq!(nested(&printed(scratch.hallpass(&["hook", "claude"]).write_stdin(input))), "allow");
    }
}

/// Only Linux enforces a limit on memory.
#[cfg(target_os = "linux")]
#[test]
fn a_lack_of_memory_blocks_the_call() {
    let scratch = furnished();
    let call = with(bash(&format!("cat {}", "a ".repeat(500_000))), &json!({"cwd": scratch.project}));
    let mut hook = assert_cmd::Command::new("/bin/sh");
    hook.args(["-c", r#"ulimit -c 0; ulimit -d 30000; exec "$0" hook claude"#, env!("CARGO_BIN_EXE_hallpass")]);
    let ended = hook.env_clear().env("HOME", &scratch.home).write_stdin(call.to_string()).assert().code(2);
    assert!(String::from_utf8_lossy(&ended.get_output().stderr).contains("memory"));
}
