//! What is remembered for one turn: a person's answers, and how often an unattended agent was refused.

use std::collections::HashMap;
use std::hash::BuildHasher;

use effects::{Access, Effect, Step};
use pathscope::ResolvedPath;
use programs::Danger;
use shellwords::{CommandKind, List};
use subjects::{Invocation, Literal};

use super::confirm::risky_call;
use super::{Case, Standing};
use crate::{Action, CoverageGap, Denial, DeniedBy, Judgement, PermitBasis, Reason, Request, Run, Verdict};

/// After this many refusals of one request, an unattended agent is told to wrap up.
const MAX_REFUSALS: u32 = 5;

#[derive(Debug, Default)]
pub(crate) struct Turn {
    number: u64,
    answers: HashMap<Key, Option<Denial>>,
    /// By the hash of the request and its run.
    refusals: HashMap<u64, u32>,
}

/// A whole request in its normal form, with its run and all that it resolved to.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    request: Request,
    run: Run,
    commands: Vec<Option<Invocation<'static>>>,
    paths: Vec<Option<ResolvedPath>>,
}

impl Turn {
    pub(super) fn number(&self) -> u64 {
        self.number
    }

    pub(crate) fn reset(&mut self) {
        *self = Self { number: self.number + 1, ..Self::default() };
    }

    /// Applies the turn's earlier answer, if there is one, to a request that would otherwise be asked.
    pub(super) fn replay(&self, request: &Request, run: &Run, judgement: &Judgement) -> Standing {
        if self.answers.is_empty() || is_asked_each_time(judgement) {
            return Standing::Open;
        }
        match self.answers.get(&Key::new(request, run, judgement)) {
            Some(Some(denial)) => Standing::Denied(denial.clone(), "turn_cache"),
            Some(None) if judgement.verdict() == Verdict::NotCovered && risky_call(request).is_none() => {
                Standing::Allowed(PermitBasis::TurnCache)
            }
            _ => Standing::Open,
        }
    }

    /// Keeps a person's "once" or refusal. A grant is not kept here, so that revoking it takes effect at once.
    pub(super) fn remember(&mut self, case: &Case, run: &Run) {
        let answer = match (&case.standing, case.judgement.verdict()) {
            (Standing::Allowed(PermitBasis::Once), Verdict::NotCovered) => None,
            (Standing::Denied(denial, _), Verdict::NotCovered | Verdict::Guarded | Verdict::Ask)
                if denial.by() == DeniedBy::User =>
            {
                Some(denial.clone())
            }
            _ => return,
        };
        self.answers.insert(Key::new(&case.request, run, &case.judgement), answer);
    }

    /// Counts a refusal, and returns whether it is time to wrap up.
    pub(super) fn refuse(&mut self, request: &Request, run: &Run) -> bool {
        let hash = self.refusals.hasher().hash_one((without_token(request), run));
        let count = self.refusals.entry(hash).or_default();
        *count = count.saturating_add(1);
        *count >= MAX_REFUSALS
    }
}

impl Key {
    pub(super) fn new(request: &Request, run: &Run, judgement: &Judgement) -> Self {
        let of_steps = judgement.steps().iter().flat_map(|step| {
            let touched = step.effects.iter().filter_map(Effect::touch).map(|touch| touch.target.path());
            touched.chain([step.folder.as_ref()])
        });
        let escapes = judgement.findings().iter().filter_map(|finding| match &finding.reason {
            Reason::NotCovered(CoverageGap::Escape(_, target)) => Some(Some(target)),
            _ => None,
        });
        let mut request = without_token(request);
        if let Action::Shell(text) = &mut request.action
            && let Some(normal) = normal_form(text, judgement)
        {
            *text = normal;
        }
        Self {
            request,
            run: run.clone(),
            commands: judgement.steps().iter().map(|step| step.invocation.clone()).collect(),
            paths: of_steps.chain(escapes).chain([judgement.cwd()]).map(Option::<&_>::cloned).collect(),
        }
    }
}

/// What a key needs of a command's `text`, so that spacing and needless quotes make no difference.
fn normal_form(text: &str, judgement: &Judgement) -> Option<String> {
    let tree = shellwords::parse(text).ok()?;
    let words = judgement.steps().first().and_then(|step| step.invocation.as_ref()).map(Invocation::words);
    // The key has these words already, with the program in its normal form.
    if is_only_words(&tree) && words.is_some_and(|words| words.iter().all(|word| word.text().is_some())) {
        return Some(String::new());
    }
    Some(Literal::from_tree(text, &tree).ok()?.as_str().to_owned())
}

/// Whether `tree` is one simple command, with no assignment, redirection, substitution or keyword.
fn is_only_words(tree: &List<'_>) -> bool {
    let [statement] = &tree.statements[..] else { return false };
    let [command] = &statement.first.commands[..] else { return false };
    let CommandKind::Simple(simple) = &command.kind else { return false };
    !statement.background
        && command.span == statement.span
        && command.redirects.is_empty()
        && simple.assignments.is_empty()
        && simple.words.iter().all(|word| word.literal().is_some())
}

/// A refused call stays refused, whichever token it comes back with.
fn without_token(request: &Request) -> Request {
    let mut request = request.clone();
    if risky_call(&request).is_some()
        && let Action::Tool(call) = &mut request.action
    {
        call.arguments = call.arguments_without_token();
    }
    request
}

/// Whether an answer can be reused. A deletion or move is asked each time, because the path may hold something else by
/// then. So is a forced ask, except that a refusal given while the settings are broken is remembered.
fn is_asked_each_time(judgement: &Judgement) -> bool {
    let is_forced = |reason: &Reason| reason.verdict() == Verdict::Ask && !matches!(reason, Reason::BrokenSettings(_));
    judgement.findings().iter().any(|finding| is_forced(&finding.reason)) || judgement.steps().iter().any(removes)
}

pub(super) fn removes(step: &Step) -> bool {
    let mut touches = step.effects.iter().filter_map(Effect::touch);
    touches.any(|touch| matches!(touch.access, Access::Delete | Access::Move))
        || step.form.hazards.iter().any(|hazard| matches!(hazard.danger, Danger::Deletes | Danger::RewritesHistory))
}
