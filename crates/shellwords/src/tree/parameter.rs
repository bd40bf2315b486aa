//! Parameter expansions.

use std::borrow::Cow;

use crate::Word;

/// `$name` or `${name...}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter<'a> {
    /// A variable, a position such as `1`, or one of `@*#?-$!`.
    pub name: Cow<'a, str>,
    /// Whether braces are written.
    pub braced: bool,
    /// Whether `!` precedes the name, so that its value names the parameter to expand.
    pub indirect: bool,
    /// What stands in brackets after the name, `@` and `*` included.
    pub subscript: Option<Word<'a>>,
    /// What is done with the value.
    pub operation: Option<ParameterOp<'a>>,
}

impl Parameter<'_> {
    /// The name, if this is just `$name` or `${name}`.
    pub fn plain_name(&self) -> Option<&str> {
        let plain = !self.indirect && self.subscript.is_none() && self.operation.is_none();
        plain.then_some(&self.name)
    }
}

/// The operator of a [`Parameter`], with its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterOp<'a> {
    /// `${#name}`
    Length,
    /// `${!prefix*}` or `${!prefix@}`: the names of variables. The parameter is not `indirect`.
    Names {
        /// Whether `@` is written.
        separate: bool,
    },
    /// `${name:-word}` and its kin.
    Fallback {
        /// What the word is for.
        kind: FallbackOp,
        /// Whether `:` is written, so that an empty value counts as unset.
        colon: bool,
        /// The operand.
        word: Word<'a>,
    },
    /// `${name#pattern}` and its kin.
    Pattern(PatternOp, Word<'a>),
    /// `${name/pattern/replacement}` and its kin.
    Replace {
        /// Which matches are replaced.
        kind: ReplaceOp,
        /// What to look for.
        pattern: Word<'a>,
        /// What follows the second slash, if there is one.
        replacement: Option<Word<'a>>,
    },
    /// `${name:offset:length}`, whose operands are arithmetic.
    Substring {
        /// Where to start.
        offset: Word<'a>,
        /// How much to take.
        length: Option<Word<'a>>,
    },
    /// `${name@Q}`, with its letter. `P` runs the commands in the value.
    Transform(char),
}

impl<'a> ParameterOp<'a> {
    /// The operand words, in order.
    pub fn operands(&self) -> impl Iterator<Item = &Word<'a>> {
        let (first, second) = match self {
            Self::Length | Self::Names { .. } | Self::Transform(_) => (None, None),
            Self::Fallback { word, .. } | Self::Pattern(_, word) => (Some(word), None),
            Self::Replace { pattern: first, replacement: second, .. }
            | Self::Substring { offset: first, length: second } => (Some(first), second.as_ref()),
        };
        first.into_iter().chain(second)
    }
}

/// The operator of an [`ParameterOp::Fallback`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FallbackOp {
    /// `-`: the word stands in for an unset value.
    Default,
    /// `=`: the word is assigned to an unset variable.
    Assign,
    /// `?`: the word is the error message for an unset value.
    Error,
    /// `+`: the word stands in for a value that is set.
    Alternative,
}

/// The operator of an [`ParameterOp::Pattern`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PatternOp {
    /// `#`
    RemoveShortestPrefix,
    /// `##`
    RemoveLongestPrefix,
    /// `%`
    RemoveShortestSuffix,
    /// `%%`
    RemoveLongestSuffix,
    /// `^`
    UppercaseFirst,
    /// `^^`
    UppercaseAll,
    /// `,`
    LowercaseFirst,
    /// `,,`
    LowercaseAll,
}

/// The operator of an [`ParameterOp::Replace`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReplaceOp {
    /// `/`
    First,
    /// `//`
    All,
    /// `/#`
    Prefix,
    /// `/%`
    Suffix,
}
