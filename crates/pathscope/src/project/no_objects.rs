//! What stands in for `objects` without the feature `git-objects`: no commit can be read, and no hash is known.

use std::path::Path;

use super::checkout::Storage;

pub(super) fn has_hash(_contents: &[u8], _id: &[u8]) -> bool {
    false
}

#[derive(Debug)]
pub(super) enum LastCommit {}

impl LastCommit {
    pub(super) fn open(_storage: &Storage) -> Option<Self> {
        None
    }

    pub(super) fn holds(&self, _name: &Path, _id: &[u8]) -> Option<bool> {
        match *self {}
    }

    pub(super) fn has(&self, _name: &Path) -> bool {
        match *self {}
    }
}
