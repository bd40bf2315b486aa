//! The audit trail: every event becomes one [`Record`], and goes to one [`Sink`].

mod file;
mod record;
pub(crate) mod redact;

use std::{fmt, io};

use grants::{AuditLevel, Rule, SaveError};

pub use self::file::JsonLines;
pub use self::record::{AuditEvent, Record, RuleRecord};
pub(crate) use self::record::{first_distinct, millisecond_time};
use crate::{Engine, Judgement, Request, Run, Verdict};

/// Where audit records go. Any `Fn(&Record) -> io::Result<()>` is one.
pub trait Sink: Send + Sync {
    /// Keeps one record.
    ///
    /// # Errors
    /// If it could not. The decision that the record belongs to then fails, so that nothing runs unrecorded.
    fn record(&self, record: &Record) -> io::Result<()>;
}

/// The sink did not take a record.
#[derive(Debug, thiserror::Error)]
#[error("cannot write the audit log: {0}")]
pub struct AuditError(pub io::Error);

/// Why [`Engine::revoke`] failed.
#[derive(Debug, thiserror::Error)]
pub enum RevokeError {
    /// The rule still holds.
    #[error(transparent)]
    Save(#[from] SaveError),
    /// The rule was removed, but the removal could not be logged.
    #[error("the rule is revoked; {0}")]
    Audit(#[from] AuditError),
}

impl Engine {
    /// The same engine, with its records going to `sink`.
    ///
    /// By default they go to the user's [`JsonLines`] log, or nowhere if the settings are in memory.
    pub fn with_sink(self, sink: impl Sink + 'static) -> Self {
        Self { sink: Some(Box::new(sink)), ..self }
    }

    /// Records a bare judgement, for a host that uses [`judge`](Self::judge) and does its own asking.
    ///
    /// # Errors
    /// If the sink fails.
    pub fn record(&self, request: &Request, run: &Run, judgement: &Judgement) -> Result<(), AuditError> {
        self.emit(|detail| Record::of_request(AuditEvent::Matched, request, run, judgement, detail))
    }

    /// As [`record`](Self::record), for a hook that also logs what it [told](Record::told) its agent.
    /// [`Verdict::NotCovered`] stands for no opinion.
    ///
    /// # Errors
    /// If the sink fails.
    pub fn record_told(
        &self,
        request: &Request,
        run: &Run,
        judgement: &Judgement,
        told: Verdict,
    ) -> Result<(), AuditError> {
        let told = if told == Verdict::NotCovered { "no_opinion" } else { told.as_str() };
        self.emit(|detail| Record {
            told: Some(told.to_owned()),
            ..Record::of_request(AuditEvent::Matched, request, run, judgement, detail)
        })
    }

    /// Removes a saved or session rule, and records that. Returns whether there was one.
    ///
    /// # Errors
    /// If the rule's file cannot be replaced, or the sink fails.
    pub fn revoke(&mut self, rule: &Rule) -> Result<bool, RevokeError> {
        let existed = self.settings.revoke(rule)?;
        if existed {
            self.emit(|detail| Record {
                folder: Some(self.cwd.display().to_string()),
                rules: vec![RuleRecord::new(rule, detail)],
                ..Record::new(AuditEvent::Revoked)
            })?;
        }
        Ok(existed)
    }

    /// Writes a record to the sink. The record is not even built if auditing is off.
    pub(crate) fn emit(&self, make: impl FnOnce(AuditLevel) -> Record) -> Result<(), AuditError> {
        match (&self.sink, self.settings.global_options().audit) {
            (None, _) | (_, AuditLevel::Off) => Ok(()),
            (Some(sink), detail) => sink.record(&make(detail)).map_err(AuditError),
        }
    }
}

impl<F: Fn(&Record) -> io::Result<()> + Send + Sync> Sink for F {
    fn record(&self, record: &Record) -> io::Result<()> {
        self(record)
    }
}

impl fmt::Debug for dyn Sink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Sink")
    }
}
