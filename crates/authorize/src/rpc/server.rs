//! Carries out calls on an engine, and keeps the questions that are open.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::OnceLock;

use grants::{Item, Layer, Rule, RuleAction, Timestamp};

use super::calls::{Answer, Call, GroupAnswer, Nothing, QuestionRef};
use super::message::{Code, Failure};
use super::replies::{self, Body, ListedRule, Prompt, choice_id};
use crate::{Choice, ChoiceKind, Decision, Engine, Grant, Group, Question, Request, Run, StoredQuestion};

/// The most questions and groups that stay open. Beyond that the oldest is cancelled, so that a client which never
/// answers cannot use up the memory.
const MAX_OPEN: usize = 4096;
const DONE: Body = Body::Done { done: true };

/// An engine that answers messages of JSON-RPC 2.0.
#[derive(Debug)]
pub struct Server {
    engine: Engine,
    /// The folder that marks stored questions as open.
    markers: PathBuf,
    /// By id, the oldest first.
    open: VecDeque<(String, Open)>,
    asked: u64,
}

#[derive(Debug)]
enum Open {
    /// Once a question is stored, that copy is the one to answer.
    Question(Box<Question>, OnceLock<StoredQuestion>),
    Group(Group),
}

impl Server {
    /// A server for `engine`, which [stores](Engine::store) questions with `markers` as their folder.
    pub fn new(engine: Engine, markers: impl Into<PathBuf>) -> Self {
        Self { engine, markers: markers.into(), open: VecDeque::new(), asked: 0 }
    }

    pub(super) fn call(&mut self, call: Call) -> Result<Body, Failure> {
        Ok(match call {
            Call::Decide(params) => self.decide(&[params.request], &params.run)?,
            Call::DecideBatch(params) => self.decide(&params.requests, &params.run)?,
            Call::DecideEach(params) => self.decide_each(&params.requests, &params.run)?,
            Call::Answer(answer) => self.answer(&answer)?,
            Call::AnswerEach(answers) => self.answer_each(&answers)?,
            Call::Offers(params) => Body::Offers { offers: self.engine.offers(self.shown(&params.question)?) },
            Call::Store(params) => self.store(&params.question)?,
            Call::Cancel(params) => self.cancel(&params.question)?,
            Call::NewTurn(None | Some(Nothing {})) => {
                self.engine.new_turn();
                DONE
            }
            Call::StartIn(params) => self.engine.start_in(params.cwd).map(|()| DONE).map_err(invalid)?,
            Call::ChildRun(child) => Body::Run { run: child.run.for_child(child.name, child.scope).map_err(invalid)? },
            Call::Rules(None | Some(Nothing {})) => {
                let listed = |rule: Rule| ListedRule { layer: rule.source.layer, rule };
                Body::Rules { rules: self.rules().into_iter().map(listed).collect() }
            }
            Call::Revoke(params) => self.revoke(&params.rule)?,
            Call::Unknown => return Err(Code::UnknownMethod.because("there is no such method")),
        })
    }

    pub(super) fn take_notices(&mut self) -> Vec<String> {
        self.engine.take_notices().iter().map(|notice| crate::Visible(notice).to_string()).collect()
    }

    fn decide(&mut self, requests: &[Request], run: &Run) -> Result<Body, Failure> {
        if requests.is_empty() {
            return Err(invalid("a batch needs at least one request"));
        }
        Ok(Body::Decision(match self.engine.decide_batch(requests, run).map_err(internal)? {
            Decision::Allow(permit) => replies::Decision::Allow(permit),
            Decision::Deny(denial) => replies::Decision::Deny(denial),
            Decision::Ask(question) => {
                let id = self.new_id('q');
                let prompt = Prompt::new(id.clone(), &question);
                self.open.push_back((id, Open::Question(question.into(), OnceLock::new())));
                replies::Decision::Ask { question: prompt }
            }
        }))
    }

    fn decide_each(&mut self, requests: &[Request], run: &Run) -> Result<Body, Failure> {
        let group = self.engine.decide_each(requests, run).map_err(internal)?;
        let id = self.new_id('g');
        let questions = members(&id, &group).map(|(id, question)| Prompt::new(id, question)).collect();
        self.open.push_back((id.clone(), Open::Group(group)));
        Ok(Body::Group { group: id, questions })
    }

    fn answer(&mut self, answer: &Answer) -> Result<Body, Failure> {
        let (question, choices) = match &answer.question {
            QuestionRef::Id(id) => {
                match self.question(id).map(|(question, stored)| (question, stored.get().cloned()))? {
                    (question, None) => (question.clone(), question.choices()),
                    (_, Some(stored)) => self.restore(&stored)?,
                }
            }
            QuestionRef::Stored(stored) => self.restore(stored)?,
        };
        let outcome = self.engine.answer(&question, &self.choice(answer, &question, &choices)?)?;
        if let QuestionRef::Id(id) = &answer.question {
            self.close(id);
        }
        Ok(Body::Decision(outcome.into()))
    }

    fn store(&self, id: &str) -> Result<Body, Failure> {
        let (question, copy) = self.question(id)?;
        let stored = copy.get().cloned().map_or_else(|| self.engine.store(question, &self.markers), Ok)?;
        Ok(Body::Stored { stored: copy.get_or_init(|| stored).clone() })
    }

    fn cancel(&mut self, id: &str) -> Result<Body, Failure> {
        if let Some(stored) = self.question(id).ok().and_then(|(_, stored)| stored.get()) {
            match stored.withdraw(&self.markers) {
                // Its id still has to be forgotten if the stored copy was answered.
                Ok(()) | Err(crate::AnswerError::Answered) => {}
                Err(error) => return Err(error.into()),
            }
        }
        self.close(id).then_some(DONE).ok_or_else(|| closed(id))
    }

    /// The question, with the choices that the person saw. It might have others if it were asked now.
    fn restore(&mut self, stored: &StoredQuestion) -> Result<(Question, Vec<ChoiceKind>), Failure> {
        Ok((self.engine.restore(stored, &self.markers)?, stored.choices().to_vec()))
    }

    fn answer_each(&mut self, GroupAnswer { group: id, answers }: &GroupAnswer) -> Result<Body, Failure> {
        let Some(Open::Group(group)) = self.find(id).filter(|open| matches!(open, Open::Group(_))) else {
            return Err(closed(id));
        };
        let group = group.clone();
        if answers.len() != group.questions().count() {
            return Err(invalid("give one answer for each of the group's questions"));
        }
        let choice = |((id, question), answer): ((String, &Question), &Answer)| match &answer.question {
            QuestionRef::Id(given) if *given == id => self.choice(answer, question, &question.choices()),
            _ => Err(invalid("give the answers in the order of the group's questions")),
        };
        let choices: Vec<_> = members(id, &group).zip(answers).map(choice).collect::<Result<_, _>>()?;
        let outcomes = self.engine.answer_each(&group, &choices)?;
        self.close(id);
        Ok(Body::Outcomes { outcomes: outcomes.into_iter().map(Into::into).collect() })
    }

    /// What `answer` picks from `choices`.
    fn choice(&self, answer: &Answer, question: &Question, choices: &[ChoiceKind]) -> Result<Choice, Failure> {
        let (_, kind) = (choices.iter().enumerate().find(|&(index, _)| choice_id(index) == answer.choice))
            .ok_or_else(|| invalid(format_args!("the question has no choice `{}`", answer.choice)))?;
        match (question.choose(*kind), &answer.message, &answer.rules) {
            (Choice::Deny(_), Some(message), None) => Ok(Choice::Deny(message.clone())),
            (Choice::Grant(grant), None, Some(items)) => {
                let anchors = self.engine.settings().anchors();
                let rule = |item: &Item| item.clone().into_rule(RuleAction::Allow, &anchors, Layer::Session.into());
                let rules = items.iter().map(rule).collect::<Result<_, _>>().map_err(invalid)?;
                Ok(Choice::Grant(Grant { rules: Some(rules), is_confirmed: answer.is_confirmed, ..grant }))
            }
            (choice, None, None) => Ok(choice),
            _ => Err(invalid("only a refusal takes a `message`, and only a grant takes `rules`")),
        }
    }

    fn rules(&mut self) -> Vec<Rule> {
        self.engine.refresh();
        let now = Timestamp::now();
        self.engine.settings().rules().iter().filter(|rule| rule.holds_at(now)).cloned().collect()
    }

    fn revoke(&mut self, item: &Item) -> Result<Body, Failure> {
        let mut revoked = false;
        for rule in self.rules().iter().filter(|&rule| Item::from(rule.clone()) == *item) {
            revoked |= self.engine.revoke(rule).map_err(internal)?;
        }
        Ok(Body::Revoked { revoked })
    }

    /// The id for a question or group that is about to be opened. It makes room for that.
    fn new_id(&mut self, letter: char) -> String {
        if self.open.len() == MAX_OPEN {
            self.open.pop_front();
        }
        self.asked += 1;
        format!("{letter}{}", self.asked)
    }

    fn find(&self, id: &str) -> Option<&Open> {
        self.open.iter().rfind(|(own, _)| own == id).map(|(_, open)| open)
    }

    /// The open question with this id, if it is answered on its own, and the place for its stored copy.
    fn question(&self, id: &str) -> Result<(&Question, &OnceLock<StoredQuestion>), Failure> {
        match self.find(id) {
            Some(Open::Question(question, stored)) => Ok((question, stored)),
            _ if self.shown(id).is_ok() => Err(invalid("that question is part of a group; use `answer_each`")),
            _ => Err(closed(id)),
        }
    }

    /// The open question with this id, which may be part of a group.
    fn shown(&self, id: &str) -> Result<&Question, Failure> {
        let owner = id.split_once('.').map_or(id, |(group, _)| group);
        let question = self.find(owner).and_then(|open| match open {
            Open::Question(question, _) => (owner == id).then_some(&**question),
            Open::Group(group) => members(owner, group).find(|(own, _)| own == id).map(|(_, question)| question),
        });
        question.ok_or_else(|| closed(id))
    }

    /// Forgets a question or group, and returns whether it was open.
    fn close(&mut self, id: &str) -> bool {
        self.open.iter().rposition(|(own, _)| own == id).and_then(|index| self.open.remove(index)).is_some()
    }
}

/// The questions of the group with this id, each with its own id.
fn members<'g>(id: &str, group: &'g Group) -> impl Iterator<Item = (String, &'g Question)> {
    group.questions().zip(1..).map(move |(question, number)| (format!("{id}.{number}"), question))
}

fn closed(id: &str) -> Failure {
    Code::Closed.because(format_args!("`{id}` is not open; decide the request afresh"))
}

fn invalid(cause: impl std::fmt::Display) -> Failure {
    Code::InvalidParams.because(cause)
}

fn internal(cause: impl std::fmt::Display) -> Failure {
    Code::Internal.because(cause)
}
