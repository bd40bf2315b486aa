//! The spellings of words that shells read differently.

use programs::Dialect;
use shellwords::{Parameter, Part, PartKind, Span, Word, is_variable_name};

use super::{Expander, Piece, UnknownText};
use crate::OpaqueConstruct;

impl Expander<'_, '_> {
    /// Notes syntax that bash and zsh have, and dash does not.
    pub(crate) fn beyond_posix(&mut self, span: Span) {
        if self.progress.dialect == Dialect::Sh {
            self.opaque(OpaqueConstruct::DiffersInDash, span);
        }
    }

    /// Zsh ends a group at a `}` that closes no `{` of its own word, wherever it stands.
    pub(super) fn check_argument(&mut self, word: &Word<'_>) {
        let mut depth = 0_usize;
        for byte in literals(word).flat_map(str::bytes) {
            match byte {
                b'{' => depth += 1,
                b'}' if depth == 0 => return self.opaque(OpaqueConstruct::DiffersInZsh, word.span),
                b'}' => depth -= 1,
                _ => {}
            }
        }
        // Zsh takes `{name} >file` for the `{name}>file` that opens a new descriptor.
        let name = word.plain().and_then(|text| text.strip_prefix('{')?.strip_suffix('}'));
        if name.is_some_and(|name| {
            !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        }) {
            let after = self.progress.text()[word.span.end()..].trim_start_matches([' ', '\t', '\\', '\n', '&']);
            if after.trim_start_matches(|letter: char| letter.is_ascii_digit()).starts_with(['<', '>', '\\']) {
                self.opaque(OpaqueConstruct::DiffersInZsh, word.span);
            }
        }
        // Bash expands braces before variables and zsh after them. So in bash `$a{b,c}` reads the variables `ab` and
        // `ac`, and `{$,}a` reads `a`.
        let is_bare_name = |part: &Part<'_>| matches!(&part.kind, PartKind::Parameter(parameter) if !parameter.braced);
        let has_group = literals(word).any(|text| text.contains('{'));
        if has_group && (word.parts.iter().any(is_bare_name) || literals(word).any(|text| text.contains('$'))) {
            self.opaque(OpaqueConstruct::DiffersInZsh, word.span);
        }
    }

    /// Zsh opens a group at a `{` that starts a command, even with no blank after it, and takes `1=a` for an
    /// assignment.
    pub(crate) fn check_program(&mut self, word: &Word<'_>) {
        let raw = self.progress.raw(word.span);
        let assigns_position = raw.starts_with(|first: char| first.is_ascii_digit()) && raw.contains('=');
        if raw.starts_with('{') || assigns_position {
            self.opaque(OpaqueConstruct::DiffersInZsh, word.span);
        }
    }

    /// Zsh, unlike bash, keeps a backslash-newline inside a parameter's name, or between a `$` and its bracket.
    pub(super) fn check_continuation(&mut self, part: &Part<'_>) {
        let raw = || self.progress.raw(part.span);
        let is_parted = match part.kind {
            PartKind::Parameter(_) => raw().contains("\\\n"),
            PartKind::Command(_) | PartKind::Arithmetic(_) | PartKind::AnsiC(_) => raw().starts_with("$\\"),
            _ => false,
        };
        if is_parted {
            self.opaque(OpaqueConstruct::DiffersInZsh, part.span);
        }
    }

    pub(super) fn check_what_follows(&mut self, parameter: &Parameter<'_>, span: Span, next: Option<&Part<'_>>) {
        if !parameter.braced && continues_in_zsh(&parameter.name, next) {
            self.opaque(OpaqueConstruct::DiffersInZsh, span);
        }
    }

    /// Checks the word after the operator in `${x:-word}` and the like. Zsh pairs the braces in it, while bash stops at
    /// the first `}`. And `${x:-*(e:code:)}` is plain text to bash, but to zsh it is a glob that runs the code.
    pub(super) fn check_operand(&mut self, operand: &Word<'_>, is_fallback: bool) {
        let opens_brace = |part: &Part<'_>| match &part.kind {
            PartKind::Literal(text) | PartKind::Quoted(text) => text.contains('{'),
            _ => false,
        };
        if operand.parts.iter().any(opens_brace) || (is_fallback && literals(operand).any(|text| text.contains('('))) {
            self.opaque(OpaqueConstruct::DiffersInZsh, operand.span);
        }
    }

    /// Checks for `$=x`, `$~x`, `$^x`, `$+x` and `$é`, which are plain text to bash and expansions to zsh.
    pub(super) fn checked_for_zsh<'t>(&mut self, text: &'t str, span: Span) -> &'t str {
        let expands = |after: &str| {
            after.starts_with(|first: char| "=~^+".contains(first) || (first.is_alphanumeric() && !first.is_ascii()))
        };
        if text.split('$').skip(1).any(expands) {
            self.opaque(OpaqueConstruct::DiffersInZsh, span);
        }
        text
    }

    pub(super) fn ansi_c<'t>(&mut self, bytes: &'t [u8], span: Span) -> Piece<'t> {
        self.beyond_posix(span);
        let raw = self.progress.raw(span);
        let mut escapes = raw.split("\\\\").flat_map(|run| run.split('\\').skip(1));
        if !escapes.all(is_portable_escape) {
            self.opaque(OpaqueConstruct::DiffersInZsh, span);
        }
        str::from_utf8(bytes).map_or(Piece::Unknown(UnknownText::Text), |text| Piece::Closed(text.into()))
    }
}

fn literals<'t>(word: &'t Word<'_>) -> impl Iterator<Item = &'t str> {
    word.parts.iter().filter_map(|part| match &part.kind {
        PartKind::Literal(text) => Some(&**text),
        _ => None,
    })
}

/// Whether bash and zsh agree on an escape in `$'..'`. `after` is the text after the backslash. They differ on NUL.
fn is_portable_escape(after: &str) -> bool {
    let is_code = |digits: Option<&str>, radix| {
        digits.is_some_and(|digits| {
            digits.chars().all(|digit| digit.is_digit(radix))
                && u8::from_str_radix(digits, radix).is_ok_and(|code| code > 0)
        })
    };
    after.starts_with(['a', 'b', 'e', 'f', 'n', 'r', 't', 'v', '\'', '"'])
        || (after.starts_with('x') && is_code(after.get(1..3), 16))
        || is_code(after.get(..3), 8)
}

/// Whether zsh reads the text after an unbraced parameter as part of it: `$x[1]`, `$x:h`, `$#x`, `$10`.
fn continues_in_zsh(name: &str, next: Option<&Part<'_>>) -> bool {
    let Some(PartKind::Literal(text) | PartKind::Quoted(text)) = next.map(|part| &part.kind) else { return false };
    let is_modifier = |rest: &str| rest.starts_with(|letter| "aAcefFghlPqQrsStuwWx&".contains(letter));
    text.starts_with('[')
        || text.strip_prefix(':').is_some_and(is_modifier)
        || (name == "#" && text.starts_with(|first: char| first.is_alphanumeric() || "_@*".contains(first)))
        || (is_variable_name(name) && text.starts_with(|first: char| !first.is_ascii() && first.is_alphanumeric()))
}
