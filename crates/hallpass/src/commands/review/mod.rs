//! `hallpass review`.

mod list;
mod menu;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use authorize::{Backlog, BacklogItem, Engine, Obstacle, Visible};

use crate::confirm::{agrees, is_attended};
use crate::here::Here;
use crate::rule::show;
use crate::text::warn;

/// List what was lately asked or stopped in this project, then save a grant or approve a call once
#[derive(Debug, clap::Args)]
#[command(after_help = "\
In a terminal it shows a menu. A call keeps its number, so the list may change while you choose.

Examples:
  hallpass review
  hallpass review --pick 481516,234207    save the grants that are suggested for these calls
  hallpass review --once 902114           let this call through one time")]
pub(crate) struct Args {
    /// Save the grants that are suggested for the calls with these numbers
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', group = "task")]
    pick: Vec<u32>,
    /// Let the stopped call with this number through, the next time that it comes
    #[arg(long, value_name = "NUMBER", group = "task")]
    once: Option<u32>,
    /// Only print the list, even in a terminal
    #[arg(long, group = "task")]
    list: bool,
    /// Print each call as one line of JSON
    #[arg(long, group = "task")]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let mut here = Here::load()?;
        here.settings.problems().iter().try_for_each(warn)?;
        let engine = Engine::open(here.folder.as_path())?;
        let backlog = engine.backlog().context("the settings say `audit: off`, so no call is kept for review")?;
        let items = backlog.items()?;
        if let Some(number) = self.once {
            let item = numbered(&items, number)?;
            ensure_approvable(item)?;
            // The number may have come from the agent, so a person is shown what it stands for.
            list::describe(&mut anstream::stdout(), item, &here)?;
            if !agrees("Let it through once?", !is_attended())? {
                return Ok(ExitCode::FAILURE);
            }
            approve(&backlog, item)?;
        } else if !self.pick.is_empty() {
            let chosen = self.pick.iter().map(|&number| numbered(&items, number)).collect::<Result<Vec<_>, _>>()?;
            if let Some(item) = chosen.iter().find(|item| item.suggested.is_empty()) {
                bail!("no grant is suggested for {}, so nothing was saved", item.number);
            }
            chosen.into_iter().try_for_each(|item| save(item, &mut here))?;
        } else if self.json {
            list::json(&items, &here)?;
        } else if self.list || items.is_empty() || !is_attended() {
            list::text(&items, &here)?;
        } else {
            menu::run(&backlog, items, &mut here)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn numbered(items: &[BacklogItem], number: u32) -> anyhow::Result<&BacklogItem> {
    let mut found = items.iter().filter(|item| item.number == number);
    let item = found.next().with_context(|| format!("no call in this project has the number {number}"))?;
    ensure!(found.next().is_none(), "several calls have the number {number}; choose one from the menu in a terminal");
    Ok(item)
}

fn ensure_approvable(item: &BacklogItem) -> anyhow::Result<()> {
    let why = match item.obstacle {
        _ if item.is_approvable() => return Ok(()),
        Obstacle::NotCovered => "Hallpass did not stop it",
        Obstacle::Question => "it holds a secret, so nothing was kept to recognise it by; run it yourself",
        Obstacle::Denied => "it is denied, and only a change of the settings lifts that",
    };
    bail!("{} cannot be approved: {why}", item.number)
}

fn approve(backlog: &Backlog<'_>, item: &BacklogItem) -> anyhow::Result<()> {
    backlog.approve(item).context("cannot save the approval")?;
    let minutes = Backlog::APPROVAL_LIFETIME.as_secs() / 60;
    Ok(writeln!(anstream::stdout(), "Approved once. Tell the agent to make the same call within {minutes} minutes.")?)
}

fn save(item: &BacklogItem, here: &mut Here) -> anyhow::Result<()> {
    for rule in &item.suggested {
        here.settings.try_save(rule)?;
        writeln!(anstream::stdout(), "Saved: {}", Visible(show::line_with_danger(rule, here)))?;
    }
    Ok(())
}
