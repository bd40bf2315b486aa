//! Remembering which rules were revoked, so that an import does not bring them back.
//!
//! Each leaves an empty file that is named after a hash of the rule. So the saved files keep their format, no lock is
//! needed, and a rule that was revoked because it held a secret does not leave that behind.

use std::fs::{self, File};
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::Settings;
use crate::Rule;

impl Settings {
    /// Whether a [duplicate](Rule::identity) of `rule` was ever [revoked](Self::revoke) from the data folder. This has
    /// no bearing on any decision, and the rule may have been saved again since.
    pub fn was_revoked(&self, rule: &Rule) -> bool {
        self.mark_of(rule).is_some_and(|mark| mark.exists())
    }

    /// A failure is ignored, because the rule is gone all the same, and an import shows each rule before it saves it.
    pub(super) fn mark_revoked(&self, rule: &Rule) {
        let Some(mark) = self.mark_of(rule) else { return };
        _ = mark.parent().map(fs::create_dir);
        _ = File::create_new(mark);
    }

    fn mark_of(&self, rule: &Rule) -> Option<PathBuf> {
        if !self.is_on_disk() || self.storage.is_some() {
            return None;
        }
        let (effect, subject, host, scope) = rule.identity();
        let identity = (effect, subject.to_string(), host.map(ToString::to_string), scope.path());
        let digest = Sha256::digest(serde_json::to_vec(&identity).ok()?);
        Some(self.locations.data_folder().join("revoked").join(hex::encode(&digest[..16])))
    }
}
