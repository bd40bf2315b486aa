//! The builtins that run other code: `source`, `eval`, `trap` and `exec`.

use programs::{Arg, CodeSource, Danger, Hazard, Widening};
use subjects::RouteFacts;

use super::builtin::Builtin;
use super::{Outcome, Walker};
use crate::budget::Budgeted;
use crate::expand::Words;
use crate::locate::Locator;
use crate::program::{Launch, Launcher};
use crate::shell::Shell;
use crate::{Access, Effect, EffectKind, EffectOrigin, PathAccess};

impl Walker<'_, '_> {
    pub(super) fn source(&mut self, step: usize, words: &Words, shell: &Shell) -> Option<Outcome> {
        // An option or a device such as `/dev/stdin` is not followed: the code would not come from a file that we can
        // name.
        let path = words.args.get(1)?.text().filter(|path| !path.starts_with('-') && !path.starts_with("/dev/"))?;
        let step = &mut self.progress.steps[step];
        let read = PathAccess::at(Access::Read, shell.folder(), path).map(EffectKind::Path);
        let effect = |kind| Effect { kind, origin: EffectOrigin::Word(1), span: words.spans[1] };
        step.effects.extend(read.into_iter().chain([EffectKind::Run(CodeSource::Files)]).map(effect));
        step.form.hazards.push(Hazard { word: 1, danger: Danger::RunsAnything });
        step.form.widening = Widening::Exact;
        // The shell looks for a bare name on `PATH` first, so a file there would run instead of the one that we report.
        if !path.contains('/')
            && Locator::new(self.progress.context, Some(self.progress.context.cwd)).look_up(path).is_some()
        {
            return None;
        }
        Some(Outcome::either(shell.with_unknown_variables()))
    }

    /// Finds the commands in the text given to `eval` or `trap`.
    pub(super) fn evaluate(&mut self, builtin: Builtin, words: &Words, shell: &Shell) -> Budgeted<()> {
        let args = words.args[1..].iter().skip_while(|arg| arg.text() == Some("--"));
        let count = if builtin == Builtin::Trap { 1 } else { usize::MAX };
        let text: Option<Vec<_>> = args.take(count).map(Arg::text).collect();
        let span = words.spans[words.spans.len().min(2) - 1];
        self.concurrently(|walker| {
            walker.script(text.map(|text| text.join(" ")).as_deref(), walker.progress.dialect, shell, span)
        })
    }

    pub(super) fn exec(&mut self, words: &Words, launch: Launch) -> Budgeted<()> {
        let mut first = 1;
        while let Some(option) = words.args.get(first).and_then(Arg::text).filter(|text| text.starts_with('-')) {
            first += if option.ends_with('a') { 2 } else { 1 };
        }
        if first < words.args.len() {
            self.launch(Launch { words: words.slice(first..words.args.len()), launcher: Launcher::Program, ..launch })?;
        }
        Ok(())
    }
}
