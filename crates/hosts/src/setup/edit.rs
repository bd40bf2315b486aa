//! Editing the text of a settings file. Everything but our own hooks stays as the user wrote it.

use std::collections::HashSet;
use std::path::Path;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::HookSettings;
use crate::text::BYTE_ORDER_MARK;

const HOOKS: &str = "hooks";

/// A settings file that is open for editing. An `Err` says what is wrong with it.
pub(super) struct Document {
    has_mark: bool,
    root: CstRootNode,
    top: CstObject,
}

impl Document {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let json = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let has_mark = json.len() < text.len();
        let json = if json.trim().is_empty() { "{}\n" } else { json };
        // The editing library accepts comments and trailing commas, but the agents do not, so check for strict JSON
        // first.
        serde_json::from_str::<IgnoredAny>(json).map_err(|error| format!("it is not valid JSON: {error}"))?;
        let root = CstRootNode::parse(json, &ParseOptions::default()).map_err(|error| error.to_string())?;
        let top = root.object_value().ok_or("it is not a JSON object")?;
        unique_keys(&top)?;
        top.object_value(HOOKS).as_ref().map_or(Ok(()), unique_keys)?;
        Ok(Self { has_mark, root, top })
    }

    pub(super) fn disables_hooks(&self) -> bool {
        self.top.get("disableAllHooks").and_then(|key| key.to_serde_value()) == Some(Value::Bool(true))
    }

    /// Whether the file is empty, apart from a `version` key.
    pub(super) fn is_bare(&self) -> bool {
        self.top.properties().iter().all(|key| key.decoded_name().as_deref() == Some("version"))
    }

    pub(super) fn add(&self, settings: &HookSettings, command: &str) -> Result<(), String> {
        if settings.is_versioned && self.top.get("version").is_none() {
            self.top.insert(0, "version", CstInputValue::Number("1".to_owned()));
        }
        let hooks = self.top.object_value_or_create(HOOKS).ok_or("`hooks` is not an object")?;
        for (event, item) in (settings.entries)(command) {
            let list = hooks.array_value_or_create(event).ok_or_else(|| format!("`hooks.{event}` is not a list"))?;
            // Codex, for one, may tie its trust in a hook to the hook's position. So an entry that is already right
            // stays put.
            let wanted = value_of(item.clone());
            let right = list.elements().into_iter().position(|held| held.to_serde_value() == wanted);
            remove_ours(&list, right);
            if right.is_none() {
                list.append(item);
            }
        }
        Ok(())
    }

    /// Removes our hooks from every event, and the lists that this leaves empty. Returns whether there were any.
    pub(super) fn remove(&self) -> bool {
        let Some(hooks) = self.top.object_value(HOOKS) else { return false };
        let mut found = false;
        for event in hooks.properties() {
            let Some(list) = event.array_value().filter(|list| remove_ours(list, None)) else { continue };
            found = true;
            if list.elements().is_empty() {
                event.remove();
            }
        }
        if let Some(key) = self.top.get(HOOKS).filter(|_| found && hooks.properties().is_empty()) {
            key.remove();
        }
        found
    }

    pub(super) fn text(&self) -> String {
        format!("{}{}", if self.has_mark { BYTE_ORDER_MARK } else { "" }, self.root)
    }
}

/// Refuses a key that appears twice, because parsers disagree on which of the two counts.
fn unique_keys(object: &CstObject) -> Result<(), String> {
    let mut seen = HashSet::new();
    let twice =
        object.properties().into_iter().filter_map(|key| key.decoded_name()).find(|name| !seen.insert(name.clone()));
    twice.map_or(Ok(()), |name| Err(format!("it has the key {name:?} twice")))
}

pub(super) fn value_of(item: CstInputValue) -> Option<Value> {
    let root = CstRootNode::parse("", &ParseOptions::default()).ok()?;
    root.set_value(item);
    root.to_serde_value()
}

/// Removes our hooks from an event's list and from the groups in it, except for the item at index `keep`. Returns
/// whether any was removed.
fn remove_ours(list: &CstArray, keep: Option<usize>) -> bool {
    let mut found = false;
    for (_, item) in list.elements().into_iter().enumerate().filter(|(index, _)| Some(*index) != keep) {
        let group = item.as_object().and_then(|item| item.array_value(HOOKS));
        let held_ours = group.as_ref().map_or_else(|| is_ours(&item), |group| remove_ours(group, None));
        found |= held_ours;
        if held_ours && group.is_none_or(|group| group.elements().is_empty()) {
            item.remove();
        }
    }
    found
}

/// Whether a hook runs `hallpass hook` and nothing else, wherever the program is.
fn is_ours(hook: &CstNode) -> bool {
    hook.to_serde_value().as_ref().and_then(our_words).is_some()
}

/// The program and the arguments of a hook, if it [is ours](is_ours).
pub(super) fn our_words(hook: &Value) -> Option<Vec<String>> {
    let command = hook.get("command").or(hook.get("bash"))?.as_str()?;
    let words = shellwords::tokenize(command).unwrap_or_default();
    let arguments = hook.get("args").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let words: Vec<&str> = words.iter().map(|word| &*word.value).chain(arguments).collect();
    let is_plain = |word: &&str| word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-=.".contains(letter));
    let [program, "hook", rest @ ..] = &words[..] else { return None };
    let is_ours = Path::new(program).ends_with("hallpass") && rest.iter().all(is_plain);
    is_ours.then(|| words.into_iter().map(str::to_owned).collect())
}
