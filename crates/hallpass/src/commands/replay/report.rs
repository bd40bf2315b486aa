//! A replay's findings, for people and for tools.

use std::io::{self, Write};

use authorize::{Verdict, Visible};
use grants::{Anchors, Item, Rule};
use hosts::replay::{ReplayReport, SuggestedGrants};
use serde_json::{Value, json};

use super::caution;
use crate::here::Here;
use crate::rule::show;
use crate::text::{HEADING, colour, count};

/// The width of the longest bar, in characters.
const BAR_LEN: u64 = 16;

pub(super) fn write(out: &mut impl Write, report: &ReplayReport, files: usize, here: &Here) -> io::Result<()> {
    let counts = report.counts;
    let calls = counts.calls();
    let width = calls.to_string().len();
    writeln!(out, "{HEADING}{} in {}{HEADING:#}", count(calls, "call"), count(files as u64, "file"))?;
    let shares = [
        (Verdict::Allow, "allowed", counts.allowed),
        (Verdict::Allow, "left to the agent, with no prompt to spare", counts.left_to_agent),
        (Verdict::Ask, "asked", counts.asked),
        (Verdict::Deny, "denied", counts.denied),
    ];
    for (verdict, label, part) in shares.into_iter().filter(|_| calls > 0) {
        writeln!(out, "  {} {part:width$}  {label} ({}%)", bar(part, calls, verdict), percent(part, calls))?;
    }
    if counts.moved > 0 {
        writeln!(out, "Judged in this folder, because their own no longer exists: {}.", count(counts.moved, "call"))?;
    }
    if counts.broken_lines > 0 {
        writeln!(out, "Passed over: {}. Each should be one JSON record.", count(counts.broken_lines, "broken line"))?;
    }

    if let Some(&(.., most)) = report.reasons.first() {
        writeln!(out, "\n{HEADING}The commonest reasons{HEADING:#}")?;
        for &(verdict, ref why, calls) in &report.reasons {
            writeln!(out, "  {} {calls:width$}  {}: {}", bar(calls, most, verdict), verdict.as_str(), Visible(why))?;
        }
    }
    if !report.stops.is_empty() {
        writeln!(out, "\n{HEADING}What Hallpass would have stopped{HEADING:#}")?;
    }
    for (verdict, what, calls) in &report.stops {
        writeln!(out, "  {calls:width$}  {}: {}", verdict.as_str(), Visible(what))?;
    }
    if let Some(most) = report.savings.iter().map(|saving| saving.prompts).max() {
        let saved: u64 = report.savings.iter().map(|saving| saving.prompts).sum();
        writeln!(
            out,
            "\n{HEADING}Grants that would have saved {saved} of {}{HEADING:#}",
            count(counts.asked, "prompt")
        )?;
        for (saving, number) in report.savings.iter().zip(1..) {
            let bar = bar(saving.prompts, most, Verdict::Allow);
            writeln!(out, "  {bar} {:width$}  {number:2}. {}", saving.prompts, label(saving, here))?;
        }
        writeln!(out, "With them, you would be asked about {}% of the calls.", percent(counts.asked - saved, calls))?;
    }
    Ok(())
}

pub(super) fn json(report: &ReplayReport, files: usize, here: &Here) -> Value {
    let listed = |entries: &[(Verdict, String, u64)]| {
        let entry = |(verdict, why, calls): &(Verdict, _, _)| json!({"decision": verdict.as_str(), "reason": why, "calls": calls});
        entries.iter().map(entry).collect::<Value>()
    };
    let suggestions = report.savings.iter().map(|saving| {
        let project = saving.project.as_ref();
        let anchors =
            project.map_or_else(|| Anchors::global(here.home(), None), |root| Anchors::project(here.home(), root));
        let items = saving.rules.iter().filter_map(|rule| serde_json::to_value(Item::from_rule(rule, &anchors)).ok());
        let mut suggestion =
            json!({"allow": items.collect::<Value>(), "project": project.map(ToString::to_string), "saves": saving.prompts});
        if let Some(danger) = saving.rules.iter().find_map(|rule| caution::about(rule, project, here)) {
            suggestion["warning"] = danger.into();
        }
        suggestion
    });
    let counts = report.counts;
    json!({
        "files": files, "calls": counts.calls(),
        "allowed": counts.allowed, "left_to_agent": counts.left_to_agent,
        "asked": counts.asked, "denied": counts.denied,
        "moved": counts.moved, "broken_lines": counts.broken_lines,
        "reasons": listed(&report.reasons), "stops": listed(&report.stops),
        "suggestions": suggestions.collect::<Value>(),
    })
}

/// The grants, each with the place where it would hold and any danger.
pub(super) fn label(saving: &SuggestedGrants, here: &Here) -> String {
    let grant = |rule: &Rule| {
        let place =
            rule.scope.path().map_or_else(|| "everywhere".to_owned(), |path| format!("in {}", here.abbreviate(path)));
        let warning = caution::about(rule, saving.project.as_ref(), here)
            .map(|danger| format!(" (warning: it {danger})"))
            .unwrap_or_default();
        format!("`{}` {place}{warning}", show::subject(rule))
    };
    Visible(saving.rules.iter().map(grant).collect::<Vec<_>>().join(" and ")).to_string()
}

pub(super) fn bar(part: u64, whole: u64, verdict: Verdict) -> String {
    let style = colour(verdict);
    let filled = (part * BAR_LEN).div_ceil(whole);
    let cells: String = (0..BAR_LEN).map(|cell| if cell < filled { '█' } else { ' ' }).collect();
    format!("{style}{cells}{style:#}")
}

fn percent(part: u64, whole: u64) -> u64 {
    (part * 100 + whole / 2) / whole
}
