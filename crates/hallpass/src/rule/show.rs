//! Rules as text.

use grants::{Rule, RuleAction, Scope, Timestamp};
use programs::ProgramClass;
use subjects::Subject;

use crate::here::Here;

/// What the rule is about, with its host.
pub(crate) fn subject(rule: &Rule) -> String {
    rule.host.as_ref().map_or_else(|| rule.subject.to_string(), |host| format!("{} {host}", rule.subject))
}

pub(crate) fn scope(rule: &Rule, here: &Here) -> String {
    match &rule.scope {
        Scope::Folder(path) => here.abbreviate(path),
        other => other.to_string(),
    }
}

/// The whole rule on one line: "deny `npm :*` (this project)".
pub(crate) fn line(rule: &Rule, here: &Here) -> String {
    let until = rule.expires.map(|end| format!(", until {}", time(end))).unwrap_or_default();
    format!("{} `{}` ({}{until})", rule.effect, subject(rule), scope(rule, here))
}

/// The rule's [`line()`], followed by its [`danger`] if it is an allow rule that has one.
pub(crate) fn line_with_danger(rule: &Rule, here: &Here) -> String {
    let danger = danger(rule, here);
    line(rule, here) + &danger.map(|danger| format!(", which {danger}")).unwrap_or_default()
}

pub(crate) fn time(instant: Timestamp) -> String {
    instant.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

/// Why the rule allows more than a user may think, if it does.
pub(crate) fn danger(rule: &Rule, here: &Here) -> Option<&'static str> {
    match &rule.subject {
        _ if rule.effect != RuleAction::Allow => None,
        Subject::Command(pattern) => match pattern.class_to_confirm()? {
            ProgramClass::Destructive => Some("covers uses that destroy files or history"),
            ProgramClass::Interpreter => Some("lets the agent run any code"),
            ProgramClass::Ordinary => None,
        },
        _ if rule.is_about_files() && rule.scope.contains(here.home()) => Some("covers your whole home"),
        _ => None,
    }
}
