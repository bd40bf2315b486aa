//! The names in one folder.

use std::io;
use std::path::Path;

use crate::probe::{self, FileKind};
use crate::raw::path_of;

/// The names in one folder, in the order that the file system gave them.
#[derive(Clone, Default)]
pub(crate) struct Listing {
    /// The names, end to end.
    text: Vec<u8>,
    /// The length of each name, and what it stands for.
    entries: Vec<(u16, FileKind)>,
    has_hidden: bool,
}

impl Listing {
    /// Lists `folder`, and stops once it has more than `limit` names. One that this user may not open is empty.
    ///
    /// The names are gathered in `self`, whose room serves the next call too.
    pub(super) fn read(&mut self, folder: &Path, limit: usize) -> io::Result<Self> {
        self.text.clear();
        self.entries.clear();
        self.has_hidden = false;
        match self.fill(folder, limit) {
            // Its ignore files may be readable all the same.
            Err(error) if self.entries.is_empty() && is_out_of_reach(error.kind()) => self.has_hidden = true,
            outcome => outcome?,
        }
        Ok(self.clone())
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether some name may start with a dot.
    pub(super) fn has_hidden(&self) -> bool {
        self.has_hidden
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&[u8], FileKind)> {
        let mut rest = &self.text[..];
        self.entries.iter().map(move |&(len, kind)| {
            let name;
            (name, rest) = rest.split_at(len.into());
            (name, kind)
        })
    }

    /// Unlike `read_dir`, this allocates nothing for a name.
    #[cfg(target_os = "linux")]
    fn fill(&mut self, folder: &Path, limit: usize) -> io::Result<()> {
        use rustix::fs::{FileType, Mode, OFlags, RawDir};

        let handle = rustix::fs::open(folder, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        let mut buffer = [std::mem::MaybeUninit::uninit(); 16 << 10];
        let mut entries = RawDir::new(handle, &mut buffer);
        while self.len() <= limit
            && let Some(entry) = entries.next()
        {
            let entry = entry?;
            let kind = Some(entry.file_type()).filter(|&kind| kind != FileType::Unknown).map(FileKind::of);
            self.add(folder, entry.file_name().to_bytes(), kind)?;
        }
        Ok(())
    }

    #[cfg(not(target_os = "linux"))]
    fn fill(&mut self, folder: &Path, limit: usize) -> io::Result<()> {
        for entry in std::fs::read_dir(folder)?.take(limit.saturating_add(1)) {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_file() => FileKind::File,
                kind if kind.is_dir() => FileKind::Folder,
                kind if kind.is_symlink() => FileKind::Link,
                _ => FileKind::Other,
            };
            self.add(folder, entry.file_name().as_encoded_bytes(), Some(kind))?;
        }
        Ok(())
    }

    /// Some file systems do not give the `kind` with the name.
    fn add(&mut self, folder: &Path, name: &[u8], kind: Option<FileKind>) -> io::Result<()> {
        if matches!(name, b"." | b"..") {
            return Ok(());
        }
        let len = u16::try_from(name.len()).map_err(io::Error::other)?;
        let kind = match kind {
            Some(kind) => kind,
            None => probe::kind(&folder.join(path_of(name))).map_err(io::Error::other)?,
        };
        self.has_hidden |= name.first() == Some(&b'.');
        self.text.extend_from_slice(name);
        self.entries.push((len, kind));
        Ok(())
    }
}

pub(super) fn is_out_of_reach(cause: io::ErrorKind) -> bool {
    matches!(cause, io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound)
}
