//! Whether a repository that a command names is the project's own.

use pathscope::GitConfig;
use programs::{Danger, GrantHints, Hazard, Widening};

use super::StepBuilder;

impl StepBuilder<'_, '_, '_> {
    /// Requires a grant to name each repository that the command would change, as in `gh issue create -R other/repo`,
    /// unless it is one of the project's remotes.
    pub(super) fn pin_other_repositories(&self, form: &mut GrantHints) {
        if self.meaning.repositories.is_empty() {
            return;
        }
        let place = self.progress.context.project.zip(self.folder.as_ref());
        let config = place.and_then(|(project, folder)| project.work_tree_at(folder)).map(|tree| tree.config());
        let is_remote = |key: &str| key.strip_prefix("remote.").and_then(|rest| rest.strip_suffix(".url")).is_some();
        let settings = config.iter().flat_map(GitConfig::settings);
        let remotes: Vec<_> = settings.filter(|(key, _)| is_remote(key)).map(|(_, url)| url).collect();
        for named in &self.meaning.repositories {
            if !remotes.iter().any(|url| named.is_at(url)) {
                form.hazards.push(Hazard { word: named.name.word, danger: Danger::Publishes });
                if let Widening::Prefix(count) = &mut form.widening {
                    *count = (*count).max(named.name.word + 1);
                }
            }
        }
    }
}
