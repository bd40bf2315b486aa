//! `hallpass setup`.

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, bail};
use authorize::Visible;
use hosts::Host;
use hosts::setup::SettingsEdit;
use similar::{ChangeTag, TextDiff};

use crate::agent;
use crate::confirm::Consent;
use crate::here::Here;
use crate::text::{HEADING, warn};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
It changes the agent's user settings, and leaves the rest of the file as it is.

Examples:
  hallpass setup                  every agent that is installed
  hallpass setup claude --yes
  hallpass setup --dry-run
  hallpass setup --remove         do this before you uninstall or move Hallpass")]
pub(crate) struct Args {
    /// The agent to set up [default: all that are installed]
    #[arg(value_parser = agent::parser())]
    host: Option<Host>,
    #[command(flatten)]
    consent: Consent,
    /// Take the hook out again
    #[arg(long)]
    remove: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let here = Here::load()?;
        let home = here.home().as_path();
        let is_wanted = |host: &Host| self.host.map_or_else(|| host.is_installed(home), |named| named == *host);
        let hosts: Vec<_> = Host::ALL.into_iter().filter(is_wanted).collect();
        if hosts.is_empty() {
            let [first, others @ ..] = Host::ALL.map(Host::name);
            bail!("no coding agent was found; name one, as in `hallpass setup {first}` (or {})", others.join(", "));
        }
        let program = std::env::current_exe().context("cannot tell where this program is")?;

        let (mut is_changed, mut was_set_up, mut status) = (false, false, ExitCode::SUCCESS);
        for host in hosts {
            let edits =
                if self.remove { SettingsEdit::remove(host, home) } else { SettingsEdit::add(host, home, &program) };
            was_set_up |= edits.as_ref().is_ok_and(|edits| edits.iter().all(SettingsEdit::is_empty));
            let outcome = match edits {
                Ok(edits) if !self.offer(host, &edits, &here)? => continue,
                edits => edits.and_then(|edits| edits.iter().try_for_each(SettingsEdit::apply).map(|()| edits)),
            };
            match outcome {
                Ok(edits) => {
                    self.report(host, &edits)?;
                    is_changed = true;
                }
                // A problem with one agent's file should not stop us from setting up the others.
                Err(error) => {
                    warn(error)?;
                    status = ExitCode::from(crate::FAILURE);
                }
            }
        }
        if (is_changed || was_set_up) && !self.remove {
            super::presets::offer(&self.consent)?;
        }
        if is_changed && !self.remove {
            writeln!(anstream::stdout(), "{NEXT}")?;
        }
        Ok(status)
    }

    /// Shows the change, and returns whether to make it.
    fn offer(&self, host: Host, edits: &[SettingsEdit], here: &Here) -> anyhow::Result<bool> {
        let mut out = anstream::stdout();
        writeln!(out, "{HEADING}{host}{HEADING:#}: {}", Visible(here.abbreviate(&edits[0].file)))?;
        if edits.iter().all(SettingsEdit::is_empty) {
            writeln!(out, "{}", if self.remove { "It has no Hallpass hook." } else { "The hook is already there." })?;
            notes(&mut out, edits)?;
            return Ok(false);
        }
        for edit in edits.iter().filter(|edit| !edit.is_empty()) {
            if edit.is_glue {
                let verb = if self.remove { "Remove" } else { "Write" };
                writeln!(out, "{verb} {}", Visible(here.abbreviate(&edit.file)))?;
            } else {
                difference(&mut out, edit)?;
            }
        }
        let is_agreed = self.consent.is_given("Make this change?")?;
        if !is_agreed {
            writeln!(out, "Nothing was changed.\n")?;
        }
        Ok(is_agreed)
    }

    fn report(&self, host: Host, edits: &[SettingsEdit]) -> io::Result<()> {
        let mut out = anstream::stdout();
        if self.remove {
            return writeln!(out, "The hook is removed. Restart {host}.\n");
        }
        writeln!(out, "The hook is added.")?;
        notes(&mut out, edits)
    }
}

const NEXT: &str = "\
For fewer prompts:
  hallpass import           copy the rules that you already have
  hallpass replay --pick    choose grants from your own history";

fn notes(out: &mut impl Write, edits: &[SettingsEdit]) -> io::Result<()> {
    edits.iter().flat_map(|edit| &edit.notes).try_for_each(|note| writeln!(out, "  - {note}"))?;
    writeln!(out)
}

/// Prints only the lines that change, because the rest of a settings file may hold API keys.
fn difference(out: &mut impl Write, change: &SettingsEdit) -> io::Result<()> {
    let [before, after] = [&change.before, &change.after].map(|text| text.as_deref().unwrap_or_default());
    for line in TextDiff::from_lines(before, after).iter_all_changes() {
        let style: Style = match line.tag() {
            ChangeTag::Equal => continue,
            ChangeTag::Delete => AnsiColor::Red.on_default(),
            ChangeTag::Insert => AnsiColor::Green.on_default(),
        };
        let text = line.value().trim_end().replace('\t', "    ");
        let text = if subjects::text_holds_secret(&text) { "(a line that may hold a secret)" } else { &text };
        writeln!(out, "{style}{} {}{style:#}", line.tag(), Visible(text))?;
    }
    Ok(())
}
