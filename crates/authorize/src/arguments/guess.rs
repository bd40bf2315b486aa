//! Telling a path from prose, and a read from a change, by the names of a tool and of its arguments.
//!
//! A guess may stop a call, and never lets one through.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use effects::{Access, Context};
use pathscope::expand_tilde;

use super::{PathUse, local_path};
use crate::ToolCall;

// What the last word of an argument's name says about its value, in the singular.
const FOLDER_KEYS: [&str; 8] = ["cwd", "dir", "directory", "folder", "repo", "root", "workdir", "workspace"];
const FILE_KEYS: [&str; 5] = ["attachment", "file", "filename", "filepath", "path"];
const PLACE_KEYS: [&str; 10] = ["dest", "destination", "dst", "from", "out", "output", "src", "target", "to", "uri"];
const SEARCH_KEYS: [&str; 7] = ["filter", "glob", "keyword", "pattern", "q", "query", "term"];
const TEXT_KEYS: [&str; 24] = [
    "body",
    "code",
    "comment",
    "content",
    "description",
    "diff",
    "header",
    "label",
    "line",
    "message",
    "note",
    "patch",
    "prompt",
    "question",
    "reason",
    "replace",
    "replacement",
    "str",
    "string",
    "subject",
    "summary",
    "text",
    "thought",
    "title",
];

// What a word in a tool's name says about its work.
const READING: [&str; 10] = ["cat", "describe", "find", "get", "glob", "grep", "ls", "read", "search", "show"];
/// These are also nouns, as in `apply_diff`, so they count only as the first word.
const READING_IF_FIRST: [&str; 5] = ["diff", "info", "list", "tree", "view"];
const WRITING: [&str; 13] = [
    "append", "apply", "copy", "create", "edit", "insert", "patch", "put", "replace", "save", "set", "update", "write",
];
const REMOVING: [&str; 5] = ["delete", "remove", "rm", "trash", "unlink"];
const MOVING: [&str; 3] = ["move", "mv", "rename"];

/// The longest path that a system opens, in bytes.
const MAX_PATH_LEN: usize = 4096;

/// What a tool seems to do with the paths that it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Habit {
    Reads,
    Writes,
    Removes,
    Moves,
    Unknown,
}

/// A text in the arguments that may be a path.
#[derive(PartialEq, Eq)]
pub(crate) struct Guess<'a> {
    path: Cow<'a, str>,
    /// What may be done to it.
    pub(crate) accesses: &'static [Access],
    /// Whether the call's other paths may start there.
    pub(crate) is_folder: bool,
    /// Whether it counts as a path even if nothing on the disk bears that out.
    is_evident: bool,
}

impl Habit {
    pub(super) fn of(call: &ToolCall) -> Self {
        // The server's name says nothing about this tool.
        let words = words(call.name.rsplit("__").next().unwrap_or_default());
        let has = |verbs: &[&str]| words.iter().any(|word| verbs.contains(&word.as_str()));
        let reads = has(&READING) || words.first().is_some_and(|word| READING_IF_FIRST.contains(&word.as_str()));
        match () {
            () if call.is_read_only => Self::Reads,
            () if has(&REMOVING) => Self::Removes,
            () if has(&MOVING) => Self::Moves,
            () if has(&WRITING) => Self::Writes,
            () if reads && !has(&["and", "or", "then"]) => Self::Reads,
            () => Self::Unknown,
        }
    }
}

impl<'a> Guess<'a> {
    /// The guess about `text`, the value of the argument `key`, unless that is plainly no path.
    pub(super) fn new(habit: Habit, key: &str, text: &'a str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('-').and_then(|option| option.split_once('=')).map_or(text, |(_, value)| value);
        if text.is_empty() || text.len() > MAX_PATH_LEN || text.contains('\0') {
            return None;
        }
        let words = words(key);
        let has = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
        let last = words.last().map_or("", |word| word.strip_suffix('s').unwrap_or(word));
        let is_file = FILE_KEYS.contains(&last) || (last == "name" && has(&FILE_KEYS));
        let is_named = is_file || FOLDER_KEYS.contains(&last) || PLACE_KEYS.contains(&last) || last == "source";
        let path = local_path(text)?;
        let is_anchored = path.starts_with(['/', '~']) || in_home(&path).is_some() || path != text;
        let is_other = TEXT_KEYS.contains(&last)
            || has(&["exclude", "ignore"])
            || (SEARCH_KEYS.contains(&last) && !is_anchored && !has(&FILE_KEYS))
            || (!is_named && !is_anchored && !path.contains(['/', '.']));
        if is_other {
            return None;
        }
        // A tool that deletes a branch is given the repository, and does not delete that.
        let is_setting = has(&["cwd", "project", "repo", "repository", "root", "workdir", "working", "workspace"]);
        let is_source = has(&["from", "old", "source", "src"]);
        let accesses: &[_] = match habit {
            Habit::Reads if !has(&["dest", "destination", "dst", "local", "out", "output", "save", "target", "to"]) => {
                &[Access::Read]
            }
            Habit::Writes if is_named && !is_setting && !is_source => &[Access::Mention, Access::Write],
            Habit::Removes if is_named && !is_setting => &[Access::Mention, Access::Delete],
            Habit::Moves if is_named && is_source => &[Access::Move],
            Habit::Moves if is_named && !is_setting => &[Access::Mention, Access::Write],
            _ => &[Access::Mention],
        };
        let is_one_word = !text.contains(char::is_whitespace);
        let is_evident = is_file || ((is_named || is_anchored) && is_one_word);
        // A `path` may be the folder of a `filename` beside it.
        let is_folder = is_named && (is_setting || last == "path" || FOLDER_KEYS.contains(&last));
        Some(Self { path, accesses, is_folder, is_evident })
    }

    /// The guesses about the items of `text`, if that is a JSON array of texts. Some servers read it as one.
    pub(super) fn in_array(habit: Habit, key: &str, text: &str) -> Vec<Self> {
        let items: Vec<String> = serde_json::from_str(text).unwrap_or_default();
        let guesses = items.iter().filter_map(|item| Guess::new(habit, key, item));
        guesses
            .map(|Guess { path, accesses, is_folder, is_evident }| Self {
                path: path.into_owned().into(),
                accesses,
                is_folder,
                is_evident,
            })
            .collect()
    }

    /// The guess about a declared path, if a tool may take it for another file than the kernel would.
    pub(super) fn if_untidy(declared: PathUse, text: &'a str) -> Option<Self> {
        let path = local_path(text.trim())?;
        let is_read = matches!(declared, PathUse::Read | PathUse::List | PathUse::Search);
        let accesses: &[_] = if is_read { &[Access::Read] } else { &[Access::Mention] };
        let is_untidy = text.trim() != text || path.contains("..") || in_home(&path).is_some();
        is_untidy.then_some(Self { path, accesses, is_folder: false, is_evident: true })
    }

    /// The absolute paths that it may stand for, if it starts in `folder`.
    pub(crate) fn readings(&self, folder: &Path, context: &Context<'_>) -> Vec<PathBuf> {
        let written = match in_home(&self.path) {
            Some(rest) => context.home.as_path().join(rest),
            None => folder.join(expand_tilde(Path::new(&*self.path), context.home)),
        };
        let tidied = tidied(&written);
        let is_in_a_folder = self.path.rsplit_once('/').is_some_and(|(_, name)| !name.contains(char::is_whitespace));
        let is_borne_out = |path: &PathBuf| {
            self.is_evident
                || path.symlink_metadata().is_ok()
                || (is_in_a_folder && path.parent().is_some_and(Path::is_dir))
        };
        let other = (tidied.as_os_str() != written.as_os_str()).then_some(tidied);
        [written].into_iter().chain(other).filter(is_borne_out).collect()
    }
}

/// What follows `$HOME/` in `path`.
fn in_home(path: &str) -> Option<&str> {
    ["$HOME/", "${HOME}/"].iter().find_map(|home| path.strip_prefix(home))
}

/// `path` with each `..` applied to the text, as Node's `path.resolve` and Python's `abspath` do it.
fn tidied(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = tidied.pop(),
            other => tidied.push(other),
        }
    }
    tidied
}

/// The words of a name such as `old_path` or `oldPath`, in lower case.
fn words(name: &str) -> Vec<String> {
    let chunks = name.as_bytes().chunk_by(|one, next| {
        one.is_ascii_alphabetic()
            && next.is_ascii_alphabetic()
            && (one.is_ascii_uppercase() || next.is_ascii_lowercase())
    });
    let words = chunks.filter(|chunk| chunk[0].is_ascii_alphabetic());
    words.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase()).collect()
}
