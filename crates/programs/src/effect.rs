//! What a program does with its words, before any path is resolved.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{ArgValue, Patch, TreeFilter};

/// One thing that a program would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProgramEffect<'a> {
    /// Touches one path.
    Path(Access, ArgValue<'a>),
    /// Reads what version control holds under this revision or pathspec.
    Tracked(ArgValue<'a>),
    /// Touches what a filter selects at and below a path.
    Tree(Access, Box<TreeVisit<'a>>),
    /// Changes to these folders in turn, for this effect alone, and there reads a tree, as `tar -C` does.
    TreeFrom(Vec<ArgValue<'a>>, Box<TreeVisit<'a>>),
    /// Reads recursively below each root that is a folder, but only if a shell starts the program. That is because
    /// Claude Code's shell replaces `grep` with ugrep, which searches folders.
    ShellSearch(Box<TreeVisit<'a>>),
    /// Touches one path if a file is already there, and never creates one.
    IfPresent(Access, ArgValue<'a>),
    /// Touches the path with this suffix added, such as a backup.
    Suffixed(Access, ArgValue<'a>, &'a str),
    /// Writes a file in a folder. The first value is the folder, and the second is the file's name.
    WriteInside(ArgValue<'a>, ArgValue<'a>),
    /// Puts one file or folder in another place.
    Transfer {
        /// What becomes of the source.
        how: Transfer,
        /// The source.
        from: ArgValue<'a>,
        /// Where it goes.
        to: Destination<'a>,
    },
    /// Reads and changes the files that a patch names.
    Patch(Patch<'a>),
    /// Reads the git repository around its folder, and obeys that repository's configuration.
    Repository,
    /// Runs git in each repository that the index lists as a submodule, which obeys that one's configuration.
    Submodules,
    /// Git works on files that the command does not list, as `git stash` does.
    GitFiles(Box<GitFiles<'a>>),
    /// Prints git's settings whose keys start with this text.
    GitSettings(ArgValue<'a>),
    /// Takes code or its own version from files of the project.
    Configured(&'static Isolation),
    /// Runs code that we cannot see into.
    Run(CodeSource),
    /// Uses the network for more than getting a URL, as `git push` and `ssh` do.
    Network,
    /// Gets a URL, and sends no data beyond the request line and headers.
    Fetch(ArgValue<'a>),
    /// Reveals one inherited variable, or all of them.
    Environment(Option<ArgValue<'a>>),
    /// Changes Hallpass's own rules.
    ChangeRules,
    /// Starts another command, made of some of its words.
    Inner(Box<InnerCommand<'a>>),
    /// Hands text to a shell. Without text, the shell reads its standard input.
    Script(Dialect, Option<ArgValue<'a>>),
    /// Does something that its description does not cover.
    Unknown(UnknownPart, ArgValue<'a>),
}

/// What happens to a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// It becomes the working folder.
    Enter,
    /// Its name and metadata are read; for a folder, those of its entries too.
    List,
    /// Its contents are read.
    Read,
    /// It is created or changed.
    Write,
    /// It is created as a folder.
    CreateFolder,
    /// A link or a whole tree may be put there, as by a clone or from an archive.
    Place,
    /// It is removed. A final link is not followed.
    Delete,
    /// It is moved away. A description reports a [`ProgramEffect::Transfer`] instead, which names the destination too.
    Move,
    /// It is given to a program that may do anything with it, if it is a path at all.
    Mention,
}

impl Access {
    /// Whether it changes the file system.
    pub fn changes(self) -> bool {
        matches!(self, Self::Write | Self::CreateFolder | Self::Place | Self::Delete | Self::Move)
    }
}

/// A recursive visit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeVisit<'a> {
    /// Where it starts. These are visited whatever the filter says.
    pub roots: Vec<ArgValue<'a>>,
    /// Which entries it takes.
    pub filter: TreeFilter<'a>,
}

/// Files that git picks by pathspec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GitFiles<'a> {
    /// Where git finds them.
    pub source: GitSource,
    /// What git does with them.
    pub action: GitAction,
    /// The index of the word that makes it do so.
    pub word: usize,
    /// The operands that git takes for pathspecs if such files exist, and else for revisions.
    pub revisions_or_pathspecs: Vec<ArgValue<'a>>,
    /// The operands that are certain to be pathspecs.
    pub pathspecs: Vec<ArgValue<'a>>,
    /// Whether no pathspec means the working folder, and not the whole work tree.
    pub starts_here: bool,
    /// The text, such as `--`, to put before a further pathspec when advising how to leave a file out. `None` if a
    /// further pathspec would not narrow the choice.
    pub separator: Option<&'static str>,
}

/// Where git finds [files](GitFiles).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitSource {
    /// Among those that it tracks now.
    Index,
    /// Among those that it tracks now, and those of any commit.
    IndexAndHistory,
    /// Among those of any commit.
    History,
    /// By the hash of an object, which may be any file that it ever held.
    AnyObject,
    /// Among those that differ from the last commit.
    Uncommitted,
    /// Among those that differ from the index.
    Unstaged,
    /// In the stashes.
    Stashes,
    /// Among those that it neither tracks nor ignores.
    Untracked,
    /// Among all that it does not track.
    UntrackedOrIgnored,
}

/// What git does with [files](GitFiles).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitAction {
    /// It prints their contents, or stores them so that a later command can.
    Show,
    /// It stores them in a stash, and takes them or their changes out of the work tree.
    Stash,
    /// It throws them or their changes away.
    Discard,
}

impl GitFiles<'_> {
    /// Shows every file of the repository.
    pub fn all(source: GitSource) -> Self {
        Self {
            source,
            action: GitAction::Show,
            word: 0,
            revisions_or_pathspecs: Vec::new(),
            pathspecs: Vec::new(),
            starts_here: false,
            separator: None,
        }
    }
}

/// How a source reaches its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// The contents of one file are copied.
    Copy,
    /// A folder is copied with all below it, and links may stay links.
    CopyTree(crate::FollowedLinks),
    /// As `CopyTree`, for the entries that the description reports as read.
    CopyPart,
    /// The source is renamed.
    Move,
    /// The destination becomes a second name for the source.
    HardLink,
    /// The destination becomes a symbolic link that holds the source's text.
    SymbolicLink,
}

/// Where a source goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination<'a> {
    /// To this very path.
    Path(ArgValue<'a>),
    /// Into this folder, under its own name.
    Folder(ArgValue<'a>),
    /// Into it if it is a folder, else to the path itself.
    Either(ArgValue<'a>),
}

/// Where code that we cannot see into comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CodeSource {
    /// From files: scripts, tests, hooks, plug-ins, packages.
    Files,
    /// From the command itself or its standard input.
    Inline,
    /// From the program, which changes things other than named files: processes, services, a repository.
    Program,
}

/// Which shell reads a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    /// Bash or zsh; only what both read alike is understood.
    #[default]
    BashOrZsh,
    /// Whatever `sh` is; dash must agree too.
    Sh,
}

/// Why a word is not understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnknownPart {
    /// No description has this program's name.
    Program,
    /// The description lacks this subcommand.
    Subcommand,
    /// The description lacks this option.
    Option,
    /// The description has no place for this word, or cannot read it.
    Operand,
    /// The word is not known yet, and could be an option.
    Value,
    /// The command has more parts than we follow.
    TooLarge,
    /// The shell would evaluate the word as code.
    Evaluated,
}

/// The project files that can make a program run the project's code, and the variables that prevent it.
#[derive(Debug, PartialEq, Eq)]
pub struct Isolation {
    /// It obeys the project only if one of these names exists in its folder or above. Empty means always.
    pub files: &'static [&'static str],
    /// The variables to set, or with `None` to remove, so that it obeys none of them. Empty means that nothing helps.
    pub environment: &'static [(&'static str, Option<&'static str>)],
}

/// A command inside another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InnerCommand<'a> {
    /// Which of the outer words it consists of.
    pub words: Range<usize>,
    /// `NAME=value` words that are added to its environment.
    pub assignments: Vec<ArgValue<'a>>,
    /// Names that are removed from its environment.
    pub removals: Vec<ArgValue<'a>>,
    /// Whether it starts from an empty environment.
    pub clears_environment: bool,
    /// Whether it may be a shell builtin that runs in the calling shell, as after `command`.
    pub in_same_shell: bool,
    /// Whether it runs in a folder that is not known, as after `find -execdir`.
    pub in_unknown_folder: bool,
    /// The words that it gets at run time.
    pub feed: Option<FedWords<'a>>,
}

/// Words that an inner command gets at run time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FedWords<'a> {
    /// Where they come from.
    pub source: FeedSource<'a>,
    /// The text that they replace. Without one they are appended.
    pub marker: Option<&'a str>,
}

/// Where fed words come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FeedSource<'a> {
    /// Standard input, split this way.
    Input(Separator),
    /// The names that the outer program finds.
    Found(TreeVisit<'a>),
    /// Somewhere that we cannot follow.
    Unknown,
}

/// What parts one name from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// Blanks and line ends, with quotes and backslashes read as `xargs` reads them.
    Blank,
    /// A line end.
    Line,
    /// A NUL byte.
    Nul,
}

/// What is known of a program's standard output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum KnownOutput<'a> {
    /// Nothing.
    #[default]
    Unknown,
    /// This line.
    Line(&'a str),
    /// Its standard input, unchanged.
    Input,
    /// Some of the whole lines of its standard input, in any order.
    InputLines,
    /// Some of the whole lines of its standard input, each of which matches this glob.
    MatchingLines(String),
    /// File names and nothing else.
    Names(Box<PrintedNames<'a>>),
    /// At most one number or hash, perhaps with blanks around it.
    Atom,
    /// At most one whole number, without a sign or a blank.
    Digits,
    /// Whole numbers of at most nine digits and without a sign, one on each line.
    Numbers,
    /// Text without a wildcard, such as a date.
    Plain,
    /// The branch that is checked out where it runs, or other text without a wildcard if none is.
    Branch,
    /// The folder that it runs in.
    Folder,
    /// The top folder of the git work tree that it runs in.
    WorkTree,
}

/// File names that a program prints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrintedNames<'a> {
    /// The visit that finds them. To be safe it may select more files than are printed, but never fewer.
    pub tree: TreeVisit<'a>,
    /// What follows each name.
    pub separator: Separator,
    /// Where the names start.
    pub start: NamesStart,
}

/// The folder that [printed names](PrintedNames) are relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NamesStart {
    /// The one that the program runs in.
    Here,
    /// The root that they are found in, if that is a folder. `ls src` prints `main.rs`, and not `src/main.rs`.
    Root,
}
