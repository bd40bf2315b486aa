//! The stubs, and what they record.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::session::Shell;

/// The programs that record how they were run. `q` also prints awkward text, and `ls` is one that only reads.
pub(super) const STUBS: [&str; 4] = ["ls", "p", "q", "s"];
/// The variables that scripts set.
pub(super) const WATCHED: [&str; 7] = ["E", "HOME", "a", "b", "d", "e", "n"];

const END_OF_RECORD: &str = "\x1e";
/// Stands for a line end, at which bash would flush half a record.
const LINE_END: &str = "\x1d";

/// One run of a stub.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Record {
    pub(super) words: Vec<String>,
    pub(super) folder: PathBuf,
    /// The value of each watched variable. It is empty for a function, which cannot tell what is exported.
    pub(super) environment: Vec<Option<String>>,
}

/// The text of the stub `name` as a program.
pub(super) fn stub_program(name: &str, interpreter: Shell) -> String {
    let values = WATCHED.map(|variable| format!(r#""${{{variable}+=}}${{{variable}-}}""#));
    body(name, interpreter, &values, "exit")
}

/// Defines the stubs as functions, which spare a process for each call. `s` is always a program.
pub(super) fn stub_functions(shell: Shell) -> String {
    let define = |name: &&str| format!("{name}() {{ {}; }}\n", body(name, shell, &[], "return"));
    let functions: String = STUBS.iter().filter(|name| **name != "s").map(define).collect();
    functions + "w() { oracle_round=$((${oracle_round:-0} + 1)); [ $oracle_round -le 3 ]; }\n"
}

fn body(name: &str, shell: Shell, values: &[String], end: &str) -> String {
    let fields = format!(r#""$PWD" {} {} {name} "$@""#, values.len(), values.join(" "));
    let all = if shell.program() == "bash" { format!(r#""${{@//$'\n'/{LINE_END}}}""#) } else { r#""$@""#.to_owned() };
    let print = if name == "q" { r"printf '%s\n' 'x  *' -l;" } else { "" };
    format!(
        "set -- {fields}; printf '%s\\0' {all} {END_OF_RECORD} >&8; {print} oracle_turn=$((${{oracle_turn:-0}} + 1)); \
         {end} $((${{ORACLE_STATUSES:-0}} >> ($# + oracle_turn) % 16 & 1))"
    )
}

/// Reads what the stubs of one script wrote, in an order that does not depend on timing.
pub(super) fn parse(output: &[u8]) -> Result<Vec<Record>> {
    let output = String::from_utf8_lossy(output).replace(LINE_END, "\n");
    let fields: Vec<_> = output.split_terminator('\0').collect();
    let records = fields.split(|field| *field == END_OF_RECORD).filter(|fields| !fields.is_empty());
    let records: Option<Vec<_>> = records.map(record).collect();
    let mut records = records.with_context(|| format!("the stubs wrote {output:?}"))?;
    records.sort();
    Ok(records)
}

fn record(fields: &[&str]) -> Option<Record> {
    let [folder, count, rest @ ..] = fields else { return None };
    let (values, words) = rest.split_at_checked(count.parse().ok()?)?;
    Some(Record {
        words: words.iter().map(|&word| word.to_owned()).collect(),
        folder: std::fs::canonicalize(folder).ok()?,
        environment: values.iter().map(|value| value.strip_prefix('=').map(str::to_owned)).collect(),
    })
}
