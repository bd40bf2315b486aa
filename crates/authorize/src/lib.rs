#![doc = include_str!("../README.md")]

mod arguments;
mod audit;
mod decide;
mod decision;
mod denial;
mod engine;
mod explain;
mod harm;
mod judge;
mod judgement;
mod lift;
mod mend;
mod question;
mod read_limits;
mod reason;
mod request;
pub mod rpc;
mod run;
mod suggest;
mod summary;
mod visible;

pub use arguments::PathUse;
pub use audit::{AuditError, AuditEvent, JsonLines, Record, RevokeError, RuleRecord, Sink};
pub use decide::{Attempt, Backlog, BacklogItem, Obstacle, StoredQuestion};
pub use decision::{Decision, Outcome, Permit, PermitBasis};
pub use denial::{Denial, DeniedBy, ToolResult};
pub use engine::{Engine, OpenError};
pub use grants::GuardKind;
pub use harm::Harm;
pub use judge::TreeCache;
pub use judgement::{Finding, Judgement, Verdict};
pub use mend::{Advice, Mend};
pub use question::{AnswerError, Choice, ChoiceKind, Extent, Grant, Group, Offer, Question};
pub use read_limits::{LimitsError, ReadLimits, ReadablePaths};
pub use reason::{CoverageGap, Reason, SandboxException};
pub use request::{Action, AmbiguousMcpName, Request, ToolCall};
pub use run::{DeclaredScope, Mode, Run, WiderScope};
pub use summary::{Summary, SummaryWarning};
pub use visible::Visible;

// The types of other crates that this API mentions, so that a host needs to depend on this crate alone. They are
// exported by name, because the rest of those crates is no part of what this one promises.
pub use effects::{
    Access, Dialect, Effect, EffectKind, ExceededLimit, FileOperation, Inherited, PathAccess, PathTarget, Step,
};
pub use grants::{
    Allowances, AuditLevel, Document, GlobalOptions, KeptRule, Layer, Locations, LocationsError, Notice, NoticeKind,
    Rule, RuleAction, RuleSet, RuleSource, SaveError, SaveFailure, Scope, Settings, SettingsProblem, Storage,
    Timestamp, TrustReview,
};
pub use pathscope::{FinalLink, Project, ProtectedHit, Resolution, ResolveError, ResolvedPath};
pub use programs::{Danger, ProgramClass};
pub use safety_tokens::{Annotations, Confirmed, Issued, Risk, Token, TokenStore};
pub use serde_json;
pub use shellwords::{Error as ParseError, ErrorKind as ParseErrorKind, Span};
pub use subjects::{Subject, WebHost};
pub use uuid::Uuid;
