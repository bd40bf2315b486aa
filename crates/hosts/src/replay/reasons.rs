//! Sorting the reasons for not allowing a call into kinds.

use authorize::{Action, Finding, Judgement, Reason, Request, Visible};
use effects::{Access, EffectKind};

/// What was stopped and why, unless that might show a secret.
pub(super) fn stop(request: &Request, judgement: &Judgement) -> Option<String> {
    const LONGEST: usize = 200;
    let message = judgement.message();
    let is_secret =
        matches!(&request.action, Action::Shell(text) | Action::WebFetch(text) if subjects::text_holds_secret(text));
    (!is_secret && !subjects::text_holds_secret(&message)).then(|| Visible::shortened(&message, LONGEST))
}

/// A general wording of the reason, such as "writes files". It holds none of the call's own text, so that similar calls
/// can be counted together.
pub(super) fn kind_of(judgement: &Judgement, finding: &Finding) -> String {
    match &finding.reason {
        Reason::Protected(hit) => return format!("touches the protected {}", hit.entry.pattern()),
        Reason::Brushes { hit, .. } => return format!("would take in the protected {}", hit.entry.pattern()),
        Reason::Unparsed(_) => return "does not parse".to_owned(),
        Reason::Malformed(_) | Reason::Unjudgeable(_) => return "is not understood".to_owned(),
        Reason::NotCovered(_) => {}
        reason => return judgement.why(reason),
    }
    let Some(effect) = judgement.effect_of(finding) else { return "has no grant".to_owned() };
    match &effect.kind {
        EffectKind::Path(touch) if touch.access == Access::Mention => "runs what Hallpass cannot see into",
        EffectKind::Path(touch) if touch.target.path().is_none() => "has a path that is not known until it runs",
        EffectKind::Path(touch) if matches!(touch.access, Access::Delete | Access::Move) => "deletes or moves files",
        EffectKind::Path(touch) if touch.access.changes() => "writes files",
        EffectKind::Path(_) => "reads outside the project",
        EffectKind::Fetch(_) => "uses the network",
        EffectKind::ChangedEnvironment(_) => "changes the environment",
        EffectKind::Environment(_) => "reveals the environment",
        EffectKind::Unknown(programs::UnknownPart::Program, _) => "runs a program that Hallpass does not know",
        EffectKind::Unknown(..) => "has a word that Hallpass does not understand",
        _ => return judgement.describe(effect),
    }
    .to_owned()
}
