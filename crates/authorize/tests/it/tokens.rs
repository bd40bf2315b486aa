//! Risky tool calls.

use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use authorize::{Annotations, Choice, Decision, DeclaredScope, Request, Risk, TokenStore, ToolCall};
use serde_json::{Value, json};

use crate::world::{World, outcome, question, verdict};

const GRANTED: &str = "allow: ['tool:drop_table']\naudit: full";

fn call(arguments: Value, rows: u32) -> ToolCall {
    let risk = Risk::new().with_labels(["admin", "destructive"]);
    ToolCall {
        name: "drop_table".to_owned(),
        arguments,
        risk,
        preview: Some(json!({"rows": rows})),
        ..ToolCall::default()
    }
}

fn decide(world: &mut World, call: ToolCall) -> Decision {
    world.engine.decide(&call.into(), &world.run).unwrap()
}

/// The call as the agent repeats it, with the token from the envelope.
fn confirming(world: &mut World) -> ToolCall {
    let denial = outcome(decide(world, call(json!({"id": 7}), 31))).unwrap_err();
    let envelope: Value = serde_json::from_str(&denial.envelope()).unwrap();
    assert!(denial.is_recoverable() && envelope["preview"] == json!({"rows": 31}));
    call(json!({"id": 7, "confirm_token": envelope["confirm_token"]}), 31)
}

#[test]
fn a_granted_call_is_previewed_and_then_runs_once() {
    let mut world = World::new(GRANTED);
    let confirmed = confirming(&mut world);
    assert_eq!(outcome(decide(&mut world, confirmed.clone())).unwrap().confirmed().len(), 1);
    assert_eq!(verdict(&decide(&mut world, confirmed.clone())), "deny");
    let records = world.records();
    assert!(records[0].token.is_some() && records[0].token == records[1].token);
    assert!(!format!("{records:?}").contains(confirmed.arguments["confirm_token"].as_str().unwrap()));
}

#[test]
fn a_token_confirms_nothing_but_its_own_call() {
    let changes: [fn(&mut World, &mut ToolCall); 5] = [
        |_, call| call.arguments["id"] = json!(8),
        |_, call| call.arguments["dry_run"] = json!(true),
        |_, call| call.arguments["confirm_token"] = json!("made up"),
        |_, call| call.preview = Some(json!({"rows": 32})),
        |world, _| world.run = world.run.for_child("a", DeclaredScope::default()).unwrap(),
    ];
    for change in changes {
        let mut world = World::new(GRANTED);
        let mut call = confirming(&mut world);
        change(&mut world, &mut call);
        assert_eq!(verdict(&decide(&mut world, call)), "deny");
    }
}

#[test]
fn no_token_is_issued_for_a_denied_call() {
    let mut world = World::new("deny: ['tool:drop_table']");
    assert!(outcome(decide(&mut world, call(json!({}), 0))).unwrap_err().issued().is_none());
}

#[test]
fn a_person_confirms_each_call_that_has_no_preview() {
    let risk = Risk::new().with_annotations(Annotations::default());
    for settings in ["", GRANTED] {
        let mut world = World::new(settings);
        for arguments in [json!({}), json!({}), json!({"dry_run": true}), json!({"confirm_token": "made up"})] {
            let call = ToolCall { risk: risk.clone(), ..ToolCall::new("drop_table", arguments.clone()) };
            assert_eq!(call.arguments_to_send(), arguments);
            let asked = question(decide(&mut world, call));
            assert!(asked.is_forced());
            assert!(world.engine.answer(&asked, &Choice::Once).unwrap().is_ok());
        }
    }
}

#[test]
fn the_question_shows_the_call_and_suggests_no_grant() {
    let mut world = World::new("");
    let confirmed = confirming(&mut world);
    assert_eq!(confirmed.arguments_to_send(), json!({"id": 7}));
    let asked = question(decide(&mut world, confirmed));
    let rows = asked.summaries()[0].rows();
    for row in [r#"arguments {"id":7}"#, r#"preview {"rows":31}"#] {
        assert!(rows.iter().any(|it| it == row), "{rows:?}");
    }
    assert!(asked.suggested().is_empty() && world.engine.offers(&asked).is_empty());
}

#[test]
fn a_token_must_be_good_when_the_person_is_asked_however_late_they_answer() {
    let now = Arc::new(Mutex::new(SystemTime::now()));
    let (mut world, clock) = (World::new(""), Arc::clone(&now));
    world.engine = world.reopened().with_tokens(TokenStore::new().with_clock(move || *clock.lock().unwrap()));
    assert_eq!(verdict(&decide(&mut world, call(json!({"id": 7, "confirm_token": "made up"}), 31))), "deny");

    let [prompt, late] = [(); 2].map(|()| confirming(&mut world));
    let asked = question(decide(&mut world, prompt));
    *now.lock().unwrap() += Duration::from_hours(12);
    assert!(outcome(decide(&mut world, late)).unwrap_err().reason().contains("expired"));
    // Issuing a token sweeps out the expired ones.
    confirming(&mut world);
    assert_eq!(world.engine.answer(&asked, &Choice::Once).unwrap().unwrap().confirmed().len(), 1);
}

#[test]
fn a_token_is_spent_only_when_the_call_is_allowed() {
    let mut world = World::new("");
    let confirmed = confirming(&mut world);
    drop(question(decide(&mut world, confirmed.clone())));
    let batch = [confirmed.clone().into(), Request::shell("cat ~/.ssh/id_rsa")];
    assert_eq!(verdict(&world.engine.decide_batch(&batch, &world.run).unwrap()), "deny");
    let asked = question(decide(&mut world, confirmed.clone()));
    assert!(world.engine.answer(&asked, &Choice::Deny(String::new())).unwrap().is_err());
    assert!(outcome(decide(&mut world, call(json!({"id": 7}), 31))).unwrap_err().issued().is_none());

    world.engine.new_turn();
    let [asked, asked_again] = [(); 2].map(|()| question(decide(&mut world, confirmed.clone())));
    assert!(world.engine.answer(&asked, &Choice::Once).unwrap().is_ok());
    assert!(world.engine.answer(&asked_again, &Choice::Once).unwrap().is_err());
    let again = confirming(&mut world);
    assert_eq!(verdict(&decide(&mut world, again)), "ask");
}

#[test]
fn engines_can_share_the_host_s_store() {
    let (mut world, store) = (World::new(GRANTED), Arc::new(TokenStore::new()));
    world.engine = world.reopened().with_tokens(Arc::clone(&store));
    let confirmed = confirming(&mut world);
    world.engine = world.reopened().with_tokens(store);
    assert_eq!(verdict(&decide(&mut world, confirmed)), "allow");
}
