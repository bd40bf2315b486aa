//! `hallpass import`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use authorize::Visible;
use grants::RuleAction;
use hosts::Host;
use hosts::import::{Import, Omission, RulesFile, SkippedEntry};

use crate::agent;
use crate::confirm::Consent;
use crate::here::Here;
use crate::rule::show;
use crate::text::{HEADING, count};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
It reads the permission rules in your agents' settings, both yours and this project's, and changes none of them.
Your own become global rules, and the project's become this project's. They then hold for every agent.

Examples:
  hallpass import --dry-run
  hallpass import claude --yes")]
pub(crate) struct Args {
    /// The agent whose rules to read [default: all]
    #[arg(value_parser = agent::parser())]
    host: Option<Host>,
    #[command(flatten)]
    consent: Consent,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let mut here = Here::load()?;
        here.ensure_sound()?;
        let mut files = Vec::new();
        for host in Host::ALL.into_iter().filter(|&host| self.host.is_none_or(|named| named == host)) {
            files.extend(RulesFile::find(host, here.home().as_path(), here.project.as_ref())?);
        }
        let import = Import::read(&files, &here.settings)?;
        let mut out = anstream::stdout();
        describe(&mut out, &import, &here)?;
        if import.rules.is_empty() {
            return Ok(ExitCode::SUCCESS);
        }
        let rules = count(import.rules.len() as u64, "rule");
        if !self.consent.is_given(&format!("Save {rules}?"))? {
            writeln!(out, "Nothing was saved.")?;
            return Ok(ExitCode::SUCCESS);
        }
        import.rules.iter().try_for_each(|rule| here.settings.try_save(rule))?;
        writeln!(out, "Saved {rules}. `hallpass rules` lists them.")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(out: &mut impl Write, import: &Import, here: &Here) -> io::Result<()> {
    if import.files.is_empty() {
        return writeln!(out, "No rules that Hallpass can import were found, for you or for this project.");
    }
    import.files.iter().try_for_each(|file| writeln!(out, "Read {}", Visible(here.abbreviate(file))))?;
    let (allowances, restrictions): (Vec<_>, Vec<_>) =
        import.skipped.iter().partition(|it| it.effect == RuleAction::Allow);
    skipped(out, "Allowances that are left out", &allowances)?;
    skipped(out, "Restrictions that are not imported in full (their own agent still enforces them)", &restrictions)?;
    blocked_paths(out, &restrictions, here)?;

    if !import.rules.is_empty() {
        writeln!(out, "\n{HEADING}New rules{HEADING:#}")?;
    }
    for rule in &import.rules {
        writeln!(out, "  {}", Visible(show::line_with_danger(rule, here)))?;
    }
    writeln!(out)?;
    match import.known {
        0 if import.rules.is_empty() => writeln!(out, "There is nothing to import."),
        0 => Ok(()),
        known => writeln!(out, "Hallpass already has {} from these files.", count(known as u64, "rule")),
    }
}

/// Lists the entries under their reasons.
fn skipped(out: &mut impl Write, heading: &str, entries: &[&SkippedEntry]) -> io::Result<()> {
    const SHOWN_LEN: usize = 100;
    if !entries.is_empty() {
        writeln!(out, "\n{HEADING}{heading}{HEADING:#}")?;
    }
    let lines: BTreeSet<_> = entries.iter().map(|entry| (entry.why.to_string(), entry.effect, &entry.text)).collect();
    let mut last = None;
    for (why, effect, text) in &lines {
        if last.replace(why) != Some(why) {
            writeln!(out, "  {}:", Visible(why))?;
        }
        writeln!(out, "    {effect} {}", Visible::shortened(text, SHOWN_LEN))?;
    }
    Ok(())
}

/// Hallpass never writes the files that hold `blocked_paths`, so the user is shown what to put there.
fn blocked_paths(out: &mut impl Write, restrictions: &[&SkippedEntry], here: &Here) -> io::Result<()> {
    let patterns = restrictions.iter().filter_map(|entry| match &entry.why {
        Omission::PathPattern(pattern) => Some(pattern),
        _ => None,
    });
    let patterns: BTreeSet<_> = patterns.collect();
    if patterns.is_empty() {
        return Ok(());
    }
    let file = Visible(here.abbreviate(&here.settings.locations().global_settings()));
    writeln!(out, "\nTo deny all access to those paths, add this to {file} and import again:")?;
    // A JSON list is YAML too.
    writeln!(out, "  blocked_paths: {}", Visible(serde_json::to_string(&patterns)?))
}
