//! Applying a person's reply. Each reply is checked in full before anything changes.

use std::collections::BTreeSet;

use grants::Rule;

use super::grant::Placed;
use super::turn::Key;
use super::{Case, Standing, Ticket};
use crate::{
    AnswerError, AuditError, AuditEvent, Choice, Denial, DeniedBy, Engine, Group, Judgement, Outcome, PermitBasis,
    Question, Verdict,
};

/// The result of checking a reply. Every request in it is either allowed or denied.
struct Plan {
    cases: Vec<Case>,
    grants: Vec<Placed>,
}

impl Engine {
    /// Applies the reply to a question. The request is judged again first, so what has meanwhile become denied stays so.
    ///
    /// # Errors
    /// If the question has been answered, the choice does not fit it, the request no longer does what was shown, or
    /// the sink fails.
    pub fn answer(&mut self, question: &Question, choice: &Choice) -> Result<Outcome, AnswerError> {
        let _span = tracing::debug_span!("answer").entered();
        self.refresh();
        let plan = self.plan(question, choice)?;
        Ticket::spend(&[&question.ticket])?;
        Ok(self.apply(question, plan)?)
    }

    /// Applies one choice to each of the group's [questions](Group::questions), and gives the outcome of every request,
    /// in their order.
    ///
    /// # Errors
    /// As [`answer`](Self::answer). One choice that does not fit keeps all from being applied.
    pub fn answer_each(&mut self, group: &Group, choices: &[Choice]) -> Result<Vec<Outcome>, AnswerError> {
        let _span = tracing::debug_span!("answer_each").entered();
        let (asked, given) = (group.questions().count(), choices.len());
        if asked != given {
            return Err(AnswerError::Count { asked, given });
        }
        self.refresh();
        let mut choices = choices.iter();
        let mut plans = Vec::new();
        for member in &group.members {
            plans.push(match member {
                Ok(question) => {
                    let choice = if question.is_open() { choices.next() } else { None };
                    Ok((question, self.plan(question, choice.unwrap_or(&Choice::Once))?))
                }
                Err(denial) => Err(denial),
            });
        }
        Ticket::spend(&group.members.iter().flatten().map(|question| &question.ticket).collect::<Vec<_>>())?;
        let outcomes = plans.into_iter().map(|plan| match plan {
            Ok((question, plan)) => self.apply(question, plan),
            Err(denial) => Ok(Err(denial.clone())),
        });
        Ok(outcomes.collect::<Result<_, _>>()?)
    }

    /// The rules that [`answer`](Self::answer) would add for `choice`, each with its final scope. Nothing changes.
    ///
    /// # Errors
    /// As `answer` would give.
    pub fn rules_for(&self, question: &Question, choice: &Choice) -> Result<Vec<Rule>, AnswerError> {
        Ok(super::grant::distinct(self.plan(question, choice)?.grants.into_iter().map(|placed| placed.rule)))
    }

    fn plan(&self, question: &Question, choice: &Choice) -> Result<Plan, AnswerError> {
        question.ticket.ensure_unspent()?;
        let run = &question.run;
        let ground = match choice {
            Choice::Once => PermitBasis::Once,
            Choice::Grant(grant) => PermitBasis::Granted(grant.extent),
            Choice::Deny(message) => {
                let standing = Standing::Denied(Denial::new(DeniedBy::User, message), "user");
                let cases = question.open().map(|case| Case { standing: standing.clone(), ..case.clone() });
                return Ok(Plan { cases: cases.collect(), grants: Vec::new() });
            }
        };
        let mut cases: Vec<_> = question.cases.iter().map(|case| self.hear(&case.request, run)).collect();
        if cases.iter().any(Case::is_denied) {
            return Ok(Plan { cases, grants: Vec::new() });
        }
        for (now, shown) in cases.iter_mut().zip(&question.cases) {
            let is_as_shown = |now: &Case| {
                Key::new(&now.request, run, &now.judgement) == Key::new(&shown.request, run, &shown.judgement)
                    && reasons_to_ask(&now.judgement).is_subset(&reasons_to_ask(&shown.judgement))
            };
            match (&shown.standing, &now.standing) {
                (Standing::Open, Standing::Allowed(_)) => now.standing = Standing::Allowed(ground.clone()),
                (Standing::Open, _) if is_as_shown(now) => now.standing = Standing::Allowed(ground.clone()),
                (_, Standing::Allowed(_)) => {}
                _ => return Err(AnswerError::Changed),
            }
        }
        let grants = match choice {
            Choice::Grant(grant) => self.place(question, grant)?,
            _ => Vec::new(),
        };
        Ok(Plan { cases, grants })
    }

    fn apply(&mut self, question: &Question, Plan { cases, grants }: Plan) -> Result<Outcome, AuditError> {
        let run = &question.run;
        let event = if question.is_open() { AuditEvent::Decided } else { AuditEvent::Matched };
        // Every refused request is logged, although the agent gets only one denial.
        for case in cases.iter().filter(|case| case.is_denied()).skip(1) {
            self.record_case(event, case, run, |_| {})?;
        }
        let mut outcome = match self.first_denial(&cases, run, event)? {
            Some(denial) => Err(denial),
            None => self.permit(&cases, run, &grants)?,
        };
        if question.turn == self.turn.number() && outcome.as_ref().err().is_none_or(|it| it.by() == DeniedBy::User) {
            for case in &cases {
                self.turn.remember(case, run);
            }
        }
        if let Ok(permit) = &mut outcome {
            permit.kept = self.keep(grants, &cases, run)?;
        }
        Ok(outcome)
    }
}

/// The reasons to ask that a person's yes covers only if they were shown.
pub(super) fn reasons_to_ask(judgement: &Judgement) -> BTreeSet<String> {
    let findings = judgement.findings().iter();
    let forcing = findings.filter(|finding| matches!(finding.reason.verdict(), Verdict::Guarded | Verdict::Ask));
    forcing.map(|finding| judgement.message_for(finding)).collect()
}
