//! Questions that are answered after a restart.

use serde_json::{Value, json};

use super::{Client, choose, make};
use crate::scratch::Scratch;

/// Asks in a process that then ends, and gives the parameters that answer with a choice of this kind.
fn stored_answer(scratch: &Scratch, request: Value, kind: &str) -> Value {
    let mut client = Client::start(scratch);
    let question = client.question(request);
    let stored = client.call("store", json!({"question": question["id"]}))["stored"].take();
    json!({"question": stored, "choice": choose(&question, kind)["choice"]})
}

#[test]
fn only_one_of_many_processes_can_answer() {
    let scratch = Scratch::new();
    let answer = stored_answer(&scratch, make(), "project");
    let mut clients: Vec<_> = (0..6).map(|_| Client::start(&scratch)).collect();
    for client in &mut clients {
        client.send("answer", answer.clone());
    }
    let responses: Vec<_> = clients.iter_mut().map(Client::receive).collect();
    assert_eq!(responses.iter().filter(|response| response["result"]["decision"] == "allow").count(), 1);
    assert_eq!(responses.iter().filter(|response| response["error"]["code"] == 1).count(), 5);
    scratch.hallpass(&["check", "make test"]).assert().success();
}

#[test]
fn the_open_question_and_its_stored_copy_share_one_answer() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    for is_stored_first in [true, false] {
        let id = client.question(make())["id"].take();
        let stored = client.call("store", json!({"question": id}))["stored"].take();
        assert_eq!(client.call("store", json!({"question": id}))["stored"], stored);
        let (first, second) = if is_stored_first { (stored, id) } else { (id, stored) };
        assert_eq!(client.call("answer", json!({"question": first, "choice": "c3"}))["decision"], "allow");
        assert_eq!(client.error("answer", json!({"question": second, "choice": "c3"})), 1);
    }
}

#[test]
fn cancelling_a_question_closes_its_stored_copy() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let id = client.question(make())["id"].take();
    let stored = client.call("store", json!({"question": id}))["stored"].take();
    client.call("cancel", json!({"question": id}));
    assert_eq!(client.error("answer", json!({"question": stored, "choice": "c1"})), 1);
}

#[test]
fn an_altered_question_is_refused_and_the_true_one_stays_open() {
    let scratch = Scratch::new();
    let answer = stored_answer(&scratch, make(), "once");
    let altered = serde_json::from_str(&answer.to_string().replace("make test", "make clean")).unwrap();
    let mut client = Client::start(&scratch);
    assert_eq!(client.error("answer", altered), 1);
    assert_eq!(client.call("answer", answer)["decision"], "allow");
}

#[test]
fn the_request_is_judged_afresh() {
    let scratch = Scratch::new();
    let answer = stored_answer(&scratch, make(), "project");
    scratch.write(".config/hallpass/settings.yaml", "ask: ['make :*']");
    assert_eq!(Client::start(&scratch).error("answer", answer.clone()), 2);
    scratch.write(".config/hallpass/settings.yaml", "deny: ['make :*']");
    assert_eq!(Client::start(&scratch).call("answer", answer)["decision"], "deny");

    let answer = stored_answer(&scratch, json!({"file": {"create": "out/a"}}), "once");
    std::os::unix::fs::symlink(&scratch.home, scratch.project.join("out")).unwrap();
    assert_eq!(Client::start(&scratch).error("answer", answer), 2);
}

#[test]
fn a_risky_call_is_confirmed_after_a_restart_and_its_token_only_once() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let call = |arguments| json!({"tool": {"name": "pay", "arguments": arguments, "risk": {"labels": ["billing"]}}});
    let token = client.call("decide", call(json!({"sum": 5})))["confirm_token"].take();
    let confirmed = call(json!({"sum": 5, "confirm_token": token}));
    let (first, second) = (client.question(confirmed.clone()), client.question(confirmed));
    let stored = client.call("store", json!({"question": first["id"]}))["stored"].take();
    assert_eq!(client.error("store", json!({"question": second["id"]})), 2);
    assert_eq!(client.answer(&second, "once")["decision"], "deny");
    assert_eq!(
        Client::start(&scratch).call("answer", json!({"question": stored, "choice": "c1"}))["decision"],
        "allow"
    );
}
