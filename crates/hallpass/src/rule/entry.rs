//! A rule that is given as a JSON object, as `suggest` lists them.

use anyhow::{Context, ensure};
use grants::{Anchors, CheckedRestriction, Item, Layer, Rule, RuleAction, Scope};

use crate::here::Here;

/// Whether `text` is meant as an object and not as a command. A shell group has a command after its `{`, not a key.
pub(super) fn is_entry(text: &str) -> bool {
    let Some(inside) = text.trim_start().trim_start_matches(['[', ' ', '\n']).strip_prefix('{') else { return false };
    let is_in_key = |letter: char| letter.is_ascii_alphabetic() || matches!(letter, '_' | '"' | '\'');
    let after_key = inside.trim_start().trim_start_matches(is_in_key);
    after_key.starts_with([':', '}']) || serde_json::from_str::<serde_json::Value>(text).is_ok()
}

/// The rule that the entry stands for. Unless it names a scope, it holds in this project, or everywhere if `is_global`.
pub(super) fn rule(text: &str, effect: RuleAction, is_global: bool, here: &Here) -> anyhow::Result<Rule> {
    let item = match effect {
        RuleAction::Allow => serde_json::from_str::<Item>(text),
        _ => serde_json::from_str(text).map(|CheckedRestriction(item)| item),
    };
    let item = item.context(r#"that is not one entry in JSON, such as {"subject":"make :*","path_scope":"docs"}"#)?;
    let root = here.project.as_ref().map(pathscope::Project::main_root);
    let anchors = if is_global { Anchors::global(here.home(), root) } else { here.settings.anchors() };
    let rule = item.into_rule(effect, &anchors, Layer::Session.into())?;
    ensure!(rule.effect == effect, "the entry's effect is `{0}`; use `hallpass {0}`", rule.effect);
    ensure!(is_global || rule.scope != Scope::Global, "that entry would hold in all projects; add --global");
    Ok(rule)
}
