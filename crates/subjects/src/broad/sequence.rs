//! Matching for deny and ask rules that are a chain or a literal, wherever they stand in a command.

use programs::Arg;
use programs::spelling::last_component;
use shellwords::{Command, CommandKind, List, Redirect, RedirectKind};

use super::values::same_file;
use super::{CERTAIN, MatchCertainty, POSSIBLE};
use crate::literal::spelling;
use crate::outline::{Manner, Outlined};
use crate::piece::Piece;
use crate::redirection::{Flow, Redirection};
use crate::{CommandPattern, Operator, Outline, Subject};

/// A chain or a literal, taken apart into the commands that must follow each other for it to match.
#[derive(Clone, Debug)]
pub struct Sequence(Vec<Part>);

/// What the caller knows of the steps that an [`Outline`] refers to.
pub trait StepFacts {
    /// How many steps there are.
    fn count(&self) -> usize;

    /// Whether `pattern`, as a deny or ask rule, is about the step with this index.
    fn is_restricted_by(&self, step: usize, pattern: &CommandPattern) -> Option<MatchCertainty>;

    /// The last component of the step's program.
    fn program_name(&self, step: usize) -> Option<&str>;

    /// The absolute folder that the step starts in.
    fn folder(&self, step: usize) -> Option<&str>;
}

/// One command of a [`Sequence`].
#[derive(Clone, Debug, Default)]
struct Part {
    /// What joins it to the part before. The first has none.
    operator: Option<Operator>,
    /// Its words, if they are all known.
    pattern: Option<CommandPattern>,
    /// Its text. A command such as `rm $file`, or a loop, can be recognised by nothing else.
    spelling: Option<String>,
    redirections: Vec<Redirection>,
    manner: Manner,
}

impl Sequence {
    /// The sequence of `subject`, if that is a literal or a compound.
    pub fn of(subject: &Subject) -> Option<Self> {
        match subject {
            Subject::Compound(compound) => {
                let operators = [None].into_iter().chain(compound.operators().iter().copied().map(Some));
                let part = |(stage, operator): (&CommandPattern, _)| Part {
                    operator,
                    pattern: Some(stage.clone()),
                    ..Part::default()
                };
                Some(Self(compound.stages().iter().zip(operators).map(part).collect()))
            }
            Subject::Literal(literal) => {
                let mut sequence = Self(Vec::new());
                sequence.add_list(&shellwords::parse(literal.as_str()).ok()?, literal.as_str(), &Part::default());
                Some(sequence)
            }
            Subject::Command(_) | Subject::Tool(_) | Subject::Preset(_) => None,
        }
    }

    /// Finds each occurrence in `outline`. Returns how sure the match is, and the first step of its last command, if
    /// that has one.
    pub fn occurrences(&self, outline: &Outline, steps: &impl StepFacts) -> Vec<(MatchCertainty, Option<usize>)> {
        // For each command, how sure it is that the parts so far end there.
        let mut ends: Vec<Option<MatchCertainty>> = Vec::new();
        for part in &self.0 {
            let earlier = std::mem::replace(&mut ends, part.matches(outline, steps));
            if let Some(operator) = part.operator {
                let follows_on = |command: &Outlined| {
                    let (before, given) = command.follows.clone()?;
                    earlier[before].iter().copied().max()?.min(same_operator(operator, given))
                };
                require(&mut ends, inherited(outline, follows_on));
            }
            if ends.iter().all(Option::is_none) {
                return Vec::new();
            }
        }
        let occurrence =
            |(end, command): (Option<MatchCertainty>, &Outlined)| Some((end?, command.steps.clone().next()));
        ends.into_iter().zip(&outline.commands).filter_map(occurrence).collect()
    }

    /// `outer` holds what the commands of `list` get from the group around them.
    fn add_list(&mut self, list: &List<'_>, source: &str, outer: &Part) {
        let mut operator = outer.operator;
        for statement in &list.statements {
            let connectors = [None].into_iter().chain(statement.rest.iter().map(|(connector, _)| Some(connector)));
            for (connector, pipeline) in connectors.zip(statement.pipelines()) {
                operator = connector.map(|connector| Operator::from(*connector)).or(operator);
                let manner = outer.manner.with(Manner::of(pipeline, statement.background));
                for command in &pipeline.commands {
                    self.add_command(command, source, Part { operator, manner, ..outer.clone() });
                    operator = Some(Operator::Pipe);
                }
            }
            operator = Some(Operator::Then);
        }
    }

    fn add_command(&mut self, command: &Command<'_>, source: &str, mut part: Part) {
        let read = |redirect| Redirection::read(redirect, source, target_of(redirect, source));
        part.redirections.extend(command.redirects.iter().flat_map(read));
        match &command.kind {
            CommandKind::Subshell(list) | CommandKind::Group(list) => return self.add_list(list, source, &part),
            CommandKind::Simple(simple) => {
                part.pattern = CommandPattern::from_simple(simple, source).and_then(Result::ok);
            }
            _ => {}
        }
        let operator = part.operator.filter(|_| !self.0.is_empty());
        self.0.push(Part { operator, spelling: Some(spelling(command, source)), ..part });
    }
}

impl Part {
    /// How sure it is, for each command of `outline`, that it is this one.
    fn matches(&self, outline: &Outline, steps: &impl StepFacts) -> Vec<Option<MatchCertainty>> {
        let runs: Vec<_> =
            (0..steps.count()).map(|step| steps.is_restricted_by(step, self.pattern.as_ref()?)).collect();
        let itself = |(index, command): (usize, &Outlined)| {
            let by_words = runs[command.steps.clone()].iter().copied().max().flatten();
            let manner = || outline.around(index).fold(Manner::default(), |all, command| all.with(command.manner));
            by_words
                .max(CERTAIN.filter(|_| self.is_spelled_by(command, steps)))
                .filter(|_| manner().includes(self.manner))
        };
        let mut found: Vec<_> = outline.commands.iter().enumerate().map(itself).collect();
        for wanted in &self.redirections {
            let made = inherited(outline, |command| {
                let folder = command.steps.clone().next().and_then(|step| steps.folder(step));
                command.redirections.iter().map(|given| same_redirection(wanted, given, folder)).max()?
            });
            require(&mut found, made);
        }
        found
    }

    /// Whether `command` has the same text, by itself or behind a wrapper.
    fn is_spelled_by(&self, command: &Outlined, steps: &impl StepFacts) -> bool {
        let Some(own) = self.spelling.as_deref() else { return false };
        let program = own.split(' ').next().map(last_component);
        let starts_it = || command.steps.clone().any(|step| steps.program_name(step) == program);
        command
            .spelling
            .strip_suffix(own)
            .is_some_and(|before| before.is_empty() || (before.ends_with(' ') && starts_it()))
    }
}

/// For each command, the strongest match that `own` gives for it or for a command around it. In `{ make; } > log`,
/// `make` inherits the redirection.
fn inherited(outline: &Outline, own: impl Fn(&Outlined) -> Option<MatchCertainty>) -> Vec<Option<MatchCertainty>> {
    let mut found: Vec<Option<MatchCertainty>> = Vec::with_capacity(outline.commands.len());
    for command in &outline.commands {
        found.push(own(command).max(command.parent.and_then(|parent| found[parent])));
    }
    found
}

/// Makes each of `found` no surer than its `condition`.
fn require(found: &mut [Option<MatchCertainty>], conditions: Vec<Option<MatchCertainty>>) {
    found.iter_mut().zip(conditions).for_each(|(found, condition)| *found = condition.min(*found));
}

/// `a; b` may do the same as `a && b` or `a || b`, depending on whether `a` succeeds, so those are a possible match.
fn same_operator(wanted: Operator, given: Operator) -> Option<MatchCertainty> {
    use Operator::{And, Or, Then};
    match (wanted, given) {
        (Then, And | Or) | (And | Or, Then) => POSSIBLE,
        _ => CERTAIN.filter(|_| wanted == given),
    }
}

fn same_redirection(wanted: &Redirection, given: &Redirection, folder: Option<&str>) -> Option<MatchCertainty> {
    let flow = match (wanted.flow, given.flow) {
        _ if wanted.descriptor != given.descriptor => None,
        (Flow::Write, Flow::Append) | (Flow::Append, Flow::Write) => POSSIBLE,
        (wanted, given) => CERTAIN.filter(|_| wanted == given),
    };
    let target = match (&wanted.target, &given.target) {
        _ if wanted.spelling == given.spelling => CERTAIN,
        (Some(wanted), Some(given)) => same_file(wanted.start(), given, folder),
        _ => None,
    };
    flow.min(target)
}

/// The file that a rule's redirection names, unless it has an expansion other than `~` or a glob.
fn target_of(redirect: &Redirect<'_>, source: &str) -> Option<Arg<'static>> {
    let RedirectKind::File(_, word) = &redirect.kind else { return None };
    Piece::read(word, source).map(|piece| Arg::exact(piece.text))
}
