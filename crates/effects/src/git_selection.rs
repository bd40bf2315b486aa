//! The files that git picks by pathspec (see `gitglossary(7)`).

use std::path::{Component, Path, PathBuf};

use pathscope::{LetterCase, ResolvedPath};
use programs::glob;
use programs::{ArgValue, GitAction, GitFiles, GitSource};

/// Files whose contents git prints or takes in, though the command does not name each one.
#[derive(Clone, Debug)]
pub struct GitSelection {
    /// Where git finds them.
    pub source: GitSource,
    /// What git does with them.
    pub action: GitAction,
    /// The top of the work tree.
    pub top: ResolvedPath,
    /// Never empty.
    included: Vec<Pathspec>,
    excluded: Vec<Pathspec>,
    separator: Option<&'static str>,
}

#[derive(Clone, Debug)]
struct Pathspec {
    /// The path, or the folder in which `pattern` starts.
    base: PathBuf,
    pattern: Option<String>,
}

impl GitSelection {
    /// The paths in which all selected files lie.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.included.iter().map(|pathspec| pathspec.base.as_path())
    }

    /// Whether git may pick the file at `path`.
    pub fn may_select(&self, path: &Path) -> bool {
        self.included.iter().any(|pathspec| pathspec.matches(path, LetterCase::NATIVE) != Some(false))
            && !self.excludes(path)
    }

    /// Whether git is certain to pass over `path` and all that is below it.
    pub fn excludes(&self, path: &Path) -> bool {
        self.excluded.iter().any(|pathspec| pathspec.matches(path, LetterCase::Exact) == Some(true))
    }

    /// The words to append so that git passes over each of `paths`, if the command takes pathspecs.
    pub fn advice<'p>(&self, paths: impl Iterator<Item = &'p Path>) -> Option<String> {
        let exclusion = |path: &Path| {
            let name =
                path.strip_prefix(&self.top).ok()?.to_str().filter(|name| !name.is_empty() && !has_wildcard(name))?;
            Some(format!(":(exclude,top){name}"))
        };
        Some([self.separator?, &shellwords::join(paths.map(exclusion).collect::<Option<Vec<_>>>()?)].concat())
    }

    /// Reads the pathspecs of a command that runs in `folder`, in the work tree whose top is `top`.
    pub(crate) fn new(files: &GitFiles<'_>, top: ResolvedPath, folder: &ResolvedPath) -> Self {
        // Without `--`, git takes a word for a path only if the file exists, and fails if it is also a revision.
        let is_pathspec = |word: &&ArgValue<'_>| {
            word.text().is_some_and(|text| {
                [":!", ":^", ":("].iter().any(|magic| text.starts_with(magic))
                    || folder.as_path().join(text).symlink_metadata().is_ok()
            })
        };
        let (paths, revisions): (Vec<_>, Vec<_>) = files.revisions_or_pathspecs.iter().partition(is_pathspec);
        let start = Pathspec::at(if files.starts_here { folder } else { &top }.as_path());
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for word in paths.iter().copied().chain(&files.pathspecs) {
            match word.text().and_then(|text| parse(text, top.as_path(), folder.as_path())) {
                Some((true, pathspec)) => excluded.push(pathspec),
                Some((false, pathspec)) => included.push(pathspec),
                None => included.push(Pathspec::at(top.as_path())),
            }
        }
        // A word that names no file is a revision, but a pattern or an unknown word may still select any file.
        let may_be_pathspec =
            |word: &&ArgValue<'_>| word.text().is_none_or(|text| has_wildcard(text) || text.starts_with(':'));
        if revisions.iter().any(may_be_pathspec) {
            included.push(Pathspec::at(top.as_path()));
        } else if included.is_empty() {
            included.push(start);
        }
        let source = match files.source {
            GitSource::Index if !revisions.is_empty() => GitSource::IndexAndHistory,
            source => source,
        };
        Self { source, action: files.action, top, included, excluded, separator: files.separator }
    }
}

impl Pathspec {
    fn at(path: &Path) -> Self {
        Self { base: path.to_owned(), pattern: None }
    }

    /// `None` if there is no telling.
    fn matches(&self, path: &Path, case: LetterCase) -> Option<bool> {
        let Some(rest) = case.relative(&self.base, path) else { return Some(false) };
        let Some(pattern) = &self.pattern else { return Some(true) };
        // Git also tries a pattern as plain text, which finds a folder called `[id]`.
        if rest.starts_with(pattern) {
            Some(true)
        } else {
            glob::matches(pattern, rest.to_str()?, glob::GlobCase::Sensitive)
        }
    }
}

/// Whether `text` excludes, and what it selects. `None` if it may select anything.
fn parse(text: &str, top: &Path, folder: &Path) -> Option<(bool, Pathspec)> {
    let (is_exclusion, is_from_top, rest) = match text.strip_prefix(':') {
        None => (false, false, text),
        Some(long) if long.starts_with('(') => {
            let (magic, rest) = long[1..].split_once(')')?;
            let has = |word| magic.split(',').any(|given| given == word);
            magic.split(',').all(|word| matches!(word, "top" | "exclude")).then_some((
                has("exclude"),
                has("top"),
                rest,
            ))?
        }
        Some(short) => {
            let (magic, rest) = short.split_at(short.len() - short.trim_start_matches(['!', '^', '/']).len());
            (magic.contains(['!', '^']), magic.contains('/'), rest.strip_prefix(':').unwrap_or(rest))
        }
    };
    let fixed_len = rest.find(WILDCARDS).map_or(rest.len(), |at| rest[..at].rfind('/').map_or(0, |slash| slash + 1));
    let (fixed, pattern) = rest.split_at(fixed_len);
    // Git removes `..` and extra slashes before it matches, except after `top`. So a pattern or an exclusion that has
    // them is not followed.
    let is_tidy = |text: &str| text.is_empty() || text.split('/').all(|name| !matches!(name, "" | "." | ".."));
    if !is_tidy(pattern) || (is_exclusion && !is_tidy(fixed.strip_suffix('/').unwrap_or(fixed))) {
        return None;
    }
    let mut base = if is_from_top { top } else { folder }.to_owned();
    for component in Path::new(fixed).components() {
        match component {
            Component::ParentDir => _ = base.pop(),
            Component::CurDir => {}
            other => base.push(other),
        }
    }
    // With a final slash, an exclusion holds only for a folder.
    let is_idle = is_exclusion && pattern.is_empty() && fixed.ends_with('/') && !base.is_dir();
    let pattern = (!pattern.is_empty()).then(|| pattern.to_owned());
    (base.starts_with(top) && !is_idle).then_some((is_exclusion, Pathspec { base, pattern }))
}

const WILDCARDS: [char; 4] = ['*', '?', '[', '\\'];

fn has_wildcard(text: &str) -> bool {
    text.contains(WILDCARDS)
}
