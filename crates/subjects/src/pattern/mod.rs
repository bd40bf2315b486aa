//! Patterns over one simple command.

mod narrow;
mod read;
mod write;

use programs::Arg;
use programs::spelling::{is_number, last_component};
use shellwords::is_variable_name;

pub use self::narrow::PathFacts;
pub(crate) use self::narrow::matches_stars;
pub(crate) use self::read::{assigned, env_prefix, is_wildcard};
use crate::piece::Marks;
use crate::{Environment, Invocation, SubjectError};

/// What stands for any further words.
const ANY: &str = ":*";

/// A command as a rule spells it: an environment, the leading words, and what may follow them.
///
/// In a word, an unquoted `*` stands for any part of a file name, and a leading `~` for the home folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CommandPattern {
    environment: Environment<'static>,
    words: Vec<Arg<'static>>,
    /// The indices of the words that hold a wildcard or start with the home folder.
    marked: Vec<(usize, Marks)>,
    tail: PatternTail,
}

/// What may follow the words of a [`CommandPattern`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PatternTail {
    /// Nothing.
    Exact,
    /// Any words, or none: `:*`.
    Any,
    /// One existing absolute path at or below a folder: `:under=/folder`.
    Under {
        /// The folder: absolute, clean, and not the root.
        boundary: String,
        /// Whether a further `:*` follows.
        more: bool,
    },
}

impl CommandPattern {
    /// Makes a pattern of `words`, in which `*` and `~` are ordinary characters. The first word is the program.
    ///
    /// # Errors
    /// If there is no program, a word or value is not fully known, or a name or the boundary is malformed.
    pub fn new<'a>(
        environment: Environment<'_>,
        words: impl IntoIterator<Item = impl Into<Arg<'a>>>,
        tail: PatternTail,
    ) -> Result<Self, SubjectError> {
        let words = words.into_iter().map(|word| word.into().into_owned()).collect();
        Self { environment: environment.into_owned(), words, marked: Vec::new(), tail }.checked()
    }

    /// The pattern that covers `invocation` and nothing else. Two commands are the same request if these patterns are
    /// equal.
    ///
    /// # Errors
    /// If a word or value is not fully known.
    pub fn exact(invocation: &Invocation<'_>) -> Result<Self, SubjectError> {
        Self::new(invocation.environment().clone(), invocation.words().iter().cloned(), PatternTail::Exact)
    }

    /// Replaces each number between slashes in the word with this index by `*`, so that `issues/7/comments` becomes
    /// `issues/*/comments`.
    #[must_use]
    pub fn with_any_numbers_in(mut self, word: usize) -> Self {
        let Some(text) = self.words.get(word).map(Arg::start).filter(|_| word > 0 && self.marked.is_empty()) else {
            return self;
        };
        if text.contains('/') && !text.contains('*') && text.split('/').any(is_number) {
            let parts: Vec<_> = text.split('/').map(|part| if is_number(part) { "*" } else { part }).collect();
            self.words[word] = Arg::exact(parts.join("/"));
            self.marked.push((word, Marks { home: false, stars: true }));
        }
        self
    }

    /// The changes to the inherited environment.
    pub fn environment(&self) -> &Environment<'static> {
        &self.environment
    }

    /// The program, then the pinned arguments. Each is fully known.
    pub fn words(&self) -> &[Arg<'static>] {
        &self.words
    }

    /// The program as it is spelled.
    pub fn program(&self) -> &str {
        self.words[0].start()
    }

    /// The last component of the program.
    pub fn program_name(&self) -> &str {
        last_component(self.program())
    }

    /// What may follow the words.
    pub fn tail(&self) -> &PatternTail {
        &self.tail
    }

    /// Whether [`anchored`](Self::anchored) would change it.
    pub fn needs_anchor(&self) -> bool {
        self.has_relative_program() || self.marked.iter().any(|(_, marks)| marks.home)
    }

    /// Replaces `~` by `home`, and makes a relative path to the program absolute against `folder`.
    ///
    /// Until then such a pattern covers nothing. Both folders are absolute and free of links.
    #[must_use]
    pub fn anchored(mut self, home: &str, folder: &str) -> Self {
        for (index, marks) in self.marked.iter_mut().filter(|(_, marks)| marks.home) {
            let path = [home.trim_end_matches('/'), &self.words[*index].start()[1..]].concat();
            self.words[*index] = Arg::exact(if path.is_empty() { "/".to_owned() } else { path });
            marks.home = false;
        }
        self.marked.retain(|(_, marks)| marks.stars);
        if self.has_relative_program() {
            self.words[0] = Arg::exact(made_absolute(folder, self.program()));
        }
        self
    }

    pub(crate) fn marks(&self, word: usize) -> Marks {
        self.marked.binary_search_by_key(&word, |(index, _)| *index).map_or(Marks::default(), |at| self.marked[at].1)
    }

    fn has_relative_program(&self) -> bool {
        self.program().contains('/') && !self.program().starts_with('/')
    }

    fn checked(self) -> Result<Self, SubjectError> {
        let variables = self.environment.variables();
        let mut values = self.words.iter().chain(variables.iter().filter_map(|variable| variable.value.as_ref()));
        if values.any(|value| value.text().is_none_or(|text| text.contains('\0'))) {
            return Err(SubjectError::UnknownWord);
        }
        if self.words.first().is_none_or(|program| program.start().is_empty()) || self.marks(0).stars {
            return Err(SubjectError::NoProgram);
        }
        if let Some(variable) = variables.iter().find(|variable| !is_variable_name(&variable.name)) {
            return Err(SubjectError::VariableName(variable.name.to_string()));
        }
        match &self.tail {
            PatternTail::Under { boundary, .. } if !is_boundary(boundary) => {
                Err(SubjectError::Boundary(boundary.clone()))
            }
            _ => Ok(self),
        }
    }
}

fn is_boundary(path: &str) -> bool {
    let is_name = |name: &str| !matches!(name, "" | "." | "..") && !name.contains('\0');
    path.strip_prefix('/').is_some_and(|path| path.split('/').all(is_name))
}

/// Joins `relative` to `folder`. Only a leading `..` is resolved, because in `a/..` the name `a` may be a link.
fn made_absolute(folder: &str, relative: &str) -> String {
    let mut path = folder.trim_end_matches('/').to_owned();
    let mut names = relative.split('/').filter(|name| !matches!(*name, "" | ".")).peekable();
    while names.next_if_eq(&"..").is_some() {
        path.truncate(path.rfind('/').unwrap_or(0));
    }
    path.extend(names.flat_map(|name| ["/", name]));
    if path.is_empty() { "/".to_owned() } else { path }
}
