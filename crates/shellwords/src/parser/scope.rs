//! The contexts that text can appear in, such as double quotes or arithmetic: what ends each, and what quotes mean in
//! it.

use crate::lexer::{Class, escapes_in_double_quotes};

/// The rules for one stretch of text.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) end: End,
    pub(super) quoting: Quoting,
    /// How many of the brackets that `end` counts are open.
    pub(super) open: usize,
}

/// What ends a stretch of text, besides the end of the input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// A blank or an operator.
    Word,
    /// The same, in a word that may hold extended globs.
    Pattern,
    /// The same, but for `|` and whatever is in parentheses.
    Regex,
    /// The same, but for whatever is in the first brackets.
    SubscriptedWord,
    /// `"`
    DoubleQuote,
    /// Nothing.
    Input,
    /// `}`, or else this byte.
    Operand(u8),
    /// An unmatched `)`.
    Parenthesis,
    /// The same, or `;`.
    Clause,
    /// An unmatched `]`, in `$[...]`.
    Bracket,
    /// An unmatched `]`, in an assignment.
    Subscript,
    /// The same, or the end of the word.
    SubscriptInWord,
    /// The same, or `}`.
    SubscriptInBraces,
}

/// What quotes and backslashes mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// They quote.
    Unquoted,
    /// They quote if the array is associative. If not, bash expands what single quotes hold.
    Subscript,
    /// Inside double quotes or a here-document, where they are text.
    Quoted,
    /// In arithmetic, or the word of `"${name:-word}"`. Quotes must pair up there, but what they enclose is still
    /// expanded.
    Weak,
}

impl Scope {
    pub(super) const DOUBLE_QUOTES: Self = Self::new(End::DoubleQuote, Quoting::Quoted);
    pub(super) const DOCUMENT: Self = Self::new(End::Input, Quoting::Quoted);

    pub(super) const fn new(end: End, quoting: Quoting) -> Self {
        Self { end, quoting, open: 0 }
    }

    pub(super) fn unquoted(end: End) -> Self {
        Self::new(end, Quoting::Unquoted)
    }

    pub(super) fn subscript(end: End) -> Self {
        Self::new(end, Quoting::Subscript)
    }

    pub(super) fn arithmetic(end: End) -> Self {
        Self::new(end, Quoting::Weak)
    }

    /// A class of bytes that includes every byte with a special meaning in this context.
    pub(super) fn breaks(&self) -> Class {
        match self.end {
            End::Word => Class::WORD_BREAK,
            End::DoubleQuote | End::Input => Class::QUOTED_BREAK,
            _ => Class::ANY_BREAK,
        }
    }

    pub(super) fn is_quoted(&self) -> bool {
        matches!(self.quoting, Quoting::Quoted | Quoting::Weak)
    }

    /// Whether a backslash quotes `byte`, rather than being text.
    pub(super) fn escapes(&self, byte: u8) -> bool {
        match self.end {
            _ if !self.is_quoted() => true,
            End::Input if byte == b'"' => false,
            End::Operand(_) if byte == b'}' => true,
            _ => escapes_in_double_quotes(byte),
        }
    }

    /// Whether `<(` and `>(` open a list.
    pub(super) fn has_processes(&self) -> bool {
        !self.is_quoted() || matches!(self.end, End::Operand(_))
    }

    /// The brackets that bash counts to find the end of this context, even when they are inside a nested expansion.
    pub(super) fn blindly_counted(&self) -> Option<[u8; 2]> {
        match self.end {
            End::Parenthesis | End::Clause => Some(*b"()"),
            End::Regex if self.open > 0 => Some(*b"()"),
            End::Bracket => Some(*b"[]"),
            _ => None,
        }
    }

    /// Takes `byte` as text, unless it ends the text. It is no quote and starts no expansion.
    #[inline]
    pub(super) fn take(&mut self, byte: u8) -> bool {
        let delimits = Class::DELIMITER.has(byte);
        match self.end {
            End::Word | End::Pattern => !delimits,
            End::DoubleQuote => byte != b'"',
            End::Input => true,
            End::Operand(separator) => byte != b'}' && byte != separator,
            End::Regex if self.open == 0 && delimits && !matches!(byte, b'(' | b'|') => false,
            End::Clause if byte == b';' => false,
            End::Regex | End::Parenthesis | End::Clause => self.count(byte, *b"()"),
            End::SubscriptInWord if delimits => false,
            End::SubscriptInBraces if byte == b'}' => false,
            End::SubscriptedWord if byte == b']' && self.open == 1 => {
                *self = Self::unquoted(End::Word);
                true
            }
            End::SubscriptedWord | End::Bracket | End::Subscript | End::SubscriptInWord | End::SubscriptInBraces => {
                self.count(byte, *b"[]")
            }
        }
    }

    /// The bracket that is still open at the end of the text, where that is an error.
    pub(super) fn unclosed(&self) -> Option<&'static str> {
        match self.end {
            End::Regex | End::Clause if self.open > 0 => Some("("),
            End::SubscriptedWord => Some("["),
            _ => None,
        }
    }

    fn count(&mut self, byte: u8, [open, close]: [u8; 2]) -> bool {
        if byte == open {
            self.open += 1;
        } else if byte == close {
            let Some(open) = self.open.checked_sub(1) else { return false };
            self.open = open;
        }
        true
    }
}
