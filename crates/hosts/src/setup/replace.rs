//! Replacing an agent's file in one step, so that a process that is killed leaves nothing behind.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use pathscope::{FinalLink, ResolvedPath};
use rustix::fs::{AtFlags, CWD, linkat};

/// The name of the new file until it is renamed. It is fixed, so the next writer removes one that was left.
const DRAFT: &str = ".hallpass-draft";
const OWNER_ONLY: u32 = 0o600;

pub(super) fn replace(file: &Path, text: &str) -> io::Result<()> {
    let target =
        ResolvedPath::root().resolve(std::path::absolute(file)?, FinalLink::Follow).map_err(io::Error::other)?;
    let target = target.path().as_path();
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    let permissions = fs::metadata(target).map_or(Permissions::from_mode(OWNER_ONLY), |old| old.permissions());
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only; make it writable, or make the change by hand"));
    }
    // Writers share the draft's name, so they take turns. Not every file system can lock a folder.
    let turn = File::open(folder)?;
    if matches!(turn.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        return Err(io::Error::other("another program is changing its folder; try again"));
    }
    let draft = folder.join(DRAFT);
    _ = fs::remove_file(&draft);
    let written = write(folder, &draft, text, &permissions);
    written.and_then(|()| fs::rename(&draft, target)).inspect_err(|_| _ = fs::remove_file(&draft))
}

/// On Linux the file gets its name only when it is complete, which is the moment before it is renamed.
fn write(folder: &Path, draft: &Path, text: &str, permissions: &Permissions) -> io::Result<()> {
    let fill = |mut file: &File| {
        file.set_permissions(permissions.clone())?;
        file.write_all(text.as_bytes())?;
        file.sync_all()
    };
    if cfg!(target_os = "linux") {
        let unnamed = tempfile::tempfile_in(folder)?;
        fill(&unnamed)?;
        if linkat(CWD, format!("/proc/self/fd/{}", unnamed.as_raw_fd()), CWD, draft, AtFlags::SYMLINK_FOLLOW).is_ok() {
            return Ok(());
        }
    }
    fill(&File::options().write(true).create_new(true).mode(OWNER_ONLY).open(draft)?)
}
