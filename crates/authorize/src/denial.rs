//! Denials, and what the agent is told of them.

use grants::Timestamp;
use safety_tokens::{Issued, Token};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use crate::{Judgement, Reason};

/// The longest reason, in bytes.
const MAX_REASON_LEN: usize = 512;
const NO_REASON: &str = "The user declined this call. Do not retry it; ask how they would like to go on.";

/// Why a request must not run, in words for the agent.
#[derive(Clone, Debug, thiserror::Error, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "WrittenDenial"))]
#[serde(into = "WrittenDenial")]
#[error("{reason}")]
#[must_use]
pub struct Denial {
    by: DeniedBy,
    reason: String,
    pub(crate) should_wrap_up: bool,
    pub(crate) challenge: Option<Box<Challenge>>,
}

/// Who or what refused a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum DeniedBy {
    /// A person, at a prompt or by the scope that they declared.
    User,
    /// Plan mode.
    Mode,
    /// A protected or blocked path, a deny rule, a limit, or a missing confirmation token.
    Guard,
    /// The request needs a person's answer, and the run has nobody to ask.
    Unattended,
}

/// A denial as the result of a tool call, for a transcript. It serialises as one message with the role `tool`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "role", rename = "tool")]
pub struct ToolResult {
    /// A fresh UUIDv7.
    pub id: Uuid,
    /// When it was made. It is written in UTC, to the millisecond.
    #[serde(serialize_with = "crate::audit::millisecond_time")]
    pub time: Timestamp,
    /// The call that was denied.
    pub tool_call_id: String,
    /// The [envelope](Denial::envelope).
    pub content: String,
}

/// The token and preview that a risky call gets back when it is first tried.
#[derive(Clone, Debug)]
pub(crate) struct Challenge {
    pub(crate) issued: Issued,
    pub(crate) preview: Option<Value>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Envelope {
    denied_by: DeniedBy,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    confirm_token: Option<Token>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<Value>,
}

/// A denial as a host gets it.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct WrittenDenial {
    #[serde(flatten)]
    contents: Envelope,
    /// The text to give the agent as the result of its call.
    envelope: String,
    /// Whether the agent may go on with its turn.
    is_recoverable: bool,
    /// Whether an unattended agent keeps repeating the request.
    should_wrap_up: bool,
}

impl From<Denial> for WrittenDenial {
    fn from(denial: Denial) -> Self {
        Self {
            contents: denial.contents(),
            envelope: denial.envelope(),
            is_recoverable: denial.is_recoverable(),
            should_wrap_up: denial.should_wrap_up,
        }
    }
}

impl Denial {
    /// A denial whose reason is trimmed and at most 512 bytes long. An empty one becomes a fixed sentence.
    pub fn new(by: DeniedBy, reason: &str) -> Self {
        let reason = Some(reason.trim_ascii()).filter(|reason| !reason.is_empty()).unwrap_or(NO_REASON);
        let reason = reason[..reason.floor_char_boundary(MAX_REASON_LEN)].to_owned();
        Self { by, reason, should_wrap_up: false, challenge: None }
    }

    /// Who or what refused.
    pub fn by(&self) -> DeniedBy {
        self.by
    }

    /// Why, and what the agent can do instead.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Whether the agent may go on with its turn. If not, the turn ends and the user speaks next.
    pub fn is_recoverable(&self) -> bool {
        self.by.is_recoverable()
    }

    /// Whether an unattended agent keeps repeating this request. Give it one last round, with no tools, to answer.
    pub fn should_wrap_up(&self) -> bool {
        self.should_wrap_up
    }

    /// The token with which a risky call can be confirmed, if that is all it lacks.
    pub fn issued(&self) -> Option<&Issued> {
        self.challenge.as_ref().map(|challenge| &challenge.issued)
    }

    /// The compact JSON for the agent: `denied_by`, `reason`, and for a risky call `confirm_token` and `preview`.
    #[expect(clippy::missing_panics_doc, reason = "strings and JSON values always serialise")]
    pub fn envelope(&self) -> String {
        serde_json::to_string(&self.contents()).expect("an envelope is plain JSON")
    }

    /// The envelope as the result of the tool call with this id.
    pub fn tool_result(&self, tool_call_id: impl Into<String>) -> ToolResult {
        ToolResult {
            id: Uuid::now_v7(),
            time: Timestamp::now(),
            tool_call_id: tool_call_id.into(),
            content: self.envelope(),
        }
    }

    fn contents(&self) -> Envelope {
        Envelope {
            denied_by: self.by,
            reason: self.reason.clone(),
            confirm_token: self.issued().map(|issued| issued.token.clone()),
            preview: self.challenge.as_ref().and_then(|challenge| challenge.preview.clone()),
        }
    }

    /// The denial for what `judgement` found, with `advice` after it.
    pub(crate) fn of_judgement(by: DeniedBy, judgement: &Judgement, advice: &str) -> Self {
        let message = judgement.message() + advice;
        if message.len() <= MAX_REASON_LEN {
            return Self::new(by, &message);
        }
        // The advice is at the end of the text, so a long reason is cut in the middle.
        let half = (MAX_REASON_LEN - '…'.len_utf8()) / 2;
        let (end, start) = (message.floor_char_boundary(half), message.ceil_char_boundary(message.len() - half));
        Self::new(by, &format!("{}…{}", &message[..end], &message[start..]))
    }
}

impl DeniedBy {
    /// Whether the agent may go on with its turn.
    pub fn is_recoverable(self) -> bool {
        self != Self::User
    }

    /// Reads who refused from an envelope in a transcript. Returns `None` if it is malformed or has no reason.
    pub fn of_envelope(envelope: &str) -> Option<Self> {
        let envelope: Envelope = serde_json::from_str(envelope).ok()?;
        (!envelope.reason.trim_ascii().is_empty()).then_some(envelope.denied_by)
    }

    pub(crate) fn of_reason(reason: &Reason, is_attended: bool) -> Self {
        match reason {
            Reason::PlanMode => Self::Mode,
            Reason::OutsideScope if is_attended => Self::User,
            Reason::OutsideScope => Self::Unattended,
            _ => Self::Guard,
        }
    }
}
