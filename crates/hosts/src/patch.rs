//! The files that an `apply_patch` text would change.

use std::path::Path;

use authorize::FileOperation;

const BEGIN: &str = "*** Begin Patch";

/// What a patch would do.
#[derive(Debug, Default)]
pub(crate) struct Patch {
    pub(crate) operations: Vec<FileOperation>,
    /// Whether it has a header that we do not know, or one that the patch program may read differently than we do.
    pub(crate) is_doubtful: bool,
}

impl Patch {
    /// Treats every line that could be a header as one, because patch programs tolerate stray spaces. Relative paths
    /// are joined to `folder`, which may be empty.
    pub(crate) fn read(text: &str, folder: &str) -> Self {
        let mut patch = Self::default();
        for header in text.lines().filter_map(|line| line.trim().strip_prefix("*** ")) {
            let (kind, written) = header.split_once(':').unwrap_or((header, ""));
            let name = written.trim_start();
            // We cannot tell whether the patch program drops a second space after the colon, or expands a `~`.
            patch.is_doubtful |= written.len() - name.len() > 1 || name.starts_with('~');
            let file = Path::new(folder).join(name).to_string_lossy().into_owned();
            let operation = match (kind, patch.operations.last()) {
                ("Begin Patch" | "End Patch" | "End of File", _) => continue,
                ("Update File", _) => FileOperation::Edit(file),
                ("Delete File", _) => FileOperation::Delete(file),
                ("Move to", Some(FileOperation::Edit(from))) => {
                    // A move writes the new file, following a link if there is one, and then removes the old file.
                    patch.operations.push(FileOperation::Delete(from.clone()));
                    FileOperation::Create(file)
                }
                ("Add File" | "Move to", _) => FileOperation::Create(file),
                _ => {
                    patch.is_doubtful = true;
                    continue;
                }
            };
            patch.operations.push(operation);
        }
        patch
    }

    /// The patch of a shell command of the form `[cd FOLDER &&] apply_patch TEXT`, which Codex applies by itself.
    pub(crate) fn in_command(command: &str) -> Option<Self> {
        let (before, _) = command.split_once(BEGIN)?;
        let (start, _) = before.split_once("apply_patch").or_else(|| before.split_once("applypatch"))?;
        let words = shellwords::tokenize(start.trim_end().trim_end_matches(['&', ';'])).unwrap_or_default();
        let folder = match &words[..] {
            [cd, folder] if cd.value == "cd" => &folder.value,
            _ => "",
        };
        Some(Self::read(&command[before.len()..], folder))
    }
}
