//! The right to answer a question one time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::AnswerError;

/// Clones of a question share its ticket, so it is spent for all of them, whichever engine or thread answers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ticket {
    is_spent: Arc<AtomicBool>,
}

impl Ticket {
    pub(super) fn ensure_unspent(&self) -> Result<(), AnswerError> {
        if self.is_spent.load(Ordering::SeqCst) { Err(AnswerError::Answered) } else { Ok(()) }
    }

    /// Spends all of `tickets`, or none if one is already spent.
    pub(super) fn spend(tickets: &[&Self]) -> Result<(), AnswerError> {
        let Some(taken) = tickets.iter().position(|ticket| ticket.is_spent.swap(true, Ordering::SeqCst)) else {
            return Ok(());
        };
        for ticket in &tickets[..taken] {
            ticket.is_spent.store(false, Ordering::SeqCst);
        }
        Err(AnswerError::Answered)
    }
}
