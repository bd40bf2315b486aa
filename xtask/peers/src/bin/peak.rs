//! Runs a hook and prints its peak resident memory in bytes.
//!
//! A child's peak starts at its parent's size, so the parent has to be a program as small as this one.

use std::env;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};

fn main() -> Result<()> {
    let mut words = env::args_os().skip(1);
    let status = Command::new(words.next().context("name a program")?).args(words).stdout(Stdio::null()).status()?;
    // Agents take the status 2 for a denial.
    ensure!(matches!(status.code(), Some(0 | 2)), "the hook failed ({status})");
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    println!("{}", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() * unit);
    Ok(())
}
