//! The laws that Hallpass obeys, written once for property tests and fuzzing.
//!
//! Each module covers one area. A law is a public function that panics when its input breaks it.
//! The module's tests drive its laws with proptest, and the targets in `fuzz/` call them too.

#![expect(clippy::missing_panics_doc, reason = "every law panics when it is broken")]

pub mod children;
pub mod decision;
pub mod hooks;
pub mod paths;
mod recipe;
pub mod rules;
pub mod scripts;
pub mod settings;
pub mod syntax;
pub mod tokens;
pub mod words;

/// The settings of every proptest driver: `#![proptest_config(crate::config())]`.
///
/// Runs are short and repeatable unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` says otherwise.
#[cfg(test)]
fn config() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};

    // The default has read both variables.
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = 128;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0);
    }
    config
}
