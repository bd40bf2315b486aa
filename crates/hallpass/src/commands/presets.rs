//! The checklist of presets that `hallpass setup` offers.

use std::io::Write;

use anstyle::Style;
use grants::{Rule, RuleAction, Scope, Timestamp};
use subjects::{Preset, Subject};

use crate::confirm::Consent;
use crate::here::Here;
use crate::rule::show;
use crate::screen::Screen;

/// Lets the person pick presets for all projects. Without a person to pick, as with `--yes`, it adds none.
pub(super) fn offer(consent: &Consent) -> anyhow::Result<()> {
    if !consent.is_asked() {
        return Ok(());
    }
    let mut here = Here::load()?;
    let is_new =
        |rule: &Rule| !here.settings.rules().distinct(Timestamp::now()).any(|held| held.identity() == rule.identity());
    let everywhere = |preset| Rule::new(RuleAction::Allow, Subject::Preset(preset), Scope::Global);
    let rules: Vec<_> = Preset::ALL.into_iter().map(everywhere).filter(is_new).collect();
    if rules.is_empty() {
        return Ok(());
    }
    // A row of the list is cut at the edge of the screen, so the sentences stand above it.
    let screen = Screen::new();
    rules.iter().filter_map(Rule::preset_note).try_for_each(|note| screen.paragraph(Style::new(), "  ", &note))?;
    let names: Vec<_> = rules.iter().map(show::subject).collect();
    for index in screen.mark("What may agents do unasked, in all projects?", &names)? {
        here.settings.try_save_globally(&rules[index])?;
        writeln!(anstream::stdout(), "Saved: {}", show::line(&rules[index], &here))?;
    }
    Ok(writeln!(anstream::stdout())?)
}
