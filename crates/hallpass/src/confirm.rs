//! Asking the person at the terminal.

use std::io::{self, IsTerminal, Write};

use anyhow::ensure;

use crate::screen::discard_typed;

/// The `--yes` and `--dry-run` options of a command that shows a change before it makes it.
#[derive(Debug, clap::Args)]
pub(crate) struct Consent {
    /// Make the change without being asked
    #[arg(long, short)]
    yes: bool,
    /// Only show the change
    #[arg(long, short = 'n')]
    dry_run: bool,
}

impl Consent {
    /// Whether a person is there and is asked, because neither option was given.
    pub(crate) fn is_asked(&self) -> bool {
        !self.yes && !self.dry_run && is_attended()
    }

    pub(crate) fn is_given(&self, question: &str) -> anyhow::Result<bool> {
        Ok(!self.dry_run && agrees(question, self.yes)?)
    }
}

/// Whether there is a person to ask.
pub(crate) fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Whether the user agrees, beforehand with `--yes` or now. The default is no.
pub(crate) fn agrees(question: &str, yes: bool) -> anyhow::Result<bool> {
    if yes {
        return Ok(true);
    }
    ensure!(is_attended(), "this needs a confirmation, and there is no terminal; pass --yes to give it");
    discard_typed()?;
    write!(io::stderr(), "{question} [y/N] ")?;
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    Ok(matches!(reply.trim().to_ascii_lowercase().as_str(), "y" | "yes"))
}
