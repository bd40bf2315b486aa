//! Telling the outline what the walk meets, if one is wanted.

use subjects::Outline;

use super::Walker;

impl Walker<'_> {
    /// Lends `note` the outline, and the script that is being walked.
    pub(super) fn note(&mut self, note: impl FnOnce(&mut Outline, &str)) {
        if let Some(outline) = &mut self.outline {
            note(outline, self.source.text());
        }
    }

    /// The index that the next command will have in the outline.
    pub(super) fn next_command(&self) -> usize {
        self.outline.as_ref().map_or(0, Outline::next_index)
    }
}
