//! Questions for a person, and the replies to them.

use grants::Rule;
use programs::ProgramClass;
use serde::{Deserialize, Serialize};

use crate::decide::{Case, Standing, Ticket};
use crate::{AuditError, Denial, Request, Run, Summary, Verdict};

/// What a person has to decide. Dropping it cancels it: nothing is allowed, stored or spent.
///
/// It takes one answer, whichever clone of it is answered and by whichever engine.
#[derive(Clone, Debug)]
#[must_use]
pub struct Question {
    pub(crate) cases: Vec<Case>,
    pub(crate) run: Run,
    pub(crate) turn: u64,
    pub(crate) summaries: Vec<Summary>,
    pub(crate) suggested: Vec<Rule>,
    /// The suggestion with narrow rules in place of its presets.
    pub(crate) narrow: Vec<Rule>,
    pub(crate) ticket: Ticket,
}

/// Independent requests, each with its own outcome. None may run before [`answer_each`](crate::Engine::answer_each).
#[derive(Clone, Debug)]
#[must_use]
pub struct Group {
    pub(crate) members: Vec<Result<Question, Denial>>,
}

/// A person's reply to a [`Question`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Allow this very request.
    Once,
    /// Refuse it, with a message for the agent, which may be empty.
    Deny(String),
    /// Allow it, and others like it.
    Grant(Grant),
}

/// One of the usual [choices](Question::choices). [`Question::choose`] makes a [`Choice`] of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ChoiceKind {
    /// Allow this very request.
    Once,
    /// Grant the suggestion until the engine ends.
    Session,
    /// Save the suggestion for the folder that the request works in.
    Folder,
    /// Save the suggestion for the project.
    Project,
    /// Save narrow rules for the project, in place of the presets in the suggestion.
    Narrow,
    /// Save the suggestion for every project.
    Global,
    /// Refuse the request.
    Deny,
}

/// The rules that a person accepts, and where and for how long they hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grant {
    /// Where and for how long the rules hold.
    pub extent: Extent,
    /// The rules of an [`Offer`] or the person's own, or `None` for the [suggested](Question::suggested) ones. Those
    /// that the request does not need are left out.
    pub rules: Option<Vec<Rule>>,
    /// Whether the person has agreed to the offer's [confirmation](Offer::confirmation).
    pub is_confirmed: bool,
}

/// Where and for how long a [`Grant`] holds. A rule about files always keeps its own path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// In the project, until the engine is dropped.
    Session,
    /// In the folder that the request works in and below, for good.
    Folder,
    /// In the project, for good. Outside one it is as `Folder`.
    Project,
    /// In every project, for good.
    Global,
}

/// One choice of how widely to grant, such as `cargo test :*` or `cargo :*`. Its rules together allow the request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Offer {
    /// The rules.
    pub rules: Vec<Rule>,
    /// Whether these are the suggested ones.
    pub is_recommended: bool,
    /// If the rules allow every use of a program, the kind of program. The person must then confirm the grant.
    pub confirmation: Option<ProgramClass>,
}

/// Why a reply was not applied. Except after `Audit`, nothing has changed, and an open question can still be answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnswerError {
    /// The question is forced, or has no suggested grant.
    #[error("this request can only be allowed once, or denied")]
    OnlyOnce,
    /// The rules would not allow the request.
    #[error("that grant does not cover the request; choose another")]
    NotCovering,
    /// A rule allows every use of a program, and the person has not confirmed that.
    #[error("that grant covers every use of a program, and must be confirmed")]
    Unconfirmed(ProgramClass),
    /// A rule holds a secret.
    #[error("that grant would store a secret; allow the request once instead")]
    HoldsSecret,
    /// A rule would hold in home or a folder above it.
    #[error("that grant would reach as far as the home folder; choose a narrower one")]
    TooWide,
    /// The request is no longer what the person was shown. Decide it afresh.
    #[error("the files or the settings have changed since the question was asked; ask again")]
    Changed,
    /// The question, or one of the group's, already has its answer. A stored question that was altered counts as this.
    #[error("this question has been answered, withdrawn or altered; decide the request afresh")]
    Answered,
    /// The question was stored before.
    #[error("this question has already been stored; answer that copy")]
    AlreadyStored,
    /// The file that marks a stored question as open cannot be used.
    #[error("cannot keep track of the stored question: {0}")]
    Storage(std::io::Error),
    /// A group needs one choice for each of its questions.
    #[error("{given} choices were given for {asked} questions")]
    Count {
        /// The number of questions.
        asked: usize,
        /// The number of choices.
        given: usize,
    },
    /// The sink failed, so the request must not run.
    #[error(transparent)]
    Audit(#[from] AuditError),
}

impl Question {
    /// What to show: a summary of each request that needs the answer.
    pub fn summaries(&self) -> &[Summary] {
        &self.summaries
    }

    /// All the requests that an answer lets run, also those that needed no question.
    pub fn requests(&self) -> impl Iterator<Item = &Request> {
        self.cases.iter().map(|case| &case.request)
    }

    /// The run that asks.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Whether a person must be asked each time, so that the only choices are once and deny.
    pub fn is_forced(&self) -> bool {
        self.open().any(|case| case.judgement.verdict() == Verdict::Ask)
    }

    /// Whether a request would lose something for good, or show a secret.
    pub fn is_guarded(&self) -> bool {
        self.open().any(|case| case.judgement.verdict() == Verdict::Guarded)
    }

    /// The rules that Hallpass suggests granting. If there are none, offer only "once" and "deny".
    pub fn suggested(&self) -> &[Rule] {
        &self.suggested
    }

    pub(crate) fn open(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| matches!(case.standing, Standing::Open))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.open().next().is_some()
    }
}

impl Group {
    /// The questions, in order. Each summary has the [index](Summary::index) of its request.
    pub fn questions(&self) -> impl Iterator<Item = &Question> {
        self.members.iter().flatten().filter(|question| question.is_open())
    }
}

impl Choice {
    /// Accepts the suggested grants.
    pub fn grant(extent: Extent) -> Self {
        Self::Grant(Grant { extent, rules: None, is_confirmed: false })
    }
}
