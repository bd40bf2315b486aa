//! Reading the settings and rules files of other programs, which may start with a byte order mark.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The most bytes that an agent's settings or rules file may have.
const LIMIT: u64 = 8 << 20;

pub(crate) fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(bytes)
}

/// The bytes of a settings or rules file, or `None` if there is no such file.
pub(crate) fn read(file: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(found) if found.len() > LIMIT => Err(io::Error::other("it is larger than the limit of 8 MiB")),
        Ok(_) => fs::read(file).map(Some),
    }
}
