//! The kind of work that a command does, which presets go by.

use crate::call::Call;
use crate::spelling::{is_listed, last_component};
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
    /// Makes a new file or folder in the temporary folder.
    Temporary,
}

/// Parts of names that say that something is published, deployed or destroyed.
const DRASTIC_STEMS: &str = "clean delete deploy destroy downgrade gh-pages install liquibase migrat nuke promote provision prune \
    publish purge push release remove rimraf rollback rollout teardown truncate upload wipe";
/// Words that say so too, but are also parts of harmless ones, as `reset` is of `preset`.
const DRASTIC_WORDS: &str = "add apply bump dbdrop dbreset del down drop dropdb erase flush fresh jib kill netlify np \
    pub reset resetdb rm seed ship shx submit surge tag trash update upgrade vercel";
/// Words that say that secrets are shown or replaced, as by `credentials:show` and `key:generate`.
const SECRET_WORDS: &str = "credential credentials decrypt key keys secret secrets";
/// How the options start that make a build publish its result.
const PUBLISHING_OPTIONS: [&str; 4] = ["--deploy", "--publish", "--push", "--upload"];
/// Places that others depend on. To build for one is harmless.
const LIVE_WORDS: &str = "live prod production staging";
/// First words of names that only build or check.
const CHECKING_WORDS: &str = "bench build check compile lint spec test tests typecheck";
/// Subcommands that change which packages the project declares, or what is kept outside it.
const MANAGING: &str = "add cache dedupe ef env init new prune remove require store uninstall update upgrade version";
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
        let is_checking =
            words_of(last_component(name.start())).first().is_some_and(|it| is_listed(CHECKING_WORDS, it));
        // What follows a test is the name of what to test.
        let verbs = arguments.iter().map(|word| word.start()).filter(|word| !is_checking && !word.contains(['/', '.']));
        let is_drastic = names_drastic_work(name.start())
            || verbs.filter(|word| !word.starts_with('-')).take(MAX_VERBS).any(names_drastic_work);
        self.does(if is_drastic { Work::Drastic } else { work });
        if name.text().is_none_or(|name| name.contains("://")) {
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

    /// Takes back the building if the words hand code to a tool, as `tsx -e 'f()'` does, or tell it to publish.
    pub(crate) fn leave_work_if_steered(&mut self) {
        if self.meaning.form.work.is_some_and(Work::runs_code) && self.is_steered() {
            self.does_more();
        }
    }

    fn is_steered(&self) -> bool {
        self.words_from(1).any(|word| {
            let (option, attached) = word.start().split_once('=').unzip();
            let value = attached.or_else(|| Some(self.word(word.word + 1)?.start()));
            let is_code = value.is_some_and(|value| value.contains(['(', ';', '`', ' ', '\n']));
            (is_code && is_listed(CODE_OPTIONS, option.unwrap_or(word.start())))
                || PUBLISHING_OPTIONS.iter().any(|start| word.start().starts_with(start))
        })
    }
}

impl Work {
    fn runs_code(self) -> bool {
        matches!(
            self,
            Self::Build | Self::TaskOrProgram(_) | Self::Module(_) | Self::PackageTool(_) | Self::Undescribed
        )
    }
}

/// Whether the name of a task, or the last name in a path, says that it publishes, deploys, destroys or shows a secret.
pub(crate) fn names_drastic_work(path: &str) -> bool {
    let name = last_component(path);
    let words = words_of(name);
    let has = |list| words.iter().any(|word| is_listed(list, word));
    let first = words.first().map_or("", String::as_str);
    // A file such as `test_delete.py` is named for what it tests.
    if first == "test" && name.contains('.') {
        return false;
    }
    let lowered = path.to_ascii_lowercase();
    let is_in_drastic_folder = lowered.rsplit('/').nth(1).is_some_and(|folder| is_listed("deploy publish", folder));
    DRASTIC_STEMS.split_ascii_whitespace().any(|stem| last_component(&lowered).contains(stem))
        || is_in_drastic_folder
        || has(DRASTIC_WORDS)
        || has(SECRET_WORDS)
        || words == ["config", "show"]
        || (has(LIVE_WORDS) && !is_listed("build compile", first))
}

/// The words of `db:resetAll` or `db_reset-all`, in lower case.
fn words_of(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if !letter.is_ascii_alphabetic() || (letter.is_ascii_uppercase() && follows_lower_case) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_ascii_alphabetic()) {
            word.push(letter.to_ascii_lowercase());
        }
        follows_lower_case = letter.is_ascii_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

#[test]
fn a_name_is_drastic_by_its_words() {
    for name in ["deploy:web", "predeploy", "db:resetAll", "RESET", "ship", "bin/release.sh", "start:prod"] {
        assert!(names_drastic_work(name), "{name}");
    }
    for name in ["lint", "presets", "dropdown", "build:prod", "test_delete.py", "target/release/app", "skills"] {
        assert!(!names_drastic_work(name), "{name}");
    }
}
