//! Single questions to the file system.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;

use crate::raw::path_of;

/// What is at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileKind {
    /// Nothing.
    Missing,
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link that was not followed.
    Link,
    /// A device, pipe or socket, or a name for an open descriptor such as `/dev/stdin`.
    Other,
}

impl FileKind {
    pub(crate) fn of(file_type: FileType) -> Self {
        match file_type {
            FileType::RegularFile => Self::File,
            FileType::Directory => Self::Folder,
            FileType::Symlink => Self::Link,
            _ => Self::Other,
        }
    }
}

/// The kernel refuses a path of this many bytes.
pub(crate) const PATH_MAX: usize = if cfg!(target_os = "macos") { 1024 } else { 4096 };

/// What is at `path`, without following a final link.
pub(crate) fn kind(path: &Path) -> Result<FileKind, Errno> {
    match rustix::fs::lstat(path) {
        Ok(stat) => Ok(FileKind::of(FileType::from_raw_mode(stat.st_mode))),
        Err(Errno::NOENT | Errno::NOTDIR) => Ok(FileKind::Missing),
        // The path as a whole is short enough, so one of its names must be too long for any file to have.
        Err(Errno::NAMETOOLONG) if path.as_os_str().len() < PATH_MAX => Ok(FileKind::Missing),
        Err(errno) => Err(errno),
    }
}

/// Whether something may be at `path`: only a sure absence is `false`.
pub(crate) fn may_exist(path: &Path) -> bool {
    kind(path) != Ok(FileKind::Missing)
}

/// Whether the file system disregards letter case at `path`: the last name that exists leads to the same file when its
/// letters are swapped.
pub(crate) fn folds_case(path: &Path) -> bool {
    let identity = |path: &Path| rustix::fs::lstat(path).ok().map(|stat| (stat.st_dev, stat.st_ino));
    let swap = |letter: &u8| if letter.is_ascii_alphabetic() { letter ^ 0x20 } else { *letter };
    let verdict = path.ancestors().find_map(|part| {
        let name = part.file_name()?.as_encoded_bytes();
        let swapped: Vec<_> = name.iter().map(swap).collect();
        let own = identity(part).filter(|_| swapped != name)?;
        Some(identity(&part.with_file_name(path_of(&swapped))) == Some(own))
    });
    verdict == Some(true)
}

/// What is at `path`, if one call can prove that no link is on the way.
#[cfg(target_os = "linux")]
pub(crate) fn kind_if_link_free(path: &Path) -> Option<FileKind> {
    use rustix::fs::{CWD, ResolveFlags, fstat, openat2};

    match openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS) {
        Ok(file) => Some(FileKind::of(FileType::from_raw_mode(fstat(file).ok()?.st_mode))),
        Err(Errno::NOENT | Errno::NOTDIR) => Some(FileKind::Missing),
        Err(_) => None,
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn kind_if_link_free(_: &Path) -> Option<FileKind> {
    None
}

/// Whether one call proves that `path` is a folder with no link on the way.
#[cfg(target_os = "linux")]
pub(crate) fn is_link_free_folder(path: &Path) -> bool {
    use rustix::fs::{CWD, ResolveFlags, openat2};

    openat2(CWD, path, OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS)
        .is_ok()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_link_free_folder(_: &Path) -> bool {
    false
}

/// Whether `folder` is on a process file system, wherever that is mounted.
#[cfg(target_os = "linux")]
pub(crate) fn is_procfs(folder: &Path) -> bool {
    rustix::fs::statfs(folder).map_or(true, |fs| fs.f_type == rustix::fs::PROC_SUPER_MAGIC)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_procfs(_: &Path) -> bool {
    false
}

/// Opens a file for reading. A pipe in its place does not block.
pub(crate) fn open(path: &Path) -> Option<File> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    rustix::fs::open(path, flags, Mode::empty()).ok().map(File::from)
}

/// The contents of a regular file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let file = open(path)?;
    let size = file.metadata().ok().filter(|meta| meta.is_file() && meta.len() <= limit)?.len();
    let mut contents = Vec::with_capacity(usize::try_from(size).ok()?);
    file.take(size).read_to_end(&mut contents).ok()?;
    Some(contents)
}
