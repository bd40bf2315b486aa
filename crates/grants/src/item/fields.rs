//! The keys of an entry, and how they have to agree.

use std::path::PathBuf;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use subjects::{ArgumentHash, PatternTail, Subject, Tool};

use super::{Details, Item, ItemError, Place};
use crate::lenient::any_case;
use crate::{RuleAction, TypingError};

/// Reads an expiry: a date, with a time if need be. It is in UTC unless it has an offset.
///
/// # Errors
/// If it is not in the order year, month, day.
pub fn parse_expiry(text: &str) -> Result<Timestamp, ItemError> {
    let iso = text.trim().replace('/', "-");
    let in_utc = |_| Offset::UTC.to_timestamp(iso.parse::<DateTime>()?);
    iso.parse().or_else(in_utc).map_err(|_| ItemError::Expiry(text.to_owned()))
}

/// A rule: a command such as `cargo test :*`, a tool, or an entry with keys.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[serde(untagged, rename = "Item")]
#[expect(dead_code, reason = "it only describes what an item reads")]
pub(super) enum Written {
    Short(String),
    Entry(Fields),
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Fields {
    /// How to read the subject.
    #[serde(default, deserialize_with = "any_case", skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    /// The command or tool. A command that ends in ` :*` covers any further arguments.
    subject: String,
    /// The file or folder where the rule holds, or `*` for everywhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    path_scope: Option<PathBuf>,
    /// For a web tool, its host.
    #[serde(skip_serializing_if = "Option::is_none")]
    host_scope: Option<String>,
    /// Whether the rule holds in a folder, in the project or everywhere.
    #[serde(default, deserialize_with = "any_case", skip_serializing_if = "Option::is_none")]
    grant_kind: Option<GrantKind>,
    /// The SHA-256 of a literal subject.
    #[serde(skip_serializing)]
    argument_hash: Option<String>,
    /// What the rule does.
    #[serde(default, deserialize_with = "any_case", skip_serializing_if = "Option::is_none")]
    pub(super) effect: Option<RuleAction>,
    /// What the agent is told when the rule stops it.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// When the rule ends, such as 2030-01-31.
    #[serde(skip_serializing_if = "Option::is_none")]
    expires: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Kind {
    Direct,
    Literal,
    Tool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum GrantKind {
    Folder,
    Project,
    Global,
}

const EVERYWHERE: &str = "*";

impl Fields {
    pub(super) fn of(subject: &Subject, details: &Details) -> Self {
        let (kind, subject) = match subject {
            Subject::Tool(tool) => (Some(Kind::Tool), tool.to_string()),
            Subject::Literal(literal) => (Some(Kind::Literal), literal.to_string()),
            command => (None, command.to_string()),
        };
        let (path_scope, grant_kind) = match &details.place {
            None => (None, None),
            Some(Place::Everywhere) => (Some(EVERYWHERE.into()), Some(GrantKind::Global)),
            Some(Place::Project) => (None, Some(GrantKind::Project)),
            Some(Place::Path(path)) => (Some(path.as_path().to_owned()), None),
        };
        Self {
            kind,
            subject,
            path_scope,
            host_scope: details.host.as_ref().map(ToString::to_string),
            grant_kind,
            argument_hash: None,
            effect: details.effect,
            reason: details.reason.clone(),
            expires: details.expires.map(|end| end.to_string()),
        }
    }

    pub(super) fn check_for_slips(&self) -> Result<(), TypingError> {
        TypingError::check_subject(&self.subject)?;
        self.path_scope.iter().try_for_each(|path| TypingError::check_path(&path.to_string_lossy()))
    }

    pub(super) fn checked(self) -> Result<Item, ItemError> {
        let subject = self.subject()?;
        if self.host_scope.is_some() && !matches!(subject, Subject::Tool(Tool::WebFetch | Tool::WebSearch)) {
            return contradiction("only `web_fetch` and `web_search` have a `host_scope`; change the subject");
        }
        let details = Details {
            place: self.place()?,
            host: self.host_scope.map(|host| host.parse()).transpose()?,
            effect: self.effect,
            reason: self.reason,
            expires: self.expires.as_deref().map(parse_expiry).transpose()?,
        };
        Ok(Item::with(subject, details))
    }

    fn subject(&self) -> Result<Subject, ItemError> {
        if let Some(hash) = &self.argument_hash {
            if !matches!(self.kind, None | Some(Kind::Literal)) {
                return contradiction("only `kind: literal` has an `argument_hash`; remove it");
            }
            if !ArgumentHash::of(&self.subject).to_string().eq_ignore_ascii_case(hash) {
                return contradiction(
                    "`argument_hash` is not the SHA-256 of `subject`; check the subject, and remove the hash",
                );
            }
        }
        match (self.kind, self.subject.parse()) {
            (Some(_), Ok(Subject::Preset(_))) => contradiction("a preset has no `kind`; remove it"),
            (Some(Kind::Tool), _) => Ok(Subject::Tool(self.subject.trim().parse()?)),
            (Some(_), Ok(Subject::Tool(Tool::Capability(_)))) => {
                contradiction("`read*`, `write` and `write_tree` are tools; write `kind: tool`")
            }
            (Some(Kind::Literal), Ok(Subject::Command(pattern))) if *pattern.tail() == PatternTail::Exact => {
                Ok(Subject::Literal(self.subject.parse()?))
            }
            (Some(Kind::Literal), Err(error)) => Ok(Subject::Literal(self.subject.parse().map_err(|_| error)?)),
            (Some(_), Ok(Subject::Tool(_))) => Ok(Subject::parse_command(&self.subject)?),
            (_, subject) => Ok(subject?),
        }
    }

    fn place(&self) -> Result<Option<Place>, ItemError> {
        let path = self.path_scope.as_ref().map(|path| path.to_string_lossy());
        Ok(Some(match (self.grant_kind, path.as_deref()) {
            (None, None) => return Ok(None),
            (None, Some(EVERYWHERE)) | (Some(GrantKind::Global), None | Some(EVERYWHERE)) => Place::Everywhere,
            (Some(GrantKind::Project), None) => Place::Project,
            (Some(GrantKind::Folder), None | Some(EVERYWHERE)) => {
                return contradiction("`grant_kind: folder` needs a folder as its `path_scope`; name one");
            }
            (None | Some(GrantKind::Folder), Some(path)) => Place::Path(path.parse()?),
            (Some(GrantKind::Global | GrantKind::Project), Some(_)) => {
                return contradiction("`path_scope` contradicts `grant_kind`; remove one of the two");
            }
        }))
    }
}

fn contradiction<T>(message: &'static str) -> Result<T, ItemError> {
    Err(ItemError::Contradiction(message))
}
