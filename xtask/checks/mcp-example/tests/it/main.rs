//! The server over stdio, with clients of both eras of the protocol.
#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod engine;
mod session;

use std::fs;
use std::path::Path;

use rmcp::model::{CallToolRequestParams, CallToolResponse};
use serde_json::{Value, json};

use crate::session::{ERAS, Era, FILES, Reply, Session, call};

fn yes(_: &Path) -> Value {
    json!({"action": "accept", "content": {"delete": true}})
}

fn with_answer(call: &CallToolRequestParams, state: &str, answer: Value) -> CallToolRequestParams {
    let mut call = call.clone();
    call.request_state = Some(state.into());
    call.input_responses = Some([("delete".into(), answer)].into());
    call
}

#[tokio::test]
async fn the_tool_is_listed_as_destructive() {
    for era in ERAS {
        let session = Session::start(era, None).await;
        let tools = json!(session.client.list_all_tools().await.unwrap());
        assert_eq!(tools[0]["annotations"]["destructiveHint"], true);
        assert_eq!(tools[0]["inputSchema"]["required"], json!(["suffix"]));
    }
}

#[tokio::test]
async fn a_dry_run_previews_and_its_token_runs_the_call_once() {
    for era in ERAS {
        let session = Session::start(era, None).await;
        let preview = session.call(call(json!({"suffix": ".log", "dry_run": true}))).await.unwrap();
        assert_eq!(preview["would_delete"][1]["name"], "b.log");
        assert_eq!(session.remaining(), FILES);

        let confirm = call(json!({"suffix": ".log", "confirm_token": preview["confirm_token"]}));
        let done = session.call(confirm.clone()).await.unwrap();
        assert_eq!(done["deleted"], preview["would_delete"]);
        assert_eq!(session.remaining(), ["notes.txt"]);
        assert!(session.call(confirm).await.unwrap_err().contains("already used"));
    }
}

#[tokio::test]
async fn a_call_without_its_own_token_is_refused_unasked() {
    for era in ERAS {
        let session = Session::start(era, Some(yes)).await;
        let token = &session.preview().await.arguments.unwrap()["confirm_token"];
        for (arguments, cause) in [
            (json!({"suffix": ".log"}), "dry_run: true"),
            (json!({"suffix": ".log", "confirm_token": "yes"}), "unknown"),
            (json!({"suffix": ".log", "confirm_token": token, "dryRun": true}), "unknown field"),
            // The same files, but not the same arguments.
            (json!({"suffix": "log", "confirm_token": token}), "has changed"),
        ] {
            session.assert_refuses(call(arguments), cause).await;
        }
        assert_eq!(session.questions(), [""; 0]);
    }
}

#[tokio::test]
async fn a_change_in_what_the_preview_showed_is_refused() {
    for era in ERAS {
        let session = Session::start(era, None).await;
        for written in ["new.log", "a.log"] {
            let confirm = session.preview().await;
            fs::write(session.folder.path().join(written), "fresh work").unwrap();
            session.assert_refuses(confirm, "has changed").await;
        }
    }
}

#[tokio::test]
async fn the_user_is_asked_once_where_the_client_can_ask() {
    for era in ERAS {
        let session = Session::start(era, Some(yes)).await;
        fs::write(session.folder.path().join("c\n\u{202e}.log"), "").unwrap();
        session.call(session.preview().await).await.unwrap();
        assert_eq!(session.questions(), [r#"Delete these files for good? ["a.log", "b.log", "c\n\u{202e}.log"]"#]);
        assert_eq!(session.remaining(), ["notes.txt"]);
    }
}

#[tokio::test]
async fn only_a_yes_to_what_is_still_there_deletes() {
    let late_yes: Reply = |folder| {
        fs::write(folder.join("a.log"), "fresh work").unwrap();
        yes(folder)
    };
    let cases: [(Reply, &str); 5] = [
        (|_| json!({"action": "decline", "content": {"delete": true}}), "did not agree"),
        (|_| json!({"action": "cancel"}), "did not agree"),
        (|_| json!({"action": "accept"}), "did not agree"),
        (|_| json!({"action": "accept", "content": {"delete": false}}), "did not agree"),
        (late_yes, "has changed"),
    ];
    for era in ERAS {
        for (reply, cause) in cases {
            let session = Session::start(era, Some(reply)).await;
            let confirm = session.preview().await;
            session.assert_refuses(confirm.clone(), cause).await;
            session.assert_refuses(confirm, "already used").await;
        }
    }
}

#[tokio::test]
async fn an_answer_counts_only_for_an_open_question() {
    let session = Session::start(Era::Stateless, Some(yes)).await;
    let yes = yes(session.folder.path());

    let confirm = session.preview().await;
    let token = confirm.arguments.as_ref().unwrap()["confirm_token"].as_str().unwrap();
    session.assert_refuses(with_answer(&confirm, token, yes.clone()), "has changed").await;

    let confirm = session.preview().await;
    let response = session.client.call_tool_once(confirm.clone()).await.unwrap();
    let CallToolResponse::InputRequired(question) = response else { panic!("got {response:?}") };
    let state = question.request_state.unwrap();
    let no = json!({"action": "decline"});
    session.assert_refuses(with_answer(&confirm, &state, no), "did not agree").await;
    session.assert_refuses(with_answer(&confirm, &state, yes), "already used").await;
}
