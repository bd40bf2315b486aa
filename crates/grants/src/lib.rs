#![doc = include_str!("../README.md")]

mod document;
mod file;
mod guard;
mod index;
mod item;
mod lenient;
mod locations;
mod matching;
mod problem;
mod rule;
mod scope;
mod settings;
mod slips;
mod store;
mod surroundings;
mod yaml;

pub use document::{AuditLevel, Document};
pub use file::open_without_waiting;
pub use guard::GuardKind;
pub use index::{LineMatch, RuleSet};
pub use item::{Anchors, CheckedRestriction, Item, ItemError, WrittenPath, parse_expiry};
pub use jiff::Timestamp;
pub use locations::{Locations, LocationsError};
pub use matching::{RuleMatch, RuleQuery, on_disk};
pub use problem::{Notice, NoticeKind, SettingsProblem};
pub use rule::{Layer, ListPosition, Rule, RuleAction, RuleSource};
pub use scope::Scope;
pub use settings::{Allowances, GlobalOptions, KeptRule, Settings, TrustReview};
pub use slips::{TypingError, is_invisible};
pub use store::{SaveError, SaveFailure, Storage};
