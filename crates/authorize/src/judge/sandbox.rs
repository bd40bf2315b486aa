//! What changes when the host has a sandbox.

use effects::{Access, Effect, EffectKind, Step};
use programs::{Danger, UnknownPart};

use crate::{Mode, Run, SandboxException};

/// Whether the sandbox stands in for grants. Where it lets writes through, each command must at least be known.
pub(super) fn confines(run: &Run, steps: &[Step]) -> bool {
    let is_unclassifiable = |step: &Step| {
        step.form.hazards.iter().any(|hazard| hazard.danger == Danger::Obscures)
            || step
                .effects
                .iter()
                .any(|effect| matches!(effect.kind, EffectKind::Opaque(_) | EffectKind::Unknown(UnknownPart::Value, _)))
    };
    run.has_sandbox
        && match run.mode {
            Mode::Plan => true,
            Mode::Build => false,
            Mode::AutoEdits => !steps.iter().any(is_unclassifiable),
        }
}

/// The strongest authority that `step` needs beyond what a writable sandbox gives unasked.
pub(super) fn exceptional(run: &Run, step: &Step) -> Option<SandboxException> {
    if !run.has_sandbox || run.mode != Mode::AutoEdits || step.invocation.is_none() {
        return None;
    }
    let of_effect = |effect: &Effect| match &effect.kind {
        EffectKind::Network | EffectKind::Fetch(_) => Some(SandboxException::NetworkAccess),
        EffectKind::Path(touch) => (touch.access == Access::Delete).then_some(SandboxException::FileDeletion),
        EffectKind::Repository
        | EffectKind::GitFiles(_)
        | EffectKind::ShowsCredential(_)
        | EffectKind::Run(_)
        | EffectKind::RunConfined
        | EffectKind::ForeignRepository
        | EffectKind::Configured(_)
        | EffectKind::ChangedEnvironment(_)
        | EffectKind::Environment(_)
        | EffectKind::Consequence(_)
        | EffectKind::ChangeRules
        | EffectKind::Unknown(..)
        | EffectKind::Opaque(_) => None,
    };
    let of_hazards = step.form.hazards.iter().filter_map(|hazard| match hazard.danger {
        Danger::Deletes => Some(SandboxException::FileDeletion),
        Danger::RewritesHistory => Some(SandboxException::HistoryRewrite),
        _ => None,
    });
    step.effects.iter().filter_map(of_effect).chain(of_hazards).max()
}
