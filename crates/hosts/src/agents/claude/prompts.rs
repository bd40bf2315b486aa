//! When Claude Code asks its user, if no hook has an opinion.
//!
//! This is an estimate for a replay's figures, and decides nothing. Where it is unsure, it counts no prompt.

use authorize::{Action, Engine, Finding, Judgement, Reason, Request, Run, TreeCache, Verdict};
use effects::{EffectKind, EffectOrigin};
use grants::{RuleAction, RuleSet};
use pathscope::ResolvedPath;

use super::rules::unescape;
use crate::Host;
use crate::import::RulesFile;
use crate::replay::{AgentMode, Prompt, Prompting};

/// The programs that it documents as read-only. What Hallpass finds read-only is taken to be so for it too.
const READERS: [&str; 14] =
    ["cat", "cd", "diff", "du", "echo", "find", "grep", "head", "ls", "pwd", "stat", "tail", "wc", "which"];
/// The programs that may change the project's files in `acceptEdits` mode.
const EDITORS: [&str; 7] = ["cp", "mkdir", "mv", "rm", "rmdir", "sed", "touch"];

#[derive(Debug)]
struct OwnSettings {
    start: ResolvedPath,
    /// The specifiers of its `Bash` rules. They are matched as text, since many have no form as a rule of ours.
    commands: Vec<(RuleAction, String)>,
    /// Its rules on other tools.
    tools: RuleSet,
}

/// A file that cannot be read is passed over, as Claude Code passes over it.
pub(super) fn load(engine: &Engine, start: &ResolvedPath) -> Box<dyn Prompting> {
    let home = engine.settings().locations().home();
    let files = RulesFile::find_with(Host::Claude, home, start, engine.project(), Vec::new()).unwrap_or_default();
    let mut own = OwnSettings { start: start.clone(), commands: Vec::new(), tools: RuleSet::new() };
    for entry in files.iter().filter_map(|file| file.entries(home).ok().flatten()).flatten() {
        let specifier = entry.text.strip_prefix("Bash(").and_then(|text| text.strip_suffix(')'));
        match specifier.or((entry.text == "Bash").then_some("*")).map(unescape) {
            Some(text) => {
                own.commands.push((entry.effect, text.strip_suffix(":*").map_or(text.clone(), |it| format!("{it} *"))));
            }
            None => entry.rules.into_iter().for_each(|rule| own.tools.insert(rule)),
        }
    }
    Box::new(own)
}

impl Prompting for OwnSettings {
    fn prompt(
        &self,
        mode: AgentMode,
        engine: &Engine,
        trees: &TreeCache,
        request: &Request,
        judgement: &Judgement,
    ) -> Prompt {
        let effect = match &request.action {
            Action::Shell(command) => self.on_command(mode, command, judgement),
            _ => self.on_tool(mode, engine, trees, request, judgement),
        };
        match effect {
            Some(RuleAction::Ask) => Prompt::Forced,
            None if mode != AgentMode::Decides => Prompt::Avoidable,
            _ => Prompt::None,
        }
    }
}

impl OwnSettings {
    fn on_tool(
        &self,
        mode: AgentMode,
        engine: &Engine,
        trees: &TreeCache,
        request: &Request,
        judgement: &Judgement,
    ) -> Option<RuleAction> {
        let may_matter =
            self.tools.has_restrictions() || (judgement.verdict() != Verdict::Allow && !self.tools.is_empty());
        let ruled = may_matter.then(|| engine.judge_cached(request, &Run::default(), Some(&self.tools), trees));
        let judgement = ruled.as_ref().unwrap_or(judgement);
        if let Some(Reason::Restricted(rule)) = judgement.deciding().map(|finding| &finding.reason) {
            return Some(rule.effect);
        }
        let is_settled =
            |it: &Finding| it.reason.verdict() == Verdict::Allow || self.is_accepted_edit(mode, judgement, it);
        judgement.findings().iter().all(is_settled).then_some(RuleAction::Allow)
    }

    fn on_command(&self, mode: AgentMode, command: &str, judgement: &Judgement) -> Option<RuleAction> {
        let steps = judgement.steps();
        let rule_on =
            |text: &str| self.commands.iter().filter(|(_, it)| fits(it, text)).map(|&(effect, _)| effect).max();
        let judged_text = match judgement.mend().map(|mend| &mend.action) {
            Some(Action::Shell(mended)) => mended,
            _ => command,
        };
        let mut ruled: Vec<_> = (0..steps.len())
            .map(|index| {
                let written = judged_text.get(steps[index].span.range()).and_then(rule_on);
                written.max(judgement.command_line(index).and_then(|line| rule_on(&line)))
            })
            .collect();
        if let Some(restriction) = ruled.iter().flatten().copied().max().filter(|&it| it != RuleAction::Allow) {
            return Some(restriction);
        }
        if self.commands.iter().any(|(effect, it)| *effect == RuleAction::Allow && (it == "*" || it == command.trim()))
        {
            return Some(RuleAction::Allow);
        }
        // A rule on a runner also covers what the runner starts.
        for (index, step) in steps.iter().enumerate() {
            ruled[index] = ruled[index].or_else(|| ruled[step.outer?.step]);
        }
        let is_settled = |finding: &Finding| {
            let Some(step) = finding.step else { return finding.reason.verdict() == Verdict::Allow };
            let effect = judgement.effect_of(finding);
            let is_redirection =
                effect.is_some_and(|it| it.origin == EffectOrigin::Shell && matches!(it.kind, EffectKind::Path(_)));
            let program = steps[step].invocation.as_ref().and_then(|it| it.program_name()).unwrap_or_default();
            let only_reads =
                effect.is_some_and(|it| matches!(&it.kind, EffectKind::Path(touch) if !touch.access.changes()));
            matches!(finding.reason, Reason::ReadOnly)
                || (ruled[step].is_some() && !is_redirection)
                || (only_reads && READERS.contains(&program))
                || ((is_redirection || EDITORS.contains(&program)) && self.is_accepted_edit(mode, judgement, finding))
        };
        judgement.findings().iter().all(is_settled).then_some(RuleAction::Allow)
    }

    fn is_accepted_edit(&self, mode: AgentMode, judgement: &Judgement, finding: &Finding) -> bool {
        let Some(EffectKind::Path(touch)) = judgement.effect_of(finding).map(|effect| &effect.kind) else {
            return false;
        };
        mode == AgentMode::AcceptsEdits && touch.target.path().is_some_and(|path| self.start.contains(path))
    }
}

/// Whether `command` matches the specifier of a `Bash` rule, in which `*` is any text and a last ` *` may be nothing.
fn fits(specifier: &str, command: &str) -> bool {
    let Some((first, rest)) = specifier.split_once('*') else { return specifier == command };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = command.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    let unmatched =
        between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1)));
    unmatched.is_some() || specifier.strip_suffix(" *") == Some(command)
}

#[test]
fn a_specifier_matches_as_claude_code_documents() {
    for (specifier, command, expected) in [
        ("make", "make", true),
        ("make", "make test", false),
        ("ls *", "ls", true),
        ("ls *", "lsof", false),
        ("ls*", "lsof", true),
        ("git * main", "git merge main", true),
        ("git * main", "git main", false),
        ("* --help *", "cargo --help test", true),
    ] {
        assert_eq!(fits(specifier, command), expected, "{specifier}, {command}");
    }
}
