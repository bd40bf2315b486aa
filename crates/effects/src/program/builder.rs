//! The effects of one program.

use pathscope::ResolvedPath;
use programs::{Arg, ArgValue, CodeSource, GrantHints, Hazard, Meaning, ProgramEffect, UnknownPart, Widening};
use shellwords::Span;
use subjects::{Environment, Invocation, WebHost};

use super::Launcher;
use crate::budget::Budgeted;
use crate::progress::Progress;
use crate::shell::PipeContents;
use crate::{Access, Effect, EffectKind, EffectOrigin, OpaqueConstruct, PathAccess, variables};

/// Translates what a program's description says into effects, resolving its paths on the way.
pub(super) struct StepBuilder<'d, 'm, 'c> {
    pub(super) progress: &'d mut Progress<'c>,
    pub(super) meaning: &'d Meaning<'m>,
    pub(super) words: &'d [Arg<'static>],
    pub(super) spans: &'d [Span],
    /// What is known of its standard input.
    pub(super) input: &'d PipeContents,
    /// The folder that it works in.
    pub(super) folder: Option<ResolvedPath>,
    pub(super) effects: Vec<Effect>,
}

impl StepBuilder<'_, '_, '_> {
    pub(super) fn add(&mut self, kind: EffectKind, word: usize) {
        self.effects.push(Effect { kind, origin: EffectOrigin::Word(word), span: self.spans[word] });
    }

    pub(super) fn gather(&mut self, invocation: &Invocation<'_>, launcher: Launcher) -> Budgeted<()> {
        let is_builtin = launcher == Launcher::Shell
            && matches!(invocation.program(), Some("echo" | "printf" | "true" | "false" | ":" | "test" | "[" | "pwd"));
        if !is_builtin {
            self.check_environment(invocation.environment());
        }
        match invocation.program() {
            Some(file) if file.contains('/') => self.check_program_file(file),
            Some(name) if !is_builtin => self.check_search_path(name),
            _ => {}
        }
        for &folder in &self.meaning.folders {
            self.enter(folder);
        }
        self.meaning.effects.iter().try_for_each(|effect| self.translate(effect, launcher))?;
        if !is_builtin && !self.runs_code() {
            self.check_version_files();
        }
        self.read_without_repository()
    }

    /// The description's hints for grants, completed with those that depend on which files exist.
    pub(super) fn form(&self) -> GrantHints {
        let mut form = self.meaning.form.clone();
        let exists = |hazard: &Hazard| {
            let place = self.folder.as_ref().zip(self.words[hazard.word].text());
            place.is_some_and(|(folder, name)| folder.as_path().join(name).symlink_metadata().is_ok())
        };
        if let Some(hazard) = form.hazard_if_present.take().filter(exists) {
            form.hazards.push(hazard);
            form.widening = Widening::Exact;
        }
        self.pin_other_repositories(&mut form);
        if self.unpacks_blindly() {
            form.widening = Widening::Never;
        }
        form
    }

    fn translate(&mut self, effect: &ProgramEffect<'_>, launcher: Launcher) -> Budgeted<()> {
        match effect {
            ProgramEffect::Path(access, value) => self.touch(*access, *value, None)?,
            ProgramEffect::Tracked(name) => self.tracked(*name)?,
            ProgramEffect::Tree(access, tree) => self.tree(*access, tree)?,
            ProgramEffect::TreeFrom(folders, tree) => {
                let start = self.folder.clone();
                for &folder in folders {
                    self.progress.budget.word(folder.start().len())?;
                    self.enter(folder);
                }
                self.tree(Access::Read, tree)?;
                self.folder = start;
            }
            ProgramEffect::ShellSearch(tree) if launcher == Launcher::Shell => self.search_folders(tree)?,
            ProgramEffect::IfPresent(access, value) => self.touch_if_present(*access, *value)?,
            ProgramEffect::Transfer { how, from, to } => self.transfer(*how, *from, *to)?,
            ProgramEffect::Patch(patch) => self.patch(*patch)?,
            ProgramEffect::WriteInside(folder, name) => self.write_inside(*folder, *name)?,
            ProgramEffect::Suffixed(access, path, suffix) => self.touch_suffixed(*access, *path, suffix)?,
            // A program that runs code needs a grant anyway, so it adds nothing to say which configuration it obeys.
            ProgramEffect::Repository | ProgramEffect::Configured(_) if self.runs_code() => {}
            ProgramEffect::Repository => self.repository(),
            ProgramEffect::GitFiles(files) => self.git_files(files),
            ProgramEffect::GitSettings(start) => self.git_settings(*start),
            ProgramEffect::Configured(isolation) => self.configured(isolation),
            ProgramEffect::Run(code) => self.add(EffectKind::Run(*code), 0),
            ProgramEffect::Network => self.add(EffectKind::Network, 0),
            ProgramEffect::Fetch(url) => {
                self.add(WebHost::from_argument(*url).map_or(EffectKind::Network, EffectKind::Fetch), url.word);
            }
            ProgramEffect::Environment(name) => match name.and_then(ArgValue::text) {
                Some(name) if variables::is_well_known(name) => {}
                text => self.add(EffectKind::Environment(text.map(str::to_owned)), name.map_or(0, |name| name.word)),
            },
            ProgramEffect::ChangeRules => self.add(EffectKind::ChangeRules, 0),
            ProgramEffect::Unknown(UnknownPart::Evaluated, value) => {
                self.effects.push(Effect::opaque(OpaqueConstruct::Evaluation, self.spans[value.word]));
            }
            ProgramEffect::Unknown(doubt, value) => {
                self.add(EffectKind::Unknown(*doubt, value.to_string()), value.word);
            }
            // A shell that reads its script from standard input may run other code than we see there, because a command
            // in the script can consume part of that input.
            ProgramEffect::Script(_, None) => self.add(EffectKind::Run(CodeSource::Inline), 0),
            ProgramEffect::ShellSearch(_)
            | ProgramEffect::Submodules
            | ProgramEffect::Inner(_)
            | ProgramEffect::Script(..) => {}
        }
        Ok(())
    }

    fn runs_code(&self) -> bool {
        self.meaning.effects.iter().any(|effect| matches!(effect, ProgramEffect::Run(_)))
    }

    /// Reports a changed environment. For a plain wrapper, as in `A=1 nice make`, the inner command reports it instead.
    fn check_environment(&mut self, environment: &Environment<'_>) {
        let passes_it_on = matches!(&*self.meaning.effects, [ProgramEffect::Inner(inner)]
            if inner.assignments.is_empty() && inner.removals.is_empty() && !inner.clears_environment);
        let is_cosmetic = |variable: &&subjects::Variable<'_>| {
            variables::is_cosmetic(&variable.name, variable.value.as_ref().and_then(Arg::text))
        };
        let changed = environment.variables().iter().find(|variable| !is_cosmetic(variable));
        if !passes_it_on && (changed.is_some() || environment.is_cleared()) {
            self.add(EffectKind::ChangedEnvironment(changed.map(|variable| variable.name.to_string())), 0);
        }
    }

    /// To run a file by its path counts as a read. Errors can reveal its contents, and an earlier step may have put it
    /// there.
    fn check_program_file(&mut self, file: &str) {
        if let Some(touch) = PathAccess::at(Access::Read, None, file) {
            self.add(EffectKind::Path(touch), 0);
        }
    }

    fn enter(&mut self, folder: ArgValue<'_>) {
        let touch = match folder.text() {
            Some("") => return,
            Some(text) => PathAccess::at(Access::Enter, self.folder.as_ref(), text),
            None => None,
        };
        let touch = touch.unwrap_or_else(|| PathAccess::unknown(Access::Enter, folder));
        self.folder = touch.target.path().cloned();
        self.add(EffectKind::Path(touch), folder.word);
    }
}
