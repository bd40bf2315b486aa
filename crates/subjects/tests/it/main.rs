//! The crate through its public API.

mod broad;
mod hosts;
mod ladder;
mod literals;
mod narrow;
mod routes;
mod secrets;
mod text;

use std::path::{Path, PathBuf};

use programs::{Arg, Certainty};
use subjects::{CommandPattern, Environment, Invocation, ProgramFacts, ProgramFile, RouteFacts};

const HOME: &str = "/home/dev";
const PROJECT: &str = "/home/dev/project";

/// A machine whose `PATH` is `/bin`, with commands run in [`PROJECT`].
struct Machine;

impl ProgramFacts for Machine {
    fn identify(&self, path: &str) -> Option<ProgramFile> {
        match path.strip_prefix("./") {
            Some("missing") => None,
            Some(name) => Some(ProgramFile::At(format!("{PROJECT}/{name}"))),
            None if path.starts_with("/bin/") => Some(ProgramFile::OnPath),
            None => Some(ProgramFile::At(path.to_owned())),
        }
    }
}

impl RouteFacts for Machine {
    fn home(&self) -> &str {
        HOME
    }

    fn look_up(&self, name: &str) -> Option<String> {
        (name != "missing").then(|| format!("/bin/{name}"))
    }
}

/// Every path exists unless it ends in `missing`, and `/ok/link` leads to `/etc/ssl`.
fn resolve(path: &Path) -> Option<PathBuf> {
    let mut resolved = PathBuf::new();
    for name in path {
        if name == ".." {
            resolved.pop();
        } else {
            resolved.push(name);
        }
        if resolved == Path::new("/ok/link") {
            resolved = "/etc/ssl".into();
        }
    }
    (!resolved.ends_with("missing")).then_some(resolved)
}

/// Reads a command in which `…` ends a word that is known in part, and `$@` is any number of words.
fn invocation(command: &str) -> Invocation<'static> {
    let word = |text: &str| match text.strip_suffix('…') {
        Some(start) => Arg::prefixed(start.to_owned()),
        None if text == "$@" => Arg::unknown(Certainty::Split),
        None => Arg::exact(text.to_owned()),
    };
    let tokens = shellwords::tokenize(command).expect("the test's quotes are closed");
    let mut tokens = tokens.iter().map(|token| &*token.value).peekable();
    let mut environment = Environment::default();
    while let Some((name, value)) = tokens.next_if(|token| token.contains('=')).and_then(|it| it.split_once('=')) {
        environment.set(name.to_owned(), Some(word(value)));
    }
    Invocation::new(environment, tokens.map(word).collect(), &Machine)
}

fn pattern(text: &str) -> CommandPattern {
    text.parse::<CommandPattern>().unwrap_or_else(|error| panic!("{text}: {error}")).anchored(HOME, PROJECT)
}

/// Compares `actual` with each row's expectation, and reports every row that differs.
#[track_caller]
fn check<I: std::fmt::Debug + Copy, E: std::fmt::Debug, A: std::fmt::Debug + PartialEq<E>>(
    rows: &[(I, E)],
    actual: impl Fn(I) -> A,
) {
    let differs = |(input, expected): &(I, E)| {
        let found = actual(*input);
        (found != *expected).then(|| format!("{input:?}: expected {expected:?}, found {found:?}"))
    };
    let failures: Vec<_> = rows.iter().filter_map(differs).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
