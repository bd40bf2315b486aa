//! Risky tool calls: a preview and a token first, then one confirmed call.

use safety_tokens::{Confirmed, Digest, EncodeError, Payload, Token};
use serde_json::Value;

use super::{Case, Standing};
use crate::denial::Challenge;
use crate::{Action, Denial, DeniedBy, Engine, Request, Run, ToolCall};

impl Engine {
    /// If a risky call has no token or is a dry run, denies it with a new token for the next try. Returns whether it
    /// did.
    pub(super) fn challenge(&self, case: &mut Case, run: &Run) -> bool {
        let is_dry_run =
            |call: &ToolCall| call.arguments.get("dry_run").is_some_and(|flag| flag != false && !flag.is_null());
        let Some(call) = risky_call(&case.request).filter(|call| token(call).is_none() || is_dry_run(call)) else {
            return false;
        };
        case.standing = refused(self.issue(call, &workspace(case, run)).unwrap_or_else(|denial| denial));
        true
    }

    /// Spends the token of a risky call that is otherwise allowed.
    pub(super) fn redeem(&self, case: &Case, run: &Run) -> Result<Option<Confirmed>, Denial> {
        let Some(call) = risky_call(&case.request) else { return Ok(None) };
        let (workspace, class) = (workspace(case, run), call.risk.class());
        let payload = payload(call, &workspace, &class).map_err(guard)?;
        self.tokens().redeem(&Token::from(token(call).unwrap_or_default()), &payload).map(Some).map_err(guard)
    }

    fn issue(&self, call: &ToolCall, workspace: &str) -> Result<Denial, Denial> {
        if call.risk.requirement().needs_dry_run() && call.preview.is_none() {
            return Err(guard("this call needs a preview, and the tool gave none; ask the user to do it"));
        }
        if !call.arguments.is_object() && !call.arguments.is_null() {
            return Err(guard("this call needs a confirmation token, so its arguments must be an object"));
        }
        let issued =
            self.tokens().issue(&payload(call, workspace, &call.risk.class()).map_err(guard)?).map_err(guard)?;
        let mut denial = guard(
            "nothing was done, as this call must be confirmed; review it, then repeat it with the same arguments \
             and this confirm_token, and without dry_run",
        );
        denial.challenge = Some(Box::new(Challenge { issued, preview: call.preview.clone() }));
        Ok(denial)
    }
}

pub(super) fn risky_call(request: &Request) -> Option<&ToolCall> {
    match &request.action {
        Action::Tool(call) if call.risk.requirement().needs_confirmation() => Some(call),
        _ => None,
    }
}

pub(super) fn refused(denial: Denial) -> Standing {
    Standing::Denied(denial, "token")
}

fn token(call: &ToolCall) -> Option<&str> {
    call.arguments.get(ToolCall::TOKEN).and_then(Value::as_str).filter(|token| !token.is_empty())
}

/// A token is good in one folder, for one agent.
fn workspace(case: &Case, run: &Run) -> String {
    format!("{:?}", (case.judgement.cwd(), &run.child))
}

fn payload<'a>(call: &'a ToolCall, workspace: &'a str, risk_class: &'a str) -> Result<Payload<'a>, EncodeError> {
    // A call without arguments is confirmed with an object that holds only the token, so both must hash alike.
    let none = Value::Object(serde_json::Map::new());
    let arguments = Digest::of_arguments(if call.arguments.is_null() { &none } else { &call.arguments })?;
    Ok(Payload { tool: &call.name, workspace, risk_class, arguments, preview: Digest::of(&call.preview)? })
}

fn guard(reason: impl std::fmt::Display) -> Denial {
    Denial::new(DeniedBy::Guard, &reason.to_string())
}
