//! Matching one rule against one request, and choosing between two matches.

use std::cmp::{Ordering, Reverse};
use std::path::{Path, PathBuf};

use pathscope::{FileKind, FinalLink, ResolvedPath};
use subjects::{
    Candidate, Capability, FileTool, Invocation, Literal, PatternTail, PlainChain, Preset, Subject, Tool, WebHost,
};

use crate::{Rule, RuleAction};

/// What rules are matched against.
#[derive(Debug, Clone, Copy)]
pub enum RuleQuery<'a> {
    /// One simple command, after parsing. For a command as it was typed, use [`match_line`](crate::RuleSet::match_line).
    Command(&'a Invocation<'a>),
    /// A whole command, in its canonical form.
    Literal(&'a Literal),
    /// A whole command that is a plain chain. [`covers_chain`](subjects::Compound::covers_chain) tells what each `:*`
    /// stands for.
    Compound(&'a PlainChain<'a>),
    /// A call of a tool, or the same effect from a program.
    Tool(&'a Tool),
    /// A web tool's request to a host, which may be unknown.
    Web(&'a Tool, Option<&'a WebHost>),
    /// An effect that the caller has found to be of this kind of work.
    Preset(Preset),
}

/// A rule that matches a request.
///
/// Matches are ordered so that the greatest one decides, even across rule sets: the stricter effect wins, then the more
/// certain match, then the more specific rule. The order in which rules were written plays no part.
#[derive(Debug, Clone, Copy)]
pub struct RuleMatch<'a> {
    /// The rule.
    pub rule: &'a Rule,
    /// For a command, how many of its words the rule writes out. The rule's `:*` stands for the rest.
    pub pinned: usize,
    /// False if a restriction only might match, as a word, the folder or the host is unknown.
    pub is_certain: bool,
}

/// How specific a rule is. A greater value means a narrower rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Specificity {
    pinned: usize,
    closedness: u8,
    depth: usize,
}

/// Where `path` leads after following links, or `None` if nothing is there. Pass this function as the
/// [`PathFacts`](subjects::PathFacts) of the real file system.
pub fn on_disk(path: &Path) -> Option<PathBuf> {
    let found = ResolvedPath::root().resolve(path, FinalLink::Follow).ok()?;
    (found.kind() != FileKind::Missing).then(|| found.path().as_path().to_owned())
}

impl RuleMatch<'_> {
    /// What the match calls for: the rule's effect, or a question if it is not certain.
    pub fn effect(&self) -> RuleAction {
        if self.is_certain { self.rule.effect } else { RuleAction::Ask }
    }

    /// A rule with more words is more specific. On a tie, one without `:*` wins, and then the one with the deeper
    /// scope.
    fn specificity(&self) -> Specificity {
        let closedness = match &self.rule.subject {
            Subject::Command(pattern) => match pattern.tail() {
                PatternTail::Any => 0,
                PatternTail::Under { more, .. } => 2 - u8::from(*more),
                PatternTail::Exact => 3,
            },
            Subject::Compound(_) | Subject::Preset(_) | Subject::Tool(Tool::McpServer(_)) => 0,
            Subject::Tool(Tool::Capability(family)) => u8::from(*family == Capability::Write),
            Subject::Literal(_) | Subject::Tool(_) => 3,
        };
        Specificity { pinned: self.pinned, closedness, depth: self.rule.scope.depth() }
    }
}

impl Ord for RuleMatch<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let weight = |it: &Self| (it.effect(), it.is_certain, it.rule.effect, it.specificity());
        let wording = |it: &Self| {
            let Rule { subject, host, scope, reason, expires, source, .. } = it.rule;
            (Reverse((subject.to_string(), host, scope)), reason, expires.is_none(), expires, Reverse(source))
        };
        weight(self).cmp(&weight(other)).then_with(|| wording(self).cmp(&wording(other)))
    }
}

impl PartialOrd for RuleMatch<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for RuleMatch<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for RuleMatch<'_> {}

impl Rule {
    /// Whether the rule's subject matches a request that is fully known. An allow rule must match exactly, while a
    /// restriction also matches other spellings.
    ///
    /// Scope and expiry are ignored, so that an audit can check an old request against a rule that has since expired.
    pub fn matches(&self, request: RuleQuery<'_>) -> Option<RuleMatch<'_>> {
        let (pinned, is_certain) = match (self.effect, request) {
            (RuleAction::Allow, _) => (self.narrowly(request)?, true),
            (_, RuleQuery::Command(command)) => {
                return self.restricts(Candidate::new(command, &command.meaning(), None));
            }
            _ => self.broadly(request)?,
        };
        Some(RuleMatch { rule: self, pinned, is_certain })
    }

    pub(crate) fn restricts(&self, command: Candidate<'_>) -> Option<RuleMatch<'_>> {
        let Subject::Command(pattern) = &self.subject else { return None };
        let is_certain = pattern.restricts(command)? == subjects::MatchCertainty::Certain;
        Some(RuleMatch { rule: self, pinned: pattern.words().len(), is_certain })
    }

    fn narrowly(&self, request: RuleQuery<'_>) -> Option<usize> {
        match (&self.subject, request, &self.host) {
            (Subject::Command(pattern), RuleQuery::Command(command), None) => {
                pattern.covers(command.environment(), command.words(), &on_disk)
            }
            (Subject::Compound(own), RuleQuery::Compound(chain), None) => {
                Some(own.covers_chain(chain, &on_disk)?.iter().sum())
            }
            (Subject::Preset(own), RuleQuery::Preset(preset), None) => (*own == preset).then_some(0),
            (Subject::Literal(own), RuleQuery::Literal(literal), None) => (own == literal).then_some(usize::MAX),
            (Subject::Tool(own), RuleQuery::Tool(tool) | RuleQuery::Web(tool, _), None) => {
                own.covers(tool).then_some(0)
            }
            (Subject::Tool(own), RuleQuery::Web(tool, Some(host)), Some(own_host)) => {
                (own == tool && own_host == host).then_some(1)
            }
            _ => None,
        }
    }

    fn broadly(&self, request: RuleQuery<'_>) -> Option<(usize, bool)> {
        match (&self.subject, request, &self.host) {
            (Subject::Tool(own), RuleQuery::Tool(tool) | RuleQuery::Web(tool, _), None) => {
                reaches(own, tool).then_some((0, true))
            }
            (Subject::Tool(own), RuleQuery::Web(tool, Some(host)), Some(own_host)) => {
                let is_within = domains(host).any(|domain| domain == own_host.name())
                    && own_host.port().is_none_or(|port| Some(port) == host.port());
                (own == tool && is_within).then(|| (domains(own_host).count(), true))
            }
            (Subject::Tool(own), RuleQuery::Tool(tool) | RuleQuery::Web(tool, None), Some(_)) => {
                (own == tool).then_some((0, false))
            }
            _ => Some((self.narrowly(request)?, true)),
        }
    }
}

/// The host's name, then that of each domain above it.
pub(crate) fn domains(host: &WebHost) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(host.name()), |name| Some(name.split_once('.')?.1))
}

/// Whether a restriction on the tool `own` also holds for `tool`. One on `write` covers `delete`, for example, so that
/// a related tool is no way around it.
fn reaches(own: &Tool, tool: &Tool) -> bool {
    use FileTool::{Delete, Mkdir, Move, Read, ReadImage, Search};
    match (own, tool) {
        (Tool::Capability(Capability::Write | Capability::WriteTree), Tool::File(Mkdir | Delete | Move))
        | (Tool::Capability(Capability::Read), Tool::File(ReadImage))
        | (Tool::File(Read), Tool::File(ReadImage | Search)) => true,
        _ => own.covers_in_any_spelling(tool),
    }
}
