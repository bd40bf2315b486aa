#![doc = include_str!("../README.md")]

mod agents;
pub mod dialog;
pub mod hook;
mod host;
pub mod import;
mod json;
mod patch;
pub mod replay;
pub mod setup;
mod text;
mod tool;

pub use agents::Host;
pub use host::UnknownHost;
