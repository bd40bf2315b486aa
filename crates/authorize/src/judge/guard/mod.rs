//! The guard: effects that would lose something for good or show a secret.
//!
//! Most agents run whatever they are not told to stop, so these are asked about in every mode. Unlike an approval, a stop
//! may rest on a guess. It must still point at real harm, because a needless stop gets Hallpass uninstalled.

mod consequence;
mod deletion;
mod likely_paths;
mod lost_work;
mod secrets;

use effects::{Effect, EffectKind, EffectOrigin, Guess};

pub(super) use self::lost_work::is_build_output;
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
        self.unless_lifted(harm, || covers().spell(effect.origin))
    }

    /// The guard's ruling on something that the step with this index probably does.
    pub(super) fn guard_guess(&self, index: usize, guess: &Guess) -> Option<Reason> {
        let (harm, origin) = self.harm_of_guess(index, guess)?;
        self.unless_lifted(harm, || self.covers(index).spell(origin))
    }

    fn harm_of_guess(&self, index: usize, guess: &Guess) -> Option<(Harm, EffectOrigin)> {
        Some(match guess {
            Guess::Effect(effect) => match effect.touch() {
                Some(touch) => (self.guessed_harm(index, touch)?, effect.origin),
                None => (self.harm(index, effect)?, effect.origin),
            },
            Guess::Prints(secret, origin) => (secrets::exposure("print", secret), *origin),
            Guess::Sends(secret, origin) => (secrets::exposure("send away", secret), *origin),
            Guess::HandsOnSecret | Guess::Code(_) => return None,
        })
    }

    fn unless_lifted(&self, harm: Harm, is_spelled: impl FnOnce() -> bool) -> Option<Reason> {
        let is_lifted = self.engine.settings.global_options().unguarded.contains(&harm.kind)
            || self.whole.literal.is_some()
            || is_spelled();
        (!is_lifted).then(|| Reason::Guarded(Box::new(harm)))
    }

    fn harm(&self, index: usize, effect: &Effect) -> Option<Harm> {
        match &effect.kind {
            EffectKind::Path(touch) => self.harm_to_files(index, touch),
            EffectKind::GitFiles(selection) => self.discarded_work(index, selection),
            EffectKind::Consequence(consequence) => self.harm_in(index, consequence),
            EffectKind::Repository
            | EffectKind::ShowsCredential(_)
            | EffectKind::Run(_)
            | EffectKind::RunConfined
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
