//! Comparing one word of a rule with one of a request.

use programs::glob::{self, GlobCase};
use programs::spelling::last_component;
use programs::{Arg, ArgValue, Certainty};

use super::reading::Reading;
use super::{CERTAIN, MatchCertainty, POSSIBLE, Rule};
use crate::PatternTail;
use crate::pattern::matches_stars;
use crate::piece::Marks;

impl Rule<'_> {
    /// Whether `given` is what the rule's word `wanted` stands for.
    pub(super) fn value(self, wanted: ArgValue<'_>, given: ArgValue<'_>) -> Option<MatchCertainty> {
        let (marks, wanted, start) = (self.marks(wanted), wanted.start(), given.start());
        let is_possible = match given.certainty {
            Certainty::Exact => return self.text(wanted, marks, start),
            Certainty::Split | Certainty::Names(_) => true,
            Certainty::Atom => marks.stars || (!wanted.contains(['/', ':', '=']) && wanted.contains(char::is_numeric)),
            Certainty::Prefix => {
                let [fixed, start] = [wanted.split('*').next()?, start].map(|path| path.trim_start_matches("./"));
                fixed.starts_with(start)
                    || marks.home
                    || (marks.stars && start.starts_with(fixed))
                    || self.text(wanted, marks, start).is_some()
            }
        };
        POSSIBLE.filter(|_| is_possible)
    }

    /// Whether some word of the request lies in the rule's boundary, if it has one.
    pub(super) fn boundary(self, request: Reading<'_>) -> Option<MatchCertainty> {
        let PatternTail::Under { boundary, .. } = self.pattern.tail() else { return CERTAIN };
        let boundary = LexicalPath::new(boundary);
        let place = |value: ArgValue<'_>| {
            let Some(path) = value.text().and_then(|text| self.resolve(text)) else { return POSSIBLE };
            let is_sure = value.start().starts_with('/') && !value.start().contains("..");
            if is_sure { CERTAIN } else { POSSIBLE }.filter(|_| path.names.starts_with(&boundary.names))
        };
        request
            .operands
            .iter()
            .copied()
            .chain(request.options.iter().filter_map(|given| given.value))
            .map(place)
            .max()?
    }

    pub(super) fn marks(self, word: ArgValue<'_>) -> Marks {
        self.pattern.marks(self.offset + word.word)
    }

    fn text(self, wanted: &str, marks: Marks, text: &str) -> Option<MatchCertainty> {
        if wanted == text && !marks.home {
            return CERTAIN;
        }
        if wanted.is_empty() || text.is_empty() {
            return None;
        }
        let (own, path) = (LexicalPath::new(wanted), LexicalPath::new(text));
        if marks.home {
            // With no home folder to go by, any folder may be it.
            let below = path.names.len().saturating_sub(own.names.len() - 1);
            return POSSIBLE.filter(|_| path.is_absolute && fits(&own.names[1..], &path.names[below..], marks));
        }
        if own.is_absolute == path.is_absolute && fits(&own.names, &path.names, marks) {
            return CERTAIN;
        }
        POSSIBLE
            .filter(|_| is_part(wanted, text) || may_expand(wanted, marks, text) || self.leads_to(wanted, marks, text))
    }

    /// Whether both lead to one place from the folder, or `text` lies below a place that a wildcard stands for.
    fn leads_to(self, wanted: &str, marks: Marks, text: &str) -> bool {
        let both = self.resolve(wanted).zip(self.resolve(text));
        let (own, path) =
            both.unwrap_or_else(|| (LexicalPath::new(wanted).climbed(), LexicalPath::new(text).climbed()));
        let holds =
            |path: &LexicalPath<'_>| path.names.get(..own.names.len()).is_some_and(|top| fits(&own.names, top, marks));
        // A rule on `secrets/*` also matches `secrets/a/b`. That must not hold for `/*` or `~/*`, which would then
        // match every file of the project.
        let reaches_below = || marks.stars && !self.folder.is_some_and(|folder| holds(&LexicalPath::new(folder)));
        own.is_absolute == path.is_absolute && holds(&path) && (own.names.len() == path.names.len() || reaches_below())
    }

    fn resolve<'p>(&'p self, text: &'p str) -> Option<LexicalPath<'p>> {
        LexicalPath::resolved(text, self.folder)
    }
}

/// Whether `given` is the file that a rule's redirection names as `wanted`, for a command in `folder`.
pub(super) fn same_file(wanted: &str, given: &Arg<'_>, folder: Option<&str>) -> Option<MatchCertainty> {
    let Some(text) = given.text() else {
        return POSSIBLE.filter(|_| wanted.starts_with(given.start()) || given.start().contains('/'));
    };
    let marks = Marks { home: false, stars: true };
    let [own, path] =
        [wanted, text].map(|path| LexicalPath::resolved(path, folder).unwrap_or_else(|| LexicalPath::new(path)));
    match wanted.strip_prefix("~/") {
        // With no home folder to go by, any folder may be it.
        Some(rest) => POSSIBLE.filter(|_| path.names.ends_with(&LexicalPath::new(rest).names)),
        None => CERTAIN.filter(|_| own.is_absolute == path.is_absolute && fits(&own.names, &path.names, marks)),
    }
}

/// A path without `.` and without doubled or final slashes.
struct LexicalPath<'a> {
    is_absolute: bool,
    names: Vec<&'a str>,
}

impl<'a> LexicalPath<'a> {
    fn new(text: &'a str) -> Self {
        let names = text.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
        Self { is_absolute: text.starts_with('/'), names }
    }

    /// The absolute path of `text`, unless it is relative and the `folder` is not known.
    fn resolved(text: &'a str, folder: Option<&'a str>) -> Option<Self> {
        let path = Self::new(text);
        let mut names = if path.is_absolute { Vec::new() } else { Self::new(folder?).names };
        names.extend(path.names);
        Some(Self { is_absolute: true, names }.climbed())
    }

    /// Resolves each `..` by dropping the name before it, which is right unless that name is a link.
    fn climbed(self) -> Self {
        let mut names = Vec::with_capacity(self.names.len());
        for name in self.names {
            if name != ".." || (names.pop_if(|last| *last != "..").is_none() && !self.is_absolute) {
                names.push(name);
            }
        }
        Self { names, ..self }
    }
}

fn fits(wanted: &[&str], names: &[&str], marks: Marks) -> bool {
    let fits = |(wanted, name): (&&str, &&str)| wanted == name || (marks.stars && matches_stars(wanted, name));
    wanted.len() == names.len() && wanted.iter().zip(names).all(fits)
}

/// Whether `text` is `wanted` with a qualifier, as `+main`, `HEAD:main` and `deploy:prod` are.
fn is_part(wanted: &str, text: &str) -> bool {
    let is = |part: &str| part.strip_prefix("refs/heads/").unwrap_or(part) == wanted;
    !text.contains(char::is_whitespace) && text.trim_start_matches('+').split(':').any(is)
}

/// Whether a shell would read `wanted` as a pattern that `text` may fit. A name such as `*.pem` fits in any folder.
fn may_expand(wanted: &str, marks: Marks, text: &str) -> bool {
    let name = if wanted.contains('/') { text } else { last_component(text) };
    (wanted.contains(['?', '[']) || (marks.stars && !wanted.contains('/')))
        && glob::matches(wanted, name, GlobCase::Sensitive) != Some(false)
}
