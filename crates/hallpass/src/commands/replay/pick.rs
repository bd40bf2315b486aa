//! Saving the suggested grants that the user chooses.

use std::io::Write;

use anyhow::Context;
use grants::Settings;
use hosts::replay::SuggestedGrants;
use pathscope::Project;

use super::report::label;
use crate::here::Here;
use crate::screen::Screen;

/// Saves the suggestions with these numbers, which start at 1. If there are no numbers, the user picks from a menu.
pub(super) fn save(
    out: &mut impl Write,
    savings: &[SuggestedGrants],
    numbers: &[usize],
    here: &Here,
) -> anyhow::Result<()> {
    writeln!(out)?;
    let numbered = |&number: &usize| {
        number
            .checked_sub(1)
            .and_then(|index| savings.get(index))
            .with_context(|| format!("there is no suggestion {number}"))
    };
    let chosen = if numbers.is_empty() {
        ask(savings, here)?
    } else {
        numbers.iter().map(numbered).collect::<Result<_, _>>()?
    };
    if chosen.is_empty() {
        writeln!(out, "Nothing was saved.")?;
    }
    for saving in chosen {
        let project = saving.project.clone().and_then(|root| Project::at(root, here.home()));
        let mut settings = Settings::load(here.settings.locations(), project.as_ref());
        settings.try_save_all(&saving.rules, |_| false)?;
        writeln!(out, "Saved {}", label(saving, here))?;
    }
    Ok(())
}

fn ask<'s>(savings: &'s [SuggestedGrants], here: &Here) -> anyhow::Result<Vec<&'s SuggestedGrants>> {
    let labels: Vec<_> =
        savings.iter().zip(1..).map(|(saving, number)| format!("{number:2}. {}", label(saving, here))).collect();
    Ok(Screen::new().mark("Save which grants?", &labels)?.into_iter().map(|index| &savings[index]).collect())
}
