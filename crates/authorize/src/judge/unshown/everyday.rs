//! Everyday commands that come near a protected file, and neither show nor lose what is in it.

use effects::{Access, Effect, EffectOrigin, PathAccess, Step};
use pathscope::{PathCategory, ProtectedHit};
use programs::spelling::is_listed;

use super::{program, words};
use crate::judge::Judge;

/// The options with which `git log` prints no line of a file, and searches none.
const LOG_OPTIONS: &str = "-- -n -NUM --all --author --date --decorate --diff-filter --follow --format --full-history \
    --graph --name-only --name-status --oneline --reverse --since --stat --until";
/// The modes that leave a file to its owner alone.
const PRIVATE_MODES: &str = "400 0400 600 0600 700 0700 go-rwx og-rwx go= og=";

impl Judge<'_> {
    /// Whether `effect` of the step with this index leaves the file of `hit` unseen and whole.
    pub(super) fn is_everyday_use(&self, index: usize, effect: &Effect, hit: &ProtectedHit) -> bool {
        let (step, Some(touch)) = (&self.steps[index], effect.touch()) else { return false };
        let is_own = effect.origin != EffectOrigin::Shell;
        match (hit.entry.category(), touch.access) {
            (PathCategory::VersionControl, Access::Write) => hit.path.ends_with(".git/info/exclude"),
            (PathCategory::Credentials, Access::List) if is_own => matches!(program(step), "test" | "[" | "du"),
            (PathCategory::Credentials, Access::List) => globs_only_public_keys(step),
            (PathCategory::EnvFiles | PathCategory::KeyFiles, Access::Read) => tells_no_content(step, effect.origin),
            (PathCategory::EnvFiles, Access::Write) if program(step) == "cp" => {
                is_own && (has_option(step, "-n") || self.is_known_to_be_missing(index, touch))
            }
            (PathCategory::EnvFiles | PathCategory::KeyFiles | PathCategory::Credentials, Access::Write) => {
                is_own && program(step) == "chmod" && is_listed(PRIVATE_MODES, words(step)[1].start())
            }
            _ => false,
        }
    }

    /// Whether the step runs only if a test has just found no file at the path, as after `[ -f .env ] ||`.
    fn is_known_to_be_missing(&self, index: usize, touch: &PathAccess) -> bool {
        let Some(test) = self.steps[..index].last().filter(|it| matches!(program(it), "test" | "[")) else {
            return false;
        };
        let Some(between) = self.whole.text.get(test.span.range().end..self.steps[index].span.start()) else {
            return false;
        };
        let is_negated_outside = self.whole.text[..test.span.start()].trim_end().ends_with('!');
        let texts: Vec<_> = words(test)[1..].iter().map(programs::Arg::start).filter(|text| *text != "]").collect();
        let runs_if_missing = match texts[..] {
            ["-e" | "-f", _] => between.trim() == "||",
            ["!", "-e" | "-f", _] => matches!(between.trim().trim_start_matches(';').trim_start(), "&&" | "then"),
            _ => false,
        };
        let mut tested = test.effects.iter().filter_map(Effect::touch);
        runs_if_missing && !is_negated_outside && tested.any(|it| it.target.path() == touch.target.path())
    }
}

/// Whether the step only counts what is in the file that comes from `origin`, finds something in it, or lists its commits.
fn tells_no_content(step: &Step, origin: EffectOrigin) -> bool {
    let Some(meaning) = step.invocation.as_ref().map(subjects::Invocation::meaning) else { return false };
    let has_only = |list| meaning.options.iter().all(|given| !given.is_guess && is_listed(list, given.name));
    let is_operand = meaning.operands.iter().any(|operand| origin == EffectOrigin::Word(operand.word));
    match meaning.path[..] {
        ["wc"] => has_only("-c -l -m -w"),
        ["grep"] => {
            is_operand
                && (has_option(step, "-q") || has_option(step, "-c"))
                && has_only("-c -E -e -F -i -q -s -v -w -x")
        }
        ["git", "log"] => is_operand && has_only(LOG_OPTIONS),
        _ => false,
    }
}

fn has_option(step: &Step, name: &str) -> bool {
    step.invocation.as_ref().is_some_and(|it| it.meaning().options.iter().any(|given| given.name == name))
}

/// Whether each glob in the step is like `~/.ssh/*.pub`.
fn globs_only_public_keys(step: &Step) -> bool {
    step.unexpanded.as_deref().is_some_and(|written| {
        let mut globs = written.words().iter().map(programs::Arg::start).filter(|word| word.contains(['*', '?', '[']));
        globs.all(|glob| glob.ends_with("*.pub"))
    })
}
