//! The order of judgement. Each step and effect gets its findings, and the strictest of all decides.

mod access;
mod below;
mod cache;
mod call;
mod confine;
mod cover;
mod git;
mod guard;
mod permit;
mod presets;
mod protect;
mod push;
mod restrict;
mod rules;
mod sandbox;
mod tool;
mod unshown;
mod whole;

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;

use effects::{Analysis, AnalysisOptions, Context, EffectKind, Step, WalkContext};
use grants::RuleSet;
use pathscope::{ResolvedPath, Snapshot};
use subjects::FileTool;

pub use self::cache::TreeCache;
use self::confine::Candidates;
pub(crate) use self::cover::{reaches, sources_relative_path};
pub(crate) use self::presets::StepPresets;
use self::rules::{RuleCache, Rules};
pub(crate) use self::tool::file_tool;
use self::whole::Whole;
pub(crate) use self::whole::runs_a_file;
use crate::{Action, Engine, Finding, Judgement, Mode, Reason, Request, Run, Verdict};

/// The state of one decision.
struct Judge<'a> {
    engine: &'a Engine,
    run: &'a Run,
    rules: Rules<'a>,
    protection: Snapshot<'a>,
    steps: &'a [Step],
    trees: &'a TreeCache,
    walk_context: WalkContext<'a>,
    /// The file tool that the steps belong to, if they are not those of a command.
    tool: Option<FileTool>,
    whole: &'a Whole<'a>,
    /// Whether the sandbox stands in for grants.
    is_confined: bool,
    /// The folders in which some step needs a command grant.
    granted_folders: OnceCell<HashSet<&'a ResolvedPath>>,
    walks: Cell<Walks>,
}

/// Whether the judge may walk the folders below a path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Walks {
    /// Not yet, and no effect has called for it.
    NotNeeded,
    /// Not yet, so some findings are missing.
    PutOff,
    Allowed,
}

/// What the steps of a request come from.
enum Requester<'a> {
    /// A command, with its grants as a whole and the findings of the restrictions on commands.
    Shell(&'a Whole<'a>, Vec<Finding>),
    Tool(FileTool),
}

pub(crate) fn judge(
    engine: &Engine,
    request: &Request,
    run: &Run,
    extra: Option<&RuleSet>,
    trees: &TreeCache,
) -> Judgement {
    let as_it_is = |request: &Request| judge_once(engine, request, run, extra, trees, None);
    let mut judgement = as_it_is(request);
    if run.applies_mends {
        judgement = crate::mend::mended(request, &judgement, as_it_is).unwrap_or(judgement);
    }
    let confined = |request: &Request, candidates: &Candidates<'_>| {
        judge_once(engine, request, run, extra, trees, Some(candidates))
    };
    confine::confined(engine, request, run, &judgement, confined).unwrap_or(judgement)
}

/// Judges `request` as it is written, except that those of the `candidates` that can be confined are.
fn judge_once(
    engine: &Engine,
    request: &Request,
    run: &Run,
    extra: Option<&RuleSet>,
    trees: &TreeCache,
    candidates: Option<&Candidates<'_>>,
) -> Judgement {
    let _span = tracing::debug_span!("judge", mode = ?run.mode).entered();
    let mut judgement = Judgement::empty(engine.home());
    let given = request.cwd.as_ref().map(|cwd| engine.cwd.join(cwd));
    let given = given.as_ref().unwrap_or(&engine.cwd);
    match ResolvedPath::folder(given) {
        Ok(cwd) => {
            let context = Context {
                home: engine.home(),
                project: engine.project(),
                cwd: &cwd,
                cwd_as_given: given,
                inherited: &engine.inherited,
                dialect: run.dialect,
            };
            let rules = RuleCache::default();
            judgement.weigh(&request.action, run, &context, Rules::new(engine, extra, &rules), trees, candidates);
            judgement.cwd = Some(cwd);
        }
        Err(error) => judgement.add(Reason::Unjudgeable(format!("the working folder cannot be used: {error}"))),
    }
    if run.host_enforces_mode {
        for finding in judgement.findings.iter_mut().filter(|finding| matches!(finding.reason, Reason::PlanMode)) {
            finding.reason = Reason::NotCovered(crate::CoverageGap::HostPlanMode);
        }
    }
    if request.needs_fresh_confirmation {
        judgement.add(Reason::FreshConfirmation);
    }
    if let Some(problem) = engine.settings.problems().first() {
        judgement.add(Reason::BrokenSettings(Box::new(problem.clone())));
    }
    judgement
}

impl Judgement {
    fn empty(home: &ResolvedPath) -> Self {
        Self { steps: Vec::new(), findings: Vec::new(), cwd: None, home: home.clone(), mend: None, confinement: None }
    }

    /// Adds a finding on the whole request.
    fn add(&mut self, reason: Reason) {
        self.findings.push(Finding { reason, step: None, effect: None });
    }

    /// Folders are looked into last. That may take any time, and neither a deadline nor a budget must hide a denial.
    fn weigh(
        &mut self,
        action: &Action,
        run: &Run,
        context: &Context<'_>,
        rules: Rules<'_>,
        trees: &TreeCache,
        candidates: Option<&Candidates<'_>>,
    ) {
        let engine = rules.engine;
        match action {
            Action::Shell(text) => {
                let tree = match shellwords::parse(text) {
                    Ok(tree) => tree,
                    Err(error) => return self.add_unfollowed(Reason::Unparsed(error), run),
                };
                for lists_folders in [false, true] {
                    let detail = AnalysisOptions { lists_folders, outlines: rules.has_whole_commands() };
                    let mut analysis = effects::analyse_parsed(text, &tree, context, detail, &trees.files);
                    let confined = candidates.and_then(|it| it.confine(text, &tree, &mut analysis.steps, rules));
                    self.confinement = confined.map(Box::new);
                    let is_provisional = analysis.is_provisional;
                    let whole = Whole::new(text, &tree, &analysis, context, rules);
                    let restrictions = restrict::findings(&analysis, context, rules, &trees.files);
                    self.weigh_steps(engine, analysis, run, rules, Requester::Shell(&whole, restrictions), trees);
                    if !is_provisional || self.findings.iter().any(is_final_denial) {
                        break;
                    }
                }
            }
            Action::File(operation) => {
                self.weigh_steps(
                    engine,
                    operation.analyse(context),
                    run,
                    rules,
                    Requester::Tool(file_tool(operation)),
                    trees,
                );
            }
            _ => {
                if let Action::Tool(call) = action {
                    self.weigh_paths(engine, call, run, context, rules, trees);
                }
                for reason in tool::judge(engine, action, run, context.cwd, rules) {
                    self.add(reason);
                }
            }
        }
    }

    /// Replaces the steps and findings by those of `analysis`.
    fn weigh_steps(
        &mut self,
        engine: &Engine,
        analysis: Analysis,
        run: &Run,
        rules: Rules<'_>,
        requester: Requester<'_>,
        trees: &TreeCache,
    ) {
        let Analysis { steps, exhausted, names, settings_home, is_provisional, .. } = analysis;
        let (whole, restrictions, tool) = match requester {
            Requester::Shell(whole, restrictions) => (whole, restrictions, None),
            Requester::Tool(tool) => (&Whole::default(), Vec::new(), Some(tool)),
        };
        let judge = Judge {
            engine,
            run,
            rules,
            protection: Judge::protection_of(engine, trees),
            steps: &steps,
            trees,
            walk_context: WalkContext { names: &names, files: &trees.files, settings_home: settings_home.as_ref() },
            tool,
            whole,
            is_confined: tool.is_none() && sandbox::confines(run, &steps),
            granted_folders: OnceCell::new(),
            walks: Cell::new(Walks::NotNeeded),
        };
        self.findings = judge.steps(&restrictions);
        if judge.walks.get() == Walks::PutOff && !is_provisional && !self.findings.iter().any(is_final_denial) {
            judge.walks.set(Walks::Allowed);
            self.findings = judge.steps(&restrictions);
        }
        if let Some(limit) = exhausted {
            self.add_unfollowed(Reason::Exhausted(limit), run);
        }
        self.steps = steps;
    }

    /// What cannot be followed is not known to be read-only.
    fn add_unfollowed(&mut self, reason: Reason, run: &Run) {
        self.add(reason);
        if run.mode == Mode::Plan && !run.has_sandbox {
            self.add(Reason::PlanMode);
        }
    }
}

/// Whether `finding` denies the request in every mode, whatever its globs and walks turn up.
fn is_final_denial(finding: &Finding) -> bool {
    matches!(finding.reason, Reason::Restricted(_) | Reason::Protected(_) | Reason::ChangesRules)
        && finding.reason.verdict() == Verdict::Deny
}

impl Judge<'_> {
    fn protection_of<'a>(engine: &'a Engine, trees: &'a TreeCache) -> Snapshot<'a> {
        engine
            .settings
            .protected_paths()
            .snapshot(engine.project())
            .with_search_path(engine.inherited.search_path())
            .with_cache(&trees.files)
    }

    /// The findings on all steps, among them the `restrictions`, in the order of [`Judgement::findings`].
    fn steps(&self, restrictions: &[Finding]) -> Vec<Finding> {
        let mut findings = restrictions.to_vec();
        (0..self.steps.len()).for_each(|index| self.step(index, &mut findings));
        if !restrictions.is_empty() {
            findings.sort_by_key(|finding| finding.step.unwrap_or(usize::MAX));
        }
        findings
    }

    /// Whether a walk may be made now. If not, the steps are judged again once nothing has denied them.
    fn may_walk(&self) -> bool {
        if self.walks.get() == Walks::NotNeeded {
            self.walks.set(Walks::PutOff);
        }
        self.walks.get() == Walks::Allowed
    }

    fn step(&self, index: usize, findings: &mut Vec<Finding>) {
        let step = &self.steps[index];
        let mut add = |reason, effect| findings.push(Finding { reason, step: Some(index), effect });
        if let Some(authority) = sandbox::exceptional(self.run, step) {
            add(Reason::Exceptional(authority), None);
        }
        step.guesses.iter().filter_map(|guess| self.guard_guess(index, guess)).for_each(|reason| add(reason, None));
        let covers = OnceCell::new();
        let presets = StepPresets::new(self.engine, self.steps, index);
        for (number, effect) in step.effects.iter().enumerate() {
            let mut add = |reason| add(reason, Some(number));
            match &effect.kind {
                EffectKind::Path(touch) => {
                    self.special_tool_restriction(touch).into_iter().for_each(&mut add);
                    self.protect(touch, &mut |reason| {
                        if !self.is_lifted_by_own_grant(&reason, index, effect) {
                            self.in_view_of_use(reason, index, effect).into_iter().for_each(&mut add);
                        }
                    });
                }
                EffectKind::GitFiles(selection) => self.protect_git_files(selection, &mut add),
                EffectKind::Fetch(host) => {
                    self.rules.fetch_restriction(host, step.folder.as_ref()).into_iter().for_each(&mut add);
                }
                EffectKind::ChangeRules => add(Reason::ChangesRules),
                EffectKind::Repository
                | EffectKind::Consequence(_)
                | EffectKind::ShowsCredential(_)
                | EffectKind::Run(_)
                | EffectKind::RunConfined
                | EffectKind::ForeignRepository
                | EffectKind::Configured(_)
                | EffectKind::ChangedEnvironment(_)
                | EffectKind::Network
                | EffectKind::Environment(_)
                | EffectKind::Unknown(..)
                | EffectKind::Opaque(_) => {}
            }
            let covers = || covers.get_or_init(|| self.covers(index));
            self.guard(index, effect, covers).into_iter().for_each(&mut add);
            if !matches!(effect.kind, EffectKind::Consequence(_)) {
                add(self.or_preset(self.permit(step, effect, covers), effect, &presets));
            }
        }
    }
}
