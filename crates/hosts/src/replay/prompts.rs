//! Whether an agent, left to itself, would have asked its user about a call.

use std::collections::HashMap;
use std::fmt;

use authorize::{Engine, Judgement, Request, TreeCache};
use grants::Timestamp;
use pathscope::ResolvedPath;

/// This keeps memory bounded. A session's subagents are read soon after it, so older sessions are not missed.
const MOST_CHANGES: usize = 50_000;

/// An agent's permission mode, as far as it decides what the user is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AgentMode {
    /// It asks about whatever neither reads nor is allowed by its rules.
    #[default]
    Asks,
    /// The same, except for changes to the project's files.
    AcceptsEdits,
    /// It runs or refuses calls by itself, or takes no grant of ours. Either way, a grant spares no prompt.
    Decides,
}

/// What an agent does with a call on which Hallpass has no opinion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prompt {
    /// It asks nobody.
    None,
    /// It asks, unless Hallpass allows the call.
    Avoidable,
    /// One of its own ask rules matches, so it asks even if Hallpass allows the call.
    Forced,
}

/// An agent's own settings for one session, and its ways of applying them.
pub(crate) trait Prompting: fmt::Debug {
    /// What the agent does with `request` in `mode`. The `judgement` is that of `engine`, by `trees`.
    fn prompt(
        &self,
        mode: AgentMode,
        engine: &Engine,
        trees: &TreeCache,
        request: &Request,
        judgement: &Judgement,
    ) -> Prompt;
}

/// Reads an agent's settings for a session that started in a folder, for which the engine was opened.
pub(crate) type LoadPrompting = fn(&Engine, &ResolvedPath) -> Box<dyn Prompting>;

/// When each session changed its mode. A subagent's transcript records no mode, so it is looked up here.
#[derive(Debug, Default)]
pub(super) struct ModeHistory {
    sessions: HashMap<String, Vec<(Option<Timestamp>, AgentMode)>>,
    changes: usize,
}

impl ModeHistory {
    pub(super) fn note(&mut self, session: &str, time: Option<Timestamp>, mode: AgentMode) {
        if self.changes >= MOST_CHANGES {
            *self = Self::default();
        }
        self.changes += 1;
        self.sessions.entry(session.to_owned()).or_default().push((time, mode));
    }

    pub(super) fn at(&self, session: &str, time: Option<Timestamp>) -> Option<AgentMode> {
        let mut changes = self.sessions.get(session)?.iter();
        changes.rfind(|(since, _)| time.is_none() || *since <= time).map(|&(_, mode)| mode)
    }
}
