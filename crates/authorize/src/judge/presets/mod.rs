//! Which preset an effect belongs to.
//!
//! A description states the kind of work that a command does. This module adds what only the machine can tell, such as
//! whose code it is and which branch is the default. It knows no rule, so it also tells which preset to suggest.

mod build;
mod files;
mod handed_code;
mod ports;
mod repository;
mod variables;

use std::cell::OnceCell;

use effects::{Access, Effect, EffectKind, EffectOrigin, PathAccess, Step};
use pathscope::ResolvedPath;
use programs::{CodeSource, Danger, UnknownPart, Work};
use subjects::{Preset, WebHost};

pub(super) use self::variables::is_reserved;
use crate::Engine;

/// The presets that the effects of one step belong to.
pub(crate) struct StepPresets<'a> {
    engine: &'a Engine,
    steps: &'a [Step],
    index: usize,
    step: &'a Step,
    of_work: OnceCell<Option<Preset>>,
    runs_code: OnceCell<bool>,
}

impl<'a> StepPresets<'a> {
    /// For the step with this index. Nothing is worked out until it is asked for.
    pub(crate) fn new(engine: &'a Engine, steps: &'a [Step], index: usize) -> Self {
        Self { engine, steps, index, step: &steps[index], of_work: OnceCell::new(), runs_code: OnceCell::new() }
    }

    /// The preset that covers `effect`, which is one of the step's.
    pub(crate) fn of(&self, effect: &Effect) -> Option<Preset> {
        let as_work = || {
            let work = (*self.of_work.get_or_init(|| self.preset_of_work()))?;
            (effect.origin != EffectOrigin::Shell && self.is_part_of(work, effect)).then_some(work)
        };
        match &effect.kind {
            EffectKind::Path(touch) => as_work().or_else(|| self.preset_of_path(effect, touch)),
            EffectKind::Unknown(UnknownPart::Value, _) => self.removes_temporary(effect).then_some(Preset::Scratch),
            EffectKind::Fetch(host) => self.reads_local_port(effect, host).then_some(Preset::RemoteRead),
            // Whatever the command is, the code that the project's files choose for it is the project's own.
            EffectKind::Configured(_) => as_work().or_else(|| self.project_folder().map(|_| Preset::Build)),
            EffectKind::ChangedEnvironment(_) => {
                as_work().or_else(|| self.only_carries_variables().then_some(Preset::Build))
            }
            EffectKind::Run(CodeSource::Program) if self.traces_a_build() => Some(Preset::Build),
            _ => as_work(),
        }
    }

    /// The folder in which a rule must hold to cover the step by `preset`. The files of two presets lie outside every
    /// project, so for those it is where the request starts.
    pub(crate) fn folder_for(&self, preset: Preset) -> Option<&'a ResolvedPath> {
        let is_about_files = matches!(preset, Preset::Scratch | Preset::References);
        match &self.step.folder {
            Some(folder) if !is_about_files || self.engine.is_in_project(folder) => Some(folder),
            _ => self.steps[0].start_folder.as_ref().filter(|_| is_about_files),
        }
    }

    /// The preset that the program's own work belongs to.
    fn preset_of_work(&self) -> Option<Preset> {
        let work = self.step.form.work?;
        let is_the_work_itself = |danger| {
            matches!(
                (work, danger),
                (Work::LocalRewrite, Danger::RewritesHistory) | (Work::Comment(_), Danger::Publishes)
            )
        };
        if !self.step.form.hazards.iter().all(|hazard| is_the_work_itself(hazard.danger)) {
            return None;
        }
        let (preset, is_borne_out) = match work {
            Work::Build | Work::TaskOrProgram(_) | Work::Module(_) | Work::PackageTool(_) | Work::Undescribed => {
                (Preset::Build, self.builds_project(work))
            }
            Work::LocalHistory | Work::LocalRewrite => (Preset::Git, self.work_tree().is_some()),
            Work::Fetch => (Preset::Git, self.names_configured_remote()),
            Work::Push => (Preset::PullRequests, self.pushes_own_branches()),
            Work::Conversation => (Preset::PullRequests, self.work_tree().is_some()),
            Work::Comment(endpoint) => (Preset::PullRequests, self.names_own_repository(endpoint)),
            Work::RemoteRead => (Preset::RemoteRead, true),
            Work::Temporary => (Preset::Scratch, true),
            Work::Drastic => return None,
        };
        (is_borne_out && self.has_ordinary_variables(preset)).then_some(preset)
    }

    /// Whether `effect` is among the things that a program does when its work belongs to `preset`.
    fn is_part_of(&self, preset: Preset, effect: &Effect) -> bool {
        match &effect.kind {
            EffectKind::Run(CodeSource::Files) | EffectKind::Configured(_) => preset == Preset::Build,
            EffectKind::Run(CodeSource::Program) => preset != Preset::RemoteRead,
            EffectKind::Network | EffectKind::ChangedEnvironment(_) => true,
            // A tool passes most options on to the project's code, but an installer's may name a package.
            EffectKind::Unknown(UnknownPart::Option | UnknownPart::Operand | UnknownPart::Program, _) => {
                preset == Preset::Build && !self.has(|kind| matches!(kind, EffectKind::Network))
            }
            EffectKind::Path(touch) => match touch.access {
                Access::Mention if preset == Preset::Scratch => true,
                Access::Read if preset == Preset::Build && self.starts_own_python(effect) => true,
                _ if !self.is_in_project(touch) => false,
                Access::Mention => true,
                Access::Write | Access::CreateFolder => matches!(preset, Preset::Build | Preset::Git),
                // Git refuses to remove or overwrite what it could not give back, unless it is forced.
                Access::Delete | Access::Move | Access::Place => preset == Preset::Git,
                Access::Enter | Access::List | Access::Read => false,
            },
            EffectKind::Run(CodeSource::Inline)
            | EffectKind::RunConfined
            | EffectKind::Unknown(..)
            | EffectKind::Repository
            | EffectKind::GitFiles(_)
            | EffectKind::ShowsCredential(_)
            | EffectKind::ForeignRepository
            | EffectKind::Fetch(_)
            | EffectKind::Environment(_)
            | EffectKind::Consequence(_)
            | EffectKind::ChangeRules
            | EffectKind::Opaque(_) => false,
        }
    }

    fn has(&self, is_wanted: impl Fn(&EffectKind) -> bool) -> bool {
        self.step.effects.iter().any(|effect| is_wanted(&effect.kind))
    }

    fn is_in_project(&self, touch: &PathAccess) -> bool {
        touch.target.path().is_some_and(|path| self.engine.is_in_project(path))
    }

    /// The folder that the step works in, if that is in the project.
    fn project_folder(&self) -> Option<&'a ResolvedPath> {
        self.step.folder.as_ref().filter(|folder| self.engine.is_in_project(folder))
    }
}

/// Whether `host` is this machine, whatever a name server says.
fn is_this_machine(host: &WebHost) -> bool {
    matches!(host.name(), "localhost" | "127.0.0.1" | "[::1]")
}
