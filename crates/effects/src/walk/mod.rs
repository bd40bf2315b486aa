//! The walk over a syntax tree, and the state that it carries.

mod assign;
pub(crate) mod builtin;
mod cd;
mod code;
mod compound;
mod condition;
mod list;
mod loops;
mod outline;
mod redirect;
mod script;
mod simple;

use std::collections::BTreeSet;
use std::rc::Rc;

use programs::{Arg, Certainty, Dialect, NamesId, Separator};
use shellwords::{List, Span};
use subjects::{Environment, Invocation, Outline};

pub(crate) use self::assign::Attribute;
use crate::budget::{Budget, ExceededLimit};
use crate::expand::Expander;
use crate::program::{FoundNames, Locator};
use crate::shell::{Place, Shell, Shells};
use crate::stale::{Assumption, Ledger};
use crate::{Analysis, Context, Detail, Effect, EffectKind, OpaqueConstruct, Step};

pub(crate) struct Walker<'c> {
    pub(crate) context: &'c Context<'c>,
    pub(crate) dialect: Dialect,
    pub(crate) budget: Budget,
    pub(crate) steps: Vec<Step>,
    pub(crate) ledger: Ledger,
    /// The sets of file names that [`NamesId`]s stand for.
    pub(crate) found: Vec<FoundNames>,
    /// The text that the tree's spans refer to.
    source: Source<'c>,
    /// The states in which a `break` or `continue` of the loops being walked may be reached.
    jumps: Vec<Shell>,
    /// The attributes that variables may have gained anywhere so far.
    attributes: BTreeSet<(Attribute, Box<str>)>,
    /// How many of the first steps are known to leave every file as it is.
    harmless_steps: usize,
    outline: Option<Outline>,
    lists_folders: bool,
    is_provisional: bool,
}

enum Source<'c> {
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

/// What is known of the bytes in a pipe.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stream {
    #[default]
    Unknown,
    Text(Rc<str>),
    /// At most one number or hash.
    Atom,
    /// Small whole numbers, one on each line.
    Numbers,
    /// Text without a wildcard.
    Plain,
    Names(NamesId, Separator),
}

/// How a command may end. No state at all means that it cannot end that way.
#[derive(Default)]
pub(crate) struct Outcome {
    succeeded: Shells,
    failed: Shells,
    printed: Stream,
}

impl Outcome {
    fn either(shell: Shell) -> Self {
        Self::either_of(shell.into())
    }

    fn either_of(shells: Shells) -> Self {
        Self { succeeded: shells.clone(), failed: shells, printed: Stream::Unknown }
    }

    fn ended(self) -> Shells {
        self.succeeded.with(&self.failed)
    }

    fn absorb(&mut self, other: &Self) {
        self.succeeded.extend(other.succeeded.iter().cloned());
        self.failed.extend(other.failed.iter().cloned());
    }
}

impl<'c> Walker<'c> {
    pub(crate) fn new(context: &'c Context<'c>, text: &'c str, detail: Detail) -> Self {
        Self {
            context,
            dialect: context.dialect,
            budget: Budget::for_text(text.len()),
            steps: Vec::new(),
            ledger: Ledger::default(),
            found: Vec::new(),
            source: Source::Outermost(text),
            jumps: Vec::new(),
            attributes: BTreeSet::new(),
            harmless_steps: 0,
            outline: detail.outlines.then(Outline::default),
            lists_folders: detail.lists_folders,
            is_provisional: false,
        }
    }

    pub(crate) fn analyse(mut self, script: &List<'_>) -> Analysis {
        let place = Place::new(self.context.cwd.clone(), self.context.cwd_as_given);
        let exhausted = self.subshell(script, &Shell::new(Some(place), Environment::default())).err();
        self.ledger.settle(&mut self.steps);
        Analysis {
            steps: self.steps,
            exhausted,
            names: self.budget.names,
            outline: self.outline,
            is_provisional: self.is_provisional,
        }
    }

    /// Walks commands whose changes to the shell end with them, and returns what they print.
    pub(crate) fn subshell(&mut self, list: &List<'_>, shell: &Shell) -> Result<Stream, ExceededLimit> {
        Ok(self.list(list, shell.clone().into(), shell)?.printed)
    }

    /// Walks what goes on while all later commands run.
    pub(crate) fn concurrently<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.ledger.run_in_any_order(self.steps.len()..usize::MAX);
        walk(self)
    }

    /// The text of `span` in the script being walked.
    pub(crate) fn raw(&self, span: Span) -> &str {
        &self.text()[span.range()]
    }

    /// The script being walked.
    pub(crate) fn text(&self) -> &str {
        self.source.text()
    }

    /// Whether the names in a folder may be looked at. If not, the analysis is only provisional from here on.
    pub(crate) fn may_list_folders(&mut self) -> bool {
        self.is_provisional |= !self.lists_folders;
        self.lists_folders
    }

    /// Notes what the next step takes for granted.
    pub(crate) fn assume(&mut self, assumption: Assumption) {
        self.ledger.assume(self.steps.len(), assumption);
    }

    /// Adds a step for what the shell itself does, if it does anything.
    fn shell_step(&mut self, shell: &Shell, span: Span, effects: Vec<Effect>) {
        if !effects.is_empty() {
            self.steps.push(Step { effects, ..Step::in_shell(shell, span) });
        }
    }

    /// Lends `expand` an expander, and adds a step for the effects that it gathers.
    fn expanding<T>(
        &mut self,
        shell: &Shell,
        span: Span,
        expand: impl FnOnce(&mut Expander<'_, '_>) -> Result<T, ExceededLimit>,
    ) -> Result<T, ExceededLimit> {
        let mut expander = Expander::new(self, shell);
        let result = expand(&mut expander)?;
        let effects = expander.finish();
        self.shell_step(shell, span, effects);
        Ok(result)
    }

    fn opaque(&mut self, shell: &Shell, construct: OpaqueConstruct, span: Span) {
        self.shell_step(shell, span, vec![Effect::opaque(construct, span)]);
    }

    /// Adds a step that may be any command at all.
    pub(crate) fn unseen_command(&mut self, shell: &Shell, span: Span) {
        let effects = vec![Effect::opaque(OpaqueConstruct::Evaluation, span)];
        self.builtin_step(shell, span, vec![Arg::unknown(Certainty::Split)], effects);
    }

    /// Adds a step for words that the shell itself carries out.
    fn builtin_step(&mut self, shell: &Shell, span: Span, words: Vec<Arg<'static>>, effects: Vec<Effect>) {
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
