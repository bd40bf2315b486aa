//! The result of an analysis.

use pathscope::ResolvedPath;
use programs::{Arg, GrantHints};
use shellwords::Span;
use subjects::{Invocation, Outline};

use crate::{Effect, ExceededLimit, Guess, NameBudget};

/// All that a command would do.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// Its steps, in the order that they start. A command that may run in several folders, or with several values of
    /// a variable, has a step for each.
    pub steps: Vec<Step>,
    /// The limit that was reached, if one was. The list of steps is then incomplete.
    pub exhausted: Option<ExceededLimit>,
    /// How many more file names the caller may look at when it [walks](crate::Traversal::walk) a recursive access.
    pub names: NameBudget,
    /// The home in which its programs find the user's git settings. `None` if the environment or a step, such as `sudo`,
    /// may point them elsewhere, or if it has no recursive access.
    pub settings_home: Option<ResolvedPath>,
    /// How its commands are joined and redirected, if that was [asked for](AnalysisOptions::outlines).
    pub outline: Option<Outline>,
    /// Whether a folder had to be listed, and the [options](AnalysisOptions::lists_folders) forbade it. Steps may then
    /// be missing effects, so they may be used to deny the command but never to allow it.
    pub is_provisional: bool,
}

/// How much an analysis finds out.
#[derive(Clone, Copy, Debug)]
pub struct AnalysisOptions {
    /// Whether it looks at the names in folders, which may take long. If not, each glob stands for its own text, as
    /// it does when nothing matches, and each name that `find` hands on is taken to be harmless.
    pub lists_folders: bool,
    /// Whether it draws the [outline](Analysis::outline), which only rules on chains and literals need.
    pub outlines: bool,
}

/// One command, one use of a file tool, or what the shell itself does for a construct.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Its text. For a command in an inner shell, the word that holds the script.
    pub span: Span,
    /// Its environment and expanded words, if it starts a program or a builtin.
    pub invocation: Option<Invocation<'static>>,
    /// The path as written, such as `/bin/ls`, if it names the program on `PATH`. The invocation then says `ls`.
    pub program_path: Option<Arg<'static>>,
    /// Which of the words a grant has to name in order to cover this step.
    pub form: GrantHints,
    /// The words before globs were expanded, if any were.
    pub unexpanded: Option<Box<Invocation<'static>>>,
    /// The folder that it starts in, if that is known.
    pub start_folder: Option<ResolvedPath>,
    /// The folder that it works in, after options such as `git -C`.
    pub folder: Option<ResolvedPath>,
    /// What it does.
    pub effects: Vec<Effect>,
    /// What it probably does besides. A guess may be a reason to ask, but never to allow or deny.
    pub guesses: Vec<Guess>,
    /// Whether its standard input may hold text that the command itself supplies, as after `echo … |` or `<<E`.
    pub is_fed_text: bool,
    /// The wrapper whose last words are exactly this step's, as `nice make` is for `make`.
    pub outer: Option<OuterStep>,
}

/// The wrapper or runner around a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OuterStep {
    /// Its index among the steps.
    pub step: usize,
    /// How many of its words come before the inner program.
    pub offset: usize,
}
