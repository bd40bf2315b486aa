//! Whether the code that a step runs is the project's own, and only builds.

use std::path::Path;

use effects::{Access, Consequence, Effect, EffectKind, EffectOrigin, PackageScript, PathAccess, Step};
use pathscope::{RepositoryOwner, ResolvedPath};
use programs::{CodeSource, Danger, Work};

use super::StepPresets;
use super::handed_code::hands_code_to_tool;
use super::variables::is_local;
use crate::judge::guard::is_build_output;

/// Where package managers put the programs of a project's packages.
const TOOL_FOLDERS: [&str; 4] = [NODE_TOOLS, ".venv/bin", "venv/bin", "vendor/bin"];
const NODE_TOOLS: &str = "node_modules/.bin";
/// No package is looked for deeper in the project than this, so that a very deep folder costs no more than another.
const MAX_PACKAGE_DEPTH: usize = 8;

impl StepPresets<'_> {
    pub(super) fn builds_project(&self, work: Work) -> bool {
        let Some((project, folder)) = self.engine.project().zip(self.project_folder()) else { return false };
        let arguments = self.step.invocation.as_ref().map_or(&[][..], |it| it.words());
        let name = |index: usize| arguments.get(index)?.text();
        let is_own_code = match work {
            Work::TaskOrProgram(index) => {
                scripts(self.step).next().is_some() || name(index).is_some_and(|name| !self.is_on_path(name))
            }
            Work::Module(index) => name(index).is_some_and(|name| has_module(folder, name)),
            Work::PackageTool(index) => name(index).is_some_and(|name| self.is_installed(folder, &[NODE_TOOLS], name)),
            // By its bare name, the shell may find another program than the installed one.
            Work::Undescribed => {
                let outer = self.step.outer.map(|outer| &self.steps[outer.step]);
                let is_runner = |outer: &Step| matches!(outer.form.work, Some(Work::Build | Work::PackageTool(_)));
                self.step.form.widening != programs::Widening::Never
                    && name(0).is_some_and(|name| {
                        (outer.is_some_and(is_runner) || !self.is_on_path(name))
                            && self.is_installed(folder, &TOOL_FOLDERS, name)
                    })
            }
            _ => true,
        };
        // Any file that a tool is given may be code. Where it puts its results is judged as any other write is.
        let may_be_foreign_code = |effect: &Effect| {
            effect.touch().is_some_and(|touch| !touch.access.changes() && !self.is_in_project(touch))
                && !self.starts_own_python(effect)
        };
        let names_other_machine = |index| name(index).is_some_and(|word| !word.split("://").skip(1).all(is_local));
        is_own_code
            && !hands_code_to_tool(self.step, work)
            && !(0..arguments.len()).any(names_other_machine)
            && !self.has(|kind| matches!(kind, EffectKind::Run(CodeSource::Inline)))
            && !self.step.effects.iter().any(may_be_foreign_code)
            && project.repository_at(folder) != RepositoryOwner::Other
            && self.leads_to_no_harm(self.step, false)
    }

    /// Whether all that `step` leads to is scripts that only build. `is_steered` says that text of the command reaches it.
    fn leads_to_no_harm(&self, step: &Step, is_steered: bool) -> bool {
        let count = step.invocation.as_ref().map_or(0, |it| it.words().len());
        step.effects.iter().all(|effect| {
            let EffectKind::Consequence(consequence) = &effect.kind else { return true };
            let script = match &**consequence {
                Consequence::Script(script) => script,
                Consequence::Clears(touch) => return self.is_output(touch),
                _ => return false,
            };
            let has_arguments = matches!(effect.origin, EffectOrigin::Word(name) if name + 1 < count);
            let is_steered = self.step.is_fed_text || (has_arguments && (is_steered || std::ptr::eq(step, self.step)));
            script.steps.iter().all(|step| self.only_builds(step, is_steered))
        })
    }

    /// Whether a step of a script neither publishes, deploys nor destroys. The script is the project's own code, so it
    /// may run whatever it spells itself.
    fn only_builds(&self, step: &Step, is_steered: bool) -> bool {
        let removals = step.effects.iter().filter_map(|effect| match &effect.kind {
            EffectKind::Path(touch) if touch.access == Access::Delete => Some(touch),
            EffectKind::Consequence(it) if let Consequence::Clears(touch) = &**it => Some(touch),
            _ => None,
        });
        let clears_output = removals.clone().next().is_some() && removals.clone().all(|touch| self.is_output(touch));
        let is_harmless = |danger| match danger {
            Danger::RunsAnything | Danger::Obscures => !is_steered,
            Danger::Deletes => clears_output,
            Danger::RewritesHistory | Danger::Publishes | Danger::Escalates | Danger::ChangesSystem => false,
        };
        let work = step.form.work;
        let is_routine = |kind: &EffectKind| match kind {
            EffectKind::Network => {
                matches!(work, Some(Work::Build | Work::PackageTool(_) | Work::Fetch | Work::RemoteRead))
            }
            EffectKind::Path(touch) if touch.access == Access::Delete => clears_output,
            EffectKind::Path(touch) => !touch.access.changes() || self.is_in_project(touch) || self.is_scratch(touch),
            EffectKind::Run(CodeSource::Inline) | EffectKind::Opaque(_) => !is_steered,
            kind => !matches!(kind, EffectKind::ChangeRules | EffectKind::ShowsCredential(_)),
        };
        (work != Some(Work::Drastic) || clears_output || scripts(step).next().is_some())
            && step.form.hazards.iter().all(|hazard| is_harmless(hazard.danger))
            && step.effects.iter().all(|effect| is_routine(&effect.kind))
            && self.leads_to_no_harm(step, is_steered)
    }

    /// Whether `effect` is the start of the project's `.venv/bin/python`, which is a link to a Python outside it.
    pub(super) fn starts_own_python(&self, effect: &Effect) -> bool {
        let link = effect.touch().and_then(|touch| touch.target.resolution()?.links().first());
        let is_python = |link: &Path| {
            link.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"python"))
                && link.parent().is_some_and(|folder| TOOL_FOLDERS.iter().any(|place| folder.ends_with(place)))
        };
        effect.origin == EffectOrigin::Word(0)
            && link.is_some_and(|link| self.engine.is_in_project(link) && is_python(link.as_path()))
    }

    fn is_output(&self, touch: &PathAccess) -> bool {
        touch.target.path().zip(self.engine.project()).is_some_and(|(path, project)| {
            project.root_of(path).is_some_and(|root| path.relative_to(&root).is_some_and(is_build_output))
        })
    }

    /// Whether a package of the project has put the program `name` in one of the `places` at or above `folder`.
    fn is_installed(&self, folder: &ResolvedPath, places: &[&str], name: &str) -> bool {
        let Some(root) = self.engine.project().and_then(|project| project.root_of(folder)) else { return false };
        let mut below_root = folder.relative_to(&root).into_iter().flatten().take(MAX_PACKAGE_DEPTH);
        let mut package = root.as_path().to_owned();
        let has_tool = |package: &Path| places.iter().any(|place| package.join(place).join(name).is_file());
        !name.contains('/')
            && (has_tool(&package)
                || below_root.any(|part| {
                    package.push(part);
                    has_tool(&package)
                }))
    }

    fn is_on_path(&self, name: &str) -> bool {
        let is_outside = |folder: &Path| !self.engine.project().is_some_and(|it| folder.starts_with(it.root()));
        let folders = self.engine.inherited.search_path().iter();
        !name.contains('/') && folders.filter(|folder| is_outside(folder)).any(|folder| folder.join(name).is_file())
    }
}

pub(super) fn scripts(step: &Step) -> impl Iterator<Item = &PackageScript> {
    step.effects.iter().filter_map(|effect| match &effect.kind {
        EffectKind::Consequence(it) if let Consequence::Script(script) = &**it => Some(script),
        _ => None,
    })
}

/// Whether the Python module `name` is among the sources in `folder`. A bare folder would lose to an installed package.
fn has_module(folder: &ResolvedPath, name: &str) -> bool {
    let path = name.replace('.', "/");
    let files = [format!("{path}.py"), format!("{path}/__main__.py")];
    !path.starts_with('/')
        && ["", "src"].iter().any(|start| files.iter().any(|file| folder.as_path().join(start).join(file).is_file()))
}
