//! Hallpass's own question, inside an agent that lets a plug-in show one.
//!
//! The plug-in sends the call together with the agent's verdict, and gets one of four replies:
//!
//! | Reply | The plug-in then |
//! |---|---|
//! | `{}` | leaves the call to the agent's own dialog |
//! | `{"question": {"text", "labels", …}}` | shows it, and sends the call again with `answer: {question, picked}` |
//! | `{"verdict": {"decision", "reason"}}` | hands that to the agent |
//! | `{"rerun": {"input", "note"}}` | drops the call, makes it again with that input, and gives the model the note |
//!
//! A rerun [confines](authorize::Run::confine) a command. It comes only after the agent has judged the original, because
//! the agent's deny rules do not see through a launcher. The agent then asks about the new call too, and the plug-in
//! sends that with `approved`, the input that it was given.

use std::ffi::OsString;
use std::path::Path;

use authorize::{
    Action, AnswerError, Choice, ChoiceKind, Decision, Engine, Extent, FileOperation, Grant, Mend, Question,
    StoredQuestion,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Host;
use crate::hook::{Call, Payload, UnreadablePayload};
use crate::tool::mended_arguments;

/// One message from an agent's plug-in.
#[derive(Debug)]
pub struct Dialog {
    call: Call,
    /// Whether the agent would ask a person, and for no reason that is ours to leave alone.
    may_speak: bool,
    answer: Option<Answer>,
    /// Whether this is the very call that an earlier reply asked for.
    is_rerun: bool,
}

#[derive(Debug, Deserialize)]
struct Answer {
    question: Shown,
    /// A label, or the person's own words. `None` if the dialog was dismissed or could not be shown.
    picked: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Shown {
    text: String,
    labels: Vec<String>,
    stored: StoredQuestion,
}

impl Dialog {
    /// Reads a message. `variables` is as for [`Call::read`].
    ///
    /// # Errors
    /// As [`Call::read`].
    pub fn read(
        host: Host,
        message: &[u8],
        variables: Option<fn(&str) -> Option<OsString>>,
    ) -> Result<Self, UnreadablePayload> {
        let mut call = Call::read(host, message, variables)?;
        call.run.applies_mends = false;
        let payload = Payload::parse(message, variables).ok();
        let field = |name| payload.as_ref().and_then(|payload| payload.fields.get::<Value>(name).ok()?);
        call.run.confine = call.arguments.is_some() && call.requests.len() == 1;
        let is_rerun = field("approved").is_some_and(|approved| Some(approved) == field("tool_input"));
        let answer = payload.as_ref().and_then(|payload| payload.fields.get("answer").ok()?);
        // Only the agent's dialog shows the diff of an edit.
        let is_edit =
            |action: &Action| matches!(action, Action::File(FileOperation::Create(_) | FileOperation::Edit(_)));
        let may_speak = call.may_allow
            && !call.requests.iter().any(|request| is_edit(&request.action))
            && payload.is_some_and(|payload| host.agent().protocol.yields_its_question(&payload));
        Ok(Self { call, may_speak, answer, is_rerun })
    }

    /// The folder to open an engine in. `None` means that the reply is `{}` whatever the settings say.
    pub fn start_folder(&self) -> Option<&Path> {
        self.call.start_folder().filter(|_| self.may_speak)
    }

    /// The reply to the plug-in. An answer is applied first, so this may save a grant.
    ///
    /// # Errors
    /// If the question or the audit log cannot be written. The agent's own dialog should then be left to ask.
    pub fn reply(&self, engine: &mut Engine) -> Result<Value, AnswerError> {
        let markers = engine.settings().locations().questions_folder();
        if self.is_rerun {
            return Ok(verdict("allow", "it runs confined"));
        }
        if let Some(Answer { question, picked }) = &self.answer {
            let Some(picked) = picked else { return Ok(json!({})) };
            match self.apply(engine, question, picked, &markers) {
                // While the person thought, the call came to mean something else. It is asked afresh.
                Err(AnswerError::Changed) => {}
                applied => return applied,
            }
        }
        Ok(match engine.decide_batch(&self.call.requests, &self.call.run)? {
            Decision::Ask(question) => {
                let labels = menu(engine, &question).into_iter().map(|(label, _)| label).collect();
                json!({"question": Shown { text: text_of(&question), labels, stored: engine.store(&question, &markers)? }})
            }
            Decision::Deny(denial) => verdict("deny", denial.reason()),
            // Unless it is confined, the hook has allowed the call too, so the agent asks for a reason of its own.
            Decision::Allow(permit) => permit.mend(0).map_or(json!({}), |mend| self.rerun(mend)),
        })
    }

    fn rerun(&self, mend: &Mend) -> Value {
        let input = self.call.arguments.as_deref().and_then(|arguments| mended_arguments(arguments, &mend.action));
        input.map_or(json!({}), |input| json!({"rerun": {"input": input, "note": format!("Hallpass: {}", mend.note)}}))
    }

    fn apply(&self, engine: &mut Engine, shown: &Shown, picked: &str, markers: &Path) -> Result<Value, AnswerError> {
        let question = engine.restore(&shown.stored, markers)?;
        if !question.requests().eq(&self.call.requests) {
            return Err(AnswerError::Changed);
        }
        let choice = match menu(engine, &question).into_iter().find(|(label, _)| label == picked) {
            Some((_, choice)) => choice,
            None if shown.labels.iter().any(|label| label == picked) => return Err(AnswerError::Changed),
            None => Choice::Deny(picked.to_owned()),
        };
        Ok(match engine.answer(&question, &choice)? {
            Ok(permit) => permit.mend(0).map_or(verdict("allow", "the user allowed it"), |mend| self.rerun(mend)),
            Err(denial) => verdict("deny", denial.reason()),
        })
    }
}

/// The recommended choice first. A session's grant is left out, as each message is a process of its own.
fn menu(engine: &Engine, question: &Question) -> Vec<(String, Choice)> {
    let mut menu = Vec::new();
    for kind in question.choices() {
        match kind {
            ChoiceKind::Once | ChoiceKind::Narrow => menu.push((question.label(kind), question.choose(kind))),
            ChoiceKind::Deny => {
                menu.push(("No (or type what the agent should do instead)".to_owned(), question.choose(kind)));
            }
            ChoiceKind::Project => {
                menu.push((question.label(kind), question.choose(kind)));
                menu.extend(narrower(engine, question));
            }
            ChoiceKind::Session | ChoiceKind::Folder | ChoiceKind::Global => {}
        }
    }
    menu
}

/// The rung below the recommended one. A preset has none, as [`ChoiceKind::Narrow`] stands in for it.
fn narrower(engine: &Engine, question: &Question) -> Option<(String, Choice)> {
    let rules = engine.offers(question).into_iter().take_while(|offer| !offer.is_recommended).last()?.rules;
    let label = question.label_with(ChoiceKind::Narrow, &rules);
    Some((label, Choice::Grant(Grant { extent: Extent::Project, rules: Some(rules), is_confirmed: false })))
}

fn text_of(question: &Question) -> String {
    let rows = question
        .summaries()
        .iter()
        .flat_map(|summary| summary.lines.iter().cloned().chain([String::new()]).chain(summary.rows()));
    rows.chain(question.preset_notes()).chain([String::new(), "Allow this?".to_owned()]).collect::<Vec<_>>().join("\n")
}

fn verdict(decision: &str, reason: &str) -> Value {
    json!({"verdict": {"decision": decision, "reason": format!("Hallpass: {reason}")}})
}
