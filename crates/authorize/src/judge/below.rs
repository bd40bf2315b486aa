//! Protected paths below a folder, and links out of it, for an access that walks it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use effects::{Access, PathAccess, Traversal};
use pathscope::{FileAccess, FileKind, FinalLink, ProtectedHit, Resolution, ResolvedPath, ScanReport, WalkError};
use programs::SkipOptions;

use super::Judge;
use super::access::{AccessRules, matters};
use super::cache::Scan;
use super::git::unwalked;
use super::permit::not_granted;
use crate::{Advice, CoverageGap, Reason};

/// Advice with more names than this is no longer a small change to the command.
pub(super) const MAX_ADVISED_NAMES: usize = 24;

impl Judge<'_> {
    pub(super) fn protect_below(
        &self,
        touch: &PathAccess,
        root: &Resolution,
        visit: &Traversal,
        add: &mut impl FnMut(Reason),
    ) {
        let applicable = AccessRules::of(touch.access, self.tool, true, false);
        let mut reach = match self.reach(root, visit, applicable.protections) {
            Ok(reach) => reach,
            Err(error) => return add(unwalked(&error)),
        };
        reach.protected.retain(|hit| matters(hit, touch.access));
        let mut unwanted: Vec<_> = reach.protected.iter().map(|hit| hit.path.as_path()).collect();
        for (link, target) in &reach.escapes {
            for &tool in applicable.restricted_by {
                let below = self.rules.restriction_below(tool, target.path());
                self.rules.path_restriction(tool, Some(target)).into_iter().chain(below).for_each(&mut *add);
            }
            if !self.is_confined && !self.engine.is_in_project(target.path()) {
                add(self.permit_path(touch, target.path(), &applicable).unwrap_or_else(|| {
                    unwanted.push(link);
                    Reason::NotCovered(CoverageGap::Escape(link.clone(), target.path().clone()))
                }));
            }
        }
        let Some(hit) = reach.protected.iter().max_by_key(|hit| hit.protection()).cloned() else { return };
        if touch.access == Access::List {
            // Names are no secret, but the walk has not seen where the links in a protected folder lead.
            return add(not_granted());
        }
        let only_brushes = !touch.access.changes() && !reach.protected.iter().any(|hit| visit.asks_for(&hit.path));
        let advice = visit.avoid().filter(|_| only_brushes).and_then(|avoid| {
            let names = plain_names(&unwanted)?;
            if self.tool.is_some() { Some(glob_advice(&names)) } else { option_advice(avoid, &names) }
        });
        add(advice.map_or(hit.clone().into(), |advice| Reason::Brushes { hit, advice }));
    }

    /// The protected paths and the links out that `visit` really takes in.
    fn reach(&self, root: &Resolution, visit: &Traversal, accesses: &[FileAccess]) -> Result<ScanReport, WalkError> {
        let mut reach = ScanReport::default();
        for &access in accesses {
            let knows_settings_home = self.walk_context.settings_home.is_some();
            let scan = Scan { root: root.clone(), visit: visit.clone(), access, knows_settings_home };
            let found = self.trees.scan(scan, || self.scan(root, visit, access))?;
            reach.protected.extend(found.protected);
            reach.escapes.extend(found.escapes);
        }
        if visit.is_selective() {
            let is_passed_through = |hit: &ProtectedHit| {
                !hit.entry.category().guards(FileAccess::List)
                    && hit.path.is_dir()
                    && !visit.takes_any_of(root, &hit.path, self.walk_context)
            };
            reach.protected.retain(|hit| !is_passed_through(hit));
        }
        if visit.is_tracked_only() {
            let work_tree = self.work_tree_at(root.path());
            let index = work_tree.as_ref().and_then(|tree| tree.index());
            let may_be_tracked = |path: &PathBuf| {
                let found = ResolvedPath::root().resolve(path, FinalLink::Keep).ok();
                found
                    .zip(index)
                    .is_none_or(|(found, index)| found.kind() == FileKind::Folder || index.contains(found.path()))
            };
            reach.protected.retain(|hit| may_be_tracked(&hit.path));
            reach.escapes.retain(|(link, _)| may_be_tracked(link));
        }
        Ok(reach)
    }

    /// Protected paths at fixed places, such as `~/.ssh`, can be checked without walking all of `root`, which may be a
    /// whole disk. So they come first, and the rest is walked only if that may add something.
    fn scan(&self, root: &Resolution, visit: &Traversal, access: FileAccess) -> Result<ScanReport, WalkError> {
        let walk = |towards| visit.walk(root, towards, self.walk_context, |walk| self.protection.scan(walk, access));
        let may_lie_anywhere = access != FileAccess::List || visit.follows_links();
        let is_in_project = || self.engine.is_in_project(root.path());
        if may_lie_anywhere && is_in_project() {
            return walk(None);
        }
        let fixed: Vec<PathBuf> = self.protection.within(root, access).into_iter().map(|hit| hit.path).collect();
        let found = if fixed.is_empty() { ScanReport::default() } else { walk(Some(&fixed))? };
        let may_add = may_lie_anywhere || (!fixed.is_empty() && is_in_project());
        if found.protected.is_empty() && may_add { walk(None) } else { Ok(found) }
    }
}

/// The distinct names of `paths`, each with whether it is a folder's. `None` if they are too many, or if one has a
/// character that a glob might read as special.
fn plain_names<'p>(paths: &[&'p Path]) -> Option<BTreeSet<(bool, &'p str)>> {
    let is_plain = |name: &&str| name.chars().all(|letter| letter.is_alphanumeric() || "._- ".contains(letter));
    let name = |path: &&'p Path| Some((path.is_dir(), path.file_name()?.to_str().filter(is_plain)?));
    paths.iter().map(name).collect::<Option<BTreeSet<_>>>().filter(|names| names.len() <= MAX_ADVISED_NAMES)
}

/// Names the one glob that makes an agent's search tool skip each of `names`.
fn glob_advice(names: &BTreeSet<(bool, &str)>) -> Advice {
    Advice::Glob(match *names.iter().map(|&(_, name)| name).collect::<Vec<_>>() {
        [name] => format!("!{name}"),
        ref names => format!("!{{{}}}", names.join(",")),
    })
}

/// The options that make a program skip each of `names`, such as `--exclude=.env`.
fn option_advice(avoid: SkipOptions, names: &BTreeSet<(bool, &str)>) -> Option<Advice> {
    let options = |is_folder: bool| if is_folder { avoid.folder } else { avoid.file };
    let words =
        names.iter().flat_map(|(is_folder, name)| options(*is_folder).iter().map(move |word| word.replace("{}", name)));
    let is_possible = names.iter().all(|(is_folder, _)| !options(*is_folder).is_empty());
    is_possible.then(|| Advice::Options { text: shellwords::join(words), instead: avoid.instead })
}
