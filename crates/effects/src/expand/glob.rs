//! Pathname expansion against the real folder.

use std::fs;
use std::path::Path;

use pathscope::{FileKind, FinalLink, ResolvedPath};
use programs::Arg;
use programs::glob::{GlobCase, matches};
use shellwords::Span;

use super::{Expander, Words, unknown_words};
use crate::budget::{Budgeted, ExceededLimit};
use crate::stale::Assumption;
use crate::{Access, EffectKind, OpaqueConstruct, PathAccess, PathTarget};

/// Why a glob's words are not known.
enum Failure {
    Exhausted(ExceededLimit),
    Uncertain,
}

impl From<ExceededLimit> for Failure {
    fn from(limit: ExceededLimit) -> Self {
        Self::Exhausted(limit)
    }
}

impl Expander<'_, '_> {
    pub(super) fn glob(&mut self, pattern: &str, span: Span, out: &mut Words) -> Budgeted<()> {
        self.may_fail = true;
        if differs_in_zsh(pattern) {
            self.opaque(OpaqueConstruct::DiffersInZsh, span);
        }
        if pattern.contains("[^") {
            self.beyond_posix(span);
        }
        let first = out.args.len();
        match self.matching(pattern, span) {
            Ok(paths) if paths.is_empty() => out.push(Arg::exact(unescape(pattern)), span),
            Ok(paths) => paths.into_iter().for_each(|path| out.push(Arg::exact(path), span)),
            Err(Failure::Exhausted(limit)) => return Err(limit),
            Err(Failure::Uncertain) => {
                self.opaque(OpaqueConstruct::Glob, span);
                out.push(unknown_words(), span);
            }
        }
        out.globs.push((first..out.args.len(), unescape(pattern)));
        Ok(())
    }

    fn matching(&mut self, pattern: &str, span: Span) -> Result<Vec<String>, Failure> {
        if !self.progress.may_list_folders() {
            return Ok(Vec::new());
        }
        let folder = self.shell.folder().cloned();
        let mut paths = vec![String::new()];
        let (mut is_first_listing, mut ends_in_literal) = (true, false);
        for (index, component) in pattern.split('/').enumerate() {
            ends_in_literal = !is_glob(component);
            let slash = if index > 0 { "/" } else { "" };
            let literal = if ends_in_literal { component } else { "" };
            let known = [slash, &unescape(literal)].concat();
            self.progress.budget.text(paths.len() * known.len())?;
            for path in &mut paths {
                path.push_str(&known);
            }
            if ends_in_literal {
                continue;
            }
            let mut deeper = Vec::new();
            for path in &paths {
                let before = deeper.len();
                let listed = self.list(folder.as_ref(), path, component, &mut deeper)?;
                if is_first_listing || deeper.len() > before {
                    self.note_listing(listed, span);
                }
            }
            (paths, is_first_listing) = (deeper, false);
        }
        if ends_in_literal {
            paths = self.existing(folder.as_ref(), paths, span)?;
        }
        paths.sort_unstable();
        Ok(paths)
    }

    /// Adds the entries of the folder `path` that match `component`, and returns that folder.
    fn list(
        &mut self,
        base: Option<&ResolvedPath>,
        path: &str,
        component: &str,
        out: &mut Vec<String>,
    ) -> Result<PathTarget, Failure> {
        self.progress.budget.names.open(Path::new(path))?;
        let target = PathTarget::resolve(base, if path.is_empty() { "." } else { path }, FinalLink::Follow);
        let Some(PathTarget::Resolved(found)) = target else { return Err(Failure::Uncertain) };
        let wants_hidden = component.starts_with('.') || component.starts_with("\\.");
        // Some shells count `.` and `..` among the entries.
        if wants_hidden && [".", ".."].iter().any(|name| matches(component, name, GlobCase::Sensitive) != Some(false)) {
            return Err(Failure::Uncertain);
        }
        self.assumptions.push(Assumption::SameNames(found.path().clone()));
        if found.kind() == FileKind::Folder {
            for entry in fs::read_dir(found.path()).map_err(|_| Failure::Uncertain)? {
                self.progress.budget.names.spend(1)?;
                self.progress.budget.text(component.len() / 16)?;
                let name = entry.map_err(|_| Failure::Uncertain)?.file_name();
                let text = name.to_string_lossy();
                let is_visible = wants_hidden || !text.starts_with('.');
                if is_visible && matches_in_any_locale(component, &text).ok_or(Failure::Uncertain)? {
                    self.progress.budget.word(path.len() + text.len())?;
                    out.push([path, name.to_str().ok_or(Failure::Uncertain)?].concat());
                }
            }
        }
        Ok(PathTarget::Resolved(found))
    }

    fn existing(
        &mut self,
        base: Option<&ResolvedPath>,
        paths: Vec<String>,
        span: Span,
    ) -> Result<Vec<String>, Failure> {
        let mut existing = Vec::new();
        for path in paths {
            self.progress.budget.names.spend(1)?;
            let Some(PathTarget::Resolved(found)) = PathTarget::resolve(base, &path, FinalLink::Keep) else {
                return Err(Failure::Uncertain);
            };
            if found.kind() == FileKind::Folder || (found.kind() != FileKind::Missing && !path.ends_with(['/', '.'])) {
                // `*/` reveals only a link's own name, so it does not count as listing the link's target.
                if !path.ends_with('/') {
                    self.note_listing(PathTarget::Resolved(found), span);
                }
                existing.push(path);
            }
        }
        Ok(existing)
    }

    fn note_listing(&mut self, target: PathTarget, span: Span) {
        self.add(EffectKind::Path(PathAccess::new(Access::List, target)), span);
    }
}

/// Whether the shells read `pattern` differently. Zsh recurses at `**/` and allows a `/` inside brackets, and bash
/// drops a doubled `/` after a wildcard.
fn differs_in_zsh(pattern: &str) -> bool {
    let from_wildcard = pattern.find(['*', '?', '[']).map_or("", |at| &pattern[at..]);
    let is_left_open = |component: &str| component.rsplit_once('[').is_some_and(|(_, rest)| !rest.contains(']'));
    let spans_folders = pattern
        .rsplit_once('/')
        .is_some_and(|(folders, _)| folders.replace("\\[", "").replace("\\]", "").split('/').any(is_left_open));
    from_wildcard.contains("**/") || from_wildcard.contains("//") || spans_folders
}

/// Whether `name` matches, or `None` if that depends on the locale. Before version 5, bash orders a range as the locale
/// does, so `[a-f]` may match `B`.
fn matches_in_any_locale(component: &str, name: &str) -> Option<bool> {
    let matched = matches(component, name, GlobCase::Sensitive)?;
    let brackets =
        component.find('[').zip(component.rfind(']')).and_then(|(open, close)| component.get(open + 1..close));
    let ranges = brackets.unwrap_or_default().as_bytes().windows(3).filter(|range| range[1] == b'-');
    for range in ranges {
        let is_certain = match (range[0], range[2]) {
            (b'0'..=b'9', b'0'..=b'9') | (b']' | b'[', _) | (_, b']' | b'[') => true,
            (b'a'..=b'z', b'a'..=b'z') | (b'A'..=b'Z', b'A'..=b'Z') => {
                matches(component, name, GlobCase::Folded)? == matched
            }
            _ => false,
        };
        if !is_certain {
            return None;
        }
    }
    Some(matched)
}

/// Whether `pattern` has a wildcard that is not escaped.
pub(super) fn is_glob(pattern: &str) -> bool {
    let mut is_in_bracket = false;
    let mut bytes = pattern.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'*' | b'?' => return true,
            b']' if is_in_bracket => return true,
            b'[' => is_in_bracket = true,
            _ => {}
        }
    }
    false
}

pub(super) fn unescape(pattern: &str) -> String {
    let mut letters = pattern.chars();
    std::iter::from_fn(|| letters.next().and_then(|letter| if letter == '\\' { letters.next() } else { Some(letter) }))
        .collect()
}
