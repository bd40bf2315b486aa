//! The Landlock rules: what may be read, and what may be written.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use landlock::{
    Access, AccessFs, BitFlags, PathBeneath, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
    make_bitflags,
};
use rustix::fs::{AtFlags, CWD, Dir, FileType, Mode, OFlags, Stat, fstat, openat, statat};

use super::{LANDLOCK, Signals, strict_ruleset};
use crate::Error;
use crate::paths::{HARMLESS_DEVICES, Readable, is_out_of_reach};

const READ: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | Execute});

/// Holds the calling thread to reading `readable` and writing `temp`.
pub(super) fn restrict(signals: Signals, readable: &Readable, temp: &Path) -> Result<(), Error> {
    let mut rules = Rules::new(signals).map_err(refused)?;
    for path in &readable.listed {
        let excluded: Vec<_> = readable.excluded.iter().filter_map(|inner| inner.strip_prefix(path).ok()).collect();
        rules.allow_listed(path, &excluded)?;
    }
    for device in HARMLESS_DEVICES {
        rules.allow_path(Path::new(device), AccessFs::ReadFile.into())?;
    }
    rules.allow_path(Path::new("/dev/null"), AccessFs::WriteFile.into())?;
    rules.allow_path(temp, AccessFs::from_all(LANDLOCK) & !(AccessFs::MakeChar | AccessFs::MakeBlock))?;
    rules.0.restrict_self().map(drop).map_err(refused)
}

struct Rules(RulesetCreated);

impl Rules {
    fn new(signals: Signals) -> Result<Self, RulesetError> {
        let ruleset = strict_ruleset().handle_access(AccessFs::from_all(LANDLOCK))?;
        let ruleset = match signals {
            Signals::OwnProcesses => ruleset.scope(Scope::Signal)?,
            Signals::Nobody => ruleset,
        };
        ruleset.create().map(Self)
    }

    /// Allows a listed path, less the `excluded` paths, which are relative to it.
    fn allow_listed(&mut self, path: &Path, excluded: &[&Path]) -> Result<(), Error> {
        let failed = |error| Error::path(path, error);
        let Some(file) = open(CWD, path.as_os_str(), OFlags::PATH).map_err(failed)? else { return Ok(()) };
        let stat = fstat(&file).map_err(|error| failed(error.into()))?;
        if FileType::from_raw_mode(stat.st_mode) != FileType::Directory {
            return self.allow(&file, READ).map_err(failed);
        }
        if excluded.is_empty() {
            return self.allow(&file, READ | AccessFs::ReadDir).map_err(failed);
        }
        // A rule belongs to a file and not to its name, so one for a hard link would open the excluded file too.
        let hidden: Vec<_> = excluded.iter().filter_map(|path| statat(&file, *path, AtFlags::empty()).ok()).collect();
        self.allow(&file, AccessFs::ReadDir.into()).map_err(failed)?;
        self.allow_siblings(&file, OsStr::new("."), excluded, &hidden).map_err(failed)
    }

    /// Landlock cannot take a path out of an allowed folder. So each folder on the way to an excluded path gets no
    /// rule, and its other entries get one each.
    fn allow_siblings(
        &mut self,
        parent: &OwnedFd,
        name: &OsStr,
        excluded: &[&Path],
        hidden: &[Stat],
    ) -> io::Result<()> {
        let Some(folder) = open(parent, name, OFlags::DIRECTORY)? else { return Ok(()) };
        let mut below: BTreeMap<&OsStr, Vec<&Path>> = BTreeMap::new();
        for path in excluded {
            let mut parts = path.iter();
            if let Some(first) = parts.next() {
                below.entry(first).or_default().push(parts.as_path());
            }
        }
        // A folder that ignores letter case may list a name in another spelling, so files are told by their identity.
        let on_the_way = below.keys().filter_map(|name| statat(&folder, *name, AtFlags::SYMLINK_NOFOLLOW).ok());
        let withheld: Vec<_> = on_the_way.chain(hidden.iter().copied()).collect();

        for entry in Dir::read_from(&folder)? {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            if name == "." || name == ".." || below.contains_key(name) {
                continue;
            }
            let Some(file) = open(&folder, name, OFlags::PATH)? else { continue };
            let stat = fstat(&file)?;
            if !withheld.iter().any(|other| (other.st_dev, other.st_ino) == (stat.st_dev, stat.st_ino)) {
                self.allow(&file, READ)?;
            }
        }
        for (name, excluded) in below {
            if !excluded.contains(&Path::new("")) {
                self.allow_siblings(&folder, name, &excluded, hidden)?;
            }
        }
        Ok(())
    }

    fn allow_path(&mut self, path: &Path, access: BitFlags<AccessFs>) -> Result<(), Error> {
        let file = open(CWD, path.as_os_str(), OFlags::PATH);
        file.and_then(|file| file.map_or(Ok(()), |file| self.allow(&file, access)))
            .map_err(|error| Error::path(path, error))
    }

    fn allow(&mut self, file: &OwnedFd, access: BitFlags<AccessFs>) -> io::Result<()> {
        (&mut self.0).add_rule(PathBeneath::new(file, access)).map(drop).map_err(io::Error::other)
    }
}

/// Opens a link itself, since its target is allowed or not on its own account. What is out of reach needs no rule.
fn open(folder: impl AsFd, name: &OsStr, flags: OFlags) -> io::Result<Option<OwnedFd>> {
    match openat(folder, name, flags | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()).map_err(io::Error::from) {
        Err(error) if is_out_of_reach(&error) => Ok(None),
        opened => opened.map(Some),
    }
}

fn refused(error: RulesetError) -> Error {
    Error::unavailable("Landlock of Linux 6.2 or later is needed", error)
}
