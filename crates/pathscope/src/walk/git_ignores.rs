//! Where `rg` and `fd` find git's ignore files that lie outside the work tree.

use std::path::{Path, PathBuf};

use crate::path::{ResolvedPath, expand_tilde};
use crate::probe;

/// One such file, which need not exist.
pub(super) struct Outside {
    pub(super) path: PathBuf,
    /// Whether every release finds it, from any working folder. If not, only its `!` lines are relied on.
    pub(super) is_certain: bool,
}

const MAX_FILE: u64 = 1 << 20;

/// The user's git settings, in the order that the programs look through them.
pub(super) fn user_settings(home: &ResolvedPath) -> [PathBuf; 2] {
    [".gitconfig", ".config/git/config"].map(|name| home.as_path().join(name))
}

/// The user's global file. Unlike git, the programs take the first line that sets `excludesFile`, in any section, and
/// follow no include. Releases differ on quotes and blanks, and only newer ones read the system's settings.
pub(super) fn global(home: &ResolvedPath) -> Outside {
    let of_user = user_settings(home).iter().find_map(|file| excludes_file_in(file));
    let is_users = of_user.is_some();
    let Some(value) = of_user.or_else(|| excludes_file_in(Path::new("/etc/gitconfig"))) else {
        return Outside { path: home.as_path().join(".config/git/ignore"), is_certain: true };
    };
    let is_plain = |rest: &str| !rest.contains(|letter: char| letter.is_whitespace() || "\"~".contains(letter));
    let is_certain = is_users && value.strip_prefix("~/").or_else(|| value.strip_prefix('/')).is_some_and(is_plain);
    Outside { path: expand_tilde(Path::new(value.trim_matches('"')), home).into_owned(), is_certain }
}

/// The `info/exclude` that the worktree at `top`, whose `.git` is a file, shares with the others of its repository.
pub(super) fn shared(top: &Path) -> Option<Outside> {
    let first_line = |file: PathBuf| Some(text_of(&file)?.lines().next()?.to_owned());
    let private = PathBuf::from(first_line(top.join(".git"))?.strip_prefix("gitdir: ")?);
    let common = first_line(top.join(&private).join("commondir"))?;
    // The programs take any other path from their working folder.
    let is_certain = private.is_absolute() && common.starts_with(['.', '/']);
    Some(Outside { path: top.join(private).join(common).join("info/exclude"), is_certain })
}

fn excludes_file_in(settings: &Path) -> Option<String> {
    let text = text_of(settings)?;
    let mut lines = text.lines().filter_map(|line| line.split_once('='));
    lines
        .find(|(key, _)| key.trim().eq_ignore_ascii_case("excludesfile"))
        .map(|(_, value)| value.trim_start().to_owned())
}

fn text_of(file: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&probe::read(file, MAX_FILE)?).into_owned())
}
