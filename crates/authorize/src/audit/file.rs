//! The log on disk.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use grants::{Locations, open_without_waiting};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Record, Sink};

const OWNER_ONLY: u32 = 0o600;

/// A file with one line of JSON for each record, which only its owner can read.
///
/// Any number of processes may share it, because each record is appended in one write. A full file is renamed to its
/// name plus `.1`, replacing the previous one, so the log takes at most about twice its limit.
#[derive(Clone, Debug)]
pub struct JsonLines {
    path: PathBuf,
    limit: u64,
}

impl JsonLines {
    /// The size in bytes at which a file is full, unless [another](Self::with_limit) is set.
    pub const DEFAULT_LIMIT: u64 = 8 << 20;

    /// The log at `path`. The file and its folders are made with the first record.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), limit: Self::DEFAULT_LIMIT }
    }

    /// The log that `hallpass log` reads: `audit.jsonl` in the user's data folder.
    pub fn of_user(locations: &Locations) -> Self {
        Self::new(locations.data_folder().join("audit.jsonl"))
    }

    /// The same log, with a file full at `limit` bytes.
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// The file that is written to.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The records, the oldest first. A line that is damaged, or of another version, comes as `None`.
    ///
    /// # Errors
    /// If a file is there and cannot be read.
    pub fn read(&self) -> io::Result<impl Iterator<Item = io::Result<Option<Record>>> + use<>> {
        let is_current = |record: &Record| record.version == Record::VERSION;
        Ok(self.read_json()?.map(move |line| line.map(|record| record.filter(is_current))))
    }

    /// The value on each line, the oldest first. A line that is not a `T` comes as `None`.
    pub(crate) fn read_json<T: DeserializeOwned>(
        &self,
    ) -> io::Result<impl Iterator<Item = io::Result<Option<T>>> + use<T>> {
        let open = |path: &Path| match open_without_waiting().read(true).open(path).and_then(examined) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some).map_err(|error| named(path, &error)),
        };
        let files = [open(&self.older())?, open(&self.path)?];
        // A device has no length, and might never end.
        let lines = files.into_iter().flatten().flat_map(|(file, found)| {
            BufReader::new(file.take(if found.is_file() { u64::MAX } else { 0 })).split(b'\n')
        });
        let parse = |line: Vec<u8>| serde_json::from_slice(&line).ok();
        Ok(lines
            .filter(|line| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()))
            .map(move |line| line.map(parse)))
    }

    /// Removes each file that was last written more than `age` ago. A new file is begun once in each such period, so no
    /// line outlasts two. This is only tidying, so it gives no error.
    pub(crate) fn expire(&self, age: Duration) {
        let now = SystemTime::now();
        let period = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() / age.as_secs();
        for path in [&self.older(), &self.path] {
            let Ok((written, found)) = fs::metadata(path).and_then(|it| Ok((it.modified()?, it))) else { continue };
            if written + age < now {
                _ = fs::remove_file(path);
            } else if *path == self.path && period(written) < period(now) {
                _ = self.open().and_then(|file| self.rotate(&file, &found));
            }
        }
    }

    pub(crate) fn append_json(&self, value: &impl Serialize) -> io::Result<()> {
        let mut line = vec![b'\n'];
        serde_json::to_writer(&mut line, value)?;
        line.push(b'\n');
        self.append(&line).map_err(|error| named(&self.path, &error))
    }

    /// `line` has a line break at each end. The first is written only if the file's last line was torn, as by a full disk.
    fn append(&self, line: &[u8]) -> io::Result<()> {
        let (mut file, found) = examined(self.open()?)?;
        let mut last = [b'\n'];
        if let Some(offset) = found.len().checked_sub(1) {
            file.read_at(&mut last, offset)?;
        }
        let line = if last == [b'\n'] { &line[1..] } else { line };
        if found.is_file() && found.mode() & 0o077 != 0 {
            file.set_permissions(Permissions::from_mode(OWNER_ONLY))?;
        }
        file.write_all(line)?;
        if found.len() + line.len() as u64 >= self.limit { self.rotate(&file, &found) } else { Ok(()) }
    }

    fn open(&self) -> io::Result<File> {
        let open = || open_without_waiting().read(true).append(true).create(true).mode(OWNER_ONLY).open(&self.path);
        match (open(), self.path.parent()) {
            (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
                DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
                open()
            }
            (opened, _) => opened,
        }
    }

    /// Renames a full file. Several processes may find it full at once, so only the one that gets the lock, and finds
    /// the file not yet renamed, does it. The others do not wait.
    fn rotate(&self, file: &File, full: &Metadata) -> io::Result<()> {
        let is_unmoved = || fs::metadata(&self.path).is_ok_and(|now| now.ino() == full.ino());
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Ok(()),
            // If the file system has no locks, rename anyway: a race can lose old records, but the log stays bounded.
            _ if is_unmoved() => fs::rename(&self.path, self.older()),
            _ => Ok(()),
        }
    }

    fn older(&self) -> PathBuf {
        self.path.with_added_extension("1")
    }
}

fn named(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

/// The file with its metadata, unless it is a named pipe, in which records would be lost.
fn examined(file: File) -> io::Result<(File, Metadata)> {
    let found = file.metadata()?;
    if found.file_type().is_fifo() {
        return Err(io::Error::other("it is a named pipe; remove it"));
    }
    Ok((file, found))
}

impl Sink for JsonLines {
    fn record(&self, record: &Record) -> io::Result<()> {
        self.append_json(record)
    }
}
