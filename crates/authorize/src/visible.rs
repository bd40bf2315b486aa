//! Untrusted text, made safe for a terminal.

use std::fmt::{self, Write};

use grants::is_invisible;

/// Displays its content with each control, bidirectional and invisible character as an escape, so that the text can
/// neither hide nor reorder anything on the screen.
///
/// ```
/// assert_eq!(authorize::Visible("a\u{1b}[2J\u{202e}b\n").to_string(), r"a\u{1b}[2J\u{202e}b\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Visible<T>(pub T);

impl Visible<&str> {
    /// `text` made visible, in at most `most` characters. A cut never splits an escape, and is marked by `…`.
    pub fn shortened(text: &str, most: usize) -> String {
        let (mut shown, mut count, mut fitting) = (String::new(), 0, 0);
        for letter in text.chars() {
            let piece = Visible(letter).to_string();
            count += piece.chars().count();
            if count > most {
                return shown[..fitting].to_owned() + "…";
            }
            shown += &piece;
            fitting = if count < most { shown.len() } else { fitting };
        }
        shown
    }
}

impl<T: fmt::Display> fmt::Display for Visible<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(Escaping(f), "{}", self.0)
    }
}

struct Escaping<'a, 'f>(&'a mut fmt::Formatter<'f>);

impl Write for Escaping<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| {
            if is_invisible(letter) { write!(self.0, "{}", letter.escape_default()) } else { self.0.write_char(letter) }
        })
    }
}
