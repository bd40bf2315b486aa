//! Allows code that nobody has approved, by having the kernel keep it from doing more than read.
//!
//! A step that is confined has other effects than the step as it was written: it reads, and that is all. So the request
//! is judged a second time with those effects, and a launcher is put in front of the step's program.

mod place;
mod step;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use effects::{Access, Dialect, Effect, EffectKind, Guess, Step};
use grants::{RuleAction, RuleQuery, Scope};
use pathscope::{FileAccess, FinalLink, PathCategory, ResolvedPath};
use shellwords::List;
use subjects::{FileTool, Tool};

use super::rules::Rules;
use crate::{Action, Engine, Judgement, Mend, ReadLimits, Reason, Request, Run, Verdict};

/// A command that holds this comment is never confined.
const OPT_OUT: &str = "# unconfined";

/// Each launcher repeats the limits, so a command with more candidates than this is left as it is.
const MAX_LAUNCHERS: usize = 64;

/// The steps behind one launcher as they are once confined, each with its index.
type Behind = Vec<(usize, Step)>;

/// The judgement on `request` with some of its steps confined, if that helps. `first` is the judgement on it as it is, and
/// `judge` judges it again.
pub(super) fn confined(
    engine: &Engine,
    request: &Request,
    run: &Run,
    first: &Judgement,
    judge: impl FnOnce(&Request, &Candidates<'_>) -> Judgement,
) -> Option<Judgement> {
    let action = first.action(&request.action);
    let Action::Shell(text) = action else { return None };
    let candidates = Candidates::of(engine, text, run, first)?;
    let mut second = judge(&Request { action: action.clone(), ..request.clone() }, &candidates);
    let confinement = second.confinement.as_mut()?;
    if let Some(mend) = first.mend() {
        confinement.note = format!("{}; {}", mend.note, confinement.note);
    }
    // What the code reads is a guess, and a guess may cause a question but never a denial.
    (second.verdict() <= Verdict::NotCovered).then(|| Judgement { mend: first.mend.clone(), ..second })
}

/// The steps of a command that would be allowed if they were confined.
pub(super) struct Candidates<'a> {
    engine: &'a Engine,
    launcher: &'a [String],
    /// Where the text of each step starts. In a loop, one piece of text has several steps.
    starts: BTreeSet<usize>,
    /// Whether they are whatever plan mode does not know, and not only inline code.
    is_for_plan: bool,
    dialect: Dialect,
}

impl<'a> Candidates<'a> {
    /// The candidates in the command `text`, given its `judgement` as it was written.
    fn of(engine: &'a Engine, text: &str, run: &Run, judgement: &Judgement) -> Option<Self> {
        let may_be_lifted =
            |reason: &Reason| reason.verdict() <= Verdict::NotCovered || matches!(reason, Reason::PlanMode);
        if !run.confine
            || engine.settings.global_options().never_confines
            || !judgement.findings().iter().all(|finding| may_be_lifted(&finding.reason))
        {
            return None;
        }
        let starts: BTreeSet<_> = judgement
            .findings()
            .iter()
            .filter(|finding| match (&finding.reason, judgement.effect_of(finding)) {
                (Reason::NotCovered(_), Some(effect)) => step::is_inline_code(effect),
                (reason, _) => matches!(reason, Reason::PlanMode),
            })
            .filter_map(|finding| Some(judgement.steps().get(finding.step?)?.span.start()))
            .collect();
        if !(1..=MAX_LAUNCHERS).contains(&starts.len())
            || text.contains(OPT_OUT)
            || may_hand_on_secret(engine, judgement.steps())
        {
            return None;
        }
        // An earlier step could replace a launcher that lies in the project.
        let is_safe = |file: &String| {
            ResolvedPath::root().resolve(file, FinalLink::Follow).is_ok_and(|it| !engine.is_in_project(it.path()))
        };
        let launcher = engine.launcher().filter(|words| words.first().is_some_and(is_safe))?;
        Some(Self { engine, launcher, starts, is_for_plan: judgement.verdict() == Verdict::Deny, dialect: run.dialect })
    }

    /// Gives the steps that can be confined the effects that they then have. Returns the command that confines them.
    pub(super) fn confine(&self, text: &str, tree: &List<'_>, steps: &mut [Step], rules: Rules<'_>) -> Option<Mend> {
        let prefix = |behind: &Behind, variables| {
            let limits = ReadLimits { variables, ..self.limits(behind, rules)? };
            Some(self.launcher.iter().cloned().chain([limits.to_word()?]).collect::<Vec<_>>())
        };
        let (by_place, is_complete) = self.by_place(tree, steps);
        let is_opaque = |step: &Step| step.effects.iter().any(|effect| matches!(effect.kind, EffectKind::Opaque(_)));
        let (command, confined) = if self.is_for_plan && (!is_complete || steps.iter().any(is_opaque)) {
            let all = steps.iter().map(|step| step::in_confined_shell(self.engine, step));
            let all: Behind = all.collect::<Option<Vec<_>>>()?.into_iter().enumerate().collect();
            (place::around_all(&prefix(&all, BTreeSet::new())?, text, self.dialect), all)
        } else {
            let prefixes =
                by_place.iter().map(|(&place, behind)| Some((place, prefix(behind, variables(&behind[0].1))?)));
            let command = place::before_programs(&prefixes.collect::<Option<_>>()?, text)?;
            (command, by_place.into_values().flatten().collect())
        };
        let programs = confined.iter().filter_map(|(_, step)| step.invocation.as_ref()?.program_name());
        let note = note(&crate::audit::first_distinct(programs.map(|name| format!("`{name}`")), 2), self.is_for_plan);
        for (index, step) in confined {
            steps[index] = step;
        }
        Some(Mend { action: Action::Shell(command), note })
    }

    /// The candidates that can have a launcher of their own, by the offset at which it goes, and whether that is all of
    /// them. The steps at one offset are confined together or not at all.
    fn by_place(&self, tree: &List<'_>, steps: &[Step]) -> (BTreeMap<usize, Behind>, bool) {
        let places = place::of_programs(tree, steps);
        let candidates = steps.iter().enumerate().filter(|(_, step)| self.starts.contains(&step.span.start()));
        let (mut by_place, mut refused) = (BTreeMap::<_, Behind>::new(), BTreeSet::new());
        for (index, step) in candidates {
            match places[index].zip(step::confined(self.engine, step, self.is_for_plan)) {
                Some((place, step)) => by_place.entry(place).or_default().push((index, step)),
                None => _ = refused.insert(step.span.start()),
            }
        }
        // A variable that is set only on some ways to the step may still have its inherited value.
        let count = by_place.len();
        by_place.retain(|_, behind| {
            behind
                .iter()
                .all(|(_, step)| !refused.contains(&step.span.start()) && variables(step) == variables(&behind[0].1))
        });
        let is_complete = refused.is_empty() && by_place.len() == count;
        (by_place, is_complete)
    }

    /// What the `confined` steps may read, by the same rules as any other step.
    fn limits(&self, confined: &Behind, rules: Rules<'_>) -> Option<ReadLimits> {
        let (engine, steps) = (self.engine, || confined.iter().map(|(_, step)| step));
        let root = engine.project().map(pathscope::Project::root);
        let touches = steps().flat_map(|step| &step.effects).filter_map(Effect::touch);
        let named = touches.filter(|touch| touch.access == Access::Read).filter_map(|touch| touch.target.path());
        let outside = named.filter(|path| root.is_none_or(|root| !root.contains(path)));
        let roots = engine.project().map(pathscope::Project::roots).unwrap_or_default();
        let tops = roots.iter().map(ResolvedPath::as_path).chain([Path::new("/")]);
        let restricted = |top| [FileTool::Read, FileTool::Search].map(|tool| rules.restricted_places(tool, top));
        let exclude: BTreeSet<_> = tops.flat_map(restricted).flatten().collect();
        if root.is_some_and(|root| exclude.iter().any(|place| root.as_path().starts_with(place))) {
            return None;
        }
        let blocked = engine.settings.protected_paths().entries().filter(|it| it.category() == PathCategory::Blocked);
        Some(ReadLimits {
            home: engine.home().as_path().to_owned(),
            project: root.map(|root| root.as_path().to_owned()),
            read: outside.map(|path| path.as_path().to_owned()).chain(self.granted_places(rules)).collect(),
            exclude,
            blocked: blocked.map(|entry| entry.pattern().to_owned()).collect(),
            unprotected: engine
                .settings
                .global_options()
                .unprotected_paths
                .iter()
                .map(|it| it.as_str().into())
                .collect(),
            variables: BTreeSet::new(),
        })
    }

    /// The files and folders outside the project that a grant of their own opens for reading.
    fn granted_places(&self, rules: Rules<'_>) -> Vec<PathBuf> {
        let is_granted = |place: &ResolvedPath| {
            !self.engine.is_in_project(place)
                && !place.contains(self.engine.home())
                && rules.allowance(RuleQuery::Tool(&Tool::File(FileTool::Read)), place).is_some()
        };
        rules
            .sets()
            .flat_map(grants::RuleSet::iter)
            .filter(|rule| rule.effect == RuleAction::Allow && matches!(rule.subject, subjects::Subject::Tool(_)))
            .filter_map(|rule| if let Scope::Folder(path) = &rule.scope { Some(path) } else { None })
            .filter_map(|path| ResolvedPath::root().resolve(path, FinalLink::Follow).ok())
            .filter(|found| is_granted(found.path()))
            .map(|found| found.path().as_path().to_owned())
            .collect()
    }
}

/// The variables that the command is sure to have set for `step`.
fn variables(step: &Step) -> BTreeSet<String> {
    let all = step.invocation.iter().flat_map(|invocation| invocation.environment().variables());
    let known = all.filter(|variable| variable.value.as_ref().is_some_and(|value| value.text().is_some()));
    known.map(|variable| variable.name.to_string()).collect()
}

/// Whether a step may put a secret into a pipe, a word or a variable. A program that is granted may be trusted with
/// one, but confined code could print it.
fn may_hand_on_secret(engine: &Engine, steps: &[Step]) -> bool {
    let protection = engine.settings.protected_paths().snapshot(engine.project());
    steps.iter().any(|step| {
        let has = |is_wanted: fn(&EffectKind) -> bool| step.effects.iter().any(|effect| is_wanted(&effect.kind));
        let targets = step.effects.iter().filter_map(Effect::touch).filter(|touch| !touch.access.changes());
        step.guesses.iter().any(|guess| matches!(guess, Guess::HandsOnSecret))
            || has(|kind| matches!(kind, EffectKind::ShowsCredential(_)))
            // What `curl` prints is the server's answer, and not the token that it was given.
            || (has(|kind| matches!(kind, EffectKind::Environment(_)))
                && !has(|kind| matches!(kind, EffectKind::Network | EffectKind::Fetch(_))))
            || targets.filter_map(|touch| touch.target.resolution()).any(|it| protection.check(it, FileAccess::Read).is_some())
    })
}

/// What the agent is told.
fn note(programs: &[String], is_for_plan: bool) -> String {
    let what = match programs {
        [program] => program.clone(),
        _ => "the code in this command".to_owned(),
    };
    let way_out = if is_for_plan {
        "Plan mode allows no more than that.".to_owned()
    } else {
        format!("If it needs more, send it again with `{OPT_OUT}` as its first line, and the user will be asked.")
    };
    crate::Visible(format!(
        "{what} runs read-only: it cannot write, use the network, or read secrets, git's history or most files \
         outside the project. {way_out}"
    ))
    .to_string()
}
