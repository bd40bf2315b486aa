//! Replacing a file in one step, with other writers kept out.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use pathscope::{FinalLink, ResolvedPath};

use super::{SaveError, SaveFailure};

const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const LOCK_POLL: Duration = Duration::from_millis(2);

/// A lock on replacing one file. The kernel releases it when the process ends, even after a crash.
pub(super) struct Lock {
    /// Where the file really is, so that a link to it stays a link.
    target: PathBuf,
    _held: File,
}

impl Lock {
    pub(super) fn take(path: &Path) -> Result<Self, SaveError> {
        let failed = |failure| move |error| SaveError::new(path, failure, &error);
        let target = prepare(path).map_err(failed(SaveFailure::ParentDirError))?;
        let file = owner_only().create(true).read(true).open(target.with_added_extension("lock"));
        let file = file.map_err(failed(SaveFailure::LockAcquireError))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { target, _held: file }),
                Err(TryLockError::Error(error)) => return Err(failed(SaveFailure::LockAcquireError)(error)),
                Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_TIMEOUT => thread::sleep(LOCK_POLL),
                Err(TryLockError::WouldBlock) => {
                    let detail = format!("another process has held its lock for {LOCK_TIMEOUT:?}");
                    return Err(SaveError::new(path, SaveFailure::LockTimeout, &detail));
                }
            }
        }
    }

    pub(super) fn target(&self) -> &Path {
        &self.target
    }

    pub(super) fn replace(self, contents: &[u8]) -> Result<(), SaveError> {
        // The temporary file has a fixed name, so writers that are killed leave at most one stray file behind.
        let draft = self.target.with_added_extension("new");
        _ = fs::remove_file(&draft);
        let failed = |failure, error| {
            _ = fs::remove_file(&draft);
            SaveError::new(&self.target, failure, &error)
        };
        write(&draft, contents).map_err(|error| failed(SaveFailure::WriteError, error))?;
        fs::rename(&draft, &self.target).map_err(|error| failed(SaveFailure::RenameError, error))?;
        // The file is already in place. Syncing its folder only makes that durable sooner, and not every file system
        // supports it.
        _ = self.target.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }
}

/// Follows links to where the file is or will be, and makes the folders above it.
fn prepare(path: &Path) -> io::Result<PathBuf> {
    let found = ResolvedPath::root().resolve(path, FinalLink::Follow).map_err(io::Error::other)?;
    if let Some(folder) = found.path().parent() {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    }
    Ok(found.path().as_path().to_owned())
}

fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = owner_only().create_new(true).open(path)?;
    file.write_all(contents)?;
    file.sync_all()
}

fn owner_only() -> OpenOptions {
    let mut options = crate::open_without_waiting();
    options.write(true).mode(0o600);
    options
}
