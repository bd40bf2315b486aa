//! From the pieces of one word to the words that it becomes.

use programs::{Arg, Certainty, NamesId};
use shellwords::Span;

use super::braces::SEAM;
use super::piece::known_start;
use super::{Expander, Piece, Quoting, UnknownText, Words, braces, glob, unknown_words};
use crate::budget::Budgeted;
use crate::shell::Sign;
use crate::{Access, EffectKind, OpaqueConstruct, PathAccess};

impl Expander<'_, '_> {
    pub(super) fn split(&mut self, pieces: &[Piece<'_>], span: Span, out: &mut Words) -> Budgeted<()> {
        let is_open =
            |letters: &[char]| pieces.iter().any(|piece| matches!(piece, Piece::Open(text) if text.contains(letters)));
        let is_patterned = is_open(&['*', '?', '[', '{']);
        let mut holes = pieces.iter().filter_map(|piece| match piece {
            Piece::Unknown(hole) => Some(*hole),
            _ => None,
        });
        let arg = match (holes.clone().next(), pieces) {
            (None, _) if is_nothing(pieces) => return Ok(()),
            (None, _) if is_patterned => return self.patterned(&pattern(pieces), span, out),
            (None, _) => Arg::exact(known_start(pieces)),
            (_, [Piece::Unknown(UnknownText::Name(names) | UnknownText::Names(names))]) => {
                Arg::unknown(Certainty::Names(*names))
            }
            _ if !is_patterned && let Some(names) = self.prefixed_name(pieces) => Arg::unknown(Certainty::Names(names)),
            (_, [Piece::Unknown(UnknownText::Numbers)]) => {
                out.numbers.push(out.args.len());
                unknown_words()
            }
            (_, [Piece::Unknown(UnknownText::Atom(Quoting::Bare))]) if out.vanishing.is_none() => {
                out.vanishing = Some(out.args.len());
                Arg::unknown(Certainty::Atom)
            }
            _ if is_open(&['*', '?', '[']) || holes.clone().any(|hole| hole == UnknownText::Globs) => {
                self.add(EffectKind::Path(PathAccess::unknown(Access::List, "…")), span);
                unknown_words()
            }
            _ if is_patterned || may_split(pieces) => unknown_words(),
            _ if holes.all(|hole| matches!(hole, UnknownText::Number(_) | UnknownText::Atom(_))) && is_atom(pieces) => {
                Arg::unknown(Certainty::Atom)
            }
            _ => Arg::prefixed(known_start(pieces)),
        };
        self.progress.budget.word(arg.start().len())?;
        out.push(arg, span);
        Ok(())
    }

    /// The names that a word such as `src/$name` may be.
    fn prefixed_name(&mut self, pieces: &[Piece<'_>]) -> Option<NamesId> {
        let [before @ .., Piece::Unknown(UnknownText::Name(names))] = pieces else { return None };
        let prefix: String = before.iter().map(Piece::text).collect::<Option<_>>()?;
        // A loop may put the word into a variable, which is then expanded without quotes.
        let is_tame = !prefix.contains(|letter: char| letter.is_whitespace() || "*?[(\\".contains(letter));
        self.progress.prefixed(*names, &prefix, self.shell.folder().filter(|_| is_tame)?)
    }

    fn patterned(&mut self, pattern: &str, span: Span, out: &mut Words) -> Budgeted<()> {
        let Some(alternatives) = braces::expand(pattern, &mut self.progress.budget)? else {
            self.opaque(OpaqueConstruct::DiffersInZsh, span);
            out.push(unknown_words(), span);
            return Ok(());
        };
        if alternatives.len() > 1 || alternatives.iter().any(|alternative| alternative != pattern) {
            self.beyond_posix(span);
        }
        for mut alternative in alternatives {
            alternative.retain(|letter| letter != SEAM);
            // Bash drops the empty word of `{,a}` and zsh keeps it. They also expand a leading `~` or `=` in a
            // different order.
            if alternative.is_empty() || alternative.starts_with(['~', '=']) || alternative.contains("=~") {
                self.opaque(OpaqueConstruct::DiffersInZsh, span);
                out.push(unknown_words(), span);
            } else if glob::is_glob(&alternative) {
                self.glob(&alternative, span, out)?;
            } else {
                out.push(Arg::exact(glob::unescape(&alternative)), span);
            }
        }
        Ok(())
    }
}

/// The word's text, with a backslash before each character that must not be read as part of a brace group or a glob.
fn pattern(pieces: &[Piece<'_>]) -> String {
    let mut pattern = String::new();
    for piece in pieces {
        let is_closed = !matches!(piece, Piece::Open(_));
        pattern.extend(is_closed.then_some(SEAM));
        for letter in piece.text().unwrap_or_default().chars() {
            if letter == '\\' || (is_closed && letter.is_ascii_punctuation() && letter != '/') {
                pattern.push('\\');
            }
            pattern.push(letter);
        }
    }
    pattern
}

fn is_nothing(pieces: &[Piece<'_>]) -> bool {
    pieces.iter().all(|piece| matches!(piece, Piece::Nothing))
}

fn may_split(pieces: &[Piece<'_>]) -> bool {
    pieces.iter().enumerate().any(|(index, piece)| match piece {
        Piece::Unknown(UnknownText::Words | UnknownText::Numbers | UnknownText::Names(_)) => true,
        // The program may print blanks before its number, as BSD's `wc` does, and those would split the word.
        Piece::Unknown(UnknownText::Atom(Quoting::Bare)) => index > 0 || is_nothing(&pieces[1..]),
        _ => false,
    })
}

/// Whether a word such as `HEAD~$n` is certain not to be an option, a path or a hidden name, whatever its numbers are.
fn is_atom(pieces: &[Piece<'_>]) -> bool {
    let text: String = pieces.iter().filter_map(Piece::text).collect();
    let is_range = text.contains("..") && text.contains(|letter: char| letter.is_ascii_alphanumeric());
    let rest = if is_range { text.replacen("...", "", 1).replacen("..", "", 1) } else { text.clone() };
    let is_signed = pieces.iter().any(|piece| matches!(piece, Piece::Unknown(UnknownText::Number(Sign::Any))));
    let may_be_option = text.starts_with('-') || (is_signed && known_start(pieces).is_empty());
    // If the program prints nothing, zsh reads `~name` as that user's home.
    let may_be_home =
        text.strip_prefix('~').is_some_and(|rest| !rest.starts_with(|first: char| first.is_ascii_digit()));
    !may_be_option
        && !may_be_home
        && rest.chars().all(|letter| letter.is_ascii_alphanumeric() || "_~^,+-".contains(letter))
}
