//! One entry of another tool's rules, and what becomes of it.

use std::collections::HashSet;
use std::path::Path;

use grants::{Rule, RuleAction, Scope};
use pathscope::ResolvedPath;
use programs::Widening;
use subjects::{Capability, CommandPattern, PatternTail, Subject, Tool};

use crate::Host;

/// An exact command that is longer than this is unlikely to be run again, so it is not worth a rule.
const LONGEST_EXACT: usize = 100;

/// Why an entry is not carried over in full.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Omission {
    /// It is an ask rule, which stays with this agent.
    #[error("{0} goes on asking about this, and other agents are left as they are")]
    Asks(Host),
    /// It holds a password, key or token.
    #[error("it holds what looks like a secret")]
    Secret,
    /// It is a piece of a script, or a command that was approved for one occasion.
    #[error("it is a one-off command or a piece of a script")]
    OneOff,
    /// It would allow more in Hallpass than it does in the agent, as `Bash(find *)` would.
    #[error("it would allow more in Hallpass than it does in the agent")]
    Wider,
    /// It has a wildcard that Hallpass rules cannot express, as in `Bash(git * --force)`.
    #[error("Hallpass has no such wildcard")]
    Wildcard,
    /// It is imported, but the rule covers only some of what the entry matches.
    #[error("the imported rule covers this exact spelling, but not everything else that the entry matches")]
    Partly,
    /// It denies all access to the paths that match a pattern, such as `**/*.pem`. Only the `blocked_paths` setting can
    /// do that, and this is the pattern to put there.
    #[error("it matches paths by a pattern, which only the `blocked_paths` setting can do")]
    PathPattern(String),
    /// It is about a tool or a parameter that Hallpass leaves to the host.
    #[error("Hallpass leaves that to the agent")]
    Foreign,
    /// It is not understood.
    #[error("it is not understood")]
    Unreadable,
    /// It allows something that this restriction limits, and the restriction is not carried over in full.
    #[error("it is limited by {0}, which is not imported in full")]
    LimitLost(String),
}

/// What a restriction applies to. If the restriction cannot be imported, allow rules for the same things are left out.
#[derive(Clone, Debug)]
pub(crate) enum Affected {
    Nothing,
    /// The commands that start with this text.
    Commands(String),
    Files,
    Writes,
    Web,
    Mcp,
    /// What this rule on a tool matches.
    Tool(Box<Rule>),
    Everything,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) effect: RuleAction,
    pub(crate) text: String,
    pub(crate) rules: Vec<Rule>,
    pub(crate) omission: Option<(Omission, Affected)>,
}

/// What the entries of one file are relative to.
pub(crate) struct FileContext<'a> {
    pub(crate) home: &'a ResolvedPath,
    /// The project's main root, or `None` if the file applies to all projects.
    pub(crate) project: Option<&'a ResolvedPath>,
    /// The folder below that root to which the file is limited, if it is.
    pub(crate) subfolder: Option<&'a Path>,
    /// The folder of the file.
    pub(crate) folder: &'a Path,
}

impl Entry {
    pub(crate) fn new(effect: RuleAction, text: &str) -> Self {
        Self { effect, text: text.to_owned(), rules: Vec::new(), omission: None }
    }

    pub(crate) fn omit(&mut self, why: Omission, affected: Affected) {
        self.omission = Some((why, affected));
    }

    pub(crate) fn add_tools(&mut self, tools: &[Tool], scope: &Scope) {
        self.rules.extend(tools.iter().map(|tool| Rule::new(self.effect, Subject::Tool(tool.clone()), scope.clone())));
    }

    pub(crate) fn add_command(&mut self, pattern: CommandPattern, place: &FileContext<'_>) {
        if self.effect == RuleAction::Allow
            && let Some(why) = unfit_allowance(&pattern, place)
        {
            return self.omit(why, Affected::Nothing);
        }
        let pattern =
            pattern.anchored(&place.home.to_string(), &place.base().unwrap_or(place.home.as_path()).to_string_lossy());
        self.rules.push(Rule::new(self.effect, Subject::Command(pattern), place.scope()));
    }

    /// Clears the omission of a path pattern that the user has already put in `blocked_paths`.
    pub(crate) fn unless_blocked(mut self, blocked: &HashSet<String>) -> Self {
        if let Some((Omission::PathPattern(pattern), _)) = &self.omission
            && blocked.contains(pattern)
        {
            self.omission = None;
        }
        self
    }

    /// What it restricts in its agent, and would not restrict in Hallpass after the import.
    pub(crate) fn lost_limits(&self) -> impl Iterator<Item = Affected> {
        let omitted = self.omission.iter().filter(|_| self.effect != RuleAction::Allow);
        let asks = self.rules.iter().filter(|rule| rule.effect == RuleAction::Ask);
        omitted.map(|(_, affected)| affected.clone()).chain(asks.map(Affected::by))
    }

    /// Its text, without any secret.
    pub(crate) fn shown(&self) -> String {
        if matches!(self.omission, Some((Omission::Secret, _))) || subjects::text_holds_secret(&self.text) {
            let start = self.text.find([' ', '=', ':']).unwrap_or(0);
            return format!("{} …", &self.text[..start]);
        }
        self.text.clone()
    }
}

impl FileContext<'_> {
    pub(crate) fn scope(&self) -> Scope {
        let whole = || self.project.map_or(Scope::Global, |root| Scope::Project(root.clone()));
        self.subfolder.map_or_else(whole, |folder| Scope::Folder(folder.into()))
    }

    /// The folder that relative paths start in, unless the file applies to all projects.
    pub(crate) fn base(&self) -> Option<&Path> {
        self.subfolder.or(self.project.map(ResolvedPath::as_path))
    }
}

impl Affected {
    fn by(restriction: &Rule) -> Self {
        match &restriction.subject {
            Subject::Command(pattern) => Self::Commands(words_of(pattern)),
            Subject::Tool(_) => Self::Tool(Box::new(restriction.clone())),
            whole => Self::Commands(whole.to_string()),
        }
    }

    /// Whether the allow rule may cover any of these things, other than commands, which `Losses` looks up.
    pub(super) fn meets(&self, allowance: &Rule) -> bool {
        match (self, &allowance.subject) {
            (Self::Tool(limit), Subject::Tool(tool)) => {
                let holds =
                    |outer: &Rule, inner: &Rule| inner.scope.path().is_none_or(|path| outer.scope.contains(path));
                let is_related = matches!(&limit.subject, Subject::Tool(own) if own.covers(tool) || tool.covers(own));
                let hosts_differ = limit.host.as_ref().zip(allowance.host.as_ref()).is_some_and(|(a, b)| a != b);
                is_related && !hosts_differ && (holds(limit, allowance) || holds(allowance, limit))
            }
            (Self::Writes, Subject::Tool(tool)) => Tool::Capability(Capability::WriteTree).covers(tool),
            (Self::Mcp, Subject::Tool(tool)) => tool.mcp_server().is_some(),
            (Self::Files, _) => allowance.is_about_files(),
            (Self::Web, Subject::Tool(Tool::WebFetch | Tool::WebSearch)) | (Self::Everything, _) => true,
            _ => false,
        }
    }
}

/// The program's name and the other words, each followed by a space.
pub(super) fn words_of(pattern: &CommandPattern) -> String {
    let words = pattern.words()[1..].iter().map(programs::Arg::start);
    [pattern.program_name()].into_iter().chain(words).collect::<Vec<_>>().join(" ") + " "
}

fn unfit_allowance(pattern: &CommandPattern, place: &FileContext<'_>) -> Option<Omission> {
    if subjects::holds_secret(pattern.environment(), pattern.words()) {
        return Some(Omission::Secret);
    }
    let is_exact = *pattern.tail() == PatternTail::Exact;
    let is_prose = |word: &programs::Arg<'_>| word.start().contains(char::is_whitespace);
    let is_script = || programs::describe(pattern.words()).form.widening == Widening::Never;
    let program = pattern.program();
    let is_relative_to_nothing = place.project.is_none() && program.contains('/') && !program.starts_with(['/', '~']);
    let is_one_off = is_exact && (pattern.to_string().len() > LONGEST_EXACT || is_script());
    (is_relative_to_nothing || is_one_off || pattern.words().iter().any(is_prose)).then_some(Omission::OneOff)
}
