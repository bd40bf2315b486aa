//! File names that flow from one program into the words of another.

use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use pathscope::{FileKind, FinalLink, GitIndex, ResolvedPath, WalkEntry, WalkError, WorkTree};
use programs::{
    EntryKinds, FollowedLinks, MatchedPart, NameRule, NamesId, Selection, Separator, TreeFilter, TreeVisit,
};

use super::Progress;
use crate::budget::{Budgeted, ExceededLimit};
use crate::stale::Assumption;
use crate::{Access, PathAccess, PathTarget, Traversal};

/// The names that a program may find.
pub(crate) struct FoundNames {
    /// The folder that relative names start in.
    pub(crate) folder: ResolvedPath,
    /// A visit for each root.
    pub(crate) visits: Vec<Arc<Traversal>>,
}

impl FoundNames {
    pub(crate) fn new(tree: &TreeVisit<'_>, folder: Option<ResolvedPath>) -> Option<Self> {
        let filter = Arc::new(tree.filter.clone().into_owned());
        let handed_on = |root| Arc::new(Traversal { is_handed_on: true, ..Traversal::new(&filter, root) });
        let visits = tree.roots.iter().map(|root| root.text().map(handed_on)).collect::<Option<_>>()?;
        Some(Self { folder: folder?, visits })
    }

    /// Whether each name in `index` that may be printed is one word, no option, and not behind a link.
    fn are_tame_in(&self, index: &GitIndex, splits: impl Fn(&[u8]) -> bool) -> bool {
        let may_be_printed = |name: &&Path| {
            let takes = |visit: &Arc<Traversal>| name.to_str().is_none_or(|name| visit.filter.admits(name, false));
            self.visits.iter().any(takes)
        };
        let is_tame = |name: &Path| {
            let name = name.as_os_str().as_encoded_bytes();
            !splits(name) && !name.split(|&byte| byte == b'/').any(|part| part.starts_with(b"-"))
        };
        let is_in_place = |folder: &Path| {
            folder.as_os_str().is_empty()
                || index.top().resolve(folder, FinalLink::Follow).is_ok_and(|found| found.links().is_empty())
        };
        let mut last_folder = None;
        index.names().is_some_and(|names| {
            names.filter(may_be_printed).all(|name| {
                let folder = name.parent().unwrap_or(name);
                let is_known = last_folder.replace(folder.as_os_str()) == Some(folder.as_os_str());
                is_tame(name) && (is_known || is_in_place(folder))
            })
        })
    }
}

impl Progress<'_> {
    pub(crate) fn remember(&mut self, found: FoundNames) -> NamesId {
        self.found.push(found);
        NamesId(self.found.len() - 1)
    }

    /// Those of the names that match `glob`. That is followed only for the bare names in one folder, as `ls` prints them.
    pub(crate) fn matching(&mut self, names: NamesId, glob: &str) -> Option<NamesId> {
        let found = &self.found[names.0];
        let [visit] = &*found.visits else { return None };
        let old = &*visit.filter;
        let listing = TreeFilter {
            max_depth: Some(1),
            skips_hidden: old.skips_hidden,
            hands_on_others: old.hands_on_others,
            ..TreeFilter::default()
        };
        if *old != listing || visit.root_text != "." {
            return None;
        }
        // A rule that takes a name overrules the hiding, so a star at the start must not match a dot.
        let rest = glob.trim_start_matches('*');
        let globs = if old.skips_hidden && rest != glob {
            [format!("[!.]*{rest}")].into_iter().chain((!rest.starts_with('.')).then(|| rest.to_owned())).collect()
        } else {
            vec![glob.to_owned()]
        };
        let rules: Vec<_> =
            globs.into_iter().map(|glob| NameRule::named(Selection::Take, EntryKinds::All, glob)).collect();
        let filter = TreeFilter { handed_on: Some(rules.clone()), rules, unmatched: Selection::Leave, ..listing };
        let visits = vec![Arc::new(Traversal { filter: Arc::new(filter), ..Traversal::clone(visit) })];
        Some(self.remember(FoundNames { folder: found.folder.clone(), visits }))
    }

    /// The names with `prefix` before each, as in `src/$name`. That is known only where the prefix leads from `folder`
    /// to the folder that the names start in.
    pub(crate) fn prefixed(&mut self, names: NamesId, prefix: &str, folder: &ResolvedPath) -> Option<NamesId> {
        let found = &self.found[names.0];
        let leads_there = prefix.ends_with('/')
            && !prefix.starts_with('-')
            && folder.resolve(prefix, FinalLink::Follow).is_ok_and(|start| *start.path() == found.folder);
        let moved = |visit: &Arc<Traversal>| {
            // A rule on whole paths depends on how the root is spelled.
            let mut rules = visit.filter.rules.iter().chain(visit.filter.handed_on.iter().flatten());
            let ignores_spelling = rules.all(|rule| rule.part == MatchedPart::Name);
            let root_text = format!("{prefix}{}", visit.root_text);
            (leads_there && ignores_spelling && !visit.root_text.starts_with('/'))
                .then(|| Arc::new(Traversal { root_text, ..Traversal::clone(visit) }))
        };
        let visits = found.visits.iter().map(moved).collect::<Option<_>>()?;
        Some(self.remember(FoundNames { folder: folder.clone(), visits }))
    }

    /// The accesses, from `folder`, to each file that the names could be. If the program `descends` into folders, as
    /// `grep -r` does, it may reach anything below the roots.
    pub(crate) fn accesses_to(
        &mut self,
        names: NamesId,
        access: Access,
        folder: Option<&ResolvedPath>,
        descends: bool,
    ) -> Budgeted<Vec<PathAccess>> {
        let found = &self.found[names.0];
        let (origin, visits) = (found.folder.clone(), found.visits.clone());
        let mut accesses = Vec::new();
        for mut visit in visits {
            self.budget.names.open(Path::new(&visit.root_text))?;
            let is_in_place = folder == Some(&origin) || visit.root_text.starts_with('/');
            let target =
                PathTarget::resolve(Some(&origin), &visit.root_text, FinalLink::Follow).filter(|_| is_in_place);
            if visit.filter.hands_on_others {
                accesses.push(PathAccess::new(access, PathTarget::unknown("{}")));
            }
            if descends {
                let mut rules = visit.filter.handed_on.iter().flatten();
                rules.try_for_each(|rule| self.budget.word(rule.glob.len()))?;
                visit = Arc::new(visit.descended());
            } else if access == Access::List {
                // Given a link to a folder, a program such as `ls` lists the folder behind it.
                visit.filter.rules.iter().try_for_each(|rule| self.budget.word(rule.glob.len()))?;
                Arc::make_mut(&mut Arc::make_mut(&mut visit).filter).links = FollowedLinks::Follow;
            }
            let target = target.unwrap_or_else(|| PathTarget::unknown("{}"));
            accesses.push(PathAccess { visit: Some(visit), ..PathAccess::new(access, target) });
        }
        Ok(accesses)
    }

    /// The absolute paths of the names that may be folders, or links to folders.
    pub(crate) fn folders_among(&self, names: NamesId) -> Budgeted<Vec<String>> {
        let found = &self.found[names.0];
        let mut folders = Vec::new();
        let are_tracked = found.visits.iter().all(|visit| visit.filter.tracked_only);
        let work_tree = are_tracked.then(|| self.work_tree_at(&found.folder)).flatten();
        let index = work_tree.as_ref().and_then(|tree| tree.index());
        let may_be_listed = |path: &Path| {
            let entry = || ResolvedPath::root().resolve(path, FinalLink::Keep).ok();
            index.is_none_or(|index| entry().is_none_or(|entry| index.contains(entry.path())))
        };
        for visit in &found.visits {
            // What cannot be resolved is reported where the names are read as files.
            let Ok(root) = found.folder.resolve(&visit.root_text, FinalLink::Follow) else { continue };
            if root.kind() == FileKind::Folder
                && visit.filter.spells_root
                && visit.filter.admits(&visit.root_text, false)
            {
                folders.push(root.path().as_path().to_string_lossy().into_owned());
            }
            let collect = |entry: &WalkEntry<'_>| {
                let is_folder = match entry.kind {
                    // The only folders in git's index are submodules.
                    FileKind::Folder => !visit.filter.names_from_index || entry.path.join(".git").exists(),
                    kind => kind == FileKind::Link && entry.path.is_dir(),
                };
                if is_folder && visit.may_print(entry) && may_be_listed(entry.path) {
                    folders.push(entry.path.to_string_lossy().into_owned());
                }
                ControlFlow::Continue(())
            };
            let finder = Traversal { is_handed_on: false, ..Traversal::clone(visit) };
            finder
                .walk(&root, None, self.walks(), |walk| walk.visit_where(|entry| entry.kind != FileKind::File, collect))
                .map_err(|_| ExceededLimit::Names)?;
        }
        Ok(folders)
    }

    /// Whether each of the names, split by `separator`, arrives as one word that is not an option. A file called `-rf`
    /// or `a b` would make `find . | xargs` do something other than it seems to.
    pub(crate) fn are_tame(&mut self, names: NamesId, separator: Separator) -> Budgeted<bool> {
        if !self.may_list_folders() {
            return Ok(true);
        }
        let found = &self.found[names.0];
        let splits = |text: &[u8]| match separator {
            Separator::Nul => false,
            Separator::Line => text.contains(&b'\n'),
            Separator::Blank => {
                text.iter().any(|byte| matches!(byte, b'\t'..=b'\r' | b' ' | b'\'' | b'"' | b'\\' | b'*' | b'?' | b'['))
            }
        };
        let are_indexed = found.visits.iter().any(|visit| visit.filter.names_from_index);
        if are_indexed
            && !self
                .work_tree_at(&found.folder)
                .is_some_and(|tree| tree.index().is_some_and(|index| found.are_tame_in(index, splits)))
        {
            return Ok(false);
        }
        for visit in &found.visits {
            let Ok(root) = found.folder.resolve(&visit.root_text, FinalLink::Follow) else { return Ok(false) };
            self.stale_check.assume(self.steps.len(), Assumption::SameNames(root.path().clone()));
            let mut is_tame = !splits(visit.root_text.as_bytes()) && !visit.root_text.starts_with('-');
            let is_wild = |entry: &WalkEntry<'_>| {
                let name = entry.relative.as_os_str().as_encoded_bytes();
                splits(name) || (!visit.filter.spells_root && name.starts_with(b"-"))
            };
            let check = |entry: &WalkEntry<'_>| {
                is_tame &= !visit.may_print(entry);
                if is_tame { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let finder = Traversal { is_handed_on: false, ..Traversal::clone(visit) };
            match finder.walk(&root, None, self.walks(), |walk| walk.visit_where(is_wild, check)) {
                Err(WalkError::Exhausted(_)) => return Err(ExceededLimit::Names),
                Ok(()) if is_tame => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn work_tree_at(&self, folder: &ResolvedPath) -> Option<Rc<WorkTree>> {
        self.files.work_tree_at(self.context.project?, folder)
    }
}
