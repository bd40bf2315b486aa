//! Whether the order of a glob's matches matters.

use programs::ProgramEffect;

use super::StepBuilder;
use crate::expand::Words;
use crate::{Effect, OpaqueConstruct};

/// The uses of a word, as bits. The lower ones stand for the kinds of access to a path.
const ROOT: u32 = 1 << 16;
const SOURCE: u32 = 1 << 17;
const PROGRAM: u32 = 1 << 18;
const OPERAND: u32 = 1 << 19;
const TRACKED: u32 = 1 << 20;

impl StepBuilder<'_, '_, '_> {
    /// The order of a glob's matches depends on the locale, so all of them must mean the same to the program. In `cp *`
    /// they do not: whichever comes last is overwritten.
    pub(super) fn check_glob_order(&mut self, words: &Words) {
        if words.globs.iter().all(|(matches, _)| matches.len() < 2) {
            return;
        }
        let mut uses = vec![0_u32; self.words.len()];
        for effect in &self.meaning.effects {
            match effect {
                ProgramEffect::Path(access, value) => uses[value.word] |= 1 << *access as u32,
                ProgramEffect::Tracked(name) => uses[name.word] |= TRACKED,
                ProgramEffect::Tree(_, tree) | ProgramEffect::TreeFrom(_, tree) => {
                    tree.roots.iter().for_each(|root| uses[root.word] |= ROOT);
                }
                ProgramEffect::Transfer { from, .. } => uses[from.word] |= SOURCE,
                ProgramEffect::Inner(inner) => uses[inner.words.start] |= PROGRAM,
                _ => {}
            }
        }
        let is_wrapper = uses.iter().any(|used| used & PROGRAM != 0);
        self.meaning.operands.iter().filter(|_| !is_wrapper).for_each(|operand| uses[operand.word] |= OPERAND);
        for (matches, _) in &words.globs {
            if uses[matches.clone()].windows(2).any(|pair| pair[0] != pair[1])
                || (matches.start == 0 && matches.len() > 1)
            {
                self.effects.push(Effect::opaque(OpaqueConstruct::Glob, self.spans[matches.start]));
            }
        }
    }
}
