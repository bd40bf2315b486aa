//! Questions about the text of one word.

/// Whether `word` is one of the space-separated words of `list`.
pub fn is_listed(list: &str, word: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let Some(&ending) = word.last() else { return false };
    // Many words of a list start alike, as options do, so the search is for the last letter.
    memchr::memchr_iter(ending, list).any(|end| {
        matches!(list.get(end + 1), None | Some(b' '))
            && matches!(list[..=end].strip_suffix(word), Some([] | [.., b' ']))
            && !word.contains(&b' ')
    })
}

/// Whether `text` is one or more decimal digits.
#[inline]
pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What follows the last slash of `path`. Unlike a [file name](std::path::Path::file_name), it may be empty or `..`.
#[inline]
pub fn last_component(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

#[test]
fn only_a_whole_word_is_listed() {
    for word in ["a", "ab", "-b", "cab"] {
        assert!(is_listed("a ab  -b cab", word), "{word:?}");
    }
    for word in ["", " ", "b", "c", "a ab", "ab ", "abc"] {
        assert!(!is_listed("a ab  -b cab", word), "{word:?}");
    }
}
