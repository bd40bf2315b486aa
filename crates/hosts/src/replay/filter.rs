//! Which calls a replay looks at.

use grants::Timestamp;
use pathscope::{Project, ResolvedPath};

use crate::Host;

/// The calls to judge. Each field that is set narrows them, and leaves out the calls for which it is not recorded.
#[derive(Clone, Debug, Default)]
pub struct CallFilter {
    /// Only those of sessions that started in this project, in any of its worktrees.
    pub project: Option<Project>,
    /// Only this agent's.
    pub host: Option<Host>,
    /// Only those at or after this instant.
    pub since: Option<Timestamp>,
    /// Only those before this instant.
    pub before: Option<Timestamp>,
}

impl CallFilter {
    pub(super) fn takes(&self, host: Option<Host>, time: Option<Timestamp>) -> bool {
        self.host.is_none_or(|wanted| host == Some(wanted))
            && self.since.is_none_or(|since| time.is_some_and(|time| since <= time))
            && self.before.is_none_or(|end| time.is_some_and(|time| time < end))
    }

    /// `start` is where the session started, or is `None` if that cannot be told.
    pub(super) fn takes_session(&self, start: impl FnOnce() -> Option<ResolvedPath>) -> bool {
        self.project.as_ref().is_none_or(|project| start().is_some_and(|start| project.contains(&start)))
    }
}
