//! Brace expansion, on text whose quoted characters are escaped.

use std::ops::Range;

use crate::budget::{Budget, Budgeted};

/// Marks where quoted or expanded text joins a pattern. Zsh reads `{1..$n}` as a sequence, and bash does not.
pub(super) const SEAM: char = '\0';

/// The words that `pattern` stands for, or `None` if it has a form that shells disagree on.
pub(super) fn expand(pattern: &str, budget: &mut Budget) -> Budgeted<Option<Vec<String>>> {
    let mut done = Vec::new();
    let mut pending = vec![pattern.to_owned()];
    while let Some(word) = pending.pop() {
        let (range, choices) = match first_group(&word) {
            Scan::Irregular => return Ok(None),
            Scan::Plain => {
                done.push(word);
                continue;
            }
            Scan::List(range, commas) => {
                let starts = [range.start].into_iter().chain(commas.iter().copied());
                let ends = commas.iter().copied().chain([range.end - 1]);
                (range, starts.zip(ends).map(|(start, end)| word[start + 1..end].to_owned()).collect())
            }
            Scan::Sequence(range) => match sequence(&word[range.start + 1..range.end - 1], budget)? {
                Some(choices) => (range, choices),
                None => return Ok(None),
            },
        };
        for choice in choices.iter().rev() {
            budget.word(word.len() - range.len() + choice.len())?;
            pending.push([&word[..range.start], choice, &word[range.end..]].concat());
        }
    }
    Ok(Some(done))
}

enum Scan {
    Plain,
    /// A group, with the places of its own commas.
    List(Range<usize>, Vec<usize>),
    Sequence(Range<usize>),
    Irregular,
}

/// Finds the leftmost group that expands.
fn first_group(word: &str) -> Scan {
    let mut open: Vec<(usize, Vec<usize>, bool)> = Vec::new();
    let mut found: Option<(usize, Scan)> = None;
    let mut is_balanced = true;
    let mut bytes = word.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (byte, open.last_mut()) {
            (b'\\', _) => _ = bytes.next(),
            (b'{', _) => open.push((at, Vec::new(), false)),
            (b',', Some((_, commas, _))) => commas.push(at),
            (b'.', Some((_, _, has_dots))) => {
                *has_dots |= word[at + 1..].trim_start_matches(['\\', SEAM]).starts_with('.');
            }
            (b'}', None) => is_balanced = false,
            (b'}', Some(_)) => {
                let Some((start, commas, has_dots)) = open.pop() else { continue };
                let group = match (commas.is_empty(), has_dots) {
                    (false, _) => Scan::List(start..at + 1, commas),
                    (true, true) => Scan::Sequence(start..at + 1),
                    (true, false) => continue,
                };
                if found.as_ref().is_none_or(|(first, _)| start < *first) {
                    found = Some((start, group));
                }
            }
            _ => {}
        }
    }
    if (!is_balanced || !open.is_empty()) && (word.contains(',') || word.contains("..")) {
        return Scan::Irregular;
    }
    found.map_or(Scan::Plain, |(_, group)| group)
}

/// The members of `1..5` or `a..e`. A sequence with a step, padding or a sign is not worked out.
fn sequence(inside: &str, budget: &mut Budget) -> Budgeted<Option<Vec<String>>> {
    let Some((first, last)) = inside.split_once("..") else { return Ok(None) };
    let number = |text: &str| text.parse::<u32>().ok().filter(|number| number.to_string() == text);
    let (from, to, show): (u32, u32, fn(u32) -> String) = match (first.as_bytes(), last.as_bytes()) {
        (&[from @ b'a'..=b'z'], &[to @ b'a'..=b'z']) | (&[from @ b'A'..=b'Z'], &[to @ b'A'..=b'Z']) => {
            (from.into(), to.into(), |code| char::from_u32(code).into_iter().collect())
        }
        _ => match number(first).zip(number(last)) {
            Some((from, to)) => (from, to, |number| number.to_string()),
            None => return Ok(None),
        },
    };
    let mut members = Vec::new();
    for member in from.min(to)..=from.max(to) {
        budget.word(0)?;
        members.push(show(member));
    }
    if from > to {
        members.reverse();
    }
    Ok(Some(members))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups() {
        for (pattern, expected) in [
            ("a{b,c}d", Some("abd acd")),
            ("{a,b{1,2}}{x,y}", Some("ax ay b1x b1y b2x b2y")),
            ("{3..1}", Some("3 2 1")),
            ("{a..c}", Some("a b c")),
            ("HEAD@{1}..HEAD@{0}", Some("HEAD@{1}..HEAD@{0}")),
            (r"{a\,b}", Some(r"{a\,b}")),
            ("{01..3}", None),
            ("{1..9..2}", None),
            ("{a},b}", None),
        ] {
            let words = expand(pattern, &mut Budget::for_text(0)).unwrap();
            assert_eq!(words.map(|words| words.join(" ")).as_deref(), expected, "{pattern}");
        }
    }

    #[test]
    fn an_explosion_exhausts_the_budget() {
        for pattern in ["{a,b}".repeat(40), "{1..4000000000}".to_owned()] {
            assert_eq!(expand(&pattern, &mut Budget::for_text(0)), Err(crate::ExceededLimit::Expansion));
        }
    }
}
