//! What one decision has read of folders and repositories.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use crate::path::ResolvedPath;
use crate::project::{Project, WorkTree};
use crate::raw::bytes;
use crate::walk::Listing;

/// By the bytes of each folder's path, which are quicker to hash than a [`Path`].
type Listings = HashMap<Box<[u8]>, Rc<Listing>>;

/// The folders that have been listed and the repositories that have been read, so that none is read twice.
///
/// It notices no change to the files. So use one for a single decision, or for judgements that approve nothing, as those
/// of a replay. An empty one costs nothing.
#[derive(Default)]
pub struct FileCache {
    listings: RefCell<Option<Listings>>,
    names: Cell<usize>,
    work_trees: RefCell<BTreeMap<ResolvedPath, Rc<WorkTree>>>,
    /// The submodules in the index of each checkout, by its top. `None` if there is no telling.
    pub(crate) gitlinks: RefCell<BTreeMap<ResolvedPath, Option<Rc<[PathBuf]>>>>,
}

impl FileCache {
    /// As [`Project::work_tree_at`], but the same one each time.
    pub fn work_tree_at(&self, project: &Project, path: &ResolvedPath) -> Option<Rc<WorkTree>> {
        let found = project.work_tree_at(path)?;
        Some(Rc::clone(self.work_trees.borrow_mut().entry(found.top().clone()).or_insert_with(|| Rc::new(found))))
    }

    /// How many names it holds, from folders and from git's indexes. Each takes up to about 100 bytes.
    pub fn names(&self) -> usize {
        self.names.get() + self.work_trees.borrow().values().map(|tree| tree.names_read()).sum::<usize>()
    }

    pub(crate) fn listing(&self, folder: &Path) -> Option<Rc<Listing>> {
        self.listings.borrow().as_ref()?.get(bytes(folder)).cloned()
    }

    pub(crate) fn keep(&self, folder: &Path, listing: Rc<Listing>) {
        self.names.set(self.names.get() + listing.len());
        self.listings.borrow_mut().get_or_insert_default().insert(bytes(folder).into(), listing);
    }
}

impl fmt::Debug for FileCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileCache").field("names", &self.names()).finish_non_exhaustive()
    }
}
