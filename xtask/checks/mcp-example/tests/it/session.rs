//! A real client, a server process and a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientConfig, ElicitRequestParams, ElicitResult, ProtocolVersion,
};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RequestContext, RoleClient, RunningService};
use rmcp::transport::TokioChildProcess;
use rmcp::{ClientHandler, ErrorData};
use serde_json::{Value, from_value, json};
use tempfile::TempDir;

pub(crate) const FILES: [&str; 3] = ["a.log", "b.log", "notes.txt"];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Era {
    Handshake,
    Stateless,
}

pub(crate) const ERAS: [Era; 2] = [Era::Handshake, Era::Stateless];

/// What the user does when asked: it may touch the folder, and returns the answer.
pub(crate) type Reply = fn(&Path) -> Value;

pub(crate) struct User {
    /// Without one, the client does not offer elicitation.
    reply: Option<Reply>,
    folder: PathBuf,
    questions: Mutex<Vec<String>>,
}

impl ClientHandler for User {
    fn get_info(&self) -> ClientConfig {
        let mut config = ClientConfig::default();
        config.protocol_version = ProtocolVersion::V_2025_11_25;
        config.capabilities.elicitation = self.reply.map(|_| from_value(json!({})).unwrap());
        config
    }

    async fn create_elicitation(
        &self,
        question: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        self.questions.lock().unwrap().push(json!(question)["message"].as_str().unwrap().into());
        Ok(from_value(self.reply.unwrap()(&self.folder)).unwrap())
    }
}

pub(crate) struct Session {
    pub(crate) client: RunningService<RoleClient, User>,
    pub(crate) folder: TempDir,
}

impl Session {
    pub(crate) async fn start(era: Era, reply: Option<Reply>) -> Self {
        let folder = TempDir::new().unwrap();
        for name in FILES {
            fs::write(folder.path().join(name), name).unwrap();
        }
        let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_mcp-example"));
        command.arg(folder.path());
        let lifecycle = match era {
            Era::Handshake => ClientLifecycleMode::Initialize,
            Era::Stateless => ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] },
        };
        let user = User { reply, folder: folder.path().into(), questions: Mutex::default() };
        let client = user.serve_with_lifecycle(TokioChildProcess::new(command).unwrap(), lifecycle);
        Self { client: client.await.unwrap(), folder }
    }

    /// The tool's structured result, or the text of its refusal.
    pub(crate) async fn call(&self, call: CallToolRequestParams) -> Result<Value, String> {
        let result: CallToolResult = self.client.call_tool(call).await.unwrap();
        if result.is_error == Some(true) {
            Err(result.content[0].as_text().unwrap().text.clone())
        } else {
            Ok(result.structured_content.unwrap())
        }
    }

    /// Makes a dry run for `.log`, and returns the call that confirms it.
    pub(crate) async fn preview(&self) -> CallToolRequestParams {
        let reply = self.call(call(json!({"suffix": ".log", "dry_run": true}))).await.unwrap();
        call(json!({"suffix": ".log", "confirm_token": reply["confirm_token"]}))
    }

    pub(crate) async fn assert_refuses(&self, call: CallToolRequestParams, cause: &str) {
        let refusal = self.call(call).await.unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(self.remaining(), FILES);
    }

    pub(crate) fn remaining(&self) -> Vec<&str> {
        FILES.into_iter().filter(|name| self.folder.path().join(name).exists()).collect()
    }

    pub(crate) fn questions(&self) -> Vec<String> {
        self.client.service().questions.lock().unwrap().clone()
    }
}

pub(crate) fn call(arguments: Value) -> CallToolRequestParams {
    CallToolRequestParams::new("delete_files").with_arguments(from_value(arguments).unwrap())
}
