//! The patterns that users write.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;

use globset::{GlobBuilder, GlobSet};

use super::fragments;
use crate::case::{LetterCase, fold_unicode};
use crate::path::ResolvedPath;
use crate::raw::{bytes, join, path_of, tails};

/// A pattern of paths. What it matches is covered with all that is below it.
///
/// | Form | Starts at |
/// |---|---|
/// | `/etc/ssl/private` | the root of the file system |
/// | `~/notes`, `$HOME/notes` | home |
/// | `secrets/**`, `./local.yaml`, `config/*.key` | the project's root, in each worktree |
/// | `*.pem`, `vault`, `**/keys/*.json` | any folder |
///
/// `*`, `?`, `[a-z]` and `{a,b}` stay within one name, `**` spans folders, and `\` escapes.
#[derive(Debug, Clone)]
pub struct PathPattern {
    text: String,
    anchor: Anchor,
    /// The leading components, which hold no wildcard.
    fixed: PathBuf,
    /// Matches what follows `fixed`.
    glob: Option<Box<Glob>>,
}

/// Why a pattern cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the path pattern {pattern:?} is not valid: {cause}")]
pub struct PatternError {
    pattern: String,
    cause: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Anchor {
    Root,
    RootAndProject,
    Home,
    Project,
    Anywhere,
}

#[derive(Debug, Clone)]
struct Glob {
    text: String,
    /// Text that every match in plain ASCII holds, in some letter case. Most names lack it, so most globs are never
    /// compiled.
    hint: String,
    exact: OnceLock<GlobSet>,
    folded: OnceLock<GlobSet>,
}

const MAX_LEN: usize = 2048;
const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

impl PathPattern {
    /// Parses a pattern.
    ///
    /// # Errors
    /// If it is empty, a malformed glob, or has a form that could not mean what its writer hoped.
    pub fn new(text: &str) -> Result<Self, PatternError> {
        let text = text.trim();
        Self::parse(text).map_err(|cause| PatternError { pattern: text.to_owned(), cause })
    }

    /// The pattern as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The same pattern, where a leading `/` also stands for the project's root, as it does in a `.gitignore`.
    pub fn also_from_project(self) -> Self {
        Self { anchor: if self.anchor == Anchor::Root { Anchor::RootAndProject } else { self.anchor }, ..self }
    }

    pub(super) fn literal(path: &Path) -> Self {
        Self { text: path.display().to_string(), anchor: Anchor::Root, fixed: path.components().collect(), glob: None }
    }

    pub(super) fn name_in_any_folder(name: &str) -> Self {
        Self { anchor: Anchor::Anywhere, ..Self::literal(Path::new(name)) }
    }

    /// Whether only a look at the names in a folder can tell if it holds a match.
    pub(super) fn needs_walk(&self) -> bool {
        self.glob.is_some() || self.anchor == Anchor::Anywhere
    }

    pub(super) fn holds_in_any_folder(&self) -> bool {
        self.anchor == Anchor::Anywhere
    }

    pub(super) fn is_project_relative(&self) -> bool {
        matches!(self.anchor, Anchor::RootAndProject | Anchor::Project | Anchor::Anywhere)
    }

    /// For each shape that a match can have, a [fragment](fragments) of each of its names. An empty one says nothing.
    pub(super) fn fragments(&self) -> Vec<Vec<Vec<u8>>> {
        let fixed = self.fixed.iter().map(std::ffi::OsStr::as_encoded_bytes).filter(|name| *name != b"/");
        let wild = self.glob.as_ref().map(|glob| glob.text.as_bytes());
        let mut shapes = Vec::new();
        for fold in [<Cow<'_, [u8]>>::Borrowed, fold_unicode] {
            let fixed: Vec<_> = fixed.clone().map(|name| [b"/", &*fold(name), b"/"].concat()).collect();
            let endings = wild.map_or_else(
                || vec![Vec::new()],
                |wild| {
                    fragments::of_glob(&String::from_utf8_lossy(&fold(wild))).unwrap_or_else(|| vec![vec![Vec::new()]])
                },
            );
            shapes.extend(endings.into_iter().map(|ending| [fixed.clone(), ending].concat()));
        }
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    }

    /// Where the fixed part lies: for a pattern of any folder, at the project's roots.
    pub(super) fn starts<'a>(
        &'a self,
        home: &'a ResolvedPath,
        roots: &'a [ResolvedPath],
    ) -> impl Iterator<Item = PathBuf> {
        self.bases(home, roots).map(|base| join(base, &self.fixed))
    }

    pub(super) fn matches(&self, name: &Path, home: &ResolvedPath, roots: &[ResolvedPath], case: LetterCase) -> bool {
        let mut below = self.bases(home, roots).filter_map(|base| case.below(bytes(base), bytes(name)));
        if self.anchor != Anchor::Anywhere {
            return below.any(|rest| self.matches_from_start(rest, case));
        }
        // The folders above a project are not the pattern's business.
        let skipped = below.next().map_or(0, |rest| bytes(name).len().saturating_sub(rest.len() + 1));
        tails(&bytes(name)[skipped..]).any(|tail| self.matches_from_start(tail, case))
    }

    fn bases<'a>(&self, home: &'a ResolvedPath, roots: &'a [ResolvedPath]) -> impl Iterator<Item = &'a Path> + use<'a> {
        let (one, many) = match self.anchor {
            Anchor::Root => (Some(Path::new("/")), &[][..]),
            Anchor::RootAndProject => (Some(Path::new("/")), roots),
            Anchor::Home => (Some(home.as_path()), &[][..]),
            Anchor::Project | Anchor::Anywhere => (None, roots),
        };
        one.into_iter().chain(many.iter().map(ResolvedPath::as_path))
    }

    fn matches_from_start(&self, name: &[u8], case: LetterCase) -> bool {
        let fixed = bytes(&self.fixed);
        let fixed = fixed.strip_prefix(b"/").unwrap_or(fixed);
        let rest = if fixed.is_empty() { Some(name) } else { case.below(fixed, name) };
        rest.is_some_and(|rest| self.glob.as_ref().is_none_or(|glob| glob.covers(rest, case)))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let (anchor, rest) = split_anchor(text)?;
        let mut names: Vec<_> = rest.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
        while names.pop_if(|name| *name == "**").is_some() {}
        if names.contains(&"..") {
            return Err("it has `..` in it; start it with `/` or `~/` instead".into());
        }
        let (fixed, wild) = names.split_at(names.iter().take_while(|name| !name.contains(WILDCARDS)).count());
        let glob = (!wild.is_empty()).then(|| Glob::new(&wild.join("/")).map(Box::new)).transpose();
        let glob = glob.map_err(|error| error.kind().to_string())?;
        Ok(Self { text: text.to_owned(), anchor, fixed: fixed.iter().collect(), glob })
    }
}

impl FromStr for PathPattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        Self::new(text)
    }
}

impl Glob {
    fn new(text: &str) -> Result<Self, globset::Error> {
        let is_simple = text.is_ascii() && !text.contains(['[', '{', '}', '\\']);
        let literals = text.split(['*', '?', '/']).filter(|_| is_simple);
        let hint = literals.max_by_key(|literal| literal.len()).unwrap_or_default().to_owned();
        // Only a glob of `*` and `?` is sure to compile later.
        let matcher = |case| if is_simple { Ok(OnceLock::new()) } else { compile(text, case).map(OnceLock::from) };
        Ok(Self { text: text.to_owned(), hint, exact: matcher(LetterCase::Exact)?, folded: matcher(LetterCase::Fold)? })
    }

    /// Whether the glob matches `name` or a folder above it.
    fn covers(&self, name: &[u8], case: LetterCase) -> bool {
        let (matcher, name) = match case {
            LetterCase::Exact => (&self.exact, name.into()),
            LetterCase::Fold | LetterCase::OfDisk => (&self.folded, fold_unicode(name)),
        };
        let hint = self.hint.as_bytes();
        if !hint.is_empty() && !name.windows(hint.len()).any(|part| part.eq_ignore_ascii_case(hint)) {
            return false;
        }
        let matcher = matcher.get_or_init(|| compile(&self.text, case).expect("a short glob of `*` and `?` compiles"));
        path_of(&name).ancestors().any(|part| !part.as_os_str().is_empty() && matcher.is_match(part))
    }
}

fn compile(glob: &str, case: LetterCase) -> Result<GlobSet, globset::Error> {
    let folds = case != LetterCase::Exact;
    let text = if folds { fold_unicode(glob.as_bytes()) } else { glob.as_bytes().into() };
    let text = String::from_utf8_lossy(&text);
    GlobSet::new([GlobBuilder::new(&text)
        .literal_separator(true)
        .empty_alternates(true)
        .case_insensitive(folds)
        .build()?])
}

fn split_anchor(text: &str) -> Result<(Anchor, &str), &'static str> {
    let (first, rest) = text.split_once('/').unwrap_or((text, ""));
    match first {
        _ if text.is_empty() => Err("it is empty"),
        _ if text.len() > MAX_LEN => Err("it is longer than the limit of 2048 bytes"),
        _ if text.contains(['\0', '\n']) => Err("it has a NUL byte or a line break in it"),
        "" => Ok((Anchor::Root, rest)),
        "~" | "$HOME" | "${HOME}" => Ok((Anchor::Home, rest)),
        "." => Ok((Anchor::Project, rest)),
        "**" => Ok((Anchor::Anywhere, rest)),
        _ if first.starts_with('!') => Err("a pattern cannot be negated"),
        _ if first.starts_with(['~', '$']) => Err("only `~` and `$HOME` are expanded; write the path out"),
        _ if rest.is_empty() => Ok((Anchor::Anywhere, first)),
        _ => Ok((Anchor::Project, text)),
    }
}
