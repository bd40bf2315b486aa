//! How a call is recognised when it comes again, and how much of it may be kept.

use effects::{EffectKind, EffectOrigin, OpaqueConstruct, Step};
use grants::{Item, Rule, Timestamp};
use programs::{CodeSource, Widening};
use safety_tokens::Digest;
use subjects::{Invocation, Subject, names_secret, text_holds_secret};

use super::{Entry, Obstacle, is_saved};
use crate::audit::{first_distinct, redact};
use crate::decide::answer::reasons_to_ask;
use crate::decide::grant::distinct;
use crate::decide::turn::Key;
use crate::{Action, Engine, Judgement, Request, Run, Verdict};

/// A longer request or reason is not kept. It probably carries data, and would crowd out the others.
const MAX_TEXT_LEN: usize = 1024;
/// The most requests, and the most programs, that are named for one call.
const MAX_NAMED: usize = 8;

/// One call of an agent's tool, judged.
#[derive(Clone, Copy, Debug)]
pub struct Attempt<'a> {
    /// Everything that the call would do.
    pub judged: &'a [(&'a Request, Judgement)],
    /// The run that it was judged for.
    pub run: &'a Run,
    /// What else makes it this very call, such as the text that an edit would write. It is never kept.
    pub details: &'a str,
    /// Text that nobody can guess and that is never kept, such as the id of the agent's session. Without it, a call
    /// that holds a known secret cannot be approved, because the secret could be guessed from the call's hash.
    pub salt: Option<&'a str>,
}

impl Attempt<'_> {
    /// The hash of the call with all that it resolves to and every reason to ask. Only a question has one, so nothing
    /// that is denied can be approved.
    pub(super) fn fingerprint(&self, project: &str) -> Option<String> {
        (self.obstacle()? == Obstacle::Question).then_some(())?;
        let holds_secret = text_holds_secret(self.details)
            || self.judged.iter().any(|(request, judgement)| redact::text(request, judgement).is_none());
        let salt = if holds_secret { self.salt? } else { "" };
        let meanings = self.judged.iter().map(|(request, judgement)| {
            (format!("{:?}", Key::new(request, self.run, judgement)), reasons_to_ask(judgement))
        });
        Some(Digest::of(&(project, salt, self.details, meanings.collect::<Vec<_>>())).ok()?.to_string())
    }

    /// What is kept of the call. An allowed one has no entry.
    pub(super) fn entry(&self, engine: &Engine, project: String) -> Option<Entry> {
        let obstacle = self.obstacle()?;
        let (request, judgement) = self.judged.iter().find(|(_, it)| Obstacle::of(it.verdict()) == Some(obstacle))?;
        let is_plain = is_plain(request, judgement);
        let fits = |text: &String| text.len() <= MAX_TEXT_LEN && !text_holds_secret(text);
        let ground = judgement.deciding()?.reason.name();
        let reason = is_plain.then(|| judgement.message()).filter(fits).unwrap_or_else(|| ground.replace('_', " "));
        let anchors = engine.settings.anchors();
        let suggested: Vec<_> = self.suggested(engine).iter().map(|rule| Item::from_rule(rule, &anchors)).collect();
        let call = self.text();

        let fingerprint = self.fingerprint(&project);
        let shared = if obstacle == Obstacle::NotCovered && !suggested.is_empty() { "" } else { &call };
        let row = || Digest::of(&(obstacle, ground, shared, &suggested)).ok().map(|digest| digest.to_string());
        Some(Entry {
            time: Timestamp::now(),
            is_fingerprint: fingerprint.is_some(),
            key: fingerprint.or_else(row)?,
            folder: judgement.cwd().map(ToString::to_string).unwrap_or_default(),
            request: (is_plain && obstacle == Obstacle::NotCovered && self.judged.len() == 1)
                .then(|| (*request).clone()),
            project,
            obstacle,
            call,
            reason,
            suggested,
        })
    }

    fn obstacle(&self) -> Option<Obstacle> {
        Obstacle::of(self.judged.iter().map(|(_, judgement)| judgement.verdict()).max()?)
    }

    /// The grants that together allow the whole call, if there are such and they may be kept.
    fn suggested(&self, engine: &Engine) -> Vec<Rule> {
        let open = self.judged.iter().filter(|(_, judgement)| judgement.verdict() != Verdict::Allow);
        let each = open.map(|(request, judgement)| {
            let (rules, is_plain) = (engine.suggest(request, judgement), is_plain(request, judgement));
            let may_keep = |rule: &Rule| !rule.subject.holds_secret() && (is_plain || !spells_arguments(&rule.subject));
            (rules.iter().any(|rule| !is_saved(rule, engine)) && rules.iter().all(may_keep)).then_some(rules)
        });
        distinct(each.collect::<Option<Vec<_>>>().unwrap_or_default().concat())
    }

    fn text(&self) -> String {
        let shown = self.judged.iter().take(MAX_NAMED).map(|(request, judgement)| {
            if is_plain(request, judgement) { request.action.to_string() } else { outline(request, judgement) }
        });
        let more = (self.judged.len() > MAX_NAMED).then(|| format!("and {} more", self.judged.len() - MAX_NAMED));
        shown.chain(more).collect::<Vec<_>>().join("; ")
    }
}

impl Obstacle {
    fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::Allow => None,
            Verdict::NotCovered => Some(Self::NotCovered),
            Verdict::Guarded | Verdict::Ask => Some(Self::Question),
            Verdict::Deny => Some(Self::Denied),
        }
    }
}

/// Whether the request's text may be kept: it holds no known secret, and no code or data in which one could hide.
fn is_plain(request: &Request, judgement: &Judgement) -> bool {
    let has_no_data = match &request.action {
        Action::Shell(text) => {
            let steps = judgement.steps();
            !steps.is_empty()
                && !text.contains("<<")
                && !quotes_a_script(text, steps)
                && !text.trim().contains('\n')
                && steps.iter().all(|step| !carries_data(step, text))
        }
        Action::WebFetch(url) => !url.contains(['?', '#', '@']),
        Action::Tool(_) => false,
        Action::File(_) | Action::WebSearch(_) | Action::Delegate(_) => true,
    };
    has_no_data
        && request.content.is_none()
        && redact::text(request, judgement).is_some_and(|text| text.len() <= MAX_TEXT_LEN)
}

/// Whether the command `text` hands a script to another shell, as `bash -c 'a b'` and `ssh host 'a b'` do.
fn quotes_a_script(text: &str, steps: &[Step]) -> bool {
    let phrases = |step: &Step| step.invocation.iter().flat_map(Invocation::words).any(|it| it.start().contains(' '));
    let is_remote = |step: &Step| step.invocation.as_ref().and_then(Invocation::program_name) == Some("ssh");
    // The steps of a script all have the span of the word that holds it.
    let is_in_script = |step: &Step| text.get(step.span.range()).is_none_or(|word| word.starts_with(['\'', '"', '$']));
    steps.iter().any(phrases) && steps.iter().any(|step| is_remote(step) || is_in_script(step))
}

/// Whether a grant holds words other than a program and its known subcommands.
fn spells_arguments(subject: &Subject) -> bool {
    match subject {
        Subject::Command(pattern) => redact::program(pattern.words()).1,
        Subject::Compound(_) | Subject::Literal(_) => true,
        Subject::Tool(_) | Subject::Preset(_) => false,
    }
}

/// Whether a step of the command `text` has code or data among its words.
fn carries_data(step: &Step, text: &str) -> bool {
    let is_code_or_secret = |kind: &EffectKind| match kind {
        EffectKind::Environment(name) => name.as_deref().is_none_or(names_secret),
        EffectKind::Opaque(construct) => matches!(construct, OpaqueConstruct::Evaluation | OpaqueConstruct::Function),
        kind => matches!(kind, EffectKind::Run(CodeSource::Inline)),
    };
    // `echo` into a pipe or a file does the work of a here-document, as in `echo … | sudo -S`.
    let prints = matches!(step.invocation.as_ref().and_then(Invocation::program_name), Some("echo" | "printf"));
    let is_redirected = || {
        step.outer.is_some()
            || step.effects.iter().any(|effect| effect.origin == EffectOrigin::Shell)
            || text.get(step.span.range().end..).is_none_or(|rest| rest.contains(['|', '>', ')', '`']))
    };
    step.effects.iter().any(|effect| is_code_or_secret(&effect.kind))
        || (step.form.widening == Widening::Never && !step.effects.is_empty())
        || (prints && is_redirected())
}

/// The request without its arguments, as the audit log names it.
fn outline(request: &Request, judgement: &Judgement) -> String {
    let invocations = judgement.steps().iter().filter_map(|step| step.invocation.as_ref());
    let programs = first_distinct(invocations.map(|invocation| redact::program(invocation.words()).0), MAX_NAMED);
    let names = if programs.is_empty() { redact::name(request.action.name()) } else { programs.join(" …, ") };
    names + " …"
}
