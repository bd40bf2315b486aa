//! The right to answer a question one time.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use crate::AnswerError;

/// Clones of a question share its ticket, so it is spent for all of them, whichever engine or thread answers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ticket(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_spent: AtomicBool,
    /// For a stored question, the file that exists for as long as it is open. Only one process can remove a file, so
    /// only one can answer.
    marker: OnceLock<PathBuf>,
}

impl Ticket {
    /// The ticket of a question that was stored with this marker.
    pub(super) fn stored(marker: PathBuf) -> Self {
        Self(Arc::new(State { is_spent: false.into(), marker: marker.into() }))
    }

    /// Creates `marker`, and makes it stand for this ticket. A ticket gets only one, or it could be spent twice.
    pub(super) fn store(&self, marker: PathBuf) -> Result<(), AnswerError> {
        self.ensure_unspent()?;
        File::create_new(&marker).map_err(AnswerError::Storage)?;
        // Another thread may have answered meanwhile, without seeing the marker.
        let stored = self.0.marker.set(marker.clone()).map_err(|_| AnswerError::AlreadyStored);
        stored.and_then(|()| self.ensure_unspent()).inspect_err(|_| _ = fs::remove_file(marker))
    }

    pub(super) fn ensure_unspent(&self) -> Result<(), AnswerError> {
        if self.0.is_spent.load(Ordering::SeqCst) {
            return Err(AnswerError::Answered);
        }
        self.0.marker.get().map_or(Ok(()), |marker| fs::metadata(marker).map(drop).map_err(marker_error))
    }

    /// Spends all of `tickets`, or none if one is already spent.
    pub(super) fn spend(tickets: &[&Self]) -> Result<(), AnswerError> {
        for (taken, ticket) in tickets.iter().enumerate() {
            ticket.take().inspect_err(|_| tickets[..taken].iter().for_each(|ticket| ticket.give_back()))?;
        }
        Ok(())
    }

    pub(super) fn take(&self) -> Result<(), AnswerError> {
        if self.0.is_spent.swap(true, Ordering::SeqCst) {
            return Err(AnswerError::Answered);
        }
        let removed = self.0.marker.get().map_or(Ok(()), fs::remove_file);
        removed.map_err(marker_error).inspect_err(|_| self.0.is_spent.store(false, Ordering::SeqCst))
    }

    fn give_back(&self) {
        // If the marker cannot be made again, the question stays closed, which is the safe side.
        _ = self.0.marker.get().map(File::create_new);
        self.0.is_spent.store(false, Ordering::SeqCst);
    }
}

fn marker_error(error: io::Error) -> AnswerError {
    if error.kind() == io::ErrorKind::NotFound { AnswerError::Answered } else { AnswerError::Storage(error) }
}
