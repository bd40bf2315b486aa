//! Deny and ask rules on commands: on each step under all its spellings, on chains, and on scripts inside a word.

use std::collections::HashSet;

use effects::{Analysis, AnalysisOptions, Context, Step};
use pathscope::{FileCache, ResolvedPath};
use programs::{Certainty, Meaning};
use subjects::{Candidate, CommandPattern, HiddenScript, Invocation, MatchCertainty, Respelling, StepFacts};

use super::push::Pushes;
use super::rules::Rules;
use crate::{Finding, Reason};

/// How many bytes of hidden scripts one request may have looked into.
const HIDDEN_BYTES: usize = 1 << 20;
/// What a script costs beyond its text, so that many short ones are not free.
const BYTES_PER_SCRIPT: usize = 256;
/// A script in which the walk finds one command that may be any at all.
const ANY_SCRIPT: &str = "$unknown";

/// The steps of one text, with what it takes to match rules against them.
struct Commands<'a> {
    analysis: &'a Analysis,
    rules: Rules<'a>,
    /// For each step, the other commands that it amounts to.
    respellings: Vec<Vec<Respelling>>,
}

/// The scripts that words may hold, and that have yet to be looked into.
struct HiddenScripts {
    /// Each with the index of the request's step that it comes from.
    waiting: Vec<(usize, String)>,
    seen: HashSet<String>,
    /// `None` once they have proved too many.
    bytes_left: Option<usize>,
}

/// What the deny and ask rules on commands have to say of `analysis`. No folder is listed for it.
pub(super) fn findings(
    analysis: &Analysis,
    context: &Context<'_>,
    rules: Rules<'_>,
    files: &FileCache,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    if rules.restricts_nothing() {
        return findings;
    }
    let mut hidden = HiddenScripts { waiting: Vec::new(), seen: HashSet::new(), bytes_left: Some(HIDDEN_BYTES) };
    let pushes = Pushes::new(&analysis.steps, Some(context.home));
    let mut add = |step, reason| findings.push(Finding { reason, step, effect: None });
    Commands::judge(analysis, context, rules, &pushes, &mut add, |step, script| hidden.add(step, script));

    while let Some((origin, script)) = hidden.waiting.pop() {
        let Ok(tree) = shellwords::parse(&script) else { continue };
        let detail = AnalysisOptions { lists_folders: false, outlines: rules.has_whole_commands() };
        let cwd = analysis.steps[origin].folder.as_ref().unwrap_or(context.cwd);
        let context = &Context { cwd, cwd_as_given: cwd.as_path(), ..*context };
        let mut inner = effects::analyse_parsed(&script, &tree, context, detail, files);
        // The word may be prose and not a script, so `$name` at its start is not taken for an unknown command.
        if script != ANY_SCRIPT {
            inner.steps.iter_mut().for_each(|step| drop(step.invocation.take_if(|it| it.program().is_none())));
        }
        // It may run in another repository, or on another machine.
        let pushes = Pushes::new(&inner.steps, None);
        let in_doubt = |_, reason| match reason {
            Reason::Restricted(rule) => add(Some(origin), Reason::MaybeRestricted(rule)),
            reason => add(Some(origin), reason),
        };
        Commands::judge(&inner, context, rules, &pushes, in_doubt, |_, script| hidden.add(origin, script));
        // Count the steps against the budget too, because a short script with a loop can have many.
        hidden.spend(inner.exhausted.map_or(inner.steps.len() * BYTES_PER_SCRIPT, |_| usize::MAX));
    }
    if hidden.bytes_left.is_none() {
        add(
            None,
            Reason::Malformed("its words may hold more scripts than can be checked against the rules".to_owned()),
        );
    }
    findings
}

impl HiddenScripts {
    /// Returns whether there is room for more.
    fn add(&mut self, step: usize, script: HiddenScript) -> bool {
        let text = match script {
            HiddenScript::Known(text) => text,
            HiddenScript::Unknown => ANY_SCRIPT.to_owned(),
        };
        if self.spend(text.len() + BYTES_PER_SCRIPT) && self.seen.insert(text.clone()) {
            self.waiting.push((step, text));
        }
        self.bytes_left.is_some()
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.bytes_left = self.bytes_left.and_then(|left| left.checked_sub(bytes));
        if self.bytes_left.is_none() {
            self.waiting.clear();
        }
        self.bytes_left.is_some()
    }
}

impl<'a> Commands<'a> {
    /// Reports each ruling with its step, unless it is about a chain. Hands hidden scripts to `found` while that
    /// returns true.
    fn judge(
        analysis: &'a Analysis,
        context: &Context<'_>,
        rules: Rules<'a>,
        pushes: &Pushes<'_>,
        mut add: impl FnMut(Option<usize>, Reason),
        mut found: impl FnMut(usize, HiddenScript) -> bool,
    ) {
        let mut commands = Self { analysis, rules, respellings: Vec::new() };
        for (index, step) in analysis.steps.iter().enumerate() {
            let mut respellings = Vec::new();
            let mut rule_on = |command: &Invocation<'_>, meaning: &Meaning<'_>, certainty| {
                let rulings =
                    folders(step).filter_map(|folder| rules.command_restriction(command, meaning, folder, certainty));
                rulings.for_each(|reason| add(Some(index), reason));
            };
            for command in invocations(step) {
                let meaning = command.meaning();
                rule_on(command, &meaning, MatchCertainty::Certain);
                respellings.extend(command.respellings(&meaning, || pushes.facts(index)));
                _ = command.hidden_scripts(&meaning).all(|script| found(index, script));
            }
            for one in &respellings {
                rule_on(&one.invocation, &one.invocation.meaning(), one.certainty);
            }
            commands.respellings.extend(analysis.outline.is_some().then_some(respellings));
        }
        commands.sequence_restriction(context.cwd).into_iter().for_each(|reason| add(None, reason));
    }

    /// The ruling of the strongest rule on a chain or literal. A rule applies if the request starts in its scope, or if
    /// the chain's last command runs there.
    fn sequence_restriction(&self, cwd: &'a ResolvedPath) -> Option<Reason> {
        let (steps, outline) = (&self.analysis.steps, self.analysis.outline.as_ref()?);
        let is_any_script = |step: &Step| matches!(step.invocation.as_ref().map(Invocation::words), Some([only]) if only.certainty() == Certainty::Split);
        let unseen = steps.iter().position(is_any_script).map(|step| (MatchCertainty::Possible, Some(step)));
        self.rules.sequence_restriction(|sequence| {
            let occurrences = sequence.occurrences(outline, self).into_iter().chain(unseen);
            occurrences
                .flat_map(|(certainty, step)| {
                    let own = step.into_iter().flat_map(|step| folders(&steps[step]));
                    own.chain([Some(cwd)]).map(move |folder| (certainty, folder))
                })
                .collect()
        })
    }
}

impl StepFacts for Commands<'_> {
    fn count(&self) -> usize {
        self.analysis.steps.len()
    }

    fn is_restricted_by(&self, step: usize, pattern: &CommandPattern) -> Option<MatchCertainty> {
        let folder = self.folder(step);
        let as_written = invocations(&self.analysis.steps[step])
            .map(|command| pattern.restricts(Candidate::new(command, &command.meaning(), folder)));
        as_written.chain(self.respellings[step].iter().map(|one| one.is_restricted_by(pattern, folder))).max()?
    }

    fn program_name(&self, step: usize) -> Option<&str> {
        self.analysis.steps[step].invocation.as_ref()?.program_name()
    }

    fn folder(&self, step: usize) -> Option<&str> {
        self.analysis.steps[step].start_folder.as_ref()?.as_path().to_str()
    }
}

/// The step's words, and those before its globs were expanded.
fn invocations(step: &Step) -> impl Iterator<Item = &Invocation<'static>> {
    step.invocation.iter().chain(step.unexpanded.as_deref())
}

/// The folder that the step works in, and the one that it starts in if that is another. Either may be unknown.
fn folders(step: &Step) -> impl Iterator<Item = Option<&ResolvedPath>> {
    let elsewhere = (step.folder != step.start_folder).then_some(step.start_folder.as_ref());
    [step.folder.as_ref()].into_iter().chain(elsewhere)
}
