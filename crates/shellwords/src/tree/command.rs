//! Lists, pipelines and commands.

use std::borrow::Cow;

use crate::{Condition, Redirect, Span, Word};

/// Statements separated by `;`, `&` or newlines: a whole script, or the body of a construct.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List<'a> {
    /// The statements, in order. A script, a substitution or a `case` arm may have none.
    pub statements: Vec<Statement<'a>>,
    /// From the first statement to the last.
    pub span: Span,
}

/// Pipelines joined by `&&` and `||`, which bind equally and from the left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement<'a> {
    /// The pipeline that always runs.
    pub first: Pipeline<'a>,
    /// Each further pipeline, with the operator before it.
    pub rest: Vec<(Connector, Pipeline<'a>)>,
    /// Whether `&` ends the statement.
    pub background: bool,
    /// The pipelines, without the separator after them.
    pub span: Span,
}

impl<'a> Statement<'a> {
    /// Every pipeline, in order.
    pub fn pipelines(&self) -> impl Iterator<Item = &Pipeline<'a>> {
        std::iter::once(&self.first).chain(self.rest.iter().map(|(_, pipeline)| pipeline))
    }
}

/// The operator between two pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connector {
    /// `&&`
    And,
    /// `||`
    Or,
}

/// Commands joined by `|` or `|&`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline<'a> {
    /// The stages. There are none only after a lone `!` or `time`.
    pub commands: Vec<Command<'a>>,
    /// Whether an odd number of `!` precede the pipeline.
    pub negated: bool,
    /// The `time` keyword, if it precedes the pipeline.
    pub time: Option<TimeKeyword>,
    /// The stages, with any `!` and `time`.
    pub span: Span,
}

/// The form of the `time` keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimeKeyword {
    /// `time`
    Default,
    /// `time -p`
    Posix,
}

/// One stage of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command<'a> {
    /// What runs.
    pub kind: CommandKind<'a>,
    /// Its redirections, in order, wherever they stood among its words.
    pub redirects: Vec<Redirect<'a>>,
    /// Whether `|&` follows, which adds `2>&1` after the other redirections.
    pub pipes_stderr: bool,
    /// The command and its redirections, without the bodies of its here-documents.
    pub span: Span,
}

/// The kinds of command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CommandKind<'a> {
    /// `A=b program argument`
    Simple(Simple<'a>),
    /// `( list )`
    Subshell(List<'a>),
    /// `{ list; }`
    Group(List<'a>),
    /// `if list; then list; elif list; then list; else list; fi`
    If(Box<If<'a>>),
    /// `while list; do list; done`
    While(Box<Branch<'a>>),
    /// `until list; do list; done`
    Until(Box<Branch<'a>>),
    /// `for name in words; do list; done`
    For(Box<For<'a>>),
    /// `select name in words; do list; done`
    Select(Box<For<'a>>),
    /// `for ((init; test; step)); do list; done`
    ArithmeticFor(Box<ArithmeticFor<'a>>),
    /// `case word in pattern) list;; esac`
    Case(Box<CaseCommand<'a>>),
    /// `[[ condition ]]`
    Test(Box<Condition<'a>>),
    /// `(( expression ))`, as text and expansions.
    Arithmetic(Word<'a>),
    /// `name() command` or `function name command`
    Function(Box<Function<'a>>),
    /// `coproc name command`
    Coproc(Box<Coproc<'a>>),
}

/// Assignments, then words. Both are empty where a command has only redirections.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Simple<'a> {
    /// The assignments before the first word.
    pub assignments: Vec<Assignment<'a>>,
    /// The program and its arguments. See [`Word::assignment`] for those of `export` and its kin.
    pub words: Vec<Word<'a>>,
}

/// `name=value`, `name+=value`, `name[subscript]=value` or `name=(elements)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment<'a> {
    /// The variable.
    pub name: Cow<'a, str>,
    /// What stands in brackets after the name.
    pub subscript: Option<Word<'a>>,
    /// Whether the operator is `+=`.
    pub append: bool,
    /// What is assigned.
    pub value: AssignedValue<'a>,
    /// From the name to the end of the value.
    pub span: Span,
}

/// The right side of an [`Assignment`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AssignedValue<'a> {
    /// One word, which has no parts in `name=`.
    Scalar(Word<'a>),
    /// `(elements)`
    Array(Vec<ArrayElement<'a>>),
}

/// `value` or `[subscript]=value` in an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArrayElement<'a> {
    /// What stands in brackets.
    pub subscript: Option<Word<'a>>,
    /// Whether the operator after the subscript is `+=`.
    pub append: bool,
    /// The element itself.
    pub value: Word<'a>,
    /// The subscript and the value.
    pub span: Span,
}

/// An `if` command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct If<'a> {
    /// The `if` branch, then each `elif`.
    pub branches: Vec<Branch<'a>>,
    /// The `else` body.
    pub otherwise: Option<List<'a>>,
}

/// A body that runs depending on a condition: a branch of `if`, or a `while` or `until` loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch<'a> {
    /// The commands whose status decides.
    pub condition: List<'a>,
    /// The commands after `then` or `do`.
    pub body: List<'a>,
}

/// A `for` or `select` loop over words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct For<'a> {
    /// The loop variable. Bash never expands it, and checks that it is a name only when it runs.
    pub variable: Word<'a>,
    /// The words after `in`. Without `in`, the loop is over `"$@"`.
    pub words: Option<Vec<Word<'a>>>,
    /// The commands after `do`.
    pub body: List<'a>,
}

/// A C-style `for` loop. Each expression is text and expansions, and may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArithmeticFor<'a> {
    /// Evaluated once.
    pub init: Word<'a>,
    /// Evaluated before each round.
    pub test: Word<'a>,
    /// Evaluated after each round.
    pub step: Word<'a>,
    /// The commands after `do`.
    pub body: List<'a>,
}

/// A `case` command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseCommand<'a> {
    /// The word to match.
    pub subject: Word<'a>,
    /// The arms, in order.
    pub arms: Vec<CaseArm<'a>>,
}

/// `pattern | pattern) list ;;`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseArm<'a> {
    /// At least one pattern.
    pub patterns: Vec<Word<'a>>,
    /// What runs on a match.
    pub body: List<'a>,
    /// What happens after the body.
    pub terminator: CaseTerminator,
    /// From the patterns to the terminator.
    pub span: Span,
}

/// The end of a [`CaseArm`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaseTerminator {
    /// `;;`, or nothing before `esac`: the command ends.
    Break,
    /// `;&`: the next body runs too.
    FallThrough,
    /// `;;&`: the next patterns are tried.
    Continue,
}

/// A function definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function<'a> {
    /// Its name, which bash never expands.
    pub name: Word<'a>,
    /// A compound command, with the redirections that apply on each call.
    pub body: Command<'a>,
}

/// A command that runs in the background with pipes to the shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coproc<'a> {
    /// The variable that receives the pipes. Bash expands this word.
    pub name: Option<Word<'a>>,
    /// What runs, with its redirections.
    pub body: Command<'a>,
}
