//! Wildcard matching as shells and `fnmatch` do it.

/// Whether letter case counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobCase {
    /// `a` and `A` differ.
    Sensitive,
    /// `a` and `A` are alike.
    Folded,
}

/// Whether `pattern` matches all of `text`, or `None` where that depends on the program or the locale.
///
/// It knows `*`, `?`, bracket expressions and backslash escapes. Neither `/` nor a leading dot is special.
///
/// ```
/// use programs::glob::{GlobCase, matches};
///
/// assert_eq!(matches("*.[ch]", "main.c", GlobCase::Sensitive), Some(true));
/// assert_eq!(matches("[[=e=]]", "e", GlobCase::Sensitive), None);
/// ```
pub fn matches(pattern: &str, text: &str, case: GlobCase) -> Option<bool> {
    let (mut pattern, mut text) = (pattern, text);
    // On a mismatch it is enough to let the last star take one more character. The time is then at most the product of
    // the two lengths.
    let mut star: Option<(&str, &str)> = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            star = Some((pattern, text));
            continue;
        }
        let Some((found, after)) = first(text) else { return Some(pattern.is_empty()) };
        if let Some(rest) = step(pattern, found, case).ok()? {
            (pattern, text) = (rest, after);
            continue;
        }
        let Some((resume, (_, skipped))) = star.and_then(|(resume, from)| Some((resume, first(from)?))) else {
            return Some(false);
        };
        (pattern, text) = (resume, skipped);
        star = Some((pattern, text));
    }
}

/// The outcome depends on more than the pattern and the text.
struct Ambiguous;

/// The rest of `pattern`, if its first element matches `found`.
fn step(pattern: &str, found: char, case: GlobCase) -> Result<Option<&str>, Ambiguous> {
    let Some((element, rest)) = first(pattern) else { return Ok(None) };
    let (matched, rest) = match element {
        // One wide character is one `?` in a UTF-8 locale and several in the C locale.
        '?' | '[' if !found.is_ascii() => return Err(Ambiguous),
        '?' => (true, rest),
        '[' => bracket(rest, found, case)?,
        '\\' => first(rest).map(|(escaped, rest)| (alike(escaped, found, case), rest)).ok_or(Ambiguous)?,
        literal => (alike(literal, found, case), rest),
    };
    Ok(matched.then_some(rest))
}

/// Tries a bracket expression, given the pattern after its `[`.
fn bracket(opened: &str, found: char, case: GlobCase) -> Result<(bool, &str), Ambiguous> {
    let (negated, mut rest) = opened.strip_prefix(['!', '^']).map_or((false, opened), |rest| (true, rest));
    let spellings = match case {
        GlobCase::Sensitive => [found; 2],
        GlobCase::Folded => [found.to_ascii_lowercase(), found.to_ascii_uppercase()],
    };
    let mut matched = false;
    let mut is_first = true;
    loop {
        let (low, after) = first(rest).ok_or(Ambiguous)?;
        rest = after;
        match low {
            ']' if !is_first => return Ok((matched != negated, rest)),
            '\\' => return Err(Ambiguous),
            '[' if rest.starts_with([':', '=', '.']) => {
                let (name, after) = rest.strip_prefix(':').and_then(|name| name.split_once(":]")).ok_or(Ambiguous)?;
                matched |= spellings.iter().any(class(name)?);
                rest = after;
            }
            _ => match rest.strip_prefix('-').and_then(first).filter(|(high, _)| *high != ']') {
                Some(('\\' | '[', _)) => return Err(Ambiguous),
                Some((high, _)) if high < low => return Err(Ambiguous),
                Some((high, after)) => {
                    matched |= spellings.iter().any(|spelling| (low..=high).contains(spelling));
                    rest = after;
                }
                None => matched |= spellings.contains(&low),
            },
        }
        is_first = false;
    }
}

fn class(name: &str) -> Result<fn(&char) -> bool, Ambiguous> {
    Ok(match name {
        "alnum" => char::is_ascii_alphanumeric,
        "alpha" => char::is_ascii_alphabetic,
        "digit" => char::is_ascii_digit,
        "lower" => char::is_ascii_lowercase,
        "punct" => char::is_ascii_punctuation,
        "upper" => char::is_ascii_uppercase,
        "xdigit" => char::is_ascii_hexdigit,
        _ => return Err(Ambiguous),
    })
}

fn alike(expected: char, found: char, case: GlobCase) -> bool {
    expected == found || (case == GlobCase::Folded && expected.to_lowercase().eq(found.to_lowercase()))
}

fn first(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    Some((chars.next()?, chars.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns() {
        for (pattern, text, expected) in [
            ("", "", Some(true)),
            ("*", "", Some(true)),
            ("a*b*c", "aXbXbXc", Some(true)),
            ("a*b", "abc", Some(false)),
            (".[e]n?", ".env", Some(true)),
            ("[!a-d]", "e", Some(true)),
            ("[^a-e]", "e", Some(false)),
            ("[]x]", "]", Some(true)),
            ("[a-]", "-", Some(true)),
            ("[[:digit:]]x", "4x", Some(true)),
            (r"\*", "*", Some(true)),
            (r"\*", "a", Some(false)),
            ("*.md", "é.md", Some(true)),
            ("?.md", "é.md", None),
            ("[ab", "a", None),
            ("[z-a]", "z", None),
        ] {
            assert_eq!(matches(pattern, text, GlobCase::Sensitive), expected, "{pattern} on {text}");
        }
        assert_eq!(matches("*.[E]NV", ".env", GlobCase::Folded), Some(true));
    }
}
