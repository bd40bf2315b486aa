//! The results of the methods.

use grants::{Layer, Rule};
use serde::Serialize;

use crate::{ChoiceKind, Denial, Offer, Outcome, Permit, Question, Run, StoredQuestion, Summary};

/// The result of a call.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Reply {
    #[serde(flatten)]
    pub(super) body: Body,
    /// What the user has yet to be told about the settings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) notices: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(super) enum Body {
    /// Of `decide`, `decide_batch` and `answer`.
    Decision(Decision),
    /// Of `decide_each`.
    Group { group: String, questions: Vec<Prompt> },
    /// Of `answer_each`, with one outcome for each request.
    Outcomes { outcomes: Vec<Decision> },
    /// Of `offers`, from the narrowest to the widest.
    Offers { offers: Vec<Offer> },
    /// Of `store`.
    Stored { stored: StoredQuestion },
    /// Of `child_run`.
    Run { run: Run },
    /// Of `rules`.
    Rules { rules: Vec<ListedRule> },
    /// Of `revoke`: whether there was such a rule.
    Revoked { revoked: bool },
    /// Of `cancel`, `new_turn` and `start_in`.
    Done { done: bool },
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "decision", rename_all = "snake_case")]
pub(super) enum Decision {
    Allow(Permit),
    Deny(Denial),
    Ask { question: Prompt },
}

/// A question, as a host shows it.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Prompt {
    /// It holds only in the process that gave it.
    id: String,
    /// The whole text to show above the choices.
    text: String,
    summaries: Vec<Summary>,
    /// The first is the recommended one.
    choices: Vec<LabelledChoice>,
    /// The rules that a choice to grant keeps.
    suggest: Vec<Rule>,
    /// Whether no grant could avoid the question.
    forced: bool,
    /// Whether the request would lose something for good, or show a secret.
    guarded: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct LabelledChoice {
    id: String,
    kind: ChoiceKind,
    label: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct ListedRule {
    pub(super) rule: Rule,
    pub(super) layer: Layer,
}

impl Prompt {
    pub(super) fn new(id: String, question: &Question) -> Self {
        let labelled = |(index, kind): (usize, ChoiceKind)| LabelledChoice {
            id: choice_id(index),
            kind,
            label: question.label(kind),
        };
        let rows = |summary: &Summary| summary.lines.clone().into_iter().chain(summary.rows());
        Self {
            id,
            text: question
                .summaries()
                .iter()
                .flat_map(rows)
                .chain(question.preset_notes())
                .collect::<Vec<_>>()
                .join("\n"),
            summaries: question.summaries().to_vec(),
            choices: question.choices().into_iter().enumerate().map(labelled).collect(),
            suggest: question.suggested().to_vec(),
            forced: question.is_forced(),
            guarded: question.is_guarded(),
        }
    }
}

/// The id of the choice at this place in a question's list.
pub(super) fn choice_id(index: usize) -> String {
    format!("c{}", index + 1)
}

impl From<Outcome> for Decision {
    fn from(outcome: Outcome) -> Self {
        outcome.map_or_else(Self::Deny, Self::Allow)
    }
}
