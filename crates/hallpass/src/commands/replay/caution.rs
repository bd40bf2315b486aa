//! What a person should know before picking a grant.
//!
//! A suggestion comes from what an agent tried, which the person may have refused. So even a narrow one can be dangerous.

use grants::Rule;
use pathscope::ResolvedPath;
use programs::{Access, Danger, ProgramEffect};
use subjects::{Capability, CommandPattern, Subject, Tool};

use crate::here::Here;
use crate::rule::show;

/// The danger of a grant for the project at `root`, as the end of a sentence that starts with "it".
pub(super) fn about(rule: &Rule, root: Option<&ResolvedPath>, here: &Here) -> Option<&'static str> {
    let is_in_project = || root.zip(rule.scope.path()).is_some_and(|(root, path)| path.starts_with(root));
    show::danger(rule, here).or_else(|| match &rule.subject {
        Subject::Command(pattern) => danger_of(pattern).map(wording),
        Subject::Tool(tool) if Tool::Capability(Capability::WriteTree).covers(tool) && !is_in_project() => {
            Some("changes files outside the project")
        }
        _ => None,
    })
}

fn danger_of(pattern: &CommandPattern) -> Option<Danger> {
    let meaning = programs::describe(pattern.words());
    let deletes = |effect: &ProgramEffect<'_>| {
        matches!(effect, ProgramEffect::Path(Access::Delete, _) | ProgramEffect::Tree(Access::Delete, _))
    };
    let named = meaning.form.hazards.first().map(|hazard| hazard.danger);
    named.or_else(|| meaning.effects.iter().any(deletes).then_some(Danger::Deletes))
}

fn wording(danger: Danger) -> &'static str {
    match danger {
        Danger::Deletes => "deletes files, data or unsaved work",
        Danger::RewritesHistory => "rewrites history",
        Danger::Publishes => "sends data out, or changes what others depend on",
        Danger::RunsAnything => "runs code that the agent chooses",
        Danger::Escalates => "gains rights, or turns a safeguard off",
        Danger::ChangesSystem => "stops processes, or changes this machine",
        Danger::Obscures => "hides what the command does",
    }
}
