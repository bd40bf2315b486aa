//! The methods and their parameters.

use std::path::PathBuf;

use grants::Item;
use serde::Deserialize;

use crate::{DeclaredScope, Request, Run, StoredQuestion};

/// A method with its parameters. Unknown keys are refused, because ignoring a misspelt one could drop a limit.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "method", content = "params", rename_all = "snake_case")]
pub(super) enum Call {
    /// Decides one request.
    Decide(OneRequest),
    /// Decides requests that run together or not at all.
    DecideBatch(Requests),
    /// Decides requests that do not depend on each other.
    DecideEach(Requests),
    /// Applies a person's reply to a question.
    Answer(Answer),
    /// Applies a reply to each question of a group.
    AnswerEach(GroupAnswer),
    /// Lists narrower and wider rules that would allow what a question asks.
    Offers(OpenQuestion),
    /// Gives a question in a form that can be answered after a restart.
    Store(OpenQuestion),
    /// Forgets a question, or a group.
    Cancel(OpenQuestion),
    /// Forgets the answers and refusals of the turn.
    #[cfg_attr(feature = "schema", schemars(extend("required" = ["method"])))]
    NewTurn(Option<Nothing>),
    /// Starts a new run in another folder.
    StartIn(Folder),
    /// Gives the run for a child agent that changes only files which its parent declared.
    ChildRun(Child),
    /// Lists the rules that hold.
    #[cfg_attr(feature = "schema", schemars(extend("required" = ["method"])))]
    Rules(Option<Nothing>),
    /// Removes a saved or session rule.
    Revoke(Revocation),
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(super) struct OneRequest {
    #[serde(flatten)]
    pub(super) request: Request,
    #[serde(default)]
    pub(super) run: Run,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Requests {
    pub(super) requests: Vec<Request>,
    #[serde(default)]
    pub(super) run: Run,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Answer {
    pub(super) question: QuestionRef,
    /// The id of one of the question's choices.
    pub(super) choice: String,
    /// For a refusal, what to tell the agent.
    pub(super) message: Option<String>,
    /// For a grant, the rules to keep in place of the suggested ones.
    pub(super) rules: Option<Vec<Item>>,
    /// Whether the person has agreed to rules that allow every use of a program.
    #[serde(default)]
    pub(super) is_confirmed: bool,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "`question` must be an id, or the unchanged `stored` object")]
pub(super) enum QuestionRef {
    Id(String),
    Stored(StoredQuestion),
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct GroupAnswer {
    pub(super) group: String,
    /// One for each of the group's questions, in their order.
    pub(super) answers: Vec<Answer>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct OpenQuestion {
    pub(super) question: String,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Folder {
    /// An absolute path.
    pub(super) cwd: PathBuf,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Child {
    /// The parent's run.
    #[serde(default)]
    pub(super) run: Run,
    pub(super) name: String,
    #[serde(default)]
    pub(super) scope: DeclaredScope,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Revocation {
    /// A rule as `rules` or a permit's `kept` gives it.
    pub(super) rule: Item,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}
