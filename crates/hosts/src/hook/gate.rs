//! What an agent can do with an answer at one of its hook events.

use serde_json::Value;

use super::{Answer, Payload};
use crate::Host;
use crate::tool::Intent;

/// One hook event of one agent, at which a call can be stopped. Claude Code's `PreToolUse` is an example.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub(crate) allowing: Allowing,
    pub(crate) asking: Asking,
    /// Builds the agent's JSON from a decision (`allow`, `ask` or `deny`) and its reason.
    pub(crate) format: fn(&str, &str) -> Value,
    /// Builds the agent's JSON from a tool's new input and a note for the model, if the agent can change a call here.
    pub(crate) mending: Option<Mending>,
    /// What to print for no opinion.
    pub(crate) no_opinion: &'static str,
}

/// Adds a tool's new input, and a note for the model, to an answer that is an allow or else `null`.
pub(crate) type Mending = fn(&mut Value, Value, String);

/// Which calls we may approve at a gate. An approval is safe only if the agent then does exactly what was judged.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Allowing {
    Never,
    When(fn(&Payload<'_>, &Intent) -> bool),
    Always,
}

/// What happens at a gate to a call that a person must agree to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Asking {
    /// The agent asks its user when we tell it to.
    Asks,
    /// The agent is about to ask anyway, so we give no opinion.
    Underway,
    /// The agent would ignore an ask, or let it overrule its own denial. So we deny the call, with advice.
    Cannot,
}

const ADVICE: &str = "This needs the user's approval, which cannot be asked for here. \
    Do it another way, or ask the user to";

impl Gate {
    /// The gate to answer at before the payload has been read. If the call really came from another of the agent's
    /// events, a denial in this format either counts there too, or leaves the call to a prompt.
    pub fn usual(host: Host) -> Self {
        // The caller may be a different agent, which would ignore an ask.
        Self { allowing: Allowing::Never, asking: Asking::Cannot, ..host.agent().protocol.main_gate() }
    }

    /// What to print, with exit status 0, when the call could not be judged. It never lets the call through unasked.
    pub fn failure(self, cause: &str) -> String {
        self.write(&self.ask(format!("could not judge this call: {}", authorize::Visible(cause)), None))
    }

    /// What to print for `answer`, with exit status 0.
    pub fn write(self, answer: &Answer) -> String {
        let (decision, reason) = match answer {
            Answer::NoOpinion => return self.no_opinion.to_owned(),
            Answer::Allow(reason) => ("allow", reason),
            Answer::Ask(reason) => ("ask", reason),
            Answer::Deny(reason) => ("deny", reason),
            Answer::Mended { input, note, allowance } => {
                // The call must not run as it came.
                let Some(mend) = self.mending else { return self.write(&Answer::Deny(note.clone())) };
                let allow = |reason| (self.format)("allow", &format!("Hallpass: {reason}"));
                let mut answer = allowance.as_ref().map_or(Value::Null, allow);
                mend(&mut answer, input.clone(), format!("Hallpass: {note}"));
                return answer.to_string() + "\n";
            }
        };
        (self.format)(decision, &format!("Hallpass: {reason}")).to_string() + "\n"
    }

    /// The answer for a call that a person must agree to. `number` is the one under which they can approve it later.
    pub(super) fn ask(self, reason: String, number: Option<u32>) -> Answer {
        match self.asking {
            Asking::Asks => Answer::Ask(reason),
            Asking::Underway => Answer::NoOpinion,
            Asking::Cannot => {
                let request = number.map_or_else(
                    || "do it or to change the rule".to_owned(),
                    |it| format!("run `hallpass review --once {it}` in their own terminal, then repeat this very call"),
                );
                Answer::Deny(format!("{}. {ADVICE} {request}.", reason.trim_end_matches('.')))
            }
        }
    }
}
