//! A judgement as JSON.

use authorize::{Engine, Judgement, Mend, Reason, Verdict};
use grants::{Item, Rule};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub(super) struct Answer<'j> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<serde_json::Value>,
    decision: &'static str,
    reason: String,
    /// What must run in place of the command, if a step of it is confined.
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<&'j str>,
    /// What to tell the agent after that command has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'j str>,
    /// For an ask, whether no grant could avoid it.
    #[serde(skip_serializing_if = "Option::is_none")]
    forced: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    guarded: Option<bool>,
    /// The bytes of the command that decided it.
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<[usize; 2]>,
    steps: Steps<'j>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggest: Option<Vec<Item>>,
}

/// The steps are formatted one by one as they are written, because a command can have very many.
struct Steps<'j>(Option<&'j Judgement>);

struct Rulings<'j> {
    judgement: &'j Judgement,
    step: usize,
}

#[derive(Serialize)]
struct Step<'j> {
    command: Option<String>,
    folder: Option<String>,
    span: [usize; 2],
    decision: &'static str,
    findings: Rulings<'j>,
}

#[derive(Serialize)]
struct Ruling {
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<String>,
    decision: &'static str,
    reason: String,
}

impl<'j> Answer<'j> {
    pub(super) fn new(engine: &Engine, judgement: &'j Judgement, suggested: &[Rule]) -> Self {
        let verdict = judgement.verdict();
        let is_ask = matches!(verdict, Verdict::NotCovered | Verdict::Guarded | Verdict::Ask);
        let anchors = engine.settings().anchors();
        let deciding = judgement.deciding().filter(|finding| !matches!(finding.reason, Reason::ReadOnly));
        Self {
            id: None,
            decision: verdict.as_str(),
            reason: judgement.message(),
            command: judgement.mend().and_then(Mend::command),
            note: judgement.mend().map(|mend| &*mend.note),
            forced: is_ask.then_some(verdict == Verdict::Ask),
            guarded: is_ask.then_some(verdict == Verdict::Guarded),
            span: deciding.and_then(|finding| judgement.span_of(finding)).map(|span| [span.start(), span.end()]),
            steps: Steps(Some(judgement)),
            suggest: is_ask.then(|| suggested.iter().map(|rule| Item::from_rule(rule, &anchors)).collect()),
        }
    }

    /// The same answer, echoing the request's `id`.
    pub(super) fn with_id(self, id: Option<serde_json::Value>) -> Self {
        Self { id, ..self }
    }

    /// The answer to a request that cannot be read.
    pub(super) fn refusal(reason: String) -> Self {
        Self {
            id: None,
            decision: Verdict::Deny.as_str(),
            reason,
            command: None,
            note: None,
            forced: None,
            guarded: None,
            span: None,
            steps: Steps(None),
            suggest: None,
        }
    }
}

impl<'j> Step<'j> {
    fn new(judgement: &'j Judgement, index: usize) -> Self {
        let step = &judgement.steps()[index];
        Self {
            command: judgement.command_line(index),
            folder: step.folder.as_ref().map(ToString::to_string),
            span: [step.span.start(), step.span.end()],
            decision: judgement.verdict_on(index).as_str(),
            findings: Rulings { judgement, step: index },
        }
    }
}

impl Serialize for Steps<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let steps_of = |judgement| (0..Judgement::steps(judgement).len()).map(move |index| Step::new(judgement, index));
        serializer.collect_seq(self.0.into_iter().flat_map(steps_of))
    }
}

impl Serialize for Rulings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { judgement, step } = *self;
        serializer.collect_seq(judgement.findings_to_show(step).map(|finding| Ruling {
            effect: judgement.effect_of(finding).map(|effect| judgement.describe(effect)),
            decision: finding.reason.verdict().as_str(),
            reason: judgement.why(&finding.reason),
        }))
    }
}
