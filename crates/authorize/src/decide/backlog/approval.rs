//! Letting one call through, one time.
//!
//! An approval is an empty file that is named by the call's fingerprint. To spend it is to remove it, which only one
//! process can do.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Attempt, Backlog, BacklogItem};

impl Backlog<'_> {
    /// How long an approval waits for its call.
    pub const APPROVAL_LIFETIME: Duration = Duration::from_mins(10);

    /// Lets the item's call through the next time that it comes, if it then still does the same.
    ///
    /// # Errors
    /// If the item is not [approvable](BacklogItem::is_approvable), or the approval cannot be written.
    pub fn approve(&self, item: &BacklogItem) -> io::Result<()> {
        let fingerprint = item.fingerprint.as_ref().ok_or_else(|| io::Error::other("that call cannot be approved"))?;
        let folder = self.approvals();
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        for lapsed in fs::read_dir(&folder)?.flatten().map(|entry| entry.path()).filter(|file| !is_fresh(file)) {
            // This is only tidying: a lapsed approval lets nothing through.
            _ = fs::remove_file(lapsed);
        }
        grants::open_without_waiting()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(0o600)
            .open(folder.join(fingerprint))
            .map(drop)
    }

    /// Whether an approval waits for this call. It is left in place.
    pub fn is_approved(&self, attempt: &Attempt<'_>) -> bool {
        self.approval_of(attempt).is_some()
    }

    /// Spends the approval that waits for this call, and returns whether there was one.
    #[must_use]
    pub fn spend_approval(&self, attempt: &Attempt<'_>) -> bool {
        self.approval_of(attempt).is_some_and(|file| fs::remove_file(file).is_ok())
    }

    fn approval_of(&self, attempt: &Attempt<'_>) -> Option<PathBuf> {
        Some(self.approvals().join(attempt.fingerprint(&self.project())?)).filter(|file| is_fresh(file))
    }

    fn approvals(&self) -> PathBuf {
        self.folder.join("approved")
    }
}

fn is_fresh(approval: &Path) -> bool {
    let age = || approval.metadata().ok()?.modified().ok()?.elapsed().ok();
    age().is_some_and(|age| age < Backlog::APPROVAL_LIFETIME)
}
