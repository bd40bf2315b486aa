//! Risky tool calls: a preview and a token first, then one confirmed call.

use std::time::Duration;

use safety_tokens::{Confirmed, Digest, EncodeError, Payload, RedeemError, Token};
use serde_json::Value;

use super::{Case, Standing};
use crate::denial::Challenge;
use crate::request::Confirmation;
use crate::{Action, Denial, DeniedBy, Engine, Request, Run, ToolCall};

/// How long a token that came back in time waits for a person's answer.
const TIME_TO_ANSWER: Duration = Duration::from_hours(7 * 24);

impl Engine {
    /// Denies the first risky call whose token is missing or bad, so that nobody is asked about a call that cannot run.
    pub(super) fn check_tokens(&self, cases: &mut [Case], run: &Run) {
        for check in [Self::challenge, Self::hold] {
            let first = cases.iter_mut().find_map(|case| Some((check(self, case, run).err()?, case)));
            if let Some((denial, case)) = first {
                case.standing = refused(denial);
                return;
            }
        }
    }

    /// Spends the token of a risky call that is otherwise allowed.
    pub(super) fn redeem(&self, case: &Case, run: &Run) -> Result<Option<Confirmed>, Denial> {
        present(case, run, |token, payload| self.tokens().redeem(token, payload))
    }

    /// Gives a restored call a new token, in place of the one that was spent when its question was stored.
    pub(super) fn renew(&self, case: &mut Case, run: &Run) -> Result<(), Denial> {
        let Some(call) = needs_our_token(&case.request) else { return Ok(()) };
        let challenge = self.issue(call, &workspace(case, run))?;
        if let (Action::Tool(call), Some(issued)) = (&mut case.request.action, challenge.issued()) {
            call.arguments[ToolCall::TOKEN] = serde_json::json!(issued.token);
        }
        self.hold(case, run)
    }

    /// If a risky call has no token or is a dry run, denies it with a new token for the next try.
    fn challenge(&self, case: &Case, run: &Run) -> Result<(), Denial> {
        let is_dry_run =
            |call: &ToolCall| !matches!(call.arguments[ToolCall::DRY_RUN], Value::Null | Value::Bool(false));
        match needs_our_token(&case.request).filter(|call| call.token().is_none() || is_dry_run(call)) {
            Some(call) => Err(self.issue(call, &workspace(case, run))?),
            None => Ok(()),
        }
    }

    /// Checks the token of a risky call, and keeps it from expiring while a person thinks.
    fn hold(&self, case: &Case, run: &Run) -> Result<(), Denial> {
        present(case, run, |token, payload| self.tokens().extend(token, payload, TIME_TO_ANSWER)).map(drop)
    }

    fn issue(&self, call: &ToolCall, workspace: &str) -> Result<Denial, Denial> {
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

fn needs_our_token(request: &Request) -> Option<&ToolCall> {
    risky_call(request).filter(|call| call.confirmation() == Confirmation::EngineToken)
}

/// Gives `check` the token of a call that needs one of ours, with the payload that it must confirm.
fn present<T>(
    case: &Case,
    run: &Run,
    check: impl FnOnce(&Token, &Payload<'_>) -> Result<T, RedeemError>,
) -> Result<Option<T>, Denial> {
    let Some(call) = needs_our_token(&case.request) else { return Ok(None) };
    let (workspace, class) = (workspace(case, run), call.risk.class());
    let payload = payload(call, &workspace, &class).map_err(guard)?;
    check(&Token::from(call.token().unwrap_or_default()), &payload).map(Some).map_err(guard)
}

pub(super) fn refused(denial: Denial) -> Standing {
    Standing::Denied(denial, "token")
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
