//! From judgements to decisions: the turn's answers, unattended runs, tokens and the audit trail.

mod answer;
mod backlog;
mod confirm;
mod grant;
mod offers;
mod stored;
mod ticket;
mod turn;

use grants::{Notice, NoticeKind, Settings};
use safety_tokens::Confirmed;

pub use self::backlog::{Attempt, Backlog, BacklogItem, Obstacle};
use self::grant::Placed;
pub use self::stored::StoredQuestion;
pub(crate) use self::ticket::Ticket;
pub(crate) use self::turn::Turn;
use crate::{
    Action, AuditError, AuditEvent, Decision, Denial, DeniedBy, Engine, Group, Judgement, Mode, Outcome, Permit,
    PermitBasis, Question, Reason, Record, Request, RuleRecord, Run, Summary, Verdict,
};

const NOBODY_TO_ASK: &str = "; nobody is here to approve it, so find another way, or report what you need";

/// One request, with its judgement and whether it is allowed, denied or still open.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) request: Request,
    pub(crate) judgement: Judgement,
    pub(crate) standing: Standing,
}

#[derive(Clone, Debug)]
pub(crate) enum Standing {
    Allowed(PermitBasis),
    Open,
    /// It also carries the reason to write to the audit log.
    Denied(Denial, &'static str),
}

impl Engine {
    /// Decides a request, against the settings as they are now.
    ///
    /// # Errors
    /// If the audit sink fails. The request must not run.
    pub fn decide(&mut self, request: &Request, run: &Run) -> Result<Decision, AuditError> {
        self.decide_batch(std::slice::from_ref(request), run)
    }

    /// Decides requests that run together or not at all. One denial stops all, with no question, and one answer
    /// settles all that need one.
    ///
    /// # Errors
    /// As [`decide`](Self::decide).
    pub fn decide_batch(&mut self, requests: &[Request], run: &Run) -> Result<Decision, AuditError> {
        let _span = tracing::debug_span!("decide", requests = requests.len(), child = run.child).entered();
        self.refresh();
        Ok(match self.consider(requests, 0, run)? {
            Err(denial) => Decision::Deny(denial),
            Ok(question) if question.is_open() => Decision::Ask(question),
            Ok(settled) => self.permit(&settled.cases, run, &[])?.into(),
        })
    }

    /// Decides requests that do not depend on each other. Ask the group's [questions](Group::questions), if it has
    /// any, and get every outcome from [`answer_each`](Self::answer_each).
    ///
    /// # Errors
    /// As [`decide`](Self::decide).
    pub fn decide_each(&mut self, requests: &[Request], run: &Run) -> Result<Group, AuditError> {
        let _span = tracing::debug_span!("decide_each", requests = requests.len(), child = run.child).entered();
        self.refresh();
        let members = requests.chunks(1).enumerate().map(|(index, request)| self.consider(request, index, run));
        Ok(Group { members: members.collect::<Result<_, _>>()? })
    }

    /// Forgets the answers and refusals of the turn. Call it whenever the user sends a message.
    pub fn new_turn(&mut self) {
        self.turn.reset();
    }

    /// What the user has yet to be told about the settings: files that are broken, untrusted, reloaded or partly ignored.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    pub(crate) fn refresh(&mut self) {
        for notice in self.settings.refresh() {
            let is_on_entry = |it: &&Notice| it.file == notice.file && matches!(it.kind, NoticeKind::Entry(_));
            let on_entries: Vec<_> = self.settings.notices().iter().filter(is_on_entry).cloned().collect();
            self.notices.retain(|older| older.file != notice.file);
            self.notices.extend([notice].into_iter().chain(on_entries));
        }
    }

    /// Judges `requests`. Returns the denial that stops them, or else all of them, with the open ones ready to be
    /// shown.
    fn consider(
        &mut self,
        requests: &[Request],
        first: usize,
        run: &Run,
    ) -> Result<Result<Question, Denial>, AuditError> {
        let mut cases: Vec<_> = requests.iter().map(|request| self.hear(request, run)).collect();
        if !cases.iter().any(Case::is_denied) {
            self.check_tokens(&mut cases, run);
        }
        if let Some(denial) = self.first_denial(&cases, run, AuditEvent::Matched)? {
            return Ok(Err(denial));
        }
        let mut summaries = Vec::new();
        let (mut suggested, mut is_complete) = (Vec::new(), true);
        for (index, case) in cases.iter().enumerate().filter(|(_, case)| matches!(case.standing, Standing::Open)) {
            self.record_case(AuditEvent::Shown, case, run, |_| {})?;
            let rules = self.suggest(&case.request, &case.judgement);
            summaries.push(Summary::new(first + index, case, self.escalation(case, &rules)));
            is_complete &= !rules.is_empty();
            suggested.extend(rules);
        }
        let suggested = if is_complete { grant::distinct(suggested) } else { Vec::new() };
        let (narrow, ticket) = (self.narrowed(&cases, &suggested), Ticket::default());
        Ok(Ok(Question { cases, run: run.clone(), turn: self.turn.number(), summaries, suggested, narrow, ticket }))
    }

    /// Whether a request is allowed, denied or still open, given its judgement and the earlier answers of this turn.
    fn hear(&self, request: &Request, run: &Run) -> Case {
        let judgement = self.judge(request, run);
        let reason = judgement.deciding().map_or(&Reason::ReadOnly, |finding| &finding.reason);
        let denied = |by, advice, ground| Standing::Denied(Denial::of_judgement(by, &judgement, advice), ground);
        let standing = match reason.verdict() {
            Verdict::Allow => Standing::Allowed(PermitBasis::Judged(reason.clone())),
            Verdict::Deny => denied(DeniedBy::of_reason(reason, run.is_attended()), "", reason.name()),
            _ if !run.is_attended() => denied(DeniedBy::Unattended, NOBODY_TO_ASK, "unattended"),
            _ => self.turn.replay(request, run, &judgement),
        };
        Case { request: request.clone(), judgement, standing }
    }

    fn first_denial(&mut self, cases: &[Case], run: &Run, event: AuditEvent) -> Result<Option<Denial>, AuditError> {
        let denied = cases.iter().filter_map(|case| match &case.standing {
            Standing::Denied(denial, _) => Some((case, denial)),
            _ => None,
        });
        // If no answer could allow the request, report that cause. It helps the agent more than "nobody can be asked".
        let Some((case, denial)) = denied.min_by_key(|(case, _)| case.judgement.verdict() != Verdict::Deny) else {
            return Ok(None);
        };
        let mut denial = denial.clone();
        self.record_case(event, case, run, |record| {
            record.token = denial.issued().map(|issued| issued.token.audit_suffix().to_string());
        })?;
        denial.should_wrap_up = !run.is_attended() && self.turn.refuse(&case.request, run);
        Ok(Some(denial))
    }

    /// The last stage for cases that are all allowed: their tokens are spent, and the permit is made.
    fn permit(&mut self, cases: &[Case], run: &Run, grants: &[Placed]) -> Result<Outcome, AuditError> {
        let mut proofs = Vec::new();
        for case in cases {
            match self.redeem(case, run) {
                Ok(proof) => proofs.push(proof),
                Err(denial) => {
                    let refused = Case { standing: confirm::refused(denial.clone()), ..case.clone() };
                    return Ok(Err(self.first_denial(&[refused], run, case.event())?.unwrap_or(denial)));
                }
            }
        }
        let mut permit = Permit::empty();
        for (index, (case, proof)) in cases.iter().zip(proofs).enumerate() {
            let suffix = proof.as_ref().map(Confirmed::audit_suffix);
            self.record_case(case.event(), case, run, |record| {
                record.token = suffix.map(|suffix| suffix.to_string());
                let granted = grants.iter().filter(|placed| placed.case == index).map(|placed| &placed.rule);
                record.rules.extend(RuleRecord::list(granted, self.settings.global_options().audit));
            })?;
            permit.confirmed.extend(proof);
            permit.mends.extend(case.judgement.mend().map(|mend| (index, mend.clone())));
            permit.environment.extend(case.judgement.environment());
            if let Standing::Allowed(ground) = &case.standing {
                permit.grounds.push(ground.clone());
            }
            match &case.request.action {
                Action::Shell(_) => permit.is_confined = run.has_sandbox && run.mode != Mode::Build,
                Action::Delegate(scope) if cases.len() == 1 => {
                    permit.delegated = Some(run.handing(scope.clone()).into());
                }
                _ => {}
            }
        }
        Ok(Ok(permit))
    }

    fn record_case(
        &self,
        event: AuditEvent,
        case: &Case,
        run: &Run,
        amend: impl FnOnce(&mut Record),
    ) -> Result<(), AuditError> {
        let ruling = match &case.standing {
            Standing::Allowed(ground) => Some((Verdict::Allow.as_str(), ground.name())),
            Standing::Open => None,
            Standing::Denied(_, ground) => Some((Verdict::Deny.as_str(), *ground)),
        };
        let (verdict, ground) = ruling.unzip();
        tracing::debug!(?event, verdict, ground);
        self.emit(|detail| {
            let mut record = Record::of_request(event, &case.request, run, &case.judgement, detail);
            if let Some((verdict, ground)) = ruling.filter(|&(_, ground)| record.ground.as_deref() != Some(ground)) {
                (record.verdict, record.ground) = (Some(verdict.to_owned()), Some(ground.to_owned()));
                record.message = None;
            }
            amend(&mut record);
            record
        })
    }
}

impl Case {
    fn is_denied(&self) -> bool {
        matches!(self.standing, Standing::Denied(..))
    }

    fn event(&self) -> AuditEvent {
        let is_answered = matches!(self.standing, Standing::Allowed(PermitBasis::Once | PermitBasis::Granted(_)));
        if is_answered { AuditEvent::Decided } else { AuditEvent::Matched }
    }
}

/// The notices to show for settings that were just loaded.
pub(crate) fn first_notices(settings: &Settings) -> Vec<Notice> {
    let broken = |problem: &grants::SettingsProblem| Notice {
        file: problem.file.clone(),
        kind: NoticeKind::Broken(problem.clone()),
    };
    settings.problems().iter().map(broken).chain(settings.notices().iter().cloned()).collect()
}
