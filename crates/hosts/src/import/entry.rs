//! One entry of another tool's rules, and what becomes of it.

use std::path::Path;

use grants::{Rule, RuleAction, Scope, Settings};
use pathscope::ResolvedPath;
use programs::Widening;
use subjects::{Capability, CommandPattern, PatternTail, Subject, Tool};

/// An exact command that is longer than this will hardly come again.
const LONGEST_EXACT: usize = 100;

/// Why an entry is not carried over in full.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Omission {
    /// It holds a password, key or token.
    #[error("it holds what looks like a secret")]
    Secret,
    /// It is a piece of a script, or a command that was approved for one occasion.
    #[error("a one-off command or a piece of a script")]
    OneOff,
    /// It would allow more here than it does there.
    #[error("here it would allow more than it does there")]
    Wider,
    /// It has a wildcard that no rule can spell.
    #[error("Hallpass has no such wildcard")]
    Wildcard,
    /// A rule covers only some of what it does.
    #[error("imported as it is spelled, but not for all else that it matches")]
    Partly,
    /// It denies all access to paths by a pattern, which only `blocked_paths` can. This is the pattern to put there.
    #[error("only `blocked_paths` can cover all that it does")]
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

/// What a restriction that is not carried over may limit.
#[derive(Clone, Debug)]
pub(crate) enum Affected {
    Nothing,
    /// The commands that start with this text.
    Commands(String),
    Files,
    Writes,
    Web,
    Mcp,
    Everything,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) effect: RuleAction,
    text: String,
    pub(crate) rules: Vec<Rule>,
    pub(crate) omission: Option<(Omission, Affected)>,
}

/// What the entries of one file are relative to.
pub(crate) struct FileContext<'a> {
    pub(crate) home: &'a ResolvedPath,
    /// The main root, unless the file is for all projects.
    pub(crate) project: Option<&'a ResolvedPath>,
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
        let pattern = pattern.anchored(&place.home.to_string(), &place.project.unwrap_or(place.home).to_string());
        self.rules.push(Rule::new(self.effect, Subject::Command(pattern), place.scope()));
    }

    /// The entry with nothing left out, if the settings already block the paths that it restricts.
    pub(crate) fn unless_blocked(mut self, settings: &Settings) -> Self {
        if let Some((Omission::PathPattern(pattern), _)) = &self.omission
            && settings.protected_paths().entries().any(|it| it.source().is_some() && it.pattern() == pattern)
        {
            self.omission = None;
        }
        self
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
        self.project.map_or(Scope::Global, |root| Scope::Project(root.clone()))
    }
}

impl Affected {
    /// Whether the allowance may cover something within this affected.
    pub(crate) fn meets(&self, allowance: &Rule) -> bool {
        match (self, &allowance.subject) {
            (Self::Commands(start), Subject::Command(pattern)) => {
                // Quotes and the path to the program make no difference to what runs.
                let start = start.replace(['"', '\'', '\\'], "");
                let (program, rest) = start.split_at(start.find(' ').unwrap_or(start.len()));
                let start = [program.rsplit('/').next().unwrap_or(program), rest].concat();
                let words = pattern.words()[1..].iter().map(programs::Arg::start);
                let command = [pattern.program_name()].into_iter().chain(words).collect::<Vec<_>>().join(" ") + " ";
                command.starts_with(&start) || (*pattern.tail() != PatternTail::Exact && start.starts_with(&command))
            }
            (Self::Writes, Subject::Tool(tool)) => Tool::Capability(Capability::WriteTree).covers(tool),
            (Self::Mcp, Subject::Tool(tool)) => tool.mcp_server().is_some(),
            (Self::Files, _) => allowance.is_about_files(),
            (Self::Web, Subject::Tool(Tool::WebFetch | Tool::WebSearch)) | (Self::Everything, _) => true,
            _ => false,
        }
    }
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
