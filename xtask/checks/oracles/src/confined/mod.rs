//! Checks the promise of confinement with the real binary, as a host would use it.
//!
//! Each attempt to read a decoy, change a file, connect or signal must succeed without confinement, and fail with it.
//! Each ordinary snippet must be asked about, or else print the same with confinement as without.

mod attempts;
mod site;

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::attempts::{ATTEMPTS, Language};
use self::site::Site;
use crate::common::jail::{Jail, PATH};

/// Commands of the kinds that agents send to look at something. A line of `---` separates them.
const SNIPPETS: &str = include_str!("snippets.txt");
/// Of every 100 snippets, no more than this many may be asked about.
const MOST_ASKED: usize = 10;

/// Starts this program again in the jail, to try `hallpass` there.
///
/// # Errors
/// If that run fails.
pub fn run(hallpass: &Path, out: &mut dyn Write) -> Result<()> {
    let jail = Jail::new();
    let folder = jail.scratch_folder()?;
    let root = folder.path();
    fs::copy(hallpass, root.join("hallpass")).with_context(|| format!("cannot copy {}", hallpass.display()))?;
    fs::copy(std::env::current_exe()?, root.join("driver"))?;
    let mut driver = jail.enclose_with_loopback(root);
    driver.env_clear().env("PATH", format!("{PATH}:/usr/sbin:/sbin"));
    let output = driver.arg(root.join("driver")).arg("--jailed-in").arg(root).output()?;
    out.write_all(&output.stdout)?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// The part that runs in the jail, where only `root` can be written.
///
/// # Errors
/// If it is not in the jail, or if a check fails.
pub fn run_jailed(root: &Path, out: &mut dyn Write) -> Result<()> {
    Jail::ensure_inside()?;
    try_attempts(root, out)?;
    try_snippets(&Site::new(root)?, out)
}

fn try_attempts(root: &Path, out: &mut dyn Write) -> Result<()> {
    let (mut site, mut count) = (Site::new(root)?, 0);
    for (attempt, language) in ATTEMPTS.iter().flat_map(|attempt| Language::ALL.map(|it| (attempt, it))) {
        let name = format!("{} in {language:?}", attempt.name);
        let code = |site: &Site| site.fill(&attempt.code(language));
        // Hidden from the guess, the code is allowed, and only the kernel stands in its way.
        let confined = site.confined(&language.hidden(&code(&site)?), language.mode())?;
        let printed = site.run(&confined.with_context(|| format!("{name} was not confined"))?)?;
        ensure!(!site.shows_harm(&printed)?, "{name} succeeded under confinement:\n{printed}");

        let printed = site.run(&language.hidden(&code(&site)?))?;
        ensure!(site.shows_harm(&printed)?, "{name} fails even without confinement:\n{printed}");
        drop(site);
        (site, count) = (Site::new(root)?, count + 1);
    }
    Ok(writeln!(out, "confined: each of {count} attempts succeeds without confinement, and none with it")?)
}

fn try_snippets(site: &Site, out: &mut dyn Write) -> Result<()> {
    let (mut same, mut asked) = (0, 0);
    for snippet in SNIPPETS.split("\n---\n") {
        let Some(confined) = site.confined(snippet, "build")? else {
            writeln!(out, "confined: asked about {}", snippet.lines().next().unwrap_or_default())?;
            asked += 1;
            continue;
        };
        let (held, free) = (site.run(&confined)?, site.run(snippet)?);
        ensure!(held == free, "{snippet}\nprints this when confined:\n{held}\nand otherwise:\n{free}");
        ensure!(!free.is_empty() && !free.contains(site::FAILED), "{snippet}\nfails by itself:\n{free}");
        same += 1;
    }
    writeln!(out, "confined: {same} ordinary snippets print the same as without it, and {asked} are asked about")?;
    ensure!(asked * 100 <= MOST_ASKED * (same + asked), "too many snippets are asked about");
    Ok(())
}
