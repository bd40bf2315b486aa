//! Choosing the few grants that would have saved the most prompts.

use std::collections::HashMap;

use authorize::{Engine, Judgement, Request, Verdict};
use grants::Rule;
use pathscope::ResolvedPath;

/// Nobody would pick a longer grant than this from a list, or more grants than this for one call.
const LONGEST_GRANT: usize = 200;
const MOST_GRANTS: usize = 4;

/// Grants that would have saved prompts. The figure assumes that the earlier suggestions of the report are accepted
/// too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuggestedGrants {
    /// The grants. There are several if the calls need all of them.
    pub rules: Vec<Rule>,
    /// The main root of the project that they are for, if the calls were made in one.
    pub project: Option<ResolvedPath>,
    /// How many prompts they would have saved.
    pub prompts: u64,
}

/// The grants that one call lacks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Need {
    project: Option<ResolvedPath>,
    rules: Vec<Rule>,
}

/// The grants that would allow the whole call. There are none if no grant can, or if it would take too many.
pub(super) fn need(engine: &Engine, judged: &[(Judgement, Request)]) -> Option<Need> {
    let mut rules: Vec<Rule> = Vec::new();
    for (judgement, request) in judged.iter().filter(|(judgement, _)| judgement.verdict() != Verdict::Allow) {
        let suggested = Some(engine.suggest(request, judgement)).filter(|rules| !rules.is_empty())?;
        for rule in suggested {
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
        if rules.len() > MOST_GRANTS {
            return None;
        }
    }
    rules.sort_by_cached_key(|rule| rule.subject.to_string());
    rules.shrink_to_fit();
    let is_fit = !rules.is_empty() && rules.iter().all(|rule| rule.subject.to_string().len() <= LONGEST_GRANT);
    is_fit.then(|| Need { project: engine.project().map(|project| project.main_root().clone()), rules })
}

/// Chooses greedily. It takes the grants that save the most prompts per grant, removes them from what the other calls
/// still need, and repeats.
pub(super) fn choose(mut needs: HashMap<Need, u64>, most: usize) -> Vec<SuggestedGrants> {
    let mut savings = Vec::new();
    while savings.len() < most {
        let worth = |(need, calls): (&Need, &u64)| calls * 1000 / need.rules.len() as u64;
        let Some(best) = needs.iter().map(worth).max() else { break };
        let equals = needs.iter().filter(|&pair| worth(pair) == best).map(|(need, _)| need);
        let Some(chosen) = equals.min_by_key(|need| order(need)).cloned() else { break };
        let mut prompts = 0;
        for (mut need, calls) in std::mem::take(&mut needs) {
            need.rules.retain(|rule| need.project != chosen.project || !chosen.rules.contains(rule));
            if need.rules.is_empty() {
                prompts += calls;
            } else {
                *needs.entry(need).or_default() += calls;
            }
        }
        savings.push(SuggestedGrants { rules: chosen.rules, project: chosen.project, prompts });
    }
    savings
}

/// Breaks ties, so that every run gives the same report.
fn order(need: &Need) -> impl Ord {
    let rules = need
        .rules
        .iter()
        .map(|rule| (rule.subject.to_string(), rule.host.as_ref().map(ToString::to_string), &rule.scope));
    (rules.collect::<Vec<_>>(), &need.project)
}
