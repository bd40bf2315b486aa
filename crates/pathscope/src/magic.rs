//! The places that are not what their path says: those that differ for each process, and second mounts.

use std::path::Path;

use crate::case::below_ascii;
use crate::raw::{bytes, last_name, path_of, split_first};

/// A place that differs from one process to the next, such as `/dev/stdin` or `/proc/self/cwd`. Looking it up here would
/// tell what it is for Hallpass, and not for the command, so these places are recognised by name alone.
pub(crate) enum Magic {
    Folder,
    Descriptor,
    /// Leads to anywhere in the file system.
    Portal,
}

impl Magic {
    pub(crate) fn at(path: &[u8]) -> Option<Self> {
        if !path.starts_with(b"/proc/") && !path.starts_with(b"/dev/") && !path.starts_with(b"/.") {
            return None;
        }
        let name = last_name(path);
        let parent = &path[..path.len() - name.len()];
        let in_proc = parent.starts_with(b"/proc/");
        match (parent, name) {
            (b"/dev/", b"fd") | (b"/proc/", b"self" | b"thread-self") => Some(Self::Folder),
            (b"/dev/", b"stdin" | b"stdout" | b"stderr") | (b"/dev/fd/", _) => Some(Self::Descriptor),
            // macOS looks files up by number, or by a second path, below these.
            (b"/", b".vol" | b".nofollow" | b".resolve") => Some(Self::Portal),
            (_, b"cwd" | b"root" | b"exe") if in_proc => Some(Self::Portal),
            _ if in_proc && (parent.ends_with(b"/fd/") || parent.ends_with(b"/map_files/")) => Some(Self::Portal),
            _ => None,
        }
    }
}

/// The usual name of a path on the data volume of macOS, which shows `/Users` as `/System/Volumes/Data/Users` too.
pub(crate) fn without_data_volume(absolute: &Path) -> Option<&Path> {
    let whole = bytes(absolute);
    let rest = below_ascii(b"/System/Volumes/Data", whole)?;
    Some(if rest.is_empty() { Path::new("/") } else { path_of(&whole[whole.len() - rest.len() - 1..]) })
}

/// Whether an absolute path means the same to every process.
pub(crate) fn is_ordinary(absolute: &Path) -> bool {
    !matches!(split_first(&bytes(absolute)[1..]).0, b"proc" | b"dev")
}
