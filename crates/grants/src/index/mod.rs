//! A set of rules, indexed so that a lookup does not visit unrelated ones.

mod commands;
mod keys;
mod line;
mod table;

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use pathscope::{LetterCase, ResolvedPath};
use programs::{Arg, Meaning};
use smallvec::SmallVec;
use subjects::{Candidate, Environment, Invocation, PathFacts, Sequence, Subject, Tool};

pub use self::line::LineMatch;
use self::table::{Key, Table};
use crate::{Rule, RuleAction, RuleMatch, RuleQuery, Scope};

/// The rules for runs in one project.
///
/// Every path given to it is absolute and resolved, and one in a worktree is first mapped onto the main root.
#[derive(Debug, Clone, Default)]
pub struct RuleSet {
    rules: Vec<Rule>,
    allowances: Table,
    restrictions: Table,
    /// For each restriction on a folder that is reached through a link, the link's target.
    targets: HashMap<usize, Option<ResolvedPath>>,
    /// The numbers of the restrictions that are a literal or a compound. They are not indexed, because they may start
    /// at any step of a command.
    sequences: Vec<(usize, Sequence)>,
    has_whole_commands: bool,
    has_presets: bool,
}

impl RuleSet {
    /// A set with no rules. It allocates nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a rule. If a restriction's folder is a link, it holds for both the link and its target.
    pub fn insert(&mut self, rule: Rule) {
        self.rules.push(rule);
        self.index(self.rules.len() - 1);
    }

    /// Every rule, in the order of adding, with duplicates and expired ones.
    pub fn iter(&self) -> std::slice::Iter<'_, Rule> {
        self.rules.iter()
    }

    /// The rules that hold at `now`, with only the first of any [duplicates](Rule::identity).
    pub fn distinct(&self, now: Timestamp) -> impl Iterator<Item = &Rule> {
        let mut seen = HashSet::default();
        self.iter().filter(move |rule| rule.holds_at(now) && seen.insert(rule.identity()))
    }

    /// Whether there is no rule at all.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// Whether any rule asks or denies.
    pub fn has_restrictions(&self) -> bool {
        !self.restrictions.is_empty()
    }

    /// Whether any rule is a preset. If none is, the caller can skip working out what kind of work an effect is.
    pub fn has_presets(&self) -> bool {
        self.has_presets
    }

    /// Whether any rule is a literal or a compound. If none is, the caller can skip working out a command's canonical
    /// form and outline.
    pub fn has_whole_commands(&self) -> bool {
        self.has_whole_commands
    }

    /// Every allowance whose subject covers one simple command, the most specific first. For a command as it was typed,
    /// use [`match_line`](Self::match_line): here `&&` is a word like any other.
    ///
    /// The caller goes on to check each one's [scope](Scope::contains), and what its `:*` stands for.
    pub fn command_allowances<'w, 'a: 'w>(
        &self,
        environment: &Environment<'_>,
        words: impl IntoIterator<Item = &'w Arg<'a>, IntoIter: Clone>,
        paths: &impl PathFacts,
        now: Timestamp,
    ) -> SmallVec<[RuleMatch<'_>; 4]> {
        if self.allowances.is_empty() {
            return SmallVec::new();
        }
        let words = words.into_iter();
        let filed = self.filed(&self.allowances, keys::of_words(environment, words.clone()), now);
        ranked(filed.filter_map(|(_, rule)| {
            let Subject::Command(pattern) = &rule.subject else { return None };
            Some(RuleMatch { rule, pinned: pattern.covers(environment, words.clone(), paths)?, is_certain: true })
        }))
    }

    /// Every allowance for a request at `path`, the most specific first.
    ///
    /// `path` is what a file tool works on, and for anything else the folder that it runs in.
    pub fn allowances(&self, request: RuleQuery<'_>, path: &Path, now: Timestamp) -> SmallVec<[RuleMatch<'_>; 4]> {
        if self.allowances.is_empty() {
            return SmallVec::new();
        }
        let filed = self.filed(&self.allowances, keys::of_allowances(request, path), now);
        ranked(filed.filter(|(_, rule)| rule.scope.contains(path)).filter_map(|(_, rule)| rule.matches(request)))
    }

    /// The most specific of the [allowances](Self::allowances).
    pub fn allowance(&self, request: RuleQuery<'_>, path: &Path, now: Timestamp) -> Option<RuleMatch<'_>> {
        self.allowances(request, path, now).first().copied()
    }

    /// The strongest restriction on a request at `path`, which may be unknown.
    ///
    /// For a path that was reached through links, ask about each of its [names](pathscope::Resolution::names).
    pub fn restriction(&self, request: RuleQuery<'_>, path: Option<&Path>, now: Timestamp) -> Option<RuleMatch<'_>> {
        match request {
            _ if !self.has_restrictions() => None,
            RuleQuery::Command(command) => self.command_restriction(command, &command.meaning(), path, now),
            _ => self.strongest(keys::of_restrictions(request, path), path, now, |rule| rule.matches(request)),
        }
    }

    /// Like [`restriction`](Self::restriction), for a caller that has already worked out the command's `meaning`.
    pub fn command_restriction(
        &self,
        command: &Invocation<'_>,
        meaning: &Meaning<'_>,
        path: Option<&Path>,
        now: Timestamp,
    ) -> Option<RuleMatch<'_>> {
        let folder = path.and_then(Path::to_str);
        let keys = commands::keys(command, meaning, folder, &self.restrictions);
        self.strongest(keys, path, now, |rule| rule.restricts(Candidate::new(command, meaning, folder)))
    }

    /// The strongest restriction that is a literal or a compound, and occurs anywhere in a command.
    ///
    /// For a rule, `occurrences` gives each place where it occurs: how certain the match is, and the folder that it
    /// runs in if that is known.
    pub fn sequence_restriction(
        &self,
        now: Timestamp,
        occurrences: impl Fn(&Sequence) -> Vec<(subjects::MatchCertainty, Option<PathBuf>)>,
    ) -> Option<RuleMatch<'_>> {
        let holding = self.sequences.iter().filter(|(number, _)| self.rules[*number].holds_at(now));
        let found = holding.filter_map(|(number, sequence)| {
            let in_scope =
                |(found, path): (_, Option<PathBuf>)| self.scope_match(*number, path.as_deref()).min(Some(found));
            let surest = occurrences(sequence).into_iter().filter_map(in_scope).max()?;
            Some(RuleMatch {
                rule: &self.rules[*number],
                pinned: usize::MAX,
                is_certain: surest == subjects::MatchCertainty::Certain,
            })
        });
        found.max()
    }

    /// The restrictions on a file tool whose scope lies strictly below `folder`. A recursive use such as `grep -r` may
    /// reach them.
    pub fn restrictions_below(&self, tool: &Tool, folder: &Path, now: Timestamp) -> SmallVec<[RuleMatch<'_>; 4]> {
        let filed = self.filed(&self.restrictions, [keys::below(folder)], now);
        let below =
            filed.filter(|&(number, _)| self.places(number).any(|place| is_below(LetterCase::NATIVE, place, folder)));
        ranked(below.filter_map(|(_, rule)| rule.matches(RuleQuery::Tool(tool))))
    }

    /// The deepest scope strictly below `folder` in which the request is already allowed.
    ///
    /// A grant for `folder` would widen that one, which a prompt should point out.
    pub fn escalation(&self, request: RuleQuery<'_>, folder: &Path, now: Timestamp) -> Option<&Path> {
        let keys = keys::of_allowances(request, folder).into_iter().chain([keys::below(folder)]);
        let narrower = self.filed(&self.allowances, keys, now).filter_map(|(_, rule)| {
            rule.scope
                .path()
                .filter(|scope| is_below(LetterCase::Exact, scope, folder) && rule.matches(request).is_some())
        });
        narrower.max_by_key(|scope| (scope.components().count(), *scope))
    }

    /// Whether a link has changed, so that the folder of some restriction now leads elsewhere.
    pub(crate) fn has_moved(&self) -> bool {
        self.targets.iter().any(|(&number, target)| self.rules[number].scope.target() != *target)
    }

    fn index(&mut self, number: usize) {
        let rule = &self.rules[number];
        self.has_presets |= matches!(rule.subject, Subject::Preset(_));
        self.has_whole_commands |= matches!(rule.subject, Subject::Literal(_) | Subject::Compound(_));
        if rule.effect != RuleAction::Allow {
            self.sequences.extend(Sequence::of(&rule.subject).map(|sequence| (number, sequence)));
        }
        let table = if rule.effect == RuleAction::Allow { &mut self.allowances } else { &mut self.restrictions };
        let target = match (rule.effect, &rule.scope) {
            (RuleAction::Ask | RuleAction::Deny, Scope::Folder(_)) => {
                self.targets.entry(number).or_insert(rule.scope.target())
            }
            _ => &None,
        };
        keys::file(rule, number, target.as_ref().map(ResolvedPath::as_path), table);
    }

    fn strongest<'s>(
        &'s self,
        keys: keys::Keys,
        path: Option<&Path>,
        now: Timestamp,
        matches: impl Fn(&'s Rule) -> Option<RuleMatch<'s>>,
    ) -> Option<RuleMatch<'s>> {
        let found = self.filed(&self.restrictions, keys, now).filter_map(|(number, rule)| {
            let is_in_scope = self.scope_match(number, path)? == subjects::MatchCertainty::Certain;
            let found = matches(rule)?;
            Some(RuleMatch { is_certain: found.is_certain && is_in_scope, ..found })
        });
        found.max()
    }

    /// Whether the restriction with this number holds at `path`, which may be unknown.
    fn scope_match(&self, number: usize, path: Option<&Path>) -> Option<subjects::MatchCertainty> {
        let holds_at = |path| self.places(number).any(|place| LetterCase::NATIVE.relative(place, path).is_some());
        match path {
            _ if self.rules[number].binds_whole_run() => Some(subjects::MatchCertainty::Certain),
            Some(path) => holds_at(path).then_some(subjects::MatchCertainty::Certain),
            None => Some(subjects::MatchCertainty::Possible),
        }
    }

    /// The unexpired rules under `keys`, with their numbers.
    fn filed<'s>(
        &'s self,
        table: &'s Table,
        keys: impl IntoIterator<Item = Key>,
        now: Timestamp,
    ) -> impl Iterator<Item = (usize, &'s Rule)> {
        let numbers = keys.into_iter().flat_map(|key| table.get(key));
        numbers.map(|number| (number, &self.rules[number])).filter(move |(_, rule)| rule.holds_at(now))
    }

    /// A restriction's folder by name and by target.
    fn places(&self, number: usize) -> impl Iterator<Item = &Path> {
        let target = self.targets.get(&number).and_then(Option::as_ref);
        self.rules[number].scope.path().into_iter().chain(target.map(ResolvedPath::as_path))
    }
}

impl From<Vec<Rule>> for RuleSet {
    fn from(rules: Vec<Rule>) -> Self {
        let mut set = Self { rules, ..Self::default() };
        set.allowances.reserve(set.iter().filter(|rule| rule.effect == RuleAction::Allow).count());
        (0..set.rules.len()).for_each(|number| set.index(number));
        set
    }
}

impl FromIterator<Rule> for RuleSet {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        Vec::from_iter(rules).into()
    }
}

impl<'a> IntoIterator for &'a RuleSet {
    type Item = &'a Rule;
    type IntoIter = std::slice::Iter<'a, Rule>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

fn ranked<'a>(matches: impl Iterator<Item = RuleMatch<'a>>) -> SmallVec<[RuleMatch<'a>; 4]> {
    let mut matches: SmallVec<[RuleMatch<'a>; 4]> = matches.collect();
    matches.sort_unstable_by(|a, b| b.cmp(a));
    matches.dedup_by(|a, b| std::ptr::eq(a.rule, b.rule));
    matches
}

fn is_below(case: LetterCase, path: &Path, folder: &Path) -> bool {
    case.relative(folder, path).is_some_and(|rest| !rest.as_os_str().is_empty())
}
