//! The files that one launch needs.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::Error;

/// The program's temporary folder, and beside it the decoy of the launch test. Dropping this removes both.
#[derive(Debug)]
pub(crate) struct Scratch {
    temp: PathBuf,
    decoy: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    pub(crate) fn new() -> Result<Self, Error> {
        let parent = std::env::temp_dir();
        Self::new_in(&parent).map_err(|error| Error::path(&parent, error))
    }

    fn new_in(parent: &Path) -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let folder =
            tempfile::Builder::new().prefix("confine-").permissions(private).tempdir_in(parent.canonicalize()?)?;
        let (temp, decoy) = (folder.path().join("tmp"), folder.path().join("decoy"));
        fs::create_dir(&temp)?;
        File::create_new(&decoy)?;
        Ok(Self { temp, decoy, _folder: folder })
    }

    pub(crate) fn temp(&self) -> &Path {
        &self.temp
    }

    /// A file that only confinement keeps its owner from reading and writing.
    pub(crate) fn decoy(&self) -> &Path {
        &self.decoy
    }
}
