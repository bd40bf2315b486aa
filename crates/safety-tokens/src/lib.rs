#![doc = include_str!("../README.md")]

mod canonical;
mod digest;
mod payload;
mod risk;
mod store;
mod token;

pub use canonical::EncodeError;
pub use digest::Digest;
pub use payload::Payload;
pub use risk::{Annotations, Requirement, Risk, RiskLabel, RiskReason};
#[cfg(feature = "redis")]
pub use store::redis::{InvalidRedisUrl, RedisServer};
pub use store::{Confirmed, IssueError, Issued, RedeemError, TokenStore, Unavailable};
pub use token::{AuditSuffix, Token};
