//! The protected paths as one decision sees them.

use std::cell::{Cell, OnceCell};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::slice;

use super::defaults::{Group, Place, Spelling, is_public_ssh_file};
use super::discovered::Discovered;
use super::links::{Base, Link};
use super::sieve::Mesh;
use super::table::GROUPS;
use super::{FileAccess, PathCategory, PathPattern, ProtectedEntry, ProtectedHit, ProtectedPaths, strictest};
use crate::cache::FileCache;
use crate::case::{LetterCase, below_ascii, fold_unicode};
use crate::magic::without_data_volume;
use crate::path::ResolvedPath;
use crate::probe::{self, FileKind};
use crate::project::Project;
use crate::raw::{bytes, join, path_of, tails};
use crate::resolve::Resolution;
use crate::walk::{Next, Walk};

/// After this many names, the added patterns are no longer tried one by one. Their index takes about as long to make.
const INDEX_AFTER: usize = 50;
/// So few patterns need no index.
const FEW_PATTERNS: usize = 8;

/// Answers questions about protected paths for one decision.
///
/// An entry covers its name and, if that is a link, its target. The snapshot learns of such links
/// when it first needs them and then keeps them, so make a new one for each decision.
#[derive(Debug)]
pub struct Snapshot<'a> {
    set: &'a ProtectedPaths,
    pub(super) project: Option<&'a Project>,
    home: OnceCell<Base<'a>>,
    roots: OnceCell<Vec<ResolvedPath>>,
    /// The entries that are links, in three lists: those that matter to a listing, to a read, and to a change. A read then
    /// does not pay for finding the last kind.
    links: [OnceCell<Vec<Link>>; 3],
    search_path: &'a [PathBuf],
    discovered: OnceCell<Vec<Discovered>>,
    pub(super) cache: Option<&'a FileCache>,
    /// How many names have been matched against the added patterns.
    matched: Cell<usize>,
    pub(super) counts_committed: bool,
    /// What the sieves for each kind of access search for.
    pub(super) meshes: [OnceCell<Option<Box<Mesh>>>; 4],
}

impl<'a> Snapshot<'a> {
    /// The same view, in which the folders of the shell's `PATH` are protected as [`PathCategory::Programs`].
    pub fn with_search_path(self, search_path: &'a [PathBuf]) -> Self {
        Self { search_path, ..self }
    }

    /// The same view, whose own walks use `cache`.
    pub fn with_cache(self, cache: &'a FileCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// The same view, in which a [scan](Self::scan) also reports environment and key files that are committed.
    pub fn with_committed_secrets(self) -> Self {
        Self { counts_committed: true, ..self }
    }

    /// The strictest entry that protects `target` against `access`, under any of its names.
    ///
    /// [`FileAccess::Delete`] also counts what lies [within](Self::within) it.
    pub fn check(&self, target: &Resolution, access: FileAccess) -> Option<ProtectedHit> {
        let kind = target.kind();
        let named = self.check_names(target, access).into_iter();
        // A file that does not exist cannot be read, so there is no need to look for links that point at it.
        let can_be_target = kind != FileKind::Other && (kind != FileKind::Missing || access.changes());
        let linked = can_be_target.then(|| self.by_place(target.path().as_path(), kind, access)).flatten();
        let held = if access == FileAccess::Delete { self.within(target, access) } else { Vec::new() };
        strictest(named.chain(linked).chain(held))
    }

    /// As [`check`](Self::check), by the names of `target` alone. It looks for no link or setting that leads there.
    pub fn check_names(&self, target: &Resolution, access: FileAccess) -> Option<ProtectedHit> {
        strictest(target.names().filter_map(|name| self.by_name(name, target.kind(), access)))
    }

    /// The entries below `folder` that protect against `access`, the strictest first.
    ///
    /// For [`FileAccess::Write`] these include entries that do not exist yet, which a tree or link put
    /// at `folder` could bring. Built-in names that hold in any folder, such as `.git`, are looked
    /// for only in home and at the project's root: [`scan`](Self::scan) finds them all.
    pub fn within(&self, folder: &Resolution, access: FileAccess) -> Vec<ProtectedHit> {
        if access != FileAccess::Write && !matches!(folder.kind(), FileKind::Folder | FileKind::Link) {
            return Vec::new();
        }
        let mut hits = Vec::new();
        for place in self.places_below(folder, access) {
            if let Some(hit) = self.by_name(&place, FileKind::File, access)
                && !hits.contains(&hit)
                && (access == FileAccess::Write || probe::may_exist(&place))
            {
                hits.push(hit);
            }
        }
        let discovered = self.discovered(access).filter_map(|place| place.within(folder.path().as_path()));
        hits.extend(
            discovered
                .filter(|hit| !self.is_lifted(hit) && (access == FileAccess::Write || probe::may_exist(&hit.path))),
        );
        hits.extend(self.blocked_below(folder));
        hits.sort_by_key(|hit| (std::cmp::Reverse(hit.protection()), hit.entry.source().is_none()));
        hits
    }

    /// The strictest entry that protects a file called `name` against `access`. The file need not exist.
    pub fn check_file_name(&self, name: &Path, access: FileAccess) -> Option<ProtectedHit> {
        self.by_name(name, FileKind::File, access).or_else(|| self.by_place(name, FileKind::File, access))
    }

    /// The user's entry that blocks `name`, which need not exist.
    pub fn blocking(&self, name: &Path) -> Option<ProtectedHit> {
        let entry = self.find_added(name, FileAccess::Read, |pattern| self.matches(pattern, name))?;
        Some(ProtectedHit { path: name.to_owned(), entry: entry.clone() })
    }

    /// A quick test of the last part of a path, which is true of every environment file and of most key files.
    pub fn may_name_secret(&self, file_name: &OsStr) -> bool {
        self.groups(FileAccess::Read).any(|group| group.has_file_name(file_name.as_encoded_bytes()))
    }

    /// Whether the user has blocked any path.
    pub fn blocks_any(&self) -> bool {
        self.added(FileAccess::Read).next().is_some()
    }

    /// The user's entries that could match a name in `folder`, whether or not one is there now. Each hit has the
    /// deepest path that all such names would be in.
    pub fn blockable_below(&self, folder: &Path) -> Vec<ProtectedHit> {
        let mut hits = Vec::new();
        for (pattern, entry) in self.added(FileAccess::Read) {
            let starts = pattern.starts(&self.set.home, self.roots_for(pattern));
            let deeper = starts.filter_map(|start| match self.set.case.relative(folder, &start) {
                Some(_) if !pattern.holds_in_any_folder() => Some(start),
                None if !pattern.holds_in_any_folder() && self.set.case.relative(&start, folder).is_none() => None,
                _ => Some(folder.to_owned()),
            });
            hits.extend(deeper.map(|path| ProtectedHit { path, entry: entry.clone() }));
        }
        hits
    }

    pub(super) fn new(set: &'a ProtectedPaths, project: Option<&'a Project>) -> Self {
        let (home, roots, links, discovered, meshes) = Default::default();
        Self {
            set,
            project,
            home,
            roots,
            links,
            search_path: &[],
            discovered,
            cache: None,
            matched: Cell::new(0),
            counts_committed: false,
            meshes,
        }
    }

    /// The strictest entry that covers `name` as it is spelled.
    pub(super) fn by_name(&self, name: &Path, kind: FileKind, access: FileAccess) -> Option<ProtectedHit> {
        let name = without_data_volume(name).unwrap_or(name);
        let added = self.find_added(name, access, |pattern| self.matches(pattern, name));
        let entry = added.cloned().or_else(|| self.built_in(name, kind, access))?;
        Some(ProtectedHit { path: name.to_owned(), entry })
    }

    /// The strictest entry that covers the resolved `path` under another name, or because of a setting.
    pub(super) fn by_place(&self, path: &Path, kind: FileKind, access: FileAccess) -> Option<ProtectedHit> {
        let linked = self.links(access).filter_map(|link| self.by_name(&link.alias(path)?, kind, access));
        let discovered = self.discovered(access).filter_map(|place| place.covering(path));
        strictest(linked.chain(discovered.filter(|hit| !self.is_lifted(hit))))
    }

    /// Whether some entry covers `folder` as it is spelled, or could once its contents and the lifted paths are known.
    pub(super) fn may_cover(&self, folder: &Path, access: FileAccess) -> bool {
        let name = without_data_volume(folder).unwrap_or(folder);
        let spelling = fold_unicode(bytes(name));
        let spelling = Spelling::new(&spelling, &fold_unicode(self.set.home.as_bytes()));
        let matches = |pattern: &PathPattern| {
            let mut cases = [LetterCase::Exact, LetterCase::Fold].into_iter();
            cases.any(|case| pattern.matches(name, &self.set.home, self.roots_for(pattern), case))
        };
        self.find_added(name, access, matches).is_some()
            || self.groups(access).any(|group| group.covering(&spelling, FileKind::Folder).is_some())
            || self.discovered(access).any(|place| LetterCase::Fold.relative(&place.path, folder).is_some())
    }

    /// The first added entry against `access` that `matches`, which is true only of a pattern that matches `name`.
    fn find_added(
        &self,
        name: &Path,
        access: FileAccess,
        matches: impl Fn(&PathPattern) -> bool,
    ) -> Option<&'a ProtectedEntry> {
        let applies =
            |(pattern, entry): &&(PathPattern, ProtectedEntry)| entry.category.guards(access) && matches(pattern);
        self.matched.set(self.matched.get() + 1);
        let added = &self.set.added;
        let is_worth_index = self.matched.get() > INDEX_AFTER && added.all().len() > FEW_PATTERNS;
        let found = if is_worth_index { added.find_by_index(name, applies) } else { added.all().iter().find(applies) };
        found.map(|(_, entry)| entry)
    }

    fn built_in(&self, name: &Path, kind: FileKind, access: FileAccess) -> Option<ProtectedEntry> {
        let folded = fold_unicode(bytes(name));
        let spelling = Spelling::new(&folded, &fold_unicode(self.set.home.as_bytes()));
        let is_public =
            !access.changes() && kind != FileKind::Folder && spelling.in_home.is_some_and(is_public_ssh_file);
        let groups = self.groups(access).filter(|group| !(is_public && group.category == PathCategory::Credentials));
        let mut covering = groups.filter_map(|group| Some((group, group.covering(&spelling, kind)?)));
        let (group, path) = covering.find(|(group, _)| group.is_borne_out_by(name))?;
        (group.category == PathCategory::Floor || !self.is_path_lifted(name)).then(|| group.entry(path))
    }

    /// The places that depend on the machine's set-up. Finding them reads several files, which only a change needs.
    pub(super) fn discovered(&self, access: FileAccess) -> impl Iterator<Item = &Discovered> {
        let all =
            access.changes().then(|| self.discovered.get_or_init(|| Discovered::all(self.project, self.search_path)));
        all.into_iter().flatten().filter(move |place| place.category.guards(access))
    }

    fn is_lifted(&self, hit: &ProtectedHit) -> bool {
        self.set.is_lifted(hit.entry.category) || self.is_path_lifted(&hit.path)
    }

    fn is_path_lifted(&self, name: &Path) -> bool {
        self.set.lifted_paths.iter().any(|pattern| self.matches(pattern, name))
    }

    fn matches(&self, pattern: &PathPattern, name: &Path) -> bool {
        let roots = self.roots_for(pattern);
        self.set.case.test(name, |case| pattern.matches(name, &self.set.home, roots, case).then_some(())).is_some()
    }

    /// The names of the entries that lie below `folder`, or that a link leads from to there.
    fn places_below(&self, folder: &Resolution, access: FileAccess) -> Vec<PathBuf> {
        let real = folder.path().as_path();
        let mut tops: Vec<_> = folder.names().map(Path::to_owned).collect();
        for link in self.links(access) {
            tops.extend(link.alias(real));
            tops.extend(link.target.starts_with(real).then(|| link.name.clone()));
        }
        let mut places = Vec::new();
        for top in &tops {
            let starts =
                self.added(access).flat_map(|(pattern, _)| pattern.starts(&self.set.home, self.roots_for(pattern)));
            places.extend(starts.filter(|start| self.set.case.relative(top, start).is_some()));
            for group in self.groups(access) {
                self.add_built_in_below(top, group, &mut places);
            }
        }
        places
    }

    fn add_built_in_below(&self, top: &Path, group: &Group, places: &mut Vec<PathBuf>) {
        let root = [ResolvedPath::root()];
        let bases = if group.place == Place::Root { [&root[..], &[]] } else { self.bases(group) };
        for base in bases.into_iter().flatten().map(ResolvedPath::as_path) {
            if LetterCase::Fold.relative(top, base).is_some() {
                places.extend(plain_paths(group).map(|path| base.join(path)));
            } else if let Some(rest) = LetterCase::Fold.below(bytes(base), bytes(top)) {
                places.extend(completions(top, rest, group));
            }
        }
        places.extend(group.manifest_below(top));
        if group.place == Place::Anywhere {
            places.extend(tails(bytes(top)).flat_map(|tail| completions(top, tail, group)));
        }
    }

    /// The first name below `folder` that one of the user's wildcards matches.
    fn blocked_below(&self, folder: &Resolution) -> Option<ProtectedHit> {
        let (_, first) = self.added(FileAccess::Read).find(|(pattern, _)| pattern.needs_walk())?;
        let (mut hit, mut sieve) = (None, self.sieve(folder, FileAccess::Read));
        let walk = self.cache.map_or(Walk::new(folder), |cache| Walk::new(folder).cache(cache));
        let walked = walk.search(
            |found| sieve.passes_entry(found),
            |found| {
                let matches = |pattern: &PathPattern| pattern.needs_walk() && self.matches(pattern, found.path);
                self.find_added(found.path, FileAccess::Read, matches)
            },
            |found, entry| {
                hit = Some(ProtectedHit { path: found.path.to_owned(), entry: entry.clone() });
                Next::Stop
            },
        );
        // A folder that cannot be seen in full may hold anything.
        hit.or_else(|| {
            walked.is_err().then(|| ProtectedHit { path: folder.path().as_path().to_owned(), entry: first.clone() })
        })
    }

    pub(super) fn links(&self, access: FileAccess) -> impl Iterator<Item = &Link> {
        let needed = match access {
            FileAccess::List => 1,
            FileAccess::Read => 2,
            FileAccess::Write | FileAccess::Delete => 3,
        };
        let tiers = self.links.iter().zip([FileAccess::List, FileAccess::Read, FileAccess::Write]).take(needed);
        tiers.flat_map(|(links, tier)| links.get_or_init(|| self.find_links(tier)))
    }

    fn find_links(&self, tier: FileAccess) -> Vec<Link> {
        let home = &self.set.home;
        let mut found = Vec::new();
        let open = if tier == FileAccess::Write { Base::open } else { Base::new };
        let root = self.project.map(|project| open(project.root()));
        for base in [self.home.get_or_init(|| Base::open(&self.set.home))].into_iter().chain(&root) {
            let groups = self.set.groups().filter(|group| group.links_matter_from() == tier);
            let here = groups.filter(|group| self.bases(group).iter().any(|bases| bases.contains(base.path())));
            base.find_links(here.flat_map(plain_paths), tier == FileAccess::Write, &mut found);
        }
        for (pattern, _) in self.set.added.all().iter().filter(|(_, entry)| entry.category.mildest_access() == tier) {
            for start in pattern.starts(home, self.roots_for(pattern)) {
                Link::follow(home, &start, &mut found);
            }
        }
        found
    }

    /// Home and the project's root, as far as a group's paths start there.
    fn bases(&self, group: &Group) -> [&[ResolvedPath]; 2] {
        let home = slice::from_ref(&self.set.home);
        let root = self.project.map_or(&[][..], |project| slice::from_ref(project.root()));
        match group.place {
            Place::Home | Place::HomeFile => [home, &[]],
            Place::Anywhere => [home, root],
            Place::FileName => [&[], root],
            Place::Root
            | Place::KeyFile(_)
            | Place::KeyFolder(_)
            | Place::GitSettings
            | Place::SkillWithManifest
            | Place::Process => [&[], &[]],
        }
    }

    /// The project's roots, which are looked up only for a pattern that needs them.
    fn roots_for(&self, pattern: &PathPattern) -> &[ResolvedPath] {
        match self.project {
            Some(project) if pattern.is_project_relative() => self.roots.get_or_init(|| project.roots()),
            _ => &[],
        }
    }

    pub(super) fn added(&self, access: FileAccess) -> impl Iterator<Item = &(PathPattern, ProtectedEntry)> {
        self.set.added.all().iter().filter(move |(_, entry)| entry.category.guards(access))
    }

    pub(super) fn groups(&self, access: FileAccess) -> impl Iterator<Item = &'static Group> {
        GROUPS.iter().filter(move |group| group.category.guards(access) && !self.set.is_lifted(group.category))
    }
}

fn plain_paths(group: &Group) -> impl Iterator<Item = &'static str> {
    group.paths.iter().copied().filter(|path| group.place != Place::FileName || !path.contains('*'))
}

/// The group's paths that begin with `tail`, which is how `top` ends, continued from `top`.
fn completions(top: &Path, tail: &[u8], group: &Group) -> impl Iterator<Item = PathBuf> {
    let tail = fold_unicode(tail);
    let rests = plain_paths(group).filter_map(move |path| below_ascii(&tail, path.as_bytes()));
    rests.map(|rest| join(top, path_of(rest)))
}
