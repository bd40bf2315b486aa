//! `hallpass allow`, `ask` and `deny`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::ensure;
use authorize::Visible;
use grants::{Anchors, Item, Rule, RuleAction, Scope, Timestamp};
use jiff::Span;
use jiff::tz::TimeZone;
use pathscope::Project;
use subjects::{PatternTail, Subject};

use crate::confirm::agrees;
use crate::here::Here;
use crate::rule::{Selector, show};
use crate::text::warn;

pub(super) const ALLOW_EXAMPLES: &str = "\
Examples:
  hallpass allow 'cargo test :*'                 with any further arguments, in this project
  hallpass allow preset:build                    a whole kind of work, in this project
  hallpass allow 'npm run lint' --global         just this command, in every project
  hallpass allow 'make :*' --in docs --expires 2h
  hallpass allow --read ~/notes
  hallpass allow --host docs.rs
  hallpass allow --tool 'mcp__docs__*'
  hallpass allow '{\"subject\":\"make :*\",\"path_scope\":\"docs\"}'    an item of `suggest`";

pub(super) const ASK_EXAMPLES: &str = "\
Examples:
  hallpass ask 'git push :*' --global
  hallpass ask --write migrations --reason 'These run in production.'";

pub(super) const DENY_EXAMPLES: &str = "\
Examples:
  hallpass deny 'npm :*' --reason 'This project uses pnpm.'
  hallpass deny 'git push --force :*' --global
  hallpass deny --write vendor
  hallpass deny --host pastebin.com";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The reason for the rule, which the agent is told when the rule stops it
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// When the rule ends: after a time such as `2h` or `30d`, or at a date such as 2030-01-31
    #[arg(long, value_name = "WHEN", value_parser = expiry)]
    expires: Option<Timestamp>,
    /// Confirm a very wide allowance without being asked
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    selector: Selector,
}

impl Args {
    pub(super) fn run(self, effect: RuleAction) -> anyhow::Result<ExitCode> {
        let mut here = Here::load()?;
        // Warn about broken settings first, because saving can hide a problem: it creates the file behind a dangling
        // link.
        here.settings.problems().iter().try_for_each(warn)?;
        if effect != RuleAction::Allow {
            self.selector.check_for_slips()?;
        }
        let rule = self.selector.rule(effect, &here)?;
        let rule = Rule { reason: self.reason.or(rule.reason), expires: self.expires.or(rule.expires), ..rule };
        effect.check(&rule.subject)?;
        if let Some(danger) = show::danger(&rule, &here) {
            warn(format_args!("`{}` {danger}", show::subject(&rule)))?;
            if !agrees("Allow it?", self.yes)? {
                return Ok(ExitCode::FAILURE);
            }
        }
        for rule in [&rule].into_iter().chain(&other_readings(&rule, &here)) {
            if self.selector.global { here.settings.try_save_globally(rule) } else { here.settings.try_save(rule) }?;
            writeln!(anstream::stdout(), "Saved: {}", Visible(show::line(rule, &here)))?;
        }
        for other in here.settings.rules().distinct(Timestamp::now()).filter(|other| overrules(other, &rule)) {
            warn(format_args!("the stricter rule wins: {}, from {}", show::line(other, &here), other.source))?;
        }
        if effect == RuleAction::Allow && here.settings.denies_all_of(&rule.scope) {
            warn(
                "that path is protected, and stays denied; see `unprotected_paths` and `blocked_paths` in the settings",
            )?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Further rules for the other places that a restriction's path may mean, just as in the global settings. For example,
/// `/secrets` may also mean the folder of that name at the project's root.
fn other_readings(rule: &Rule, here: &Here) -> Vec<Rule> {
    if rule.effect == RuleAction::Allow || !matches!(rule.scope, Scope::Folder(_)) {
        return Vec::new();
    }
    let anchors = Anchors::global(here.home(), here.project.as_ref().map(Project::main_root));
    let others = Item::from_rule(rule, &anchors).other_readings(&anchors).into_iter();
    others.flat_map(|other| other.into_rule(rule.effect, &anchors, rule.source.clone())).collect()
}

/// Whether `other` is stricter than `rule` and covers everything that `rule` does, so that `rule` has no effect.
fn overrules(other: &Rule, rule: &Rule) -> bool {
    let takes_in = match (&other.subject, &rule.subject) {
        (Subject::Command(wide), Subject::Command(narrow)) if *wide.tail() == PatternTail::Any => {
            wide.covers(narrow.environment(), narrow.words(), &grants::on_disk).is_some()
        }
        _ => false,
    };
    other.effect > rule.effect && other.host == rule.host && (takes_in || other.subject == rule.subject)
}

fn expiry(text: &str) -> anyhow::Result<Timestamp> {
    let now = Timestamp::from_second(Timestamp::now().as_second())?;
    let end = match text.parse::<Span>() {
        Ok(span) => now.to_zoned_datetime(TimeZone::UTC).checked_add(span)?.timestamp(),
        Err(_) => grants::parse_expiry(text)?,
    };
    ensure!(end > now, "{} has already passed", show::time(end));
    Ok(end)
}
