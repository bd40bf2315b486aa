//! Mends a search that would only brush a protected file, by adding the words that make it skip the file.

use std::collections::BTreeSet;
use std::fmt;

use effects::{Effect, EffectKind, EffectOrigin, FileOperation, Step};
use programs::Arg;
use serde::Serialize;
use shellwords::CommandKind;

use crate::{Action, Judgement, Reason, Request, Verdict, Visible};

/// A walk stops at the first protected paths that it knows of, so a mended search may brush further ones.
const MAX_ROUNDS: usize = 3;

/// What makes a search skip the protected files that it would take in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Further options.
    Options {
        /// The options, quoted for a shell.
        text: String,
        /// What the writer more likely meant, if the command searches a folder only by accident.
        instead: Option<&'static str>,
    },
    /// Further last words for git, quoted for a shell.
    Pathspecs(String),
    /// The glob for a search tool.
    Glob(String),
}

/// A request that was changed, so that it skips protected files or runs confined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Mend {
    /// What must run in place of the request.
    pub action: Action,
    /// One line for the agent, which says what was changed and why.
    pub note: String,
}

/// The judgement on a mended form of `request`, if there is one that nothing stops. `judge` judges a request as it is.
pub(crate) fn mended(request: &Request, first: &Judgement, judge: impl Fn(&Request) -> Judgement) -> Option<Judgement> {
    let (mut added, mut last) = (Vec::new(), None::<(Request, Judgement)>);
    let Reason::Brushes { hit, .. } = &first.deciding()?.reason else { return None };
    for _ in 0..MAX_ROUNDS {
        let (request, judgement) = last.as_ref().map_or((request, first), |(request, judgement)| (request, judgement));
        let advised = advised(judgement)?;
        let request = Request { action: following(&request.action, &advised)?, ..request.clone() };
        let texts: Vec<_> = advised.iter().map(|(_, advice)| format!("`{}`", advice.text())).collect();
        // Advice that is needed twice was taken for something else, such as the pattern in `grep -r -e -- .`.
        if texts.iter().any(|text| added.contains(text)) {
            return None;
        }
        added.extend(texts);
        let mut afresh = judge(&request);
        if afresh.verdict() <= Verdict::NotCovered {
            let added = crate::audit::first_distinct(added.into_iter(), usize::MAX).join(" and ");
            let note =
                format!("added {added}, so that the search skips protected files such as {}", first.short(&hit.path));
            afresh.mend = Some(Box::new(Mend { action: request.action, note: Visible(note).to_string() }));
            return Some(afresh);
        }
        last = Some((request, afresh));
    }
    None
}

/// Each piece of advice with its step, if nothing else stops the request. A rule that stops it as it was written might
/// not match it once it is changed.
fn advised(judgement: &Judgement) -> Option<Vec<(&Step, &Advice)>> {
    let stops = judgement.findings().iter().filter(|finding| finding.reason.verdict() > Verdict::NotCovered);
    let with_step = |finding: &'_ crate::Finding| finding.step.map(|step| &judgement.steps()[step]);
    stops
        .map(|finding| match &finding.reason {
            Reason::Brushes { advice, .. } => Some((with_step(finding).filter(|step| is_mendable(step))?, advice)),
            _ => None,
        })
        .collect()
}

/// Whether the program only reads, and is sure to take a further word as we do. `git add .` would do less than it was
/// told to, and under `POSIXLY_CORRECT` a last option is taken for a file.
fn is_mendable(step: &Step) -> bool {
    let is_in_the_way = |effect: &Effect| match &effect.kind {
        EffectKind::Path(touch) => touch.access.changes() && effect.origin != EffectOrigin::Shell,
        kind => matches!(kind, EffectKind::Run(_) | EffectKind::Network),
    };
    let mut variables = step.invocation.iter().flat_map(|invocation| invocation.environment().variables());
    !step.effects.iter().any(is_in_the_way) && !variables.any(|variable| variable.name == "POSIXLY_CORRECT")
}

/// `action`, with all the advice followed.
fn following(action: &Action, advised: &[(&Step, &Advice)]) -> Option<Action> {
    match (action, advised) {
        (Action::File(FileOperation::Search { path, glob: None }), [(_, Advice::Glob(glob))]) => {
            // A host splits its glob at spaces.
            (!glob.contains(' '))
                .then(|| Action::File(FileOperation::Search { path: path.clone(), glob: Some(glob.clone()) }))
        }
        (Action::Shell(command), _) => {
            // In a loop, one piece of text has several steps.
            let places = advised.iter().map(|&(step, advice)| Some((place(command, step, advice)?, advice.text())));
            let mut command = command.clone();
            for (at, text) in places.collect::<Option<BTreeSet<_>>>()?.into_iter().rev() {
                command.insert_str(at, &format!(" {text}"));
            }
            Some(Action::Shell(command))
        }
        _ => None,
    }
}

/// Where in `command` the advice for `step` goes: after the program's last word, or for options before its `--`. There
/// is no place if the step is not written out there, as in `bash -c '…'`.
///
/// The place is as late as it can be, so that a host's own rules on how a command starts still match.
fn place(command: &str, step: &Step, advice: &Advice) -> Option<usize> {
    let tree = shellwords::parse(command.get(step.span.range())?).ok()?;
    let CommandKind::Simple(simple) = &tree.statements.first()?.first.commands.first()?.kind else { return None };
    let program = step.program_path.as_ref().or(step.invocation.as_ref()?.words().first()).and_then(Arg::text)?;
    if simple.words.first()?.literal()? != program {
        return None;
    }
    let ends_options = |word: &shellwords::Word<'_>| {
        matches!(advice, Advice::Options { .. }) && word.literal().is_some_and(|text| text == "--")
    };
    let last = simple.words.iter().take_while(|word| !ends_options(word)).last()?;
    Some(step.span.start() + last.span.end())
}

impl Mend {
    /// The text to run, if the request is a shell command.
    pub fn command(&self) -> Option<&str> {
        if let Action::Shell(command) = &self.action { Some(command) } else { None }
    }
}

impl Advice {
    fn text(&self) -> &str {
        let (Self::Options { text, .. } | Self::Pathspecs(text) | Self::Glob(text)) = self;
        text
    }
}

/// What to try again with, as in "the glob `!.env`".
impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Options { instead: Some(instead), .. } => f.write_str(instead),
            Self::Options { text, .. } | Self::Pathspecs(text) => write!(f, "`{text}`"),
            Self::Glob(glob) => write!(f, "the glob `{glob}`"),
        }
    }
}
