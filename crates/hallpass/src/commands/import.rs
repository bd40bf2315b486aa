//! `hallpass import`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use authorize::Visible;
use grants::{Rule, RuleAction};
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
Ask rules stay with their own agent, and what you have revoked does not come back.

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
            files.extend(RulesFile::find(host, here.home(), &here.folder)?);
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
        import.save(&mut here.settings)?;
        writeln!(out, "Saved {rules}. `hallpass rules` lists them.")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(out: &mut impl Write, import: &Import, here: &Here) -> io::Result<()> {
    if import.files.is_empty() {
        return writeln!(out, "No rules that Hallpass can import were found, for you or for this project.");
    }
    import.files.iter().try_for_each(|file| writeln!(out, "Read {}", Visible(here.abbreviate(file))))?;
    let skipped_with = |effect| import.skipped.iter().filter(|it| it.effect == effect).collect::<Vec<_>>();
    skipped(out, "Allowances that are left out", &skipped_with(RuleAction::Allow))?;
    skipped(out, "Ask rules that stay with their own agent", &skipped_with(RuleAction::Ask))?;
    let restrictions = skipped_with(RuleAction::Deny);
    skipped(out, "Restrictions that are not imported in full (their own agent still enforces them)", &restrictions)?;
    blocked_paths(out, &restrictions, here)?;

    rules(out, "Left out, because you revoked them", &import.revoked, here)?;
    rules(out, "Saved rules that an earlier import may have copied", &import.outdated, here)?;
    if !import.outdated.is_empty() {
        writeln!(
            out,
            "  They hold for every agent, and an ask rule is a denial in one that cannot ask, such as Codex."
        )?;
        writeln!(out, "  If you did not add them yourself, run `hallpass revoke` and choose all of them.")?;
    }
    rules(out, "New rules", &import.rules, here)?;
    writeln!(out)?;
    match import.known {
        0 if import.rules.is_empty() => writeln!(out, "There is nothing to import."),
        0 => Ok(()),
        known => writeln!(out, "Hallpass already has {} from these files.", count(known as u64, "rule")),
    }
}

fn rules(out: &mut impl Write, heading: &str, rules: &[Rule], here: &Here) -> io::Result<()> {
    if !rules.is_empty() {
        writeln!(out, "\n{HEADING}{heading}{HEADING:#}")?;
    }
    rules.iter().try_for_each(|rule| writeln!(out, "  {}", Visible(show::line_with_danger(rule, here))))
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
