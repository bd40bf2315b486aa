//! What a step probably does, beyond the effects that are certain.
//!
//! Guesses are kept apart from effects, so that none can allow or deny a command. They are for asking about it.

mod code;
mod flow;
mod needs;
mod program;
mod tokens;

pub(crate) use self::flow::{capture, echoed, pipe, redirect};
pub(crate) use self::program::{of_builtin, of_program};
use crate::{Effect, EffectOrigin, Secret};

/// Showing this many characters of a token tells which one it is, and does not give it away.
pub(crate) const SHORT_PREFIX: usize = 20;

/// Something that a step probably does.
#[derive(Clone, Debug)]
pub enum Guess {
    /// It has this effect, through code or text that we cannot follow for certain.
    Effect(Effect),
    /// It prints a secret, and no later command of the request takes that in.
    Prints(Secret, EffectOrigin),
    /// It sends a secret over the network as data.
    Sends(Secret, EffectOrigin),
    /// It prints a secret into a pipe, a substitution or a file, and so to whatever takes that in.
    HandsOnSecret,
    /// It is an interpreter, and runs this code. See [`Step::paths_looked_at`](crate::Step::paths_looked_at).
    Code(String),
}

/// A program's name without its version: `python` for `python3.12`.
fn language_of(program: &str) -> &str {
    program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}

/// Whether an inherited variable with this name is likely to hold a secret.
pub(crate) fn is_secret_variable(name: &str) -> bool {
    let is_address = matches!(name, "DATABASE_URL" | "MONGODB_URI" | "MONGO_URI" | "POSTGRES_URL");
    !name.contains(char::is_lowercase) && (name == "KEY" || is_address || subjects::names_secret(name))
}
