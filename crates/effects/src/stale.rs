//! One step can change what a later one touches: after `ln -s ~/.ssh d`, `cat d/key` is no longer a read in the
//! project. Once all steps are known, this second pass marks such paths and conclusions as unknown.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::rc::Rc;

use pathscope::{
    FileCache, FileKind, FinalLink, IgnoreFiles, LetterCase, Resolution, ResolvedPath, Walk, WalkChoice, WalkEntry,
};

use crate::{Access, Effect, EffectKind, OpaqueConstruct, PathAccess, PathTarget, Step};

/// Beyond this many changes, the rest count as one change to an unknown path.
const MAX_CHANGES: usize = 512;
/// Each change is compared with each effect and assumption. To bound that work, a larger command tracks fewer changes.
const MAX_COMPARISONS: usize = 1 << 24;

const IGNORE_FILES: [&str; 4] = [".fdignore", ".gitignore", ".ignore", ".rgignore"];

/// What the analysis assumed of the file system, and which steps may run at the same time.
#[derive(Default)]
pub(crate) struct StaleCheck {
    assumptions: Vec<(usize, Assumption)>,
    /// Groups of steps that may run in any order, such as the stages of a pipeline.
    unordered: Vec<Range<usize>>,
    /// Groups of steps that may run more than once, such as the body of a loop.
    repeated: Vec<Range<usize>>,
}

/// Something about the file system that the analysis of a step relies on.
pub(crate) enum Assumption {
    /// The names in this folder, and below it, are those that we saw.
    SameNames(ResolvedPath),
    /// This folder still exists.
    Exists(ResolvedPath),
    /// No file with one of these names has appeared.
    Absent(&'static [&'static str]),
    /// The ignore files that apply to a search from this folder are unchanged.
    SameIgnores(ResolvedPath),
    /// No program has appeared in this folder of `PATH`.
    SamePrograms(ResolvedPath),
    /// No later step that may run first, as in a loop, checks out another branch.
    SameBranch,
}

/// A write, deletion or move by one step. Without a `path`, it may be anywhere.
struct Change {
    step: usize,
    /// The first step that may run after the change. In a pipeline or loop, that can be an earlier one.
    seen_from: usize,
    /// Whether its step may run again after it.
    is_repeated: bool,
    path: Option<ResolvedPath>,
    access: Access,
}

impl StaleCheck {
    pub(crate) fn assume(&mut self, step: usize, assumption: Assumption) {
        self.assumptions.push((step, assumption));
    }

    pub(crate) fn run_in_any_order(&mut self, steps: Range<usize>) {
        self.unordered.push(steps);
    }

    pub(crate) fn repeat(&mut self, steps: Range<usize>) {
        self.run_in_any_order(steps.clone());
        self.repeated.push(steps);
    }

    /// Forgets the steps from `first` on, which are about to be walked again.
    pub(crate) fn rewind(&mut self, first: usize) {
        let kept = self.assumptions.iter().rposition(|(step, _)| *step < first);
        self.assumptions.truncate(kept.map_or(0, |last| last + 1));
    }

    /// Marks as unknown each path and assumption that another step's changes may have made wrong.
    pub(crate) fn settle(&self, steps: &mut [Step], home: &ResolvedPath, files: &FileCache) {
        self.settle_branches(steps);
        let changes = self.changes(steps);
        if changes.is_empty() {
            return;
        }
        let seen_by = |step| changes.iter().filter(move |change| change.seen_from <= step && change.step != step);
        let mut found = BTreeMap::new();
        for (index, assumption) in &self.assumptions {
            let is_own_fault = |change: &Change| {
                change.step == *index && change.is_repeated && matches!(assumption, Assumption::SameNames(_))
            };
            let mut seen = seen_by(*index).chain(changes.iter().filter(|change| is_own_fault(change)));
            let mut other_ignore_files = |root: &ResolvedPath| {
                found.entry(root.clone()).or_insert_with(|| find_other_ignore_files(root, home, files)).clone()
            };
            let is_broken = seen.any(|change| change.breaks(assumption, &mut other_ignore_files));
            if let Some(step) = steps.get_mut(*index).filter(|_| is_broken) {
                step.effects.push(Effect::opaque(OpaqueConstruct::Stale, step.span));
            }
        }
        if !changes.iter().any(Change::alters_paths) {
            return;
        }
        for (index, step) in steps.iter_mut().enumerate() {
            // `mv a b dir` moves its sources one by one, so the move of `a` can change where `b` leads.
            let sees_itself = sources_of(step) > 1;
            let is_seen = |change: &&Change| if change.step == index { sees_itself } else { change.seen_from <= index };
            let seen: Vec<_> = changes.iter().filter(|change| change.alters_paths()).filter(is_seen).collect();
            obscure(step, index, &seen);
        }
    }

    fn settle_branches(&self, steps: &mut [Step]) {
        for (index, _) in self.assumptions.iter().filter(|(_, it)| matches!(it, Assumption::SameBranch)) {
            let end = self.unordered.iter().filter(|range| range.contains(index)).map(|range| range.end).max();
            let is_broken = steps.iter().take(end.unwrap_or(0)).skip(*index).any(may_switch_branch);
            if let Some(step) = steps.get_mut(*index).filter(|_| is_broken) {
                step.effects.push(Effect::opaque(OpaqueConstruct::Stale, step.span));
            }
        }
    }

    fn changes(&self, steps: &[Step]) -> Vec<Change> {
        let changing = steps.iter().enumerate().flat_map(|(index, step)| {
            let touches = step.effects.iter().filter_map(Effect::touch);
            touches.filter(|touch| touch.access.changes()).map(move |touch| (index, touch))
        });
        let compared = self.assumptions.len() + steps.iter().map(|step| 1 + step.effects.len()).sum::<usize>();
        let room = MAX_CHANGES.min(MAX_COMPARISONS / compared.max(1));
        let mut changes = Vec::new();
        for (step, touch) in changing {
            let starts = self.unordered.iter().filter(|range| range.contains(&step)).map(|range| range.start);
            let seen_from = starts.min().unwrap_or(step);
            let is_repeated = self.repeated.iter().any(|steps| steps.contains(&step));
            if changes.len() == room {
                let seen_from = self.unordered.iter().map(|range| range.start).fold(step, usize::min);
                let is_last = step + 1 == steps.len();
                let step = if is_last { step } else { usize::MAX };
                changes.push(Change { step, seen_from, is_repeated, path: None, access: Access::Place });
                break;
            }
            changes.push(Change {
                step,
                seen_from,
                is_repeated,
                path: touch.target.path().cloned(),
                access: touch.access,
            });
        }
        changes
    }
}

impl Change {
    fn breaks(
        &self,
        assumption: &Assumption,
        other_ignore_files: impl FnOnce(&ResolvedPath) -> Option<Rc<[Resolution]>>,
    ) -> bool {
        let Some(path) = &self.path else { return true };
        let is_named = |name: &&str| file_name(path.as_path()).eq_ignore_ascii_case(file_name(Path::new(name)));
        match assumption {
            Assumption::SameNames(folder) => {
                holds(folder, path) || (self.access != Access::CreateFolder && holds(path, folder))
            }
            Assumption::Exists(folder) => self.access != Access::CreateFolder && holds(path, folder),
            Assumption::Absent(names) => !self.is_removal() && names.iter().any(is_named),
            Assumption::SameIgnores(root) => {
                IGNORE_FILES.iter().any(is_named)
                    || path.as_path().ends_with("info/exclude")
                    || other_ignore_files(root).is_none_or(|files| files.iter().any(|file| file.passes_through(path)))
            }
            Assumption::SameBranch => false,
            Assumption::SamePrograms(folder) => match self.access {
                Access::Write => path.parent().as_ref() == Some(folder),
                Access::Place => path.parent().as_ref() == Some(folder) || holds(path, folder),
                _ => false,
            },
        }
    }

    fn is_removal(&self) -> bool {
        matches!(self.access, Access::Delete | Access::Move)
    }

    /// Whether a path may lead somewhere else after it.
    fn alters_paths(&self) -> bool {
        self.access == Access::Place || self.is_removal()
    }

    /// Whether the change may alter which folder a step in `folder` really works in. After `mv a b`, a shell that was
    /// in `a/src` is in `b/src`.
    fn displaces(&self, folder: &ResolvedPath) -> bool {
        self.access != Access::Delete && self.path.as_ref().is_none_or(|path| holds(path, folder))
    }

    /// Whether `touch`, which belongs to the step with this index, may reach another file after it.
    fn redirects(&self, touch: &PathAccess, step: usize) -> bool {
        let PathTarget::Resolved(target) = &touch.target else { return false };
        let Some(changed) = &self.path else { return self.access != Access::Delete || !target.links().is_empty() };
        if self.is_removal() {
            return target.follows_link_in(changed);
        }
        if self.step == step {
            let is_source_inside =
                touch.access != Access::Place && target.path() != changed && target.passes_through(changed);
            return is_source_inside || target.follows_link_in(changed);
        }
        let is_recursive = touch.visit.is_some() || matches!(touch.access, Access::Move);
        target.passes_through(changed) || (is_recursive && holds(target.path(), changed))
    }
}

/// Whether another branch may be checked out after `step`.
pub(crate) fn may_switch_branch(step: &Step) -> bool {
    let is_unseen =
        |effect: &Effect| matches!(effect.kind, EffectKind::Run(_) | EffectKind::Unknown(..) | EffectKind::Opaque(_));
    let stays =
        |it: &subjects::Invocation<'_>| matches!(*it.meaning().path, ["git", "add" | "commit" | "fetch" | "push"]);
    step.effects.iter().any(is_unseen) && !step.invocation.as_ref().is_some_and(stays)
}

/// Adds an unknown path beside each one that `changes` may have redirected. The old target stays, so that a protection
/// on it still applies.
fn obscure(step: &mut Step, index: usize, changes: &[&Change]) {
    let mut has_moved = false;
    for folder in [&mut step.start_folder, &mut step.folder] {
        let displaces = |change: &&&Change| folder.as_ref().is_some_and(|folder| change.displaces(folder));
        has_moved |= changes.iter().filter(displaces).any(|change| change.is_removal());
        folder.take_if(|folder| changes.iter().any(|change| change.step != index && change.displaces(folder)));
    }
    let doubt = |effect: &Effect| {
        let kind = match &effect.kind {
            EffectKind::Path(touch) if has_moved || changes.iter().any(|change| change.redirects(touch, index)) => {
                let unknown = PathAccess::unknown(touch.access, touch.target.path()?);
                EffectKind::Path(PathAccess { moved_to: touch.moved_to.clone(), ..unknown })
            }
            EffectKind::Repository if step.folder.is_none() => EffectKind::ForeignRepository,
            _ => return None,
        };
        Some(Effect { kind, ..*effect })
    };
    let doubts: Vec<_> = step.effects.iter().filter_map(doubt).collect();
    step.effects.extend(doubts);
}

/// How many words of a step name something to move or copy.
fn sources_of(step: &Step) -> usize {
    let is_source =
        |effect: &&Effect| effect.touch().is_some_and(|touch| matches!(touch.access, Access::Move | Access::Read));
    let mut words: Vec<_> = step.effects.iter().filter(is_source).map(|effect| effect.origin).collect();
    words.dedup();
    words.len()
}

/// The ignore files for `root` that their names do not give away: the user's global one, and the targets of those that
/// are links. `None` if there is no telling.
fn find_other_ignore_files(root: &ResolvedPath, home: &ResolvedPath, files: &FileCache) -> Option<Rc<[Resolution]>> {
    let above = root.as_path().ancestors().flat_map(|folder| IGNORE_FILES.map(|name| folder.join(name)));
    let mut others: Vec<_> = above.filter(|file| file.is_symlink()).chain(Walk::global_ignore_sources(home)).collect();
    let is_linked = |found: &WalkEntry<'_>| {
        found.kind == FileKind::Link && IGNORE_FILES.iter().any(|name| found.name().eq_ignore_ascii_case(name))
    };
    // An ignore file counts even if it is ignored itself.
    let choose = |found: &WalkEntry<'_>| if is_linked(found) { WalkChoice::Force } else { WalkChoice::Keep };
    let start = root.resolve(".", FinalLink::Follow).ok()?;
    let walk = Walk::new(&start).ignore_files(Some(IgnoreFiles::Ripgrep)).filter(&choose).cache(files);
    let walked = walk.visit_where(is_linked, |found| {
        others.push(found.path.to_owned());
        ControlFlow::Continue(())
    });
    walked.ok()?;
    others.into_iter().map(|file| root.resolve(file, FinalLink::Follow).ok()).collect()
}

fn holds(outer: &ResolvedPath, inner: &ResolvedPath) -> bool {
    LetterCase::NATIVE.relative(outer.as_path(), inner.as_path()).is_some()
}

fn file_name(path: &Path) -> &std::ffi::OsStr {
    path.file_name().unwrap_or_default()
}
