//! What the hook remembers in empty files: when it last ran for each agent, and what it has told the person.

use std::fs::{DirBuilder, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use authorize::{AuditLevel, Engine, Locations, TrustReview, Visible};
use grants::open_without_waiting;
use serde_json::Value;
use subjects::ArgumentHash;

use super::{Answer, Asking, Call};
use crate::Host;

impl Call {
    /// What to print for `answer`, as [`Gate::write`](super::Gate::write) gives it. If trust in the project's settings
    /// has lapsed and the agent can show a message, the first answer since then also tells the person.
    pub fn write(&self, engine: &Engine, answer: &Answer) -> String {
        let printed = self.gate.write(answer);
        // An agent that is about to ask takes nothing but a decision.
        let key = self.host.and_then(|host| host.agent().protocol.message_key());
        let Some(key) = key.filter(|_| !matches!(self.gate.asking, Asking::Underway)) else { return printed };
        let settings = engine.settings();
        let mut lapsed = settings.untrusted().iter().filter(|review| review.is_lapsed);
        let Some(review) = lapsed.find(|review| mark_as_told(review, settings.locations()).is_ok()) else {
            return printed;
        };
        let message = format!(
            "Hallpass: {} has changed since you trusted it, so what it allows is ignored. Run `hallpass trust` to review it.",
            Visible(review.file.display())
        );
        let mut json: Value = serde_json::from_str(&printed).unwrap_or_default();
        json[key] = json[key].as_str().map(|earlier| format!("{earlier}\n{message}")).unwrap_or(message).into();
        json.to_string() + "\n"
    }

    /// Notes the time for [`Host::last_call`], unless the settings say `audit: off`.
    ///
    /// # Errors
    /// If the data folder cannot be written.
    pub fn note_time(&self, engine: &Engine) -> io::Result<()> {
        let settings = engine.settings();
        match self.host.filter(|_| settings.is_on_disk() && settings.global_options().audit != AuditLevel::Off) {
            // Truncating a file sets its time, even if it was empty.
            Some(host) => {
                mark(&time_mark(host, settings.locations()), open_without_waiting().create(true).truncate(true))
            }
            None => Ok(()),
        }
    }
}

impl Host {
    /// When this agent last had a call judged by its hook, if that was [noted](Call::note_time).
    pub fn last_call(self, locations: &Locations) -> Option<SystemTime> {
        time_mark(self, locations).metadata().ok()?.modified().ok()
    }
}

fn time_mark(host: Host, locations: &Locations) -> PathBuf {
    locations.data_folder().join("agents").join(host.name())
}

/// Succeeds only one time for each change of the file, however many hooks run at once.
fn mark_as_told(review: &TrustReview, locations: &Locations) -> io::Result<()> {
    let changed = review.file.metadata()?.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let name = ArgumentHash::of(&format!("{} {}", changed.as_nanos(), review.file.display()));
    mark(&locations.data_folder().join("told").join(name.to_string()), open_without_waiting().create_new(true))
}

fn mark(file: &Path, options: &mut OpenOptions) -> io::Result<()> {
    match (options.write(true).mode(0o600).open(file), file.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            options.open(file).map(drop)
        }
        (opened, _) => opened.map(drop),
    }
}
