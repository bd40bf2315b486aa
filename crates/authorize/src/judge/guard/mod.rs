//! The guard: effects that would lose something for good or show a secret.
//!
//! Most agents run whatever they are not told to stop, so these are asked about in every mode. Unlike an approval, a stop
//! may rest on a guess. It must still point at real harm, because a needless stop gets Hallpass uninstalled.

mod deletion;
mod lost_work;

use effects::{Effect, EffectKind};

use super::Judge;
use super::cover::Covers;
use crate::{Harm, Reason};

impl<'a> Judge<'a> {
    /// The guard's ruling on one effect of the step with this index. `covers` gives the step's command grants.
    pub(super) fn guard<'c>(
        &self,
        index: usize,
        effect: &Effect,
        covers: impl FnOnce() -> &'c Covers<'a>,
    ) -> Option<Reason>
    where
        'a: 'c,
    {
        let harm = self.harm(index, effect)?;
        let is_lifted = self.engine.settings.global_options().unguarded.contains(&harm.kind)
            || self.whole.literal.is_some()
            || covers().spell(effect);
        (!is_lifted).then(|| Reason::Guarded(Box::new(harm)))
    }

    fn harm(&self, index: usize, effect: &Effect) -> Option<Harm> {
        match &effect.kind {
            EffectKind::Path(touch) => self.harm_to_files(index, touch),
            EffectKind::GitFiles(selection) => self.discarded_work(index, selection),
            EffectKind::Repository
            | EffectKind::ShowsCredential(_)
            | EffectKind::Run(_)
            | EffectKind::ForeignRepository
            | EffectKind::Configured(_)
            | EffectKind::ChangedEnvironment(_)
            | EffectKind::Network
            | EffectKind::Fetch(_)
            | EffectKind::Environment(_)
            | EffectKind::ChangeRules
            | EffectKind::Unknown(..)
            | EffectKind::Opaque(_) => None,
        }
    }
}
