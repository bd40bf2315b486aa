//! `cd` and `pushd`.

use std::path::{Component, Path, PathBuf};

use pathscope::{FileKind, FinalLink, ResolvedPath};
use programs::Arg;

use super::{Outcome, Walker};
use crate::expand::{Expander, Words};
use crate::shell::{Shell, ShellStates, WorkingFolder};
use crate::stale::Assumption;
use crate::{Access, Effect, EffectKind, EffectOrigin, PathAccess, PathTarget};

impl Walker<'_, '_> {
    /// Follows the `cd` that is step number `step`, unless it has a form that shells disagree on.
    pub(super) fn cd(&mut self, step: usize, words: &Words, shell: &Shell) -> Option<Outcome> {
        let is_cd = words.args[0].text() == Some("cd");
        let texts: Vec<_> = words.args[1..].iter().map(Arg::text).collect();
        let home = Expander::new(self.progress, self.jumps, shell).home().map(str::to_owned);
        let text = match *texts {
            [] if is_cd => home.as_deref(),
            [Some("-")] => match shell.previous_place().and_then(|place| place.logical().to_str()) {
                None => return Some(Outcome::either(shell.moved_to(None))),
                previous => previous,
            },
            [Some(text)] | [Some("--"), Some(text)] if text.starts_with(['-', '+']) || text.is_empty() => return None,
            [text] | [Some("--"), text @ Some(_)] => text,
            _ => return None,
        };
        let is_searched = |text: &&str| {
            self.progress.context.inherited.exports("CDPATH")
                && !matches!(text.split('/').next(), Some("" | "." | ".."))
        };
        let destinations = match text.filter(|text| !is_searched(text)) {
            Some(text) => destinations(shell.place(), text),
            None => vec![(PathTarget::unknown(text.unwrap_or("…")), PathBuf::new())],
        };
        let is_certain =
            matches!(&*destinations, [(target, _)] if can_enter(target)) && self.progress.is_unchanged_so_far();
        let (word, span) = (words.args.len() - 1, words.spans[words.spans.len() - 1]);
        let mut succeeded = ShellStates::default();
        for (target, logical) in destinations {
            if let Some(folder) = target.path().filter(|_| is_certain) {
                self.progress.stale_check.assume(step, Assumption::Exists(folder.clone()));
            }
            succeeded.add(shell.moved_to(target.path().map(|real| WorkingFolder::new(real.clone(), &logical))));
            let kind = EffectKind::Path(PathAccess::new(Access::Enter, target));
            self.progress.steps[step].effects.push(Effect { kind, origin: EffectOrigin::Word(word), span });
        }
        let failed = if is_certain { ShellStates::default() } else { shell.clone().into() };
        Some(Outcome { succeeded, failed, ..Outcome::default() })
    }
}

/// Where `cd text` may lead, each with what `$PWD` would then hold.
///
/// The shell first applies `..` to the text of `$PWD`, so `cd link/..` returns to the start. If that folder does not
/// exist, it lets the kernel resolve the path, which gives the parent of the link's target.
fn destinations(from: Option<&WorkingFolder>, text: &str) -> Vec<(PathTarget, PathBuf)> {
    let resolve = |base: Option<&ResolvedPath>, path: &str| {
        PathTarget::resolve(base, path, FinalLink::Follow).unwrap_or_else(|| PathTarget::unknown(path))
    };
    let physical = resolve(from.map(|place| &place.real), text);
    let logical = without_dots(&from.map_or(Path::new("/"), WorkingFolder::logical).join(text));
    let climbs = Path::new(text).components().any(|component| component == Component::ParentDir);
    if !climbs || (from.is_none() && !text.starts_with('/')) {
        return vec![(physical, logical)];
    }
    let lexical = logical.to_str().map_or(PathTarget::unknown(text), |path| resolve(None, path));
    match physical.path() {
        Some(real) if lexical.path() == Some(real) => vec![(physical, logical)],
        real => {
            let real = real.map(|real| real.as_path().to_owned()).unwrap_or_default();
            vec![(lexical, logical), (physical, real)]
        }
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = clean.pop(),
            other => clean.push(other),
        }
    }
    clean
}

/// Whether `cd` would succeed. Looking up `.` inside a folder needs the same permission as entering it.
fn can_enter(target: &PathTarget) -> bool {
    target
        .resolution()
        .is_some_and(|found| found.kind() == FileKind::Folder && found.path().as_path().join(".").exists())
}
