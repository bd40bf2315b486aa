//! Checking, scoping and saving the rules that a person grants.

use std::collections::HashSet;
use std::hash::Hash;

use grants::{KeptRule, Layer, Rule, RuleAction, RuleSet, Scope};
use pathscope::ResolvedPath;
use programs::ProgramClass;
use subjects::{CommandPattern, Preset, Subject};

use super::{Case, Standing};
use crate::{
    AnswerError, AuditError, AuditEvent, Engine, Extent, Grant, Judgement, Question, RuleRecord, Run, Verdict,
};

/// A rule, with the request that needs it.
pub(super) struct Placed {
    pub(super) rule: Rule,
    /// The index of the case.
    pub(super) case: usize,
    /// Where that request uses it.
    folder: ResolvedPath,
    extent: Extent,
}

impl Engine {
    pub(super) fn place(&self, question: &Question, grant: &Grant) -> Result<Vec<Placed>, AnswerError> {
        let chosen = grant.rules.as_deref().unwrap_or(&question.suggested);
        if question.is_forced() || chosen.is_empty() {
            return Err(AnswerError::OnlyOnce);
        }
        if chosen.iter().any(holds_secret) {
            return Err(AnswerError::HoldsSecret);
        }
        let layer = if grant.extent == Extent::Session { Layer::Session } else { Layer::Saved };
        let mut placed = Vec::new();
        for (case, judgement) in self.covered(question, chosen).ok_or(AnswerError::NotCovering)? {
            for (rule, folder) in uses(&judgement, chosen) {
                let scope = self.scope_for(rule, folder, grant.extent).ok_or(AnswerError::TooWide)?;
                let rule = Rule { scope, source: layer.into(), ..rule.clone() };
                placed.push(Placed { rule, case, folder: folder.clone(), extent: grant.extent });
            }
        }
        let rules: Vec<_> = placed.iter().map(|placed| placed.rule.clone()).collect();
        self.covered(question, &rules).ok_or(AnswerError::NotCovering)?;
        match confirmation(&rules, &question.narrow) {
            Some(class) if !grant.is_confirmed => Err(AnswerError::Unconfirmed(class)),
            _ => Ok(placed),
        }
    }

    /// If `rules` allow each open case, its index and its judgement with them.
    pub(super) fn covered(&self, question: &Question, rules: &[Rule]) -> Option<Vec<(usize, Judgement)>> {
        let rules: RuleSet = rules.iter().filter(|rule| rule.effect == RuleAction::Allow).cloned().collect();
        let open = question.cases.iter().enumerate().filter(|(_, case)| matches!(case.standing, Standing::Open));
        open.map(|(index, case)| (index, self.judge_with(&case.request, &question.run, &rules)))
            .map(|judged| (judged.1.verdict() == Verdict::Allow).then_some(judged))
            .collect()
    }

    /// Saves each rule. One that cannot be saved is kept in memory, narrowed to the folders of the requests that need
    /// it.
    pub(super) fn keep(&mut self, grants: Vec<Placed>, cases: &[Case], run: &Run) -> Result<Vec<KeptRule>, AuditError> {
        let mut kept: Vec<KeptRule> = Vec::new();
        for Placed { rule, case, folder, extent } in grants {
            let folder = self.rule_folder(&folder);
            let degraded = rule.clone().degraded(&folder);
            if kept.iter().any(|held| [rule.identity(), degraded.identity()].contains(&held.rule.identity())) {
                continue;
            }
            let held = match extent {
                Extent::Session => {
                    self.settings.remember(rule.clone());
                    KeptRule { rule, error: None }
                }
                Extent::Folder | Extent::Project => self.settings.save(rule, &folder),
                Extent::Global => self.settings.save_globally(rule, &folder),
            };
            if let Some(error) = &held.error {
                tracing::warn!(failure = ?error.failure, "a grant could not be saved");
                self.record_case(AuditEvent::SaveFailed, &cases[case], run, |record| {
                    record.rules = vec![RuleRecord::new(&held.rule, self.settings.global_options().audit)];
                    (record.failure, record.message) = (Some(error.failure), Some(error.to_string()));
                })?;
            }
            kept.push(held);
        }
        Ok(kept)
    }

    /// The scope to give `rule`, unless it would cover the whole home folder.
    fn scope_for(&self, rule: &Rule, folder: &ResolvedPath, extent: Extent) -> Option<Scope> {
        let project = self.project().filter(|project| project.contains(folder));
        let scope = match (extent, project) {
            (Extent::Global, _) if rule.is_about_files() => Scope::Folder(rule.scope.path()?.into()),
            _ if rule.is_about_files() => rule.scope.clone(),
            (Extent::Global, _) => return Some(Scope::Global),
            (Extent::Session | Extent::Project, Some(project)) => Scope::Project(project.main_root().clone()),
            _ => self.folder_scope(folder),
        };
        (!scope.contains(self.home())).then_some(scope)
    }

    /// The path that rules use for `folder`: in a worktree, the same folder in the main checkout, if that exists.
    fn rule_folder(&self, folder: &ResolvedPath) -> ResolvedPath {
        ResolvedPath::folder(self.rule_path(folder)).unwrap_or_else(|_| folder.clone())
    }
}

/// If `rules` allow a whole program beyond what was `suggested`, the most dangerous kind of such a program. The person
/// must confirm that.
pub(super) fn confirmation(rules: &[Rule], suggested: &[Rule]) -> Option<ProgramClass> {
    let chosen = rules.iter().filter(|rule| !suggested.iter().any(|known| known.subject == rule.subject));
    let patterns = chosen.flat_map(|rule| match &rule.subject {
        Subject::Command(pattern) => std::slice::from_ref(pattern),
        Subject::Compound(compound) => compound.stages(),
        Subject::Literal(_) | Subject::Tool(_) | Subject::Preset(_) => &[],
    });
    patterns.filter_map(CommandPattern::class_to_confirm).max_by_key(|&class| class != ProgramClass::Ordinary)
}

pub(super) fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

fn holds_secret(rule: &Rule) -> bool {
    rule.subject.holds_secret() || rule.reason.as_deref().is_some_and(subjects::text_holds_secret)
}

/// The `rules` that `judgement` actually used, each with the folders in which it was used.
fn uses<'a>(judgement: &'a Judgement, rules: &'a [Rule]) -> Vec<(&'a Rule, &'a ResolvedPath)> {
    distinct(judgement.findings().iter().filter_map(|finding| {
        let cited = finding.reason.rule()?.identity();
        let rule = rules.iter().find(|rule| rule.identity() == cited)?;
        // The files of these two presets lie outside the project, so they hold where the request starts.
        let is_whole = matches!(
            rule.subject,
            Subject::Literal(_) | Subject::Compound(_) | Subject::Preset(Preset::Scratch | Preset::References)
        );
        let step = finding.step.filter(|_| !is_whole).map(|step| &judgement.steps()[step]);
        Some((rule, step.and_then(|step| step.folder.as_ref()).or(judgement.cwd())?))
    }))
}
