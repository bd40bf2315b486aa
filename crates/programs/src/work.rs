//! The kind of work that a command does, which presets go by.

use crate::call::Call;
use crate::spelling::is_listed;
use crate::task_name::{names_drastic_work, only_checks};
use crate::undescribed::CODE_OPTIONS;
use crate::{ArgValue, ProgramEffect, UnknownPart};

/// The kind of work that a description states for a command. It says nothing of the command's dangerous words, its
/// paths or its environment, which the caller has to weigh too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Runs the project's code, tasks or tools, or installs what the project declares.
    Build,
    /// Runs the task that the word with this index names, or failing that any program of that name.
    TaskOrProgram(usize),
    /// Runs the Python module that the word with this index names, wherever that is installed.
    Module(usize),
    /// Runs the program that the word with this index names, and first fetches it unless the project has installed it.
    PackageTool(usize),
    /// Is a program without a description, of which nothing is known but that its words do not sound drastic.
    Undescribed,
    /// Has a name that says that it publishes, deploys or destroys.
    Drastic,
    /// Changes the local repository in a way that can be undone.
    LocalHistory,
    /// Replaces commits of a local branch, which git's log of that branch keeps.
    LocalRewrite,
    /// Takes commits or their names from the remote that the first operand names, or else from the usual one.
    Fetch,
    /// Pushes to the remote that the first operand names, or else to the usual one.
    Push,
    /// Reads from a service, and shows none of its secrets.
    RemoteRead,
    /// Opens, edits or comments on a pull request or an issue.
    Conversation,
    /// Writes a comment through the forge's API, at the endpoint `repos/OWNER/NAME/…` in the word with this index. Only
    /// that word and the method are dangerous.
    Comment(usize),
    /// Makes a new file or folder in the temporary folder.
    Temporary,
}

/// How the options start that make a build publish its result.
const PUBLISHING_OPTIONS: &str = "--deploy --publish --push --upload";
/// How the options start that make a tool take newer packages than the project has locked.
const RENEWING_OPTIONS: &str = "--force-evaluate --latest --no-lockfile --no-package-lock --regenerate --unconstrained \
    --update-all --update-eager --update-locks --update-reuse-installed --upgr --write-locks";
/// Subcommands that change which packages the project declares, or what is kept outside it.
const MANAGING: &str =
    "add cache dedupe ef env generate-lockfile init new prune remove require store uninstall update upgrade version";
/// How many of the words after a task's name may be its subcommands.
const MAX_VERBS: usize = 3;

impl Call<'_> {
    /// States the kind of work. Once it is [`Work::Drastic`] it stays so.
    pub(crate) fn does(&mut self, work: Work) {
        if self.meaning.form.work != Some(Work::Drastic) {
            self.meaning.form.work = Some(work);
        }
    }

    /// Takes back the kind of work, as these words make the command do more than that.
    pub(crate) fn does_more(&mut self) {
        self.meaning.form.work.take_if(|work| *work != Work::Drastic);
    }

    /// States `work` for a task or script, unless its `name` or its leading `arguments` sound drastic.
    pub(crate) fn does_named(&mut self, work: Work, name: ArgValue<'_>, arguments: &[ArgValue<'_>]) {
        let is_checking = only_checks(name.start());
        // What follows a test is the name of what to test.
        let verbs = arguments.iter().map(|word| word.start()).filter(|word| !is_checking && !word.contains(['/', '.']));
        let is_drastic = names_drastic_work(name.start())
            || verbs.filter(|word| !word.starts_with('-')).take(MAX_VERBS).any(names_drastic_work);
        self.does(if is_drastic { Work::Drastic } else { work });
        if name.text().is_none_or(names_foreign_code) {
            self.does_more();
        }
    }

    /// Has the last word on the kind of work, once all else is known.
    pub(crate) fn settle_work(&mut self) {
        let is_unknown_subcommand =
            |effect: &ProgramEffect<'_>| matches!(effect, ProgramEffect::Unknown(UnknownPart::Subcommand, _));
        let manages = || self.meaning.path.iter().skip(1).any(|name| is_listed(MANAGING, name));
        if self.meaning.effects.iter().any(is_unknown_subcommand)
            || (self.meaning.form.work == Some(Work::Build) && manages())
        {
            self.does_more();
        }
        self.leave_work_if_steered();
        // Such a word may be a whole command, as in `concurrently 'npm publish'`.
        let mut parts = self.meaning.operands.iter().flat_map(|word| word.start().split_whitespace());
        if self.meaning.may_hide_command && self.meaning.form.work.is_none() && parts.any(names_drastic_work) {
            self.does(Work::Drastic);
        }
    }

    /// Takes back the building if the words hand code to a tool, as `tsx -e 'f()'` does, or tell it to publish or
    /// to take newer packages.
    pub(crate) fn leave_work_if_steered(&mut self) {
        if self.meaning.form.work.is_some_and(Work::runs_code) && self.is_steered() {
            self.does_more();
        }
    }

    fn is_steered(&self) -> bool {
        // An interpreter that a runner starts is a step of its own, which answers for its code.
        let is_interpreter = |word| {
            let program = self.word(word).and_then(|name| crate::lookup(name.text()?));
            program.is_some_and(|it| it.class() == crate::ProgramClass::Interpreter)
        };
        let interpreter = self.meaning.effects.iter().find_map(|effect| match effect {
            ProgramEffect::Inner(inner) => Some(inner.words.start).filter(|&word| is_interpreter(word)),
            _ => None,
        });
        let renews_or_publishes = |option: &str| {
            let mut starts = [PUBLISHING_OPTIONS, RENEWING_OPTIONS].into_iter().flat_map(str::split_ascii_whitespace);
            option.starts_with("--") && starts.any(|start| option.starts_with(start))
        };
        let hands_code = |word: ArgValue<'_>| {
            let (option, attached) = word.start().split_once('=').unzip();
            let value = || attached.or_else(|| Some(self.word(word.word + 1)?.start()));
            interpreter.is_none_or(|start| word.word < start)
                && is_listed(CODE_OPTIONS, option.unwrap_or(word.start()))
                && value().is_some_and(|value| value.contains(['(', ';', '`', ' ', '\n']))
        };
        let mut options = self.words_from(1).filter(|word| word.start().starts_with('-'));
        self.has(&["-U"]) || options.any(|word| hands_code(word) || renews_or_publishes(word.start()))
    }
}

/// Whether `name` is a URL, a release of a package as in `tool@2`, or a target in another repository as in `@tools//:run`.
fn names_foreign_code(name: &str) -> bool {
    name.contains("://")
        || is_foreign_label(name)
        || name.rsplit('/').next().is_some_and(|last| last.rfind('@') > Some(0))
}

/// Whether a Bazel label names another repository. `@//` and `@@//` are the project itself.
pub(crate) fn is_foreign_label(label: &str) -> bool {
    let rest = label.trim_start_matches('@');
    rest != label && !rest.starts_with("//") && (rest.contains("//") || !rest.contains('/'))
}

impl Work {
    fn runs_code(self) -> bool {
        matches!(
            self,
            Self::Build | Self::TaskOrProgram(_) | Self::Module(_) | Self::PackageTool(_) | Self::Undescribed
        )
    }
}
