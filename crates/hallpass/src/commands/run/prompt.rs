//! The dialogue about one question.

use std::io;

use anstyle::Style;
use authorize::{Choice, Engine, Extent, Grant, Offer, ProgramClass, Question, Rule, Scope, Summary, Visible};

use crate::rule::show;
use crate::screen::Screen;
use crate::text::{HEADING, WARNING};

/// A longer command is cut to this many rows, until the user asks to see all of it.
const COMMAND_ROWS: usize = 8;
const GUTTER: &str = "  │ ";

enum Item<'o> {
    Once,
    Offer(&'o Offer),
    Deny,
    Inspect,
}

/// Shows `question`, and returns the reply. Leaving any menu denies.
pub(super) fn ask(engine: &Engine, question: &Question, screen: &Screen) -> io::Result<Choice> {
    let mut is_cut = false;
    for summary in question.summaries() {
        is_cut |= introduce(summary, screen)?;
    }
    question.preset_notes().iter().try_for_each(|note| screen.paragraph(Style::new(), "  ", note))?;
    let offers = engine.offers(question);
    let mut items: Vec<_> = [Item::Once].into_iter().chain(offers.iter().map(Item::Offer)).collect();
    items.extend([Item::Deny].into_iter().chain(is_cut.then_some(Item::Inspect)));
    let labels: Vec<_> = items.iter().map(Item::label).collect();
    let recommended = offers.iter().position(|offer| offer.is_recommended).map(|offer| offer + 1);
    // If we recommend no grant, the selected choice must not allow, since people press Enter out of habit.
    let preselected = recommended.unwrap_or(offers.len() + 1);
    loop {
        let reply = match screen.choose("Run it?", &labels, preselected)?.map(|chosen| &items[chosen]) {
            Some(Item::Once) => Some(Choice::Once),
            Some(Item::Offer(offer)) => grant(engine, question, offer, screen)?,
            Some(Item::Deny) | None => Some(denial()),
            Some(Item::Inspect) => {
                let lines = question.summaries().iter().flat_map(|summary| &summary.lines);
                lines.flat_map(|line| screen.rows(GUTTER, line)).try_for_each(|row| screen.line(Style::new(), &row))?;
                None
            }
        };
        if let Some(choice) = reply {
            return Ok(choice);
        }
    }
}

/// The rule's subject, with the path if it is about files.
pub(super) fn named(rule: &Rule) -> String {
    match &rule.scope {
        Scope::Folder(path) if rule.is_about_files() => {
            format!("`{}` at {}", rule.subject, path.display())
        }
        _ => format!("`{}`", show::subject(rule)),
    }
}

/// Returns whether the command was cut.
fn introduce(summary: &Summary, screen: &Screen) -> io::Result<bool> {
    let command: Vec<_> = summary.lines.iter().flat_map(|line| screen.rows(GUTTER, line)).collect();
    command.iter().take(COMMAND_ROWS).try_for_each(|row| screen.line(HEADING, row))?;
    let hidden = command.len().saturating_sub(COMMAND_ROWS);
    if hidden > 0 {
        screen.line(WARNING, &format!("  … not shown: {hidden} of its {} rows", command.len()))?;
    }
    for (index, row) in summary.rows().iter().enumerate() {
        let is_warning = (2..2 + summary.warnings.len()).contains(&index);
        screen.paragraph(if is_warning { WARNING } else { Style::new() }, if index == 0 { "" } else { "  " }, row)?;
    }
    Ok(hidden > 0)
}

/// Asks where `offer` should hold: in this project, one folder or everywhere. `None` goes back to the first menu.
fn grant(engine: &Engine, question: &Question, offer: &Offer, screen: &Screen) -> io::Result<Option<Choice>> {
    let choice = |extent| Choice::Grant(Grant { extent, rules: Some(offer.rules.clone()), is_confirmed: true });
    let first = if engine.project().is_some() { "In this project" } else { "In its folder and below" };
    let extents =
        [(Extent::Project, first), (Extent::Folder, "In its folder and below"), (Extent::Global, "In every project")];
    let places = |extent| -> Option<Vec<_>> {
        let rules = engine.rules_for(question, &choice(extent)).ok()?;
        Some(rules.iter().map(|rule| rule.scope.path().map(ToOwned::to_owned)).collect())
    };
    let is_worth_offering =
        |extent| places(extent).is_some() && (extent != Extent::Folder || places(extent) != places(Extent::Project));
    let extents: Vec<_> = extents.into_iter().filter(|&(extent, _)| is_worth_offering(extent)).collect();

    screen.line(Style::new(), "")?;
    for rule in &offer.rules {
        screen.paragraph(HEADING, "", &format!("Allow {}", Visible(named(rule))))?;
    }
    if let Some(class) = offer.confirmation {
        screen.paragraph(WARNING, "", &format!("warning: that covers {}", breadth(class)))?;
        match screen.choose("Are you sure?", &["No, go back", "Yes"], 0)? {
            None => return Ok(Some(denial())),
            Some(0) => return Ok(None),
            Some(_) => {}
        }
    }
    let labels: Vec<_> = extents.iter().map(|(_, label)| *label).chain(["Go back"]).collect();
    Ok(match screen.choose("Where?", &labels, 0)? {
        None => Some(denial()),
        Some(chosen) => extents.get(chosen).map(|&(extent, _)| choice(extent)),
    })
}

fn breadth(class: ProgramClass) -> &'static str {
    match class {
        ProgramClass::Ordinary => "every use of the program",
        ProgramClass::Destructive => "every use of a program that can destroy files or history",
        ProgramClass::Interpreter => "any code that the program is given",
    }
}

fn denial() -> Choice {
    Choice::Deny(String::new())
}

impl Item<'_> {
    fn label(&self) -> String {
        match self {
            Self::Once => "Allow once".to_owned(),
            Self::Offer(offer) => {
                let rules: Vec<_> = offer.rules.iter().map(named).collect();
                let remark = if offer.is_recommended { " (recommended)" } else { "" };
                format!("Always allow {}{remark}", Visible(rules.join(", ")))
            }
            Self::Deny => "Deny".to_owned(),
            Self::Inspect => "Show the whole command".to_owned(),
        }
    }
}
