//! Detecting a settings file that would silently go unread, because it is misnamed or behind a dangling link.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::SettingsProblem;
use crate::file::{Stamp, dangling};

const STEMS: [&str; 4] = ["settings", "setting", "config", "hallpass"];
/// Backups and examples, such as `settings.yaml.bak`, have other endings and are not reported.
const ENDINGS: [&str; 8] = ["yaml", "yml", "json", "jsonc", "toml", "txt", "rtf", "local"];

/// The result of checking the folders around a file.
#[derive(Debug, Clone, Default)]
pub(crate) struct Surroundings {
    pub(crate) problem: Option<SettingsProblem>,
    /// The nearest folder that exists, with a stamp that changes when a file is added to it or removed.
    witness: Option<(PathBuf, Stamp)>,
}

impl Surroundings {
    /// Looks for a link above `file` that leads nowhere and, if people write the file, for one with nearly its name.
    pub(crate) fn of(file: &Path, is_written_by_hand: bool) -> Self {
        let nearest = file.ancestors().skip(1).find_map(|folder| Some((folder, folder.symlink_metadata().ok()?)));
        let Some((folder, entry)) = nearest else { return Self::default() };
        let found = match if entry.is_symlink() { folder.metadata() } else { Ok(entry) } {
            Ok(found) => found,
            // Linking the data folder to a path under `/dev/null` turns saving off. No rule is lost, so that is no
            // problem.
            Err(error) if error.kind() == ErrorKind::NotADirectory && !is_written_by_hand => return Self::default(),
            Err(_) => return Self { problem: Some(dangling(folder).in_file(&folder.into())), witness: None },
        };
        let stray = match file.parent() {
            _ if !is_written_by_hand => None,
            Some(own) if own == folder && found.is_dir() => misnamed_in(folder, file),
            // An empty `.hallpass` only marks a project's root.
            Some(own) if own == folder => (found.len() > 0).then(|| own.to_owned()),
            Some(own) if own.parent() == Some(folder) => {
                ["yaml", "yml"].into_iter().map(|ending| own.with_added_extension(ending)).find(|path| path.is_file())
            }
            _ => None,
        };
        let problem = stray.map(|stray| {
            let fix = format!("move what it says to {}, and remove it", file.display());
            SettingsProblem::new("settings are not read under this name", fix).in_file(&stray.into())
        });
        let stamp = Stamp::settled(&found).filter(|_| problem.is_none());
        Self { problem, witness: stamp.map(|stamp| (folder.to_owned(), stamp)) }
    }

    /// Whether one system call can show that no name has come or gone.
    pub(crate) fn is_current(&self) -> bool {
        self.witness.as_ref().is_some_and(|(folder, stamp)| stamp.is_of(folder))
    }
}

/// The first file in `folder` that is named nearly as `file` is, and is not that file under another name.
fn misnamed_in(folder: &Path, file: &Path) -> Option<PathBuf> {
    let identity = |path: &Path| path.metadata().ok().map(|found| (found.dev(), found.ino()));
    let names = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name());
    let near = names.filter(|name| Some(&**name) != file.file_name() && is_like_settings(name));
    near.map(|name| folder.join(name)).filter(|path| !path.is_dir() && identity(path) != identity(file)).min()
}

fn is_like_settings(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    let mut parts = name.trim().trim_start_matches('.').split('.');
    parts.next().is_some_and(|stem| STEMS.contains(&stem)) && parts.all(|ending| ENDINGS.contains(&ending))
}
