//! Advice for hosts that run commands without a shell where they can. A route never decides a verdict.

mod simple;
mod stage;

use std::fmt;

use shellwords::{AssignedValue, CommandKind, Connector, List, Part, PartKind, RedirectKind, Word};

pub use self::simple::SimpleCompound;
pub use self::stage::Stage;
use self::stage::expanded;
use crate::chain::{Chain, commands_in, has_line_end};
use crate::piece::Piece;
use crate::{Literal, Operator, ProgramFacts, SubjectError};

/// How a whole command can be run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routing {
    /// The folder of a leading `cd FOLDER &&`, with home expanded. The route is that of the rest of the command.
    pub cd_hint: Option<String>,
    /// The route.
    pub route: Route,
}

/// The three ways to deal with a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    /// It is a pipeline of these stages, and needs no shell.
    Direct(Vec<Stage>),
    /// It needs a shell, for this reason.
    Literal(Literal, LiteralReason),
    /// A strict host refuses it.
    Rejected(Rejection),
}

/// The construct for which a command needs a shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LiteralReason {
    /// A program that starts another, such as `xargs`.
    Wrapper,
    /// A command or assignment that acts on the shell itself.
    Builtin,
    /// `&`
    Background,
    /// `( ... )`
    Subshell,
    /// `<( ... )` or `>( ... )`
    ProcessSubstitution,
    /// A redirection.
    Redirection,
    /// `&&`, `||` or `;`. It may be a [`SimpleCompound`].
    Chain,
    /// A loop, condition, group, function, `!` or `time`.
    Keyword,
    /// A variable, glob, brace or quoted substitution.
    Expansion,
    /// A path to a program that leads to no known file.
    UnknownProgram,
}

/// The unquoted construct for which a strict host refuses a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rejection {
    /// `$( ... )`
    Substitution,
    /// `` ` ... ` ``
    Backticks,
    /// A line end.
    Newline,
}

/// What routing needs to know of the machine.
pub trait RouteFacts: ProgramFacts {
    /// The user's home folder.
    fn home(&self) -> &str;

    /// The file that `PATH` finds under a bare name.
    fn look_up(&self, name: &str) -> Option<String>;
}

impl Routing {
    /// Routes `command`.
    ///
    /// # Errors
    /// If it is empty or not valid shell.
    pub fn new(command: &str, facts: &impl RouteFacts) -> Result<Self, SubjectError> {
        let tree = shellwords::parse(command)?;
        if let Some(rejection) = rejection(&tree, command) {
            return Ok(Self { cd_hint: None, route: Route::Rejected(rejection) });
        }
        let Some((folder, start)) = cd_prefix(&tree, command, facts) else {
            return Ok(Self { cd_hint: None, route: route(&tree, command, 0, facts)? });
        };
        let rest = &command[start..];
        Ok(Self { cd_hint: Some(folder), route: route(&shellwords::parse(rest)?, rest, start, facts)? })
    }
}

impl fmt::Display for LiteralReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wrapper => "a program that starts another",
            Self::Builtin => "a shell builtin",
            Self::Background => "a background job",
            Self::Subshell => "a subshell",
            Self::ProcessSubstitution => "a process substitution",
            Self::Redirection => "a redirection",
            Self::Chain => "a chain of commands",
            Self::Keyword => "a shell keyword",
            Self::Expansion => "an expansion",
            Self::UnknownProgram => "a program that was not found",
        })
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Substitution => "`$(...)`",
            Self::Backticks => "backticks",
            Self::Newline => "a line end",
        })
    }
}

/// Routes `tree`, whose `source` begins at byte `offset` of the whole command.
fn route(tree: &List<'_>, source: &str, offset: usize, facts: &impl RouteFacts) -> Result<Route, SubjectError> {
    let stages = pipeline(tree, source).and_then(|commands| {
        let stage = |command| Stage::read(command, source, commands.len() == 1, facts).map(|it| it.shifted(offset));
        commands.iter().copied().map(stage).collect()
    });
    match stages {
        Ok(stages) => Ok(Route::Direct(stages)),
        Err(reason) => Ok(Route::Literal(Literal::from_tree(source, tree)?, reason)),
    }
}

/// The commands of `tree`, if it is one pipeline with no redirection.
fn pipeline<'t, 'a>(tree: &'t List<'a>, source: &str) -> Result<Vec<&'t shellwords::Command<'a>>, LiteralReason> {
    if tree.statements.iter().any(|statement| statement.background) {
        return Err(LiteralReason::Background);
    }
    if commands_in(tree).iter().any(|command| command.pipes_stderr || !command.redirects.is_empty()) {
        return Err(LiteralReason::Redirection);
    }
    let chain = Chain::of(tree, source).ok_or(LiteralReason::Keyword)?;
    let is_pipeline = chain.operators.iter().all(|operator| *operator == Operator::Pipe);
    if is_pipeline { Ok(chain.commands) } else { Err(LiteralReason::Chain) }
}

/// The folder of a leading `cd FOLDER &&`, and where the rest begins.
fn cd_prefix(tree: &List<'_>, source: &str, facts: &impl RouteFacts) -> Option<(String, usize)> {
    let statement = tree.statements.first().filter(|statement| !statement.background)?;
    let ([command], (Connector::And, next)) = (&statement.first.commands[..], statement.rest.first()?) else {
        return None;
    };
    let CommandKind::Simple(simple) = &command.kind else { return None };
    let [cd, folder] = &simple.words[..] else { return None };
    let is_alone = statement.first.span == cd.span.to(folder.span) && command.redirects.is_empty();
    let folder = expanded(Piece::read(folder, source)?, facts)?;
    let is_folder = !folder.is_empty() && !folder.starts_with(['-', '+']);
    (cd.plain() == Some("cd") && is_alone && is_folder).then_some((folder, next.span.start()))
}

fn rejection(tree: &List<'_>, source: &str) -> Option<Rejection> {
    let mut words: Vec<&Word<'_>> = Vec::new();
    for command in commands_in(tree) {
        for redirect in &command.redirects {
            match &redirect.kind {
                RedirectKind::File(_, word) | RedirectKind::HereString(word) => words.push(word),
                RedirectKind::HereDoc(_) => return Some(Rejection::Newline),
            }
        }
        match &command.kind {
            CommandKind::Simple(simple) => {
                words.extend(&simple.words);
                words.extend(simple.assignments.iter().filter_map(scalar));
            }
            CommandKind::For(each) | CommandKind::Select(each) => words.extend(each.words.iter().flatten()),
            CommandKind::Case(case) => words.push(&case.subject),
            _ => {}
        }
    }
    words.sort_unstable_by_key(|word| word.span);
    let ends = std::iter::once(tree.span.start()).chain(words.iter().map(|word| word.span.end()));
    let starts = words.iter().map(|word| word.span.start()).chain([tree.span.end()]);
    let mut gaps = ends.zip(starts).filter_map(|(end, start)| source.get(end..start));
    let has_newline = gaps.any(has_line_end);
    words.iter().flat_map(|word| &word.parts).find_map(rejected_part).or(has_newline.then_some(Rejection::Newline))
}

fn rejected_part(part: &Part<'_>) -> Option<Rejection> {
    match &part.kind {
        PartKind::Command(_) => Some(Rejection::Substitution),
        PartKind::Backticks(_) => Some(Rejection::Backticks),
        PartKind::Literal(text) if text.contains('\r') => Some(Rejection::Newline),
        PartKind::Assignment(assignment) => scalar(assignment)?.parts.iter().find_map(rejected_part),
        _ => None,
    }
}

fn scalar<'t, 'a>(assignment: &'t shellwords::Assignment<'a>) -> Option<&'t Word<'a>> {
    if let AssignedValue::Scalar(word) = &assignment.value { Some(word) } else { None }
}
