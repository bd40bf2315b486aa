//! The frame of JSON-RPC 2.0: ids, batches, notifications and errors.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::Server;
use super::calls::Call;
use super::replies::Reply;
use super::unique::UniqueKeys;
use crate::{AnswerError, Record};

const VERSION: &str = "2.0";
/// What serde says of a request without an action, and what we say in its place.
const NO_ACTION: &str = "no variant of enum Action found in flattened data";
const NEEDS_ACTION: &str = "a request needs `command`, `file`, `web_fetch`, `web_search`, `tool` or `delegate`";

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Response {
    jsonrpc: &'static str,
    id: Value,
    #[serde(flatten)]
    ending: Ending,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Ending {
    Result(Box<Reply>),
    Error(Failure),
}

/// Why a call has no result. The request must not run.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Failure {
    code: i32,
    message: String,
}

/// The negative codes are those of JSON-RPC.
#[derive(Clone, Copy)]
pub(super) enum Code {
    Parse = -32700,
    InvalidRequest = -32600,
    UnknownMethod = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    /// No such question is open.
    Closed = 1,
    /// The request is no longer what the person was shown.
    Changed = 2,
    /// The reply does not fit, and the question stays open.
    Unfit = 3,
    /// The person has yet to confirm a wide grant, and the question stays open.
    Unconfirmed = 4,
}

/// One record of the audit trail.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct AuditNotification<'r> {
    jsonrpc: &'static str,
    method: &'static str,
    params: &'r Record,
}

impl Server {
    /// The longest message that is read, in bytes. It fits the longest command with every byte escaped.
    pub const MAX_MESSAGE_LEN: usize = 32 << 20;

    /// Carries out a message, or a batch of them, and gives the response as one line without its end. Notifications
    /// get none.
    pub fn respond(&mut self, text: &[u8]) -> Option<String> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let refuse = |failure| Some(Response::line(leading_id(text), Err(failure)));
        if text.len() > Self::MAX_MESSAGE_LEN {
            let limit = Self::MAX_MESSAGE_LEN >> 20;
            return refuse(Code::InvalidRequest.because(format_args!("the message is longer than {limit} MiB")));
        }
        match serde_json::from_slice(text).and_then(|UniqueKeys| serde_json::from_slice(text)) {
            Ok(Value::Array(batch)) if !batch.is_empty() => {
                let responses: Vec<_> = batch.iter().filter_map(|message| self.respond_to(message)).collect();
                (!responses.is_empty()).then(|| format!("[{}]", responses.join(",")))
            }
            Ok(message) => self.respond_to(&message),
            Err(error) if error.is_data() => refuse(Code::InvalidRequest.because(error)),
            Err(error) => refuse(Code::Parse.because(error)),
        }
    }

    fn respond_to(&mut self, message: &Value) -> Option<String> {
        let id = message.get("id").cloned();
        let is_call = message["jsonrpc"] == VERSION
            && message["method"].is_string()
            && matches!(id, None | Some(Value::Null | Value::Number(_) | Value::String(_)))
            && message.as_object().is_some_and(|keys| keys.keys().all(|key| is_frame_key(key)));
        if !is_call {
            let shape =
                r#"a message has only `"jsonrpc":"2.0"`, a `method`, its `params`, and a string or number as `id`"#;
            return Some(Response::line(id.unwrap_or_default(), Err(Code::InvalidRequest.because(shape))));
        }
        let body = read_call(message).and_then(|call| self.call(call));
        // A notification gets no response, so the notices must wait for a later one.
        let id = id?;
        Some(Response::line(id, body.map(|body| Reply { body, notices: self.take_notices() })))
    }
}

/// The notification that carries `record` to a client, as one line without its end.
///
/// # Errors
/// If the record cannot be written as JSON.
pub fn audit_notification(record: &Record) -> serde_json::Result<String> {
    serde_json::to_string(&AuditNotification { jsonrpc: VERSION, method: "audit", params: record })
}

/// The JSON Schema of every message, in either direction.
#[cfg(feature = "schema")]
pub fn schema() -> schemars::Schema {
    /// One message to or from `hallpass serve`.
    #[derive(schemars::JsonSchema)]
    #[serde(untagged)]
    #[expect(dead_code, reason = "it only describes the messages")]
    enum Message {
        Call {
            jsonrpc: String,
            id: Option<Value>,
            #[serde(flatten)]
            call: Box<Call>,
        },
        Response(Response),
        Audit(AuditNotification<'static>),
    }

    schemars::schema_for!(Message)
}

impl Response {
    fn line(id: Value, result: Result<Reply, Failure>) -> String {
        let ending = result.map(Box::new).map_or_else(Ending::Error, Ending::Result);
        let response = Self { jsonrpc: VERSION, id, ending };
        // Only a result can fail to be written, if it has a path that is not UTF-8.
        serde_json::to_string(&response)
            .unwrap_or_else(|error| Self::line(response.id, Err(Code::Internal.because(error))))
    }
}

impl Code {
    pub(super) fn because(self, cause: impl fmt::Display) -> Failure {
        Failure { code: self as i32, message: cause.to_string() }
    }
}

impl From<AnswerError> for Failure {
    fn from(error: AnswerError) -> Self {
        let code = match error {
            AnswerError::Answered => Code::Closed,
            AnswerError::Changed => Code::Changed,
            AnswerError::Unconfirmed(_) => Code::Unconfirmed,
            AnswerError::Audit(_) | AnswerError::Storage(_) => Code::Internal,
            _ => Code::Unfit,
        };
        code.because(error)
    }
}

fn is_frame_key(key: &str) -> bool {
    matches!(key, "jsonrpc" | "id" | "method" | "params")
}

fn read_call(message: &Value) -> Result<Call, Failure> {
    Call::deserialize(message).or_else(|error| match Call::deserialize(json!({ "method": message["method"] })) {
        // An unknown method fails to read only because it has parameters.
        Ok(Call::Unknown) => Ok(Call::Unknown),
        _ => Err(Code::InvalidParams.because(error.to_string().replace(NO_ACTION, NEEDS_ACTION))),
    })
}

/// The id of a message that cannot be read as a whole, if it comes before the fault.
fn leading_id(text: &[u8]) -> Value {
    struct Finder<'v>(&'v mut Value);

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a message")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
            while let Some(key) = members.next_key::<String>()? {
                if key == "id" {
                    return members.next_value().map(|id| *self.0 = id);
                }
                members.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut id = Value::Null;
    _ = serde_json::Deserializer::from_slice(text).deserialize_map(Finder(&mut id));
    id
}
