//! Finding the entries that are links, so that their targets are protected too.

use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Dir, Mode, OFlags, readlinkat_raw};
use rustix::io::Errno;

use crate::case::{LetterCase, fold_unicode};
use crate::path::ResolvedPath;
use crate::probe::FileKind;
use crate::raw::{join, split_first};
use crate::resolve::FinalLink;

/// A name on the way to a protected entry that leads somewhere else.
#[derive(Debug)]
pub(super) struct Link {
    pub(super) name: PathBuf,
    /// Where it ends up, or the next name in a chain of links.
    pub(super) target: PathBuf,
}

impl Link {
    /// Adds each other name that `name` has through links.
    pub(super) fn follow(base: &ResolvedPath, name: &Path, links: &mut Vec<Self>) {
        // A history that is linked to `/dev/null` does not make that a secret.
        if let Ok(found) = base.resolve(name, FinalLink::Follow)
            && found.kind() != FileKind::Other
        {
            let targets = found.names().filter(|target| *target != name);
            links.extend(targets.map(|target| Self { name: name.to_owned(), target: target.to_owned() }));
        }
    }

    /// The name that `path` has through this link.
    pub(super) fn alias(&self, path: &Path) -> Option<PathBuf> {
        Some(join(&self.name, LetterCase::NATIVE.relative(&self.target, path)?))
    }
}

/// A folder in which entries start.
#[derive(Debug)]
pub(super) struct Base<'a> {
    path: &'a ResolvedPath,
    /// Spares the kernel the walk down to the folder.
    handle: Option<Dir>,
    /// All its names, if listing them was cheaper than asking for each entry.
    names: Option<Vec<Vec<u8>>>,
}

/// Home is checked for some thirty names. Listing a name costs about half as much as asking for it, so a folder with
/// fewer names than this is listed instead.
const FEW_NAMES: usize = 48;

impl<'a> Base<'a> {
    /// For a folder in which only a few names are looked up.
    pub(super) fn new(path: &'a ResolvedPath) -> Self {
        Self { path, handle: None, names: None }
    }

    /// For a folder in which many names are looked up.
    pub(super) fn open(path: &'a ResolvedPath) -> Self {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let mut handle = rustix::fs::open(path.as_path(), flags, Mode::empty()).and_then(Dir::new).ok();
        let names = handle.as_mut().and_then(list_if_small);
        Self { path, handle, names }
    }

    pub(super) fn path(&self) -> &ResolvedPath {
        self.path
    }

    /// Adds the links among `paths`, and among the folders on their way. With `looks_inside`, the entries of those that are
    /// folders count too, as skills are often linked into `.claude/skills`.
    ///
    /// A folder that neighbouring paths share is looked at once, and nothing below a missing one is.
    pub(super) fn find_links(
        &self,
        paths: impl Iterator<Item = &'static str>,
        looks_inside: bool,
        links: &mut Vec<Link>,
    ) {
        let holds = |outer: &str, inner: &str| LetterCase::Exact.below(outer.as_bytes(), inner.as_bytes()).is_some();
        let (mut seen, mut missing) = ("", None);
        for path in paths.filter(|path| self.may_hold(path)) {
            if missing.is_some_and(|missing| holds(missing, path)) {
                continue;
            }
            let parts = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
            for part in parts.filter(move |part| !holds(part, seen)) {
                match self.read_link(part) {
                    Ok(()) => Link::follow(self.path, &self.path.as_path().join(part), links),
                    Err(Errno::NOENT | Errno::NOTDIR) => {
                        missing = Some(part);
                        break;
                    }
                    Err(_) => {}
                }
            }
            if looks_inside && !missing.is_some_and(|missing| holds(missing, path)) {
                self.find_links_inside(path, links);
            }
            seen = path;
        }
    }

    fn find_links_inside(&self, folder: &str, links: &mut Vec<Link>) {
        let entries = std::fs::read_dir(self.path.as_path().join(folder)).into_iter().flatten().flatten();
        for link in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink())) {
            Link::follow(self.path, &link.path(), links);
        }
    }

    fn may_hold(&self, path: &str) -> bool {
        let (first, _) = split_first(path.as_bytes());
        self.names.as_ref().is_none_or(|names| names.iter().any(|name| name.eq_ignore_ascii_case(first)))
    }

    /// The cheapest call that tells a link, a missing name and anything else apart.
    fn read_link(&self, name: &str) -> Result<(), Errno> {
        let unused = &mut [0_u8; 1][..];
        match &self.handle {
            Some(handle) => readlinkat_raw(handle.fd()?, name, unused).map(drop),
            None => readlinkat_raw(CWD, self.path.as_path().join(name), unused).map(drop),
        }
    }
}

fn list_if_small(folder: &mut Dir) -> Option<Vec<Vec<u8>>> {
    // Most file systems count subfolders among a folder's links, which hints at its size.
    folder.stat().ok().filter(|stat| (2..=10).contains(&stat.st_nlink) && stat.st_size <= 4096)?;
    let names = folder.take(FEW_NAMES).map(|entry| Some(fold_unicode(entry.ok()?.file_name().to_bytes()).into_owned()));
    names.collect::<Option<Vec<_>>>().filter(|names| names.len() < FEW_NAMES)
}
