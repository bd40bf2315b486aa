//! Going through the calls in a terminal.

use authorize::{Backlog, BacklogItem, Visible};

use super::{approve, list, save};
use crate::here::Here;
use crate::screen::Screen;

#[derive(Clone, Copy)]
enum Reply {
    Once,
    Save,
    Back,
}

/// Lets the person answer one call after another, until none is left or they are done.
pub(super) fn run(backlog: &Backlog<'_>, mut items: Vec<BacklogItem>, here: &mut Here) -> anyhow::Result<()> {
    let screen = Screen::new();
    while !items.is_empty() {
        let rows: Vec<_> = items.iter().map(row).chain(["Done".to_owned()]).collect();
        let Some(index) = screen.choose("Which call?", &rows, 0)?.filter(|&index| index < items.len()) else { break };
        let item = &items[index];
        list::describe(&mut anstream::stderr(), item, here)?;
        let offered = [
            item.is_approvable().then_some(("Let it through once", Reply::Once)),
            (!item.suggested.is_empty()).then_some(("Save what is suggested", Reply::Save)),
            Some(("Back", Reply::Back)),
        ];
        let (labels, replies): (Vec<_>, Vec<_>) = offered.into_iter().flatten().unzip();
        match screen.choose("What should happen?", &labels, 0)?.map(|chosen| replies[chosen]) {
            Some(Reply::Once) => approve(backlog, item)?,
            Some(Reply::Save) => save(item, here)?,
            Some(Reply::Back) => continue,
            None => break,
        }
        items.remove(index);
    }
    Ok(())
}

fn row(item: &BacklogItem) -> String {
    format!("{}  {:14} {:>4}×  {}", item.number, list::label(item.obstacle), item.count, Visible(&item.call))
}
