//! Typing errors in a command.

use super::invisible::stray_invisible;
use super::{COMMAS, CURLY_QUOTES, TypingError};

/// The placeholder for a quoted character, which the checks must not see.
const QUOTED: char = '_';

pub(super) fn check(text: &str) -> Result<(), TypingError> {
    let text = text.trim_start_matches('\u{feff}').trim_ascii();
    // The body of a here-document can be any text, so it is not checked.
    let bare = unquoted(text.split_once("<<").map_or(text, |(command, _)| command));
    let words: Vec<_> = bare.split_ascii_whitespace().collect();
    let Some(&program) = words.first() else { return Ok(()) };
    words.iter().try_for_each(|word| check_word(word))?;
    if text.starts_with(['`', '«']) || (words.len() == 1 && is_quoted_command(text)) {
        return Err(TypingError::Quoted);
    }
    if let Some(comma) = (0..words.len()).find_map(|index| stray_comma(&words, index)) {
        return Err(TypingError::Punctuation(comma));
    }
    let is_several = bare.contains('\n') || words.windows(3).any(|three| starts_another(program, three));
    if program.starts_with('-') || (is_several && !bare.contains([';', '&', '|', '(', '>'])) {
        return Err(TypingError::NotOneRule);
    }
    Ok(())
}

fn check_word(word: &str) -> Result<(), TypingError> {
    if let Some(letter) = stray_invisible(word) {
        return Err(TypingError::Invisible(letter));
    }
    // Inside a word, such a mark is an apostrophe or part of a name.
    let word = word.strip_suffix(":*").unwrap_or(word);
    let first = word.chars().next().filter(|first| CURLY_QUOTES.contains(first) || ['–', '—', '−'].contains(first));
    if let Some(mark) = first.or(word.chars().next_back().filter(|last| CURLY_QUOTES.contains(last) || *last == '＊'))
    {
        return Err(TypingError::Typographic(mark));
    }
    let after_wildcard = word.strip_prefix(":*").and_then(|rest| rest.chars().next());
    after_wildcard.filter(|mark| !";&|)".contains(*mark)).map_or(Ok(()), |mark| Err(TypingError::Punctuation(mark)))
}

/// Whether a whole command stands in quotes, which makes it the name of one program.
fn is_quoted_command(word: &str) -> bool {
    word.starts_with(['\'', '"']) && word.split_once(' ').is_some_and(|(program, _)| !program.contains('/'))
}

/// The comma in the word with this index, if it separates rules and is not a value.
fn stray_comma(words: &[&str], index: usize) -> Option<char> {
    let word = words[index];
    if index == 0 && !word.contains(['=', '{', '/']) {
        return word.chars().find(|letter| COMMAS.contains(letter));
    }
    if let Some((_, rest)) = word.split_once(":*") {
        return rest.chars().next().filter(|letter| COMMAS.contains(letter));
    }
    let comma = word.chars().next_back().filter(|last| COMMAS.contains(last))?;
    let takes_delimiter = |option: &str| {
        matches!(option, "-d" | "-F" | "-s" | "-t") || option.contains("delim") || option.contains("sep")
    };
    let is_value = match word.trim_end_matches(COMMAS) {
        _ if matches!(words[0], "echo" | "printf" | "tr") && index + 1 < words.len() => true,
        "" => index > 0 && takes_delimiter(words[index - 1]),
        start => start.ends_with('=') || (start.len() == 2 && takes_delimiter(start)),
    };
    (!is_value).then_some(comma)
}

/// Whether a second rule starts within three words of a rule on `program`: after a list's dash, or with `program` again.
fn starts_another(program: &str, three: &[&str]) -> bool {
    match *three {
        [before, "-", next] => {
            !before.starts_with('-') && before != "su" && (next == program || programs::lookup(next).is_some())
        }
        [before, again, next] => {
            again == program
                && !again.contains(QUOTED)
                && !before.starts_with('-')
                && next.bytes().all(|byte| byte.is_ascii_lowercase())
        }
        _ => false,
    }
}

/// The text with each quoted or escaped character, and each quote mark, replaced by [`QUOTED`].
fn unquoted(text: &str) -> String {
    let (mut open, mut is_escaped) = (None, false);
    let hide = |letter| {
        match (open, letter) {
            _ if is_escaped => is_escaped = false,
            (None | Some('"'), '\\') => is_escaped = true,
            (None, '\'' | '"') => open = Some(letter),
            (None, _) => return letter,
            (Some(quote), _) => open = open.filter(|_| quote != letter),
        }
        QUOTED
    };
    text.chars().map(hide).collect()
}
