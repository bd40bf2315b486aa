//! The words of a command after expansion.

use std::ops::Range;

use programs::Arg;
use shellwords::Span;
use smallvec::SmallVec;

use crate::{Effect, EffectKind, PathAccess, PathTarget, Sketch};

#[derive(Clone, Default)]
pub(crate) struct Words {
    pub(crate) args: Vec<Arg<'static>>,
    /// The text that each comes from.
    pub(crate) spans: SmallVec<[Span; 8]>,
    /// For each glob, the range of words that it expanded to, and its own text.
    pub(crate) globs: Vec<(Range<usize>, String)>,
    /// The word, if any, that may turn out to be no word at all.
    pub(crate) vanishing: Option<usize>,
    /// The indices of the words that stand for small whole numbers, as `$(seq 3)` does. Only `for` loops use them.
    pub(crate) numbers: Vec<usize>,
    /// What is known of the words that are not known in full, by the text that they come from.
    pub(crate) sketches: Vec<(Span, Sketch)>,
    /// What is known of a here-document or here-string that is not known in full.
    pub(crate) input: Option<Sketch>,
}

impl Words {
    pub(crate) fn push(&mut self, arg: Arg<'static>, span: Span) {
        self.args.push(arg);
        self.spans.push(span);
    }

    pub(crate) fn sketch_at(&self, span: Span) -> Option<&Sketch> {
        let at = self.sketches.binary_search_by_key(&span.start(), |(span, _)| span.start()).ok()?;
        Some(&self.sketches[at].1)
    }

    /// Whether a word or the input holds something that the command has downloaded.
    pub(crate) fn holds_download(&self) -> bool {
        self.sketches.iter().map(|(_, sketch)| sketch).chain(&self.input).any(Sketch::holds_download)
    }

    /// Gives each unknown path among `effects` what is known of the word that names it.
    pub(crate) fn explain_paths(&self, effects: &mut [Effect]) {
        for effect in effects {
            if let EffectKind::Path(PathAccess { target: PathTarget::Unknown(path), .. }) = &mut effect.kind
                && let Some(sketch) = self.sketch_at(effect.span)
            {
                path.sketch = sketch.value();
            }
        }
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        self.part(&self.args, range)
    }

    /// The words in `range`, for a caller that holds the `args` itself.
    pub(crate) fn part(&self, args: &[Arg<'static>], range: Range<usize>) -> Self {
        let inside = self.globs.iter().filter(|(matches, _)| range.start <= matches.start && matches.end <= range.end);
        Self {
            args: args[range.clone()].to_vec(),
            spans: self.spans[range.clone()].into(),
            globs: inside.map(|(at, glob)| (at.start - range.start..at.end - range.start, glob.clone())).collect(),
            vanishing: self.vanishing.filter(|word| range.contains(word)).map(|word| word - range.start),
            numbers: Vec::new(),
            sketches: self.sketches.clone(),
            input: self.input.clone(),
        }
    }

    pub(crate) fn without(&self, word: usize) -> Self {
        let mut words = self.clone();
        words.args.remove(word);
        words.spans.remove(word);
        for (matches, _) in words.globs.iter_mut().filter(|(matches, _)| matches.start > word) {
            *matches = matches.start - 1..matches.end - 1;
        }
        words
    }

    /// The words with each glob in place of its matches.
    pub(crate) fn unexpanded(&self) -> Vec<Arg<'static>> {
        let (mut args, mut next) = (Vec::new(), 0);
        for (matches, glob) in &self.globs {
            args.extend_from_slice(&self.args[next..matches.start]);
            args.push(Arg::exact(glob.clone()));
            next = matches.end;
        }
        args.extend_from_slice(&self.args[next..]);
        args
    }
}
