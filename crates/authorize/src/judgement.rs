//! A verdict, with all that led to it.

use std::cmp::Reverse;

use effects::{Access, Effect, EffectKind, Step};
use pathscope::ResolvedPath;
use shellwords::Span;

use crate::{Action, CoverageGap, Mend, Reason};

/// What was found about a request.
#[derive(Clone, Debug)]
#[must_use]
pub struct Judgement {
    pub(crate) steps: Vec<Step>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) cwd: Option<ResolvedPath>,
    pub(crate) home: ResolvedPath,
    /// The request with the words that make its searches skip protected files. The spans are of this text.
    pub(crate) mend: Option<Box<Mend>>,
    /// That request again, with a launcher in front of the steps that are confined.
    pub(crate) confinement: Option<Box<Mend>>,
}

/// One reason for a verdict, and the step or effect that it is about.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The reason, which implies the verdict.
    pub reason: Reason,
    /// The index of the step, unless it is about the whole request.
    pub step: Option<usize>,
    /// The index of the step's effect, unless it is about the whole step.
    pub effect: Option<usize>,
}

/// Whether a request may run. A stricter verdict compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[must_use]
pub enum Verdict {
    /// It may run unasked.
    Allow,
    /// No rule allows it and none forbids it. A person can allow it once, or grant it.
    NotCovered,
    /// It would lose something for good, or show a secret. A person must be asked, unless a grant spells the dangerous
    /// words.
    Guarded,
    /// A person must be asked, whatever is granted.
    Ask,
    /// It must not run.
    Deny,
}

impl Verdict {
    /// `allow`, `ask` or `deny`. Every kind of ask is `ask`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::NotCovered | Self::Guarded | Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

impl Judgement {
    /// The strictest verdict of any finding.
    pub fn verdict(&self) -> Verdict {
        self.deciding().map_or(Verdict::Allow, |finding| finding.reason.verdict())
    }

    /// The finding that gives the verdict. A request that does nothing at all has none.
    pub fn deciding(&self) -> Option<&Finding> {
        self.weightiest(self.findings.iter())
    }

    /// What must run in place of the request, if the run [applies mends](crate::Run::applies_mends) or
    /// [confines](crate::Run::confine), and it needed that. The verdict and the steps are then those of the mended
    /// request. So are the spans, except that they do not count a launcher's words.
    pub fn mend(&self) -> Option<&Mend> {
        self.confinement.as_deref().or(self.mend.as_deref())
    }

    /// The action that was judged when `asked` was asked about.
    pub(crate) fn action<'j>(&'j self, asked: &'j Action) -> &'j Action {
        self.mend.as_ref().map_or(asked, |mend| &mend.action)
    }

    /// What the request would do.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Every finding: those on steps in their order, then those on the whole request.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The findings on the step with this index.
    pub fn findings_on(&self, step: usize) -> &[Finding] {
        let before = |bound| self.findings.partition_point(|finding| finding.step.is_some_and(|own| own < bound));
        &self.findings[before(step)..before(step + 1)]
    }

    /// The findings on a step that are worth showing. It leaves out those that a stricter finding on the same effect
    /// overrules, and those about a word that only might be a path.
    pub fn findings_to_show(&self, step: usize) -> impl Iterator<Item = &Finding> {
        let by_effect = self.findings_on(step).chunk_by(|one, next| one.effect == next.effect);
        let says_more = self.steps[step].effects.iter().any(|effect| effect.touch().is_none());
        let is_telling = move |finding: &&Finding| {
            let is_routine = matches!(
                finding.reason,
                Reason::Granted(_) | Reason::NotCovered(CoverageGap::NoGrant | CoverageGap::NeedsSpelling)
            );
            !(says_more && is_routine && self.is_on_mention(finding))
        };
        by_effect.filter_map(|findings| self.weightiest(findings.iter())).filter(is_telling)
    }

    /// The verdict on the step with this index.
    pub fn verdict_on(&self, step: usize) -> Verdict {
        self.findings_on(step).iter().map(|finding| finding.reason.verdict()).max().unwrap_or(Verdict::Allow)
    }

    /// The effect that `finding` is about.
    pub fn effect_of(&self, finding: &Finding) -> Option<&Effect> {
        self.steps.get(finding.step?)?.effects.get(finding.effect?)
    }

    /// The part of a shell command that `finding` is about.
    pub fn span_of(&self, finding: &Finding) -> Option<Span> {
        match (&finding.reason, self.effect_of(finding)) {
            (Reason::Unparsed(error), _) => Some(error.span),
            (_, Some(effect)) => Some(effect.span),
            _ => Some(self.steps.get(finding.step?)?.span),
        }
    }

    /// The folder that the request starts in, if it exists.
    pub fn cwd(&self) -> Option<&ResolvedPath> {
        self.cwd.as_ref()
    }

    /// The variables that a host which [applies them](crate::Run::applies_environment) must set, or with `None` remove,
    /// so that the command obeys no project file.
    pub fn environment(&self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        let isolated = self.findings.iter().filter(|finding| matches!(finding.reason, Reason::Isolated));
        isolated
            .filter_map(|finding| match self.effect_of(finding)?.kind {
                EffectKind::Configured(isolation) => Some(isolation.environment),
                _ => None,
            })
            .flatten()
            .copied()
    }

    /// The finding that decides: the strictest, then the most informative, then the first.
    fn weightiest<'f>(&self, findings: impl Iterator<Item = &'f Finding>) -> Option<&'f Finding> {
        findings.min_by_key(|finding| {
            (Reverse((finding.reason.verdict(), finding.reason.weight())), self.is_on_mention(finding))
        })
    }

    fn is_on_mention(&self, finding: &Finding) -> bool {
        self.effect_of(finding).and_then(Effect::touch).is_some_and(|touch| touch.access == Access::Mention)
    }
}
