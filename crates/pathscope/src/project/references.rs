//! Branches and other references, as files (see `gitrepository-layout(5)`).

use super::WorkTree;
use super::checkout::Storage;
use crate::probe;

/// What is checked out.
pub(super) enum Head {
    /// The commit with this hash.
    Commit(String),
    /// A branch that has no commit yet.
    Unborn,
}

const MAX_REFERENCE: u64 = 4096;
const MAX_PACKED: u64 = 256 << 20;

impl WorkTree {
    /// The branch that is checked out, if `HEAD` names one.
    pub fn branch(&self) -> Option<String> {
        let head = self.storage()?.head_text()?;
        head.strip_prefix("ref: refs/heads/").map(str::to_owned)
    }

    /// The default branch of `remote`, if the repository has recorded it.
    pub fn default_branch(&self, remote: &str) -> Option<String> {
        let head = self.storage()?.reference(&format!("refs/remotes/{remote}/HEAD"))?;
        head.strip_prefix(&format!("ref: refs/remotes/{remote}/")).map(str::to_owned)
    }

    /// Whether the repository may hold a tag of this name.
    pub fn has_tag(&self, name: &str) -> bool {
        self.storage().is_none_or(|storage| storage.reference(&format!("refs/tags/{name}")).is_some())
    }

    /// Whether the repository may hold a stash.
    pub fn has_stash(&self) -> bool {
        self.storage().is_none_or(|storage| storage.head_text().is_none() || storage.reference("refs/stash").is_some())
    }
}

impl Storage {
    /// `None` if it cannot be read.
    pub(super) fn head(&self) -> Option<Head> {
        let head = self.head_text()?;
        Some(match head.strip_prefix("ref: ") {
            Some(name) => self.reference(name).map_or(Head::Unborn, Head::Commit),
            None => Head::Commit(head),
        })
    }

    /// A hash, or `ref: ` and the name of a branch.
    fn head_text(&self) -> Option<String> {
        // A repository in the reftable format has a placeholder there.
        read_line(&self.private.as_path().join("HEAD")).filter(|head| head != "ref: refs/heads/.invalid")
    }

    /// What the reference with this full name holds: a hash, or `ref: ` and another name.
    fn reference(&self, name: &str) -> Option<String> {
        read_line(&self.common.as_path().join(name)).or_else(|| {
            let packed = probe::read(&self.common.as_path().join("packed-refs"), MAX_PACKED)?;
            let packed = String::from_utf8_lossy(&packed);
            packed.lines().find_map(|line| Some(line.strip_suffix(name)?.strip_suffix(' ')?.to_owned()))
        })
    }
}

fn read_line(file: &std::path::Path) -> Option<String> {
    Some(String::from_utf8(probe::read(file, MAX_REFERENCE)?).ok()?.trim_end().to_owned())
}
