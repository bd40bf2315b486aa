//! Errors in a settings file, and notices about one.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Why a file cannot be used. While there is one, the settings are broken.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct SettingsProblem {
    /// The file, unless the text came from memory.
    pub file: Option<Arc<Path>>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub fix: String,
}

/// Something that the user should be told, though it breaks nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    /// The file, unless the settings came from memory.
    pub file: Option<Arc<Path>>,
    /// What there is to tell.
    pub kind: NoticeKind,
}

/// What a [`Notice`] tells.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoticeKind {
    /// A project's file has allowances, and this content has not been trusted.
    Untrusted,
    /// An entry is ignored, narrowed or wider than it looks. The text says which and why.
    Entry(String),
    /// The file has changed, and what it now says holds.
    Reloaded,
    /// A project's file has gone, and its restrictions still hold.
    Removed,
    /// The project was moved from this folder. The restrictions that were saved for it there still hold.
    Moved(PathBuf),
    /// The file has restrictions for a project in this folder, which is gone.
    LeftBehind(PathBuf),
    /// The file has changed, and cannot be used.
    Broken(SettingsProblem),
}

impl SettingsProblem {
    pub(crate) fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { file: None, line: None, cause: cause.into(), fix: fix.into() }
    }

    /// Splits a parser's message into cause and fix. Our messages have the form `cause; fix`, and the parser appends
    /// the position.
    pub(crate) fn parsing(message: &str, line: usize, column: usize, usual_fix: &str) -> Self {
        let message = message.replacen(&format!(" at line {line} column {column}"), "", 1);
        let (cause, fix) = message.rsplit_once("; ").unwrap_or((&message, usual_fix));
        Self { line: Some(line), ..Self::new(cause, fix) }
    }

    pub(crate) fn in_file(self, file: &Arc<Path>) -> Self {
        Self { file: Some(Arc::clone(file)), ..self }
    }
}

impl fmt::Display for SettingsProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        write!(f, "{}; {}", self.cause, self.fix)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match &self.kind {
            NoticeKind::Broken(problem) => return write!(f, "{problem} (until then, nothing is allowed unasked)"),
            NoticeKind::Untrusted => "its allowances are ignored until you review them with `hallpass trust`",
            NoticeKind::Entry(text) => text,
            NoticeKind::Moved(from) => &format!(
                "this project was moved from {}; its saved restrictions still hold, but not its allowances or trust",
                from.display()
            ),
            NoticeKind::LeftBehind(root) => &format!(
                "its restrictions are for {}, which is gone; if that project has moved, save them again there, \
                 then remove this file",
                root.display()
            ),
            NoticeKind::Reloaded => "reloaded",
            NoticeKind::Removed => "removed; its restrictions hold until a restart",
        };
        match &self.file {
            Some(file) => write!(f, "{}: {text}", file.display()),
            None => f.write_str(text),
        }
    }
}
