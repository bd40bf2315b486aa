//! The rules of the settings and those of one request, consulted as one.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use grants::{Rule, RuleMatch, RuleQuery, RuleSet, Timestamp};
use pathscope::{Project, Resolution, ResolvedPath};
use programs::Meaning;
use subjects::{FileTool, Invocation, Sequence, Subject, Tool, WebHost};

use crate::{Engine, Reason};

#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub(super) engine: &'a Engine,
    extra: Option<&'a RuleSet>,
    cache: &'a RuleCache,
    pub(super) now: Timestamp,
}

/// What one decision keeps between look-ups.
#[derive(Default)]
pub(super) struct RuleCache {
    /// One copy of each rule that its findings cite, however many they are.
    cited: RefCell<BTreeMap<*const Rule, Arc<Rule>>>,
    /// The project's root in each worktree.
    roots: OnceCell<Vec<ResolvedPath>>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(engine: &'a Engine, extra: Option<&'a RuleSet>, cache: &'a RuleCache) -> Self {
        Self { engine, extra, cache, now: Timestamp::now() }
    }

    /// `rule`, as a finding holds it.
    pub(super) fn cite(self, rule: &'a Rule) -> Arc<Rule> {
        Arc::clone(self.cache.cited.borrow_mut().entry(rule).or_insert_with(|| Arc::new(rule.clone())))
    }

    pub(super) fn granted(self, rule: &'a Rule) -> Reason {
        Reason::Granted(self.cite(rule))
    }

    pub(super) fn sets(self) -> impl Iterator<Item = &'a RuleSet> {
        [self.engine.settings.rules()].into_iter().chain(self.extra).filter(|set| !set.is_empty())
    }

    pub(super) fn has_whole_commands(self) -> bool {
        self.sets().any(RuleSet::has_whole_commands)
    }

    pub(super) fn allowance(self, request: RuleQuery<'_>, path: &ResolvedPath) -> Option<&'a Rule> {
        let keyed = OnceCell::new();
        let found = self
            .sets()
            .filter_map(|set| set.allowance(request, keyed.get_or_init(|| self.engine.rule_path(path)), self.now));
        found.max().map(|found| found.rule)
    }

    /// Whether `folder` is the one that the relative paths of `rule` start in.
    pub(super) fn is_anchored_at(self, rule: &Rule, folder: &ResolvedPath) -> bool {
        let anchor = rule.scope.path().or_else(|| Some(self.engine.project()?.main_root().as_path()));
        anchor == Some(&self.engine.rule_path(folder))
    }

    /// The ruling of the strongest restriction on `request` at `path`, which may be unknown.
    pub(super) fn restriction(self, request: RuleQuery<'_>, path: Option<&ResolvedPath>) -> Option<Reason> {
        if self.restricts_nothing() {
            return None;
        }
        let found = self.names(path).flat_map(|name| {
            self.restricting().filter_map(move |set| set.restriction(request, name.as_deref(), self.now))
        });
        found.max().map(|found| self.ruling(found))
    }

    /// The same for a command. `certainty` says how sure it is that the request amounts to that command.
    pub(super) fn command_restriction(
        self,
        command: &Invocation<'_>,
        meaning: &Meaning<'_>,
        folder: Option<&ResolvedPath>,
        certainty: subjects::MatchCertainty,
    ) -> Option<Reason> {
        let found = self.names(folder).flat_map(|name| {
            self.restricting()
                .filter_map(move |set| set.command_restriction(command, meaning, name.as_deref(), self.now))
        });
        let found = found.max()?;
        Some(self.ruling(RuleMatch {
            is_certain: found.is_certain && certainty == subjects::MatchCertainty::Certain,
            ..found
        }))
    }

    /// The same for chains and literals. `occurrences` tells how sure each occurrence of one is, and its folder.
    pub(super) fn sequence_restriction<'p>(
        self,
        occurrences: impl Fn(&Sequence) -> Vec<(subjects::MatchCertainty, Option<&'p ResolvedPath>)>,
    ) -> Option<Reason> {
        let by_name = |sequence: &Sequence| {
            let named =
                |(certainty, folder)| self.names(folder).map(move |name| (certainty, name.map(Cow::into_owned)));
            occurrences(sequence).into_iter().flat_map(named).collect()
        };
        let found = self.restricting().filter_map(|set| set.sequence_restriction(self.now, by_name));
        found.max().map(|found| self.ruling(found))
    }

    /// `path` itself, and in a worktree also its twin under the main root.
    fn names(self, path: Option<&ResolvedPath>) -> impl Iterator<Item = Option<Cow<'_, Path>>> {
        let own = path.map(|path| Cow::Borrowed(path.as_path()));
        let twin = path.map(|path| self.twin(path.as_path())).filter(|twin| Some(twin) != own.as_ref());
        [own].into_iter().chain(twin.map(Some))
    }

    pub(super) fn fetch_restriction(self, host: &WebHost, folder: Option<&ResolvedPath>) -> Option<Reason> {
        self.restriction(RuleQuery::Web(&Tool::WebFetch, Some(host)), folder)
    }

    /// The ruling on a file tool's work at `target`, under any of its names.
    pub(super) fn path_restriction(self, tool: FileTool, target: Option<&Resolution>) -> Option<Reason> {
        if self.restricts_nothing() {
            return None;
        }
        let request = RuleQuery::Tool(&Tool::File(tool));
        let Some(target) = target else { return self.restriction(request, None) };
        let keyed = self.twin(target.path().as_path());
        self.strongest(request, target.names().chain([&*keyed]).map(Some))
    }

    /// The ruling on a recursive use of a file tool, for what lies below `folder`.
    pub(super) fn restriction_below(self, tool: FileTool, folder: &ResolvedPath) -> Option<Reason> {
        self.below(tool, folder).max().map(|found| Reason::MaybeRestricted(self.cite(found.rule)))
    }

    /// The same, for the rules that name `tool` itself. One on `read*` does not stop each search for names above it.
    pub(super) fn restriction_naming_below(self, tool: FileTool, folder: &ResolvedPath) -> Option<Reason> {
        let naming = self.below(tool, folder).filter(|found| found.rule.subject == Subject::Tool(Tool::File(tool)));
        naming.max().map(|found| Reason::MaybeRestricted(self.cite(found.rule)))
    }

    fn below<'f>(self, tool: FileTool, folder: &'f ResolvedPath) -> impl Iterator<Item = RuleMatch<'a>>
    where
        'a: 'f,
    {
        self.restricting()
            .flat_map(move |set| {
                // A worktree inside the folder, as in `.claude/worktrees`, holds a copy of each restricted path.
                let inner = self.roots().iter().filter(|root| root.is_below(folder));
                let folders = [folder].into_iter().chain(inner).map(move |folder| self.twin(folder.as_path()));
                folders.flat_map(move |folder| set.restrictions_below(&Tool::File(tool), &folder, self.now))
            })
            .filter(move |found| !matches!(tool, FileTool::Search | FileTool::List) || self.may_exist(found.rule))
    }

    /// Whether anything may be at the path of `rule`, in any worktree.
    fn may_exist(self, rule: &Rule) -> bool {
        let Some(path) = rule.scope.path() else { return true };
        let rest = self.engine.project().and_then(|project| path.strip_prefix(project.main_root()).ok());
        let twins = rest.into_iter().flat_map(|rest| self.roots().iter().map(move |root| root.as_path().join(rest)));
        let is_missing =
            |path: PathBuf| path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        !twins.chain([path.to_owned()]).all(is_missing)
    }

    /// The name that a restriction knows `path` by: that of its twin in the main worktree.
    fn twin(self, path: &Path) -> Cow<'_, Path> {
        let innermost = self
            .roots()
            .iter()
            .filter_map(|root| path.strip_prefix(root).ok())
            .min_by_key(|rest| rest.as_os_str().len());
        match innermost.zip(self.engine.project()) {
            Some((rest, project)) => Cow::Owned(project.main_root().as_path().iter().chain(rest).collect()),
            None => Cow::Borrowed(path),
        }
    }

    fn roots(self) -> &'a [ResolvedPath] {
        self.cache.roots.get_or_init(|| self.engine.project().map(Project::roots).unwrap_or_default())
    }

    /// The ruling on a file tool's work at `name`, which need not exist.
    pub(super) fn name_restriction(self, tool: FileTool, name: &Path) -> Option<Reason> {
        if self.restricts_nothing() {
            return None;
        }
        self.strongest(RuleQuery::Tool(&Tool::File(tool)), [name, &self.twin(name)].into_iter().map(Some))
    }

    /// The places at and below `root` where a file tool's work is restricted.
    pub(super) fn restricted_places(self, tool: FileTool, root: &Path) -> Vec<PathBuf> {
        if self.restricts_nothing() {
            return Vec::new();
        }
        let twin = self.twin(root);
        let below = self.restricting().flat_map(|set| set.restrictions_below(&Tool::File(tool), &twin, self.now));
        // A rule's folder may be a link, and then there is only the root to go by.
        let rest = |found: RuleMatch<'a>| found.rule.scope.path().and_then(|scope| scope.strip_prefix(&twin).ok());
        let places = below.map(|found| rest(found).map_or_else(|| root.to_owned(), |rest| root.join(rest)));
        places.chain(self.name_restriction(tool, root).map(|_| root.to_owned())).collect()
    }

    pub(super) fn restricts_nothing(self) -> bool {
        self.restricting().next().is_none()
    }

    fn restricting(self) -> impl Iterator<Item = &'a RuleSet> {
        self.sets().filter(|set| set.has_restrictions())
    }

    fn strongest<'p>(self, request: RuleQuery<'_>, names: impl Iterator<Item = Option<&'p Path>>) -> Option<Reason> {
        let found =
            names.flat_map(|name| self.restricting().filter_map(move |set| set.restriction(request, name, self.now)));
        found.max().map(|found| self.ruling(found))
    }

    fn ruling(self, found: RuleMatch<'a>) -> Reason {
        let rule = self.cite(found.rule);
        if found.is_certain { Reason::Restricted(rule) } else { Reason::MaybeRestricted(rule) }
    }
}
