//! Matching for grants: by whole words, in their order.

use std::path::{Path, PathBuf};

use programs::Arg;

use super::{CommandPattern, PatternTail};
use crate::Environment;

/// Resolves paths for `:under=` patterns. The caller supplies it, because this crate reads no files.
pub trait PathFacts {
    /// Where an absolute path leads, following each link before any `..` after it. `None` if nothing is there.
    fn resolve(&self, path: &Path) -> Option<PathBuf>;
}

impl<F: Fn(&Path) -> Option<PathBuf>> PathFacts for F {
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        self(path)
    }
}

impl CommandPattern {
    /// If the pattern covers the command, returns how many of its `words` the pattern names. `:*` stands for the rest.
    /// For `git push :*` and `git push origin`, that is 2.
    ///
    /// The caller still has to check that none of the remaining words is dangerous.
    pub fn covers<'w, 'a: 'w>(
        &self,
        environment: &Environment<'_>,
        words: impl IntoIterator<Item = &'w Arg<'a>>,
        paths: &impl PathFacts,
    ) -> Option<usize> {
        let mut words = words.into_iter().map(Arg::text).peekable();
        let mut pinned = 0;
        for index in 0..self.words.len() {
            words.next_if(|word| self.pins(index, *word))?;
            pinned += 1;
            // The shell turns one word with a wildcard into many.
            while self.marks(index).stars
                && words.next_if(|word| self.pins(index, *word) && !self.pins(index + 1, *word)).is_some()
            {
                pinned += 1;
            }
        }
        if self.environment != *environment {
            return None;
        }
        match &self.tail {
            PatternTail::Exact => words.next().is_none().then_some(pinned),
            PatternTail::Any => Some(pinned),
            PatternTail::Under { boundary, more } => {
                let path = words.next()??;
                // Further paths must stay in the folder too, or `cat :under=/srv :*` would cover `cat /srv/a
                // /etc/shadow`.
                let is_confined = |word: Option<&str>| {
                    *more && word.is_some_and(|word| !leaves_folder(word) || is_under(word, boundary, paths))
                };
                (is_under(path, boundary, paths) && words.all(is_confined)).then_some(pinned + 1)
            }
        }
    }

    fn pins(&self, index: usize, word: Option<&str>) -> bool {
        let (Some(pinned), Some(word), marks) = (self.words.get(index), word, self.marks(index)) else { return false };
        !marks.home && (pinned.start() == word || (marks.stars && expands_to(pinned.start(), word)))
    }
}

fn leaves_folder(word: &str) -> bool {
    word.starts_with('/') || word.split('/').any(|name| name == "..")
}

fn is_under(path: &str, boundary: &str, paths: &impl PathFacts) -> bool {
    let boundary = Path::new(boundary);
    // If the boundary has been replaced by a link, no resolved path starts with it, and the grant covers nothing.
    path.starts_with('/') && paths.resolve(Path::new(path)).is_some_and(|path| path.starts_with(boundary))
}

/// Whether a shell could expand `pattern` to `word`. To keep grants narrow, `*` never produces an option or a hidden
/// name, nor a name with `?`, `#` or `%`, which could change where a URL leads.
fn expands_to(pattern: &str, word: &str) -> bool {
    let mut names = word.split('/');
    let fits = |(pattern, name): (&str, Option<&str>)| {
        name.is_some_and(|name| {
            pattern == name
                || (!matches!(name, "" | "." | "..")
                    && !name.contains(['?', '#', '%'])
                    && pattern.starts_with('.') == name.starts_with('.')
                    && matches_stars(pattern, name))
        })
    };
    pattern.starts_with('-') == word.starts_with('-')
        && pattern.split('/').map(|pattern| (pattern, names.next())).all(fits)
        && names.next().is_none()
}

/// Whether `name` is `pattern` with some text in place of each `*`, of which there is at least one.
pub(crate) fn matches_stars(pattern: &str, name: &str) -> bool {
    let mut runs = pattern.split('*');
    let (Some(first), Some(last)) = (runs.next(), runs.next_back()) else { return false };
    let middle = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|middle| runs.try_fold(middle, |rest, run| Some(rest.split_once(run)?.1))).is_some()
}
