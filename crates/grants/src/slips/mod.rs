//! Typing and pasting errors that leave a restriction valid but matching nothing, such as `git push —force`.
//!
//! A mistyped allow rule only costs a question, but a mistyped restriction would be lost without a sign. So it is
//! refused. If the text could also be intended, as with the path `a, b`, both readings are enforced.

mod command;
mod invisible;
mod path;

pub use self::invisible::is_invisible;
pub(crate) use self::path::{also_starts_at_project, other_readings};

/// Why the text of a restriction would not match what it seems to. Each message names the cause, then the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TypingError {
    /// It holds a character that cannot be seen.
    #[error("it holds the invisible character U+{:04X}; type the text again without it", u32::from(*.0))]
    Invisible(char),
    /// A word processor or an input method has replaced a quote, a hyphen or a star.
    #[error("a shell takes `{0}` for a letter; use plain quotes and hyphens, or put the word in `'` if you mean it")]
    Typographic(char),
    /// Quote marks have become part of the text.
    #[error("its quote marks are taken as part of the name; remove them, or use one pair of plain quotes")]
    Quoted,
    /// Punctuation has become part of a word.
    #[error("`{0}` is taken as part of a word; give each rule its own item without it, or quote a word that has it")]
    Punctuation(char),
    /// It is a piece of a rule, or more than one.
    #[error("it is not one whole rule; give each rule its own item, in quotes")]
    NotOneRule,
    /// It is a Windows path that cannot be translated, such as `C:\Users`.
    #[error("it is a Windows path; start it with `/`, `~/` or a name in the project, and put `/` between folders")]
    WindowsPath,
}

impl TypingError {
    /// Checks the subject of a restriction as it was typed. Text inside shell quotes is taken to be intended.
    ///
    /// # Errors
    /// The first typing error in it.
    pub fn check_subject(text: &str) -> Result<(), Self> {
        command::check(text)
    }

    /// Checks the path or pattern of a restriction, as it was typed.
    ///
    /// # Errors
    /// The first typing error in it.
    pub fn check_path(text: &str) -> Result<(), Self> {
        path::check(text)
    }
}

const COMMAS: [char; 3] = [',', '，', '、'];
const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];
