//! What the project's repository says of a step: its remotes, its default branch and its tags.

use pathscope::{RepositoryOwner, WorkTree};
use programs::{ArgValue, NamedRepository, Work};
use subjects::PushFacts;

use super::StepPresets;
use crate::judge::push::{Pushes, has_shared_name};

impl StepPresets<'_> {
    /// The checkout that the step works in, if that is the project's own.
    pub(super) fn work_tree(&self) -> Option<WorkTree> {
        let (project, folder) = self.engine.project().zip(self.project_folder())?;
        project.work_tree_at(folder).filter(|_| project.repository_at(folder) == RepositoryOwner::Own)
    }

    /// Whether the first operand, if there is one, is a configured remote. Git takes any other name for a path.
    pub(super) fn names_configured_remote(&self) -> bool {
        let Some((work_tree, invocation)) = self.work_tree().zip(self.step.invocation.as_ref()) else { return false };
        let config = work_tree.config();
        let is_remote = |name: &str| config.settings().any(|(key, _)| remote_of(key) == Some(name));
        invocation.meaning().operands.first().is_none_or(|name| name.text().is_some_and(is_remote))
    }

    /// Whether the endpoint in the word with this index belongs to a repository that is one of the project's remotes.
    pub(super) fn names_own_repository(&self, word: usize) -> bool {
        let Some((work_tree, invocation)) = self.work_tree().zip(self.step.invocation.as_ref()) else { return false };
        let Some(named) = NamedRepository::in_endpoint(ArgValue::of(&invocation.words()[word], word)) else {
            return false;
        };
        named.name.text() == Some("{owner}/{repo}")
            || work_tree.config().settings().any(|(key, url)| remote_of(key).is_some() && named.is_at(url))
    }

    /// Whether a push goes to a configured remote, and reaches only branches that are known not to be shared.
    pub(super) fn pushes_own_branches(&self) -> bool {
        let Some((work_tree, invocation)) = self.work_tree().zip(self.step.invocation.as_ref()) else { return false };
        let Some(facts) = Pushes::new(self.steps, Some(self.engine.home())).facts(self.index) else { return false };
        let remotes = facts.settings.iter().filter_map(|(key, _)| remote_of(key));
        let defaults: Vec<_> = remotes.filter_map(|remote| work_tree.default_branch(remote)).collect();
        let is_own = |name: &str| {
            !has_shared_name(&name.to_ascii_lowercase())
                && !defaults.iter().any(|default| default.eq_ignore_ascii_case(name))
                && !may_be_other_reference(name)
        };
        let names_tag = |refspec: &ArgValue<'_>| refspec.start().split(':').any(|name| work_tree.has_tag(name));
        let meaning = invocation.meaning();
        let refspecs = meaning.operands.get(1..).unwrap_or_default();
        let chosen = refspecs.iter().copied().map(Some).chain(refspecs.is_empty().then_some(None));
        let mut branches = chosen.flat_map(|refspec| PushFacts::pushed_branches(Some(&facts), &meaning, refspec));
        let redirects = |(key, value): &(String, String)| {
            redirects_push(key, value) || (meaning.operands.is_empty() && leads_to_address(key, value, &facts))
        };
        !defaults.is_empty()
            && self.names_configured_remote()
            && !facts.settings.iter().any(redirects)
            && !refspecs.iter().any(names_tag)
            && !self.steps[..self.index].iter().any(makes_tag)
            && branches.all(|branch| branch.is_some_and(is_own))
    }
}

/// The name in the key `remote.NAME.url`.
fn remote_of(key: &str) -> Option<&str> {
    key.strip_prefix("remote.")?.strip_suffix(".url")
}

/// Whether a setting can make a push reach more than the branches that it names.
fn redirects_push(key: &str, value: &str) -> bool {
    let key = key.to_ascii_lowercase();
    match key.as_str() {
        "push.default" => !matches!(value, "simple" | "current" | "nothing"),
        "push.followtags" | "push.pushoption" | "push.recursesubmodules" => !matches!(value, "false" | "no" | "check"),
        _ => key.starts_with("remote.") && matches!(key.rsplit('.').next(), Some("push" | "mirror")),
    }
}

/// Whether a setting sends a push of the current branch to an address, as `gh pr checkout` does for a fork.
fn leads_to_address(key: &str, value: &str, facts: &PushFacts) -> bool {
    let setting = key.strip_prefix("branch.").and_then(|rest| rest.rsplit_once('.'));
    let chooses_remote = setting.is_some_and(|(branch, name)| {
        name.to_ascii_lowercase().ends_with("remote") && facts.branches.iter().any(|it| it.eq_ignore_ascii_case(branch))
    });
    (chooses_remote || key.eq_ignore_ascii_case("remote.pushdefault")) && value.contains([':', '/'])
}

/// Whether `name` may be a tag such as `v1.2`, a site that the forge serves, or something else than a branch.
fn may_be_other_reference(name: &str) -> bool {
    let is_version = name.trim_start_matches('v').starts_with(|it: char| it.is_ascii_digit()) && name.contains('.');
    is_version || matches!(name, "tag" | "gh-pages") || ["refs/", "tags/"].iter().any(|start| name.starts_with(start))
}

fn makes_tag(step: &effects::Step) -> bool {
    step.form.work == Some(Work::LocalHistory)
        && step.invocation.as_ref().is_some_and(|it| it.meaning().path[..] == ["git", "tag"])
}
