//! Where bash 3.2, the one of macOS, ends a command substitution.
//!
//! It pairs quotes and parentheses without parsing, so a `)` in a here-document, a comment or a `case` pattern ends
//! the substitution, and what was meant as text is then expanded.

use shellwords::Span;

use super::{Expander, Quoting};
use crate::OpaqueConstruct;
use crate::budget::Budgeted;

impl Expander<'_, '_> {
    /// Checks the `$(...)` at `span`. This is done only on macOS, because no other system still ships bash 3.2.
    pub(super) fn check_end_in_old_bash(&mut self, span: Span, quoting: Quoting) -> Budgeted<()> {
        let raw = self.progress.raw(span);
        if !cfg!(target_os = "macos")
            || !raw.starts_with("$(")
            || !["<<", "#", "case"].iter().any(|mark| raw.contains(mark))
        {
            return Ok(());
        }
        let onward = &self.progress.text()[span.start()..];
        let length = paired_length(onward);
        // With no end at all it is a syntax error, and nothing runs.
        let differs = length.is_some_and(|length| differs(raw, length, quoting));
        let overrun = length.unwrap_or(onward.len()).saturating_sub(raw.len());
        self.progress.budget.text(overrun)?;
        if differs {
            self.opaque(OpaqueConstruct::DiffersInOldBash, span);
        }
        Ok(())
    }
}

/// Whether code may run because old bash ends the substitution `raw` after `length` bytes, and not at its real end.
fn differs(raw: &str, length: usize, quoting: Quoting) -> bool {
    raw.get(length..)
        .is_none_or(|rest| !rest.is_empty() && (quoting == Quoting::Bare || rest.contains(['`', '$', '"'])))
}

/// The length of the `$(...)` that `text` starts with.
fn paired_length(text: &str) -> Option<usize> {
    let mut open = vec![b'('];
    let mut bytes = text.bytes().enumerate().skip(2);
    while let Some((at, byte)) = bytes.next() {
        match (*open.last()?, byte) {
            (b'\'', b'\'') | (b'"', b'"') | (b'`', b'`') | (b'(', b')') => _ = open.pop(),
            (b'\'', _) => {}
            (_, b'\\') => _ = bytes.next(),
            (b'(', b'\'' | b'"' | b'`' | b'(') | (b'"', b'`') => open.push(byte),
            (b'"', b'(') if text.as_bytes()[at - 1] == b'$' => open.push(byte),
            _ => {}
        }
        if open.is_empty() {
            return Some(at + 1);
        }
    }
    None
}

#[test]
fn an_early_or_late_end_matters_where_text_becomes_code() {
    let rows = [
        ("$(cat <<'E'\n1) `ls`\nE\n)", "\"", Quoting::Quoted, true),
        ("$(cat <<'E'\n); ls\nE\n)", "", Quoting::Bare, true),
        ("$(case a in a) echo '$(ls)';; esac)", "\"", Quoting::Quoted, true),
        ("$(cat <<'E'\n'\nE\n)", "\" ')`ls`'", Quoting::Quoted, true),
        ("$(cat <<'E'\nUse `a` (not `b`)\n\n1) Then c\nE\n)", "\"", Quoting::Quoted, false),
    ];
    for (raw, after, quoting, expected) in rows {
        let length = paired_length(&format!("{raw}{after}"));
        assert_eq!(length.map(|length| differs(raw, length, quoting)), Some(expected), "{raw}");
    }
}
