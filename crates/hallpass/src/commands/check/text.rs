//! A judgement for people to read.

use std::io::{self, Write};

use anstyle::Style;
use authorize::{Engine, Judgement, Request, Rule, Verdict, Visible};
use shellwords::Span;

use crate::text::{HEADING, colour};

const FAINT: Style = Style::new().dimmed();
/// A long line is cut to this many characters on each side of where the deciding part starts.
const WINDOW: usize = 60;

pub(super) fn explain(out: &mut impl Write, command: &str, judgement: &Judgement) -> io::Result<()> {
    for index in 0..judgement.steps().len() {
        step(out, command, judgement, index)?;
    }
    if !judgement.steps().is_empty() {
        writeln!(out)?;
    }
    let verdict = judgement.verdict();
    let style = colour(verdict).bold();
    let kind = if verdict == Verdict::Guarded { " (guarded)" } else { "" };
    writeln!(out, "{style}{}{style:#}{kind}: {}", verdict.as_str(), judgement.message())?;
    if let Some(span) =
        judgement.deciding().and_then(|finding| judgement.span_of(finding)).filter(|_| verdict != Verdict::Allow)
    {
        point_at(out, command, span, style)?;
    }
    Ok(())
}

/// Shows how to save the `suggested` rules, and if they hold a preset, the narrow ones next.
pub(super) fn advise(
    out: &mut impl Write,
    engine: &Engine,
    request: &Request,
    judgement: &Judgement,
    suggested: &[Rule],
) -> io::Result<()> {
    let mut list = |title: &str, lines: &[String]| match lines {
        [] => Ok(()),
        _ => writeln!(out, "\n{title}\n  {}", lines.join("\n  ")),
    };
    list("To allow this from now on:", &engine.saving_commands(suggested, judgement))?;
    let notes: Vec<_> = suggested.iter().filter_map(Rule::preset_note).collect();
    if !notes.is_empty() {
        list("That allows a whole kind of work:", &notes)?;
        list("To allow less:", &engine.saving_commands(&engine.suggest_narrowly(request, judgement), judgement))?;
    }
    Ok(())
}

fn step(out: &mut impl Write, command: &str, judgement: &Judgement, index: usize) -> io::Result<()> {
    let step = &judgement.steps()[index];
    let first_line = || Visible(command[step.span.range()].lines().next().unwrap_or_default()).to_string();
    let title = judgement.command_line(index).unwrap_or_else(first_line);
    write!(out, "{:>2}. {HEADING}{title}{HEADING:#}", index + 1)?;
    match &step.folder {
        folder if folder.as_ref() == judgement.cwd() => writeln!(out)?,
        Some(folder) => writeln!(out, "  {FAINT}(in {}){FAINT:#}", judgement.short(folder.as_path()))?,
        None => writeln!(out, "  {FAINT}(in an unknown folder){FAINT:#}")?,
    }
    let mut line = |verdict: Verdict, text: String| {
        let style = colour(verdict).bold();
        writeln!(out, "    {style}{:5}{style:#}  {text}", verdict.as_str())
    };
    if judgement.findings_on(index).is_empty() {
        return line(Verdict::Allow, "touches no file".to_owned());
    }
    judgement.findings_to_show(index).try_for_each(|finding| {
        let why = judgement.why(&finding.reason);
        let effect = judgement.effect_of(finding).map(|effect| judgement.describe(effect));
        line(finding.reason.verdict(), effect.map(|effect| format!("{effect}: {why}")).unwrap_or(why))
    })
}

/// Shows the line that `span` starts on, and marks the span under it.
fn point_at(out: &mut impl Write, command: &str, span: Span, style: Style) -> io::Result<()> {
    let before = command[..span.start()].rsplit('\n').next().unwrap_or_default();
    let before: String = before.chars().skip(before.chars().count().saturating_sub(WINDOW)).collect();
    let rest: String = command[span.start()..].chars().take_while(|&letter| letter != '\n').take(WINDOW).collect();
    let marked = &rest[..rest.len().min(span.range().len())];
    let width = |text: &str| unicode_width::UnicodeWidthStr::width(Visible(text).to_string().as_str());
    writeln!(out, "  {}{}", Visible(&before), Visible(&rest))?;
    writeln!(out, "  {}{style}{}{style:#}", " ".repeat(width(&before)), "^".repeat(width(marked).max(1)))
}
