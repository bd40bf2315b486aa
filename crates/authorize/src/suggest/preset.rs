//! The presets that fit a request.

use effects::Effect;
use grants::Rule;
use subjects::Subject;

use super::{Breadth, Suggester, allow};
use crate::judge::StepPresets;
use crate::{CoverageGap, Reason};

impl Suggester<'_> {
    /// The presets of the step with this index, if they are to be suggested.
    ///
    /// A runner and the command inside it share one grant. If either needs that grant, a preset would add nothing.
    pub(super) fn presets_of(&self, index: usize) -> Option<StepPresets<'_>> {
        let steps = self.judgement.steps();
        let first = std::iter::successors(Some(index), |&inner| Some(steps[inner].outer?.step)).last()?;
        let inner = (first + 1..steps.len()).take_while(|&it| steps[it].outer.is_some_and(|outer| outer.step >= first));
        let needs_no_command = |number: usize| {
            let presets = StepPresets::new(self.engine, steps, number);
            let mut gaps = self.judgement.findings_on(number).iter().filter_map(|finding| match &finding.reason {
                Reason::NotCovered(gap) => Some((gap, self.judgement.effect_of(finding)?)),
                _ => None,
            });
            !self.is_guarded(number)
                && gaps.all(|(gap, effect)| {
                    self.preset_for(&presets, gap, effect).is_some()
                        || self.has_grant_of_its_own(&steps[number], effect)
                })
        };
        (self.breadth == Breadth::Presets && [first].into_iter().chain(inner).all(needs_no_command))
            .then(|| StepPresets::new(self.engine, steps, index))
    }

    /// The preset that would close `gap`, as a rule.
    pub(super) fn preset_for(&self, presets: &StepPresets<'_>, gap: &CoverageGap, effect: &Effect) -> Option<Rule> {
        if matches!(gap, CoverageGap::NeedsOwnGrant(_) | CoverageGap::NeedsSpelling | CoverageGap::Escape(..)) {
            return None;
        }
        let preset = presets.of(effect)?;
        // A preset is granted for where the request starts, and so covers no step that has left that place.
        let scope = self.scope_of(self.judgement.cwd()?)?;
        scope
            .contains(self.engine.rule_path(presets.folder_for(preset)?))
            .then(|| allow(Subject::Preset(preset), scope))
    }
}
