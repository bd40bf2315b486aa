//! What comes of a request: a permit, a denial or a question.

use std::collections::BTreeMap;

use grants::KeptRule;
use safety_tokens::Confirmed;
use serde::{Serialize, Serializer};

use crate::{Denial, Extent, Mend, Question, Reason, Run};

/// What [`Engine::decide`](crate::Engine::decide) makes of a request.
#[derive(Debug)]
#[must_use]
pub enum Decision {
    /// Run it, as the permit says.
    Allow(Permit),
    /// Do not run it, and give the agent the denial's [envelope](Denial::envelope).
    Deny(Denial),
    /// Ask a person, and pass the reply to [`Engine::answer`](crate::Engine::answer).
    Ask(Question),
}

/// How a request ends, once nothing is left to ask.
pub type Outcome = Result<Permit, Denial>;

/// Permission to run a request, or each request of a batch, one time. Only an engine can make one.
///
/// ```
/// fn run(permit: authorize::Permit) -> bool {
///     permit.is_confined()
/// }
/// ```
///
/// It cannot be made from nothing, copied, altered, or read from text:
///
/// ```compile_fail,E0599
/// let forged = authorize::Permit::default();
/// ```
/// ```compile_fail,E0599
/// fn twice(permit: authorize::Permit) -> [authorize::Permit; 2] {
///     [permit.clone(), permit]
/// }
/// ```
/// ```compile_fail,E0451
/// fn unconfined(permit: authorize::Permit) -> authorize::Permit {
///     authorize::Permit { is_confined: false, ..permit }
/// }
/// ```
/// ```compile_fail,E0277
/// let forged = authorize::serde_json::from_str::<authorize::Permit>("{}");
/// ```
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(description = "Permission to run one time."))]
#[must_use]
pub struct Permit {
    pub(crate) grounds: Vec<PermitBasis>,
    pub(crate) is_confined: bool,
    pub(crate) environment: BTreeMap<&'static str, Option<&'static str>>,
    /// What must run in place of a request, by the request's index.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) mends: BTreeMap<usize, Mend>,
    pub(crate) kept: Vec<KeptRule>,
    #[serde(skip)]
    pub(crate) confirmed: Vec<Confirmed>,
    #[serde(rename = "child_run", skip_serializing_if = "Option::is_none")]
    pub(crate) delegated: Option<Box<Run>>,
}

/// Why a request may run.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
pub enum PermitBasis {
    /// Nobody had to be asked. This is the main reason why.
    Judged(Reason),
    /// A person allowed the very same request earlier in this turn.
    TurnCache,
    /// A person allowed it once.
    Once,
    /// A person granted it.
    Granted(Extent),
}

impl Permit {
    /// A permit for no request yet.
    pub(crate) fn empty() -> Self {
        Self {
            grounds: Vec::new(),
            is_confined: false,
            environment: BTreeMap::new(),
            mends: BTreeMap::new(),
            kept: Vec::new(),
            confirmed: Vec::new(),
            delegated: None,
        }
    }

    /// Why each request may run, in the order of the requests.
    pub fn grounds(&self) -> &[PermitBasis] {
        &self.grounds
    }

    /// Whether shell commands must run in the [declared sandbox](Run::has_sandbox). A person's approval does not waive
    /// that.
    pub fn is_confined(&self) -> bool {
        self.is_confined
    }

    /// The variables to set, or with `None` to remove, if the run [applies them](Run::applies_environment).
    pub fn environment(&self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        self.environment.iter().map(|(&name, &value)| (name, value))
    }

    /// What must run in place of the request with this index, if the run [applies mends](Run::applies_mends) or
    /// [confines](Run::confine), and it needed that. A single request has the index 0.
    pub fn mend(&self, request: usize) -> Option<&Mend> {
        self.mends.get(&request)
    }

    /// The grants that the answer added. Tell the user of any that could not be saved.
    pub fn kept(&self) -> &[KeptRule] {
        &self.kept
    }

    /// The proof of each confirmation token that was spent.
    pub fn confirmed(&self) -> &[Confirmed] {
        &self.confirmed
    }

    /// If this permits a single [delegation](crate::Action::Delegate), the [`Run`] for the child agent, named `name`.
    pub fn into_child(self, name: impl Into<String>) -> Option<Run> {
        self.delegated.map(|run| Run { child: Some(name.into()), ..*run })
    }
}

impl PermitBasis {
    /// Its name in the audit log, which stays the same across releases.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Judged(reason) => reason.name(),
            Self::TurnCache => "turn_cache",
            Self::Once => "once",
            Self::Granted(Extent::Session) => "session_grant",
            Self::Granted(Extent::Folder) => "folder_grant",
            Self::Granted(Extent::Project) => "project_grant",
            Self::Granted(Extent::Global) => "global_grant",
        }
    }
}

/// It is written as its [name](Self::name).
impl Serialize for PermitBasis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl From<Outcome> for Decision {
    fn from(outcome: Outcome) -> Self {
        outcome.map_or_else(Self::Deny, Self::Allow)
    }
}
