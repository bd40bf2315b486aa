//! Paths as they are spelled. Nothing here looks at a file, and bytes are quicker to take apart than a [`Path`].

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub(crate) fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_bytes()
}

pub(crate) fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// The first component, and what follows its slash if it has one.
pub(crate) fn split_first(path: &[u8]) -> (&[u8], Option<&[u8]>) {
    match path.iter().position(|&byte| byte == b'/') {
        Some(slash) => (&path[..slash], Some(&path[slash + 1..])),
        None => (path, None),
    }
}

pub(crate) fn last_name(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/').next().unwrap_or(path)
}

/// As [`Path::parent`], for a clean absolute path.
pub(crate) fn parent(path: &Path) -> Option<&Path> {
    let path = bytes(path);
    let slash = memchr::memrchr(b'/', path).filter(|_| path.len() > 1)?;
    Some(path_of(&path[..slash.max(1)]))
}

/// Each ending of `path` that starts at a component.
pub(crate) fn tails(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr_iter(b'/', path).map(|slash| &path[slash + 1..])
}

/// Whether a relative path is names alone, with no `.`, `..` or spare slash.
pub(crate) fn is_plain(relative: &[u8]) -> bool {
    relative.split(|&byte| byte == b'/').all(|name| !matches!(name, b"" | b"." | b".."))
}

/// `base` joined with `rest`, with no trailing slash when `rest` is empty.
pub(crate) fn join(base: &Path, rest: &Path) -> PathBuf {
    if rest.as_os_str().is_empty() { base.to_owned() } else { base.join(rest) }
}
