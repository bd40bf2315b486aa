//! Choices drawn from bytes, so that proptest and a fuzzer drive the same generators.

/// The bytes that are left. Once they run out, each choice is the first one.
pub(crate) struct Recipe<'a>(pub(crate) &'a [u8]);

impl Recipe<'_> {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0.split_off_first().map_or(0, |&byte| usize::from(byte) % limit)
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.is_empty()
    }
}
