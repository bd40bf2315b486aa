//! What has been learnt of a project's files, so that no tree is searched twice for the same thing.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use effects::Traversal;
use pathscope::{FileAccess, FileCache, Resolution, ResolvedPath, ScanReport, WalkError};

/// How many scans are kept. One that is wanted again after that is redone from the names in memory.
const MAX_SCANS: usize = 64;

/// The folders and repositories that judgements have read, and the protected paths that they found there.
///
/// Each decision has its own. [`Engine::judge_cached`](crate::Engine::judge_cached) shares one among the judgements of
/// engines that have the same project and settings.
#[derive(Debug, Default)]
pub struct TreeCache {
    pub(super) files: FileCache,
    scans: RefCell<VecDeque<(Scan, ScanReport)>>,
    /// The tracked files that the user has blocked, by the top of their checkout.
    blocked: RefCell<BTreeMap<ResolvedPath, Rc<[PathBuf]>>>,
}

/// All that the outcome of a scan depends on, besides the files and the protected paths.
#[derive(Debug, PartialEq)]
pub(super) struct Scan {
    pub(super) root: Resolution,
    pub(super) visit: Traversal,
    pub(super) access: FileAccess,
    pub(super) knows_settings_home: bool,
}

impl TreeCache {
    /// How many file names it holds. Each takes up to about 100 bytes.
    pub fn names(&self) -> usize {
        self.files.names()
    }

    /// The report of an earlier `scan`, or else what `run` gives.
    pub(super) fn scan(
        &self,
        scan: Scan,
        run: impl FnOnce() -> Result<ScanReport, WalkError>,
    ) -> Result<ScanReport, WalkError> {
        if let Some((_, report)) = self.scans.borrow().iter().find(|(earlier, _)| *earlier == scan) {
            return Ok(report.clone());
        }
        let report = run()?;
        let mut scans = self.scans.borrow_mut();
        scans.truncate(MAX_SCANS - 1);
        scans.push_front((scan, report.clone()));
        Ok(report)
    }

    pub(super) fn blocked_in(&self, top: &ResolvedPath, find: impl FnOnce() -> Rc<[PathBuf]>) -> Rc<[PathBuf]> {
        Rc::clone(self.blocked.borrow_mut().entry(top.clone()).or_insert_with(find))
    }
}
