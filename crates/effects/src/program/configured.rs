//! Project files that choose which code a program runs.

use std::path::Path;

use programs::Isolation;

use super::Draft;
use crate::EffectKind;
use crate::stale::Assumption;

impl Draft<'_, '_, '_> {
    pub(super) fn configured(&mut self, isolation: &'static Isolation) {
        let home = self.walker.context.home;
        let holds_one = |folder: &Path| isolation.files.iter().any(|name| folder.join(name).symlink_metadata().is_ok());
        // What lies in home and above it is the user's own choice.
        let is_configured = self.folder.as_ref().is_none_or(|folder| {
            folder.as_path().ancestors().take_while(|folder| !home.as_path().starts_with(folder)).any(holds_one)
        });
        if is_configured || isolation.files.is_empty() {
            self.add(EffectKind::Configured(isolation), 0);
        } else {
            self.walker.assume(Assumption::Absent(isolation.files));
        }
    }
}
