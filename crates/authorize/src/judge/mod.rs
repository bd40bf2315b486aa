//! The order of judgement. Each step and effect gets its findings, and the strictest of all decides.

mod below;
mod cover;
mod git;
mod permit;
mod protect;
mod rules;
mod sandbox;
mod tool;
mod whole;

use std::cell::OnceCell;
use std::collections::HashSet;

use effects::{Analysis, Context, EffectKind, NameBudget, Step};
use grants::RuleSet;
use pathscope::{ResolvedPath, Snapshot};
use subjects::FileTool;

pub(crate) use self::cover::reaches;
use self::rules::{Cited, Rules};
pub(crate) use self::tool::file_tool;
use self::whole::Whole;
pub(crate) use self::whole::runs_a_file;
use crate::{Action, Engine, Finding, Judgement, Mode, Reason, Request, Run};

/// The state of one decision.
struct Judge<'a> {
    engine: &'a Engine,
    run: &'a Run,
    rules: Rules<'a>,
    protection: Snapshot<'a>,
    steps: &'a [Step],
    names: &'a NameBudget,
    /// The file tool that the steps belong to, if they are not those of a command.
    tool: Option<FileTool>,
    whole: &'a Whole<'a>,
    /// Whether the sandbox stands in for grants.
    is_confined: bool,
    /// The folders in which some step needs a command grant.
    granted_folders: OnceCell<HashSet<&'a ResolvedPath>>,
}

pub(crate) fn judge(engine: &Engine, request: &Request, run: &Run, extra: Option<&RuleSet>) -> Judgement {
    let _span = tracing::debug_span!("judge", mode = ?run.mode).entered();
    let mut judgement = Judgement { steps: Vec::new(), findings: Vec::new(), cwd: None, home: engine.home().clone() };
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
            judgement.weigh(engine, &request.action, run, &context, Rules::new(engine, extra, &Cited::default()));
            judgement.cwd = Some(cwd);
        }
        Err(error) => judgement.add(Reason::Unjudgeable(format!("the working folder cannot be used: {error}"))),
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
    /// Adds a finding on the whole request.
    fn add(&mut self, reason: Reason) {
        self.findings.push(Finding { reason, step: None, effect: None });
    }

    fn weigh(&mut self, engine: &Engine, action: &Action, run: &Run, context: &Context<'_>, rules: Rules<'_>) {
        let (analysis, command, tool) = match action {
            Action::Shell(command) => match effects::analyse(command, context) {
                Ok(analysis) => (analysis, Some(command), None),
                Err(error) => return self.add_unfollowed(Reason::Unparsed(error), run),
            },
            Action::File(operation) => (operation.analyse(context), None, Some(file_tool(operation))),
            _ => {
                for reason in tool::judge(engine, action, run, context.cwd, rules) {
                    self.add(reason);
                }
                return;
            }
        };
        let Analysis { steps, exhausted, names } = analysis;
        let whole = command.map(|text| Whole::new(text, &steps, context, rules)).unwrap_or_default();
        let judge = Judge {
            engine,
            run,
            rules,
            protection: engine
                .settings
                .protected_paths()
                .snapshot(engine.project())
                .with_search_path(engine.inherited.search_path()),
            steps: &steps,
            names: &names,
            tool,
            whole: &whole,
            is_confined: command.is_some() && sandbox::confines(run, &steps),
            granted_folders: OnceCell::new(),
        };
        (0..steps.len()).for_each(|index| judge.step(index, &mut self.findings));
        whole.restrictions.iter().for_each(|reason| self.add(reason.clone()));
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

impl Judge<'_> {
    fn step(&self, index: usize, findings: &mut Vec<Finding>) {
        let step = &self.steps[index];
        let mut add = |reason, effect| findings.push(Finding { reason, step: Some(index), effect });
        for invocation in step.invocation.iter().chain(step.unexpanded.as_deref()) {
            let request = grants::Request::Command(invocation);
            let elsewhere = (step.folder != step.start_folder).then_some(&step.start_folder);
            for folder in [&step.folder].into_iter().chain(elsewhere) {
                self.rules.restriction(request, folder.as_ref()).into_iter().for_each(|reason| add(reason, None));
            }
        }
        if let Some(authority) = sandbox::exceptional(self.run, step) {
            add(Reason::Exceptional(authority), None);
        }
        let covers = OnceCell::new();
        for (number, effect) in step.effects.iter().enumerate() {
            let mut add = |reason| add(reason, Some(number));
            match &effect.kind {
                EffectKind::Path(touch) => {
                    self.special_tool_restriction(touch).into_iter().for_each(&mut add);
                    self.protect(touch, &mut |reason| {
                        if !self.is_lifted_by_own_grant(&reason, index, effect) {
                            add(reason);
                        }
                    });
                }
                EffectKind::GitFiles(selection) => self.protect_git_files(selection, &mut add),
                EffectKind::Fetch(host) => {
                    self.rules.fetch_restriction(host, step.folder.as_ref()).into_iter().for_each(&mut add);
                }
                EffectKind::ChangeRules => add(Reason::ChangesRules),
                EffectKind::Repository
                | EffectKind::ShowsCredential(_)
                | EffectKind::Run(_)
                | EffectKind::ForeignRepository
                | EffectKind::Configured(_)
                | EffectKind::ChangedEnvironment(_)
                | EffectKind::Network
                | EffectKind::Environment(_)
                | EffectKind::Unknown(..)
                | EffectKind::Opaque(_) => {}
            }
            add(self.permit(step, effect, || covers.get_or_init(|| self.covers(index))));
        }
    }
}
