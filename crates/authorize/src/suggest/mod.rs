//! Suggests grants for a request: wide enough to spare the next prompt, and narrow enough to be safe. For `cargo test
//! --lib` that is `preset:build` or else `cargo test :*`, and for `rm -rf build` only that exact command.

mod command;
mod paste;
mod path;
mod preset;

use effects::{Effect, EffectKind, EffectOrigin, OpaqueConstruct, Step};
use grants::{Item, Rule, Scope};
use pathscope::ResolvedPath;
use programs::{CodeSource, Widening};
use subjects::{Subject, Tool};

use crate::judge::runs_a_file;
use crate::request::Confirmation;
use crate::{Action, CoverageGap, Engine, Finding, Judgement, Reason, Request, Verdict};

/// The most grants in one suggestion. A person cannot review more at a prompt.
const MAX_GRANTS: usize = 32;
/// The longest subject in a suggestion, in bytes, for the same reason.
const MAX_SUBJECT_LEN: usize = 1024;

/// Whether a suggestion may hold presets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Breadth {
    Presets,
    Narrow,
}

struct Suggester<'a> {
    breadth: Breadth,
    engine: &'a Engine,
    judgement: &'a Judgement,
    rules: Vec<Rule>,
}

pub(crate) fn suggest(engine: &Engine, request: &Request, judgement: &Judgement, breadth: Breadth) -> Vec<Rule> {
    let mut suggester = Suggester { breadth, engine, judgement, rules: Vec::new() };
    let is_complete = matches!(judgement.verdict(), Verdict::NotCovered | Verdict::Guarded)
        && suggester.cover(judgement.action(&request.action)).is_some();
    if is_complete && suggester.rules.len() <= MAX_GRANTS { suggester.rules } else { Vec::new() }
}

impl Suggester<'_> {
    /// Adds the rules that `action` needs. This and the methods below return `None` if there is no safe rule to
    /// suggest.
    fn cover(&mut self, action: &Action) -> Option<()> {
        let cwd = self.judgement.cwd()?;
        if let Some((tool, host)) = action.tool() {
            // A yes to one risky call says nothing about the tool's other uses.
            if matches!(action, Action::Tool(call) if call.confirmation() != Confirmation::NotNeeded) {
                return None;
            }
            let lacks_grant = |finding: &Finding| finding.step.is_none() && finding.reason.verdict() != Verdict::Allow;
            if self.judgement.findings().iter().any(lacks_grant) {
                self.add(Rule { host, ..allow(Subject::Tool(tool), self.scope_of(cwd)?) })?;
            }
        }
        let mut is_each_step_covered = true;
        for index in 0..self.judgement.steps().len() {
            is_each_step_covered &= self.cover_step(index).is_some();
            if self.rules.len() > MAX_GRANTS {
                return None;
            }
        }
        match action {
            _ if is_each_step_covered => Some(()),
            Action::Shell(text) if self.may_store_whole(text) => {
                let is_tied = runs_a_file(self.judgement.steps());
                let scope = if is_tied { self.scope_at(cwd) } else { self.scope_of(cwd) };
                let literal = Some(Subject::Literal(text.parse().ok()?)).filter(reads_back)?;
                self.add(allow(literal, scope?))
            }
            _ => None,
        }
    }

    fn cover_step(&mut self, index: usize) -> Option<()> {
        let step = &self.judgement.steps()[index];
        let gaps = self.judgement.findings_on(index).iter().filter_map(|finding| match &finding.reason {
            Reason::NotCovered(gap) => Some((gap, self.judgement.effect_of(finding)?)),
            _ => None,
        });
        let mut gaps: Vec<_> = gaps.collect();
        // A file such as `.vscode/tasks.json` needs a grant of its own. That grant covers the whole write, so skip the
        // further gap that would ask for its folder.
        gaps.dedup_by(|(_, next), (gap, effect)| {
            matches!(gap, CoverageGap::NeedsOwnGrant(_)) && std::ptr::eq(*next, *effect)
        });
        let mut fitting = Vec::new();
        if let Some(presets) = (!gaps.is_empty()).then(|| self.presets_of(index)).flatten() {
            gaps.retain(|(gap, effect)| self.preset_for(&presets, gap, effect).map(|it| fitting.push(it)).is_none());
        }
        fitting.into_iter().try_for_each(|rule| self.add(rule))?;
        let needs_command =
            self.is_guarded(index) || gaps.iter().any(|(_, effect)| !self.has_grant_of_its_own(step, effect));
        let command = if needs_command { Some(self.command_grant(index)?) } else { None };
        let is_of_the_shell =
            |finding: &Finding| self.judgement.effect_of(finding).is_some_and(|it| it.origin == EffectOrigin::Shell);
        if self
            .judgement
            .findings_on(index)
            .iter()
            .any(|finding| matches!(finding.reason, Reason::Guarded(_)) && is_of_the_shell(finding))
        {
            return None;
        }
        for (gap, effect) in gaps {
            match (gap, &effect.kind) {
                (CoverageGap::NeedsOwnGrant(hit), EffectKind::Path(touch)) => self.add(self.own_grant(hit, touch)?)?,
                (CoverageGap::Escape(_, target), EffectKind::Path(touch)) => {
                    self.add(self.path_grant(touch.access, target, true)?)?;
                }
                _ if command.as_ref().is_some_and(|command| command.reaches(effect, self.engine)) => {}
                (CoverageGap::NeedsSpelling, _) => return None,
                (_, EffectKind::Path(touch)) => self.add(self.grant_for(step, touch)?)?,
                (_, EffectKind::Fetch(host)) => {
                    let scope = self.scope_of(step.folder.as_ref()?)?;
                    self.add(Rule { host: Some(host.clone()), ..allow(Subject::Tool(Tool::WebFetch), scope) })?;
                }
                _ => return None,
            }
        }
        command.map_or(Some(()), |command| self.add(command.rule))
    }

    /// Whether the guard stops the step with this index. Only a grant that spells all its words is then suggested.
    fn is_guarded(&self, index: usize) -> bool {
        self.judgement.verdict_on(index) == Verdict::Guarded
    }

    /// Whether a grant on a path or a host is the way to cover `effect`.
    fn has_grant_of_its_own(&self, step: &Step, effect: &Effect) -> bool {
        match &effect.kind {
            EffectKind::Path(touch) => effect.origin == EffectOrigin::Shell || self.has_grant_for(step, touch),
            EffectKind::Fetch(_) => step.form.widening != Widening::Never,
            _ => effect.origin == EffectOrigin::Shell,
        }
    }

    /// Whether the whole text can be a grant: it holds no secret, no code and no document.
    fn may_store_whole(&self, text: &str) -> bool {
        let is_one_line = !text.contains('\n');
        let is_storable = |effect: &Effect| match &effect.kind {
            EffectKind::Environment(name) => name.as_deref().is_some_and(|name| !subjects::names_secret(name)),
            EffectKind::ShowsCredential(_) => false,
            EffectKind::Opaque(construct) => {
                !matches!(construct, OpaqueConstruct::Evaluation | OpaqueConstruct::Function)
            }
            EffectKind::Path(touch) => touch.target.path().is_some() || !touch.access.changes() || is_one_line,
            kind => !matches!(kind, EffectKind::Run(CodeSource::Inline)),
        };
        let is_plain = |step: &Step| {
            step.effects.iter().all(is_storable)
                && (step.form.widening != Widening::Never || step.effects.is_empty())
                && step
                    .invocation
                    .as_ref()
                    .is_none_or(|invocation| !subjects::holds_secret(invocation.environment(), invocation.words()))
        };
        let has_here_document = text.replace("<<<", "").contains("<<");
        let needs_own_grant =
            |finding: &Finding| matches!(finding.reason, Reason::NotCovered(CoverageGap::NeedsOwnGrant(_)));
        !has_here_document
            && !self.judgement.findings().iter().any(needs_own_grant)
            && self.judgement.steps().iter().all(is_plain)
    }

    /// The scope of a command grant: the project if `folder` is in it, and otherwise `folder`. There is none for the
    /// home folder or a folder above it, which would be too wide.
    fn scope_of(&self, folder: &ResolvedPath) -> Option<Scope> {
        match self.engine.project() {
            Some(project) if project.contains(folder) => Some(Scope::Project(project.main_root().clone())),
            _ => (!folder.contains(self.engine.home())).then(|| folder.clone().into()),
        }
    }

    fn add(&mut self, rule: Rule) -> Option<()> {
        let is_storable = rule.subject.to_string().len() <= MAX_SUBJECT_LEN
            && rule.scope.path().is_none_or(|path| path.to_str().is_some());
        let includes = |wide: &Rule, narrow: &Rule| {
            wide.subject == narrow.subject
                && wide.host == narrow.host
                && narrow.scope.path().is_some_and(|path| wide.scope.contains(path))
        };
        if !self.rules.iter().any(|held| includes(held, &rule)) {
            self.rules.retain(|held| !includes(&rule, held));
            self.rules.push(rule);
        }
        (is_storable && self.rules.len() <= MAX_GRANTS).then_some(())
    }
}

/// Whether `subject` means the same once it is stored. In a literal, a glob such as `a:*` would turn into a wildcard.
fn reads_back(subject: &Subject) -> bool {
    let item = Item::from(subject.clone());
    serde_json::to_value(&item).and_then(serde_json::from_value::<Item>).is_ok_and(|read| read == item)
}

fn allow(subject: Subject, scope: Scope) -> Rule {
    Rule::new(grants::RuleAction::Allow, subject, scope)
}
