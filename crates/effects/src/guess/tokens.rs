//! A rough split of Python, JavaScript, Perl, Ruby or PHP into names, strings and marks.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Name(&'a str),
    /// What stands between the quotes.
    Text(&'a str),
    /// Any other character. A line end counts only outside brackets, and is given as `;`.
    Mark(char),
}

/// Comments are left out, and a string is one token, so neither can pass for code.
pub(super) fn tokens(code: &str) -> Vec<Token<'_>> {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut found, mut rest, mut depth) = (Vec::new(), code, 0_usize);
    while let Some(first) = rest.chars().next() {
        let length = if first == '#' || rest.starts_with("// ") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(quote) = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|it| rest.starts_with(it)) {
            let text = quoted(&rest[quote.len()..], quote);
            found.push(Token::Text(text));
            rest.len().min(text.len() + 2 * quote.len())
        } else if is_name(first) {
            let name = &rest[..rest.find(|letter| !is_name(letter)).unwrap_or(rest.len())];
            let is_string_prefix = matches!(name, "b" | "f" | "r") && rest[1..].starts_with(['"', '\'']);
            found.extend((!is_string_prefix).then_some(Token::Name(name)));
            name.len()
        } else {
            match first {
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            match first {
                '\n' if depth == 0 => found.push(Token::Mark(';')),
                _ if first.is_whitespace() || first == '$' => {}
                _ => found.push(Token::Mark(first)),
            }
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    found
}

/// The start of `text`, up to the first `quote` that is not escaped.
fn quoted<'a>(text: &'a str, quote: &str) -> &'a str {
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if text[at..].starts_with(quote) {
            return &text[..at];
        }
    }
    text
}
