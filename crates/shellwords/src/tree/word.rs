//! Words and their parts.

use std::borrow::Cow;
use std::ops::Deref;
use std::{fmt, mem, slice};

use crate::{Assignment, List, Parameter, Span};

/// A word, or other text that the shell expands: an operand of `${...}`, arithmetic, or a here-document's body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word<'a> {
    /// The parts, in order. Two [`PartKind::Literal`]s are never adjacent.
    pub parts: Parts<'a>,
    /// The raw text, quotes included.
    pub span: Span,
}

impl<'a> Word<'a> {
    /// The text, if the word is one run of unquoted characters, as most are.
    ///
    /// Tildes, braces and globs in it are still to be expanded.
    #[inline]
    pub fn plain(&self) -> Option<&str> {
        match &*self.parts {
            [Part { kind: PartKind::Literal(text), .. }] => Some(text),
            _ => None,
        }
    }

    /// The text with quotes removed, if the word is only text and that is UTF-8.
    ///
    /// Tildes, braces and globs are left as written: look for them in the
    /// [`PartKind::Literal`] parts. `$"..."` is not text, since the shell may translate it.
    pub fn literal(&self) -> Option<Cow<'_, str>> {
        let mut parts = &*self.parts;
        if let [Part { kind: PartKind::DoubleQuoted(inner), .. }] = parts {
            parts = inner;
        }
        if let [only] = parts
            && let PartKind::Literal(text) | PartKind::Quoted(text) | PartKind::SingleQuoted(text) = &only.kind
        {
            return Some(Cow::Borrowed(text));
        }
        let mut bytes = Vec::with_capacity(self.span.range().len());
        append_text(parts, &mut bytes)?;
        String::from_utf8(bytes).ok().map(Cow::Owned)
    }

    /// The assignment, if this is an argument such as `A=b` in `export A=b`.
    pub fn assignment(&self) -> Option<&Assignment<'a>> {
        match &*self.parts {
            [Part { kind: PartKind::Assignment(assignment), .. }] => Some(assignment),
            _ => None,
        }
    }
}

/// A piece of a [`Word`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    /// What it is.
    pub kind: PartKind<'a>,
    /// Its raw text, with its quotes or brackets.
    pub span: Span,
}

/// The kinds of [`Part`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PartKind<'a> {
    /// Unquoted text, the only place where tildes, braces and globs are special.
    Literal(Cow<'a, str>),
    /// Text inside double quotes, a here-document or arithmetic.
    Quoted(Cow<'a, str>),
    /// A character that a backslash quotes.
    Escaped(char),
    /// `'text'`
    SingleQuoted(Cow<'a, str>),
    /// `$'text'`, decoded as in a UTF-8 locale and cut at the first NUL, as bash does.
    AnsiC(Vec<u8>),
    /// `"parts"`
    DoubleQuoted(Vec<Part<'a>>),
    /// `$"parts"`, which the shell may translate.
    Translated(Vec<Part<'a>>),
    /// `$name` or `${name...}`
    Parameter(Box<Parameter<'a>>),
    /// `$(list)`
    Command(Box<List<'a>>),
    /// `` `list` ``
    Backticks(Box<List<'a>>),
    /// `$((expression))` or `$[expression]`, as text and expansions.
    Arithmetic(Box<Word<'a>>),
    /// `<(list)` or `>(list)`
    Process(ProcessDirection, Box<List<'a>>),
    /// `@(a|b)` and its kin: the first character, and what is in the parentheses.
    ///
    /// With its default options, bash reads these only as patterns in `[[ ]]`.
    ExtGlob(char, Vec<Part<'a>>),
    /// The only part of an argument that bash parses as an assignment.
    ///
    /// That is any assignment after an unquoted `declare`, `export`, `local`, `readonly` or
    /// `typeset`, and an array after `alias`, `eval` or `let`. Braces in it are still expanded.
    Assignment(Box<Assignment<'a>>),
    /// Text that bash parses only at run time, and that this parser cannot model. **It may run any command.**
    Opaque(Opaque),
}

/// Which way data flows through a [`PartKind::Process`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProcessDirection {
    /// `<(list)`: the command reads what the list prints.
    Input,
    /// `>(list)`: the list reads what the command writes.
    Output,
}

/// What a [`PartKind::Opaque`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    /// A command substitution whose commands do not parse, or that bash 5.2 garbles as it runs.
    Command,
    /// The body of a here-document whose expansions do not parse.
    HereDoc,
    /// A `${...}` of no form that bash documents.
    Parameter,
    /// Quotes that bash reads one way when it parses and another way when it expands.
    Quoting,
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Command => "a command substitution that cannot be read reliably",
            Self::HereDoc => "a here-document whose expansions do not parse",
            Self::Parameter => "a parameter expansion of unknown form",
            Self::Quoting => "ambiguous quotes inside an expansion",
        })
    }
}

/// The parts of a word, used as a slice. A single part needs no allocation.
#[derive(Clone, PartialEq, Eq)]
pub struct Parts<'a>(Storage<'a>);

/// `Many` never has exactly one part, so that equal lists compare equal.
#[derive(Clone, PartialEq, Eq)]
enum Storage<'a> {
    One(Part<'a>),
    Many(Vec<Part<'a>>),
}

impl<'a> Parts<'a> {
    /// Adds a part at the end.
    #[inline]
    pub(crate) fn push(&mut self, part: Part<'a>) {
        match &mut self.0 {
            Storage::Many(parts) if parts.is_empty() => self.0 = Storage::One(part),
            Storage::Many(parts) => parts.push(part),
            Storage::One(_) => {
                let mut parts = Vec::with_capacity(4);
                if let Storage::One(first) = mem::take(self).0 {
                    parts.push(first);
                }
                parts.push(part);
                self.0 = Storage::Many(parts);
            }
        }
    }
}

impl Default for Parts<'_> {
    #[inline]
    fn default() -> Self {
        Self(Storage::Many(Vec::new()))
    }
}

impl<'a> From<Part<'a>> for Parts<'a> {
    #[inline]
    fn from(part: Part<'a>) -> Self {
        Self(Storage::One(part))
    }
}

impl<'a> From<Parts<'a>> for Vec<Part<'a>> {
    #[inline]
    fn from(parts: Parts<'a>) -> Self {
        match parts.0 {
            Storage::One(part) => vec![part],
            Storage::Many(parts) => parts,
        }
    }
}

impl<'a> Deref for Parts<'a> {
    type Target = [Part<'a>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        match &self.0 {
            Storage::One(part) => slice::from_ref(part),
            Storage::Many(parts) => parts,
        }
    }
}

impl<'p, 'a> IntoIterator for &'p Parts<'a> {
    type Item = &'p Part<'a>;
    type IntoIter = slice::Iter<'p, Part<'a>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Parts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

/// Appends the value of `parts`, unless one of them is not text.
fn append_text(parts: &[Part<'_>], out: &mut Vec<u8>) -> Option<()> {
    for part in parts {
        match &part.kind {
            PartKind::Literal(text) | PartKind::Quoted(text) | PartKind::SingleQuoted(text) => {
                out.extend_from_slice(text.as_bytes());
            }
            PartKind::Escaped(c) => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            PartKind::AnsiC(bytes) => out.extend_from_slice(bytes),
            PartKind::DoubleQuoted(inner) => append_text(inner, out)?,
            _ => return None,
        }
    }
    Some(())
}
