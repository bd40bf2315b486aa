//! Writing text so that a shell reads it back unchanged.

use std::borrow::Cow;

use crate::lexer::Class;

/// Quotes `text` as one word for bash, zsh or a POSIX shell, borrowing it if it needs no quotes.
///
/// The word is safe in any position: it is never a reserved word, an assignment or an expansion.
/// No shell can be given a NUL byte; one in `text` is kept, and [`parse`](crate::parse) refuses it.
pub fn quote(text: &str) -> Cow<'_, str> {
    if is_bare(text) {
        return Cow::Borrowed(text);
    }
    let mut quoted = String::with_capacity(text.len() + 2);
    // Each `'` is escaped outside the quoted runs, and no run is empty, because zsh can read `''` as a literal quote.
    for (index, run) in text.split('\'').enumerate() {
        if index > 0 {
            quoted.push_str("\\'");
        }
        if !run.is_empty() || text.is_empty() {
            quoted.extend(["'", run, "'"]);
        }
    }
    Cow::Owned(quoted)
}

/// Quotes each word as [`quote`] does, and joins them with spaces.
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut line = String::new();
    for word in words {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(&quote(word.as_ref()));
    }
    line
}

fn is_bare(text: &str) -> bool {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:,+@%=".contains(&byte);
    !text.is_empty() && text.bytes().all(is_safe) && !is_reserved(text) && !may_assign(text)
}

/// Whether the text is shaped like `name=`, `name+=` or zsh's `1=` and `=program`.
fn may_assign(text: &str) -> bool {
    text.split_once('=').is_some_and(|(name, _)| name.trim_end_matches('+').bytes().all(|byte| Class::NAME.has(byte)))
}

/// The reserved words of bash and zsh that are made of letters.
#[rustfmt::skip]
fn is_reserved(text: &str) -> bool {
    matches!(
        text,
        "case" | "coproc" | "do" | "done" | "elif" | "else" | "end" | "esac" | "fi" | "for"
            | "foreach" | "function" | "if" | "in" | "nocorrect" | "repeat" | "select" | "then"
            | "time" | "until" | "while"
    )
}
