//! An analysis while it is being made: the steps so far, what they assume, and what is left to spend.
//!
//! `walk`, `expand` and `program` all add to it, and it calls none of them.

mod attributes;
mod names;

use std::collections::BTreeSet;
use std::rc::Rc;

use pathscope::{FileCache, ResolvedPath};
use programs::{Arg, Certainty, Dialect};
use shellwords::Span;
use subjects::{Environment, Invocation, Outline};

pub(crate) use self::attributes::Attribute;
pub(crate) use self::names::FoundNames;
use crate::budget::{Budget, ExceededLimit};
use crate::context::SETTINGS_VARIABLES;
use crate::locate::Locator;
use crate::shell::Shell;
use crate::stale::{Assumption, StaleCheck};
use crate::{Analysis, AnalysisOptions, Context, Effect, EffectKind, OpaqueConstruct, Step, WalkContext};

/// How many scripts and delegated commands are looked into, in one analysis.
const MAX_ASIDES: usize = 64;

#[expect(clippy::struct_excessive_bools, reason = "each is a fact that may hold whatever the others")]
pub(crate) struct Progress<'c> {
    pub(crate) context: &'c Context<'c>,
    pub(crate) files: &'c FileCache,
    /// Home, until a step may run with other git settings than the user's.
    settings_home: Option<&'c ResolvedPath>,
    /// The shell that reads the script being walked.
    pub(crate) dialect: Dialect,
    /// The script being walked, which the tree's spans refer to.
    pub(crate) source: Source<'c>,
    pub(crate) budget: Budget,
    pub(crate) steps: Vec<Step>,
    pub(crate) stale_check: StaleCheck,
    /// The sets of file names that [`NamesId`](programs::NamesId)s stand for.
    pub(crate) found: Vec<FoundNames>,
    /// Whether a command may have read the standard input that it inherits. Only a loop that reads names asks, and
    /// `None` means that none is being walked.
    pub(crate) is_input_read: Option<bool>,
    pub(crate) outline: Option<Outline>,
    /// The variables that the command has tested, as in `[ -n "$DIR" ]`. They are taken not to be empty.
    pub(crate) tested: BTreeSet<Box<str>>,
    /// What the next command probably reads, where that is not known for certain. Only a stop may rest on it.
    pub(crate) likely_input: Option<Rc<str>>,
    /// What the command itself supplies to the standard input of the next step.
    pub(crate) supplied: SuppliedText,
    /// Whether a step so far downloads anything.
    pub(crate) has_download: bool,
    pub(crate) downloaded_files: BTreeSet<ResolvedPath>,
    /// The indices of the steps that are given a download in a variable.
    pub(crate) given_download: BTreeSet<usize>,
    /// The folders and names of the package scripts that are being walked, the outermost first.
    pub(crate) running_scripts: Vec<(ResolvedPath, String)>,
    /// Whether the script runs on another machine, so that the folders here say nothing of its names.
    pub(crate) is_elsewhere: bool,
    asides_left: usize,
    /// The attributes that variables may have gained anywhere so far.
    attributes: BTreeSet<(Attribute, Box<str>)>,
    /// How many of the first steps are known to leave every file as it is.
    harmless_steps: usize,
    lists_folders: bool,
    is_provisional: bool,
}

/// Text on a standard input that comes from the command, and not from a file or a tool of the project.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum SuppliedText {
    Nothing,
    /// These lines, with a gap for each value that is not known.
    Lines(Rc<str>),
    Unknown,
}

/// The text of the whole command, or of a script inside it such as the one after `bash -c`.
pub(crate) enum Source<'c> {
    Outermost(&'c str),
    Inner(Rc<str>),
}

impl Source<'_> {
    fn text(&self) -> &str {
        match self {
            Self::Outermost(text) => text,
            Self::Inner(text) => text,
        }
    }
}

impl<'c> Progress<'c> {
    pub(crate) fn new(context: &'c Context<'c>, text: &'c str, options: AnalysisOptions, files: &'c FileCache) -> Self {
        Self {
            context,
            files,
            settings_home: Some(context.home),
            dialect: context.dialect,
            source: Source::Outermost(text),
            budget: Budget::for_text(text.len()),
            steps: Vec::new(),
            stale_check: StaleCheck::default(),
            found: Vec::new(),
            is_input_read: None,
            outline: options.outlines.then(Outline::default),
            tested: BTreeSet::new(),
            likely_input: None,
            supplied: SuppliedText::Nothing,
            has_download: false,
            downloaded_files: BTreeSet::new(),
            given_download: BTreeSet::new(),
            running_scripts: Vec::new(),
            is_elsewhere: false,
            asides_left: MAX_ASIDES,
            attributes: BTreeSet::new(),
            harmless_steps: 0,
            lists_folders: options.lists_folders,
            is_provisional: false,
        }
    }

    /// Ends the analysis. `exhausted` is the limit that cut the walk short, if one did.
    pub(crate) fn finish(mut self, exhausted: Option<ExceededLimit>) -> Analysis {
        self.stale_check.settle(&mut self.steps, self.context.home, self.files);
        // Most commands walk nothing.
        let walks =
            self.steps.iter().flat_map(|step| &step.effects).filter_map(Effect::touch).any(|it| it.visit.is_some());
        let settings_home = walks.then(|| self.walks().settings_home.cloned()).flatten();
        let Self { steps, budget, outline, is_provisional, .. } = self;
        Analysis { steps, exhausted, names: budget.names, settings_home, outline, is_provisional }
    }

    /// Has `walk` fill in an analysis of `text` that is separate from this one, and returns its steps.
    pub(crate) fn aside(&mut self, text: &str, walk: impl FnOnce(&mut Progress<'_>)) -> Vec<Step> {
        let Some(asides_left) = self.asides_left.checked_sub(1) else { return Vec::new() };
        let options = AnalysisOptions { lists_folders: self.lists_folders, outlines: false };
        let mut inner = Progress {
            budget: self.budget.share(MAX_ASIDES),
            running_scripts: self.running_scripts.clone(),
            is_elsewhere: self.is_elsewhere,
            asides_left,
            ..Progress::new(self.context, text, options, self.files)
        };
        walk(&mut inner);
        self.asides_left = inner.asides_left;
        self.is_provisional |= inner.is_provisional;
        inner.finish(None).steps
    }

    /// Forgets the steps from `first` on, because a loop is about to walk them again.
    pub(crate) fn rewind(&mut self, first: usize) {
        self.steps.truncate(first);
        self.given_download.retain(|&step| step < first);
        self.harmless_steps = self.harmless_steps.min(first);
        self.stale_check.rewind(first);
    }

    /// Notes that the next step may still be running during all later ones, as a background job is.
    pub(crate) fn start_in_background(&mut self) {
        self.stale_check.run_in_any_order(self.steps.len()..usize::MAX);
    }

    /// The text of `span` in the script being walked.
    pub(crate) fn raw(&self, span: Span) -> &str {
        &self.text()[span.range()]
    }

    /// The script being walked.
    pub(crate) fn text(&self) -> &str {
        self.source.text()
    }

    /// Notes whether `invocation` may run, or start something, with other git settings than the user's.
    pub(crate) fn watch_settings(&mut self, invocation: &Invocation<'_>) {
        let environment = invocation.environment();
        let is_moved = |name: &str| SETTINGS_VARIABLES.iter().any(|(known, _)| name == *known);
        let moves_settings = environment.is_cleared()
            || environment.variables().iter().any(|variable| is_moved(&variable.name))
            || matches!(invocation.program_name(), Some("doas" | "pkexec" | "runuser" | "su" | "sudo"));
        self.settings_home.take_if(|_| moves_settings);
    }

    pub(crate) fn walks(&self) -> WalkContext<'_> {
        let settings_home = self.settings_home.and_then(|_| self.context.settings_home());
        WalkContext { names: &self.budget.names, files: self.files, settings_home }
    }

    /// Whether the names in a folder may be looked at. If not, the analysis is only provisional from here on.
    pub(crate) fn may_list_folders(&mut self) -> bool {
        self.is_provisional |= !self.lists_folders && !self.is_elsewhere;
        self.lists_folders && !self.is_elsewhere
    }

    /// Records something about the file system that the next step's analysis relies on.
    pub(crate) fn assume(&mut self, assumption: Assumption) {
        self.stale_check.assume(self.steps.len(), assumption);
    }

    /// Calls `note` with the outline and the script being walked, if an outline is wanted.
    pub(crate) fn note(&mut self, note: impl FnOnce(&mut Outline, &str)) {
        if let Some(outline) = &mut self.outline {
            note(outline, self.source.text());
        }
    }

    /// The index that the next command will have in the outline.
    pub(crate) fn next_command(&self) -> usize {
        self.outline.as_ref().map_or(0, Outline::next_index)
    }

    /// Adds a step that may be any command at all.
    pub(crate) fn unseen_command(&mut self, shell: &Shell, span: Span) {
        let effects = vec![Effect::opaque(OpaqueConstruct::Evaluation, span)];
        self.builtin_step(shell, span, vec![Arg::unknown(Certainty::Split)], effects);
    }

    /// Adds a step for words that the shell itself carries out.
    pub(crate) fn builtin_step(&mut self, shell: &Shell, span: Span, words: Vec<Arg<'static>>, effects: Vec<Effect>) {
        let invocation = Invocation::new(Environment::default(), words, &Locator::new(self.context, None));
        self.steps.push(Step { invocation: Some(invocation), effects, ..Step::in_shell(shell, span) });
    }

    /// Whether every step so far only reads.
    pub(crate) fn is_unchanged_so_far(&mut self) -> bool {
        let only_reads = |effect: &Effect| match &effect.kind {
            EffectKind::Path(touch) => !touch.access.changes(),
            EffectKind::GitFiles(files) => files.action == programs::GitAction::Show,
            kind => matches!(kind, EffectKind::Repository),
        };
        let unseen = self.steps[self.harmless_steps..].iter();
        self.harmless_steps += unseen.take_while(|step| step.effects.iter().all(only_reads)).count();
        self.harmless_steps == self.steps.len()
    }
}

impl Step {
    pub(crate) fn in_shell(shell: &Shell, span: Span) -> Self {
        Self { span, start_folder: shell.folder().cloned(), folder: shell.folder().cloned(), ..Self::default() }
    }
}
