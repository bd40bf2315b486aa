//! Reading git's objects. Without the feature `git-objects`, `no_objects` stands in for this module.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gix_hash::ObjectId;
use gix_object::FindExt;

use super::checkout::Storage;
use super::references::Head;
use super::status::StatusError;

/// Whether a file with these `contents` is known to have the hash `id`.
pub(super) fn has_hash(contents: &[u8], id: &[u8]) -> bool {
    gix_object::compute_hash(hash_of(id.len()), gix_object::Kind::Blob, contents).is_ok_and(|own| own.as_bytes() == id)
}

fn hash_of(len: usize) -> gix_hash::Kind {
    gix_hash::Kind::from_hex_len(2 * len).unwrap_or(gix_hash::Kind::Sha1)
}

/// The files of the commit that is checked out. Each folder is read when it is first needed.
pub(super) struct LastCommit {
    objects: gix_odb::Handle,
    /// `None` before the first commit.
    tree: Option<ObjectId>,
    folders: RefCell<HashMap<PathBuf, HashMap<Vec<u8>, ObjectId>>>,
}

impl LastCommit {
    pub(super) fn open(storage: &Storage) -> Option<Self> {
        let objects = gix_odb::at(storage.common.as_path().join("objects"), hash_of(storage.hash_len())).ok()?;
        let tree = match storage.head()? {
            Head::Commit(id) => {
                let id = ObjectId::from_hex(id.as_bytes()).ok()?;
                Some(objects.find_commit_iter(&id, &mut Vec::new()).ok()?.tree_id().ok()?)
            }
            Head::Unborn => None,
        };
        Some(Self { objects, tree, folders: RefCell::default() })
    }

    /// Whether the file or folder called `name` has the hash `id` in the commit. `None` if that cannot be read.
    pub(super) fn holds(&self, name: &Path, id: &[u8]) -> Option<bool> {
        Some(self.id_at(name).ok()?.is_some_and(|own| own.as_bytes() == id))
    }

    /// Whether the commit has a file or folder called `name`.
    pub(super) fn has(&self, name: &Path) -> bool {
        matches!(self.id_at(name), Ok(Some(_)))
    }

    fn id_at(&self, path: &Path) -> Result<Option<ObjectId>, StatusError> {
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return Ok(self.tree) };
        if !self.folders.borrow().contains_key(folder) {
            let (mut names, mut buffer) = (HashMap::new(), Vec::new());
            if let Some(id) = self.id_at(folder)? {
                let object = self.objects.find(&id, &mut buffer).map_err(|_| StatusError::Unreadable)?;
                for entry in object.try_into_tree_iter().into_iter().flatten() {
                    let entry = entry.map_err(|_| StatusError::Unreadable)?;
                    names.insert(entry.filename.to_vec(), entry.oid.to_owned());
                }
            }
            self.folders.borrow_mut().insert(folder.to_owned(), names);
        }
        Ok(self.folders.borrow()[folder].get(name.as_encoded_bytes()).copied())
    }
}

impl std::fmt::Debug for LastCommit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("LastCommit").field("tree", &self.tree).finish_non_exhaustive()
    }
}
