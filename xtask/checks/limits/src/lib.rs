//! Huge, deep and explosive input for Hallpass. The commands are only judged, never run.
//!
//! This crate's tests check the outcome of each [`Shape`], and `cargo xtask limits` checks its cost.

mod cost;
mod shapes;
mod site;

use std::fmt::Write;

pub use cost::{Cost, Trial};
pub use shapes::SHAPES;
pub use site::Site;

/// The length of the longest command that is analysed.
const FULL_SIZE: usize = 1 << 20;

/// Grants for the second pass over each shape, since rules make work of their own.
const ALLOW: &[&str] = &["cargo test :*", "git add :*", "tool :*", "rm :*", "write", "make && make install"];
/// Deny rules for that pass.
const DENY: &[&str] = &["rm -rf :*", "git push --force :*", "cat vault", "tool a b --purge", "grep -r -e key :*"];

/// A family of inputs that differ only in size.
#[derive(Debug)]
pub struct Shape {
    /// What the report calls it.
    pub name: &'static str,
    /// The part of the input that grows.
    pub input: Input,
    /// The answer to expect when there are no rules.
    pub outcome: Outcome,
}

/// The part of an input that grows.
#[derive(Debug)]
pub enum Input {
    /// The command, from a template. Each `«…»` is repeated equally often, and `№` in it counts the repeats.
    Command(&'static str),
    /// The command, from a function of the size.
    Made(fn(usize) -> String),
    /// The user's settings file, from such a template.
    Settings(&'static str),
    /// The folder `many`, which this command looks at.
    Folder(&'static str),
}

/// What the answer to a shape must be.
#[derive(Clone, Copy, Debug)]
pub enum Outcome {
    /// It is followed to its end, and allowed.
    Allowed,
    /// It is asked or denied.
    Stopped,
    /// It is asked or denied, with these words in the reason.
    Refused(&'static str),
    /// It is allowed, or else the reason names a limit.
    AllowedWithinLimits,
}

impl Outcome {
    /// Whether an answer is as expected.
    pub fn admits(self, is_allowed: bool, reason: &str) -> bool {
        match self {
            Self::Allowed => is_allowed,
            Self::Stopped => !is_allowed,
            Self::Refused(words) => !is_allowed && reason.contains(words),
            Self::AllowedWithinLimits => is_allowed || reason.contains("limit"),
        }
    }
}

/// The longest text of at most `size` bytes that `template` stands for.
fn unfold(template: &str, size: usize) -> String {
    const DIGITS: usize = 6;
    // Fixed and repeated parts take turns.
    let parts: Vec<_> = template.split(['«', '»']).collect();
    let length_from = |first| -> usize {
        parts.iter().skip(first).step_by(2).map(|part| part.replace('№', &"0".repeat(DIGITS)).len()).sum()
    };
    let repeats = (size - length_from(0)).checked_div(length_from(1)).unwrap_or(0);
    let mut text = String::with_capacity(size);
    for (index, part) in parts.iter().enumerate() {
        match part.split_once('№') {
            _ if index % 2 == 0 => text.push_str(part),
            None => text.push_str(&part.repeat(repeats)),
            Some((before, after)) => (0..repeats).for_each(|count| _ = write!(text, "{before}{count:0DIGITS$}{after}")),
        }
    }
    text
}

#[test]
fn templates_unfold_to_their_size() {
    assert_eq!(unfold("a «(»b«)»", 10), "a (((b)))");
    assert_eq!(unfold("«x№ »", 17), "x000000 x000001 ");
    assert_eq!(unfold("ls", 100), "ls");
}
