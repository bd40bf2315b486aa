//! Choices, answers, turns and groups.

use serde_json::json;

use super::{Client, choose, make};
use crate::scratch::Scratch;

#[test]
fn the_first_choice_saves_the_suggestion_for_the_project() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let question = client.question(make());
    assert!(question["text"].as_str().unwrap().starts_with("make test\n"));
    let answer = json!({"question": "q1", "choice": "c1"});
    let permit = client.call("answer", answer.clone());
    assert_eq!((&permit["decision"], &permit["grounds"]), (&json!("allow"), &json!(["project_grant"])));
    assert_eq!(client.error("answer", answer), 1);
    scratch.hallpass(&["check", "make test"]).assert().success();
    assert!(scratch.stdout(&["log", "--json"]).contains("project_grant"));

    let rule = &permit["kept"][0]["rule"];
    assert_eq!(client.call("rules", json!({}))["rules"], json!([{"rule": rule, "layer": "saved"}]));
    assert_eq!(client.call("revoke", json!({"rule": rule}))["revoked"], true);
    assert_eq!(client.decision(make()), "ask");
}

#[test]
fn every_choice_that_is_offered_can_be_taken() {
    let requests = [make(), json!({"file": {"edit": "a"}}), json!({"web_fetch": "https://docs.rs"})];
    for (request, kind) in
        requests.iter().flat_map(|request| ["project", "session", "global"].map(|kind| (request, kind)))
    {
        let scratch = Scratch::new();
        let mut client = Client::start(&scratch);
        let question = client.question(request.clone());
        assert_eq!(client.answer(&question, kind)["decision"], "allow");
        client.call("new_turn", json!({}));
        assert_eq!(client.decision(request.clone()), "allow");
        let after_restart = if kind == "session" { "ask" } else { "allow" };
        assert_eq!(Client::start(&scratch).decision(request.clone()), after_restart, "{request} {kind}");
    }
}

#[test]
fn once_is_recommended_for_a_guarded_or_forced_request() {
    let scratch = Scratch::new();
    scratch.write(".config/hallpass/settings.yaml", "ask: ['make :*']");
    scratch.write("notes/a", "");
    let mut client = Client::start(&scratch);
    let guarded = client.question(json!({"command": "rm -rf ~/notes"}));
    assert_eq!((&guarded["guarded"], &guarded["choices"][0]["kind"]), (&json!(true), &json!("once")));
    let forced = client.question(make());
    let kinds: Vec<_> = forced["choices"].as_array().unwrap().iter().map(|choice| &choice["kind"]).collect();
    assert_eq!(kinds, ["once", "deny"]);
}

#[test]
fn an_answer_lasts_for_the_turn() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let mut refusal = choose(&client.question(make()), "deny");
    refusal["message"] = "Use cargo.".into();
    let denial = client.call("answer", refusal);
    assert_eq!(denial["envelope"], r#"{"denied_by":"user","reason":"Use cargo."}"#);
    assert_eq!(client.decision(make()), "deny");
    client.call("new_turn", json!(null));
    let question = client.question(make());
    client.call("cancel", json!({"question": question["id"]}));
    assert_eq!(client.error("answer", choose(&question, "once")), 1);
}

#[test]
fn a_wide_offer_must_be_confirmed_and_a_misfit_leaves_the_question_open() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let question = client.question(json!({"command": "cargo test --lib"}));
    let offers = client.call("offers", json!({"question": question["id"]}));
    let widest = &offers["offers"].as_array().unwrap().last().unwrap()["rules"];
    assert_eq!(client.error("answer", json!({"question": "q1", "choice": "c99"})), -32602);
    assert_eq!(client.error("answer", json!({"question": "q1", "choice": "c1", "rules": ["make"]})), 3);
    assert_eq!(client.error("answer", json!({"question": "q1", "choice": "c1", "rules": widest})), 4);
    client.call("answer", json!({"question": "q1", "choice": "c1", "rules": widest, "is_confirmed": true}));
    assert_eq!(client.decision(json!({"command": "cargo build"})), "allow");
}

#[test]
fn a_batch_falls_together_and_a_group_has_an_outcome_for_each() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let requests =
        json!({"requests": [{"command": "ls"}, make(), {"command": "hallpass serve"}, {"command": "npm ci"}]});
    assert_eq!(client.call("decide_batch", requests.clone())["decision"], "deny");
    let group = client.call("decide_each", requests);
    let (first, second) = (choose(&group["questions"][0], "once"), choose(&group["questions"][1], "deny"));
    assert_eq!(client.error("answer", first.clone()), -32602);
    assert_eq!(client.error("answer_each", json!({"group": group["group"], "answers": [second, first]})), -32602);
    let result = client.call("answer_each", json!({"group": group["group"], "answers": [first, second]}));
    let decisions: Vec<_> = result["outcomes"].as_array().unwrap().iter().map(|outcome| &outcome["decision"]).collect();
    assert_eq!(decisions, ["allow", "allow", "deny", "deny"]);
}

#[test]
fn a_confined_step_stays_confined_after_an_answer() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let question = client.question(json!({"command": "make | python3 -c 'print(1)'", "run": {"confine": true}}));
    let permit = client.answer(&question, "once");
    let command = permit["mends"]["0"]["action"]["command"].as_str().unwrap_or_else(|| panic!("{permit}"));
    assert!(command.starts_with("make | /") && command.contains(" confine '{"), "{command}");
}
