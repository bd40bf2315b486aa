//! The engine in front of the server, as an agent that embeds Hallpass would put it.

use authorize::{Choice, Decision, Document, Engine, Risk, Run, ToolCall};
use serde_json::{Value, from_value, json};
use tempfile::TempDir;

use crate::session::{Era, FILES, Session, call};

struct Host {
    session: Session,
    engine: Engine,
    /// Whether the engine is told of the tool's input schema.
    passes_schema: bool,
    /// The result of the last call, which is the preview for the next.
    last: Option<Value>,
    /// The rows of each question. The person always says yes.
    questions: Vec<String>,
    _home: TempDir,
}

impl Host {
    async fn start(settings: &str, passes_schema: bool) -> Self {
        let (session, home) = (Session::start(Era::Stateless, None).await, TempDir::new().unwrap());
        let engine = Engine::in_memory(&home, session.folder.path(), Document::from_yaml(settings).unwrap()).unwrap();
        Self { session, engine, passes_schema, last: None, questions: Vec::new(), _home: home }
    }

    async fn call(&mut self, arguments: Value) -> Result<Value, String> {
        let tool = &json!(self.session.client.list_all_tools().await.unwrap())[0];
        let risk = Risk::new().with_annotations(from_value(tool["annotations"].clone()).unwrap());
        let mut wanted = ToolCall { risk, ..ToolCall::new("mcp__files__delete_files", arguments) };
        if self.passes_schema {
            let preview = self.last.take().map(|result| result["would_delete"].clone());
            wanted = ToolCall { preview, ..wanted.with_input_schema(&tool["inputSchema"]) };
        }
        let outcome = match self.engine.decide(&wanted.clone().into(), &Run::default()).unwrap() {
            Decision::Allow(permit) => Ok(permit),
            Decision::Deny(denial) => Err(denial),
            Decision::Ask(question) => {
                self.questions.push(question.summaries()[0].rows().join("\n"));
                self.engine.answer(&question, &Choice::Once).unwrap()
            }
        };
        let _permit = outcome.map_err(|denial| denial.envelope())?;
        self.session.call(call(wanted.arguments_to_send())).await.inspect(|result| self.last = Some(result.clone()))
    }
}

const GRANTED: &str = "allow: ['mcp__files__*']";

#[tokio::test]
async fn the_dry_run_and_the_token_of_the_server_pass_through() {
    for (settings, passes_schema, questions) in [(GRANTED, true, 0), ("", true, 2), (GRANTED, false, 2), ("", false, 2)]
    {
        let mut host = Host::start(settings, passes_schema).await;
        let preview = host.call(json!({"suffix": ".log", "dry_run": true})).await.unwrap();
        assert_eq!(host.session.remaining(), FILES);
        host.call(json!({"suffix": ".log", "confirm_token": preview["confirm_token"]})).await.unwrap();
        assert_eq!(host.session.remaining(), ["notes.txt"]);
        assert_eq!(host.questions.len(), questions, "{settings} {passes_schema}");
        assert_eq!(host.questions.concat().contains("b.log"), passes_schema && questions > 0);
    }
}

#[tokio::test]
async fn the_server_refuses_a_bad_token_and_a_person_is_asked_about_a_call_with_none() {
    let mut host = Host::start(GRANTED, true).await;
    assert!(host.call(json!({"suffix": ".log", "confirm_token": "yes"})).await.unwrap_err().contains("unknown"));
    assert!(host.questions.is_empty());
    assert!(host.call(json!({"suffix": ".log"})).await.unwrap_err().contains("dry_run: true"));
    assert_eq!(host.questions.len(), 1);
    assert_eq!(host.session.remaining(), FILES);
}
