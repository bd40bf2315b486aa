//! Commands that name a protected file and do not show it: they load it, sign in with it, pass over it, or copy it to a
//! name that is as well protected.

mod environment;
mod everyday;

use effects::{Access, Effect, EffectKind, EffectOrigin, OpaqueConstruct, Step};
use pathscope::{FileAccess, FileKind, PathCategory, ProtectedHit};
use programs::{Arg, CodeSource, Purpose, StatedPurpose, UnknownPart};

use super::Judge;
use super::permit::needs_command_grant;
use crate::{CoverageGap, Reason};

/// The options with which `cp`, `ln` and `mv` make no other file than the one that is named.
const PLAIN_COPY_OPTIONS: [&str; 11] = ["--", "-a", "-f", "-i", "-n", "-p", "-s", "-sf", "-sfn", "-snf", "-v"];

/// How far the use of a protected file is from needing a question.
enum Use {
    /// The command's other effects need all the permission that it takes.
    Ordinary,
    /// It is no cause for a stop, but only a grant that spells the file's name allows it.
    NeedsSpelling,
}

impl Judge<'_> {
    /// What is left of `reason`, which speaks against `effect`, in view of what the step uses the file for.
    pub(super) fn in_view_of_use(&self, reason: Reason, index: usize, effect: &Effect) -> Option<Reason> {
        let Reason::Protected(hit) = &reason else { return Some(reason) };
        let step = &self.steps[index];
        let found = match self.stated_use(step, effect, hit) {
            None if removes_git_lock(effect, hit) => Some(Use::Ordinary),
            None if self.is_kept_as_safe(index, effect, hit) => Some(Use::Ordinary),
            None if self.is_exported(step, hit) || self.is_everyday_use(index, effect, hit) => Some(Use::NeedsSpelling),
            found => found,
        };
        match found {
            None => Some(reason),
            Some(Use::Ordinary) => None,
            Some(Use::NeedsSpelling) => (self.whole.literal.is_none() && !self.covers(index).spell(effect.origin))
                .then_some(Reason::NotCovered(CoverageGap::NeedsSpelling)),
        }
    }

    /// The use that the option before the file's name states.
    fn stated_use(&self, step: &Step, effect: &Effect, hit: &ProtectedHit) -> Option<Use> {
        let (EffectOrigin::Word(word), touch) = (effect.origin, effect.touch()?) else { return None };
        let invocation = step.invocation.as_ref()?;
        let stated = StatedPurpose::of(invocation.words(), word)?;
        let has = |wanted: fn(&EffectKind) -> bool| step.effects.iter().any(|effect| wanted(&effect.kind));
        let is_handed_over = matches!(touch.access, Access::Read | Access::Mention)
            && touch.visit.is_none()
            && has(does_more_than_print)
            && !has(|kind| matches!(kind, EffectKind::Run(CodeSource::Inline)));
        let fits = match (stated.purpose, hit.entry.category()) {
            (Purpose::Environment, PathCategory::EnvFiles) => {
                is_handed_over && !self.may_print_variables(self.steps.iter())
            }
            (Purpose::Credentials, PathCategory::Credentials | PathCategory::KeyFiles) => is_handed_over,
            (Purpose::Exclusion, category) => touch.access == Access::Mention && category != PathCategory::Credentials,
            _ => false,
        };
        let is_value_of_option = || {
            let options = invocation.meaning().options;
            options.iter().any(|given| !given.is_guess && given.value.is_some_and(|value| value.word == word))
        };
        // Code from the project's files could open the file whatever its words are.
        let is_certain = !stated.may_be_operand
            || has(|kind| matches!(kind, EffectKind::Run(CodeSource::Files)))
            || is_value_of_option();
        let needs_grant = !self.is_confined && step.effects.iter().any(needs_command_grant);
        fits.then_some(if is_certain && needs_grant { Use::Ordinary } else { Use::NeedsSpelling })
    }

    /// Whether the step copies, links or moves a secret, and only to names that are secrets too.
    fn is_kept_as_safe(&self, index: usize, effect: &Effect, hit: &ProtectedHit) -> bool {
        let is_secret =
            |hit: &ProtectedHit| matches!(hit.entry.category(), PathCategory::EnvFiles | PathCategory::KeyFiles);
        let step = &self.steps[index];
        let is_plain = |word: &Arg<'_>| {
            word.text().is_some_and(|text| !text.starts_with('-') || PLAIN_COPY_OPTIONS.contains(&text))
        };
        let is_source = effect.origin != EffectOrigin::Shell
            && effect.touch().is_some_and(|touch| {
                matches!(touch.access, Access::Read | Access::Move)
                    && touch.target.resolution().is_some_and(|source| source.kind() != FileKind::Folder)
            });
        if !(is_secret(hit)
            && is_source
            && matches!(program(step), "cp" | "ln" | "mv")
            && words(step).iter().all(is_plain))
        {
            return false;
        }
        let own = step.effects.iter().filter(|effect| effect.origin != EffectOrigin::Shell);
        let mut copies = own
            .filter_map(Effect::touch)
            .filter(|touch| matches!(touch.access, Access::Write | Access::Place))
            .peekable();
        let is_safe = |path: &pathscope::ResolvedPath| {
            self.protection.check_file_name(path.as_path(), FileAccess::Read).is_some_and(|hit| is_secret(&hit))
        };
        // The copy is not there yet, so a walk for another step would miss it.
        let mut others = self.steps.iter().enumerate().filter(|(other, _)| *other != index);
        copies.peek().is_some()
            && copies.all(|copy| copy.target.path().is_some_and(is_safe))
            && !others.any(|(_, other)| other.effects.iter().any(may_read_unnamed_file))
    }
}

/// Whether `effect` only removes the lock that a crashed git leaves behind.
fn removes_git_lock(effect: &Effect, hit: &ProtectedHit) -> bool {
    hit.entry.category() == PathCategory::VersionControl
        && hit.path.ends_with("index.lock")
        && effect.touch().is_some_and(|touch| touch.access == Access::Delete)
}

fn words(step: &Step) -> &[Arg<'static>] {
    step.invocation.as_ref().map_or(&[], |invocation| invocation.words())
}

fn program(step: &Step) -> &str {
    words(step).first().and_then(Arg::text).unwrap_or_default()
}

/// Whether a program with this effect may have another use for a file than to print it.
fn does_more_than_print(kind: &EffectKind) -> bool {
    matches!(
        kind,
        EffectKind::Run(_) | EffectKind::Network | EffectKind::Fetch(_) | EffectKind::Unknown(UnknownPart::Program, _)
    )
}

fn may_read_unnamed_file(effect: &Effect) -> bool {
    match &effect.kind {
        EffectKind::Path(touch) => {
            touch.access == Access::Read && (touch.visit.is_some() || touch.target.path().is_none())
        }
        kind => matches!(kind, EffectKind::GitFiles(_) | EffectKind::Opaque(OpaqueConstruct::Stale)),
    }
}
