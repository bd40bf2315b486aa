//! Answering a host's hook: a payload in, a line of JSON out.
//!
//! An answer never loosens the host. It is an allow only where the host would then do just what was judged.

mod gate;
mod payload;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use authorize::{Action, AuditError, Engine, FileOperation, Request, Run, Verdict};

pub use self::gate::Gate;
use self::gate::Vouching;
use self::payload::Payload;
use crate::Host;
use crate::text::without_mark;
use crate::tool::Intent;

/// The most bytes that a payload may have.
pub const MAX_PAYLOAD_LEN: usize = 64 << 20;

/// A tool call that a host asks about.
#[derive(Debug)]
pub struct Call {
    gate: Gate,
    requests: Vec<Request>,
    run: Run,
    start: PathBuf,
    may_allow: bool,
}

/// What a host is told, with the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Answer {
    /// The host goes by its own rules and mode.
    NoOpinion,
    /// The call runs unasked.
    Allow(String),
    /// A person must agree.
    Ask(String),
    /// The call must not run.
    Deny(String),
}

/// The answer to a [`Call`].
#[derive(Debug)]
pub struct HookOutcome {
    /// What the host is told.
    pub answer: Answer,
    /// Why the audit log lacks it, if it does. The answer is then never an allow.
    pub unrecorded: Option<AuditError>,
}

/// A payload that cannot be understood. Answer it with the gate's [failure](Gate::failure).
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Unreadable {
    /// Where it came from, as far as that can be told.
    pub gate: Gate,
    cause: String,
}

impl Call {
    /// Reads the payload of a hook that was set up for `host`, whichever host has in fact sent it.
    ///
    /// `claude_project` is the value of `CLAUDE_PROJECT_DIR`. It counts only if Claude Code has sent the payload.
    ///
    /// # Errors
    /// If the payload is too long, is not a JSON object, or lacks what its tool needs.
    pub fn read(host: Host, payload: &[u8], claude_project: Option<PathBuf>) -> Result<Self, Unreadable> {
        let unreadable = |cause| Unreadable { gate: Gate::usual(host), cause };
        if payload.len() > MAX_PAYLOAD_LEN {
            return Err(unreadable(format!("the payload is larger than the limit of {} MiB", MAX_PAYLOAD_LEN >> 20)));
        }
        let payload: Payload<'_> = serde_json::from_slice(without_mark(payload))
            .map_err(|error| unreadable(format!("the payload is not understood: {error}")))?;
        let Some(gate) = payload.gate(host) else {
            let gate = Gate::usual(if payload.is_from_cursor() { Host::Cursor } else { host });
            return Ok(Self { gate, requests: Vec::new(), run: Run::default(), start: "/".into(), may_allow: false });
        };
        let intent = payload.intent(gate).map_err(|error| Unreadable { gate, cause: error.to_string() })?;
        let project = claude_project.filter(|_| gate.host == Some(Host::Claude));
        let mut call = Self::new(gate, &payload, intent, project);
        call.may_allow &= gate.host == Some(host);
        Ok(call)
    }

    /// Where it is asked about.
    pub fn gate(&self) -> Gate {
        self.gate
    }

    /// The folder to open an engine in. There is none if the answer is [no opinion](Answer::NoOpinion) in any case.
    pub fn start_folder(&self) -> Option<&Path> {
        (!self.requests.is_empty()).then_some(&self.start)
    }

    /// Has `engine` judge everything that the call would do, and turns the strictest verdict into an answer that the
    /// gate can give. Both the verdict and the answer go to the audit log.
    pub fn decide(&self, engine: &Engine) -> HookOutcome {
        let judged = self.requests.iter().map(|request| (request, engine.judge(request, &self.run)));
        let Some((request, judgement)) = judged.min_by_key(|(_, judgement)| Reverse(judgement.verdict())) else {
            return HookOutcome { answer: Answer::NoOpinion, unrecorded: None };
        };
        let answer = self.gate.fit(match judgement.verdict() {
            Verdict::Allow if self.may_allow => Answer::Allow(judgement.message()),
            Verdict::Allow | Verdict::NotCovered => Answer::NoOpinion,
            Verdict::Ask => Answer::Ask(judgement.message()),
            Verdict::Deny => Answer::Deny(judgement.message()),
        });
        let told = match answer {
            Answer::NoOpinion => Verdict::NotCovered,
            Answer::Allow(_) => Verdict::Allow,
            Answer::Ask(_) => Verdict::Ask,
            Answer::Deny(_) => Verdict::Deny,
        };
        let unrecorded = engine.record_told(request, &self.run, &judgement, told).err();
        let is_withdrawn = told == Verdict::Allow && unrecorded.is_some();
        HookOutcome { answer: if is_withdrawn { Answer::NoOpinion } else { answer }, unrecorded }
    }

    fn new(gate: Gate, payload: &Payload<'_>, intent: Intent, project: Option<PathBuf>) -> Self {
        let given = payload.cwd.as_deref().filter(|cwd| cwd.is_absolute());
        let touched = given.or_else(|| intent.actions.iter().find_map(path_of).map(Path::new));
        let named = project.or_else(|| payload.workspace(touched)).filter(|root| root.is_absolute());
        let base = given.or(named.as_deref()).unwrap_or(Path::new("/"));
        let wanted = intent.folder.as_ref().map_or_else(|| base.to_owned(), |folder| base.join(folder));
        // Restrictions must hold even in a folder that has gone, or is on another machine.
        let cwd = existing(&wanted);
        let start = named.as_deref().unwrap_or(base);
        let start = if start == wanted { cwd } else { existing(start) }.to_owned();

        let is_placed =
            given.is_some() && cwd == wanted && intent.folder.is_none() && payload.tool_target_is_remote != Some(true);
        let is_vouched = match gate.vouching {
            Vouching::Never => false,
            Vouching::Sandboxed => payload.is_sandboxed(),
            Vouching::FolderFree => intent.actions.iter().all(|action| {
                matches!(action, Action::Tool(_)) || path_of(action).is_some_and(|path| path.starts_with('/'))
            }),
            Vouching::Always => true,
        };
        Self {
            gate,
            may_allow: is_placed && is_vouched && !intent.is_partial,
            requests: intent.actions.into_iter().map(|action| Request::from(action).in_folder(cwd)).collect(),
            run: Run { mode: payload.mode(), host_enforces_mode: true, ..Run::default() },
            start,
        }
    }
}

/// The nearest folder that exists, at or above an absolute path.
fn existing(folder: &Path) -> &Path {
    folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(folder)
}

fn path_of(action: &Action) -> Option<&str> {
    use FileOperation::{Create, Delete, Edit, Glob, List, Read, ReadImage, Search};
    match action {
        Action::File(
            Read(path)
            | ReadImage(path)
            | List(path)
            | Glob(path)
            | Search { path, .. }
            | Create(path)
            | Edit(path)
            | Delete(path),
        ) => Some(path),
        _ => None,
    }
}
