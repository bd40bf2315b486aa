//! The files that a patch names.
//!
//! Every line that looks like a header counts, even inside a hunk. That may report too many files, but never too few.

use crate::call::Call;
use crate::{ArgValue, ProgramEffect};

/// The lines that name one file, with a leading folder such as `a/` that is stripped.
const HEADERS: [&str; 7] = ["--- ", "---\t", "+++ ", "+++\t", "*** ", "***\t", "Index:"];
/// Git's lines that name one file, without that folder.
const MOVES: [&str; 6] = ["rename from ", "rename to ", "rename old ", "rename new ", "copy from ", "copy to "];
/// The lines that may give a file's mode.
const MODES: [&str; 5] = ["new file mode ", "new mode ", "old mode ", "deleted file mode ", "index "];
/// The mode of a symbolic link starts with this.
const LINK_MODE: &str = "12";
/// A longer header is not taken apart.
const MAX_HEADER_LEN: usize = 1024;
/// Past this many names, counting repeats, a patch is not followed.
const MAX_NAMES: usize = 16_384;
/// Nor are more patches in one command.
const MAX_PATCHES: usize = 256;

/// A patch that a program applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch<'a> {
    /// The file that holds it, or `None` for standard input.
    pub file: Option<ArgValue<'a>>,
    /// How many leading folders are taken off each name, or `None` if the program guesses.
    pub strip: Option<usize>,
}

/// Each relative path that applying `text` may read, write or remove, sorted.
///
/// Returns `None` if that cannot be told: the patch is encoded, makes a link, or has a name that is quoted, holds a
/// control character or leads out of the folder.
pub fn patched_files(text: &str, strip: Option<usize>) -> Option<Vec<String>> {
    let mut files = Vec::new();
    for line in text.lines() {
        // `patch` also reads a patch that is indented, or quoted as in a mail digest.
        let line = line.trim_start_matches([' ', '\t', 'X']).trim_start_matches("- ").trim_end();
        let after = |starts: &[&str]| starts.iter().find_map(|start| line.strip_prefix(start));
        if let Some(both) = after(&["diff --git "]) {
            if both.contains(char::is_control) {
                return None;
            }
            let ends = both.match_indices(' ').map(|(at, _)| &both[at + 1..]);
            starts(both)?
                .filter(|start| *start != both)
                .chain(ends)
                .try_for_each(|name| add(name, strip, &mut files))?;
        } else if let Some(dated) = after(&HEADERS) {
            // A date follows the name after a tab, or else after a space.
            match dated.trim_start().split_once('\t') {
                Some((_, date)) if date.contains('/') => return None,
                Some((name, _)) => add(name.trim_end(), strip, &mut files)?,
                None => starts(dated.trim_start())?.try_for_each(|name| add(name, strip, &mut files))?,
            }
        } else if let Some(name) = after(&MOVES) {
            add(name, strip.map(|count| count.saturating_sub(1)), &mut files)?;
        } else if after(&MODES).is_some_and(has_link_mode) || announces_encoding(line) {
            return None;
        }
    }
    files.sort_unstable();
    files.dedup();
    Some(files)
}

/// `text` up to each of its spaces, and the whole of it.
fn starts(text: &str) -> Option<impl Iterator<Item = &str>> {
    let starts = text.match_indices(' ').map(|(at, _)| &text[..at]).chain([text]);
    (text.len() <= MAX_HEADER_LEN).then_some(starts)
}

/// Adds each path that `name` may become when the program strips its leading folders, as `patch -p1` does.
fn add(name: &str, strip: Option<usize>, files: &mut Vec<String>) -> Option<()> {
    if name.split(' ').next() == Some("/dev/null") {
        return Some(());
    }
    if name.starts_with('"') || name.contains(char::is_control) || name.len() > MAX_HEADER_LEN {
        return None;
    }
    let parts: Vec<_> = name.split('/').collect();
    let last = parts.len() - 1;
    // Programs disagree on whether two slashes in a row count as one.
    let counts = strip.filter(|_| !name.contains("//")).map_or(0..=last, |count| count.min(last)..=count.min(last));
    for rest in counts.map(|count| &parts[count..]).filter(|rest| !rest[0].is_empty()) {
        if rest.contains(&"..") || files.len() == MAX_NAMES {
            return None;
        }
        files.push(rest.join("/"));
    }
    (!name.starts_with('/') || strip.is_some_and(|count| count > 0)).then_some(())
}

fn has_link_mode(rest: &str) -> bool {
    let mode = rest.rsplit(' ').next().unwrap_or(rest).trim_start_matches(['+', '0']);
    mode.len() == "120000".len() && mode.starts_with(LINK_MODE)
}

/// Whether `line` is the header of a mail whose text is changed before it is read as a patch.
fn announces_encoding(line: &str) -> bool {
    const HEADER: &str = "content-transfer-encoding";
    let is_header = line.get(..HEADER.len()).is_some_and(|start| start.eq_ignore_ascii_case(HEADER));
    let is_plain = || matches!(line[HEADER.len()..].trim_start_matches([':', ' ']), "7bit" | "8bit");
    let is_flowed = |(name, value): (&str, &str)| {
        name.to_ascii_lowercase().ends_with("format") && value.to_ascii_lowercase().contains("flowed")
    };
    (is_header && !is_plain()) || line.split(';').filter_map(|part| part.split_once('=')).any(is_flowed)
}

impl<'a> Call<'a> {
    /// Applies the patch in each of `files`, or without one that on standard input. `usual_strip` holds unless `option`
    /// is given.
    pub(crate) fn apply_patches(&mut self, files: &[ArgValue<'a>], option: &str, usual_strip: Option<usize>) {
        let strip = self.value(&[option]).map_or(usual_strip, |count| count.text()?.parse().ok());
        if let Some(&extra) = files.get(MAX_PATCHES) {
            return self.add(ProgramEffect::Patch(Patch { file: Some(extra.obscured()), strip }));
        }
        let input = files.is_empty().then_some(None);
        for file in files.iter().map(|&file| Some(file).filter(|file| file.text() != Some("-"))).chain(input) {
            // An option that we do not know may move the files that it names.
            let file = if self.is_doubtful { Some(file.unwrap_or(ArgValue::HERE).obscured()) } else { file };
            self.add(ProgramEffect::Patch(Patch { file, strip }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::patched_files;

    #[test]
    fn every_kind_of_header_names_its_file() {
        for (text, strip, expected) in [
            ("diff --git a/x b/y\n--- a/x\n+++ b/y\n@@ -1 +1 @@\n-a\n+b\n", Some(1), &["x", "y"][..]),
            ("--- /dev/null\n+++ b/src/a b.rs\t2020-01-01\n", Some(1), &["src/a b.rs"]),
            ("+++ b/.mcp.json 2020\r\n", Some(1), &[".mcp.json", ".mcp.json 2020"]),
            ("copy from .env\ncopy to docs/leak\n", Some(1), &[".env", "docs/leak"]),
            ("+++ a/b/c\n", Some(2), &["c"]),
            ("  *** a/b/c\n", None, &["a/b/c", "b/c", "c"]),
            ("Content-Transfer-Encoding: 8bit\n\nThe buffer overflowed.\n+let overflowed = 1;\n", Some(1), &[]),
        ] {
            assert_eq!(patched_files(text, strip).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn what_hides_its_files_is_not_guessed() {
        for text in [
            "+++ \"b/\\056env\"",
            "+++ b/../x",
            "+++ b/.mcp.json\0x",
            "+++ a\tb/.mcp.json\t2020-01-01 00:00:00",
            "diff --git a/.mcp.json\tb/.mcp.json",
            "copy from /etc/passwd",
            "new file mode 120000",
            "Content-Transfer-Encoding: base64",
            "Content-Type: text/plain; format=flowed",
        ] {
            assert_eq!(patched_files(text, Some(1)), None, "{text}");
        }
    }
}
