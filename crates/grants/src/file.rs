//! Reading a file without hanging on it, and telling cheaply whether it has changed.

use std::borrow::Cow;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use jiff::Timestamp;
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use crate::{SettingsProblem, Storage};

pub(crate) const MEBIBYTE: usize = 1 << 20;

/// Options with which opening a file never waits, as it otherwise would if a named pipe stood in its place.
pub fn open_without_waiting() -> OpenOptions {
    let mut options = File::options();
    options.custom_flags((OFlags::NONBLOCK | OFlags::NOCTTY).bits().cast_signed());
    options
}

/// The result of reading a file once.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    /// `None` if there is no such file.
    pub(crate) contents: Result<Option<Vec<u8>>, SettingsProblem>,
    pub(crate) is_link: bool,
    /// Present only if any later change to the file is sure to change the stamp.
    stamp: Option<Stamp>,
}

impl Reading {
    /// Reads a regular file of at most `limit` bytes.
    pub(crate) fn of(path: &Path, limit: usize) -> Self {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let open = |more| rustix::fs::open(path, flags | more, Mode::empty());
        let (opened, is_link) = match open(OFlags::NOFOLLOW) {
            // Even opening a device can have an effect, and a link in a cloned project may lead to one.
            Err(Errno::LOOP) if fs::metadata(path).is_ok_and(|found| !found.is_file()) => {
                return Self { contents: Err(irregular()), is_link: true, stamp: None };
            }
            Err(Errno::LOOP) => (open(OFlags::empty()), true),
            opened => (opened, false),
        };
        let mut stamp = None;
        let contents = match opened {
            Ok(file) => read(&file.into(), limit, &mut stamp).map(Some),
            Err(Errno::NOENT | Errno::NOTDIR) if is_link => Err(dangling(path)),
            Err(Errno::NOENT | Errno::NOTDIR) => Ok(None),
            Err(errno) => Err(unreadable(&errno.into())),
        };
        Self { contents, is_link, stamp }
    }

    /// Reads what a host's `storage` has under `key`.
    pub(crate) fn stored(storage: &dyn Storage, key: &str) -> Self {
        let failed = |error| SettingsProblem::new(format!("it cannot be read: {error}"), "check the host's storage");
        let contents = storage.read(key).map(|text| text.map(String::into_bytes)).map_err(failed);
        Self { contents, is_link: false, stamp: None }
    }

    /// Whether one system call can show that the file at `path` is still the one that was read.
    pub(crate) fn is_current(&self, path: &Path) -> bool {
        self.stamp.is_some_and(|stamp| stamp.is_of(path))
    }
}

/// The text in `bytes`, and whether some of them are none. It is UTF-8, unless a byte order mark says UTF-16.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (rest, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            return str::from_utf8(rest)
                .map_or_else(|_| (String::from_utf8_lossy(rest), true), |it| (it.into(), false));
        }
    };
    let (pairs, odd) = rest.as_chunks();
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    (String::from_utf16_lossy(&units).into(), !odd.is_empty() || String::from_utf16(&units).is_err())
}

pub(crate) fn too_large(limit: usize) -> SettingsProblem {
    SettingsProblem::new(format!("it is larger than the limit of {} MiB", limit / MEBIBYTE), "remove entries from it")
}

/// What is wrong with `link`, which leads nowhere.
pub(crate) fn dangling(link: &Path) -> SettingsProblem {
    let target = fs::read_link(link).unwrap_or_default();
    SettingsProblem::new(
        format!("it is a link to {}, which is missing", target.display()),
        "restore that, or remove the link",
    )
}

/// A file's identity, size and change time, which together show whether it has changed. The kernel updates the change
/// time on every write, rename and change of mode, and no program can set it back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    identity: (u64, u64),
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    /// The coarsest clock of a file system ticks this many seconds apart.
    const TICK: i64 = 2;

    fn of(file: &Metadata) -> Self {
        Self { identity: (file.dev(), file.ino()), size: file.len(), changed: (file.ctime(), file.ctime_nsec()) }
    }

    /// The file's stamp, unless the file changed so recently that a second change could get the same time.
    pub(crate) fn settled(file: &Metadata) -> Option<Self> {
        (file.ctime() < Timestamp::now().as_second() - Self::TICK).then(|| Self::of(file))
    }

    /// Whether what is at `path` now has this stamp.
    pub(crate) fn is_of(self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|found| Self::of(&found) == self)
    }
}

fn read(file: &File, limit: usize, stamp: &mut Option<Stamp>) -> Result<Vec<u8>, SettingsProblem> {
    let found = file.metadata().map_err(|error| unreadable(&error))?;
    if !found.is_file() {
        return Err(irregular());
    }
    let size = usize::try_from(found.len()).ok().filter(|&size| size <= limit).ok_or_else(|| too_large(limit))?;
    let mut contents = Vec::with_capacity(size);
    file.take(found.len()).read_to_end(&mut contents).map_err(|error| unreadable(&error))?;
    *stamp = Stamp::settled(&found);
    Ok(contents)
}

fn irregular() -> SettingsProblem {
    SettingsProblem::new("it is not a regular file", "replace it with one, or remove it")
}

fn unreadable(error: &io::Error) -> SettingsProblem {
    SettingsProblem::new(format!("it cannot be read: {error}"), "check its owner and permissions")
}
