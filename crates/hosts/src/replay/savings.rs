//! Choosing the few grants that would have saved the most prompts.

use std::collections::HashMap;
use std::sync::Arc;

use authorize::{Engine, Judgement, Request, Run, TreeCache, Verdict};
use grants::{Rule, RuleSet};
use pathscope::ResolvedPath;
use subjects::Subject;

/// Nobody would pick a longer grant than this from a list, or more grants than this for one call.
const LONGEST_GRANT: usize = 200;
const MOST_GRANTS: usize = 4;
/// These bound the memory and the time that go into finding redundant suggestions.
const LARGEST_SAMPLE: usize = 2048;
const MOST_SAMPLES: usize = 8;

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

/// One of the calls that have a [`Need`]. Judging it again shows whether other grants would do as well.
#[derive(Debug)]
pub(super) struct Sample {
    pub(super) start: ResolvedPath,
    requests: Vec<Request>,
    applies_mends: bool,
}

/// A suggestion, with samples of the calls that it would have let through.
struct Pick {
    grants: SuggestedGrants,
    samples: Vec<Arc<Sample>>,
}

impl Sample {
    /// It is left empty if the call is too long to keep.
    pub(super) fn new(start: ResolvedPath, judged: &[(Judgement, Request)], applies_mends: bool) -> Self {
        let size: usize =
            judged.iter().map(|(_, it)| serde_json::to_vec(it).map_or(LARGEST_SAMPLE, |it| it.len())).sum();
        let requests = judged.iter().filter(|_| size < LARGEST_SAMPLE).map(|(_, request)| request.clone()).collect();
        Self { start, requests, applies_mends }
    }

    pub(super) fn is_allowed(&self, engine: &Engine, trees: &TreeCache, rules: &RuleSet) -> bool {
        let run = Run { applies_mends: self.applies_mends, ..Run::default() };
        self.requests
            .iter()
            .all(|request| engine.judge_cached(request, &run, Some(rules), trees).verdict() == Verdict::Allow)
    }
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

/// At most `most` suggestions, none of which another makes redundant. `is_allowed` judges a call with further rules.
pub(super) fn choose(
    needs: impl Iterator<Item = (Need, u64, Option<Sample>)>,
    most: usize,
    mut is_allowed: impl FnMut(&Sample, &RuleSet) -> bool,
) -> Vec<SuggestedGrants> {
    let with_samples = |(need, calls, sample): (Need, u64, Option<Sample>)| {
        let samples = sample.filter(|sample| !sample.requests.is_empty()).map(Arc::new);
        (need, (calls, Vec::from_iter(samples)))
    };
    let mut needs = needs.map(with_samples).collect();
    let mut picks: Vec<Pick> = Vec::new();
    while picks.len() < most
        && let Some(pick) = take_best(&mut needs)
    {
        picks.push(pick);
        // An earlier pick may cover the new one, or the new one may cover several earlier ones.
        let newest = picks.len() - 1;
        if let Some(wider) = (0..newest).find(|&wider| covers(&picks, wider, newest, &mut is_allowed)) {
            absorb(&mut picks, wider, newest);
            continue;
        }
        for narrower in (0..newest).rev() {
            let newest = picks.len() - 1;
            if covers(&picks, newest, narrower, &mut is_allowed) {
                absorb(&mut picks, newest, narrower);
            }
        }
    }
    picks.into_iter().map(|pick| pick.grants).collect()
}

/// Takes the grants that save the most prompts per grant, and removes them from what the other calls still need.
fn take_best(needs: &mut HashMap<Need, (u64, Vec<Arc<Sample>>)>) -> Option<Pick> {
    let worth = |(need, (calls, _)): (&Need, &(u64, _))| calls * 1000 / need.rules.len() as u64;
    let best = needs.iter().map(worth).max()?;
    let equals = needs.iter().filter(|&pair| worth(pair) == best).map(|(need, _)| need);
    let Need { project, rules } = equals.min_by_key(|need| order(need)).cloned()?;
    let mut pick = Pick { grants: SuggestedGrants { rules, project, prompts: 0 }, samples: Vec::new() };
    let is_helped = |need: &Need, _: &mut _| {
        need.project == pick.grants.project && need.rules.iter().any(|rule| pick.grants.rules.contains(rule))
    };
    let mut helped: Vec<_> = needs.extract_if(is_helped).collect();
    helped.sort_by_cached_key(|(need, _)| need.rules.iter().map(|rule| rule.subject.to_string()).collect::<Vec<_>>());
    for (mut need, (calls, samples)) in helped {
        need.rules.retain(|rule| !pick.grants.rules.contains(rule));
        if need.rules.is_empty() {
            pick.grants.prompts += calls;
            pick.samples.extend(samples);
        } else {
            let rest = needs.entry(need).or_default();
            rest.0 += calls;
            rest.1.extend(samples);
        }
    }
    Some(pick)
}

/// Whether the calls of the pick `narrower` are allowed without it, thanks to the pick `wider`. A dangerous pick covers
/// none, so that a user who declines it is still offered the safer one.
fn covers(
    picks: &[Pick],
    wider: usize,
    narrower: usize,
    is_allowed: &mut impl FnMut(&Sample, &RuleSet) -> bool,
) -> bool {
    let is_dangerous = |rule: &Rule| matches!(&rule.subject, Subject::Command(it) if it.class_to_confirm().is_some());
    let Pick { grants, samples } = &picks[narrower];
    let wide = &picks[wider].grants;
    if wide.project != grants.project || wide.rules.iter().any(is_dangerous) || samples.is_empty() {
        return false;
    }
    let mut is_allowed_without = |left_out: &[usize]| {
        let others = (0..picks.len()).filter(|index| !left_out.contains(index)).map(|index| &picks[index].grants);
        let mut rules = RuleSet::new();
        others
            .filter(|it| it.project == grants.project)
            .flat_map(|it| &it.rules)
            .for_each(|it| rules.insert(it.clone()));
        samples.iter().take(MOST_SAMPLES).all(|sample| is_allowed(sample, &rules))
    };
    is_allowed_without(&[narrower]) && !is_allowed_without(&[narrower, wider])
}

/// Removes the pick `narrower`, and credits its calls to the pick `wider`.
fn absorb(picks: &mut Vec<Pick>, wider: usize, narrower: usize) {
    let Pick { grants, samples } = picks.remove(narrower);
    let wider = &mut picks[wider - usize::from(narrower < wider)];
    wider.grants.prompts += grants.prompts;
    wider.samples.extend(samples);
}

/// Breaks ties, so that every run gives the same report.
fn order(need: &Need) -> impl Ord {
    let rules = need
        .rules
        .iter()
        .map(|rule| (rule.subject.to_string(), rule.host.as_ref().map(ToString::to_string), &rule.scope));
    (rules.collect::<Vec<_>>(), &need.project)
}
