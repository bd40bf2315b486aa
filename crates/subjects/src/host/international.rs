//! The ASCII form of a name such as `bücher.example`, so that a rule holds for both spellings.
//!
//! Unlike a resolver, this does not refuse names that could not be registered. That needs large tables, and such a name
//! leads nowhere.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{MAX_LABEL_LEN, MAX_NAME_LEN};

/// `name` in lower-case ASCII, unless it is too long for a host's.
pub(super) fn to_ascii(name: &str) -> Option<String> {
    if name.is_ascii() {
        return Some(name.to_ascii_lowercase());
    }
    let name = Some(folded(name)).filter(|name| name.chars().count() <= MAX_NAME_LEN + 1)?;
    let labels = name.split('.').map(|label| if label.is_ascii() { Some(label.to_owned()) } else { punycode(label) });
    Some(labels.collect::<Option<Vec<_>>>()?.join("."))
}

/// Whether every URL parser gives `name` the same ASCII form as we do: it is in its standard form, and has no letter
/// that parsers disagree on, nor one that is newer than our tables.
pub(super) fn is_unambiguous(name: &str) -> bool {
    let is_known = |letter: char| letter.is_ascii() || letter.is_alphanumeric() || is_combining_mark(letter);
    name.chars().all(is_known) && !name.contains(['ß', 'ς']) && folded(name) == name
}

/// `name` with one spelling for each letter, as Unicode's rules for domain names (UTS 46) have it.
fn folded(name: &str) -> String {
    let mut folded = String::new();
    for (written, letter) in name.chars().flat_map(|written| written.nfkc().map(move |letter| (written, letter))) {
        match letter {
            'ς' if written != 'ς' => folded.push('σ'),
            '。' => folded.push('.'),
            'ß' | 'ς' | 'ı' => folded.push(letter),
            // Cherokee is the one script that is folded to upper case.
            '\u{13a0}'..='\u{13fd}' | '\u{ab70}'..='\u{abbf}' => folded.extend(letter.to_uppercase()),
            _ if is_ignored(letter) => {}
            _ => folded.extend(letter.to_uppercase().flat_map(char::to_lowercase)),
        }
    }
    folded.nfkc().collect()
}

/// Whether `letter` is invisible, and is dropped from a name.
fn is_ignored(letter: char) -> bool {
    matches!(u32::from(letter),
        0xad | 0x34f | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b | 0x2060..=0x2064 | 0x206a..=0x206f
        | 0xfe00..=0xfe0f | 0xfeff | 0x1_bca0..=0x1_bca3 | 0x1_d173..=0x1_d17a | 0xe_0100..=0xe_01ef)
}

/// The `xn--` form of one label (RFC 3492): its ASCII letters, then the distance from each other letter to the next.
fn punycode(label: &str) -> Option<String> {
    let letters: Vec<usize> = label.chars().map(|letter| letter as usize).collect();
    if letters.len() > MAX_LABEL_LEN {
        return None;
    }
    let plain: String = label.chars().filter(char::is_ascii).collect();
    let mut encoded = if plain.is_empty() { "xn--".to_owned() } else { format!("xn--{plain}-") };
    let (mut done, mut code, mut distance, mut bias) = (plain.len(), 128, 0, 72);
    while let Some(&next) = letters.iter().filter(|&&letter| letter >= code).min() {
        distance += (next - code) * (done + 1);
        for &letter in &letters {
            distance += usize::from(letter < next);
            if letter == next {
                push_number(&mut encoded, distance, bias);
                bias = adapted(distance / if done == plain.len() { 700 } else { 2 }, done + 1);
                (distance, done) = (0, done + 1);
            }
        }
        (distance, code) = (distance + 1, next + 1);
    }
    Some(encoded)
}

/// Writes a number of varying length, which ends at the first digit below its threshold.
fn push_number(encoded: &mut String, mut number: usize, bias: usize) {
    let digit = |value: usize| char::from(b"abcdefghijklmnopqrstuvwxyz0123456789"[value]);
    for position in (36_usize..).step_by(36) {
        let threshold = position.saturating_sub(bias).clamp(1, 26);
        if number < threshold {
            return encoded.push(digit(number));
        }
        encoded.push(digit(threshold + (number - threshold) % (36 - threshold)));
        number = (number - threshold) / (36 - threshold);
    }
}

/// The bias for the next number, from the damped `distance` and the `count` of letters so far.
fn adapted(distance: usize, count: usize) -> usize {
    let (mut distance, mut bias) = (distance + distance / count, 0);
    while distance > 455 {
        (distance, bias) = (distance / 35, bias + 36);
    }
    bias + 36 * distance / (distance + 38)
}
