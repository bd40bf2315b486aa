//! Why something is allowed, asked or denied.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use effects::ExceededLimit;
use grants::{Rule, SettingsProblem};
use pathscope::{ProtectedHit, Protection, ResolvedPath};
use programs::Danger;

use crate::{Advice, Harm, Verdict};

/// Why a request, or a part of it, is allowed, asked or denied. Each reason implies one [verdict](Self::verdict).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// It reads in the project, or changes nothing.
    ReadOnly,
    /// It reads outside the project, and the settings open such reads.
    OpenRead,
    /// The environment that the host applies keeps the program from reading the project's configuration.
    Isolated,
    /// Auto-edits mode allows this change.
    AutoEdit,
    /// The project declares this command, for auto-edits mode.
    DeclaredCommand(Arc<Rule>),
    /// The settings list this command under `read_only`.
    DeclaredRead(Arc<Rule>),
    /// The run declared this change.
    DeclaredScope,
    /// The host's sandbox confines it. It must not run outside that.
    Confined,
    /// It runs behind a [launcher](crate::Engine::with_launcher), and can only read.
    Launched,
    /// This grant covers it.
    Granted(Arc<Rule>),

    /// Nothing covers it.
    NotCovered(CoverageGap),
    /// It would lose something for good, or show a secret.
    Guarded(Box<Harm>),

    /// It touches a protected path.
    Protected(ProtectedHit),
    /// A recursive read, such as `grep -r x .`, would include protected files that it does not name.
    Brushes {
        /// One of them.
        hit: ProtectedHit,
        /// The arguments that would make the command skip all of them.
        advice: Advice,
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
    /// The tool may destroy data, and nothing shows what this call would do.
    Unpreviewed,
    /// The command does not parse, or is too long.
    Unparsed(shellwords::Error),
    /// The command is too large or complex to analyse within the limits.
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
    /// This rule matches the command, but a grant of a command does not cover this effect.
    Beyond(Arc<Rule>),
    /// A recursive access would follow the link at the first path out of the project, to the second path.
    Escape(PathBuf, ResolvedPath),
    /// It writes a file that is run later. That needs a grant of its own: neither a mode nor a grant on a parent folder
    /// allows it.
    NeedsOwnGrant(ProtectedHit),
    /// It uses a protected file without showing it. Only a grant that spells the file's name allows that.
    NeedsSpelling,
    /// Git's history may hold a file that is blocked or denied.
    UnseenHistory,
    /// It is not read-only, and the run is in a plan mode that [the host enforces](crate::Run::host_enforces_mode).
    HostPlanMode,
}

/// What a sandboxed command may not do without a question. A more serious one compares as greater.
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
    /// The verdict that this reason implies.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::ReadOnly
            | Self::OpenRead
            | Self::Isolated
            | Self::AutoEdit
            | Self::DeclaredCommand(_)
            | Self::DeclaredRead(_)
            | Self::DeclaredScope
            | Self::Confined
            | Self::Launched
            | Self::Granted(_) => Verdict::Allow,
            Self::NotCovered(_) => Verdict::NotCovered,
            Self::Guarded(_) => Verdict::Guarded,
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
            | Self::Unpreviewed
            | Self::Unparsed(_)
            | Self::Exhausted(_)
            | Self::Malformed(_)
            | Self::BrokenSettings(_) => Verdict::Ask,
        }
    }

    /// Its name in the audit log, such as `plan_mode`, which stays the same across releases.
    pub fn name(&self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::OpenRead => "open_read",
            Self::Isolated => "isolated",
            Self::AutoEdit => "auto_edit",
            Self::DeclaredCommand(_) => "declared_command",
            Self::DeclaredRead(_) => "declared_read",
            Self::DeclaredScope => "declared_scope",
            Self::Confined => "confined",
            Self::Launched => "launched",
            Self::Granted(_) => "granted",
            Self::NotCovered(_) => "not_covered",
            Self::Guarded(_) => "guarded",
            Self::Protected(_) => "protected",
            Self::Brushes { .. } => "brushes",
            Self::ChangesRules => "changes_rules",
            Self::Restricted(_) => "restricted",
            Self::MaybeRestricted(_) => "maybe_restricted",
            Self::OutsideScope => "outside_scope",
            Self::PlanMode => "plan_mode",
            Self::Exceptional(_) => "exceptional",
            Self::FreshConfirmation => "fresh_confirmation",
            Self::Unpreviewed => "unpreviewed",
            Self::Unparsed(_) => "unparsed",
            Self::Exhausted(_) => "exhausted",
            Self::Malformed(_) => "malformed",
            Self::Unjudgeable(_) => "unjudgeable",
            Self::BrokenSettings(_) => "broken_settings",
        }
    }

    /// The rule that it rests on.
    pub(crate) fn rule(&self) -> Option<&Rule> {
        match self {
            Self::DeclaredCommand(rule)
            | Self::DeclaredRead(rule)
            | Self::Granted(rule)
            | Self::Restricted(rule)
            | Self::MaybeRestricted(rule) => Some(rule),
            _ => None,
        }
    }

    /// A rank for choosing among reasons with the same verdict. The highest is reported.
    pub(crate) fn weight(&self) -> u8 {
        match self {
            Self::ReadOnly | Self::PlanMode | Self::NotCovered(CoverageGap::NoGrant | CoverageGap::NeedsSpelling) => 0,
            Self::Brushes { .. } | Self::OpenRead | Self::Isolated => 1,
            Self::BrokenSettings(_) | Self::Confined | Self::Launched => 3,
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
