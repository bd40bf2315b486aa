//! The errors of reading or building a subject.

/// Why a subject could not be made. Each message names the cause and, where there is one, the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SubjectError {
    /// There is nothing but blanks and comments.
    #[error("there is no command; write one such as `cargo test :*`")]
    Empty,
    /// The text is not valid shell.
    #[error("this is not a valid shell command: {0}")]
    Syntax(#[from] shellwords::Error),
    /// No program precedes the wildcard.
    #[error("a rule has to name its program in full, as in `cargo :*`")]
    NoProgram,
    /// The text is a rule in the format of another tool.
    #[error("this is another tool's rule format; write {instead}")]
    ForeignRule {
        /// What to write in its place.
        instead: String,
    },
    /// A `*` could mean further arguments or file names.
    #[error("`{word}` is ambiguous: end the rule with ` :*` for any further arguments, or write `./{word}` for files")]
    AmbiguousStar {
        /// The word that holds it.
        word: String,
    },
    /// Words follow `:*` or a boundary.
    #[error("`:*` and `:under=` can only end a command; put them in quotes if you mean them as ordinary text")]
    MisplacedWildcard,
    /// A wildcard stands in text that can only be matched exactly.
    #[error(
        "`:*` and `:under=` need plain words, without redirections, expansions or wrappers; name the command alone"
    )]
    WildcardInLiteral,
    /// The text is not one simple command.
    #[error("this is not one command of plain words, so it can only be matched as a whole text")]
    NotSimple,
    /// A boundary is not a clean absolute path below the root.
    #[error("the boundary {0:?} has to be an absolute folder other than `/`, without `.` or `..`")]
    Boundary(String),
    /// A word or value is not fully known, or no shell could pass it.
    #[error("a word of the command is only known when it runs, as `$file` is, so a rule cannot name it")]
    UnknownWord,
    /// A variable has a name that a shell cannot assign.
    #[error("{0:?} is not the name of a variable")]
    VariableName(String),
    /// The stages and operators do not form a compound.
    #[error("a chain needs an operator between its commands and `:*` on at least one, as in `make :* && ls`")]
    CompoundShape,
    /// A chain that is to be allowed holds a destructive program, such as `rm`.
    #[error("a chain with `{0}` in it cannot be allowed with a wildcard; write one rule for each of its commands")]
    DestructiveStage(String),
    /// A pattern was chosen for a stage that it does not cover.
    #[error("`{0}` does not match the command at its place in the chain")]
    UncoveredStage(String),
    /// The text cannot name a tool.
    #[error("{0:?} is not a tool; write a name such as `edit`, `read*`, `web_fetch` or `mcp__server__tool`")]
    Tool(String),
    /// The text names no preset.
    #[error("{:?} is not a preset; write one of {}", .0, crate::Preset::ALL.map(|it| format!("`{it}`")).join(", "))]
    Preset(String),
    /// A preset is to be asked about or denied.
    #[error("`{0}` can only be allowed; revoke it, or restrict a command such as `git push :*`")]
    RestrictedPreset(crate::Preset),
    /// The text cannot name a host.
    #[error("{0:?} is not a host; write one name or address, such as `docs.rs` or `localhost:3000`, with no wildcard")]
    Host(String),
}
