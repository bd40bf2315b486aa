//! Why something is allowed, asked or denied.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use effects::ExceededLimit;
use grants::{Rule, SettingsProblem};
use pathscope::{ProtectedHit, Protection, ResolvedPath};
use programs::Danger;

use crate::Verdict;

/// A ruling. Each has one [verdict](Self::verdict).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// It reads in the project, or changes nothing.
    ReadOnly,
    /// It reads outside the project, and the settings open such reads.
    OpenRead,
    /// It obeys no project file, given the environment that the host applies.
    Isolated,
    /// Auto-edits mode allows this change.
    AutoEdit,
    /// The project declares this command, for auto-edits mode.
    DeclaredCommand(Arc<Rule>),
    /// The run declared this change.
    DeclaredScope,
    /// The host's sandbox confines it. It must not run outside that.
    Confined,
    /// This grant covers it.
    Granted(Arc<Rule>),

    /// Nothing covers it.
    NotCovered(CoverageGap),

    /// It touches a protected path.
    Protected(ProtectedHit),
    /// A recursive read would take in protected files that it does not name.
    Brushes {
        /// One of them.
        hit: ProtectedHit,
        /// The words that make it pass over all of them.
        advice: String,
    },
    /// It changes Hallpass's own rules.
    ChangesRules,
    /// A deny or ask rule matches it.
    Restricted(Arc<Rule>),
    /// A deny or ask rule might match it.
    MaybeRestricted(Arc<Rule>),
    /// It changes a file that the run did not declare, or hands a child more than the run has.
    OutsideScope,
    /// It is not read-only, and the mode is plan.
    PlanMode,
    /// It needs more than the sandbox gives without asking.
    Exceptional(SandboxException),
    /// A person must agree this very time.
    FreshConfirmation,
    /// The command does not parse, or is too long.
    Unparsed(shellwords::Error),
    /// The analysis ran out of a budget.
    Exhausted(ExceededLimit),
    /// The request cannot be understood, for this reason.
    Malformed(String),
    /// Nothing about the request can be checked, for this reason.
    Unjudgeable(String),
    /// A settings file cannot be used.
    BrokenSettings(Box<SettingsProblem>),
}

/// Why no grant covers an effect.
#[derive(Clone, Debug)]
pub enum CoverageGap {
    /// None matches.
    NoGrant,
    /// This one matches, but its `:*` would have to stand for a dangerous word.
    Dangerous(Arc<Rule>, Danger),
    /// This one matches, but a command grant does not reach so far.
    Beyond(Arc<Rule>),
    /// The link at the first path leads a recursive access out of the project, to the second.
    Escape(PathBuf, ResolvedPath),
    /// It writes something that runs later, which no mode and no grant on a folder above approves.
    NeedsOwnGrant(ProtectedHit),
    /// Git's history may hold a file that is blocked or denied.
    UnseenHistory,
    /// It is not read-only, and the run is in a plan mode that [the host enforces](crate::Run::host_enforces_mode).
    HostPlanMode,
}

/// What a confined command may not do without asking. The stronger is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SandboxException {
    /// Rewriting version-control history.
    HistoryRewrite,
    /// Deleting files.
    FileDeletion,
    /// Using the network.
    NetworkAccess,
}

impl Reason {
    /// What follows from it.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::ReadOnly
            | Self::OpenRead
            | Self::Isolated
            | Self::AutoEdit
            | Self::DeclaredCommand(_)
            | Self::DeclaredScope
            | Self::Confined
            | Self::Granted(_) => Verdict::Allow,
            Self::NotCovered(_) => Verdict::NotCovered,
            Self::Protected(hit) if hit.protection() == Protection::Deny => Verdict::Deny,
            Self::Restricted(rule) if rule.effect == grants::RuleAction::Deny => Verdict::Deny,
            Self::Unparsed(error) if error.kind == shellwords::ErrorKind::TooLong => Verdict::Deny,
            Self::Brushes { .. } | Self::ChangesRules | Self::OutsideScope | Self::PlanMode | Self::Unjudgeable(_) => {
                Verdict::Deny
            }
            Self::Protected(_)
            | Self::Restricted(_)
            | Self::MaybeRestricted(_)
            | Self::Exceptional(_)
            | Self::FreshConfirmation
            | Self::Unparsed(_)
            | Self::Exhausted(_)
            | Self::Malformed(_)
            | Self::BrokenSettings(_) => Verdict::Ask,
        }
    }

    /// Its lasting name in the audit log, such as `plan_mode`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::OpenRead => "open_read",
            Self::Isolated => "isolated",
            Self::AutoEdit => "auto_edit",
            Self::DeclaredCommand(_) => "declared_command",
            Self::DeclaredScope => "declared_scope",
            Self::Confined => "confined",
            Self::Granted(_) => "granted",
            Self::NotCovered(_) => "not_covered",
            Self::Protected(_) => "protected",
            Self::Brushes { .. } => "brushes",
            Self::ChangesRules => "changes_rules",
            Self::Restricted(_) => "restricted",
            Self::MaybeRestricted(_) => "maybe_restricted",
            Self::OutsideScope => "outside_scope",
            Self::PlanMode => "plan_mode",
            Self::Exceptional(_) => "exceptional",
            Self::FreshConfirmation => "fresh_confirmation",
            Self::Unparsed(_) => "unparsed",
            Self::Exhausted(_) => "exhausted",
            Self::Malformed(_) => "malformed",
            Self::Unjudgeable(_) => "unjudgeable",
            Self::BrokenSettings(_) => "broken_settings",
        }
    }

    /// The rule that it rests on.
    pub fn rule(&self) -> Option<&Rule> {
        match self {
            Self::DeclaredCommand(rule)
            | Self::Granted(rule)
            | Self::Restricted(rule)
            | Self::MaybeRestricted(rule) => Some(rule),
            _ => None,
        }
    }

    /// Among reasons with one verdict, the heavier is the one to report.
    pub(crate) fn weight(&self) -> u8 {
        match self {
            Self::ReadOnly | Self::PlanMode | Self::NotCovered(CoverageGap::NoGrant) => 0,
            Self::Brushes { .. } | Self::OpenRead | Self::Isolated => 1,
            Self::BrokenSettings(_) | Self::Confined => 3,
            _ => 2,
        }
    }
}

impl From<ProtectedHit> for Reason {
    fn from(hit: ProtectedHit) -> Self {
        match hit.protection() {
            Protection::OwnGrant => Self::NotCovered(CoverageGap::NeedsOwnGrant(hit)),
            Protection::Ask | Protection::Deny => Self::Protected(hit),
        }
    }
}

impl fmt::Display for SandboxException {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::HistoryRewrite => "rewriting history",
            Self::FileDeletion => "deleting files",
            Self::NetworkAccess => "network access",
        })
    }
}
