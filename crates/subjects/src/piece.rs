//! Reading a word off the syntax tree, and writing one back.

use std::borrow::Cow;

use shellwords::{Part, PartKind, Word, is_variable_name};

/// What starts a path boundary in a pattern.
pub(crate) const UNDER: &str = ":under=";

/// A word with no expansion other than the home folder and globs, such as `~/logs/*.txt`.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// Its text without quotes. The home folder is written `~`.
    pub(crate) text: String,
    /// How many leading bytes were not quoted.
    pub(crate) bare_len: usize,
    pub(crate) marks: Marks,
    /// Whether an unquoted `?` or `[` may make the shell look for files.
    pub(crate) may_glob: bool,
}

/// Which characters of a word are special, because they were not quoted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Marks {
    /// The leading `~` is the home folder.
    pub(crate) home: bool,
    /// Each `*` is a wildcard.
    pub(crate) stars: bool,
}

impl Piece {
    /// Reads `word`, which was parsed from `source`, unless it holds any other expansion.
    pub(crate) fn read(word: &Word<'_>, source: &str) -> Option<Self> {
        let mut reader = Reader { source, ..Reader::default() };
        reader.parts(&word.parts)?;
        let Reader { text, marks, has_quoted_star, has_brace, may_glob, .. } = reader;
        let may_multiply = has_brace && (text.contains(',') || text.contains(".."));
        let is_home_unclear = marks.home && text != "~" && !text.starts_with("~/");
        let is_clear = !(may_multiply || is_home_unclear || (marks.stars && has_quoted_star));
        let bare_len = match word.parts.first().map(|part| &part.kind) {
            Some(PartKind::Literal(start)) => start.len(),
            Some(PartKind::Assignment(assignment)) => assignment.name.len() + 1,
            _ => 0,
        };
        is_clear.then_some(Self { text, bare_len, marks, may_glob })
    }

    /// Whether the shell passes the text as it is.
    pub(crate) fn is_constant(&self) -> bool {
        self.marks == Marks::default() && !self.may_glob
    }

    /// Whether it is `text`, with no quotes.
    pub(crate) fn is_bare(&self, text: &str) -> bool {
        self.text == text && self.bare_len == text.len()
    }

    /// The name and value, if it is `NAME=value` with the name unquoted.
    pub(crate) fn assignment(&self) -> Option<(&str, &str)> {
        self.text.split_once('=').filter(|(name, _)| name.len() < self.bare_len && is_variable_name(name))
    }
}

/// Whether a shell gives the byte no meaning inside a word.
pub(crate) fn is_ordinary(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/' | b':' | b',' | b'+' | b'@' | b'%' | b'=')
}

/// Quotes an argument where needed. Unlike the program's word, it needs no quotes for being `if` or `a=b`.
pub(crate) fn quote_argument(text: &str) -> Cow<'_, str> {
    // In settings, a bare comma at the end of a word is refused as a slip from writing a list, unless it is
    // plainly an option's value.
    let has_stray_comma = text
        .strip_suffix(',')
        .is_some_and(|start| !start.ends_with('=') && !matches!(start, "-d" | "-F" | "-s" | "-t"));
    let looks_special = text.starts_with('=') || text.starts_with(UNDER) || has_stray_comma;
    if !text.is_empty() && text.bytes().all(is_ordinary) && !looks_special {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(quote_always(text))
    }
}

pub(crate) fn quote_always(text: &str) -> String {
    match shellwords::quote(text) {
        Cow::Borrowed(bare) => format!("'{bare}'"),
        Cow::Owned(quoted) => quoted,
    }
}

#[derive(Default)]
struct Reader<'s> {
    source: &'s str,
    text: String,
    marks: Marks,
    has_quoted_star: bool,
    has_brace: bool,
    may_glob: bool,
}

impl Reader<'_> {
    fn parts(&mut self, parts: &[Part<'_>]) -> Option<()> {
        for (index, part) in parts.iter().enumerate() {
            match &part.kind {
                PartKind::Literal(text) => self.unquoted(text, index == 0, index + 1 == parts.len())?,
                PartKind::Quoted(text) | PartKind::SingleQuoted(text) => self.quoted(text),
                PartKind::Escaped(c) => self.quoted(c.encode_utf8(&mut [0; 4])),
                PartKind::DoubleQuoted(inner) => self.parts(inner)?,
                PartKind::Parameter(_)
                    if self.text.is_empty() && matches!(&self.source[part.span.range()], "$HOME" | "${HOME}") =>
                {
                    self.marks.home = true;
                    self.text.push('~');
                }
                PartKind::Assignment(assignment) if !assignment.append && assignment.subscript.is_none() => {
                    let shellwords::AssignedValue::Scalar(value) = &assignment.value else { return None };
                    self.text.extend([&*assignment.name, "="]);
                    self.parts(&value.parts)?;
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn quoted(&mut self, text: &str) {
        self.has_quoted_star |= text.contains('*');
        self.text.push_str(text);
    }

    fn unquoted(&mut self, text: &str, is_first: bool, is_last: bool) -> Option<()> {
        // In zsh, `=ls` is the path of `ls`.
        if self.text.is_empty() && text.starts_with('=') && !(is_last && text.len() == 1) {
            return None;
        }
        for c in text.chars() {
            match c {
                '~' if self.text.is_empty() => {
                    let is_home = is_first && (text.starts_with("~/") || (is_last && text == "~"));
                    if !is_home {
                        return None;
                    }
                    self.marks.home = true;
                }
                '~' if self.text.ends_with(['=', ':']) => return None,
                '{' => self.has_brace = true,
                '$' | '\\' => return None,
                '*' => self.marks.stars = true,
                '?' => self.may_glob = true,
                '[' => self.may_glob |= !(is_last && text.len() == 1),
                _ => {}
            }
            self.text.push(c);
        }
        Some(())
    }
}
