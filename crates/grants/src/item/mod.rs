//! One item of a list of rules: a short string, or an entry with keys.

mod fields;
mod path;

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use pathscope::ResolvedPath;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use subjects::{Subject, WebHost};

use self::fields::Fields;
pub use self::fields::parse_expiry;
pub use self::path::WrittenPath;
use crate::lenient::with_fix;
use crate::{Rule, RuleAction, RuleSource, Scope, SettingsProblem, TypingError, slips, yaml};

/// A rule as it is written in settings, in the store or in a request. Its syntax is checked, but `~` and relative paths
/// are not yet resolved.
///
/// It deserialises from a string such as `"npm :*"` or from a map with a `subject`. It serialises as a string unless it
/// has further keys.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "fields::Written"))]
pub struct Item {
    subject: Subject,
    /// Boxed, as most items have none.
    details: Option<Box<Details>>,
}

/// An [`Item`] that a person typed into an `ask` or `deny` list. Deserialising it fails on a [`TypingError`], because a
/// mistyped restriction would match nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CheckedRestriction(pub Item);

/// An item of the `permissions` list. It is checked like a [`CheckedRestriction`] if its `effect` is `ask` or `deny`.
pub(crate) struct Permission(pub(crate) Item);

/// What is needed to turn an [`Item`] into a [`Rule`]: the folders that `~` and relative paths start at, and the scope
/// of an item that names none.
#[derive(Debug, Clone)]
pub struct Anchors<'a> {
    pub(crate) home: &'a ResolvedPath,
    pub(crate) root: Option<&'a ResolvedPath>,
    /// The scope of an item that names none.
    pub(crate) scope: Scope,
}

/// Why an item makes no rule. Each message names the cause, then the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ItemError {
    /// The subject or the host is not understood.
    #[error(transparent)]
    Subject(#[from] subjects::SubjectError),
    /// A path is not understood.
    #[error("the path {path:?} {why}")]
    Path {
        /// The path as it was written.
        path: String,
        /// The cause and the fix.
        why: &'static str,
    },
    /// An expiry is not understood.
    #[error("{0:?} is not a date; write one such as 2030-01-31, or 2030-01-31T18:00:00+01:00")]
    Expiry(String),
    /// The keys of an entry contradict each other.
    #[error("{0}")]
    Contradiction(&'static str),
    /// The item speaks of a project, and there is none.
    #[error("it needs a project, and this folder is in none; start its path with `/` or `~/`")]
    NoProject,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Details {
    host: Option<WebHost>,
    place: Option<Place>,
    effect: Option<RuleAction>,
    reason: Option<String>,
    expires: Option<Timestamp>,
}

/// A scope as it is written.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Place {
    Everywhere,
    Project,
    Path(WrittenPath),
}

impl Item {
    /// The shortest item that turns back into `rule` when it is read from an `allow` list with these `anchors`.
    pub fn from_rule(rule: &Rule, anchors: &Anchors<'_>) -> Self {
        // For an allowance, the project and its root folder are the same place.
        let is_usual = rule.scope == anchors.scope
            || (rule.effect == RuleAction::Allow && rule.scope.path() == anchors.scope.path());
        let place = match &rule.scope {
            _ if is_usual => None,
            Scope::Global => Some(Place::Everywhere),
            Scope::Project(root) if Some(root) == anchors.root => Some(Place::Project),
            scope => scope.path().map(|path| Place::Path(WrittenPath::absolute(path))),
        };
        let effect = Some(rule.effect).filter(|&effect| effect != RuleAction::Allow);
        let (host, reason) = (rule.host.clone(), rule.reason.clone());
        Self::with(rule.subject.clone(), Details { host, place, effect, reason, expires: rule.expires })
    }

    /// The rule that this item stands for in the `allow`, `ask` or `deny` list given by `effect`. If the item names a
    /// stricter effect, that one is used.
    ///
    /// No file is looked at.
    ///
    /// # Errors
    /// If its scope needs a project and `anchors` has none, or its subject [cannot have](RuleAction::check) that effect.
    pub fn into_rule(self, effect: RuleAction, anchors: &Anchors<'_>, source: RuleSource) -> Result<Rule, ItemError> {
        let details = self.details.map(|details| *details).unwrap_or_default();
        let scope = match details.place {
            None => anchors.scope.clone(),
            Some(Place::Everywhere) => Scope::Global,
            Some(Place::Project) => Scope::Project(anchors.root.ok_or(ItemError::NoProject)?.clone()),
            Some(Place::Path(path)) => Scope::Folder(path.anchored(anchors)?.into()),
        };
        let subject = anchors.anchor(self.subject, &scope);
        let Details { host, reason, expires, .. } = details;
        let effect = details.effect.map_or(effect, |own| own.max(effect));
        effect.check(&subject)?;
        Ok(Rule { effect, subject, host, scope, reason, expires, source })
    }

    /// Further items for the other paths that a restriction's writer may have meant. `/secrets` may start at the
    /// project's root, as in a `.gitignore`, and `a, b` may be two paths. Add them beside this item, so that it holds
    /// either way.
    pub fn other_readings(&self, anchors: &Anchors<'_>) -> Vec<Self> {
        let Some(details @ Details { place: Some(Place::Path(path)), .. }) = self.details.as_deref() else {
            return Vec::new();
        };
        let written = path.as_path().to_string_lossy();
        let mut readings = slips::other_readings(&written, anchors);
        let all = readings.iter().map(String::as_str).chain([&*written]);
        let rooted = all.filter(|text| slips::also_starts_at_project(text.as_ref(), anchors));
        readings.extend(rooted.map(|text| format!(".{text}")).collect::<Vec<_>>());
        let at = |path| Self::with(self.subject.clone(), Details { place: Some(Place::Path(path)), ..details.clone() });
        readings.iter().filter_map(|text| text.parse().ok()).map(at).collect()
    }

    /// The value of the item's own `effect` key.
    pub(crate) fn effect(&self) -> Option<RuleAction> {
        self.details.as_ref()?.effect
    }

    /// The item as a row of a YAML list, fit to be put under `permissions:`.
    ///
    /// # Errors
    /// If its path is not UTF-8.
    pub fn to_yaml(&self) -> Result<String, SettingsProblem> {
        yaml::write(&[self])
    }

    /// Whether its own `effect` is `ask` or `deny`, which makes it a restriction whatever list it is in.
    pub(crate) fn is_restriction(&self) -> bool {
        self.effect() > Some(RuleAction::Allow)
    }

    fn with(subject: Subject, details: Details) -> Self {
        Self { subject, details: (details != Details::default()).then(|| Box::new(details)) }
    }
}

impl<'a> Anchors<'a> {
    /// For items that hold in the project with this main root, unless they say otherwise.
    pub fn project(home: &'a ResolvedPath, main_root: &'a ResolvedPath) -> Self {
        Self { home, root: Some(main_root), scope: Scope::Project(main_root.clone()) }
    }

    /// For items that hold everywhere, unless they say otherwise. Relative paths start at `main_root`.
    pub fn global(home: &'a ResolvedPath, main_root: Option<&'a ResolvedPath>) -> Self {
        Self { home, root: main_root, scope: Scope::Global }
    }

    /// Expands `~`, and makes a relative path to a program absolute.
    fn anchor(&self, subject: Subject, scope: &Scope) -> Subject {
        if matches!(&subject, Subject::Command(pattern) if !pattern.needs_anchor()) {
            return subject;
        }
        let folder = scope.path().unwrap_or(self.root.unwrap_or(self.home).as_path());
        match self.home.as_path().to_str().zip(folder.to_str()) {
            Some((home, folder)) => subject.anchored(home, folder),
            None => subject,
        }
    }
}

impl From<Subject> for Item {
    fn from(subject: Subject) -> Self {
        Self { subject, details: None }
    }
}

/// An item that names its scope, so that it means the same in any list. A project is named by its root folder.
impl From<Rule> for Item {
    fn from(Rule { effect, subject, host, scope, reason, expires, .. }: Rule) -> Self {
        let place = scope.path().map_or(Place::Everywhere, |path| Place::Path(WrittenPath::absolute(path)));
        let effect = Some(effect).filter(|&effect| effect != RuleAction::Allow);
        Self::with(subject, Details { host, place: Some(place), effect, reason, expires })
    }
}

impl FromStr for Item {
    type Err = ItemError;

    /// Reads the short form.
    fn from_str(text: &str) -> Result<Self, ItemError> {
        Ok(text.parse::<Subject>()?.into())
    }
}

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.details {
            Some(details) => Fields::of(&self.subject, details).serialize(serializer),
            // As a string, a literal that is one simple command would be read as a pattern.
            None if matches!(self.subject, Subject::Literal(_)) => {
                Fields::of(&self.subject, &Details::default()).serialize(serializer)
            }
            None => serializer.collect_str(&self.subject),
        }
    }
}

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm { typed_under: None })
    }
}

impl<'de> Deserialize<'de> for CheckedRestriction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm { typed_under: Some(RuleAction::Ask) }).map(Self)
    }
}

impl<'de> Deserialize<'de> for Permission {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm { typed_under: Some(RuleAction::Allow) }).map(Self)
    }
}

struct EitherForm {
    /// The list's default effect, if a person typed the list. Its restrictions are then checked for typing errors.
    typed_under: Option<RuleAction>,
}

impl EitherForm {
    fn checks(&self, own: Option<RuleAction>) -> bool {
        self.typed_under.is_some() && self.typed_under.max(own) > Some(RuleAction::Allow)
    }
}

impl<'de> Visitor<'de> for EitherForm {
    type Value = Item;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a command or an entry with a `subject`; put a command in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Item, E> {
        if self.checks(None) {
            TypingError::check_subject(text).map_err(E::custom)?;
        }
        text.parse().map_err(|error| E::custom(with_fix(error)))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Item, A::Error> {
        let fields = Fields::deserialize(MapAccessDeserializer::new(map))?;
        if self.checks(fields.effect) {
            fields.check_for_slips().map_err(de::Error::custom)?;
        }
        fields.checked().map_err(|error| de::Error::custom(with_fix(error)))
    }
}
