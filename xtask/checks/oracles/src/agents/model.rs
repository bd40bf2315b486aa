//! A scripted model on loopback. It has the agent run a list of commands, and keeps what the agent reports of each.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use tiny_http::{Header, Response, Server};

use super::wire::{Api, Reply};

/// A running model.
pub(super) struct Model {
    server: Arc<Server>,
    heard: Arc<Mutex<Heard>>,
}

/// What the agent has sent to the model.
#[derive(Clone, Default)]
pub(super) struct Heard {
    /// The result of each command, in order.
    pub(super) results: Vec<String>,
    /// Every request, end to end.
    pub(super) everything: String,
}

/// The shell tool of an agent: its name, and its arguments for a command.
pub(super) type ShellTool = (&'static str, fn(&str) -> Value);

impl Model {
    pub(super) fn start(api: Api, tool: ShellTool, commands: Vec<String>) -> Result<Self> {
        let server = Arc::new(Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?);
        let model = Self { server: Arc::clone(&server), heard: Arc::default() };
        let heard = Arc::clone(&model.heard);
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let text = std::io::read_to_string(request.as_reader()).unwrap_or_default();
                let body: Value = serde_json::from_str(&text).unwrap_or_default();
                let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
                heard.everything += &text;
                // Agents also ask for titles and summaries, without offering their tools.
                let is_main = body["tools"].to_string().contains(&format!("\"{}\"", tool.0));
                if is_main {
                    heard.results = api.results(&body);
                }
                let reply = match commands.get(heard.results.len()).filter(|_| is_main) {
                    Some(command) => {
                        Reply::Call { number: heard.results.len(), tool: tool.0, arguments: tool.1(command) }
                    }
                    None => Reply::Text("All done."),
                };
                let (content_type, text) = api.write(request.url(), &body, &reply);
                let header = Header::from_bytes("content-type", content_type).expect("the header is ASCII");
                // An agent may hang up on a request that it no longer needs.
                _ = request.respond(Response::from_string(text).with_header(header));
            }
        });
        Ok(model)
    }

    pub(super) fn url(&self) -> Result<String> {
        Ok(format!("http://{}", self.server.server_addr().to_ip().context("the model has no port")?))
    }

    pub(super) fn heard(&self) -> Heard {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
