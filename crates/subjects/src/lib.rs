#![doc = include_str!("../README.md")]

mod broad;
mod chain;
mod compound;
mod environment;
mod error;
mod host;
mod invocation;
mod ladder;
mod literal;
mod names;
mod outline;
mod pattern;
mod piece;
mod preset;
mod redirection;
mod route;
mod secret;
mod subject;
mod tool;

pub use broad::{Candidate, HiddenScript, MatchCertainty, PushFacts, Respelling, Sequence, StepFacts};
pub use compound::{Compound, Operator};
pub use environment::{Environment, Variable};
pub use error::SubjectError;
pub use host::WebHost;
pub use invocation::{Invocation, ProgramFacts, ProgramFile};
pub use ladder::Ladder;
pub use literal::{ArgumentHash, Literal};
pub use outline::{Outline, PlainChain};
pub use pattern::{CommandPattern, PathFacts, PatternTail};
pub use preset::Preset;
pub use route::{LiteralReason, Rejection, Route, RouteFacts, Routing, SimpleCompound, Stage};
pub use secret::{holds_secret, names_secret, text_holds_secret};
pub use subject::Subject;
pub use tool::{Capability, FileTool, Tool};
