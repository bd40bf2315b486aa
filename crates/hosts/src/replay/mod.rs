//! Judging the calls in an agent's transcripts as if they were made today. Nothing is run, and nothing is saved.
//!
//! It reads the transcripts of each agent whose format we know, and JSON Lines with a `command` and an optional `cwd`.

mod files;
mod filter;
mod lines;
mod prompts;
mod reasons;
mod record;
mod savings;
mod site;
mod tally;
mod trees;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use authorize::{Inherited, Request, Run, TreeCache, Verdict};
use grants::Locations;
use pathscope::ResolvedPath;

pub use self::files::{transcript_folders, transcripts};
pub use self::filter::CallFilter;
use self::prompts::ModeHistory;
pub(crate) use self::prompts::{AgentMode, Prompt, Prompting};
pub(crate) use self::record::{Record, TranscriptFormat};
pub use self::savings::SuggestedGrants;
use self::savings::{Need, Sample};
use self::site::Site;
use self::tally::{Recent, Tally};
use self::trees::Trees;
use crate::Host;
use crate::hook::Asking;
use crate::tool::Intent;

/// These limits keep memory bounded, however long the history is. The first is chosen so that the ids just fit in a
/// hash table of 2²⁰ slots.
const MOST_IDS: usize = 900_000;
const MOST_NEEDS: usize = 7_000;
const MOST_REASONS: usize = 3_000;
const MOST_SITES: usize = 16;

/// A replay under way.
#[derive(Debug)]
pub struct Replay {
    locations: Locations,
    here: ResolvedPath,
    inherited: Inherited,
    filter: CallFilter,
    sites: HashMap<ResolvedPath, Site>,
    trees: Trees,
    modes: ModeHistory,
    seen: Recent,
    counts: CallCounts,
    reasons: Tally<(Verdict, String)>,
    stops: Tally<(Verdict, String)>,
    needs: Tally<Need, Option<Sample>>,
}

/// How the calls were judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct CallCounts {
    /// Calls that Hallpass allows.
    pub allowed: u64,
    /// Calls that no rule covers, but for which a grant would spare no prompt, because the agent settles them itself.
    pub left_to_agent: u64,
    /// Calls that the user would be asked about, by the agent or by Hallpass.
    pub asked: u64,
    /// Calls that would be denied. In an agent that cannot ask, that includes what Hallpass would ask about.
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
    /// The commonest reasons for a prompt or a denial, each with its verdict and its number of calls.
    pub reasons: Vec<(Verdict, String, u64)>,
    /// The calls that Hallpass would have stopped, the commonest first: the verdict, what was stopped and why, and the
    /// number of calls. A call that holds a secret is not quoted.
    pub stops: Vec<(Verdict, String, u64)>,
    /// The grants that would have saved the most prompts.
    pub savings: Vec<SuggestedGrants>,
}

/// What a transcript has said so far.
#[derive(Default)]
struct Session {
    start: Option<PathBuf>,
    cwd: Option<PathBuf>,
    time: Option<grants::Timestamp>,
    mode: Option<AgentMode>,
}

impl CallCounts {
    /// How many calls were judged.
    pub fn calls(&self) -> u64 {
        self.allowed + self.left_to_agent + self.asked + self.denied
    }
}

impl Replay {
    /// A replay under the settings at `locations`. A call with no folder, or one that has gone, is judged in `here`.
    pub fn new(locations: Locations, here: ResolvedPath, inherited: Inherited) -> Self {
        Self {
            locations,
            here,
            inherited,
            filter: CallFilter::default(),
            sites: HashMap::new(),
            trees: Trees::default(),
            modes: ModeHistory::default(),
            seen: Recent::new(MOST_IDS),
            counts: CallCounts::default(),
            reasons: Tally::new(MOST_REASONS),
            stops: Tally::new(MOST_REASONS),
            needs: Tally::new(MOST_NEEDS),
        }
    }

    /// The same replay, for only the calls that `filter` takes.
    #[must_use]
    pub fn only(self, filter: CallFilter) -> Self {
        Self { filter, ..self }
    }

    /// Judges the calls of one transcript, which may be compressed with Zstandard. A call that was seen before, as in
    /// a resumed session, is passed over.
    ///
    /// # Errors
    /// If it cannot be read to its end. The calls up to there still count.
    pub fn read(&mut self, transcript: impl Read) -> io::Result<()> {
        let mut session = Session::default();
        lines::for_each(transcript, |line| match line.map(Record::read) {
            Some(Ok(record)) => self.take(record, &mut session),
            _ => self.counts.broken_lines += 1,
        })
    }

    /// The findings, with at most `most` reasons, and as many stops and savings.
    pub fn report(mut self, most: usize) -> ReplayReport {
        let needs = std::mem::replace(&mut self.needs, Tally::new(0)).into_entries();
        let savings = savings::choose(needs, most, |sample, rules| {
            let (site, trees) = self.site(&sample.start);
            sample.is_allowed(&site.engine, &trees, rules)
        });
        let (reasons, stops) = (commonest(self.reasons, most), commonest(self.stops, most));
        ReplayReport { counts: self.counts, reasons, stops, savings }
    }

    fn take(&mut self, record: Record, session: &mut Session) {
        session.cwd = record.cwd.or(session.cwd.take());
        session.start = session.start.take().or_else(|| session.cwd.clone());
        session.time = record.time.or(session.time);
        if let Some(mode) = record.mode.filter(|&mode| session.mode.replace(mode) != Some(mode)) {
            record.session.iter().for_each(|id| self.modes.note(id, session.time, mode));
        }
        let inherited = || self.modes.at(record.session.as_deref()?, session.time);
        let mode = session.mode.or_else(inherited).unwrap_or_default();
        for (id, intent) in record.calls {
            let start = session.start.as_deref().or(intent.folder.as_deref().map(Path::new)).unwrap_or(Path::new("."));
            let nearest = || start.ancestors().find_map(|folder| self.here.resolve_folder(folder).ok());
            if intent.is_known()
                && self.filter.takes(record.host, record.time)
                && self.filter.takes_session(nearest)
                && id.is_none_or(|id| self.seen.insert(&id))
            {
                self.judge(intent, record.host, mode, session);
            }
        }
    }

    fn judge(&mut self, intent: Intent, host: Option<Host>, mode: AgentMode, session: &Session) {
        let wanted = session.cwd.as_deref().unwrap_or(Path::new(".")).join(intent.folder.unwrap_or_default());
        let found = self.here.resolve_folder(wanted).ok();
        self.counts.moved += u64::from(found.is_none());
        let start = session.start.as_ref().filter(|_| found.is_some());
        let cwd = found.unwrap_or_else(|| self.here.clone());
        let start = start.and_then(|start| self.here.resolve_folder(start).ok()).unwrap_or_else(|| cwd.clone());

        let gate = host.map(|host| host.agent().protocol.main_gate());
        let mends = gate.is_some_and(|gate| gate.mending.is_some()) && !intent.is_partial && intent.actions.len() == 1;
        let (site, trees) = self.site(&start);
        let run = Run { applies_mends: mends, ..Run::default() };
        let requests = intent.actions.into_iter().map(|action| Request::from(action).in_folder(cwd.as_path()));
        let judged: Vec<_> = requests.map(|it| (site.engine.judge_cached(&it, &run, None, &trees), it)).collect();
        let Some((strictest, request)) = judged.iter().max_by_key(|(judgement, _)| judgement.verdict()) else { return };
        let verdict = strictest.verdict();
        let kind = || strictest.deciding().map(|finding| reasons::kind_of(strictest, finding)).unwrap_or_default();

        if verdict > Verdict::NotCovered {
            let is_denied = verdict == Verdict::Deny || gate.is_some_and(|gate| matches!(gate.asking, Asking::Cannot));
            let told = if is_denied { Verdict::Deny } else { verdict };
            self.stops.add((told, reasons::stop(request, strictest).unwrap_or_else(kind)));
            return self.count(told, kind());
        }
        match site.prompt(host, mode, &trees, request, strictest) {
            Prompt::Forced => self.count(Verdict::Ask, "matches the agent's own ask rule".to_owned()),
            _ if verdict == Verdict::Allow && !intent.is_partial => self.counts.allowed += 1,
            Prompt::None => self.counts.left_to_agent += 1,
            Prompt::Avoidable if intent.is_partial => {
                self.count(Verdict::Ask, "may do more than was judged".to_owned());
            }
            Prompt::Avoidable => {
                if let Some(need) = savings::need(&site.engine, &judged) {
                    self.needs.add(need).get_or_insert_with(|| Sample::new(start, &judged, mends));
                }
                self.count(verdict, kind());
            }
        }
    }

    fn count(&mut self, told: Verdict, why: String) {
        *(if told == Verdict::Deny { &mut self.counts.denied } else { &mut self.counts.asked }) += 1;
        self.reasons.add((told, why));
    }

    fn site(&mut self, start: &ResolvedPath) -> (&mut Site, Rc<TreeCache>) {
        if self.sites.len() >= MOST_SITES && !self.sites.contains_key(start) {
            self.sites.clear();
        }
        let site =
            self.sites.entry(start.clone()).or_insert_with(|| Site::open(start, &self.locations, &self.inherited));
        let trees = self.trees.of(&site.engine);
        (site, trees)
    }
}

fn commonest(tally: Tally<(Verdict, String)>, most: usize) -> Vec<(Verdict, String, u64)> {
    let mut all: Vec<_> = tally.into_entries().map(|((verdict, why), calls, ())| (verdict, why, calls)).collect();
    all.sort_by_cached_key(|(verdict, why, calls)| (Reverse(*calls), why.clone(), *verdict));
    all.truncate(most);
    all
}
