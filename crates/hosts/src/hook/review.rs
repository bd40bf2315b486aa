//! Keeping the calls that are not allowed for `hallpass review`, and honouring what a person approved there.

use authorize::{Action, Attempt, Engine, Judgement, Mode, Request, Verdict};
use serde_json::Value;

use super::{Asking, Call, Payload};
use crate::tool::Intent;

/// What an approval depends on, besides a call's requests.
#[derive(Debug, Default)]
pub(super) struct Particulars {
    /// The arguments of a tool other than the shell, because a request names the file of an edit but not its text. A
    /// shell tool's arguments have a description, which the model words anew each time.
    input: Option<String>,
    is_partial: bool,
    session: Option<String>,
    /// Whether the agent only wants to know the answer, and will not run the call.
    is_rehearsal: bool,
}

/// What `hallpass review` has to do with a call.
#[derive(Clone, Copy)]
pub(super) enum Review {
    /// A person has approved it.
    Approved,
    /// A person can approve it under this number.
    Approvable(u32),
    /// It needs no approval, or cannot get one.
    Unconcerned,
}

impl Particulars {
    pub(super) fn of(payload: &Payload<'_>, intent: &Intent) -> Self {
        let is_shell = intent.actions.iter().all(|action| matches!(action, Action::Shell(_)));
        let input = payload.fields.raw("toolArgs").or(payload.fields.raw("tool_input")).filter(|_| !is_shell);
        Self {
            input: input.map(|input| input.get().to_owned()),
            is_partial: intent.is_partial,
            session: payload.text("session_id").or_else(|_| payload.text("sessionId")).ok(),
            is_rehearsal: matches!(payload.fields.get("review_only"), Ok(Some(true))),
        }
    }

    /// The same text for the same call, however its JSON is laid out.
    fn details(&self) -> String {
        let input = self.input.as_deref().unwrap_or_default();
        let normal = serde_json::from_str::<Value>(input).map(|mut value| {
            value.sort_all_objects();
            value.to_string()
        });
        format!("{} {}", self.is_partial, normal.as_deref().unwrap_or(input))
    }
}

impl Call {
    /// Spends the call's approval if it has one, and otherwise adds the call to the backlog. `verdict` is the strictest
    /// of `judged`.
    pub(super) fn review(&self, engine: &Engine, judged: &[(&Request, Judgement)], verdict: Verdict) -> Review {
        // An agent that is about to ask has shown us the call at an earlier gate. In plan mode, no grant would help.
        let is_passed_over = verdict == Verdict::Allow
            || matches!(self.gate.asking, Asking::Underway)
            || (verdict == Verdict::NotCovered && self.run.mode == Mode::Plan);
        let Some(backlog) = (!is_passed_over).then(|| engine.backlog()).flatten() else { return Review::Unconcerned };
        let is_question = matches!(verdict, Verdict::Guarded | Verdict::Ask);
        let details = if is_question { self.particulars.details() } else { String::new() };
        let attempt = Attempt { judged, run: &self.run, details: &details, salt: self.particulars.session.as_deref() };
        if self.particulars.is_rehearsal {
            if backlog.is_approved(&attempt) {
                return Review::Approved;
            }
        } else if backlog.spend_approval(&attempt) {
            return Review::Approved;
        }
        // The answer stands even if the call cannot be kept. `hallpass doctor` reports a folder that cannot be written.
        backlog.add(&attempt).ok().flatten().map_or(Review::Unconcerned, Review::Approvable)
    }
}
