//! What is recorded of an event.

use grants::{AuditLevel, Rule, RuleAction, SaveFailure, Timestamp};
use serde::{Deserialize, Serialize, Serializer};
use uuid::Uuid;

use super::redact;
use crate::{Judgement, Mode, Request, Run};

/// The most programs, and the most rules, that one record lists.
const MAX_LISTED: usize = 16;

/// One event. Unless the settings say `audit: full` it holds no argument text, and it never holds a known secret.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Record {
    /// The version of the format, so far 1. New fields and events do not change it.
    pub version: u32,
    /// A UUIDv7.
    pub id: Uuid,
    /// When it happened. It is written in UTC, to the millisecond.
    #[serde(serialize_with = "millisecond_time")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub time: Timestamp,
    /// What happened.
    pub event: AuditEvent,
    /// `allow`, `ask` or `deny`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<String>,
    /// What a hook told its agent: `allow`, `ask`, `deny` or `no_opinion`. It differs from the verdict where the agent
    /// cannot act on that. For example, an agent that cannot ask its user is told `deny`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub told: Option<String>,
    /// Whether the request was [mended](crate::Mend). The other fields are then about the mended request.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mended: bool,
    /// Why: the [name](crate::Reason::name) of a reason, of an answer, or `turn_cache`, `unattended` or `token`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ground: Option<String>,
    /// `shell`, or the name of the tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// The first programs of a command, each with its known subcommands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<String>,
    /// The SHA-256 of the request's text. There is none if that holds a secret, which could be guessed from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    /// The folder that the request starts in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The run's mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// The child agent that made the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub child: Option<String>,
    /// The rules that decided, were granted, were not saved, or were revoked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleRecord>,
    /// The step at which a save failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<SaveFailure>,
    /// The [audit suffix](safety_tokens::AuditSuffix) of the confirmation token that was issued or spent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// Under `audit: full`, the request's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// Under `audit: full`, the reason in words. For a failed save it is the cause, and is always present.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// The kinds of [`Record`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AuditEvent {
    /// A request got its verdict with no question.
    Matched,
    /// A question was handed to the host.
    Shown,
    /// A question was answered.
    Decided,
    /// A grant could not be saved, and holds only in memory.
    SaveFailed,
    /// A rule was removed.
    Revoked,
    /// An event of a later release.
    #[default]
    #[serde(other)]
    Unknown,
}

/// A rule, as a [`Record`] names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RuleRecord {
    /// What it does.
    pub effect: RuleAction,
    /// What it is about. In a summary, `…` stands for its arguments.
    pub subject: String,
    /// Where it is written.
    pub source: String,
    /// Under `audit: full`, where it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
}

impl Record {
    /// The version of the format that this release writes and reads.
    pub(crate) const VERSION: u32 = 1;

    pub(crate) fn new(event: AuditEvent) -> Self {
        Self { version: Self::VERSION, id: Uuid::now_v7(), time: Timestamp::now(), event, ..Self::default() }
    }

    pub(crate) fn of_request(
        event: AuditEvent,
        request: &Request,
        run: &Run,
        judgement: &Judgement,
        detail: AuditLevel,
    ) -> Self {
        let mended = judgement.mend.as_ref().map(|mend| Request { action: mend.action.clone(), ..request.clone() });
        let request = mended.as_ref().unwrap_or(request);
        let verdict = judgement.verdict();
        let deciding = judgement.findings().iter().filter(|finding| finding.reason.verdict() == verdict);
        let invocations = judgement.steps().iter().filter_map(|step| step.invocation.as_ref());
        let text = redact::text(request, judgement);
        let hash = text.as_deref().map(|text| subjects::ArgumentHash::of(text).to_string());
        let text = text.filter(|_| detail == AuditLevel::Full);
        Self {
            verdict: Some(verdict.as_str().to_owned()),
            ground: Some(judgement.deciding().map_or("read_only", |finding| finding.reason.name()).to_owned()),
            tool: Some(redact::name(request.action.name())),
            programs: first_distinct(invocations.map(|invocation| redact::program(invocation.words()).0), MAX_LISTED),
            hash,
            mended: mended.is_some(),
            folder: judgement.cwd().map(ToString::to_string),
            mode: Some(run.mode),
            child: run.child.clone(),
            rules: RuleRecord::list(deciding.filter_map(|finding| finding.reason.rule()), detail),
            message: text.as_ref().map(|_| judgement.message()).filter(|message| !subjects::text_holds_secret(message)),
            request: text,
            ..Self::new(event)
        }
    }
}

impl RuleRecord {
    pub(crate) fn new(rule: &Rule, detail: AuditLevel) -> Self {
        let is_full = detail == AuditLevel::Full && !rule.subject.holds_secret();
        let subject = match &rule.host {
            _ if !is_full => redact::subject(&rule.subject),
            Some(host) => format!("{} {host}", rule.subject),
            None => rule.subject.to_string(),
        };
        let scope =
            is_full.then(|| rule.scope.path().map_or_else(|| "*".to_owned(), |path| path.display().to_string()));
        Self { effect: rule.effect, subject, source: rule.source.to_string(), scope }
    }

    pub(crate) fn list<'r>(rules: impl Iterator<Item = &'r Rule>, detail: AuditLevel) -> Vec<Self> {
        first_distinct(rules, MAX_LISTED).into_iter().map(|rule| Self::new(rule, detail)).collect()
    }
}

pub(crate) fn millisecond_time<S: Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.3}"))
}

pub(crate) fn first_distinct<T: PartialEq>(items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if distinct.len() == most {
            break;
        }
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}
