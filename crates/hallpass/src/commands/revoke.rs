//! `hallpass revoke`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use authorize::{Engine, Visible};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use grants::{Layer, Rule, RuleAction};

use crate::confirm::is_attended;
use crate::here::Here;
use crate::rule::{Selector, show};
use crate::screen::Screen;

const EFFECTS: [RuleAction; 3] = [RuleAction::Allow, RuleAction::Ask, RuleAction::Deny];

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  hallpass revoke                                choose from a list
  hallpass revoke 'cargo test :*'
  hallpass revoke 'git push :*' --global --effect ask
  hallpass revoke --read ~/notes")]
pub(crate) struct Args {
    /// Which rule to remove, if there are several for the same command or tool
    #[arg(long, value_parser = PossibleValuesParser::new(["allow", "ask", "deny"]).try_map(|name| name.parse::<RuleAction>()))]
    effect: Option<RuleAction>,
    #[command(flatten)]
    selector: Selector,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let here = Here::load()?;
        let rules = if self.selector.is_blank() && is_attended() { choose(&here)? } else { self.named(&here)? };
        if rules.is_empty() {
            writeln!(anstream::stdout(), "Nothing was revoked.")?;
        }
        let mut engine = Engine::open(here.folder.as_path())?;
        for rule in rules {
            if engine.revoke(&rule)? {
                writeln!(anstream::stdout(), "Revoked: {}", Visible(show::line(&rule, &here)))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    /// The saved rules that match the arguments. If the arguments name no folder, rules for any folder match.
    fn named(&self, here: &Here) -> anyhow::Result<Vec<Rule>> {
        let effects = EFFECTS.into_iter().filter(|&effect| self.effect.is_none_or(|chosen| chosen == effect));
        let wanted = effects.map(|effect| self.selector.rule(effect, here)).collect::<anyhow::Result<Vec<_>>>()?;
        let is_wanted = |rule: &&Rule| {
            wanted.iter().any(|it| {
                (it.effect, &it.subject, &it.host) == (rule.effect, &rule.subject, &rule.host)
                    && (self.selector.path().is_none() && self.selector.entry().is_none()
                        || it.scope.path() == rule.scope.path())
            })
        };
        let global_file = here.settings.locations().saved_globally();
        let is_global = |rule: &Rule| rule.source.file.as_deref() == Some(&global_file);
        let (found, elsewhere): (Vec<_>, Vec<_>) = (here.settings.rules().iter().filter(is_wanted).cloned())
            .partition(|rule| rule.source.layer == Layer::Saved && is_global(rule) == self.selector.global);
        if let Some(first) = found.first() {
            ensure!(
                found.iter().all(|rule| rule.effect == first.effect),
                "several rules have this subject; add --effect"
            );
            return Ok(found);
        }
        here.ensure_sound()?;
        match elsewhere.first() {
            Some(rule) if is_global(rule) => bail!("that rule is saved for all projects; add --global"),
            Some(rule) if rule.source.layer == Layer::Saved => bail!("that rule is this project's; leave out --global"),
            Some(rule) => bail!("that rule is in {}; edit the file to remove it", rule.source),
            None => bail!("no such rule is saved; `hallpass rules` lists them"),
        }
    }
}

fn choose(here: &Here) -> anyhow::Result<Vec<Rule>> {
    here.ensure_sound()?;
    let saved: Vec<_> = here.settings.rules().iter().filter(|rule| rule.source.layer == Layer::Saved).collect();
    ensure!(!saved.is_empty(), "no rule is saved");
    let labels: Vec<_> = saved.iter().map(|rule| Visible(show::line(rule, here)).to_string()).collect();
    let chosen = Screen::new().mark("Revoke which rules?", &labels)?;
    Ok(chosen.into_iter().map(|index| saved[index].clone()).collect())
}
