//! Answering a host's hook: a payload in, a line of JSON out.
//!
//! An answer never weakens the agent's own guards. We allow a call only if the agent will then do exactly what was
//! judged.

mod gate;
mod marks;
mod payload;
mod review;

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use authorize::{AuditError, Engine, Judgement, Request, Run, Verdict, Visible};
use serde_json::Value;

pub use self::gate::Gate;
pub(crate) use self::gate::{Allowing, Asking};
pub(crate) use self::payload::{Evidence, Payload, Protocol};
use self::review::{Particulars, Review};
use crate::Host;
use crate::text::without_mark;
use crate::tool::{InputError, mended_arguments, path_of};

/// The most bytes that a payload may have.
pub const MAX_PAYLOAD_LEN: usize = 64 << 20;

/// A tool call that a host asks about.
#[derive(Debug)]
pub struct Call {
    gate: Gate,
    pub(crate) requests: Vec<Request>,
    pub(crate) run: Run,
    start: PathBuf,
    pub(crate) may_allow: bool,
    /// The tool's arguments, if it is one whose calls may be mended.
    pub(crate) arguments: Option<String>,
    particulars: Particulars,
    /// The agent that the hook was set up for, unless another one sent the call.
    host: Option<Host>,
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
    /// The call must run with other arguments, which keep it from protected files.
    Mended {
        /// All of the tool's arguments.
        input: Value,
        /// What was changed and why, for the model.
        note: String,
        /// Why the mended call runs unasked. Without this, the host goes by its own rules and mode.
        allowance: Option<String>,
    },
}

/// The answer to a [`Call`].
#[derive(Debug)]
pub struct HookOutcome {
    /// What the host is told.
    pub answer: Answer,
    /// The error, if the answer could not be written to the audit log. The answer is then never an allow.
    pub unrecorded: Option<AuditError>,
}

/// A payload that cannot be understood. Answer it with the gate's [failure](Gate::failure).
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct UnreadablePayload {
    /// The gate that sent it, as far as we can tell.
    pub gate: Gate,
    cause: String,
}

impl Call {
    /// Reads the payload of a hook that was set up for `host`. If another agent sent it, that agent is answered in its
    /// own format, and is never told to allow.
    ///
    /// `variables` looks up the hook's environment, where some agents name their project. A real hook passes
    /// `Some(|name| std::env::var_os(name))`.
    ///
    /// # Errors
    /// If the payload is too long, is not a JSON object, or lacks what its tool needs.
    pub fn read(
        host: Host,
        payload: &[u8],
        variables: Option<fn(&str) -> Option<OsString>>,
    ) -> Result<Self, UnreadablePayload> {
        let unreadable = |cause| UnreadablePayload { gate: Gate::usual(host), cause };
        if payload.len() > MAX_PAYLOAD_LEN {
            return Err(unreadable(format!("the payload is larger than the limit of {} MiB", MAX_PAYLOAD_LEN >> 20)));
        }
        let payload = Payload::parse(without_mark(payload), variables)
            .map_err(|error| unreadable(format!("the payload is not understood: {error}")))?;
        let Some((sender, protocol, gate)) = sender(&payload, host) else {
            let sender = Host::ALL.into_iter().find(|it| it.agent().protocol.claims_other_event(&payload));
            let gate = Gate::usual(sender.unwrap_or(host));
            return Ok(Self {
                gate,
                requests: Vec::new(),
                run: Run::default(),
                start: "/".into(),
                may_allow: false,
                arguments: None,
                particulars: Particulars::default(),
                host: None,
            });
        };
        let mut call = Self::new(gate, protocol, &payload)
            .map_err(|error| UnreadablePayload { gate, cause: error.to_string() })?;
        call.host = (sender == host).then_some(host);
        call.may_allow &= sender == host;
        // A mend is trusted as an approval is: the agent must then do exactly what was judged.
        call.run.applies_mends &= sender == host && call.requests.len() == 1;
        Ok(call)
    }

    /// The hook event that asks about this call, which determines the format of the answer.
    pub fn gate(&self) -> Gate {
        self.gate
    }

    /// The folder to open an engine in. `None` means that no engine is needed: the answer is [no
    /// opinion](Answer::NoOpinion) whatever the settings say.
    pub fn start_folder(&self) -> Option<&Path> {
        (!self.requests.is_empty()).then_some(&self.start)
    }

    /// Has `engine` judge everything that the call would do, and turns the strictest verdict into an answer that the
    /// gate can give. Both the verdict and the answer go to the audit log.
    ///
    /// A call that is not allowed also goes to the [backlog](Engine::backlog). A question that a person has approved
    /// there is not asked.
    pub fn decide(&self, engine: &Engine) -> HookOutcome {
        let judged: Vec<_> = self.requests.iter().map(|request| (request, engine.judge(request, &self.run))).collect();
        let Some((request, judgement)) = judged.iter().min_by_key(|(_, judgement)| Reverse(judgement.verdict())) else {
            return HookOutcome { answer: Answer::NoOpinion, unrecorded: None };
        };
        let stop = || stop_message(engine, request, judgement);
        let answer = match (judgement.verdict(), self.review(engine, &judged, judgement.verdict())) {
            (Verdict::Deny, _) => Answer::Deny(stop()),
            (Verdict::Allow, _) if self.may_allow => Answer::Allow(judgement.message()),
            (_, Review::Approved) if self.may_allow => Answer::Allow("the user approved this call once".to_owned()),
            (Verdict::Allow | Verdict::NotCovered, _) | (_, Review::Approved) => Answer::NoOpinion,
            (Verdict::Guarded | Verdict::Ask, Review::Approvable(number)) => self.gate.ask(stop(), Some(number)),
            (Verdict::Guarded | Verdict::Ask, Review::Unconcerned) => self.gate.ask(stop(), None),
        };
        let mut answer = self.with_mend(answer, judgement);
        let told = match answer {
            Answer::NoOpinion | Answer::Mended { allowance: None, .. } => Verdict::NotCovered,
            Answer::Allow(_) | Answer::Mended { .. } => Verdict::Allow,
            Answer::Ask(_) => Verdict::Ask,
            Answer::Deny(_) => Verdict::Deny,
        };
        let unrecorded = engine.record_told(request, &self.run, judgement, told).err();
        match &mut answer {
            Answer::Allow(_) if unrecorded.is_some() => answer = Answer::NoOpinion,
            Answer::Mended { allowance, .. } if unrecorded.is_some() => *allowance = None,
            _ => {}
        }
        HookOutcome { answer, unrecorded }
    }

    /// `answer`, for a call that may run only as `judgement` has mended it.
    fn with_mend(&self, answer: Answer, judgement: &Judgement) -> Answer {
        let Some(mend) = judgement.mend() else { return answer };
        let input = self.arguments.as_deref().and_then(|arguments| mended_arguments(arguments, &mend.action));
        match (answer, input) {
            (Answer::Allow(reason), Some(input)) => {
                Answer::Mended { input, note: mend.note.clone(), allowance: Some(reason) }
            }
            (Answer::NoOpinion, Some(input)) => Answer::Mended { input, note: mend.note.clone(), allowance: None },
            _ => Answer::Deny(format!("that would take in a protected file; try `{}`", Visible(&mend.action))),
        }
    }

    fn new(gate: Gate, protocol: &dyn Protocol, payload: &Payload<'_>) -> Result<Self, InputError> {
        let intent = protocol.intent(payload)?;
        let given = payload.cwd.as_deref().filter(|cwd| cwd.is_absolute());
        let touched = given.or_else(|| intent.actions.iter().find_map(path_of).map(Path::new));
        let named = protocol.project(payload, touched)?.filter(|root| root.is_absolute());
        let base = given.or(named.as_deref()).unwrap_or(Path::new("/"));
        let wanted = intent.folder.as_ref().map_or_else(|| base.to_owned(), |folder| base.join(folder));
        // The folder may have been deleted, or be on another machine. Restrictions must still hold, so the call is
        // judged in the nearest folder that exists.
        let cwd = existing(&wanted);
        let start = named.as_deref().unwrap_or(base);
        let start = if start == wanted { cwd } else { existing(start) }.to_owned();

        let is_folder_certain = given.is_some() && cwd == wanted && intent.folder.is_none();
        let gate_allows = match gate.allowing {
            Allowing::Never => false,
            Allowing::When(holds) => holds(payload, &intent),
            Allowing::Always => true,
        };
        let is_certain = is_folder_certain && !intent.is_partial;
        let applies_mends = is_certain && gate.mending.is_some();
        Ok(Self {
            gate,
            may_allow: is_certain && gate_allows,
            particulars: Particulars::of(payload, &intent),
            host: None,
            requests: intent.actions.into_iter().map(|action| Request::from(action).in_folder(cwd)).collect(),
            run: Run { mode: payload.mode, host_enforces_mode: true, applies_mends, ..Run::default() },
            start,
            arguments: intent.arguments,
        })
    }
}

/// Why the call is stopped, and how the user can lift that.
fn stop_message(engine: &Engine, request: &Request, judgement: &Judgement) -> String {
    let commands = engine.saving_commands(&engine.suggest(request, judgement), judgement);
    let grant = (!commands.is_empty()).then(|| format!("run `{}`", commands.join("; ")));
    let ways: Vec<_> = grant.into_iter().chain(engine.how_to_lift(judgement)).collect();
    if ways.is_empty() {
        return judgement.message();
    }
    format!("{}. To lift this, the user can {}.", judgement.message().trim_end_matches('.'), ways.join(", or "))
}

/// The agent that most likely sent `payload`, and its gate. There is none if the event is not about a tool call.
fn sender(payload: &Payload<'_>, expected: Host) -> Option<(Host, &'static dyn Protocol, Gate)> {
    let claims = Host::ALL.into_iter().filter_map(|host| {
        let protocol = host.agent().protocol;
        let (evidence, gate) = protocol.recognise(payload, host == expected)?;
        Some((evidence, (host, protocol, gate)))
    });
    let strongest = claims.min_by_key(|(evidence, _)| Reverse(*evidence)).map(|(_, sender)| sender);
    strongest.or_else(|| payload.event.is_none().then(|| (expected, expected.agent().protocol, Gate::usual(expected))))
}

/// The nearest folder that exists, at or above an absolute path.
fn existing(folder: &Path) -> &Path {
    folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(folder)
}
