//! The normal form of one simple command.

use programs::spelling::last_component;
use programs::{Arg, Description, Meaning, ProgramEffect};

use crate::Environment;

/// One simple command after expansion, with its program in normal form: a bare name, or an absolute path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Invocation<'a> {
    environment: Environment<'a>,
    words: Vec<Arg<'a>>,
}

/// Tells which file a path to a program names. The caller supplies it, because this crate reads no files.
pub trait ProgramFacts {
    /// What a program word that holds a `/` names, or `None` if that cannot be told.
    fn identify(&self, path: &str) -> Option<ProgramFile>;
}

/// The file that a path to a program names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProgramFile {
    /// The file that `PATH` finds under the same name, outside the project.
    OnPath,
    /// Some other file, at this absolute path.
    At(String),
}

impl<'a> Invocation<'a> {
    /// Normalises `words`, of which the first is the program.
    pub fn new(environment: Environment<'a>, mut words: Vec<Arg<'a>>, facts: &impl ProgramFacts) -> Self {
        if let Some(program) = words.first_mut()
            && let Some(path) = program.text()
            && let Some((_, name)) = path.rsplit_once('/')
        {
            *program = match facts.identify(path) {
                Some(ProgramFile::OnPath) if !environment.changes_path() => Arg::exact(name.to_owned()),
                // The command changes `PATH`, so the bare name might find another program. Keep the path.
                Some(ProgramFile::OnPath) if path.starts_with('/') => Arg::exact(path.to_owned()),
                Some(ProgramFile::At(absolute)) => Arg::exact(absolute),
                Some(ProgramFile::OnPath) | None => Arg::prefixed(""),
            };
        }
        Self { environment, words }
    }

    /// The changes to the inherited environment.
    pub fn environment(&self) -> &Environment<'a> {
        &self.environment
    }

    /// The program, then its arguments.
    pub fn words(&self) -> &[Arg<'a>] {
        &self.words
    }

    /// The program's bare name or absolute path, if it is known.
    pub fn program(&self) -> Option<&str> {
        self.words.first()?.text()
    }

    /// The last component of the program, if it is known.
    pub fn program_name(&self) -> Option<&str> {
        self.program().map(last_component)
    }

    /// What the words mean to the program.
    pub fn meaning(&self) -> Meaning<'_> {
        meaning_of(&self.words)
    }

    /// A command with the same environment and these `words`, which are not normalised.
    pub(crate) fn with_words(&self, words: Vec<Arg<'static>>) -> Invocation<'static> {
        Invocation { environment: self.environment.clone().into_owned(), words }
    }

    /// The same invocation, no longer borrowing.
    pub fn into_owned(self) -> Invocation<'static> {
        let words = self.words.into_iter().map(Arg::into_owned).collect();
        Invocation { environment: self.environment.into_owned(), words }
    }
}

pub(crate) fn meaning_of<'a>(words: &'a [Arg<'a>]) -> Meaning<'a> {
    if words.first().and_then(Arg::text).is_some_and(|program| program.contains('/')) {
        programs::describe_lookalike(words)
    } else {
        programs::describe(words)
    }
}

/// The descriptions along a meaning's path: of the program, then of each subcommand.
pub(crate) fn commands_of(path: &[&str]) -> impl Iterator<Item = &'static Description> {
    path.iter().scan(None, |outer: &mut Option<&'static Description>, &name| {
        *outer = match outer {
            Some(outer) => outer.child(name),
            None => programs::lookup(name),
        };
        *outer
    })
}

/// The index at which a wrapped command starts, if it runs to the last of the `length` words, as in `sudo rm x`.
pub(crate) fn inner_start(meaning: &Meaning<'_>, length: usize) -> Option<usize> {
    meaning.effects.iter().find_map(|effect| match effect {
        ProgramEffect::Inner(inner) if inner.words.end == length && (1..length).contains(&inner.words.start) => {
            Some(inner.words.start)
        }
        _ => None,
    })
}
