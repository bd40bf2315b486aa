//! Refusing YAML that is small but very slow to parse.
//!
//! A project's file is read before anyone has trusted it. It must not be able to stall us, because an agent may treat a
//! hook that times out as approval.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{LIMIT, explain};
use crate::SettingsProblem;
use crate::file::MEBIBYTE;

/// The parser's time for each word grows with the number of open brackets, so that number is limited.
const MAX_OPEN_BRACKETS: usize = 256;
/// The parser does not tell how long a number's text was, so numbers are charged a fixed cost. The format has only one,
/// `version`.
const NUMBER_COST: usize = LIMIT / 64;

pub(super) fn check(text: &str) -> Result<(), SettingsProblem> {
    if text.split("%TAG").skip(1).any(|rest| rest.trim_start().starts_with('!')) {
        return Err(SettingsProblem::new("it has a `%TAG` directive", "remove it"));
    }
    let mut open = text.match_indices(['[', '{']).filter(|&(at, _)| closes_soon(&text.as_bytes()[at..]).is_none());
    if open.nth(MAX_OPEN_BRACKETS).is_some() {
        let cause = format!("more than {MAX_OPEN_BRACKETS} of its brackets may be open at once");
        return Err(SettingsProblem::new(cause, "write lists and entries on indented lines, without brackets"));
    }
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    if text.split('&').skip(1).any(|rest| rest.starts_with(is_name)) {
        Budget(&Cell::new(LIMIT)).deserialize(serde_yaml::Deserializer::from_str(text)).map_err(explain)?;
    }
    Ok(())
}

/// `Some` if the bracket that `text` starts with is sure to be closed nearby, should it open a list or a mapping.
fn closes_soon(text: &[u8]) -> Option<()> {
    const MAX_LENGTH: usize = 1024;
    const MAX_DEPTH: usize = 8;

    let mut bytes = text.iter().copied().take(MAX_LENGTH).peekable();
    let (mut depth, mut is_at_value) = (0, false);
    loop {
        let byte = bytes.next()?;
        match byte {
            b'[' | b'{' if depth < MAX_DEPTH => depth += 1,
            b']' | b'}' if depth == 1 => return Some(()),
            b']' | b'}' => depth -= 1,
            b'"' | b'\'' if is_at_value => loop {
                match (byte, bytes.next()?) {
                    (b'"', b'\\') => _ = bytes.next(),
                    (b'\'', b'\'') if bytes.next_if_eq(&byte).is_some() => {}
                    (quote, next) if quote == next => break,
                    _ => {}
                }
            },
            // Too deep, or the start of something that could hide a bracket.
            b'[' | b'{' | b'"' | b'\'' | b'#' | b'!' => return None,
            _ => {}
        }
        is_at_value = b"[{,".contains(&byte)
            || (byte == b':' && bytes.peek() == Some(&b' '))
            || (is_at_value && byte.is_ascii_whitespace());
    }
}

/// Measures a document with its aliases expanded, without storing it, and fails once it exceeds the remaining bytes.
#[derive(Clone, Copy)]
struct Budget<'a>(&'a Cell<usize>);

impl Budget<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        let left = self.0.get().checked_sub(bytes.max(1)).ok_or_else(|| {
            E::custom(format_args!("its aliases expand past {} MiB; write the entries out", LIMIT / MEBIBYTE))
        })?;
        self.0.set(left);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Budget<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Budget<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a list or a mapping; put it in quotes")
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<(), E> {
        self.spend(1)
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<(), E> {
        self.spend(NUMBER_COST)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.spend(text.len())
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.spend(1)
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.spend(1)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.spend(1)?;
        while items.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.spend(1)?;
        while entries.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }
}
