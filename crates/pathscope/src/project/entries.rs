//! The entries of git's index file, versions 2 to 4 (see `gitformat-index(5)`).

use std::ops::ControlFlow;

/// One file in the index.
pub(super) struct IndexEntry<'a> {
    pub(super) name: &'a [u8],
    /// The hash of its contents.
    pub(super) id: &'a [u8],
    pub(super) mode: u32,
    /// When the file was last changed, as seconds and nanoseconds, at the time that git looked.
    pub(super) modified: (u32, u32),
    /// The lower 32 bits of its size.
    pub(super) size: u32,
    /// Whether it was added with `git add -N`, which records no contents.
    pub(super) is_announced: bool,
}

/// What follows the entries.
#[derive(Default)]
pub(super) struct Extensions<'a> {
    /// Whether further entries are kept in a shared index.
    pub(super) is_split: bool,
    /// The hash of the tree that the entries make, if git has noted it since they last changed.
    pub(super) tree: Option<&'a [u8]>,
}

/// The mode of a submodule.
pub(super) const GITLINK: u32 = 0o160_000;
/// The mode of a whole folder that a sparse index leaves out.
pub(super) const FOLDER: u32 = 0o040_000;
/// The signature of the extension that a split index has.
pub(super) const SPLIT: &[u8] = b"link";

const EXTENDED: u16 = 0x4000;
const INTENT_TO_ADD: u16 = 0x2000;

/// Shows `visit` each entry in order, until it breaks. `None` means that the index is damaged.
pub(super) fn read_entries(
    data: &[u8],
    hash_len: usize,
    mut visit: impl FnMut(&IndexEntry<'_>) -> ControlFlow<()>,
) -> Option<Extensions<'_>> {
    let mut input = Input(data.strip_prefix(b"DIRC")?);
    let version = input.number().filter(|version| (2..=4).contains(version))?;
    let mut name = Vec::new();
    for _ in 0..input.number()? {
        let start = input.0.len();
        // Two times, then device, inode, mode, user, group and size.
        let mut fields = [0; 10];
        for field in &mut fields {
            *field = input.number()?;
        }
        let id = input.take(hash_len)?;
        let flags = u16::from_be_bytes(input.array()?);
        let more_flags = if flags & EXTENDED == 0 { 0 } else { u16::from_be_bytes(input.array()?) };
        let shared = if version == 4 { name.len().checked_sub(input.varint()?)? } else { 0 };
        name.truncate(shared);
        name.extend_from_slice(input.until_nul()?);
        if version < 4 {
            let used = start - input.0.len();
            input.take(used.next_multiple_of(8) - used)?;
        }
        let [_, _, seconds, nanoseconds, _, _, mode, _, _, size] = fields;
        let is_announced = more_flags & INTENT_TO_ADD != 0;
        if visit(&IndexEntry { name: &name, id, mode, modified: (seconds, nanoseconds), size, is_announced }).is_break()
        {
            return Some(Extensions::default());
        }
    }
    let mut extensions = Extensions::default();
    while input.0.len() > hash_len {
        let (signature, size) = (input.take(SPLIT.len())?, input.number()?);
        let body = input.take(usize::try_from(size).ok()?)?;
        extensions.is_split |= signature == SPLIT;
        if signature == b"TREE" {
            extensions.tree = root_tree(body, hash_len);
        }
    }
    Some(extensions)
}

/// The first record is the root's: `NUL count " " subtrees "\n" hash`. A count of -1 marks it as outdated.
fn root_tree(body: &[u8], hash_len: usize) -> Option<&[u8]> {
    let record = body.strip_prefix(b"\0").filter(|record| !record.starts_with(b"-"))?;
    record[memchr::memchr(b'\n', record)? + 1..].get(..hash_len)
}

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn number(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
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
