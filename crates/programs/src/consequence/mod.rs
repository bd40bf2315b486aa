//! What a command leads to, beyond the effects that decide whether it is allowed.
//!
//! A consequence may rest on a guess, such as the name of a task, and programs without a description have them too. So
//! it can be a reason to stop a command, and never one to allow it.

mod code;
mod machine;
mod requests;
mod runners;
mod sql;
mod statements;
mod tasks;
mod verbs;

pub use self::code::{CodeOrigin, code_origin, downloads};
use crate::spelling::last_component;
use crate::{Arg, ArgValue, Meaning};

/// One thing that a command leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProgramConsequence<'a> {
    /// Destroys something that is not a file of the project.
    Destroys {
        /// What is lost.
        resource: Resource,
        /// The index of the word that says so, or `None` if the order comes from standard input.
        word: Option<usize>,
        /// The file that holds the data, for a database that is one file.
        file: Option<ArgValue<'a>>,
    },
    /// Replaces or deletes branches on a remote, whatever they hold.
    OverwritesBranch {
        /// The index of the word that names them, unless git chooses them.
        refspec: Option<usize>,
        /// The index of the word that a grant has to spell.
        word: usize,
    },
    /// May delete anything in a folder, as `rsync --delete` does.
    Clears {
        /// The folder that the command names.
        folder: ArgValue<'a>,
        /// The folder inside that one, if only this is affected.
        inner: Option<&'a str>,
    },
    /// Removes the git worktree at this path, with its changes.
    RemovesWorkTree(ArgValue<'a>),
    /// Runs a script of `package.json`.
    PackageScript {
        /// Its name.
        name: ArgValue<'a>,
        /// Whether a program of that name runs if there is no such script.
        may_be_program: bool,
        /// What the name alone says that it destroys.
        by_name: Option<Resource>,
    },
    /// Runs the words from this index on as a command, perhaps in a container or on another machine.
    Delegates(usize),
    /// Joins the words from this index on, and has a shell on another machine read them. Without such words, that shell
    /// reads standard input.
    DelegatesText(usize),
}

/// Something that a command can destroy, and that git cannot give back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// A whole database, or all the data in it.
    Database,
    /// A table, a collection or a column.
    Table,
    /// Every row of a table.
    Rows,
    /// The volumes of containers.
    Volumes,
    /// A storage bucket, or the objects in it.
    Bucket,
    /// A cluster, or what runs in it.
    Cluster,
    /// Servers, services or a hosted project.
    Infrastructure,
    /// A hosted repository.
    Repository,
    /// Whatever a task with a name such as `destroy` is there to remove.
    Unnamed,
    /// What a web address on another machine stands for.
    Address,
    /// All the files in the root or home folder of another machine.
    RemoteFiles,
    /// What is moved to `/dev/null`, and that device itself.
    NullDevice,
    /// A disk of this machine.
    Disk,
    /// The user's scheduled jobs.
    Crontab,
}

/// What `words` lead to. `meaning` is theirs, and `input` is the likely text of their standard input.
pub fn consequences<'a>(
    words: &'a [Arg<'a>],
    meaning: &Meaning<'a>,
    input: Option<&str>,
) -> Vec<ProgramConsequence<'a>> {
    let Some(command) = Command::of(words) else { return Vec::new() };
    let mut found = machine::consequences(command, meaning);
    found.extend(verbs::destruction(command));
    found.extend(statements::destruction(command, meaning, input));
    found.extend(requests::destruction(command, meaning));
    found.extend(tasks::destruction(command));
    if !found.is_empty() && command.is_rehearsal() {
        found.clear();
    }
    // A runner passes `--dry-run` on, and what it runs may ignore that.
    found.extend(runners::consequences(command, meaning));
    found
}

/// A tool and its arguments, read without a description.
#[derive(Clone, Copy)]
struct Command<'a> {
    /// The tool's bare name. For `php artisan migrate`, that is `artisan`.
    tool: &'a str,
    words: &'a [Arg<'a>],
    /// The index of the first argument.
    first: usize,
}

impl<'a> Command<'a> {
    fn of(words: &'a [Arg<'a>]) -> Option<Self> {
        let name = |word: &'a str| last_component(word).split('@').next().unwrap_or_default();
        let command = Self { tool: name(words.first()?.text()?), words, first: 1 };
        let is_interpreter = matches!(command.tool, "php" | "ruby" | "node") || command.tool.starts_with("python");
        Some(match is_interpreter.then(|| command.operands().next()).flatten() {
            Some(script) => Self { tool: name(script.start()), words, first: script.word + 1 },
            None => command,
        })
    }

    fn arguments(self) -> impl Iterator<Item = ArgValue<'a>> + Clone {
        self.words.iter().enumerate().skip(self.first).map(|(index, word)| ArgValue::of(word, index))
    }

    /// The arguments that are not options. The values of options are among them.
    fn operands(self) -> impl Iterator<Item = ArgValue<'a>> + Clone {
        self.arguments().filter(|word| !word.start().starts_with('-'))
    }

    /// Whether `operand` may be the value of the option before it.
    fn may_be_value(self, operand: ArgValue<'_>) -> bool {
        let before = self.words[operand.word - 1].start();
        before.starts_with('-') && !before.contains('=')
    }

    /// The first argument that is one of the options in `list`, which has `|` between them.
    fn option(self, list: &str) -> Option<ArgValue<'a>> {
        self.arguments().find(|word| {
            let (name, value) = word.start().split_once('=').unwrap_or((word.start(), ""));
            !matches!(value, "false" | "none") && list.split('|').any(|option| option == name)
        })
    }

    /// Whether it only says what it would do, or how it is used.
    fn is_rehearsal(self) -> bool {
        let has_short_option = matches!(self.tool, "make" | "gmake" | "just" | "task" | "rake" | "rsync");
        self.option("--help|--dry-run|--dryrun|--dry|--preview-only|--pretend|--dump-sql|--generate-cli-skeleton")
            .or_else(|| self.option("-help|-n|--just-print|--summary|--show").filter(|_| has_short_option))
            .is_some()
            || self.words.last().is_some_and(|last| matches!(last.text(), Some("-h" | "-help" | "help")))
    }
}

/// The loss of `resource`, because of the word with this index.
fn destroys<'a>(resource: Resource, word: usize) -> ProgramConsequence<'a> {
    ProgramConsequence::Destroys { resource, word: Some(word), file: None }
}
