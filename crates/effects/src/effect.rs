//! What a step does, with its paths resolved.

use std::fmt;

use programs::{CodeSource, Isolation, UnknownPart};
use shellwords::Span;
use subjects::WebHost;

use crate::{Consequence, GitSelection, PathAccess};

/// One thing that a step would do.
#[derive(Clone, Debug)]
pub struct Effect {
    /// What it is.
    pub kind: EffectKind,
    /// Whether the program or the shell does it.
    pub origin: EffectOrigin,
    /// The text that causes it.
    pub span: Span,
}

/// What causes an effect: a word given to the program, or the shell itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectOrigin {
    /// The program, because of the word with this index. What it does whatever its arguments belongs to word 0.
    Word(usize),
    /// The shell, for a redirection or an expansion.
    Shell,
}

/// The kinds of [`Effect`].
#[derive(Clone, Debug)]
pub enum EffectKind {
    /// Touches a path.
    Path(PathAccess),
    /// Reads the project's own git repository.
    Repository,
    /// Has git print or take in the contents of files that the command does not name one by one.
    GitFiles(Box<GitSelection>),
    /// Prints a password or token. The text says where that is kept, for use in a message.
    ShowsCredential(String),
    /// Runs code that we cannot see into.
    Run(CodeSource),
    /// Runs code that the kernel keeps from doing more than read. No analysis reports this: a caller that
    /// confines a step puts it in place of the step's other effects.
    RunConfined,
    /// Obeys a repository that is not the project's own, whose configuration can run code.
    ForeignRepository,
    /// Lets project files choose its code or version, as `yarn` does. The value says which environment prevents that.
    Configured(&'static Isolation),
    /// Sets a variable that can change what programs do, for this command or for later ones. `None` means that the
    /// whole environment is emptied, as by `env -i`.
    ChangedEnvironment(Option<String>),
    /// Uses the network.
    Network,
    /// Gets a URL on this host.
    Fetch(WebHost),
    /// Reveals an inherited variable, or with `None` any of them.
    Environment(Option<String>),
    /// Leads to something that only the guard judges.
    Consequence(Box<Consequence>),
    /// Changes Hallpass's own rules.
    ChangeRules,
    /// Does something that the program's description does not cover, because of this word.
    Unknown(UnknownPart, String),
    /// Makes the shell do something that cannot be followed.
    Opaque(OpaqueConstruct),
}

/// Why the shell's own work cannot be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpaqueConstruct {
    /// Text is read as code only when it runs.
    Evaluation,
    /// Arithmetic may fail, or is done on something not known to be a number.
    Arithmetic,
    /// A function is defined.
    Function,
    /// The shell's options, aliases, descriptors or special variables are changed.
    ShellState,
    /// Bash and zsh read it differently.
    DiffersInZsh,
    /// Bash and dash read it differently.
    DiffersInDash,
    /// Bash 3.2, which macOS has, reads it differently from later versions.
    DiffersInOldBash,
    /// What a glob matches, or in which order, is not certain and matters.
    Glob,
    /// Another step changes files that this step's analysis relied on, as in `touch a.txt; cat *.txt`.
    Stale,
    /// A here-document lacks its closing line. The command was cut short, or the document swallows later commands.
    Unterminated,
}

impl Effect {
    pub(crate) fn of_shell(kind: EffectKind, span: Span) -> Self {
        Self { kind, origin: EffectOrigin::Shell, span }
    }

    pub(crate) fn opaque(construct: OpaqueConstruct, span: Span) -> Self {
        Self::of_shell(EffectKind::Opaque(construct), span)
    }

    /// The access to a path, if that is what this is.
    pub fn touch(&self) -> Option<&PathAccess> {
        match &self.kind {
            EffectKind::Path(touch) => Some(touch),
            _ => None,
        }
    }
}

impl fmt::Display for OpaqueConstruct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Evaluation => "makes the shell evaluate text as code",
            Self::Arithmetic => "does shell arithmetic that may fail or run code",
            Self::Function => "defines a shell function",
            Self::ShellState => "changes how the shell itself works",
            Self::DiffersInZsh => "means one thing to bash and another to zsh",
            Self::DiffersInDash => "uses syntax that `sh` may read differently",
            Self::DiffersInOldBash => "is read differently by the bash of macOS",
            Self::Glob => "depends on a glob whose result is uncertain",
            Self::Stale => "depends on files that another step changes",
            Self::Unterminated => "has a here-document that never ends",
        })
    }
}
