//! Recognising passwords and tokens, so that none is stored or logged.

mod options;
mod text;

use programs::spelling::last_component;
use programs::{Arg, ArgValue, Arity, Description, Role, Widening};
use shellwords::CommandKind;

use self::options::{passwords, passwords_beside_user};
use self::text::{is_placeholder, is_separate_value};
pub use self::text::{names_secret, text_holds_secret};
use crate::chain::commands_in;
use crate::invocation::{commands_of, inner_start, meaning_of};
use crate::{CommandPattern, Environment, Invocation, Subject, Variable};

/// Whether a command's variables or words hold what looks like a password, key or token.
///
/// It knows secrets by the name that they are given to (`API_TOKEN=x`, `--password x`, `Authorization: x`), by their
/// place in a URL, by the options of well-known programs and by the shapes of well-known tokens. A secret that is
/// marked in none of these ways is not found.
pub fn holds_secret(environment: &Environment<'_>, words: &[Arg<'_>]) -> bool {
    environment.variables().iter().any(Variable::is_secret) || !secret_words(words).is_empty()
}

/// The indices of the words that make [`holds_secret`] true, in order.
pub(crate) fn secret_words(words: &[Arg<'_>]) -> Vec<usize> {
    let is_secret = |&index: &usize| {
        let (before, word) = (index.checked_sub(1).map_or("", |before| words[before].start()), words[index].start());
        // As in `npm config set _authToken x`.
        let is_setting = index >= 2 && words[index - 2].start() == "set";
        text_holds_secret(word)
            || ((before.starts_with('-') || is_setting) && names_secret(before) && is_separate_value(word))
    };
    let mut found: Vec<_> = (0..words.len()).filter(is_secret).chain(described_secrets(words)).collect();
    let starts = words.iter().map(Arg::start);
    found.extend(passwords(starts.clone()));
    if words.first().is_some_and(|program| programs::lookup(last_component(program.start())).is_none()) {
        found.extend(passwords_beside_user(starts));
    }
    found.sort_unstable();
    found.dedup();
    found
}

impl Variable<'_> {
    /// Whether its value looks like a secret, or its name says that it is one.
    pub(crate) fn is_secret(&self) -> bool {
        let value = self.value.as_ref().map_or("", Arg::start);
        (names_secret(&self.name) && !is_placeholder(value)) || text_holds_secret(value)
    }
}

impl Invocation<'_> {
    /// See [`holds_secret`].
    pub fn holds_secret(&self) -> bool {
        holds_secret(self.environment(), self.words())
    }
}

impl Subject {
    /// Whether storing it would store a secret. See [`holds_secret`].
    pub fn holds_secret(&self) -> bool {
        let in_pattern = |pattern: &CommandPattern| holds_secret(pattern.environment(), pattern.words());
        match self {
            Self::Command(pattern) => in_pattern(pattern),
            Self::Compound(compound) => compound.stages().iter().any(in_pattern),
            Self::Literal(literal) => script_holds_secret(literal.as_str()),
            Self::Tool(_) | Self::Preset(_) => false,
        }
    }
}

fn script_holds_secret(script: &str) -> bool {
    let in_command = |command: &shellwords::Command<'_>| {
        let CommandKind::Simple(simple) = &command.kind else { return false };
        let words: Vec<_> =
            simple.words.iter().map(|word| word.literal().map_or(Arg::prefixed(""), Arg::exact)).collect();
        !secret_words(&words).is_empty()
    };
    text_holds_secret(script)
        || shellwords::parse(script).is_ok_and(|tree| commands_in(&tree).into_iter().any(in_command))
}

/// The values of the options that a description marks as secret, in the command or in one that it wraps.
fn described_secrets(words: &[Arg<'_>]) -> Vec<usize> {
    let mut found = Vec::new();
    let mut start = 0;
    for _ in 0..shellwords::MAX_DEPTH {
        let meaning = meaning_of(&words[start..]);
        if meaning.form.widening == Widening::Never {
            let specs = commands_of(&meaning.path).flat_map(Description::option_specs);
            for spec in
                specs.filter(|it| matches!(it.arity(), Arity::One(Role::Secret) | Arity::Attached(Role::Secret)))
            {
                let values = meaning.options.iter().filter(|it| it.name == spec.name()).filter_map(|it| it.value);
                let is_known = |value: &ArgValue<'_>| !is_placeholder(value.start());
                found.extend(values.filter(is_known).map(|value| start + value.word));
            }
        }
        let Some(inner) = inner_start(&meaning, words.len() - start) else { break };
        start += inner;
    }
    found
}
