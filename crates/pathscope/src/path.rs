//! The resolved path, and containment.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::case::LetterCase;
use crate::magic;
use crate::probe::{self, FileKind};
use crate::raw::{bytes, is_plain, path_of};
use crate::resolve::{self, FinalLink, Resolution, ResolveError};

/// Where a path led when it was resolved: absolute, with no `.`, `..` or link on the way.
///
/// It need not exist. Only the resolver makes one, and a clone shares its bytes.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct ResolvedPath(Arc<Path>);

impl ResolvedPath {
    /// The root of the file system.
    pub fn root() -> Self {
        Self::proven(Path::new("/"))
    }

    /// Resolves an absolute path that must name an existing folder.
    ///
    /// # Errors
    /// If the path is relative, or as [`resolve_folder`](Self::resolve_folder).
    pub fn folder(absolute: impl AsRef<Path>) -> Result<Self, ResolveError> {
        let path = absolute.as_ref();
        if path.is_relative() {
            return Err(ResolveError::Relative(path.to_owned()));
        }
        // Each decision starts with this, and most working folders are spelled as they are.
        if is_plain(&bytes(path)[1..]) && magic::is_ordinary(path) && probe::is_link_free_folder(path) {
            return Ok(Self::proven(path));
        }
        Self::root().resolve_folder(path)
    }

    /// Resolves `raw` as the kernel would for a process whose working folder is `self`.
    ///
    /// `self` is taken for a real folder and not looked at again. A `~` is an ordinary name here:
    /// see [`expand_tilde`].
    ///
    /// # Errors
    /// If there is no telling where the path leads. A path that does not exist is not an error.
    pub fn resolve(&self, raw: impl AsRef<Path>, last: FinalLink) -> Result<Resolution, ResolveError> {
        resolve::resolve(self, raw.as_ref(), last)
    }

    /// Resolves `raw`, which must name an existing folder.
    ///
    /// # Errors
    /// If it does not, or as [`resolve`](Self::resolve).
    pub fn resolve_folder(&self, raw: impl AsRef<Path>) -> Result<Self, ResolveError> {
        let found = self.resolve(raw, FinalLink::Follow)?;
        match found.kind() {
            FileKind::Folder => Ok(found.into_path()),
            _ => Err(ResolveError::NotAFolder(found.path().as_path().to_owned())),
        }
    }

    /// The path itself.
    pub fn as_path(&self) -> &Path {
        &self.0
    }

    /// The folder that holds this path, unless it is the root.
    pub fn parent(&self) -> Option<Self> {
        self.0.parent().map(Self::proven)
    }

    /// Whether `other` is this path or lies below it. `/a/foo` does not contain `/a/foobar`.
    ///
    /// The comparison is exact. On macOS the resolver spells what exists as the disk does, so case
    /// is folded on just those volumes that fold it.
    pub fn contains(&self, other: &Self) -> bool {
        other.relative_to(self).is_some()
    }

    /// Whether this path lies strictly below `other`, and so is the narrower scope.
    pub fn is_below(&self, other: &Self) -> bool {
        self.relative_to(other).is_some_and(|rest| !rest.as_os_str().is_empty())
    }

    /// The part of this path below `base`, which is empty if the two are equal.
    pub fn relative_to(&self, base: &Self) -> Option<&Path> {
        LetterCase::Exact.relative(&base.0, &self.0)
    }

    /// Wraps a path that the caller knows to be resolved.
    pub(crate) fn proven(path: &Path) -> Self {
        Self(path.into())
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        bytes(&self.0)
    }
}

impl AsRef<Path> for ResolvedPath {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

impl Serialize for ResolvedPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_path().serialize(serializer)
    }
}

/// It reads only a path that still resolves to itself. If links were followed here, one that was made after the path
/// was written down could turn it into a different place.
impl<'de> Deserialize<'de> for ResolvedPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = std::path::PathBuf::deserialize(deserializer)?;
        let found = Self::root().resolve(&written, FinalLink::Keep).map_err(de::Error::custom)?;
        if found.path().as_path() == written {
            return Ok(found.path().clone());
        }
        Err(de::Error::custom(format_args!(
            "`{}` must be absolute, with no `..` or link on the way",
            written.display()
        )))
    }
}

impl fmt::Display for ResolvedPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

/// Replaces a leading `~` component with `home`. `~name` is left as it is.
pub fn expand_tilde<'a>(raw: &'a Path, home: &ResolvedPath) -> Cow<'a, Path> {
    match bytes(raw) {
        [b'~', rest @ ..] if matches!(rest, [] | [b'/', ..]) => {
            Cow::Owned(path_of(&[home.as_bytes(), rest].concat()).to_owned())
        }
        _ => Cow::Borrowed(raw),
    }
}

/// `path` as people write it, with `~` for home: the reverse of [`expand_tilde`].
pub fn abbreviate_home(path: &Path, home: &ResolvedPath) -> String {
    match path.strip_prefix(home) {
        Ok(rest) if rest.as_os_str().is_empty() => "~".to_owned(),
        Ok(rest) => format!("~/{}", rest.display()),
        Err(_) => path.display().to_string(),
    }
}

/// The folder that an approval is scoped to: the target of a leading `cd`, or else the tool's own
/// folder, or else `cwd`. An empty path counts as none.
///
/// # Errors
/// If the chosen path is not an existing folder.
pub fn derive_scope(
    home: &ResolvedPath,
    cwd: &ResolvedPath,
    cd_target: Option<&Path>,
    tool_folder: Option<&Path>,
) -> Result<ResolvedPath, ResolveError> {
    let chosen = [cd_target, tool_folder].into_iter().flatten().find(|path| !path.as_os_str().is_empty());
    cwd.resolve_folder(expand_tilde(chosen.unwrap_or(Path::new(".")), home))
}
