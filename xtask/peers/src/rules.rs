//! Any number of distinct rules, for programs that agents often call.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;
use authorize::{Locations, ResolvedPath};
use serde_json::Value;

use crate::home::{Home, output};

const STEMS: [&str; 5] = ["npm run task-", "make target-", "just recipe-", "git fetch remote-", "tool-"];

/// The words that rule `number` is about. It also covers further arguments.
pub fn prefix(number: usize) -> String {
    format!("{}{number}", STEMS[number % STEMS.len()])
}

/// Saves `count` grants for the project. Hallpass saves the first, and the others take the form that it gave that one.
pub fn save_ours(hallpass: &Path, home: &Home, count: usize) -> Result<()> {
    output(home.command(hallpass).args(["allow", &format!("{} :*", prefix(0))]))?;
    let file = Locations::new(ResolvedPath::folder(home.path())?).saved_for(&ResolvedPath::folder(home.project())?);
    let mut saved: Value = serde_json::from_slice(&fs::read(&file)?)?;
    let first = saved["rules"][0].to_string();
    let rules = (0..count).map(|number| serde_json::from_str::<Value>(&first.replace(&prefix(0), &prefix(number))));
    saved["rules"] = rules.collect::<Result<_, _>>()?;
    Ok(fs::write(file, format!("{saved:#}"))?)
}

/// Writes the same grants to the global settings of `rippy`, which need no check of trust.
pub fn save_rippy(home: &Home, count: usize) -> Result<()> {
    let mut text = String::new();
    (0..count).try_for_each(|number| writeln!(text, "[[rules]]\naction = 'allow'\npattern = '{}'", prefix(number)))?;
    home.write(".rippy/config.toml", &text).map(drop)
}
