//! Compares the options in the descriptions of the most used programs with those in the programs' own help.
//!
//! Machines differ in their versions, so only the options in `recorded.txt` can fail the check. What an installed
//! version has beyond those is reported, and [`record`] adds it to that file.

mod commands;
mod help;

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use programs::{Description, OptionSpec};

use self::commands::{COMMANDS, Command};
use self::help::installed_options;

/// A line for each command: its name, a colon, and every option that its help was seen to list.
const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/options/recorded.txt");

/// Runs the oracle, and writes its findings to `out`.
///
/// # Errors
/// If a recorded option is neither described nor left out on purpose.
pub fn run(out: &mut dyn Write) -> Result<()> {
    let record = fs::read_to_string(RECORD).with_context(|| format!("cannot read {RECORD}"))?;
    let (mut count, mut faults) = (0, Vec::new());
    for command in COMMANDS {
        let (name, recorded) = (command.name, recorded_options(&record, command.name));
        ensure!(!recorded.is_empty(), "no option of `{name}` is recorded; install it and run with `--record`");
        count += recorded.len();
        faults.extend(command.lacking(&recorded)?.into_iter().map(|option| format!("{name} {option}")));
        let Some(installed) = installed_options(name) else {
            writeln!(out, "options: `{name}` is not installed or lists no options, so only its record was compared")?;
            continue;
        };
        let new = command.lacking(&(&installed - &recorded))?;
        if !new.is_empty() {
            writeln!(out, "options: the installed `{name}` has options that we lack: {}", new.join(" "))?;
        }
    }
    ensure!(faults.is_empty(), "describe these, or leave them out in `options/commands.rs`: {}", faults.join(", "));
    writeln!(out, "options: all {count} recorded options of {} commands are accounted for", COMMANDS.len())?;
    Ok(())
}

/// Adds the options of the installed versions to the record.
///
/// # Errors
/// If the record cannot be read or written.
pub fn record() -> Result<()> {
    let record = fs::read_to_string(RECORD).with_context(|| format!("cannot read {RECORD}"))?;
    let line = |command: &Command| {
        let options = &recorded_options(&record, command.name) | &installed_options(command.name).unwrap_or_default();
        [command.name, ": ", &Vec::from_iter(options).join(" "), "\n"].concat()
    };
    fs::write(RECORD, COMMANDS.iter().map(line).collect::<String>()).with_context(|| format!("cannot write {RECORD}"))
}

fn recorded_options(record: &str, name: &str) -> BTreeSet<String> {
    let line = record.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    line.unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}

impl Command {
    /// Those of `options` that are neither described nor left out on purpose.
    fn lacking(&self, options: &BTreeSet<String>) -> Result<Vec<String>> {
        let description = self.description().with_context(|| format!("`{}` has no description", self.name))?;
        let described = description.option_specs().flat_map(OptionSpec::spellings).chain(description.probe_words());
        let mut known: BTreeSet<_> = described.collect();
        for (spellings, why) in self.left_out {
            for option in spellings.split(' ') {
                ensure!(
                    known.insert(option),
                    "`{} {option}` is described, but listed as left out ({why:?})",
                    self.name
                );
            }
        }
        Ok(options.iter().filter(|option| !known.contains(option.as_str())).cloned().collect())
    }

    fn description(&self) -> Option<&'static Description> {
        let mut words = self.name.split(' ');
        let program = programs::lookup(words.next()?)?;
        words.try_fold(program, Description::child)
    }
}

#[test]
fn only_an_option_that_is_neither_described_nor_left_out_is_lacking() {
    let sort = COMMANDS.iter().find(|command| command.name == "sort").unwrap();
    let options = recorded_options("sorted: -y\nsort: -r --files0-from --novel\n", "sort");
    assert_eq!(sort.lacking(&options).unwrap(), ["--novel"]);
}
