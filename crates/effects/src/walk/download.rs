//! Follows a download to an interpreter: through a pipe, a substitution, a variable or a file.

use std::ops::Range;

use pathscope::FinalLink;
use programs::CodeOrigin;
use shellwords::{Command, RedirectKind};

use super::Walker;
use crate::touch::PIPE_NAME;
use crate::{Access, Consequence, Effect, EffectKind, EffectOrigin, PathAccess, PathTarget, Step};

impl Walker<'_, '_> {
    /// Follows downloads through a simple command. `expansion` holds the steps of its substitutions, and its own come
    /// after those.
    pub(super) fn follow_downloads(&mut self, command: &Command<'_>, expansion: Range<usize>) {
        let own = expansion.end..self.progress.steps.len();
        if self.progress.steps[own.clone()].iter().any(downloads) {
            self.progress.has_download = true;
            self.note_downloaded_files(own.clone());
        }
        if !self.progress.has_download {
            return;
        }
        let is_substituted = self.progress.given_download.contains(&own.start) || self.prints_download(expansion);
        let has_document = command.redirects.iter().any(|it| matches!(it.kind, RedirectKind::HereDoc(_)));
        let is_fed = redirects_input(command) && !has_document && (is_substituted || self.prints_download(own.clone()));
        self.mark_runs(own.clone(), |walker, step, origin| match origin {
            CodeOrigin::Input => is_fed,
            CodeOrigin::Text(code) => is_substituted && code.text().is_none() && code.start().is_empty(),
            CodeOrigin::File(file) if file.text() == Some(PIPE_NAME) => is_substituted,
            CodeOrigin::File(file) => {
                let resolve = |text| PathTarget::resolve(step.folder.as_ref(), text, FinalLink::Follow);
                file.text().and_then(resolve).is_some_and(|target| walker.is_downloaded(&target))
            }
        });
        let moved = touches(&self.progress.steps[own]).filter(|touch| self.is_downloaded(&touch.target));
        let moved: Vec<_> = moved.filter_map(|touch| touch.moved_to.clone()).collect();
        self.progress.downloaded_files.extend(moved);
    }

    /// Follows downloads into `stage`, which has just been walked. Its steps start at `first`, and `is_fed` says
    /// whether an earlier stage prints a download. Returns the same for the next stage.
    pub(super) fn follow_piped_download(&mut self, stage: &Command<'_>, first: usize, is_fed: bool) -> bool {
        let own = first..self.progress.steps.len();
        if is_fed && !redirects_input(stage) {
            self.mark_runs(own.clone(), |_, _, origin| origin == CodeOrigin::Input);
            self.note_downloaded_files(own.clone());
        }
        is_fed || (self.progress.has_download && self.prints_download(own))
    }

    /// Whether one of these steps downloads, is given a download, or reads a file that was downloaded.
    fn prints_download(&self, steps: Range<usize>) -> bool {
        let is_given = self.progress.given_download.range(steps.clone()).next().is_some();
        let steps = &self.progress.steps[steps];
        is_given
            || steps.iter().any(downloads)
            || touches(steps).any(|touch| touch.access == Access::Read && self.is_downloaded(&touch.target))
    }

    fn is_downloaded(&self, target: &PathTarget) -> bool {
        target.path().is_some_and(|path| self.progress.downloaded_files.contains(path))
    }

    fn note_downloaded_files(&mut self, steps: Range<usize>) {
        let written = touches(&self.progress.steps[steps]).filter(|touch| touch.access == Access::Write);
        self.progress.downloaded_files.extend(written.filter_map(|touch| touch.target.path().cloned()));
    }

    /// Marks each of these steps whose code `is_download`.
    fn mark_runs(&mut self, steps: Range<usize>, is_download: impl Fn(&Self, &Step, CodeOrigin<'_>) -> bool) {
        for index in steps {
            let step = &self.progress.steps[index];
            let origin = step.invocation.as_ref().and_then(|it| programs::code_origin(it.words()));
            if origin.is_some_and(|origin| is_download(self, step, origin)) {
                let kind = EffectKind::Consequence(Box::new(Consequence::RunsDownload));
                let effect = Effect { kind, origin: EffectOrigin::Shell, span: step.span };
                self.progress.steps[index].effects.push(effect);
            }
        }
    }
}

fn downloads(step: &Step) -> bool {
    step.invocation.as_ref().is_some_and(|it| programs::downloads(it.words()))
}

fn touches(steps: &[Step]) -> impl Iterator<Item = &PathAccess> {
    steps.iter().flat_map(|step| &step.effects).filter_map(Effect::touch)
}

fn redirects_input(command: &Command<'_>) -> bool {
    command.redirects.iter().any(|redirect| match &redirect.kind {
        RedirectKind::File(operator, _) => operator.as_str().starts_with('<'),
        RedirectKind::HereString(_) | RedirectKind::HereDoc(_) => true,
    })
}
