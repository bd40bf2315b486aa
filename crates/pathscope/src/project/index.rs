//! A reader for the names in git's index, versions 2 to 4 (see `gitformat-index(5)`).

use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::checkout::Checkout;
use crate::path::ResolvedPath;
use crate::probe;
use crate::raw::{bytes, path_of};

/// The files that git tracks in one checkout: those committed, and those staged.
///
/// Whatever cannot be read counts as not tracked: the shared part of a split index, the folders
/// that a sparse index leaves out, and all of a damaged index.
#[derive(Debug)]
pub struct GitIndex {
    top: ResolvedPath,
    /// The names, end to end.
    text: Vec<u8>,
    /// Where each name is in `text`, in git's order, which is by bytes.
    names: Vec<Range<usize>>,
    /// The names that were added with `git add -N`.
    intended: Vec<Range<usize>>,
    /// The names that stand for submodules.
    gitlinks: Vec<Range<usize>>,
    /// Whether some entries are kept in a shared index.
    is_split: bool,
    /// Whether some entries stand for whole folders.
    is_sparse: bool,
}

const MAX_INDEX: u64 = 1 << 30;
/// Times, device, inode, mode, owner and size, which open each entry.
const STAT_LEN: usize = 40;
const MODE: Range<usize> = 24..28;
const GITLINK: [u8; 4] = 0o160_000_u32.to_be_bytes();
const FOLDER: [u8; 4] = 0o040_000_u32.to_be_bytes();
/// The signature of the extension that a split index has.
const SPLIT: &[u8] = b"link";
const EXTENDED: u16 = 0x4000;
const INTENT_TO_ADD: u16 = 0x2000;

impl GitIndex {
    /// Whether the file at `path` is tracked. One added with `git add -N` is not.
    pub fn contains(&self, path: &ResolvedPath) -> bool {
        path.relative_to(&self.top).is_some_and(|wanted| {
            self.names.binary_search_by(|name| self.text[name.clone()].cmp(bytes(wanted))).is_ok()
        })
    }

    /// The top of its checkout.
    pub fn top(&self) -> &ResolvedPath {
        &self.top
    }

    /// Every name in it, from the top, whether or not the file is on disk. `None` if some cannot be read.
    pub fn names(&self) -> Option<impl Iterator<Item = &Path>> {
        (!self.is_split && !self.is_sparse).then(|| self.names.iter().chain(&self.intended).map(|name| self.name(name)))
    }

    /// The names that were added with `git add -N`.
    pub(super) fn announced(&self) -> impl Iterator<Item = &Path> {
        self.intended.iter().map(|name| self.name(name))
    }

    /// Version 2 has no room for the flag of `git add -N`, and git keeps to that version while it can.
    pub(super) fn may_hold_announced(checkout: &Checkout) -> bool {
        let file = checkout.storage.as_ref().and_then(|storage| probe::open(&storage.private.as_path().join("index")));
        let mut header = [0; 8];
        file.is_some_and(|mut file| file.read_exact(&mut header).is_ok() && header != *b"DIRC\0\0\0\x02")
    }

    pub(super) fn read(checkout: &Checkout) -> Option<Self> {
        let file = checkout.storage.as_ref()?.private.as_path().join("index");
        // A new repository has no index until something is added.
        if !probe::may_exist(&file) {
            return Some(Self::empty(checkout));
        }
        Self::of(checkout, &probe::read(&file, MAX_INDEX)?)
    }

    /// The paths that `checkout` lists as submodules, or did in an earlier shared index. `None` if there is no telling.
    pub(super) fn gitlinks(checkout: &Checkout) -> Option<Vec<PathBuf>> {
        let folder = checkout.storage.as_ref()?.private.as_path();
        let (own, mut gitlinks) = (folder.join("index"), Vec::new());
        let mut search = |file: &Path| {
            let data = probe::read(file, MAX_INDEX)?;
            // Most repositories have none, and a search for the mode is far quicker than parsing.
            if memmem::find(&data, &GITLINK).is_some() {
                let index = Self::of(checkout, &data)?;
                gitlinks.extend(index.gitlinks.iter().map(|name| index.name(name).to_owned()));
            }
            Some(memmem::find(&data, SPLIT).is_some())
        };
        if probe::may_exist(&own) && search(&own)? {
            for entry in fs::read_dir(folder).ok()? {
                let entry = entry.ok()?;
                if entry.file_name().as_encoded_bytes().starts_with(b"sharedindex.") {
                    search(&entry.path())?;
                }
            }
        }
        Some(gitlinks)
    }

    fn name(&self, name: &Range<usize>) -> &Path {
        path_of(&self.text[name.clone()])
    }

    fn empty(checkout: &Checkout) -> Self {
        Self {
            top: checkout.top.clone(),
            text: Vec::new(),
            names: Vec::new(),
            intended: Vec::new(),
            gitlinks: Vec::new(),
            is_split: false,
            is_sparse: false,
        }
    }

    fn of(checkout: &Checkout, data: &[u8]) -> Option<Self> {
        let storage = checkout.storage.as_ref()?;
        let hash_len =
            if storage.layout_setting("extensions.objectformat").as_deref() == Some("sha256") { 32 } else { 20 };
        let mut index = Self::empty(checkout);
        index.parse(data, hash_len)?;
        Some(index)
    }

    fn parse(&mut self, data: &[u8], hash_len: usize) -> Option<()> {
        let mut input = Input(data.strip_prefix(b"DIRC")?);
        let version = input.array().map(u32::from_be_bytes).filter(|version| (2..=4).contains(version))?;
        let mut name = Vec::new();
        for _ in 0..u32::from_be_bytes(input.array()?) {
            let start = input.0.len();
            let mode = &input.take(STAT_LEN + hash_len)?[MODE];
            let flags = u16::from_be_bytes(input.array()?);
            let more_flags = if flags & EXTENDED == 0 { 0 } else { u16::from_be_bytes(input.array()?) };
            let shared = if version == 4 { name.len().checked_sub(input.varint()?)? } else { 0 };
            name.truncate(shared);
            name.extend_from_slice(input.until_nul()?);
            self.is_sparse |= mode == FOLDER;
            if name.len() < probe::PATH_MAX {
                let place = self.text.len()..self.text.len() + name.len();
                self.gitlinks.extend((mode == GITLINK).then(|| place.clone()));
                let list = if more_flags & INTENT_TO_ADD == 0 { &mut self.names } else { &mut self.intended };
                list.push(place);
                self.text.extend_from_slice(&name);
            }
            if version < 4 {
                let used = start - input.0.len();
                input.take(used.next_multiple_of(8) - used)?;
            }
        }
        while input.0.len() > hash_len {
            self.is_split |= input.take(SPLIT.len())? == SPLIT;
            let size = u32::from_be_bytes(input.array()?);
            input.take(usize::try_from(size).ok()?)?;
        }
        Some(())
    }
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn until_nul(&mut self) -> Option<&'a [u8]> {
        let text = std::ffi::CStr::from_bytes_until_nul(self.0).ok()?.to_bytes();
        self.take(text.len() + 1).map(|_| text)
    }

    /// Seven bits a byte, high bits first, with one added for each byte that is continued.
    fn varint(&mut self) -> Option<usize> {
        let mut value = 0_usize;
        loop {
            let [byte] = self.array()?;
            value = value.checked_mul(0x80)? | usize::from(byte & 0x7f);
            if byte < 0x80 {
                return Some(value);
            }
            value = value.checked_add(1)?;
        }
    }
}
