//! One rule, and where it came from.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use jiff::Timestamp;
use pathscope::ResolvedPath;
use serde::{Deserialize, Serialize, de};
use subjects::{Subject, SubjectError, Tool, WebHost};

use crate::{Item, Scope, lenient};

/// A rule that allows, asks about or denies the requests that it matches. It serialises as an [`Item`] that names its
/// scope.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "Item"))]
#[serde(into = "Item")]
pub struct Rule {
    /// What it does to a request that it matches.
    pub effect: RuleAction,
    /// What it is about.
    pub subject: Subject,
    /// For a web tool, the host that it is about. With none it is about every host.
    pub host: Option<WebHost>,
    /// Where it holds.
    pub scope: Scope,
    /// The reason that its writer gave.
    pub reason: Option<String>,
    /// The first instant at which it no longer holds.
    pub expires: Option<Timestamp>,
    /// Where it was written. This has no bearing on what it matches.
    pub source: RuleSource,
}

/// What a rule does. The values are ordered `Allow < Ask < Deny`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum RuleAction {
    /// The request runs unasked.
    Allow,
    /// A person must agree each time.
    Ask,
    /// The request is refused.
    Deny,
}

/// Where a rule was written.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RuleSource {
    /// Its layer.
    pub layer: Layer,
    /// Its file, if it has one.
    pub file: Option<Arc<Path>>,
    /// Its place in that file.
    pub entry: Option<ListPosition>,
}

/// Who wrote a rule, and how long it lasts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// The user's settings for all projects.
    Global,
    /// The project's shared settings.
    Project,
    /// What Hallpass saved for the user, for one project or for all.
    Saved,
    /// Held in memory until the host ends.
    Session,
    /// Sent along with one request.
    Request,
}

/// A place in one of a file's lists, shown as `deny[0]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ListPosition {
    /// The list's key.
    pub list: &'static str,
    /// The position in it, counted from 0.
    pub index: usize,
}

impl Rule {
    /// A session's rule, with no reason and no expiry.
    pub fn new(effect: RuleAction, subject: Subject, scope: Scope) -> Self {
        Self { effect, subject, host: None, scope, reason: None, expires: None, source: Layer::Session.into() }
    }

    /// Whether it has not expired by `now`.
    pub fn holds_at(&self, now: Timestamp) -> bool {
        self.expires.is_none_or(|end| now < end)
    }

    /// The fields that make two rules duplicates if they are equal. Reason, expiry and source are not among them.
    pub fn identity(&self) -> (RuleAction, &Subject, Option<&WebHost>, &Scope) {
        (self.effect, &self.subject, self.host.as_ref(), &self.scope)
    }

    /// Whether its scope is what a file tool works on, and not the folder that a request runs in.
    pub fn is_about_files(&self) -> bool {
        matches!(self.subject, Subject::Tool(Tool::File(_) | Tool::Capability(_)))
    }

    /// If it is a preset, a line that says what that allows.
    pub fn preset_note(&self) -> Option<String> {
        let Subject::Preset(preset) = self.subject else { return None };
        Some(format!("`{preset}`: {}", preset.summary()))
    }

    /// The rule to keep in memory when this one could not be saved. A global allow rule is narrowed to `folder`.
    pub fn degraded(self, folder: &ResolvedPath) -> Self {
        let shrinks = self.effect == RuleAction::Allow && self.scope == Scope::Global;
        Self { scope: if shrinks { folder.clone().into() } else { self.scope }, source: Layer::Session.into(), ..self }
    }

    /// Whether it is a restriction that holds wherever a run goes.
    pub(crate) fn binds_whole_run(&self) -> bool {
        self.effect != RuleAction::Allow && !matches!(self.scope, Scope::Folder(_))
    }
}

impl RuleAction {
    /// Checks that a rule may do this to `subject`.
    ///
    /// # Errors
    /// If it allows a chain that may only be restricted, or restricts a preset.
    pub fn check(self, subject: &Subject) -> Result<(), SubjectError> {
        match (self, subject) {
            (Self::Allow, Subject::Compound(compound)) => compound.check_as_grant(),
            (Self::Ask | Self::Deny, Subject::Preset(preset)) => Err(SubjectError::RestrictedPreset(*preset)),
            _ => Ok(()),
        }
    }
}

impl From<Layer> for RuleSource {
    fn from(layer: Layer) -> Self {
        Self { layer, file: None, entry: None }
    }
}

impl FromStr for RuleAction {
    type Err = de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        lenient::variant(name)
    }
}

impl fmt::Display for RuleAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for ListPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.list, self.index)
    }
}

impl fmt::Display for RuleSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => file.display().fmt(f)?,
            None => self.layer.fmt(f)?,
        }
        self.entry.iter().try_for_each(|entry| write!(f, ", {entry}"))
    }
}
