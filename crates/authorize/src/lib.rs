#![doc = include_str!("../README.md")]

mod audit;
mod decide;
mod decision;
mod denial;
mod engine;
mod explain;
mod judge;
mod judgement;
mod question;
mod reason;
mod request;
mod run;
mod suggest;
mod summary;
mod visible;

pub use audit::{AuditError, Event, JsonLines, Record, RevokeError, RuleRecord, Sink};
pub use decision::{Decision, Outcome, Permit, PermitBasis};
pub use denial::{Denial, DeniedBy, ToolResult};
pub use effects::{Dialect, FileOperation, Inherited};
pub use engine::{Engine, OpenError};
pub use grants::{Document, KeptRule, Locations, Notice, Rule, RuleSet, Scope, Settings};
pub use judgement::{Finding, Judgement, Verdict};
pub use pathscope::{Project, ResolvedPath};
pub use programs::{Danger, ProgramClass};
pub use question::{AnswerError, Choice, Extent, Grant, Group, Offer, Question};
pub use reason::{CoverageGap, Reason, SandboxException};
pub use request::{Action, AmbiguousMcpName, Request, ToolCall};
pub use run::{DeclaredScope, Mode, Run, WiderScope};
pub use safety_tokens::{Risk, TokenStore};
pub use subjects::{Subject, WebHost};
pub use summary::{Summary, Warning};
pub use visible::Visible;

// The crates whose other types the API mentions, so that a host needs to depend on this one alone.
pub use {effects, grants, pathscope, programs, safety_tokens, serde_json, shellwords, subjects, uuid};
