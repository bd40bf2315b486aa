//! The choices and the scope ladder of a question, and whether it widens an earlier grant.

use grants::{Rule, Timestamp};
use subjects::{CommandPattern, Ladder, PatternTail, Subject};

use super::grant::{confirmation, distinct};
use super::turn::removes;
use super::{Case, Standing};
use crate::{Choice, ChoiceKind, Engine, Extent, Grant, Offer, Question, Verdict, Visible};

impl Question {
    /// The usual choices, with the recommended one first. That saves the suggestion for the project, unless the request
    /// is guarded, and so deserves a look each time. A risky call has no suggestion.
    pub fn choices(&self) -> Vec<ChoiceKind> {
        use ChoiceKind::{Deny, Folder, Global, Narrow, Once, Project, Session};
        if self.is_forced() || self.suggested.is_empty() {
            return vec![Once, Deny];
        }
        let mut choices = if self.is_guarded() { vec![Once, Project] } else { vec![Project, Once] };
        if !self.narrow.is_empty() && self.narrow != self.suggested {
            choices.insert(if self.is_guarded() { 2 } else { 1 }, Narrow);
        }
        choices.push(Session);
        // A rule about files keeps its own path, so it would be the same for the folder as for the project.
        choices.extend((!self.suggested.iter().all(Rule::is_about_files)).then_some(Folder));
        choices.extend([Global, Deny]);
        choices
    }

    /// The reply that one of the [choices](Self::choices) stands for.
    pub fn choose(&self, choice: ChoiceKind) -> Choice {
        match choice {
            ChoiceKind::Once => Choice::Once,
            ChoiceKind::Session => Choice::grant(Extent::Session),
            ChoiceKind::Folder => Choice::grant(Extent::Folder),
            ChoiceKind::Project => Choice::grant(Extent::Project),
            ChoiceKind::Narrow => {
                Choice::Grant(Grant { extent: Extent::Project, rules: Some(self.narrow.clone()), is_confirmed: false })
            }
            ChoiceKind::Global => Choice::grant(Extent::Global),
            ChoiceKind::Deny => Choice::Deny(String::new()),
        }
    }

    /// For each preset in the suggestion, a line that says what it allows.
    pub fn preset_notes(&self) -> Vec<String> {
        self.suggested.iter().filter_map(Rule::preset_note).collect()
    }

    /// The words for one of the [choices](Self::choices), safe to show.
    pub fn label(&self, choice: ChoiceKind) -> String {
        self.label_with(choice, if choice == ChoiceKind::Narrow { &self.narrow } else { &self.suggested })
    }

    /// As [`label`](Self::label), for a choice that saves other `rules`, such as those of an [`Offer`].
    pub fn label_with(&self, choice: ChoiceKind, rules: &[Rule]) -> String {
        let (verb, extent) = match choice {
            ChoiceKind::Once => return "Allow once".to_owned(),
            ChoiceKind::Deny => return "Deny".to_owned(),
            ChoiceKind::Session => ("Allow", "for this session"),
            ChoiceKind::Folder => ("Always allow", "in its folder and below"),
            ChoiceKind::Project => ("Always allow", "in this project"),
            ChoiceKind::Narrow => ("Always allow only", "in this project"),
            ChoiceKind::Global => ("Always allow", "in every project"),
        };
        // After a `cd` out of the project, a command's grant holds in that other folder.
        let is_elsewhere = |rule: &Rule| {
            let mut folders = self.cases.iter().filter_map(|case| case.judgement.cwd.as_ref());
            choice != ChoiceKind::Global && !folders.any(|folder| rule.scope.contains(folder.as_path()))
        };
        let named = |rule: &Rule| match (&rule.host, rule.scope.path()) {
            (Some(host), _) => format!("`{} {host}`", rule.subject),
            (None, Some(path)) if rule.is_about_files() || is_elsewhere(rule) => {
                format!("`{}` at {}", rule.subject, path.display())
            }
            _ => format!("`{}`", rule.subject),
        };
        let rules: Vec<_> = rules.iter().map(named).collect();
        format!("{verb} {} {extent}", Visible(rules.join(", ")))
    }
}

impl Engine {
    /// The ways to grant the request, each checked to allow it: first the suggestion if it holds a preset, then the
    /// scope ladder from the narrowest rung to the widest.
    ///
    /// A question about one command gets a rung for each prefix, unless the command is dangerous. A question about
    /// several gets two: their exact forms, and the suggestion. The recommended offer is always the suggestion, and
    /// without a suggestion there are none.
    pub fn offers(&self, question: &Question) -> Vec<Offer> {
        let suggested = &question.narrow[..];
        let ladders: Vec<_> = suggested.iter().map(|rule| self.rungs(question, rule)).collect();
        let with = |rungs: &mut dyn Iterator<Item = Option<&Subject>>| -> Vec<Rule> {
            let replace = |(rule, rung): (&Rule, Option<&Subject>)| Rule {
                subject: rung.unwrap_or(&rule.subject).clone(),
                ..rule.clone()
            };
            suggested.iter().zip(rungs).map(replace).collect()
        };
        let is_lone = ladders.iter().filter(|rungs| !rungs.is_empty()).count() == 1;
        let height = if is_lone { ladders.iter().map(Vec::len).max().unwrap_or(0) } else { 1 };
        let levels = (0..height).map(|level| with(&mut ladders.iter().map(|rungs| rungs.get(level))));
        let presets = (question.suggested() != suggested).then(|| question.suggested().to_vec());
        let candidates = distinct(presets.into_iter().chain(levels).chain([suggested.to_vec()]));
        (candidates.into_iter())
            .filter(|rules| !rules.is_empty() && self.covered(question, rules).is_some())
            .map(|rules| Offer {
                is_recommended: rules == question.suggested(),
                confirmation: confirmation(&rules, suggested),
                rules,
            })
            .collect()
    }

    /// What is `suggested` for the open ones among `cases`, with narrow rules in place of its presets. It is empty if
    /// some request has no such rules.
    pub(super) fn narrowed(&self, cases: &[Case], suggested: &[Rule]) -> Vec<Rule> {
        if !suggested.iter().any(|rule| matches!(rule.subject, Subject::Preset(_))) {
            return suggested.to_vec();
        }
        let open = cases.iter().filter(|case| matches!(case.standing, Standing::Open));
        let each: Vec<_> = open.map(|case| self.suggest_narrowly(&case.request, &case.judgement)).collect();
        if each.iter().any(Vec::is_empty) { Vec::new() } else { distinct(each.concat()) }
    }

    /// The deepest folder in which the request is already allowed, strictly below where it now asks to be.
    pub(super) fn escalation(&self, case: &Case, suggested: &[Rule]) -> Option<String> {
        let (rules, now) = (self.settings.rules(), Timestamp::now());
        let of_commands = case.judgement.steps().iter().enumerate().filter_map(|(index, step)| {
            (case.judgement.verdict_on(index) != Verdict::Allow).then_some(())?;
            let request = grants::RuleQuery::Command(step.invocation.as_ref()?);
            let presets = suggested.iter().filter_map(|rule| match rule.subject {
                Subject::Preset(preset) => Some(grants::RuleQuery::Preset(preset)),
                _ => None,
            });
            let folder = self.rule_path(step.folder.as_ref()?);
            [request].into_iter().chain(presets).find_map(|request| rules.escalation(request, &folder, now))
        });
        let of_tools = suggested.iter().filter_map(|rule| {
            let Subject::Tool(tool) = &rule.subject else { return None };
            let folder =
                if rule.is_about_files() { rule.scope.path()?.into() } else { self.rule_path(case.judgement.cwd()?) };
            let request = rule
                .host
                .as_ref()
                .map_or(grants::RuleQuery::Tool(tool), |host| grants::RuleQuery::Web(tool, Some(host)));
            rules.escalation(request, &folder, now)
        });
        let deepest = of_commands.chain(of_tools).max_by_key(|folder| folder.components().count());
        deepest.map(|folder| case.judgement.short(folder))
    }

    /// The ladder of the command that `rule` was suggested for. A dangerous form is never widened.
    fn rungs(&self, question: &Question, rule: &Rule) -> Vec<Subject> {
        let Subject::Command(pattern) = &rule.subject else { return Vec::new() };
        let commands = || {
            let steps = question.open().flat_map(|case| case.judgement.steps());
            steps.filter_map(|step| Some((step, step.invocation.as_ref()?)))
        };
        let command = commands()
            .find(|(_, invocation)| rule.matches(grants::RuleQuery::Command(invocation)).is_some())
            .or_else(|| commands().find(|(_, invocation)| invocation.program_name() == Some(pattern.program_name())));
        let ladder = command
            .filter(|(step, _)| !removes(step) && step.form.hazards.is_empty())
            .map(|(_, invocation)| Ladder::new(invocation, self.home().as_path(), &grants::on_disk));
        let is_storable = |rung: &&CommandPattern| !rung.words().iter().any(|word| word.start().contains('\n'));
        let mut rungs: Vec<_> = ladder.iter().flat_map(Ladder::rungs).filter(is_storable).collect();
        // The suggestion may be none of these, as when it has `issues/*/comments` for `issues/7/comments`.
        if !rungs.is_empty() && !rungs.contains(&pattern) {
            let is_wider = |rung: &&CommandPattern| {
                *rung.tail() == PatternTail::Any
                    && (*pattern.tail() == PatternTail::Exact || rung.words().len() < pattern.words().len())
            };
            rungs.insert(rungs.iter().position(is_wider).unwrap_or(rungs.len()), pattern);
        }
        rungs.into_iter().cloned().map(Subject::Command).collect()
    }
}
