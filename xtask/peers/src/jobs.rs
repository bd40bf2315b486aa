//! Jobs that have no peer, on small and large inputs. All but the tokens go through the binary, start-up included.

use std::fs::File;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use safety_tokens::{Digest, Payload, TokenStore};
use serde_json::{Value, json};

use crate::home::{Home, localize, output};
use crate::race::best_of;
use crate::table::Timing;
use crate::{Setup, rules};

const SIZES: [usize; 2] = [100, 100_000];

pub fn batch(setup: &Setup) -> Result<Vec<Timing>> {
    let (home, hallpass) = (Home::new()?, setup.hallpass()?);
    let time = |count| {
        let file = requests(setup, &home, count)?;
        let time = best_of(setup.options.rounds, |_| {
            let answers = output(home.command(&hallpass).args(["check", "--batch"]).stdin(File::open(&file)?))?;
            ensure!(answers.lines().count() == count, "not every request was answered");
            Ok(())
        })?;
        Ok(Timing { work: "`check --batch`".into(), input: format!("{count} commands"), time })
    };
    SIZES.into_iter().map(time).collect()
}

pub fn replay(setup: &Setup) -> Result<Vec<Timing>> {
    let (home, hallpass) = (Home::new()?, setup.hallpass()?);
    let time = |count| {
        let file = requests(setup, &home, count)?;
        let time = best_of(setup.options.rounds, |_| {
            let report = output(home.command(&hallpass).args(["replay", "--json"]).arg(&file))?;
            ensure!(serde_json::from_str::<Value>(&report)?["calls"] == count, "not every call was replayed");
            Ok(())
        })?;
        Ok(Timing { work: "`replay`".into(), input: format!("{count} commands"), time })
    };
    SIZES.into_iter().map(time).collect()
}

/// A file of `count` requests, which goes through the corpus as often as it takes.
fn requests(setup: &Setup, home: &Home, count: usize) -> Result<PathBuf> {
    let line = |command: &String| json!({"command": localize(command, home.path()), "cwd": home.project()}).to_string();
    let lines: Vec<_> = setup.commands.iter().cycle().take(count).map(line).collect();
    home.write("requests.jsonl", &lines.join("\n"))
}

pub fn save(setup: &Setup) -> Result<Vec<Timing>> {
    let hallpass = setup.hallpass()?;
    let time = |count| {
        let home = Home::new()?;
        rules::save_ours(&hallpass, &home, count)?;
        let time = best_of(setup.options.rounds, |round| {
            output(home.command(&hallpass).args(["allow", &format!("make new-{round}")])).map(drop)
        })?;
        Ok(Timing { work: "`allow`, which saves a grant".into(), input: format!("{count} saved rules"), time })
    };
    SIZES.into_iter().map(time).collect()
}

/// No file in the tree is protected, so each verdict takes a look at every name.
pub fn search(setup: &Setup) -> Result<Vec<Timing>> {
    let (home, hallpass) = (Home::new()?, setup.hallpass()?);
    let mut timings = Vec::new();
    for count in SIZES {
        for file in 0..count {
            home.write(format!("project/tree/part-{}/module-{}/file-{file}.rs", file / 1000, file / 20), "")?;
        }
        for command in ["grep -r TODO .", "rg TODO", "find . -name '*.rs' -print0 | xargs -0 grep TODO"] {
            let time = best_of(setup.options.rounds, |_| {
                let answer = home.command(&hallpass).args(["check", command]).output()?;
                ensure!(answer.status.success(), "not allowed: {}", String::from_utf8_lossy(&answer.stdout));
                Ok(())
            })?;
            timings.push(Timing { work: format!("`check \"{command}\"`"), input: format!("{count} files"), time });
        }
    }
    timings.sort_by(|one, other| one.work.cmp(&other.work));
    Ok(timings)
}

pub fn tokens(setup: &Setup) -> Result<Vec<Timing>> {
    const CALLS: u32 = 1000;
    let digest = Digest::of(&())?;
    let payload =
        Payload { tool: "delete", workspace: "acme", risk_class: "destructive", arguments: digest, preview: digest };
    let time = |count| {
        let store = TokenStore::new().with_capacity(NonZeroUsize::MIN.saturating_add(count));
        (0..count).try_for_each(|_| store.issue(&payload).map(drop))?;
        let time = best_of(setup.options.rounds, |_| {
            (0..CALLS).try_for_each(|_| Ok(store.redeem(&store.issue(&payload)?.token, &payload).map(drop)?))
        })?;
        let work = "Issuing and redeeming a token".into();
        Ok(Timing { work, input: format!("{count} tokens held"), time: time / CALLS })
    };
    SIZES.into_iter().map(time).collect()
}
