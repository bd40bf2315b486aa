//! The commands that a program starts: wrappers, runners, `xargs`, `find -exec`, `bash -c`.

use programs::{
    Arg, ArgValue, Certainty, Dialect, FedWords, FeedSource, InnerCommand, Meaning, NamesId, ProgramEffect, Separator,
};
use subjects::{Environment, Invocation};

use super::{Walker, builtin};
use crate::budget::Budgeted;
use crate::expand::Words;
use crate::program::{Launch, Launcher};
use crate::progress::FoundNames;
use crate::shell::{PipeContents, Shell, WorkingFolder};
use crate::{Effect, OpaqueConstruct, OuterStep, Sketch, variables};

impl Walker<'_, '_> {
    /// Adds the steps of the commands inside step number `outer`.
    pub(super) fn launch_inner(
        &mut self,
        outer: usize,
        invocation: &Invocation<'static>,
        meaning: &Meaning<'_>,
        launch: &Launch,
    ) -> Budgeted<()> {
        for effect in &meaning.effects {
            match effect {
                ProgramEffect::Script(dialect, script) => {
                    let place = self.inner_place(outer, meaning, launch, invocation.environment());
                    self.launch_shell(
                        outer,
                        &Shell::new(place, invocation.environment().clone()),
                        *dialect,
                        *script,
                        launch,
                    )?;
                }
                ProgramEffect::Inner(inner) if !inner.words.is_empty() => {
                    let mut words = launch.words.part(invocation.words(), inner.words.clone());
                    words.args.iter().try_for_each(|arg| self.progress.budget.word(arg.start().len()))?;
                    if let Some(feed) = &inner.feed {
                        let fed = self.fed(feed, outer, &launch.input)?;
                        let folder = self.progress.steps[outer].folder.clone().filter(|_| !inner.in_unknown_folder);
                        words.feed(feed.marker, &fed, |names, prefix| {
                            self.progress.prefixed(names, prefix, folder.as_ref()?)
                        });
                    }
                    let environment = environment_of(inner, invocation.environment());
                    let is_tail = inner.feed.is_none() && inner.words.end == invocation.words().len();
                    let launch = Launch {
                        span: words.spans[0].to(words.spans[words.spans.len() - 1]),
                        words,
                        place: self
                            .inner_place(outer, meaning, launch, &environment)
                            .filter(|_| !inner.in_unknown_folder),
                        environment,
                        input: if inner.feed.is_none() { launch.input.clone() } else { PipeContents::Unknown },
                        effects: Vec::new(),
                        launcher: if inner.in_same_shell { launch.launcher } else { Launcher::Program },
                        outer: is_tail.then_some(OuterStep { step: outer, offset: inner.words.start }),
                    };
                    self.launch_one(inner, launch)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The folder that an inner command starts in. A new shell keeps the inherited `$PWD` if that still leads to its
    /// folder.
    fn inner_place(
        &self,
        outer: usize,
        meaning: &Meaning<'_>,
        launch: &Launch,
        environment: &Environment<'_>,
    ) -> Option<WorkingFolder> {
        let start = launch.place.as_ref();
        let real =
            if meaning.folders.is_empty() { &start?.real } else { self.progress.steps[outer].folder.as_ref()? };
        let kept = start.filter(|start| start.real == *real && !environment.is_cleared());
        Some(WorkingFolder { real: real.clone(), logical: kept.and_then(|start| start.logical.clone()) })
    }

    fn launch_shell(
        &mut self,
        outer: usize,
        shell: &Shell,
        dialect: Dialect,
        script: Option<ArgValue<'_>>,
        launch: &Launch,
    ) -> Budgeted<()> {
        if shell.environment().variables().iter().any(|variable| variables::steers_shell(&variable.name)) {
            self.progress.steps[outer].effects.push(Effect::opaque(OpaqueConstruct::ShellState, launch.span));
        }
        match (script, &launch.input) {
            (Some(script), _) => self.script(script.text(), dialect, shell, launch.words.spans[script.word]),
            (None, PipeContents::Text(text)) => {
                // The shell takes this text, so the commands in it do not get it.
                self.progress.likely_input = None;
                self.script(Some(text), dialect, shell, launch.span)
            }
            (None, _) => {
                if let Some(text) = self.likely_input(launch) {
                    self.guess_script(outer, &text, dialect, shell, launch.span)?;
                }
                self.script(None, dialect, shell, launch.span)
            }
        }
    }

    fn launch_one(&mut self, inner: &InnerCommand<'_>, mut launch: Launch) -> Budgeted<()> {
        // After `command`, bash runs the builtin and zsh a program of that name.
        if inner.in_same_shell && launch.words.args[0].text().and_then(builtin::lookup).is_some() {
            launch.effects.push(Effect::opaque(OpaqueConstruct::ShellState, launch.span));
            self.progress.unseen_command(&Shell::new(launch.place.clone(), Environment::default()), launch.span);
        }
        self.progress.budget.enter()?;
        self.progress.budget.environment(&launch.environment)?;
        let first = self.progress.steps.len();
        let repeats = inner.feed.is_some();
        self.launch(launch)?;
        if repeats {
            self.progress.stale_check.run_in_any_order(first..self.progress.steps.len());
        }
        self.progress.budget.leave();
        Ok(())
    }

    /// The placeholder for the words that an inner command gets at run time, from `xargs` or `find -exec`.
    fn fed(&mut self, feed: &FedWords<'_>, outer: usize, input: &PipeContents) -> Budgeted<Arg<'static>> {
        let names = match (&feed.source, input) {
            (FeedSource::Found(tree), _) => FoundNames::new(tree, self.progress.steps[outer].folder.clone())
                .map(|found| (self.progress.remember(found), Separator::Nul)),
            (FeedSource::Input(split), PipeContents::Names(names, printed))
                if (*split == Separator::Nul) == (*printed == Separator::Nul) =>
            {
                // `xargs -I` takes whole lines, but still reads their quotes and leading blanks.
                Some((*names, if *split == Separator::Nul { Separator::Nul } else { Separator::Blank }))
            }
            _ => None,
        };
        Ok(Arg::unknown(match names {
            Some((names, separator)) if self.progress.are_tame(names, separator)? => Certainty::Names(names),
            _ => Certainty::Split,
        }))
    }
}

impl Words {
    /// Puts `fed` in place of `marker`, or else at the end. `prefixed` gives the names with a folder before each.
    fn feed(
        &mut self,
        marker: Option<&str>,
        fed: &Arg<'static>,
        mut prefixed: impl FnMut(NamesId, &str) -> Option<NamesId>,
    ) {
        let Some(marker) = marker else { return self.push(fed.clone(), self.spans[self.spans.len() - 1]) };
        for (arg, &span) in self.args.iter_mut().zip(&self.spans) {
            let start = arg.start();
            // The marker may begin in the known text and end in the unknown.
            let may_begin = || marker.chars().next().and_then(|first| start.find(first));
            *arg = match (arg.certainty(), start.find(marker)) {
                (Certainty::Exact, _) if start == marker => fed.clone(),
                (Certainty::Exact, None) | (Certainty::Split, _) => continue,
                (Certainty::Exact, Some(at))
                    if let Certainty::Names(names) = fed.certainty()
                        && start[at..] == *marker
                        && let Some(names) = prefixed(names, &start[..at]) =>
                {
                    Arg::unknown(Certainty::Names(names))
                }
                (Certainty::Exact, Some(at)) => {
                    let place = self.sketches.binary_search_by_key(&span.start(), |(span, _)| span.start());
                    if let (Err(place), 1..) = (place, at) {
                        self.sketches.insert(place, (span, Sketch::around(start, marker)));
                    }
                    Arg::prefixed(start[..at].to_owned())
                }
                (Certainty::Prefix | Certainty::Atom, _) => {
                    Arg::prefixed(start[..may_begin().unwrap_or(start.len())].to_owned())
                }
                (Certainty::Names(_), _) => Arg::unknown(Certainty::Split),
            };
        }
    }
}

fn environment_of(inner: &InnerCommand<'_>, outer: &Environment<'static>) -> Environment<'static> {
    let mut environment = outer.clone();
    if inner.clears_environment {
        environment.clear();
    }
    let unknown = || Some(Arg::prefixed(""));
    for name in &inner.removals {
        match name.text() {
            Some(name) => environment.set(name.to_owned(), None),
            None => environment.set(name.to_string(), unknown()),
        }
    }
    for assignment in &inner.assignments {
        let known = |value: ArgValue<'_>| value.text().map(|text| Arg::exact(text.to_owned())).or_else(unknown);
        match assignment.split_once('=') {
            Some((name, value)) => environment.set(name.to_owned(), known(value)),
            None => environment.set(assignment.to_string(), unknown()),
        }
    }
    environment
}
