//! Risky tool calls.

use std::sync::Arc;

use authorize::{Choice, Decision, DeclaredScope, Request, Risk, TokenStore, ToolCall};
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
fn no_token_is_issued_without_a_preview_or_for_a_denied_call() {
    let unpreviewed = ToolCall { preview: None, ..call(json!({}), 0) };
    for (settings, call) in [(GRANTED, unpreviewed), ("deny: ['tool:drop_table']", call(json!({}), 0))] {
        assert!(outcome(decide(&mut World::new(settings), call)).unwrap_err().issued().is_none());
    }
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
