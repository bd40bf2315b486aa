//! The listed and excluded paths, as the kernel knows them.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::Error;

/// Devices that every program may read, as they tell nothing.
pub(crate) const HARMLESS_DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/// Other processes, with their terminals and shared memory, show through these, so no list can open them.
const ALWAYS_EXCLUDED: [&str; 2] = ["/proc", "/dev"];

#[cfg(target_os = "linux")]
const SYSTEM: &[&str] =
    &["/bin", "/sbin", "/lib", "/lib64", "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];
#[cfg(target_os = "macos")]
const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    // Not all of `/System`: every user's files are also found below `/System/Volumes/Data`.
    "/System/Library",
    "/System/Volumes/Preboot/Cryptexes",
    "/Library/Apple",
    "/Library/Developer/CommandLineTools",
    "/Library/Perl",
    "/private/etc/ssl/openssl.cnf",
    "/private/var/db/dyld",
    "/private/var/db/timezone",
    "/private/var/select",
];

/// The parts of `/usr` and `/usr/local` that hold installed code. Projects and homes may lie in the others.
const INSTALLED: [&str; 8] = ["Cellar", "bin", "include", "lib", "lib64", "libexec", "sbin", "share"];

/// What the loader, the C library and interpreters read in `/etc`. The rest of it may hold secrets.
const SETTINGS: &[&str] = &[
    "crypto-policies",
    "group",
    "ld.so.cache",
    "locale.alias",
    "localtime",
    "mime.types",
    "nsswitch.conf",
    "os-release",
    "passwd",
    "perl",
];

/// The system's programs and libraries, and the few settings that they read when they start.
pub fn system_paths() -> Vec<PathBuf> {
    // Debian links each Python's `sitecustomize.py` to a folder that is named for its version.
    let is_needed = |name: &str| SETTINGS.contains(&name) || name.starts_with("python3");
    let entries = fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_needed));
    let installed = ["/usr", "/usr/local"].into_iter().flat_map(|top| INSTALLED.map(|part| Path::new(top).join(part)));
    SYSTEM.iter().map(PathBuf::from).chain(installed).chain(settings.map(|entry| entry.path())).collect()
}

/// Paths without links. No listed path lies in an excluded one, and each excluded path lies in a listed one.
#[derive(Debug)]
pub(crate) struct Readable {
    pub(crate) listed: Vec<PathBuf>,
    pub(crate) excluded: Vec<PathBuf>,
}

impl Readable {
    pub(crate) fn resolve<'a>(listed: &[PathBuf], excluded: impl Iterator<Item = &'a Path>) -> Result<Self, Error> {
        let mut excluded = excluded.map(resolve).collect::<Result<Vec<_>, _>>()?;
        excluded.extend(ALWAYS_EXCLUDED.map(PathBuf::from));
        let mut listed = listed.iter().map(|path| resolve(path)).collect::<Result<Vec<_>, _>>()?;
        listed.retain(|path| !lies_in(path, &excluded));
        excluded.retain(|path| lies_in(path, &listed));
        // Sorting puts a folder right before its contents, which add nothing to it.
        listed.sort();
        listed.dedup_by(|path, folder| path.starts_with(folder));
        Ok(Self { listed, excluded })
    }
}

fn lies_in(path: &Path, folders: &[PathBuf]) -> bool {
    folders.iter().any(|folder| path.starts_with(folder))
}

fn resolve(path: &Path) -> Result<PathBuf, Error> {
    if path.is_relative() {
        return Err(Error::path(path, io::Error::new(ErrorKind::InvalidInput, "it is not absolute")));
    }
    destination(path).map_err(|error| Error::path(path, error))
}

/// Where `path` leads, or will lead once it exists. A loop of links is an error of `canonicalize`, and ends the search.
fn destination(path: &Path) -> io::Result<PathBuf> {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Err(error), Some(parent), Some(name)) if is_out_of_reach(&error) => match path.read_link() {
            Ok(target) => destination(&parent.join(target)),
            Err(_) => Ok(destination(parent)?.join(name)),
        },
        (resolved, ..) => resolved,
    }
}

/// Whether a path is missing, or closed to this user even without confinement.
pub(crate) fn is_out_of_reach(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied)
}
