//! The paths among the arguments of a tool call: those that the host declares, and those that look like one.

mod guess;

use std::borrow::Cow;

use effects::FileOperation;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::guess::Guess;
use crate::ToolCall;

/// What a tool does with one of its arguments. See [`ToolCall::with_path`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum PathUse {
    /// It reads the file.
    Read,
    /// It lists the folder.
    List,
    /// It reads the file, or the files below the folder.
    Search,
    /// It creates the file, or replaces it.
    Write,
    /// It changes a part of the file.
    Edit,
    /// It creates the folder.
    CreateFolder,
    /// It removes the file or folder.
    Delete,
    /// It moves the file or folder to the path in the `MoveTo` argument.
    MoveFrom,
    /// The new path of what is moved.
    MoveTo,
    /// The argument names no file on this machine, even if it looks as though it did.
    NotAPath,
}

/// The paths that a call names.
#[derive(Default)]
pub(crate) struct Paths<'a> {
    /// What the call does to the paths that the host declares.
    pub(crate) declared: Vec<FileOperation>,
    /// Whether a declared argument holds something that cannot be judged as a path.
    pub(crate) is_malformed: bool,
    /// The other texts that may be paths.
    pub(crate) guessed: Vec<Guess<'a>>,
}

/// A value that holds no others, and where it stands.
struct Leaf<'a> {
    /// The nearest member name above it.
    key: &'a str,
    /// `None` for a number or a boolean.
    text: Option<&'a str>,
    declared: Option<PathUse>,
}

impl ToolCall {
    /// Whether any argument is declared as a path, or looks like one. It reads no file.
    pub fn may_name_paths(&self) -> bool {
        let paths = self.named_paths();
        paths.is_malformed || !paths.declared.is_empty() || !paths.guessed.is_empty()
    }

    pub(crate) fn named_paths(&self) -> Paths<'_> {
        let mut leaves = Vec::new();
        self.collect(&self.arguments, "", "", None, &mut leaves);
        let (mut paths, mut sources, mut destinations) = (Paths::default(), Vec::new(), Vec::new());
        let habit = guess::Habit::of(self);
        for Leaf { key, text, declared } in leaves {
            let Some(declared) = declared else {
                paths.guessed.extend(text.and_then(|text| Guess::new(habit, key, text)));
                paths.guessed.extend(text.into_iter().flat_map(|text| Guess::in_array(habit, key, text)));
                continue;
            };
            let operation = match declared {
                PathUse::NotAPath => continue,
                PathUse::Read => FileOperation::Read,
                PathUse::List => FileOperation::List,
                PathUse::Search => |path| FileOperation::Search { path, glob: None },
                PathUse::Write => FileOperation::Create,
                PathUse::Edit => FileOperation::Edit,
                PathUse::CreateFolder => FileOperation::CreateFolder,
                PathUse::Delete => FileOperation::Delete,
                PathUse::MoveFrom | PathUse::MoveTo => {
                    let ends = if declared == PathUse::MoveFrom { &mut sources } else { &mut destinations };
                    ends.push(text.and_then(local_path).map(Cow::into_owned));
                    continue;
                }
            };
            match text.and_then(local_path) {
                Some(path) => paths.declared.push(operation(path.into_owned())),
                None => paths.is_malformed = true,
            }
            // The tool may tidy the path before it opens it, and so reach another file.
            paths.guessed.extend(text.and_then(|text| Guess::if_untidy(declared, text)));
        }
        // Moves come in pairs, unless several things move to one place.
        if let [only] = &destinations[..] {
            destinations = vec![only.clone(); sources.len().max(1)];
        }
        paths.is_malformed |= sources.len() != destinations.len();
        for pair in sources.into_iter().zip(destinations) {
            match pair {
                (Some(from), Some(to)) => paths.declared.push(FileOperation::Move { from, to }),
                _ => paths.is_malformed = true,
            }
        }
        paths
    }

    /// Adds the leaves of `value`, which is the argument with the dotted `name`.
    fn collect<'a>(
        &self,
        value: &'a Value,
        name: &str,
        key: &'a str,
        inherited: Option<PathUse>,
        leaves: &mut Vec<Leaf<'a>>,
    ) {
        let declared = self.paths.get(name).copied().or(inherited);
        match value {
            Value::Null => {}
            Value::Array(items) => items.iter().for_each(|item| self.collect(item, name, key, declared, leaves)),
            Value::Object(members) => {
                for (member, value) in members {
                    // A tool may take a map from paths to their contents.
                    let is_file = member.contains(['/', '.']);
                    if is_file && declared.is_none() {
                        leaves.push(Leaf { key, text: Some(member), declared });
                    }
                    let name = if name.is_empty() { member.clone() } else { format!("{name}.{member}") };
                    self.collect(value, &name, if is_file { "content" } else { member }, declared, leaves);
                }
            }
            _ => leaves.push(Leaf { key, text: value.as_str(), declared }),
        }
    }
}

/// The path that `text` is, or that it names as a `file:` URL. Any other URL names none.
fn local_path(text: &str) -> Option<Cow<'_, str>> {
    let text = text.strip_prefix("view-source:").unwrap_or(text);
    let Some((scheme, rest)) = text.split_once(':') else { return Some(text.into()) };
    if !scheme.eq_ignore_ascii_case("file") {
        let is_scheme = scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte));
        return (!is_scheme || !rest.starts_with("//")).then_some(text.into());
    }
    let rest = rest.split(['?', '#']).next()?;
    let path = match rest.strip_prefix("//") {
        // `file://~/notes` and `file://.env` name no host, and lenient tools read them as paths.
        Some(rest) if rest.starts_with(['~', '.']) => rest,
        Some(rest) => rest.find('/').map_or(rest, |start| &rest[start..]),
        None => rest,
    };
    Some(percent_decode_str(path).decode_utf8_lossy())
}
