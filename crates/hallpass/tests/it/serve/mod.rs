//! `hallpass serve`, driven as a host drives it.

mod protocol;
mod questions;
mod requests;
mod stored;

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::scratch::Scratch;

struct Client {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn start(scratch: &Scratch) -> Self {
        let mut server = scratch.process(&["serve"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { lines: BufReader::new(server.stdout.take().unwrap()).lines(), server }
    }

    fn send(&mut self, method: &str, params: impl Into<Value>) {
        let message = json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params.into()});
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn receive(&mut self) -> Value {
        let response: Value = serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap();
        assert_eq!(response["id"], 7);
        response
    }

    /// The result of a call that must succeed.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        let response = self.receive();
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    /// The code of a call that must fail.
    fn error(&mut self, method: &str, params: Value) -> i64 {
        self.send(method, params);
        let response = self.receive();
        response["error"]["code"].as_i64().unwrap_or_else(|| panic!("{response}"))
    }

    fn decision(&mut self, request: Value) -> Value {
        self.call("decide", request)["decision"].take()
    }

    /// The question that a request must bring.
    fn question(&mut self, request: Value) -> Value {
        let result = self.call("decide", request);
        result.get("question").unwrap_or_else(|| panic!("{result}")).clone()
    }

    fn answer(&mut self, question: &Value, kind: &str) -> Value {
        self.call("answer", choose(question, kind))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Waiting closes the server's input, which ends it.
        _ = self.server.wait();
    }
}

/// The parameters that answer `question` with its choice of this kind.
fn choose(question: &Value, kind: &str) -> Value {
    let choice = question["choices"].as_array().unwrap().iter().find(|choice| choice["kind"] == kind).unwrap();
    json!({"question": question["id"], "choice": choice["id"]})
}

fn make() -> Value {
    json!({"command": "make test"})
}
