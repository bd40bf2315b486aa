//! The extent of a recursive access.

use std::cell::Cell;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathscope::{FileCache, FileKind, IgnoreFiles, Resolution, ResolvedPath, Walk, WalkChoice, WalkEntry, WalkError};
use programs::{EntryKinds, FollowedLinks, IgnoreRules, MatchedPart, NameRule, Selection, SkipOptions, TreeFilter};

use crate::NameBudget;

/// What all the walks of one decision share.
#[derive(Clone, Copy, Debug)]
pub struct WalkContext<'a> {
    /// How many more names they may look at.
    pub names: &'a NameBudget,
    /// The folders that have been listed.
    pub files: &'a FileCache,
    /// Where the programs find git's global ignore file, [if that is known](crate::Analysis::settings_home).
    pub settings_home: Option<&'a ResolvedPath>,
}

/// Which entries below a path a recursive access reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Traversal {
    pub(crate) filter: Arc<TreeFilter<'static>>,
    /// The root as the command spells it. Rules on whole paths, such as `find -path`, match against this spelling.
    pub(crate) root_text: String,
    /// Whether the names go to another program, which follows each that is a link.
    pub(crate) is_handed_on: bool,
    /// Whether all that lies below an entry that the rules take is taken with it.
    pub(crate) takes_below: bool,
    /// With `takes_below`, the greatest depth at which the rules take an entry, if there is one.
    pub(crate) named_depth: Option<usize>,
}

impl Traversal {
    pub(crate) fn new(filter: &Arc<TreeFilter<'static>>, root_text: &str) -> Self {
        Self { filter: Arc::clone(filter), root_text: root_text.to_owned(), ..Self::default() }
    }

    /// What a program reaches that is handed these names, and descends into each that is a folder.
    pub(crate) fn descended(&self) -> Self {
        let everything = TreeFilter { links: FollowedLinks::Follow, ..TreeFilter::default() };
        let TreeFilter { skips_hidden, ignores, rules, spells_root, max_depth, .. } = &*self.filter;
        // A plain `ls` hands on no hidden name, and not its root.
        let unhidden = (*skips_hidden && ignores.is_none() && rules.is_empty() && !spells_root)
            .then(|| vec![NameRule::named(Selection::Take, EntryKinds::All, "[!.]*")]);
        let rules = self.filter.handed_on.clone().or(unhidden).filter(|_| self.filter.links == FollowedLinks::Skip);
        let named = rules.map(|rules| TreeFilter { rules, unmatched: Selection::Leave, ..everything.clone() });
        // The root may be one of the names itself.
        let root = self.root_text.trim_end_matches('/');
        let named = named.filter(|named| !root.is_empty() && named.ruling(root, false).is_none());
        Self {
            takes_below: named.is_some(),
            named_depth: *max_depth,
            filter: Arc::new(named.unwrap_or(everything)),
            ..self.clone()
        }
    }

    /// Calls `inspect` with a walk below `root` that finds the entries that the program would, and charges the budget.
    ///
    /// With `towards`, the walk visits only those paths, the folders on the way to them, and what lies below them. It
    /// still skips whatever the program would skip.
    ///
    /// # Errors
    /// Those of `inspect`.
    pub fn walk<T>(
        &self,
        root: &Resolution,
        towards: Option<&[PathBuf]>,
        context: WalkContext<'_>,
        inspect: impl FnOnce(&Walk<'_>) -> Result<T, WalkError>,
    ) -> Result<T, WalkError> {
        // The walk stops by itself when the budget is gone.
        _ = context.names.open(root.path().as_path());
        let choose = |found: &WalkEntry<'_>| {
            let is_on_the_way = towards
                .is_none_or(|ends| ends.iter().any(|end| end.starts_with(found.path) || found.path.starts_with(end)));
            if is_on_the_way { self.choose(found) } else { WalkChoice::Skip }
        };
        let used = Cell::new(0);
        let outcome = inspect(
            &Walk::new(root)
                .budget(context.names.left())
                .meter(&used)
                .cache(context.files)
                .home(context.settings_home)
                .follow_links(self.follows_links())
                .skip_hidden(self.filter.skips_hidden)
                .ignore_files(self.filter.ignores.map(|ignores| match ignores {
                    IgnoreRules::Ripgrep => IgnoreFiles::Ripgrep,
                    IgnoreRules::Fd => IgnoreFiles::Fd,
                    IgnoreRules::Ugrep => IgnoreFiles::Ugrep,
                }))
                .take_ignored(self.filter.takes_ignored)
                .max_depth(self.filter.max_depth.unwrap_or(usize::MAX))
                .filter(&choose)
                .filter_rules(self.filter.rules.len()),
        );
        _ = context.names.spend(used.get());
        outcome
    }

    /// Whether it goes where links lead.
    pub fn follows_links(&self) -> bool {
        self.filter.links != FollowedLinks::Skip || self.is_handed_on
    }

    /// Whether it takes only the files that its rules name.
    pub fn is_selective(&self) -> bool {
        self.filter.unmatched == Selection::Leave
    }

    /// Whether it is a listing such as that of a plain `ls`, which hands on neither its root nor a hidden name.
    pub fn spares_root(&self) -> bool {
        self.is_handed_on && self.filter.skips_hidden && !self.filter.spells_root && self.filter.max_depth == Some(1)
    }

    /// Whether the program takes the folder `inner` itself or anything in it, rather than just passing through.
    pub fn takes_any_of(&self, root: &Resolution, inner: &Path, context: WalkContext<'_>) -> bool {
        let mut takes_any = false;
        let walked = self.walk(root, Some(&[inner.to_owned()]), context, |walk| {
            walk.visit(|found| {
                takes_any = found.path.starts_with(inner) && self.may_print(found);
                if takes_any { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        });
        takes_any || walked.is_err()
    }

    /// Whether one of the program's own filters names the entry at `path`, which the traversal reaches.
    ///
    /// Then the command either selects it on purpose (`--include=.env`), or already excludes it and is overruled by an
    /// ignore file. In both cases it is useless to advise excluding it.
    pub fn asks_for(&self, path: &Path) -> bool {
        let is_named = |rule: &NameRule<'_>| path.file_name().is_some_and(|name| *name == *rule.glob.trim_matches('*'));
        let may_be_overruled = self.filter.ignores == Some(IgnoreRules::Ugrep);
        let is_left = |rule: &NameRule<'_>| may_be_overruled && rule.target == target_at(path);
        self.filter.rules.iter().any(|rule| is_named(rule) && (rule.selection == Selection::Take || is_left(rule)))
    }

    /// Whether the rules on names may take the file at `relative`, a path from the root. Ignore files are not read.
    pub fn may_take(&self, relative: &Path) -> bool {
        if self.takes_below {
            return self.takes_any_part(relative);
        }
        if *self.filter == TreeFilter::default() {
            return true;
        }
        let admits = |part: &Path, is_folder| {
            self.filter.admits(&Path::new(&self.root_text).join(part).to_string_lossy(), is_folder)
        };
        let mut folders = relative.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        relative.iter().count() <= self.filter.max_depth.unwrap_or(usize::MAX)
            && admits(relative, false)
            && folders.all(|folder| admits(folder, true))
    }

    /// The globs that pick its files, if it takes no others.
    pub fn selected_names(&self) -> Option<impl Iterator<Item = &str>> {
        let taking = self.filter.rules.iter().filter(|rule| rule.selection == Selection::Take);
        self.is_selective().then(|| taking.map(|rule| &*rule.glob))
    }

    /// Whether it reaches only files that git tracks.
    pub fn is_tracked_only(&self) -> bool {
        self.filter.tracked_only
    }

    /// The options that make the program skip an entry, such as `--exclude`, if it has any.
    pub fn avoid(&self) -> Option<SkipOptions> {
        self.filter.avoid.filter(|_| !self.is_handed_on)
    }

    fn choose(&self, found: &WalkEntry<'_>) -> WalkChoice {
        let is_folder = found.kind == FileKind::Folder;
        if is_folder && found.target.is_some() && self.filter.links != FollowedLinks::Follow {
            return WalkChoice::Skip;
        }
        let skips_binary = self.filter.links == FollowedLinks::FollowToText && !self.is_handed_on;
        match self.ruling(found, is_folder) {
            _ if skips_binary && found.target.is_some() && !may_be_text(found) => WalkChoice::Skip,
            Some(Selection::Take) => WalkChoice::Force,
            // The program that finds the names follows no link.
            None if self.takes_below && found.target.is_some() => WalkChoice::Skip,
            None if self.takes_below && self.named_depth.is_some_and(|depth| found.depth >= depth) => WalkChoice::Skip,
            Some(Selection::Leave) if self.filter.ignores == Some(IgnoreRules::Ugrep) => WalkChoice::SkipUnlessLetIn,
            None if is_folder || self.filter.unmatched == Selection::Take => WalkChoice::Keep,
            Some(Selection::Leave) | None => WalkChoice::Skip,
        }
    }

    /// Whether the program may print this entry's name, be it a file's or a folder's.
    pub(crate) fn may_print(&self, found: &WalkEntry<'_>) -> bool {
        self.ruling(found, false).unwrap_or(self.filter.unmatched) == Selection::Take
    }

    /// Whether the rules take the entry at `relative`, or a folder on the way to it.
    fn takes_any_part(&self, relative: &Path) -> bool {
        let mut names = relative.iter().take(self.named_depth.unwrap_or(usize::MAX));
        names.any(|name| name.to_str().is_none_or(|name| self.filter.ruling(name, false).is_some()))
    }

    fn ruling(&self, found: &WalkEntry<'_>, is_folder: bool) -> Option<Selection> {
        if self.takes_below {
            return self.takes_any_part(found.relative).then_some(Selection::Take);
        }
        if self.filter.rules.is_empty() {
            return None;
        }
        let Some(relative) = found.relative.to_str() else { return Some(Selection::Take) };
        if self.filter.rules.iter().all(|rule| rule.part == MatchedPart::Name) {
            return self.filter.ruling(relative, is_folder);
        }
        self.filter.ruling(&Path::new(&self.root_text).join(relative).to_string_lossy(), is_folder)
    }
}

fn target_at(path: &Path) -> EntryKinds {
    if path.is_dir() { EntryKinds::Folders } else { EntryKinds::Files }
}

/// Whether a program that skips binary files may search this entry. It skips a link to the system's `python`, say.
fn may_be_text(found: &WalkEntry<'_>) -> bool {
    let mut start = [0; 64];
    let mut read_start = || File::open(found.path)?.read(&mut start);
    found.kind == FileKind::File && !read_start().is_ok_and(|length| start[..length].contains(&0))
}
