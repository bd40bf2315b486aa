//! Resolution, one component at a time.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::case::LetterCase;
use crate::magic::{self, Magic};
use crate::path::ResolvedPath;
use crate::probe::{self, FileKind, PATH_MAX};
use crate::raw::{bytes, is_plain, join, path_of, split_first};

/// What to do when the last component is a symbolic link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FinalLink {
    /// Go on to its target, as `cat` does.
    Follow,
    /// Stop at the link, as `rm` does. A trailing slash still follows it.
    Keep,
}

/// Where a path leads, what is there, and how it got there.
///
/// `/dev/stdin`, `/dev/stdout`, `/dev/stderr`, `/dev/fd/N` and `/proc/self` mean something else to
/// each process, so they keep their names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Resolution {
    path: ResolvedPath,
    kind: FileKind,
    trail: Trail,
}

impl Resolution {
    /// Where the path leads.
    pub fn path(&self) -> &ResolvedPath {
        &self.path
    }

    /// Where the path leads, without the rest.
    pub fn into_path(self) -> ResolvedPath {
        self.path
    }

    /// What is there.
    pub fn kind(&self) -> FileKind {
        self.kind
    }

    /// The links that were followed, in order.
    pub fn links(&self) -> &[ResolvedPath] {
        &self.trail.links
    }

    /// Whether the result could differ once `replaced` is something else: it lies in `replaced`,
    /// or was reached through a link or a `..` there.
    pub fn passes_through(&self, replaced: &ResolvedPath) -> bool {
        lies_in(replaced, [&self.path].into_iter().chain(&self.trail.left)) || self.follows_link_in(replaced)
    }

    /// Whether one of the links that were followed lies in `place`.
    pub fn follows_link_in(&self, place: &ResolvedPath) -> bool {
        lies_in(place, self.trail.links.iter())
    }

    /// The resolved path, then the name that it has through each link.
    pub fn names(&self) -> impl Iterator<Item = &Path> {
        [self.path.as_path()].into_iter().chain(self.trail.aliases.iter().map(PathBuf::as_path))
    }
}

/// Why there is no telling where a path leads.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResolveError {
    /// The path is empty or holds a NUL byte.
    #[error("a path cannot be empty or hold a NUL byte")]
    Malformed,
    /// The path is longer than the kernel accepts.
    #[error("the path is longer than the limit of {} bytes", PATH_MAX - 1)]
    TooLong,
    /// An absolute path was needed.
    #[error("{0:?} is not an absolute path")]
    Relative(PathBuf),
    /// A folder was needed, as it is before `..`.
    #[error("{0:?} is not an existing folder")]
    NotAFolder(PathBuf),
    /// The links form a loop, or too long a chain.
    #[error("{0:?} leads through more than {MAX_LINKS} links")]
    Loop(PathBuf),
    /// The path goes through a link such as `/proc/self/cwd`.
    #[error("where {0:?} leads depends on the process that opens it")]
    PerProcess(PathBuf),
    /// The system refused to say what is there.
    #[error("cannot look at {0:?}: {1}")]
    Unreadable(PathBuf, io::ErrorKind),
}

const MAX_LINKS: usize = 40;

/// For a path with at least this many components, one call that proves it free of links is quicker than one call for each.
const SHORTCUT_DEPTH: usize = 3;

pub(crate) fn resolve(base: &ResolvedPath, raw: &Path, last: FinalLink) -> Result<Resolution, ResolveError> {
    let raw = bytes(raw);
    if raw.is_empty() || raw.contains(&0) {
        return Err(ResolveError::Malformed);
    }
    if raw.len() >= PATH_MAX {
        return Err(ResolveError::TooLong);
    }
    let mut at = PathBuf::with_capacity(base.as_bytes().len() + raw.len() + 1);
    at.push(base);
    let mut cursor = Cursor { base, at, kind: None, trail: Trail::default() };
    if !cursor.shortcut(raw) {
        let mut detour = cursor.advance(raw, last)?;
        while let Some(path) = detour {
            detour = cursor.advance(&path, last)?;
        }
    }
    cursor.finish()
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Trail {
    links: Vec<ResolvedPath>,
    /// Each link with the rest of the path after it.
    aliases: Vec<PathBuf>,
    /// Folders that were left by `..`.
    left: Vec<ResolvedPath>,
}

struct Cursor<'a> {
    base: &'a ResolvedPath,
    at: PathBuf,
    /// `None` where the place is known to be a folder, such as the base, so that the disk was not asked.
    kind: Option<FileKind>,
    trail: Trail,
}

impl Cursor<'_> {
    /// Goes straight to the end of a long, plain path, if it has no link in it.
    fn shortcut(&mut self, raw: &[u8]) -> bool {
        let below_base = LetterCase::Exact.below(self.base.as_bytes(), raw);
        let unseen = below_base.or_else(|| raw.strip_prefix(b"/")).unwrap_or(raw);
        if memchr::memchr_iter(b'/', unseen).nth(SHORTCUT_DEPTH - 2).is_none() || !is_plain(unseen) {
            return false;
        }
        let whole = self.at.join(path_of(raw));
        if !magic::is_ordinary(&whole) {
            return false;
        }
        let Some(kind) = probe::kind_if_link_free(&whole) else { return false };
        (self.at, self.kind) = (whole, Some(kind));
        true
    }

    /// Walks `path` to its end, or to a link; then returns the path to go on with.
    fn advance(&mut self, path: &[u8], last: FinalLink) -> Result<Option<Vec<u8>>, ResolveError> {
        if path.starts_with(b"/") {
            self.at.push("/");
        }
        let mut remaining = Some(path);
        while let Some((name, rest)) = remaining.map(split_first) {
            remaining = rest;
            match name {
                b"" | b"." => {}
                b".." => self.leave()?,
                _ => self.enter(name, rest.is_some())?,
            }
            if self.kind == Some(FileKind::Link) && (rest.is_some() || last == FinalLink::Follow) {
                return self.follow(rest).map(Some);
            }
        }
        Ok(None)
    }

    fn enter(&mut self, name: &[u8], goes_on: bool) -> Result<(), ResolveError> {
        self.at.push(path_of(name));
        self.kind = match (Magic::at(bytes(&self.at)), self.kind) {
            (Some(Magic::Descriptor), _) if !goes_on => Some(FileKind::Other),
            (Some(Magic::Descriptor | Magic::Portal), _) => {
                return Err(self.error(ResolveError::PerProcess));
            }
            (Some(Magic::Folder), _) => Some(FileKind::Folder),
            (None, Some(FileKind::Missing | FileKind::File | FileKind::Other)) => Some(FileKind::Missing),
            (None, _) if goes_on && LetterCase::Exact.relative(&self.at, self.base.as_path()).is_some() => None,
            (None, _) => Some(self.look()?),
        };
        Ok(())
    }

    fn leave(&mut self) -> Result<(), ResolveError> {
        // In `new/../x`, `new` may be a link by the time that the path is used, so there is no telling where `..` leads.
        if !matches!(self.kind, None | Some(FileKind::Folder)) {
            return Err(self.error(ResolveError::NotAFolder));
        }
        if Magic::at(bytes(&self.at)).is_some() {
            return Err(self.error(ResolveError::PerProcess));
        }
        self.trail.left.push(ResolvedPath::proven(&self.at));
        self.at.pop();
        self.kind = None;
        Ok(())
    }

    fn follow(&mut self, rest: Option<&[u8]>) -> Result<Vec<u8>, ResolveError> {
        if self.trail.links.len() == MAX_LINKS {
            return Err(self.error(ResolveError::Loop));
        }
        let link = ResolvedPath::proven(&self.at);
        let target = rustix::fs::readlink(&self.at, Vec::new()).map_err(|errno| self.unreadable(errno))?;
        self.trail.aliases.extend(alias(&self.at, rest.unwrap_or_default()));
        self.at.pop();
        self.kind = None;
        if link.as_bytes().ends_with(b"self") && probe::is_procfs(&self.at) {
            return Err(ResolveError::PerProcess(link.as_path().to_owned()));
        }
        self.trail.links.push(link);
        Ok(match rest {
            Some(rest) => [target.as_bytes(), b"/", rest].concat(),
            None => target.into_bytes(),
        })
    }

    fn finish(mut self) -> Result<Resolution, ResolveError> {
        let kind = self.kind.map_or_else(|| self.look(), Ok)?;
        if LetterCase::NATIVE == LetterCase::Fold {
            self.at = spelled_as_on_disk(&self.at, kind).unwrap_or(self.at);
        }
        self.trail.aliases.extend(magic::without_data_volume(&self.at).map(Path::to_owned));
        Ok(Resolution { path: ResolvedPath::proven(&self.at), kind, trail: self.trail })
    }

    fn look(&self) -> Result<FileKind, ResolveError> {
        probe::kind(&self.at).map_err(|errno| self.unreadable(errno))
    }

    fn error(&self, variant: fn(PathBuf) -> ResolveError) -> ResolveError {
        variant(self.at.clone())
    }

    fn unreadable(&self, errno: rustix::io::Errno) -> ResolveError {
        ResolveError::Unreadable(self.at.clone(), errno.kind())
    }
}

fn lies_in<'a>(place: &ResolvedPath, mut paths: impl Iterator<Item = &'a ResolvedPath>) -> bool {
    paths.any(|path| LetterCase::NATIVE.below(place.as_bytes(), path.as_bytes()).is_some())
}

/// The name that `rest` has below `link`, unless it climbs out again.
fn alias(link: &Path, rest: &[u8]) -> Option<PathBuf> {
    let mut alias = link.to_owned();
    for component in path_of(rest).components() {
        match component {
            Component::Normal(name) => alias.push(name),
            Component::ParentDir if alias == link => return None,
            Component::ParentDir => _ = alias.pop(),
            _ => {}
        }
    }
    Some(alias)
}

/// Gives the existing part of a link-free path the letter case that it has on disk.
fn spelled_as_on_disk(path: &Path, kind: FileKind) -> Option<PathBuf> {
    let mut existing = path.ancestors().skip(usize::from(!matches!(kind, FileKind::File | FileKind::Folder)));
    existing.find_map(|part| Some(join(&part.canonicalize().ok()?, path.strip_prefix(part).ok()?)))
}
