//! `hallpass doctor`.

mod agent;
mod own;
mod probe;

use std::io::{self, Write};
use std::process::ExitCode;

use authorize::{Verdict, Visible};
use hosts::Host;

use crate::here::Here;
use crate::text::{HEADING, colour, count};

/// Check that Hallpass works in each of your coding agents, and name the fix if not
#[derive(Debug, clap::Args)]
#[command(after_help = "\
It changes nothing. The exit status is 1 if there is a problem.

Examples:
  hallpass doctor
  hallpass doctor codex")]
pub(crate) struct Args {
    /// The agents to check [default: those that are installed]
    #[arg(value_name = "AGENT", value_parser = crate::agent::parser())]
    hosts: Vec<Host>,
}

/// The result of one check.
enum Check {
    Fine(String),
    /// Worth knowing, though nothing need be wrong.
    Note(String),
    Problem {
        what: String,
        fix: String,
    },
}

impl Args {
    pub(super) fn run(mut self) -> anyhow::Result<ExitCode> {
        let here = Here::load()?;
        let mut own = own::check(&here);
        if self.hosts.is_empty() {
            self.hosts.extend(Host::ALL.into_iter().filter(|host| host.is_installed(here.home().as_path())));
        }
        if self.hosts.is_empty() {
            own.push(Check::Note("no coding agent was found".to_owned()));
        }
        let (mut out, binary) = (anstream::stdout(), std::env::current_exe()?.canonicalize()?);
        let mut problems = report(&mut out, "Hallpass", &own)?;
        for host in self.hosts {
            problems += report(&mut out, &host.to_string(), &agent::check(host, &binary, &here))?;
        }
        writeln!(out, "{} found.", if problems == 0 { "No problem".to_owned() } else { count(problems, "problem") })?;
        Ok(if problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl Check {
    fn problem(what: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Problem { what: what.into(), fix: fix.into() }
    }
}

/// Returns the number of problems.
fn report(out: &mut impl Write, title: &str, checks: &[Check]) -> io::Result<u64> {
    writeln!(out, "{HEADING}{title}{HEADING:#}")?;
    let mut problems = 0;
    for check in checks {
        let (label, style, text) = match check {
            Check::Fine(text) => ("ok", colour(Verdict::Allow), text),
            Check::Note(text) => ("note", colour(Verdict::Ask), text),
            Check::Problem { what, .. } => ("problem", colour(Verdict::Deny), what),
        };
        writeln!(out, "  {style}{label:7}{style:#}  {}", Visible(text))?;
        if let Check::Problem { fix, .. } = check {
            writeln!(out, "           fix: {}", Visible(fix))?;
            problems += 1;
        }
    }
    writeln!(out)?;
    Ok(problems)
}
