//! A record of how commands are joined and redirected. Rules such as `curl :* | sh` and `make > log` are matched
//! against it.

use std::ops::Range;

use programs::Arg;
use shellwords::{Command, List, Pipeline, Redirect};

use crate::chain::is_plain_chain;
use crate::literal::spelling;
use crate::redirection::Redirection;
use crate::{CommandPattern, Compound, Invocation, Operator, PathFacts};

/// The commands that a walk went through, in order, each followed by those inside it.
///
/// `hallpass-effects` fills it in while it walks the syntax tree. It refers to that crate's steps by their index.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub(crate) commands: Vec<Outlined>,
    /// The innermost command that is still being walked.
    open: Option<usize>,
}

/// One simple or compound command. A command that is walked twice, as in a loop, has two of these.
#[derive(Clone, Debug)]
pub(crate) struct Outlined {
    pub(crate) spelling: String,
    /// Its steps, with those of the commands inside it.
    pub(crate) steps: Range<usize>,
    pub(crate) parent: Option<usize>,
    /// The commands on the other side of the operator before it.
    pub(crate) follows: Option<(Range<usize>, Operator)>,
    pub(crate) redirections: Vec<Redirection>,
    pub(crate) manner: Manner,
    is_in_plain_chain: bool,
}

/// What the shell's syntax adds to a pipeline: `&`, `!` and `time`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Manner {
    is_background: bool,
    is_negated: bool,
    is_timed: bool,
}

/// A whole command that is one line of plain words and [operators](Operator), perhaps inside one `sh -c`.
///
/// It has no expansion other than the home folder, and no redirection other than of unread output to `/dev/null`.
#[derive(Clone, Debug)]
pub struct PlainChain<'a> {
    /// Whether it stands inside `sh -c`.
    pub is_wrapped: bool,
    /// The commands, in order.
    pub stages: Vec<&'a Invocation<'a>>,
    /// The operators between them.
    pub operators: Vec<Operator>,
}

impl Outline {
    /// The index that the next command will have.
    pub fn next_index(&self) -> usize {
        self.commands.len()
    }

    /// Starts `command`, which was parsed from `source`. Its first step will have the index `step`.
    pub fn open(&mut self, command: &Command<'_>, source: &str, step: usize) {
        let parent = self.open.replace(self.commands.len());
        self.commands.push(Outlined {
            spelling: spelling(command, source),
            steps: step..step,
            parent,
            follows: None,
            redirections: Vec::new(),
            manner: Manner::default(),
            is_in_plain_chain: false,
        });
    }

    /// Adds a redirection to the open command. `target` is the file that its word expands to, if it has one.
    pub fn redirect(&mut self, redirect: &Redirect<'_>, source: &str, target: Option<Arg<'static>>) {
        if let Some(open) = self.open {
            self.commands[open].redirections.extend(Redirection::read(redirect, source, target));
        }
    }

    /// Ends the open command, before the step with the index `step`.
    pub fn close(&mut self, step: usize) {
        if let Some(open) = self.open {
            self.commands[open].steps.end = step;
            self.open = self.commands[open].parent;
        }
    }

    /// Notes that `operator` stands between the commands `before` and those that were walked since.
    pub fn join(&mut self, before: &Range<usize>, operator: Operator) {
        for command in self.outermost_from(before.end).filter(|_| !before.is_empty()) {
            command.follows.get_or_insert_with(|| (before.clone(), operator));
        }
    }

    /// Notes that the commands from `first` on are those of `pipeline`.
    pub fn end_pipeline(&mut self, first: usize, pipeline: &Pipeline<'_>, is_background: bool) {
        self.outermost_from(first).for_each(|command| command.manner = Manner::of(pipeline, is_background));
    }

    /// Notes that the commands from `first` on are those of `list`, which was parsed from `source`.
    pub fn end_list(&mut self, first: usize, list: &List<'_>, source: &str) {
        let is_plain = is_plain_chain(list, source);
        self.outermost_from(first).for_each(|command| command.is_in_plain_chain = is_plain);
    }

    /// Forgets the commands from `first` on, which are about to be walked again.
    pub fn rewind(&mut self, first: usize) {
        self.commands.truncate(first);
    }

    /// Returns the whole text as a plain chain, if it is one. `invocation` looks up the command of a step by its index.
    pub fn plain_chain<'a>(&self, invocation: impl Fn(usize) -> Option<&'a Invocation<'a>>) -> Option<PlainChain<'a>> {
        let (first, rest) = self.commands.split_first()?;
        let is_wrapped = first.spelling.starts_with("sh -c ")
            && first.redirections.is_empty()
            && invocation(first.steps.start)?.words().len() == 3;
        let (parent, stages) = if is_wrapped { (Some(0), rest) } else { (None, &self.commands[..]) };
        let mut chain = PlainChain { is_wrapped, stages: Vec::new(), operators: Vec::new() };
        // A stage may start an inner shell, whose commands are not stages.
        for stage in stages.iter().filter(|stage| stage.parent.is_none() || stage.parent == parent) {
            if !stage.is_in_plain_chain || stage.parent != parent || stage.steps.is_empty() {
                return None;
            }
            chain.stages.push(invocation(stage.steps.start)?);
            chain.operators.extend(stage.follows.as_ref().map(|(_, operator)| *operator));
        }
        (first.is_in_plain_chain && chain.stages.len() == chain.operators.len() + 1).then_some(chain)
    }

    /// `command`, and then each command around it.
    pub(crate) fn around(&self, command: usize) -> impl Iterator<Item = &Outlined> {
        std::iter::successors(Some(&self.commands[command]), |inner| Some(&self.commands[inner.parent?]))
    }

    fn outermost_from(&mut self, first: usize) -> impl Iterator<Item = &mut Outlined> {
        let open = self.open;
        self.commands[first..].iter_mut().filter(move |command| command.parent == open)
    }
}

impl Manner {
    pub(crate) fn of(pipeline: &Pipeline<'_>, is_background: bool) -> Self {
        Self { is_background, is_negated: pipeline.negated, is_timed: pipeline.time.is_some() }
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self {
            is_background: self.is_background || other.is_background,
            is_negated: self.is_negated || other.is_negated,
            is_timed: self.is_timed || other.is_timed,
        }
    }

    pub(crate) fn includes(self, other: Self) -> bool {
        self.with(other) == self
    }
}

impl Compound {
    /// If this covers `chain`, returns for each stage how many words its pattern names. See [`CommandPattern::covers`].
    pub fn covers_chain(&self, chain: &PlainChain<'_>, paths: &impl PathFacts) -> Option<Vec<usize>> {
        let is_alike = self.is_wrapped() == chain.is_wrapped
            && self.operators() == chain.operators
            && self.stages().len() == chain.stages.len()
            && self.check_as_grant().is_ok();
        let pinned = |(pattern, stage): (&CommandPattern, &&Invocation<'_>)| {
            pattern.covers(stage.environment(), stage.words(), paths)
        };
        is_alike.then(|| self.stages().iter().zip(&chain.stages).map(pinned).collect())?
    }
}
