//! The frame: ids, errors, batches and notifications.

use serde_json::{Value, json};

use crate::scratch::Scratch;

const LS: &str = r#"{"jsonrpc":"2.0","id":"last","method":"decide","params":{"command":"ls"}}"#;

fn responses(args: &[&str], input: impl Into<Vec<u8>>) -> Vec<Value> {
    let output = Scratch::new().hallpass(args).write_stdin(input).assert().success().get_output().stdout.clone();
    String::from_utf8(output).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_protocol_error_has_the_id_and_is_no_denial() {
    let call =
        |method: &str, params: &str| format!(r#"{{"jsonrpc":"2.0","id":3,"method":"{method}","params":{params}}}"#);
    let cases = [
        (call("decide", r#"{"command":"ls""#), -32700),
        (call("decide", r#"{"command":"\ud800"}"#), -32700),
        (call("decide", &"[".repeat(1000)), -32700),
        (call("decide", &format!(r#"{{"command":"{}"}}"#, "a".repeat(33 << 20))), -32600),
        (call("decide", r#"{"command":"make","command":"ls"}"#), -32600),
        (call("decide", r#"{"tool":{"name":"a","arguments":[{"path":null,"p\u0061th":1.5}]}}"#), -32600),
        (r#"{"jsonrpc":"2.0","id":3,"method":"permit","method":"rules"}"#.to_owned(), -32600),
        (r#"{"id":3,"method":"rules"}"#.to_owned(), -32600),
        (r#"{"jsonrpc":"2.0","id":3,"method":"rules","run":{}}"#.to_owned(), -32600),
        (r#"{"jsonrpc":"2.0","id":3,"method":"permit"}"#.to_owned(), -32601),
        (call("permit", r#"{"command":"ls"}"#), -32601),
        (call("decide", "{}"), -32602),
        (call("decide", r#"{"command":"ls","mode":"plan"}"#), -32602),
        (call("decide", r#"{"command":"ls","run":{"mod":"plan"}}"#), -32602),
        (call("decide", r#"{"command":"ls","web_fetch":"https://docs.rs"}"#), -32602),
        (call("decide", r#"{"tool":{"name":"pay","risk":{"label":["billing"]}}}"#), -32602),
        (call("decide_batch", r#"{"requests":[]}"#), -32602),
        (call("answer", r#"{"question":"q1","choice":"c1"}"#), 1),
    ];
    let lines: Vec<_> = cases.iter().map(|(line, _)| line.as_str()).chain([LS]).collect();
    let responses = responses(&["serve"], lines.join("\n"));
    for ((line, code), response) in cases.iter().zip(&responses) {
        let found = (&response["id"], &response["error"]["code"], response.get("result"));
        assert_eq!(found, (&json!(3), &json!(code), None), "{line:.100}");
    }
    assert_eq!(responses[cases.len()]["result"]["decision"], "allow");
}

#[test]
fn a_notification_gets_no_response_and_a_batch_gets_one() {
    let notification = r#"{"jsonrpc":"2.0","method":"new_turn"}"#;
    let responses = responses(&["serve"], format!("{notification}\n\n[{notification},{LS},1]\r\n[]\n"));
    let [batch, empty] = &responses[..] else { panic!("{responses:?}") };
    assert_eq!((&batch[0]["id"], &batch[1]["error"]["code"]), (&json!("last"), &json!(-32600)));
    assert_eq!(empty["error"]["code"], -32600);
}

#[test]
fn audit_records_come_before_the_response_if_asked_for() {
    let responses = responses(&["serve", "--audit"], LS);
    assert_eq!((&responses[0]["method"], &responses[0]["params"]["verdict"]), (&json!("audit"), &json!("allow")));
    assert_eq!(responses[1]["id"], "last");
}

#[test]
fn an_agent_cannot_start_it() {
    let scratch = Scratch::new();
    scratch.write(".config/hallpass/settings.yaml", "allow: ['hallpass :*']");
    for command in ["hallpass serve", "echo {} | hallpass serve --audit", "env hallpass serve < calls"] {
        scratch.hallpass(&["check", command]).assert().code(1);
    }
    scratch.hallpass(&["check", "hallpass rules"]).assert().success();
}

#[test]
fn a_request_without_an_action_is_told_the_keys() {
    let responses = responses(&["serve"], LS.replace("command", "cmd"));
    assert!(responses[0]["error"]["message"].as_str().unwrap().starts_with("a request needs `command`"));
}
