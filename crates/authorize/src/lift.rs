//! How a person can lift a stop for good.

use std::path::Path;

use grants::{Layer, Rule};
use pathscope::{PathCategory, ProtectedHit, abbreviate_home};

use crate::{Engine, Judgement, Reason, Visible};

impl Engine {
    /// The change of settings that lifts the stop in `judgement`, as an order: "add `env-files` to …". There is none
    /// if the request is not stopped, or if no setting would help.
    ///
    /// A [guarded](crate::Verdict::Guarded) request can also be [granted](Self::suggest).
    pub fn how_to_lift(&self, judgement: &Judgement) -> Option<String> {
        let way = match &judgement.deciding()?.reason {
            Reason::Guarded(harm) => format!("add `{}` to `unguarded` in the global settings", harm.kind),
            Reason::Protected(hit) => how_to_unprotect(hit)?,
            Reason::Restricted(rule) | Reason::MaybeRestricted(rule) => self.how_to_remove(rule)?,
            // The advice in the denial is the better way on.
            _ => return None,
        };
        Some(Visible(way).to_string())
    }

    fn how_to_remove(&self, rule: &Rule) -> Option<String> {
        let file: &Path = rule.source.file.as_ref()?;
        Some(if rule.source.layer == Layer::Saved {
            "remove the rule with `hallpass revoke`".to_owned()
        } else {
            format!("remove the rule from {}", abbreviate_home(file, self.home()))
        })
    }
}

fn how_to_unprotect(hit: &ProtectedHit) -> Option<String> {
    match hit.entry.category() {
        PathCategory::Floor => None,
        PathCategory::Blocked => Some(format!("remove `{}` from `blocked_paths`", hit.entry.pattern())),
        _ => Some("add the path to `unprotected_paths` in the global settings".to_owned()),
    }
}
