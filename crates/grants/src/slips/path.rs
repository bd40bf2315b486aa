//! Typing errors in a path or a pattern of paths.

use std::path::Path;

use super::invisible::stray_invisible;
use super::{COMMAS, CURLY_QUOTES, TypingError};
use crate::{Anchors, Scope, WrittenPath};

/// Refuses text that is hardly ever a real name. Text that might be one is handled by [`other_readings`].
pub(super) fn check(text: &str) -> Result<(), TypingError> {
    // A tab or a line break is refused too: YAML makes one of the backslash in `"docs\tests"`.
    let spaced = text.trim_ascii().replace(|letter: char| is_odd_space(letter) && !letter.is_control(), " ");
    if let Some(letter) = stray_invisible(&spaced) {
        return Err(TypingError::Invisible(letter));
    }
    let text = text.trim();
    let has_drive = matches!(text.as_bytes(), [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic());
    let climbs = text.contains('\\') && with_slashes(text).split('/').any(|name| name == "..");
    if has_drive || climbs || (text.starts_with('%') && text.contains("%\\")) || text.starts_with(r"\\") {
        return Err(TypingError::WindowsPath);
    }
    let is_double = |mark| matches!(mark, '"' | '“' | '”' | '„' | '`');
    let is_quote = |mark| is_double(mark) || CURLY_QUOTES.contains(&mark) || matches!(mark, '\'' | '«' | '»');
    let is_enclosed = text.starts_with(is_quote) && text.ends_with(is_quote);
    let is_unpaired = text.matches(is_double).count() == 1 && text.trim_matches(is_double) != text;
    if is_enclosed || is_unpaired {
        return Err(TypingError::Quoted);
    }
    let last = text.chars().next_back().filter(|last| COMMAS.contains(last) || *last == ';');
    let stray = last.or(text.chars().next().filter(|first| COMMAS.contains(first)));
    stray.map_or(Ok(()), |mark| Err(TypingError::Punctuation(mark)))
}

/// The other paths that the writer of a restriction may have meant: `docs/a` for `docs\a`, the same name with plain
/// spaces, or both `a` and `b` for `a, b`.
///
/// The file system is consulted only if the text holds a comma or a space.
pub(crate) fn other_readings(text: &str, anchors: &Anchors<'_>) -> Vec<String> {
    let mut readings = split_readings(text, anchors);
    if text.contains('\\') {
        let slashed = with_slashes(text);
        if slashed != text {
            readings.extend(split_readings(&slashed, anchors));
            readings.push(slashed);
        }
    }
    readings
}

/// Replaces each backslash that may separate folders, as on Windows, with `/`.
///
/// One that plainly escapes a character stays, as in `my\ notes` and `app/\[id\]`.
fn with_slashes(text: &str) -> String {
    let mut pieces = text.split('\\');
    let mut slashed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let starts_name = slashed.is_empty() || slashed.ends_with('/');
        let is_escape = match piece.chars().next() {
            Some(' ' | ',' | ']' | '}') => true,
            Some('[') => starts_name || text.contains(r"\]"),
            Some('{') => starts_name || text.contains(r"\}"),
            _ => false,
        };
        if is_escape {
            slashed.push('\\');
        } else if !slashed.ends_with('/') {
            slashed.push('/');
        }
        slashed.push_str(piece);
    }
    slashed
}

/// If no file is named `text`, the paths that it lists, with plain spaces.
fn split_readings(text: &str, anchors: &Anchors<'_>) -> Vec<String> {
    let exists = |text: &str| {
        let fixed: Vec<_> = text.split('/').take_while(|name| !name.contains(['*', '?', '[', '{'])).collect();
        let path = fixed.join("/").parse::<WrittenPath>().and_then(|path| path.anchored(anchors));
        path.is_ok_and(|path| path.symlink_metadata().is_ok())
    };
    let is_separator = |letter: char| letter.is_whitespace() || COMMAS.contains(&letter);
    if !text.contains(is_separator) || (!text.contains(['*', '?', '[', '{']) && exists(text)) {
        return Vec::new();
    }
    let plain = text.replace(is_odd_space, " ");
    let is_whole_path = |word: &&str| word.ends_with("/**") || word.starts_with("*.") || exists(word);
    let mut readings = Vec::new();
    for part in between_commas(&plain) {
        let words: Vec<_> = part.split(' ').filter(|word| !matches!(*word, "" | "-")).collect();
        if words.len() > 1 && words.iter().all(is_whole_path) {
            readings.extend(words);
        } else {
            readings.push(part.trim());
        }
    }
    readings.into_iter().filter(|reading| !reading.is_empty() && *reading != text).map(str::to_owned).collect()
}

/// Whether a restriction's absolute path may also start at the project's root, as `/secrets` does in a `.gitignore`.
///
/// In a project's own settings this holds for any absolute path that does not start with the home folder or the
/// project's. In other files it holds only if the first folder does not exist, so `/usr` means only the system's.
pub(crate) fn also_starts_at_project(path: &Path, anchors: &Anchors<'_>) -> bool {
    let Some(root) = anchors.root.filter(|_| path.is_absolute()) else { return false };
    let top: std::path::PathBuf = path.components().take(2).collect();
    let is_spelled_out = path.starts_with(root) || path.starts_with(anchors.home) || top.parent().is_none();
    !is_spelled_out && (anchors.scope != Scope::Global || top.symlink_metadata().is_err())
}

fn is_odd_space(letter: char) -> bool {
    letter.is_whitespace() && letter != ' '
}

/// Splits at each comma that is not escaped, or inside a pattern's brackets.
fn between_commas(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_escaped) = (0_usize, false);
    text.split(move |letter| {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ => return depth == 0 && COMMAS.contains(&letter),
        }
        false
    })
}
