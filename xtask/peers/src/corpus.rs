//! The commands to measure with.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const SAMPLE: &str = include_str!("../sample.jsonl");

/// Reads the `command` of each line of `file`, or else of the sample.
pub fn read(file: Option<&Path>) -> Result<Vec<String>> {
    let text = match file {
        Some(file) => fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?,
        None => SAMPLE.to_owned(),
    };
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let commands = lines.map(|(line, number)| command(line).with_context(|| format!("line {number} of the corpus")));
    let commands: Vec<_> = commands.collect::<Result<_>>()?;
    ensure!(!commands.is_empty(), "the corpus is empty");
    Ok(commands)
}

fn command(line: &str) -> Result<String> {
    Ok(serde_json::from_str::<Value>(line)?["command"].as_str().context("there is no `command`")?.to_owned())
}
