//! Colours, warnings and tables. Control characters in text from elsewhere are escaped before it is printed.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use authorize::{Verdict, Visible};

pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();

pub(crate) fn colour(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Allow => AnsiColor::Green.on_default(),
        Verdict::NotCovered | Verdict::Guarded | Verdict::Ask => AnsiColor::Yellow.on_default(),
        Verdict::Deny => AnsiColor::Red.on_default(),
    }
}

/// "1 rule", "2 rules".
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(crate) fn warn(message: impl Display) -> io::Result<()> {
    writeln!(anstream::stderr(), "{WARNING}warning:{WARNING:#} {}", Visible(message))
}

/// Writes rows under their headings, leaving out the columns that are empty.
pub(crate) fn table<const N: usize>(out: &mut impl Write, headings: [&str; N], rows: &[[String; N]]) -> io::Result<()> {
    /// Columns are padded to at most this width, so that one very long cell misaligns only its own row.
    const MAX_PADDED: usize = 60;

    let rows: Vec<_> = rows.iter().map(|row| row.each_ref().map(|cell| Visible(cell).to_string())).collect();
    let columns: Vec<_> = (0..N)
        .filter_map(|column| {
            let widths = || rows.iter().map(|row| row[column].chars().count());
            let widest = widths().filter(|&width| width <= MAX_PADDED).fold(headings[column].len(), usize::max);
            widths().any(|width| width > 0).then_some((column, widest))
        })
        .collect();
    let line = |cells: [&str; N]| {
        let padded: Vec<_> = columns.iter().map(|&(column, width)| format!("{:width$}", cells[column])).collect();
        padded.join("  ").trim_end().to_owned()
    };
    writeln!(out, "{HEADING}{}{HEADING:#}", line(headings))?;
    rows.iter().try_for_each(|row| writeln!(out, "{}", line(row.each_ref().map(String::as_str))))
}
