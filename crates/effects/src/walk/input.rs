//! The text that a command probably gets on its standard input. It can be a reason for a stop, and never for an approval.

use std::rc::Rc;

use super::Walker;
use crate::guess;
use crate::program::Launch;
use crate::shell::PipeContents;

impl Walker<'_, '_> {
    /// The text that is probably on the standard input of `launch`.
    pub(super) fn likely_input(&self, launch: &Launch) -> Option<Rc<str>> {
        match (&launch.input, &launch.words.input) {
            (PipeContents::Text(text), _) => Some(text.clone()),
            (_, Some(sketch)) => Some(sketch.text().into()),
            (_, None) => self.progress.likely_input.clone(),
        }
    }

    /// Notes the input of `launch`, which a wrapper such as `sudo` or a stage such as `cat` passes on.
    pub(super) fn note_input(&mut self, launch: &Launch) {
        self.progress.likely_input = self.likely_input(launch);
    }

    /// Notes what the stage of a pipeline that has just been walked is likely to print.
    pub(super) fn note_output(&mut self) {
        let last = self.progress.steps.last();
        if !matches!(last.and_then(|step| step.invocation.as_ref()?.program()), Some("cat" | "tee")) {
            self.progress.likely_input = last.and_then(guess::echoed).map(Rc::from);
        }
    }
}
