//! What has been read of each project's files, so that its tree is walked once however often it was searched.

use std::collections::VecDeque;
use std::rc::Rc;

use authorize::{Engine, TreeCache};
use pathscope::ResolvedPath;

/// These keep memory bounded: the projects that were used longest ago are forgotten first.
const MOST_PROJECTS: usize = 64;
const MOST_NAMES: usize = 4_000_000;

/// A cache for each project's root, and one for outside any project. The one that was used last comes first.
#[derive(Debug, Default)]
pub(super) struct Trees(VecDeque<(Option<ResolvedPath>, Rc<TreeCache>)>);

impl Trees {
    /// The cache for the project of `engine`.
    pub(super) fn of(&mut self, engine: &Engine) -> Rc<TreeCache> {
        let root = engine.project().map(|project| project.root().clone());
        while self.0.len() > MOST_PROJECTS || self.0.iter().map(|(_, it)| it.names()).sum::<usize>() > MOST_NAMES {
            self.0.pop_back();
        }
        let known = self.0.iter().position(|(known, _)| *known == root).and_then(|at| self.0.remove(at));
        let cache = known.map(|(_, cache)| cache).unwrap_or_default();
        self.0.push_front((root, Rc::clone(&cache)));
        cache
    }
}
