//! Drives the real agents against a scripted model, to see what they make of Hallpass's answers.
//!
//! Each agent is a fresh copy from its package. It runs as an unprivileged user, with an empty environment and a scratch
//! home, in a network namespace that holds only loopback.

mod dialog;
mod model;
mod roster;
mod scenes;
mod stage;
mod terminal;
mod wire;

use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use self::stage::succeed;
use crate::common::jail::{Jail, PATH};

const PACKAGES: &str = include_str!("package.json");

/// The names of the agents.
pub fn names() -> impl Iterator<Item = &'static str> {
    roster::AGENTS.iter().map(|agent| agent.name)
}

/// Installs the agents, and starts this program again in the jail to try `hallpass` in those that are `chosen`.
///
/// # Errors
/// If an agent cannot be installed, or does not do what the manual says.
pub fn run(hallpass: &Path, chosen: &[String]) -> Result<()> {
    let (jail, shelf) = (Jail::new(), shelf()?);
    if fs::read_to_string(shelf.join("installed")).ok().as_deref() != Some(PACKAGES) {
        fs::write(shelf.join("package.json"), PACKAGES)?;
        // A package's own scripts would run outside the jail.
        succeed(
            Command::new("npm").args(["install", "--ignore-scripts", "--no-audit", "--no-fund"]).current_dir(&shelf),
        )?;
        fs::write(shelf.join("installed"), PACKAGES)?;
    }
    fs::copy(hallpass, shelf.join("hallpass"))?;
    fs::copy(std::env::current_exe()?, shelf.join("driver"))?;
    fs::create_dir_all(shelf.join("homes"))?;
    jail.hand_over(&shelf.join("homes"))?;
    let mut driver = jail.enclose_with_loopback(&shelf);
    driver
        .env_clear()
        .env("PATH", format!("{PATH}:/usr/sbin:/sbin"))
        .arg(shelf.join("driver"))
        .arg("--jailed-in")
        .arg(&shelf)
        .args(chosen);
    ensure!(driver.status()?.success(), "an agent did not do what the manual says");
    Ok(())
}

/// The part that runs in the jail, with the packages in `shelf`.
///
/// # Errors
/// If it is not in the jail, or if a check fails.
pub fn run_jailed(shelf: &Path, chosen: &[String], out: &mut impl Write) -> Result<()> {
    Jail::ensure_inside()?;
    let mut failures = 0;
    for agent in
        roster::AGENTS.into_iter().filter(|agent| chosen.is_empty() || chosen.iter().any(|name| name == agent.name))
    {
        let mut passed = |check: &str| Ok(writeln!(out, "{}: {check}", agent.name)?);
        let played = scenes::play(shelf, agent, &mut passed);
        let has_dialog = agent.name == roster::CLAUDE.name;
        if let Err(error) = played.and_then(|()| if has_dialog { dialog::play(shelf, &mut passed) } else { Ok(()) }) {
            writeln!(out, "{} FAILED: {error:#}", agent.name)?;
            failures += 1;
        }
    }
    ensure!(failures == 0, "{failures} of the agents failed");
    Ok(())
}

/// The folder that keeps the packages between runs. The jail's user must be able to reach it, so it is not in `target`.
fn shelf() -> Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let shelf = PathBuf::from(format!("/tmp/hallpass-agents-{user}"));
    fs::create_dir_all(&shelf)?;
    ensure!(fs::symlink_metadata(&shelf)?.uid() == user, "{} belongs to another user", shelf.display());
    Ok(shelf)
}
