//! The result of an analysis.

use pathscope::ResolvedPath;
use programs::{Arg, GrantHints};
use shellwords::Span;
use subjects::{Invocation, Outline};

use crate::{Effect, ExceededLimit, NameBudget};

/// All that a command would do.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// Its steps, in the order that they start. A command that may run in several folders, or with several values of
    /// a variable, has a step for each.
    pub steps: Vec<Step>,
    /// The budget that ran out, if one did. The steps are then only the first few.
    pub exhausted: Option<ExceededLimit>,
    /// What is left for the [visits](crate::Traversal::walk) of its recursive effects.
    pub names: NameBudget,
    /// How its commands are joined and redirected, if that was [asked for](AnalysisOptions::outlines).
    pub outline: Option<Outline>,
    /// Whether a folder had to be listed, and [was not](AnalysisOptions::lists_folders). The steps are then good for finding
    /// what speaks against the command, and must not be used to allow it.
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
    /// The path by which the program was called, if that led to the one on `PATH` and became a bare name.
    pub program_path: Option<Arg<'static>>,
    /// What a grant has to spell of those words.
    pub form: GrantHints,
    /// The words before globs were expanded, if any were.
    pub unexpanded: Option<Box<Invocation<'static>>>,
    /// The folder that it starts in, if that is known.
    pub start_folder: Option<ResolvedPath>,
    /// The folder that it works in, after options such as `git -C`.
    pub folder: Option<ResolvedPath>,
    /// What it does.
    pub effects: Vec<Effect>,
    /// The step whose last words are exactly this one's.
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
