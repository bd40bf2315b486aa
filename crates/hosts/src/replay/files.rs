//! Finding an agent's transcripts.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::Host;

/// The existing folders in which `host` keeps transcripts that we can read, for the user whose home is `home`.
pub fn transcript_folders(host: Host, home: &Path) -> Vec<PathBuf> {
    let (folder, names) = (host.folder(home), host.agent().transcripts.as_ref().map_or(&[][..], |it| it.folders));
    names.iter().map(|name| folder.join(name)).filter(|folder| folder.is_dir()).collect()
}

/// `path` itself if it is no folder, or else each `.jsonl` and `.jsonl.zst` file below it, with its size.
/// Files come before folders, so that a session is read before its subagents, which take their mode from it.
pub fn transcripts(path: &Path) -> impl Iterator<Item = io::Result<(PathBuf, u64)>> {
    let is_transcript = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        let is_named = entry.file_type().is_file() && (name.ends_with(b".jsonl") || name.ends_with(b".jsonl.zst"));
        is_named || (entry.depth() == 0 && !entry.path().is_dir())
    };
    let found = WalkDir::new(path)
        .sort_by_key(|entry| (entry.file_type().is_dir(), entry.file_name().to_owned()))
        .into_iter()
        .filter(move |entry| entry.as_ref().map_or(true, is_transcript));
    found.map(|entry| {
        let path = entry?.into_path();
        path.metadata().map(|file| (path, file.len()))
    })
}
