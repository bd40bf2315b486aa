//! The calls as text and as JSON.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use authorize::{BacklogItem, Obstacle, Visible};
use grants::Item;
use serde_json::json;

use crate::here::Here;
use crate::rule::show;
use crate::text::{HEADING, count};

pub(super) fn text(items: &[BacklogItem], here: &Here) -> io::Result<()> {
    let mut out = BufWriter::new(anstream::stdout());
    if items.is_empty() {
        writeln!(out, "Nothing was asked or stopped here in the last seven days.")?;
    }
    for item in items {
        describe(&mut out, item, here)?;
        writeln!(out)?;
    }
    if items.iter().any(|item| !item.suggested.is_empty()) {
        writeln!(out, "To save a suggestion: hallpass review --pick NUMBER")?;
    }
    if items.iter().any(BacklogItem::is_approvable) {
        writeln!(out, "To let a call that needs approval through once: hallpass review --once NUMBER")?;
    }
    out.flush()
}

pub(super) fn describe(out: &mut impl Write, item: &BacklogItem, here: &Here) -> io::Result<()> {
    let (times, last) = (count(item.count, "time"), show::time(item.last));
    writeln!(out, "{HEADING}{}  {}{HEADING:#}", item.number, Visible(&item.call))?;
    let folder = here.abbreviate(Path::new(&item.folder));
    writeln!(out, "  {}, {times}, last at {last} in {}", label(item.obstacle), Visible(folder))?;
    if item.obstacle != Obstacle::NotCovered {
        writeln!(out, "  why: {}", Visible(&item.reason))?;
    }
    let mut suggested = item.suggested.iter();
    suggested.try_for_each(|rule| writeln!(out, "  suggested: {}", Visible(show::line_with_danger(rule, here))))
}

pub(super) fn label(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::NotCovered => "not covered",
        Obstacle::Question => "needs approval",
        Obstacle::Denied => "denied",
    }
}

pub(super) fn json(items: &[BacklogItem], here: &Here) -> io::Result<()> {
    let (mut out, anchors) = (BufWriter::new(io::stdout()), here.settings.anchors());
    for item in items {
        let suggest: Vec<_> = item.suggested.iter().map(|rule| Item::from_rule(rule, &anchors)).collect();
        let line = json!({
            "number": item.number, "kind": item.obstacle, "count": item.count, "last": item.last, "call": item.call,
            "folder": item.folder, "reason": item.reason, "suggest": suggest, "once": item.is_approvable(),
        });
        writeln!(out, "{line}")?;
    }
    out.flush()
}
