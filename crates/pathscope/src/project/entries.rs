//! Git's index file, versions 2 to 4 (see `gitformat-index(5)`). It can take 100 MB, so it is read a piece at a time.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use memchr::memmem;

use crate::probe;

/// An open index.
pub(super) struct IndexFile {
    file: File,
    len: u64,
    /// When it was written, as seconds and nanoseconds.
    pub(super) modified: (i64, i64),
    /// The piece at hand, and where it ends in the file.
    piece: Vec<u8>,
    piece_end: u64,
}

/// One file in the index.
pub(super) struct IndexEntry<'a> {
    pub(super) name: &'a [u8],
    /// The hash of its contents.
    pub(super) id: &'a [u8],
    /// Two times, then device, inode, mode, user, group and size.
    status: &'a [u8; 40],
    /// Whether it was added with `git add -N`, which records no contents.
    pub(super) is_announced: bool,
}

/// What follows the entries.
#[derive(Default)]
pub(super) struct Extensions {
    /// Whether further entries are kept in a shared index.
    pub(super) is_split: bool,
    /// Where in the file git has noted the hashes of the trees that the entries make.
    pub(super) trees: Range<u64>,
}

/// The mode of a submodule.
pub(super) const GITLINK: u32 = 0o160_000;
/// The mode of a whole folder that a sparse index leaves out.
pub(super) const FOLDER: u32 = 0o040_000;
/// The signature of the extension that a split index has.
const SPLIT: &[u8] = b"link";

const EXTENDED: u16 = 0x4000;
const INTENT_TO_ADD: u16 = 0x2000;
/// The flags hold the length of the name, or this if it is longer.
const LONG_NAME: u16 = 0x0fff;

const MAX_INDEX: u64 = 1 << 30;
/// Small enough to stay in the processor's cache, and far longer than an entry.
const PIECE: usize = 128 << 10;

impl IndexFile {
    pub(super) fn open(path: &Path) -> Option<Self> {
        let file = probe::open(path)?;
        let metadata = file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_INDEX)?;
        let modified = (metadata.mtime(), metadata.mtime_nsec());
        let mut index = Self { file, len: metadata.len(), modified, piece: Vec::new(), piece_end: 0 };
        index.advance(0)?;
        Some(index)
    }

    /// Whether a glance shows that it neither lists a submodule nor is split, as most small ones do not.
    pub(super) fn is_plainly_without_gitlinks(&self) -> bool {
        let lacks = |text: &[u8]| memmem::find(&self.piece, text).is_none();
        self.piece_end == self.len && lacks(&GITLINK.to_be_bytes()) && lacks(SPLIT)
    }

    /// Shows `visit` each entry in order. `None` means that the index is damaged.
    pub(super) fn read_entries(
        &mut self,
        hash_len: usize,
        mut visit: impl FnMut(&IndexEntry<'_>),
    ) -> Option<Extensions> {
        let mut header = Input(self.piece.strip_prefix(b"DIRC")?);
        let version = header.number().filter(|version| (2..=4).contains(version))?;
        let (mut count, mut unread, mut name) = (header.number()?, header.0.len(), Vec::new());
        loop {
            let mut input = Input(&self.piece[self.piece.len() - unread..]);
            while count > 0
                && let Some(entry) = input.entry(hash_len, (version == 4).then_some(&mut name))
            {
                visit(&entry);
                (count, unread) = (count - 1, input.0.len());
            }
            if count == 0 {
                return self.extensions(self.piece_end - unread as u64, hash_len);
            }
            self.advance(unread)?;
            unread = self.piece.len();
        }
    }

    pub(super) fn read(&self, range: Range<u64>) -> Option<Vec<u8>> {
        let mut data = vec![0; usize::try_from(range.end - range.start).ok()?];
        self.file.read_exact_at(&mut data, range.start).ok().map(|()| data)
    }

    /// Reads the next piece, which starts with the last `kept` bytes of this one. `None` if that brings nothing new.
    fn advance(&mut self, kept: usize) -> Option<()> {
        let start = self.piece_end - kept as u64;
        let len = usize::try_from(self.len - start).ok()?.min(PIECE);
        self.piece.resize(len, 0);
        self.piece_end = start + len as u64;
        self.file.read_exact_at(&mut self.piece, start).ok().filter(|()| len > kept)
    }

    fn extensions(&self, mut at: u64, hash_len: usize) -> Option<Extensions> {
        let mut extensions = Extensions::default();
        while self.len.checked_sub(at)? > hash_len as u64 {
            let header = self.read(at..at + 8)?;
            let (signature, size) = header.split_at(SPLIT.len());
            let body = at + 8..at + 8 + u64::from(Input(size).number()?);
            at = body.end;
            extensions.is_split |= signature == SPLIT;
            if signature == b"TREE" {
                extensions.trees = body;
            }
        }
        Some(extensions)
    }
}

impl IndexEntry<'_> {
    pub(super) fn mode(&self) -> u32 {
        self.field(6)
    }

    /// When the file was last changed, as seconds and nanoseconds, at the time that git looked.
    pub(super) fn modified(&self) -> (u32, u32) {
        (self.field(2), self.field(3))
    }

    /// The lower 32 bits of its size.
    pub(super) fn size(&self) -> u32 {
        self.field(9)
    }

    fn field(&self, number: usize) -> u32 {
        u32::from_be_bytes(self.status.as_chunks().0[number])
    }
}

/// The outermost folders whose noted tree `is_wanted`, each with a final slash unless it is the top.
///
/// A record is `name NUL entries " " subtrees LF hash`, and those of its subtrees follow it. A count of -1 entries marks
/// it as outdated, and then it has no hash. What follows a damaged record is left out.
pub(super) fn noted_folders(trees: &[u8], hash_len: usize, is_wanted: impl Fn(&[u8], &[u8]) -> bool) -> Vec<Vec<u8>> {
    let (mut input, mut path, mut found) = (Input(trees), Vec::new(), Vec::<Vec<u8>>::new());
    // For each folder above the next record: the length of its path, and how many of its subtrees are still to come.
    let mut above: Vec<(usize, usize)> = Vec::new();
    while let Some(NotedTree { name, subtrees, id }) = input.tree(hash_len) {
        while above.pop_if(|(_, left)| *left == 0).is_some() {}
        match above.last_mut() {
            Some((len, left)) => {
                *left -= 1;
                path.truncate(*len);
                path.extend_from_slice(name);
                path.push(b'/');
            }
            None if name.is_empty() && path.is_empty() => {}
            None => break,
        }
        above.push((path.len(), subtrees));
        if !found.last().is_some_and(|last| path.starts_with(last)) && id.is_some_and(|id| is_wanted(&path, id)) {
            found.push(path.clone());
        }
    }
    found
}

struct NotedTree<'a> {
    name: &'a [u8],
    subtrees: usize,
    id: Option<&'a [u8]>,
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    /// The next entry, if all of it is at hand. In version 4 its name builds on the `last_name`.
    fn entry<'n>(&mut self, hash_len: usize, last_name: Option<&'n mut Vec<u8>>) -> Option<IndexEntry<'n>>
    where
        'a: 'n,
    {
        let start = self.0.len();
        let (status, id, flags) = (self.array()?, self.take(hash_len)?, u16::from_be_bytes(*self.array()?));
        let more_flags = if flags & EXTENDED == 0 { 0 } else { u16::from_be_bytes(*self.array()?) };
        let name = if let Some(name) = last_name {
            let (shared, rest) = (name.len().checked_sub(self.varint()?)?, self.until(0)?);
            name.truncate(shared);
            name.extend_from_slice(rest);
            name
        } else {
            let len =
                if flags & LONG_NAME == LONG_NAME { memchr::memchr(0, self.0)? } else { (flags & LONG_NAME).into() };
            let name = self.take(len)?;
            self.take(8 - (start - self.0.len()) % 8).filter(|padding| padding[0] == 0)?;
            name
        };
        Some(IndexEntry { name, id, status, is_announced: more_flags & INTENT_TO_ADD != 0 })
    }

    fn tree(&mut self, hash_len: usize) -> Option<NotedTree<'a>> {
        let (name, entries, subtrees) = (self.until(0)?, self.until(b' ')?, self.until(b'\n')?);
        let id = if entries.starts_with(b"-") { None } else { Some(self.take(hash_len)?) };
        Some(NotedTree { name, subtrees: str::from_utf8(subtrees).ok()?.parse().ok()?, id })
    }

    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        let taken;
        (taken, self.0) = self.0.split_at_checked(len)?;
        Some(taken)
    }

    fn array<const N: usize>(&mut self) -> Option<&'a [u8; N]> {
        let taken;
        (taken, self.0) = self.0.split_first_chunk()?;
        Some(taken)
    }

    fn number(&mut self) -> Option<u32> {
        self.array().copied().map(u32::from_be_bytes)
    }

    fn until(&mut self, end: u8) -> Option<&'a [u8]> {
        let text = self.take(memchr::memchr(end, self.0)?)?;
        self.take(1).map(|_| text)
    }

    /// Seven bits a byte, high bits first, with one added for each byte that is continued.
    fn varint(&mut self) -> Option<usize> {
        let mut value = 0_usize;
        loop {
            let &[byte] = self.array()?;
            value = value.checked_mul(0x80)? | usize::from(byte & 0x7f);
            if byte < 0x80 {
                return Some(value);
            }
            value = value.checked_add(1)?;
        }
    }
}
