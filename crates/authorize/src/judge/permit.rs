//! What lets an effect through: a declared scope, the mode, a grant or a preset.

use std::path::Path;

use effects::{Access, Effect, EffectKind, EffectOrigin, PathAccess, Step};
use grants::{Rule, RuleQuery, RuleSet};
use pathscope::{FinalLink, PathCategory, ResolvedPath};
use programs::{CodeSource, UnknownPart};
use subjects::{FileTool, Preset, Tool};

use super::access::AccessRules;
use super::cover::Covers;
use super::{Judge, StepPresets};
use crate::{CoverageGap, DeclaredScope, Mode, Reason};

impl<'a> Judge<'a> {
    /// The ruling on `effect`, protections and restrictions aside. `covers` gives the step's command grants.
    pub(super) fn permit<'c>(&self, step: &'a Step, effect: &Effect, covers: impl FnOnce() -> &'c Covers<'a>) -> Reason
    where
        'a: 'c,
    {
        let is_plan = self.run.mode == Mode::Plan;
        let by_itself = match &effect.kind {
            EffectKind::Path(touch) if touch.access.changes() && !is_plan && self.run.scope.is_some() => {
                self.run.scope.as_ref().map(|scope| ruling_of_scope(scope, step, touch))
            }
            EffectKind::Repository => Some(Reason::ReadOnly),
            EffectKind::RunConfined => Some(Reason::Launched),
            EffectKind::GitFiles(selection) => (!self.may_hide_forbidden_file(selection)).then_some(Reason::ReadOnly),
            EffectKind::ShowsCredential(_) => None,
            EffectKind::Configured(isolation) if self.run.applies_environment && !isolation.environment.is_empty() => {
                Some(Reason::Isolated)
            }
            _ if self.is_confined => Some(Reason::Confined),
            _ if may_be_declared_read(effect)
                && let Some(entry) = self.read_only_entry(step) =>
            {
                self.stays_readable(step, effect).then(|| Reason::DeclaredRead(self.rules.cite(entry)))
            }
            _ if is_plan && !only_reads(effect) => Some(Reason::PlanMode),
            EffectKind::Path(touch) => self.permit_touch(touch),
            EffectKind::Fetch(host) => {
                let allowance = |folder| self.rules.allowance(RuleQuery::Web(&Tool::WebFetch, Some(host)), folder);
                step.folder.as_ref().and_then(allowance).map(|rule| self.rules.granted(rule))
            }
            EffectKind::Run(_)
            | EffectKind::ForeignRepository
            | EffectKind::Configured(_)
            | EffectKind::ChangedEnvironment(_)
            | EffectKind::Network
            | EffectKind::Environment(_)
            | EffectKind::ChangeRules
            | EffectKind::Consequence(_)
            | EffectKind::Unknown(..)
            | EffectKind::Opaque(_) => None,
        };
        by_itself.unwrap_or_else(|| match (covers().ruling(effect, self), self.whole.literal) {
            (Reason::NotCovered(_), Some(literal)) => self.rules.granted(literal),
            (Reason::NotCovered(CoverageGap::NoGrant), _) if matches!(effect.kind, EffectKind::GitFiles(_)) => {
                Reason::NotCovered(CoverageGap::UnseenHistory)
            }
            (reason, _) => reason,
        })
    }

    /// Puts a preset that covers `effect` in place of a `ruling` that lacks a grant. In plan mode only a read counts.
    pub(super) fn or_preset(&self, ruling: Reason, effect: &Effect, presets: &StepPresets<'_>) -> Reason {
        let is_open = matches!(ruling, Reason::NotCovered(_) | Reason::PlanMode);
        if !is_open || !self.rules.sets().any(RuleSet::has_presets) {
            return ruling;
        }
        let reads = |preset| matches!(preset, Preset::RemoteRead | Preset::References);
        let preset = presets.of(effect).filter(|&preset| self.run.mode != Mode::Plan || reads(preset));
        let rule = preset.and_then(|it| self.rules.allowance(RuleQuery::Preset(it), presets.folder_for(it)?));
        rule.map_or(ruling, |rule| self.rules.granted(rule))
    }

    /// Whether `reason` only asks for a grant on the very place that `effect` writes, and there is one.
    pub(super) fn is_lifted_by_own_grant(&self, reason: &Reason, step: usize, effect: &Effect) -> bool {
        let Reason::NotCovered(CoverageGap::NeedsOwnGrant(hit)) = reason else { return false };
        let resolve = |path: &Path| ResolvedPath::root().resolve(path, FinalLink::Follow).ok();
        let is_on_the_place = |rule: &Rule| {
            let scope = rule.scope.path().and_then(resolve);
            // Any name in a folder on `PATH` can stand in for a trusted program, so a grant there must name the file.
            let scope = scope
                .filter(|scope| hit.entry.category() != PathCategory::Programs || scope.path().as_path() == hit.path);
            scope.is_some_and(|scope| self.protection.check(&scope, pathscope::FileAccess::Write).is_some())
        };
        let tools = self.tool.map_or([FileTool::Create, FileTool::Edit], |tool| [tool; 2]);
        let has_path_grant = resolve(&hit.path).is_some_and(|place| {
            let allowance = |tool| self.rules.allowance(RuleQuery::Tool(&Tool::File(tool)), place.path());
            tools.into_iter().filter_map(allowance).any(is_on_the_place)
        });
        has_path_grant || self.whole.literal.is_some() || self.covers(step).spell(effect.origin)
    }

    /// Whether the folder that `step` runs in, and the path that `effect` may name, can be read with no grant.
    fn stays_readable(&self, step: &Step, effect: &Effect) -> bool {
        let is_readable = |path: Option<&ResolvedPath>| {
            path.is_some_and(|path| self.engine.is_in_project(path) || self.engine.settings.allowances().open_read)
        };
        is_readable(step.folder.as_ref()) && effect.touch().is_none_or(|touch| is_readable(touch.target.path()))
    }

    fn permit_touch(&self, touch: &PathAccess) -> Option<Reason> {
        let target = touch.target.resolution()?;
        // To enter a folder outside the project needs no grant if a step runs there: that step needs one for the folder.
        if touch.access == Access::Enter
            && !self.engine.is_in_project(target.path())
            && self.is_granted_folder(target.path())
        {
            return Some(Reason::ReadOnly);
        }
        self.permit_path(touch, target.path(), &self.access_rules(touch))
    }

    /// What allows `touch` to reach `path`, short of a command grant.
    pub(super) fn permit_path(
        &self,
        touch: &PathAccess,
        path: &ResolvedPath,
        applicable: &AccessRules,
    ) -> Option<Reason> {
        let settings = &self.engine.settings;
        let is_inside = |path| self.engine.is_in_project(path);
        let is_writable =
            |path| is_inside(path) || settings.allowances().writable_folders.iter().any(|folder| folder.contains(path));
        let edits_freely = self.run.mode == Mode::AutoEdits;
        match touch.access {
            Access::Enter | Access::List | Access::Read if is_inside(path) => Some(Reason::ReadOnly),
            Access::Enter | Access::List | Access::Read if settings.allowances().open_read => Some(Reason::OpenRead),
            Access::Write | Access::CreateFolder | Access::Place if edits_freely && is_writable(path) => {
                Some(Reason::AutoEdit)
            }
            Access::Move if edits_freely && is_inside(path) && touch.moved_to.as_ref().is_some_and(is_inside) => {
                Some(Reason::AutoEdit)
            }
            _ => {
                let allowance = |&tool| self.rules.allowance(RuleQuery::Tool(&Tool::File(tool)), path);
                let (first, others) = applicable.allowed_by.split_first()?;
                let rule = || allowance(first).filter(|_| others.iter().all(|tool| allowance(tool).is_some()));
                self.special_tool_grant(path).or_else(|| rule().map(|rule| self.rules.granted(rule)))
            }
        }
    }

    fn is_granted_folder(&self, folder: &ResolvedPath) -> bool {
        let runs = |step: &&Step| step.effects.iter().any(needs_command_grant);
        let folders = || self.steps.iter().filter(runs).filter_map(|step| step.folder.as_ref()).collect();
        self.granted_folders.get_or_init(folders).contains(folder)
    }
}

/// Whether `effect` is the program's own work, which no grant on a path or a host could cover.
pub(super) fn needs_command_grant(effect: &Effect) -> bool {
    match effect.kind {
        EffectKind::Run(_) | EffectKind::ForeignRepository | EffectKind::Network | EffectKind::Unknown(..) => true,
        EffectKind::Path(_)
        | EffectKind::Repository
        | EffectKind::GitFiles(_)
        | EffectKind::ShowsCredential(_)
        | EffectKind::Configured(_)
        | EffectKind::ChangedEnvironment(_)
        | EffectKind::Fetch(_)
        | EffectKind::Environment(_)
        | EffectKind::Consequence(_)
        | EffectKind::ChangeRules
        | EffectKind::RunConfined
        | EffectKind::Opaque(_) => false,
    }
}

pub(super) fn not_granted() -> Reason {
    Reason::NotCovered(CoverageGap::NoGrant)
}

/// Whether an entry of `read_only` can vouch for `effect`: the program's own work, not known to change a file.
fn may_be_declared_read(effect: &Effect) -> bool {
    matches!(effect.origin, EffectOrigin::Word(_))
        && match &effect.kind {
            EffectKind::Path(touch) => touch.access == Access::Mention,
            EffectKind::Run(code) => *code != CodeSource::Inline,
            EffectKind::Unknown(part, _) => !matches!(part, UnknownPart::Value | UnknownPart::Evaluated),
            EffectKind::Configured(_) | EffectKind::ChangedEnvironment(_) | EffectKind::Network => true,
            _ => false,
        }
}

fn only_reads(effect: &Effect) -> bool {
    match &effect.kind {
        EffectKind::Path(touch) => matches!(touch.access, Access::Enter | Access::List | Access::Read),
        kind => matches!(kind, EffectKind::Repository | EffectKind::Environment(_)),
    }
}

fn ruling_of_scope(scope: &DeclaredScope, step: &Step, touch: &PathAccess) -> Reason {
    let is_declared = touch.target.resolution().is_some_and(|target| {
        let path = target.path();
        match touch.access {
            Access::Write | Access::CreateFolder => scope.may_write(path),
            Access::Delete => scope.may_delete(path),
            Access::Move => touch.moved_to.as_ref().is_some_and(|to| scope.may_move(path, to)),
            // A move itself is judged on its source.
            Access::Place => {
                scope.may_fill(path)
                    || step.effects.iter().filter_map(Effect::touch).any(|it| it.moved_to.as_ref() == Some(path))
            }
            _ => false,
        }
    });
    if is_declared { Reason::DeclaredScope } else { Reason::OutsideScope }
}
