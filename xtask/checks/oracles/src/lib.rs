//! Checks what Hallpass concludes against what really happens, on generated commands only.
//!
//! Each public module is one oracle. `cargo xtask oracle` runs them.

pub mod agents;
mod common;
pub mod confined;
pub mod kernel;
pub mod options;
pub mod promises;
pub mod shells;

/// How much an oracle tries.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// How many cases have to be compared.
    pub cases: u64,
    /// The seed that they are generated from.
    pub seed: u64,
}
