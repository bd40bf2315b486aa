//! Questions that outlive their process.
//!
//! The host keeps the question. We keep only an empty marker file, named by the question's hash. So a question that was
//! altered has no marker, and no text of a request is written to disk.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use grants::{Item, Layer, RuleAction};
use safety_tokens::Digest;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::answer::reasons_to_ask;
use super::turn::Key;
use super::{Case, Standing, Ticket};
use crate::{AnswerError, ChoiceKind, Engine, Question, Request, Run, Summary};

/// A marker of this age is removed when another question is stored, so that abandoned ones do not pile up.
const MAX_AGE: Duration = Duration::from_hours(30 * 24);
const EXTENSION: &str = "question";
/// The turn of a restored question. No engine reaches it, so the answer is not reused for a later request.
const PAST_TURN: u64 = u64::MAX;

/// A question in a form that a host can keep. It holds the whole request, so keep it as you keep a transcript.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct StoredQuestion {
    id: Uuid,
    /// The requests and the run as JSON text, which a host in another language passes on unchanged. It might round a
    /// large number among a tool's arguments.
    asked: String,
    shown: Vec<Shown>,
    suggested: Vec<Item>,
    choices: Vec<ChoiceKind>,
}

/// What the person was shown of one request.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Shown {
    is_open: bool,
    /// The hash of the request with all that it resolved to.
    effects: String,
    reasons: BTreeSet<String>,
}

impl Engine {
    /// The question in a form that [`restore`](Self::restore) reads, also in another process. It still takes only one
    /// answer, because an empty file in `folder` marks it as open. Agents must not be able to write there.
    ///
    /// A risky call's token is spent now, since no later process could check it. So from here on, only the restored
    /// question can allow such a call.
    ///
    /// # Errors
    /// If the question has been answered or stored before, a token is no longer good, or the file cannot be made.
    pub fn store(&self, question: &Question, folder: &Path) -> Result<StoredQuestion, AnswerError> {
        let Question { cases, run, ticket, .. } = question;
        ticket.ensure_unspent()?;
        let requests: Vec<_> = cases.iter().map(|case| &case.request).collect();
        let stored = StoredQuestion {
            id: Uuid::now_v7(),
            asked: serde_json::to_string(&(requests, run)).map_err(unstorable)?,
            shown: cases.iter().map(|case| Shown::of(case, run)).collect::<Result<_, _>>()?,
            suggested: question.suggested.iter().cloned().map(Item::from).collect(),
            choices: question.choices(),
        };
        DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(AnswerError::Storage)?;
        remove_old_markers(folder);
        cases.iter().try_for_each(|case| self.redeem(case, run).map(drop)).map_err(|_| AnswerError::Changed)?;
        ticket.store(stored.marker(folder)?)?;
        Ok(stored)
    }

    /// A question that was [stored](Self::store) in `folder`, judged afresh and ready to be answered.
    ///
    /// # Errors
    /// If it has been answered or altered, or its requests no longer do what the person was shown.
    pub fn restore(&mut self, stored: &StoredQuestion, folder: &Path) -> Result<Question, AnswerError> {
        let ticket = Ticket::stored(stored.marker(folder)?);
        ticket.ensure_unspent()?;
        self.refresh();
        // The text is our own, so it fails to read only if a path of the run's scope now leads elsewhere.
        let (requests, run): (Vec<Request>, Run) =
            serde_json::from_str(&stored.asked).map_err(|_| AnswerError::Changed)?;
        let anchors = self.settings.anchors();
        let rule = |item: &Item| item.clone().into_rule(RuleAction::Allow, &anchors, Layer::Session.into());
        let suggested: Vec<_> = stored.suggested.iter().map(rule).collect::<Result<_, _>>().map_err(unstorable)?;
        let (mut cases, mut summaries) = (Vec::new(), Vec::new());
        for (index, (request, shown)) in requests.iter().zip(&stored.shown).enumerate() {
            let mut case = self.hear(request, &run);
            let now = Shown::of(&case, &run)?;
            if now.effects != shown.effects || !now.reasons.is_subset(&shown.reasons) || now.is_open && !shown.is_open {
                return Err(AnswerError::Changed);
            }
            if shown.is_open {
                case.standing = Standing::Open;
                summaries.push(Summary::new(index, &case, self.escalation(&case, &suggested)));
            }
            self.renew(&mut case, &run).map_err(unstorable)?;
            cases.push(case);
        }
        let narrow = self.narrowed(&cases, &suggested);
        Ok(Question { cases, run, turn: PAST_TURN, summaries, suggested, narrow, ticket })
    }
}

impl StoredQuestion {
    /// The [choices](Question::choices) that the question had when it was stored.
    pub fn choices(&self) -> &[ChoiceKind] {
        &self.choices
    }

    /// Closes the question without an answer. `folder` is the one that it was [stored](Engine::store) in.
    ///
    /// # Errors
    /// If it is not open, or its file cannot be removed.
    pub fn withdraw(&self, folder: &Path) -> Result<(), AnswerError> {
        Ticket::stored(self.marker(folder)?).take()
    }

    fn marker(&self, folder: &Path) -> Result<PathBuf, AnswerError> {
        Ok(folder.join(format!("{}.{EXTENSION}", Digest::of(self).map_err(unstorable)?)))
    }
}

impl Shown {
    fn of(case: &Case, run: &Run) -> Result<Self, AnswerError> {
        // The debug text may differ in another release. The question then counts as changed, and is asked again.
        let key = format!("{:?}", Key::new(&case.request, run, &case.judgement));
        Ok(Self {
            is_open: matches!(case.standing, Standing::Open),
            effects: Digest::of(&key).map_err(unstorable)?.to_string(),
            reasons: reasons_to_ask(&case.judgement),
        })
    }
}

/// This is only tidying, so a file that cannot be inspected or removed is left alone.
fn remove_old_markers(folder: &Path) {
    let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|extension| extension == EXTENSION) && age(&path) > Some(MAX_AGE) {
            _ = fs::remove_file(path);
        }
    }
}

fn unstorable(error: impl std::error::Error + Send + Sync + 'static) -> AnswerError {
    AnswerError::Storage(io::Error::other(error))
}
