//! Judging the calls in an agent's transcripts as if they were made today. Nothing is run, and nothing is saved.
//!
//! It reads the transcripts of each agent whose format we know, and JSON Lines with a `command` and an optional `cwd`.

mod files;
mod lines;
mod reasons;
mod record;
mod savings;
mod tally;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use authorize::{Engine, Inherited, Request, Run, Verdict};
use grants::{Locations, Settings};
use pathscope::{Project, ResolvedPath};

pub use self::files::{transcript_folders, transcripts};
pub(crate) use self::record::{Record, TranscriptFormat};
use self::savings::Need;
pub use self::savings::SuggestedGrants;
use self::tally::{Recent, Tally};
use crate::tool::Intent;

/// These limits keep memory bounded, however long the history is. The first is chosen so that the ids just fit in a
/// hash table of 2²⁰ slots.
const MOST_IDS: usize = 900_000;
const MOST_NEEDS: usize = 7_000;
const MOST_REASONS: usize = 3_000;
const MOST_ENGINES: usize = 16;

/// A replay under way.
#[derive(Debug)]
pub struct Replay {
    locations: Locations,
    here: ResolvedPath,
    inherited: Inherited,
    engines: HashMap<ResolvedPath, Engine>,
    seen: Recent,
    counts: CallCounts,
    reasons: Tally<(Verdict, String)>,
    needs: Tally<Need>,
}

/// How the calls were judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct CallCounts {
    /// Calls that would run without a prompt.
    pub allowed: u64,
    /// Calls that would need a prompt, because no grant covers them or a rule says to ask.
    pub asked: u64,
    /// Calls that would be denied.
    pub denied: u64,
    /// Calls whose folder no longer exists, and that were judged in the replay's folder instead. They are also counted
    /// above.
    pub moved: u64,
    /// The lines that could not be understood.
    pub broken_lines: u64,
}

/// What a replay found.
#[derive(Clone, Debug)]
#[must_use]
pub struct ReplayReport {
    /// How the calls were judged.
    pub counts: CallCounts,
    /// The commonest reasons for not allowing a call, each with its verdict and its number of calls.
    pub reasons: Vec<(Verdict, String, u64)>,
    /// The grants that would have saved the most prompts.
    pub savings: Vec<SuggestedGrants>,
}

impl CallCounts {
    /// How many calls were judged.
    pub fn calls(&self) -> u64 {
        self.allowed + self.asked + self.denied
    }
}

impl Replay {
    /// A replay under the settings at `locations`. A call with no folder, or one that has gone, is judged in `here`.
    pub fn new(locations: Locations, here: ResolvedPath, inherited: Inherited) -> Self {
        Self {
            locations,
            here,
            inherited,
            engines: HashMap::new(),
            seen: Recent::new(MOST_IDS),
            counts: CallCounts::default(),
            reasons: Tally::new(MOST_REASONS),
            needs: Tally::new(MOST_NEEDS),
        }
    }

    /// Judges the calls of one transcript, which may be compressed with Zstandard. A call that was seen before, as in
    /// a resumed session, is passed over.
    ///
    /// # Errors
    /// If it cannot be read to its end. The calls up to there still count.
    pub fn read(&mut self, transcript: impl Read) -> io::Result<()> {
        let (mut start, mut cwd) = (None::<PathBuf>, None);
        lines::for_each(transcript, |line| {
            let Some(Ok(record)) = line.map(Record::read) else {
                self.counts.broken_lines += 1;
                return;
            };
            cwd = record.cwd.or(cwd.take());
            start = start.take().or_else(|| cwd.clone());
            for (id, intent) in record.calls {
                if intent.is_known() && id.is_none_or(|id| self.seen.insert(&id)) {
                    self.judge(intent, start.as_deref(), cwd.as_deref());
                }
            }
        })
    }

    /// The findings, with at most `most` reasons and as many savings.
    pub fn report(self, most: usize) -> ReplayReport {
        let reasons = self.reasons.into_counts().into_iter().map(|((verdict, why), calls)| (verdict, why, calls));
        let mut reasons: Vec<_> = reasons.collect();
        reasons.sort_by_cached_key(|(verdict, why, calls)| (Reverse(*calls), why.clone(), *verdict));
        reasons.truncate(most);
        ReplayReport { counts: self.counts, reasons, savings: savings::choose(self.needs.into_counts(), most) }
    }

    fn judge(&mut self, intent: Intent, start: Option<&Path>, cwd: Option<&Path>) {
        let wanted = cwd.unwrap_or(Path::new(".")).join(intent.folder.unwrap_or_default());
        let found = self.here.resolve_folder(wanted).ok();
        self.counts.moved += u64::from(found.is_none());
        let start = start.filter(|_| found.is_some()).and_then(|start| self.here.resolve_folder(start).ok());
        let cwd = found.unwrap_or_else(|| self.here.clone());
        let engine = self.engine(start.unwrap_or_else(|| cwd.clone()));

        let requests = intent.actions.into_iter().map(|action| Request::from(action).in_folder(cwd.as_path()));
        let judged: Vec<_> = requests.map(|request| (engine.judge(&request, &Run::default()), request)).collect();
        let Some((strictest, _)) = judged.iter().max_by_key(|(judgement, _)| judgement.verdict()) else { return };
        let verdict = strictest.verdict();
        if verdict == Verdict::NotCovered
            && let Some(need) = savings::need(engine, &judged)
        {
            self.needs.add(need);
        }
        match verdict {
            Verdict::Allow => self.counts.allowed += 1,
            Verdict::NotCovered | Verdict::Guarded | Verdict::Ask => self.counts.asked += 1,
            Verdict::Deny => self.counts.denied += 1,
        }
        if let Some(finding) = strictest.deciding().filter(|_| verdict != Verdict::Allow) {
            self.reasons.add((verdict, reasons::kind_of(strictest, finding)));
        }
    }

    fn engine(&mut self, start: ResolvedPath) -> &Engine {
        if self.engines.len() >= MOST_ENGINES && !self.engines.contains_key(&start) {
            self.engines.clear();
        }
        self.engines.entry(start).or_insert_with_key(|start| {
            let project = Project::discover(start, self.locations.home());
            let settings = Settings::load(&self.locations, project.as_ref());
            Engine::new(settings, project, start.as_path(), self.inherited.clone())
        })
    }
}
