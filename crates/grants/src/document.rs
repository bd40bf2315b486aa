//! A settings file, as it is written.

use pathscope::PathPattern;
use serde::Deserialize;

use crate::lenient::{any_case, list, patterns, permissions, restrictions};
use crate::{GuardKind, Item, ListPosition, RuleAction, SettingsProblem, WrittenPath, yaml};

/// The keys of one settings file. Their syntax is checked, but `~` and relative paths are not yet resolved.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Document {
    /// Rules that allow.
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<Item>>>"))]
    pub allow: Vec<Item>,
    /// Rules that ask.
    #[serde(deserialize_with = "restrictions")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<Item>>>"))]
    pub ask: Vec<Item>,
    /// Rules that deny.
    #[serde(deserialize_with = "restrictions")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<Item>>>"))]
    pub deny: Vec<Item>,
    /// Rules that name their own effect, and allow if they name none.
    #[serde(deserialize_with = "permissions")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<Item>>>"))]
    pub permissions: Vec<Item>,
    /// Paths that may not be listed, read or changed.
    #[serde(deserialize_with = "patterns::<true, _>")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<String>>>"))]
    pub blocked_paths: Vec<PathPattern>,
    /// Paths, and categories of them, that lose their default protection.
    #[serde(deserialize_with = "patterns::<false, _>")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<String>>>"))]
    pub unprotected_paths: Vec<PathPattern>,
    /// The starts of commands that run unasked in `auto-edits` mode.
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<String>>>"))]
    pub declared_commands: Vec<String>,
    /// The commands that count as reads.
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<String>>>"))]
    pub read_only: Vec<String>,
    /// Folders that may be written in `auto-edits` mode.
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<String>>>"))]
    pub writable_folders: Vec<WrittenPath>,
    /// Whether reads outside the project go unasked.
    pub open_read: Option<bool>,
    /// The kinds of harm that are not guarded against.
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Option<GuardKind>>>"))]
    pub unguarded: Vec<GuardKind>,
    /// Whether code that only looks may run confined and unasked. It may unless this is `false`.
    pub confine: Option<bool>,
    /// How much the audit log records.
    #[serde(deserialize_with = "any_case")]
    pub audit: Option<AuditLevel>,
    /// The version of the format.
    #[serde(rename = "version")]
    #[cfg_attr(feature = "schema", schemars(with = "u64", range(min = 1, max = 1)))]
    _version: FormatVersion,
}

/// How much the audit log records.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum AuditLevel {
    /// Nothing.
    Off,
    /// Each decision, without the text of the request.
    #[default]
    Summary,
    /// Each decision with its whole request.
    Full,
}

/// The `version` key. It deserialises only from a version that this release reads, which so far is 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "u64")]
pub(crate) struct FormatVersion;

impl Document {
    /// Reads the bytes of a settings file: at most 16 MiB of YAML.
    ///
    /// # Errors
    /// If any part of it is not understood.
    pub fn from_yaml(bytes: impl AsRef<[u8]>) -> Result<Self, SettingsProblem> {
        let document: Self = yaml::read(bytes.as_ref())?;
        let lists = [
            (RuleAction::Allow, &document.allow),
            (RuleAction::Ask, &document.ask),
            (RuleAction::Deny, &document.deny),
        ];
        for (effect, items) in lists {
            for (index, item) in items.iter().enumerate() {
                if let Some(other) = item.effect().filter(|&other| other != effect) {
                    let cause = format!("{effect}[{index}]: its effect is `{other}`");
                    return Err(SettingsProblem::new(cause, format!("move it to `{other}`, or remove its `effect`")));
                }
            }
        }
        Ok(document)
    }

    /// Takes out every rule, with its position and the effect of the list that it is in.
    pub(crate) fn drain_items(&mut self) -> impl Iterator<Item = (ListPosition, RuleAction, Item)> {
        let lists = [
            ("allow", RuleAction::Allow, &mut self.allow),
            ("ask", RuleAction::Ask, &mut self.ask),
            ("deny", RuleAction::Deny, &mut self.deny),
            ("permissions", RuleAction::Allow, &mut self.permissions),
        ];
        lists.into_iter().flat_map(|(list, effect, items)| {
            items.drain(..).enumerate().map(move |(index, item)| (ListPosition { list, index }, effect, item))
        })
    }
}

impl FormatVersion {
    pub(crate) const NUMBER: u64 = 1;
}

impl TryFrom<u64> for FormatVersion {
    type Error = String;

    fn try_from(number: u64) -> Result<Self, String> {
        match number {
            Self::NUMBER => Ok(Self),
            _ => Err(format!("it has version {number}, and this release reads {}; upgrade Hallpass", Self::NUMBER)),
        }
    }
}
