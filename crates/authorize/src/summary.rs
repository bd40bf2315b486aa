//! What a prompt shows of a request. All of its text is escaped with [`Visible`], and none of it affects a verdict.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use effects::{Access, Effect, EffectKind, PathTarget, Step};
use programs::Danger;
use serde::Serialize;

use crate::decide::Case;
use crate::{Action, Judgement, Request, Verdict, Visible};

/// How many characters of one fact are shown.
const FACT_LEN: usize = 120;
/// How many rows of each kind are shown.
const MAX_ROWS: usize = 6;
/// What each line of content starts with, so that it cannot pass for a row of the prompt.
const CONTENT_MARK: &str = "| ";
const OVERFLOW: &str = "… and more; inspect the complete request";

/// A description of one request, for the person who has to decide it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Summary {
    /// The request's place in its batch or group.
    pub index: usize,
    /// What it would do, in one sentence.
    pub sentence: String,
    /// Its kind and size: "shell command, 2 steps, 1 line, 31 characters".
    pub shape: String,
    /// The start of a tool's arguments, of its preview, and of the request's content.
    pub details: Vec<String>,
    /// What it would do to each path and host, the gravest first: "deletes build".
    pub targets: Vec<String>,
    /// Why it is asked, the most important reason first.
    pub reasons: Vec<String>,
    /// Whether there are more details, targets or reasons than the few that are listed.
    pub overflows: bool,
    /// Whether it may do more than the summary says, because it runs code or has parts that are not understood.
    pub is_incomplete: bool,
    /// What deserves a second look.
    pub warnings: Vec<SummaryWarning>,
    /// Every line of the request, of a tool's preview and of the content, with nothing cut.
    pub lines: Vec<String>,
}

/// Something about a request that deserves a second look.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SummaryWarning {
    /// It can do harm of this kind.
    Destructive(Danger),
    /// The request would widen an existing grant, which covers only this subfolder of what is now asked for.
    Escalation(String),
}

/// The kinds of thing that a request does, the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Deed {
    Delete,
    Move,
    Write,
    Run,
    Contact,
    Reveal,
    Read,
    Unclear,
}

impl Summary {
    /// The rows to print above the choices. Where room is short, keep at least the first two.
    pub fn rows(&self) -> Vec<String> {
        let warnings = self.warnings.iter().map(|warning| format!("warning: {warning}"));
        let reasons = self.reasons.iter().map(|reason| format!("asked because {reason}"));
        let head = [self.sentence.clone(), self.shape.clone()].into_iter().chain(warnings);
        let head = head.chain(self.details.clone());
        head.chain(self.targets.clone()).chain(reasons).chain(self.overflows.then(|| OVERFLOW.to_owned())).collect()
    }

    pub(crate) fn new(index: usize, Case { request, judgement, .. }: &Case, escalation: Option<String>) -> Self {
        let action = judgement.action(&request.action);
        let (text, deeds) = (action.to_string(), deeds(judgement));
        let (targets, more_targets) = first_rows(targets(judgement));
        let (reasons, more_reasons) = first_rows(reasons(judgement));
        let mut lines: Vec<_> = text.split('\n').map(|line| Visible(line).to_string()).collect();
        let shape = shape(action, judgement, lines.len(), text.chars().count());
        if let Action::Tool(call) = action {
            lines.extend(call.preview.iter().map(|preview| format!("preview {}", Visible(preview))));
        }
        let content = request.content.iter().flat_map(|content| content.split('\n'));
        lines.extend(content.map(|line| format!("{CONTENT_MARK}{}", Visible(line))));
        let (details, more_details) = details(request);
        let dangers = dangers(action, judgement, &deeds).into_iter().map(SummaryWarning::Destructive);
        Self {
            index,
            sentence: sentence(action, &deeds),
            shape,
            details,
            targets,
            reasons,
            overflows: more_details || more_targets || more_reasons,
            is_incomplete: deeds.contains_key(&Deed::Run)
                || deeds.contains_key(&Deed::Unclear)
                || matches!(action, Action::Tool(_)),
            warnings: dangers.chain(escalation.map(|folder| SummaryWarning::Escalation(fact(&folder)))).collect(),
            lines,
        }
    }
}

impl fmt::Display for SummaryWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Destructive(danger) => write!(f, "it {}", danger.describe()),
            Self::Escalation(folder) => write!(f, "so far you have allowed this only in {folder}"),
        }
    }
}

impl Deed {
    fn of(effect: &Effect) -> Self {
        match &effect.kind {
            EffectKind::Path(touch) => match touch.access {
                Access::Delete => Self::Delete,
                Access::Move => Self::Move,
                Access::Write | Access::CreateFolder | Access::Place => Self::Write,
                Access::Enter | Access::List | Access::Read => Self::Read,
                Access::Mention => Self::Run,
            },
            EffectKind::Repository | EffectKind::GitFiles(_) => Self::Read,
            EffectKind::Network | EffectKind::Fetch(_) => Self::Contact,
            EffectKind::Environment(_) | EffectKind::ShowsCredential(_) => Self::Reveal,
            EffectKind::Opaque(_) => Self::Unclear,
            EffectKind::Run(_)
            | EffectKind::RunConfined
            | EffectKind::ForeignRepository
            | EffectKind::Configured(_)
            | EffectKind::ChangedEnvironment(_)
            | EffectKind::Consequence(_)
            | EffectKind::ChangeRules
            | EffectKind::Unknown(..) => Self::Run,
        }
    }

    /// `objects` are the paths or hosts that it acts on. An empty string stands for one whose name is not known.
    fn tell(self, objects: &BTreeSet<String>) -> String {
        let (verb, unnamed, many) = match self {
            Self::Delete => ("deletes", "unknown paths", "paths"),
            Self::Move => ("moves", "unknown paths", "paths"),
            Self::Write => ("writes", "unknown paths", "paths"),
            Self::Run => ("runs", "other programs", "programs"),
            Self::Contact => ("contacts", "the network", "hosts"),
            Self::Reveal => ("reveals", "the environment", "variables"),
            Self::Read => ("reads", "files", "paths"),
            Self::Unclear => return "does things that cannot be followed".to_owned(),
        };
        match objects.first().filter(|first| !first.is_empty()) {
            None => format!("{verb} {unnamed}"),
            Some(only) if objects.len() == 1 => format!("{verb} {}", fact(only)),
            Some(_) => format!("{verb} {} {many}", objects.len()),
        }
    }
}

fn deeds(judgement: &Judgement) -> BTreeMap<Deed, BTreeSet<String>> {
    let object = |step: &Step, effect: &Effect| match (&effect.kind, Deed::of(effect)) {
        (_, Deed::Run) => step.invocation.as_ref()?.program_name().map(str::to_owned),
        (EffectKind::Path(touch), _) => touch.target.path().map(|path| judgement.short(path.as_path())),
        (EffectKind::Fetch(host), _) => Some(host.to_string()),
        (EffectKind::Environment(name), _) => name.as_ref().map(|name| format!("${name}")),
        _ => None,
    };
    let mut deeds = BTreeMap::<_, BTreeSet<_>>::new();
    for step in judgement.steps() {
        for effect in &step.effects {
            deeds.entry(Deed::of(effect)).or_default().insert(object(step, effect).unwrap_or_default());
        }
    }
    if is_unfollowed(judgement) {
        deeds.entry(Deed::Unclear).or_default();
    }
    deeds
}

fn is_unfollowed(judgement: &Judgement) -> bool {
    use crate::Reason::{Exhausted, Unparsed};
    judgement.findings().iter().any(|finding| matches!(finding.reason, Unparsed(_) | Exhausted(_)))
}

fn sentence(action: &Action, deeds: &BTreeMap<Deed, BTreeSet<String>>) -> String {
    let clauses: Vec<_> = match (action, action.tool().and_then(|(_, host)| host)) {
        (Action::Shell(_) | Action::File(_), _) => deeds.iter().map(|(deed, objects)| deed.tell(objects)).collect(),
        (Action::WebFetch(_), Some(host)) => vec![format!("fetches a page from {}", fact(&host.to_string()))],
        (Action::WebFetch(_), None) => vec!["fetches a URL whose host is unclear".to_owned()],
        (Action::WebSearch(_), _) => vec!["searches the web".to_owned()],
        (Action::Tool(call), _) => {
            let on_paths = deeds.iter().filter(|(deed, _)| **deed != Deed::Run).map(|(deed, paths)| deed.tell(paths));
            [format!("calls the tool {}", fact(&call.name))].into_iter().chain(on_paths).collect()
        }
        (Action::Delegate(scope), _) if scope.is_empty() => vec!["starts an agent that may change no file".to_owned()],
        (Action::Delegate(scope), _) => {
            let changes = counted(scope.writes.len() + scope.deletes.len() + scope.moves.len(), "path");
            vec![format!("starts an agent that may change {changes} unasked")]
        }
    };
    match clauses.split_last() {
        None => "It has no effect on files, programs or the network.".to_owned(),
        Some((only, [])) => format!("It {only}."),
        Some((last, others)) => format!("It {} and {last}.", others.join(", ")),
    }
}

fn shape(action: &Action, judgement: &Judgement, lines: usize, characters: usize) -> String {
    let size = format!("{}, {}", counted(lines, "line"), counted(characters, "character"));
    match action {
        Action::Shell(_) => format!("shell command, {}, {size}", counted(judgement.steps().len(), "step")),
        Action::File(_) => format!("file tool {}", action.name()),
        Action::WebFetch(_) | Action::WebSearch(_) => format!("web request, {size}"),
        Action::Tool(_) | Action::Delegate(_) => format!("tool call, {size}"),
    }
}

/// The rows on what a request carries, and whether any of it is left out.
fn details(request: &Request) -> (Vec<String>, bool) {
    let mut rows = Vec::new();
    if let Action::Tool(call) = &request.action {
        rows.extend((!call.arguments.is_null()).then(|| format!("arguments {}", call.arguments_without_token())));
        rows.extend(call.preview.iter().map(|preview| format!("preview {preview}")));
    }
    let mut content = request.content.iter().flat_map(|content| content.lines());
    rows.extend(content.by_ref().take(MAX_ROWS).map(|line| format!("{CONTENT_MARK}{line}")));
    let shown: Vec<_> = rows.iter().map(|row| Visible::shortened(row, 3 * FACT_LEN)).collect();
    let is_cut = content.next().is_some() || shown.iter().any(|row| row.ends_with('…'));
    (shown, is_cut)
}

fn targets(judgement: &Judgement) -> impl Iterator<Item = String> {
    let has_target = |effect: &&Effect| match &effect.kind {
        // Any word of an unknown program may be a path, so only those that exist are worth a row.
        EffectKind::Path(touch) if touch.access == Access::Mention => {
            matches!(&touch.target, PathTarget::Resolved(found) if found.kind() != pathscope::FileKind::Missing)
        }
        kind => matches!(kind, EffectKind::Path(_) | EffectKind::Fetch(_)),
    };
    let mut effects: Vec<_> = judgement.steps().iter().flat_map(|step| &step.effects).filter(has_target).collect();
    effects.sort_by_key(|effect| Deed::of(effect));
    effects.into_iter().map(|effect| fact(&judgement.describe(effect)))
}

/// The deciding reason, every forced one, and one for each other step that is asked.
fn reasons(judgement: &Judgement) -> impl Iterator<Item = String> {
    let deciding = judgement.deciding();
    let of_steps = (0..judgement.steps().len()).filter_map(move |step| {
        let verdict = judgement.verdict_on(step);
        let is_deciding = deciding.is_some_and(|finding| finding.step == Some(step));
        judgement.findings_on(step).iter().find(|finding| finding.reason.verdict() == verdict).filter(|_| !is_deciding)
    });
    let forced = judgement
        .findings()
        .iter()
        .filter(|finding| matches!(finding.reason.verdict(), Verdict::Guarded | Verdict::Ask));
    let findings = deciding.into_iter().chain(forced).chain(of_steps);
    let asked = findings.filter(|finding| finding.reason.verdict() != Verdict::Allow);
    asked.map(|finding| Visible::shortened(&judgement.message_for(finding), 3 * FACT_LEN))
}

fn dangers(action: &Action, judgement: &Judgement, deeds: &BTreeMap<Deed, BTreeSet<String>>) -> BTreeSet<Danger> {
    let deletes = match action {
        Action::Tool(call) if call.risk.requirement().needs_dry_run() => true,
        Action::Delegate(scope) => !scope.deletes.is_empty(),
        _ => deeds.contains_key(&Deed::Delete),
    };
    let hazards = judgement.steps().iter().flat_map(|step| &step.form.hazards).map(|hazard| hazard.danger);
    hazards.chain(deletes.then_some(Danger::Deletes)).collect()
}

/// The first few distinct rows, and whether there are more.
fn first_rows(rows: impl Iterator<Item = String>) -> (Vec<String>, bool) {
    let mut first = crate::audit::first_distinct(rows, MAX_ROWS + 1);
    let has_more = first.len() > MAX_ROWS;
    first.truncate(MAX_ROWS);
    (first, has_more)
}

fn fact(text: &str) -> String {
    Visible::shortened(text, FACT_LEN)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
