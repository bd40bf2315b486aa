//! `~`, and the `=ls` that zsh reads as the path of `ls`.

use shellwords::is_variable_name;

use super::{Expander, Piece, Pieces, UnknownText};
use crate::shell::VariableValue;

impl Expander<'_, '_> {
    pub(crate) fn home(&self) -> Option<&str> {
        match self.shell.variable("HOME") {
            None => self.progress.context.home.as_path().to_str(),
            Some(VariableValue::Text(home)) if !home.is_empty() => Some(home),
            Some(_) => None,
        }
    }

    /// Expands a leading `~` or `=`. In `""~` zsh expands the tilde and bash does not, so the result is unknown.
    pub(super) fn expand_start(&self, pieces: &mut Pieces<'_>) {
        let Some(at) = pieces.iter().position(|piece| piece.text() != Some("")) else { return };
        let Piece::Open(text) = pieces[at] else { return };
        let (is_alone, unknown) = (pieces.len() == 1, Piece::Unknown(UnknownText::Text));
        if let Some(rest) = text.strip_prefix('~') {
            let is_home = at == 0 && (rest.starts_with('/') || (rest.is_empty() && is_alone));
            let home = self.home().filter(|_| is_home);
            pieces[at] = Piece::Open(rest);
            pieces.insert(at, home.map_or(unknown, |home| Piece::Closed(home.to_owned().into())));
        } else if text.starts_with('=') && !(is_alone && text.bytes().all(|byte| byte == b'=')) {
            pieces.insert(at, unknown);
        }
    }
}

/// Marks the value in an argument such as `a=~/b` as unknown, because bash expands that tilde and zsh does not.
pub(super) fn doubt_in_argument(pieces: &mut Pieces<'_>) {
    let Some(&Piece::Open(text)) = pieces.first() else { return };
    if let Some((target, value)) = text.split_once('=')
        && target.split(['[', '+']).next().is_some_and(is_variable_name)
        && (value.starts_with('~') || follows_colon(pieces))
    {
        pieces[0] = Piece::Open(value);
        pieces.insert_many(0, [Piece::Open(&text[..=target.len()]), Piece::Unknown(UnknownText::Text)]);
    }
}

/// Whether an unquoted `~` or `=` comes after a colon, where an assignment expands it.
pub(super) fn follows_colon(pieces: &[Piece<'_>]) -> bool {
    let mut is_after_colon = false;
    pieces.iter().any(|piece| {
        let expands = matches!(piece, Piece::Open(text)
            if (is_after_colon && text.starts_with(['~', '='])) || text.contains(":~") || text.contains(":="));
        is_after_colon = piece.text().is_some_and(|text| text.ends_with(':') || (text.is_empty() && is_after_colon));
        expands
    })
}
