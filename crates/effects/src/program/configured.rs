//! Project files that choose which code a program runs.

use std::path::{Path, PathBuf};

use pathscope::{FinalLink, ResolvedPath};
use programs::{Isolation, ProgramEffect};

use super::StepBuilder;
use super::versions::{VERSION_FILES, holds_shims, is_plain_rust_toolchain};
use crate::EffectKind;
use crate::stale::Assumption;

impl StepBuilder<'_, '_, '_> {
    pub(super) fn configured(&mut self, isolation: &'static Isolation) {
        self.configured_unless(isolation, is_plain_rust_toolchain);
    }

    /// Checks files such as `.tool-versions`, with which a version manager can make any program run project code.
    ///
    /// A manager usually shows as a folder of shims on `PATH`. The shell's start-up files may add one that we do not
    /// see, so version probes and configurable tools are checked whatever `PATH` holds.
    pub(super) fn check_version_files(&mut self) {
        let is_configured = |effect: &ProgramEffect<'_>| matches!(effect, ProgramEffect::Configured(_));
        let is_shim = |folder: &PathBuf| holds_shims(folder) && folder.join(self.words[0].start()).exists();
        if self.meaning.is_probe
            || self.meaning.effects.iter().any(is_configured)
            || self.progress.context.inherited.search_path().iter().any(is_shim)
        {
            for kind in &VERSION_FILES {
                self.configured_unless(&kind.isolation, |file| kind.is_harmless(file));
            }
        }
    }

    fn configured_unless(&mut self, isolation: &'static Isolation, is_harmless: impl Fn(&Path) -> bool) {
        let files = self.project_files(isolation.files).filter(|_| !isolation.files.is_empty());
        let resolve = |file: &PathBuf| ResolvedPath::root().resolve(file, FinalLink::Follow).ok();
        let harmless = |files: Vec<PathBuf>| -> Option<Vec<_>> {
            files.iter().map(|file| resolve(file).filter(|_| is_harmless(file))).collect()
        };
        let Some(files) = files.and_then(harmless) else { return self.add(EffectKind::Configured(isolation), 0) };
        self.progress.assume(Assumption::Absent(isolation.files));
        // A file that is a link can be changed under another name.
        for file in files {
            self.progress.assume(Assumption::SameNames(file.into_path()));
        }
    }

    /// The files with one of these names in the program's folder or above it. `None` if that folder is not known.
    fn project_files(&self, names: &[&str]) -> Option<Vec<PathBuf>> {
        // Files in the home folder and above it are the user's own, not the project's.
        let home = self.progress.context.home.as_path();
        let folders = self.folder.as_ref()?.as_path().ancestors().take_while(|folder| !home.starts_with(folder));
        let paths = folders.flat_map(|folder| names.iter().map(|name| folder.join(name)));
        Some(paths.filter(|path| path.symlink_metadata().is_ok()).collect())
    }
}
