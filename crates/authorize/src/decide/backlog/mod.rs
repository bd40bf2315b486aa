//! The calls that were lately not allowed, kept so that a person can answer them afterwards.

mod approval;
mod attempt;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use grants::{AuditLevel, Item, Layer, Rule, RuleAction, Timestamp};
use serde::{Deserialize, Serialize};

pub use self::attempt::Attempt;
use crate::{Engine, JsonLines, Request, Run, Verdict};

/// The size in bytes at which the file is full. One older file is kept, as for the audit log.
const FILE_LIMIT: u64 = 512 << 10;
/// An older call is no longer listed, and is gone from the disk at twice this age.
const MAX_AGE: Duration = Duration::from_hours(7 * 24);

/// What was lately not allowed in one project, in any of its worktrees.
///
/// All projects share one file of bounded size in the data folder, which only its owner can read and no agent may touch.
#[derive(Debug)]
pub struct Backlog<'e> {
    engine: &'e Engine,
    folder: PathBuf,
}

/// One row of a [`Backlog`]: a call, or several that the same grants would allow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BacklogItem {
    /// Six digits that come from the call itself. Unlike a place in a list, they cannot come to mean another call
    /// while the agent works on.
    pub number: u32,
    /// What kept the call from being allowed.
    pub obstacle: Obstacle,
    /// How often it came.
    pub count: u64,
    /// When it came last.
    pub last: Timestamp,
    /// The latest call. If that might hold a secret, only the names of its programs or its tool.
    pub call: String,
    /// The folder that it started in.
    pub folder: String,
    /// Why it was not allowed.
    pub reason: String,
    /// The grants that would allow it, apart from those that are saved already.
    pub suggested: Vec<Rule>,
    fingerprint: Option<String>,
}

/// What kept a call from being allowed. A stricter one compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// No rule covers it, so the agent went by its own rules.
    NotCovered,
    /// A person had to agree.
    Question,
    /// It must not run, whatever a person answers.
    Denied,
}

/// One line of the file.
#[derive(Serialize, Deserialize)]
struct Entry {
    time: Timestamp,
    project: String,
    /// The hash that entries of one row share.
    key: String,
    /// Whether `key` is the call's fingerprint, so that it can be approved.
    is_fingerprint: bool,
    obstacle: Obstacle,
    call: String,
    folder: String,
    reason: String,
    suggested: Vec<Item>,
    /// A request that was not covered, if it may be kept. It is judged again, to see whether it has been allowed since.
    /// A question is not, as it may come from another worktree's settings and must stay open to approval.
    request: Option<Request>,
}

impl Engine {
    /// The project's backlog. There is none if the settings are in memory or say `audit: off`.
    pub fn backlog(&self) -> Option<Backlog<'_>> {
        let is_kept = self.settings.is_on_disk() && self.settings.global_options().audit != AuditLevel::Off;
        is_kept.then(|| Backlog { engine: self, folder: self.settings.locations().data_folder().join("review") })
    }
}

impl Backlog<'_> {
    /// Adds a call, unless it is allowed. Returns its [number](BacklogItem::number) if a person can approve it.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn add(&self, attempt: &Attempt<'_>) -> io::Result<Option<u32>> {
        let Some(entry) = attempt.entry(self.engine, self.project()) else { return Ok(None) };
        self.file().append_json(&entry)?;
        Ok(entry.is_fingerprint.then(|| number_of(&entry.key)))
    }

    /// The calls of the last seven days that have not been granted since. Questions come first, the latest at the top. Then
    /// come the calls that are not covered and the denied ones, the most frequent at the top.
    ///
    /// # Errors
    /// If the file is there and cannot be read.
    pub fn items(&self) -> io::Result<Vec<BacklogItem>> {
        let (project, oldest) = (self.project(), Timestamp::now() - MAX_AGE);
        let mut rows: HashMap<String, (u64, Entry)> = HashMap::new();
        for entry in self.file().read_json::<Entry>()? {
            let Some(entry) = entry?.filter(|it| it.project == project && it.time >= oldest) else { continue };
            let earlier = rows.get(&entry.key).map_or(0, |(count, _)| *count);
            rows.insert(entry.key.clone(), (earlier + 1, entry));
        }
        let saved: HashSet<_> = lasting_rules(self.engine).map(Rule::identity).collect();
        let is_saved = |rule: &Rule| saved.contains(&rule.identity());
        let mut items: Vec<_> =
            rows.into_values().filter_map(|(count, entry)| self.item(count, entry, is_saved)).collect();
        items.sort_by_key(|item| {
            let is_question = item.obstacle == Obstacle::Question;
            (!is_question, item.obstacle, std::cmp::Reverse((if is_question { 0 } else { item.count }, item.last)))
        });
        Ok(items)
    }

    /// The row whose latest call is `entry`, unless that is allowed by now.
    fn item(&self, count: u64, entry: Entry, is_saved: impl Fn(&Rule) -> bool) -> Option<BacklogItem> {
        let Entry { time: last, key, is_fingerprint, obstacle, call, folder, reason, suggested, request, .. } = entry;
        let settings = &self.engine.settings;
        let rule = |item: Item| item.into_rule(RuleAction::Allow, &settings.anchors(), Layer::Saved.into()).ok();
        let had_suggestion = !suggested.is_empty();
        let suggested: Vec<_> = suggested.into_iter().filter_map(rule).filter(|rule| !is_saved(rule)).collect();
        let is_settled = (had_suggestion && suggested.is_empty())
            || request.is_some_and(|request| self.engine.judge(&request, &Run::default()).verdict() == Verdict::Allow);
        let (number, fingerprint) = (number_of(&key), is_fingerprint.then_some(key));
        (!is_settled).then_some(BacklogItem {
            number,
            obstacle,
            count,
            last,
            call,
            folder,
            reason,
            suggested,
            fingerprint,
        })
    }

    /// Outside a project, the working folder stands in for one.
    fn project(&self) -> String {
        let root = self.engine.project().map(|project| project.main_root().to_string());
        root.unwrap_or_else(|| self.engine.cwd.display().to_string())
    }

    /// The file, cleared of old calls. Their arguments may hold a secret that was not recognised.
    fn file(&self) -> JsonLines {
        let file = JsonLines::new(self.folder.join("calls.jsonl")).with_limit(FILE_LIMIT);
        file.expire(MAX_AGE);
        file
    }
}

impl BacklogItem {
    /// Whether it can be [approved once](Backlog::approve).
    pub fn is_approvable(&self) -> bool {
        self.fingerprint.is_some()
    }
}

fn is_saved(rule: &Rule, engine: &Engine) -> bool {
    lasting_rules(engine).any(|held| held.identity() == rule.identity())
}

fn lasting_rules(engine: &Engine) -> impl Iterator<Item = &Rule> {
    engine.settings.rules().iter().filter(|rule| rule.expires.is_none())
}

fn number_of(key: &str) -> u32 {
    let leading = key.chars().filter_map(|digit| digit.to_digit(16)).take(8).fold(0, |sum, digit| sum << 4 | digit);
    100_000 + leading % 900_000
}
