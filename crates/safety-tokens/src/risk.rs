//! From what is declared about a call to what must happen before it runs.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The methods that HTTP defines as read-only (RFC 9110, section 9.2.1).
const SAFE_METHODS: [&str; 4] = ["GET", "HEAD", "OPTIONS", "TRACE"];

/// What is declared about the risk of a call. A further declaration can raise the requirement, but never lower it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "Declarations", into = "Declarations")]
pub struct Risk {
    reasons: BTreeSet<RiskReason>,
    other_labels: BTreeSet<String>,
}

impl Risk {
    /// A call about which nothing is declared.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds risk labels. Letter case, surrounding space and `-` for `_` make no difference.
    /// One that is not a [`RiskLabel`] requires nothing, but is part of the [class](Self::class).
    pub fn with_labels(mut self, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        for text in labels {
            let name = text.as_ref().trim().to_ascii_lowercase().replace('-', "_");
            if let Some(label) = RiskLabel::ALL.into_iter().find(|label| label.name() == name) {
                self.reasons.insert(RiskReason::Label(label));
            } else if !name.is_empty() {
                self.other_labels.insert(name);
            }
        }
        self
    }

    /// Adds the tool's own flag for being destructive.
    pub fn with_destructive(mut self, destructive: bool) -> Self {
        self.reasons.extend(destructive.then_some(RiskReason::Destructive));
        self
    }

    /// Adds the method of a raw HTTP request, in any letter case; an empty one adds nothing.
    /// Every method but `GET`, `HEAD`, `OPTIONS` and `TRACE` is taken to write.
    pub fn with_method(mut self, method: &str) -> Self {
        let method = method.trim().to_ascii_uppercase();
        if !method.is_empty() && !SAFE_METHODS.contains(&method.as_str()) {
            self.reasons.insert(RiskReason::Method(method));
        }
        self
    }

    /// Adds an MCP tool's annotations. For a tool that has none, pass the default.
    pub fn with_annotations(mut self, annotations: Annotations) -> Self {
        self.reasons.extend(annotations.reason());
        self
    }

    /// The strictest requirement that any declaration brings.
    pub fn requirement(&self) -> Requirement {
        match self.reasons.first() {
            None => Requirement::None,
            Some(reason) if reason.needs_dry_run() => Requirement::DryRunAndConfirmation(reason.clone()),
            Some(reason) => Requirement::Confirmation(reason.clone()),
        }
    }

    /// Names the risk for [`Payload::risk_class`](crate::Payload::risk_class) and for logs, as in
    /// `DELETE+admin`. The order of the declarations makes no difference.
    pub fn class(&self) -> String {
        let others = self.other_labels.iter().map(String::as_str);
        let names: BTreeSet<_> = self.reasons.iter().map(RiskReason::name).chain(others).collect();
        Vec::from_iter(names).join("+")
    }
}

/// A [`Risk`] as it is written: what would be passed to its methods.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct Declarations {
    /// Risk labels, such as `billing`.
    labels: Vec<String>,
    /// The tool's own flag for being destructive.
    destructive: bool,
    /// The methods of the raw HTTP requests that the call makes.
    methods: Vec<String>,
    /// An MCP tool's annotations. For an MCP tool that has none, give an empty object.
    annotations: Option<Annotations>,
}

impl From<Declarations> for Risk {
    fn from(Declarations { labels, destructive, methods, annotations }: Declarations) -> Self {
        let risk = Self::new().with_labels(labels).with_destructive(destructive);
        let risk = methods.iter().fold(risk, |risk, method| risk.with_method(method));
        annotations.into_iter().fold(risk, Self::with_annotations)
    }
}

impl From<Risk> for Declarations {
    fn from(risk: Risk) -> Self {
        let mut written = Self { labels: risk.other_labels.into_iter().collect(), ..Self::default() };
        for reason in risk.reasons {
            match reason {
                RiskReason::Method(method) => written.methods.push(method),
                RiskReason::Destructive => written.destructive = true,
                RiskReason::DestructiveHint => written.annotations = Some(Annotations::default()),
                RiskReason::OpenWorldHint if written.annotations.is_none() => {
                    written.annotations = Some(Annotations { destructive_hint: Some(false), ..Annotations::default() });
                }
                RiskReason::OpenWorldHint | RiskReason::Label(_) => written.labels.push(reason.name().to_owned()),
            }
        }
        written
    }
}

/// What must happen before a call runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Requirement {
    /// The call may run at once.
    None,
    /// The call needs a token, which may be issued without a dry run.
    Confirmation(RiskReason),
    /// The call needs a token that was issued with the preview from a dry run.
    DryRunAndConfirmation(RiskReason),
}

impl Requirement {
    /// Whether the caller must fetch a preview first.
    pub fn needs_dry_run(&self) -> bool {
        matches!(self, Self::DryRunAndConfirmation(_))
    }

    /// Whether the call must carry a token.
    pub fn needs_confirmation(&self) -> bool {
        self.reason().is_some()
    }

    /// The declaration that brought the requirement.
    pub fn reason(&self) -> Option<&RiskReason> {
        match self {
            Self::None => None,
            Self::Confirmation(reason) | Self::DryRunAndConfirmation(reason) => Some(reason),
        }
    }
}

/// Why a call has a requirement, as a clause for the caller to read. Stricter reasons sort first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RiskReason {
    /// An HTTP method that may write, in upper case.
    Method(String),
    /// The tool's destructive flag.
    Destructive,
    /// Annotations that do not rule out destruction.
    DestructiveHint,
    /// A risk label.
    Label(RiskLabel),
    /// Annotations that allow for changes outside the server's own domain.
    OpenWorldHint,
}

impl RiskReason {
    fn needs_dry_run(&self) -> bool {
        match self {
            Self::Method(_) | Self::Destructive | Self::DestructiveHint => true,
            Self::Label(label) => *label == RiskLabel::Destructive,
            Self::OpenWorldHint => false,
        }
    }

    fn name(&self) -> &str {
        match self {
            Self::Method(method) => method,
            Self::Destructive | Self::DestructiveHint => RiskLabel::Destructive.name(),
            Self::Label(label) => label.name(),
            Self::OpenWorldHint => RiskLabel::ExternalSideEffect.name(),
        }
    }
}

impl fmt::Display for RiskReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Method(method) => {
                write!(f, "the HTTP method {} may change data", method.escape_default())
            }
            Self::Destructive => f.write_str("the tool is destructive"),
            Self::DestructiveHint => f.write_str("the tool's annotations allow it to destroy data"),
            Self::Label(label) => write!(f, "the tool is labelled {}", label.name()),
            Self::OpenWorldHint => f.write_str("the tool's annotations allow it to change outside systems"),
        }
    }
}

/// A risk label that brings a requirement. The strictest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RiskLabel {
    /// Destroys data. This label alone requires a dry run as well as confirmation.
    Destructive,
    /// Administers an account or system.
    Admin,
    /// Affects money.
    Billing,
    /// Is seen outside the system, as a sent message is.
    ExternalSideEffect,
    /// Changes who may do what.
    PermissionChange,
}

impl RiskLabel {
    const ALL: [Self; 5] =
        [Self::Destructive, Self::Admin, Self::Billing, Self::ExternalSideEffect, Self::PermissionChange];

    /// The label as it is written, such as `permission_change`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Destructive => "destructive",
            Self::Admin => "admin",
            Self::Billing => "billing",
            Self::ExternalSideEffect => "external_side_effect",
            Self::PermissionChange => "permission_change",
        }
    }
}

impl AsRef<str> for RiskLabel {
    fn as_ref(&self) -> &str {
        self.name()
    }
}

/// The hints of an MCP tool that bear on its risk. It deserialises from the tool's `annotations`.
///
/// Hints are only as honest as the server that gives them. `idempotentHint` plays no part, as the
/// first call does all the harm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Annotations {
    /// The tool changes nothing. Absent means `false`.
    pub read_only_hint: Option<bool>,
    /// The tool may do more than add. Absent means `true`.
    pub destructive_hint: Option<bool>,
    /// The tool may reach outside its own domain. Absent means `true`.
    pub open_world_hint: Option<bool>,
}

impl Annotations {
    fn reason(self) -> Option<RiskReason> {
        if self.read_only_hint.unwrap_or(false) {
            None
        } else if self.destructive_hint.unwrap_or(true) {
            Some(RiskReason::DestructiveHint)
        } else {
            self.open_world_hint.unwrap_or(true).then_some(RiskReason::OpenWorldHint)
        }
    }
}
