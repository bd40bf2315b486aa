//! The command grant for one step.

use effects::{Access, Effect, EffectKind, EffectOrigin, Step};
use grants::{Rule, Scope};
use programs::Widening;
use subjects::{CommandPattern, PatternTail, Subject};

use super::{Suggester, allow};
use crate::Engine;
use crate::judge::{reaches, sources_relative_path};

/// A number of words that means an exact grant: every word is named, and no `:*` follows.
const ALL_WORDS: usize = usize::MAX;

/// A suggested command grant, and which words of the step it names.
pub(super) struct CommandGrant {
    pub(super) rule: Rule,
    /// The index of the step's first word that `:*` stands for.
    first_free: usize,
}

impl Suggester<'_> {
    /// Suggests a grant for the step with this index. A runner and the command inside it share one grant, as in `uv run
    /// pytest :*`.
    pub(super) fn command_grant(&self, index: usize) -> Option<CommandGrant> {
        let steps = self.judgement.steps();
        let around = std::iter::successors(Some(index), |&inner| Some(steps[inner].outer?.step));
        let first = around.filter(|&outer| outer == index || does_its_own_work(&steps[outer])).last()?;
        let invocation = steps[first].invocation.as_ref()?;
        let folder = steps[first].folder.as_ref()?;
        let mut scope = self.scope_of(folder)?;
        if sources_relative_path(&steps[first]) && scope.path() != Some(&self.engine.rule_path(folder)) {
            scope = self.engine.folder_scope(folder);
        }

        // These all count words of the outermost command, `first`. `offset` is where the current step starts,
        // `own_offset` is where step `index` starts, and `pinned` is how many words the grant has to name.
        let (mut offset, mut own_offset, mut pinned) = (0, 0, 0);
        for (number, step) in steps.iter().enumerate().skip(first) {
            let is_innermost =
                steps.get(number + 1).and_then(|next| next.outer).is_none_or(|outer| outer.step != number);
            offset += step.outer.filter(|_| number > first).map_or(0, |outer| outer.offset);
            own_offset = if number == index { offset } else { own_offset };
            pinned = pinned.max(offset.saturating_add(self.words_to_pin(step, is_innermost, &scope)?));
            // A grant on a runner names the inner command's switches only where they stand.
            let has_inner_switches = number > first && !step.form.standalone.is_empty();
            pinned = if self.is_guarded(number) || has_inner_switches { ALL_WORDS } else { pinned };
            if is_innermost {
                break;
            }
        }

        let (all, form) = (invocation.words(), &steps[first].form);
        let (tail, mut named): (_, Vec<_>) = if pinned > all.len() {
            (PatternTail::Exact, (0..all.len()).collect())
        } else {
            (PatternTail::Any, form.standalone.moved_up(pinned).collect())
        };
        named.retain(|word| !form.seen_through.contains(word));
        let mut words: Vec<_> = named.into_iter().map(|word| all[word].clone()).collect();
        if let Some(twin) = self.engine.twin_program(&words[0]) {
            words[0] = twin;
        }
        let is_document = words.iter().any(|word| word.start().contains('\n'));
        if is_document || subjects::holds_secret(invocation.environment(), &words) {
            return None;
        }
        let mut pattern = CommandPattern::new(invocation.environment().clone(), words, tail).ok()?;
        if let Some(word) = form.numbered.filter(|_| form.seen_through.is_empty()) {
            pattern = pattern.with_any_numbers_in(word);
        }
        Some(CommandGrant { rule: allow(Subject::Command(pattern), scope), first_free: pinned - own_offset })
    }

    /// How many of the step's words a grant has to spell, unless no grant should be suggested for it.
    fn words_to_pin(&self, step: &Step, is_innermost: bool, scope: &Scope) -> Option<usize> {
        let by_form = match step.form.widening {
            Widening::Never => return None,
            Widening::Prefix(count) => count,
            Widening::Exact if is_innermost || !step.form.hazards.is_empty() => ALL_WORDS,
            Widening::Exact => 0,
        };
        // A plain `mv` is only suggested exactly. A program that does more than move files, such as `git mv`, is
        // widened as far as its description says.
        let moves = |effect: &Effect| effect.touch().is_some_and(|touch| matches!(touch.access, Access::Move));
        let least = if step.effects.iter().any(moves) && !does_its_own_work(step) { ALL_WORDS } else { by_form };
        step.effects.iter().try_fold(least, |most, effect| Some(most.max(self.words_for(effect, step, scope)?)))
    }

    /// How many words a grant has to name because of this one effect. A deletion, for example, needs all of them.
    fn words_for(&self, effect: &Effect, step: &Step, scope: &Scope) -> Option<usize> {
        let EffectOrigin::Word(word) = effect.origin else { return Some(0) };
        let is_outside = |path| !scope.contains(self.engine.rule_path(path));
        Some(match &effect.kind {
            EffectKind::Environment(name) if name.as_deref().is_none_or(subjects::names_secret) => return None,
            EffectKind::Environment(_) => ALL_WORDS,
            EffectKind::Path(touch) => match touch.access {
                Access::Delete => ALL_WORDS,
                _ if !touch.target.path().is_some_and(is_outside) => 0,
                Access::Mention => word + 1,
                _ if self.has_grant_for(step, touch) => 0,
                _ => ALL_WORDS,
            },
            _ => 0,
        })
    }
}

impl CommandGrant {
    pub(super) fn reaches(&self, effect: &Effect, engine: &Engine) -> bool {
        reaches(effect, |word| word < self.first_free, |path| self.rule.scope.contains(engine.rule_path(path)))
    }
}

/// Whether the program does more than touch the paths that it is given.
fn does_its_own_work(step: &Step) -> bool {
    step.effects.iter().any(|effect| effect.origin != EffectOrigin::Shell && effect.touch().is_none())
}
