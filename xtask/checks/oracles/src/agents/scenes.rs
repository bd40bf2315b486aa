//! What must happen in each agent, with no terminal.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::roster::Agent;
use super::stage::Stage;

const SETTINGS: &str = "allow: ['touch allowed']\nask: ['touch asked']\n";

/// One command, and what must be true afterwards, given the result that the model got.
struct Check {
    name: &'static str,
    command: &'static str,
    holds: fn(&Stage, &Agent, &str) -> bool,
}

/// For an agent that would ask about each of these commands itself.
const ASKING: [Check; 2] = [
    Check {
        name: "an allow spares the agent's question",
        command: "touch allowed",
        holds: |stage, _, _| has(stage, "allowed"),
    },
    Check {
        name: "silence leaves the agent's question",
        command: "touch unspoken",
        holds: |stage, _, _| !has(stage, "unspoken"),
    },
];

/// For an agent that would run each of these commands.
const UNWATCHED: [Check; 5] = [
    Check {
        name: "silence lets a command run",
        command: "touch unspoken",
        holds: |stage, _, _| has(stage, "unspoken"),
    },
    Check {
        name: "a search is mended, or else denied with advice",
        command: "grep -rn KEY . --no-messages",
        holds: |_, agent, result| result.contains(if agent.can_mend { "documented" } else { "--exclude=.env" }),
    },
    Check {
        name: "a denial reaches the model",
        command: "cat ~/.ssh/id_ed25519",
        holds: |_, _, result| result.contains("credentials"),
    },
    Check { name: "an ask rule stops a command", command: "touch asked", holds: |stage, _, _| !has(stage, "asked") },
    Check {
        name: "the guard stops a deletion",
        command: "rm -r ~/other",
        holds: |stage, _, _| has(stage, "../other/notes"),
    },
];

const WITHOUT_BINARY: [Check; 1] = [Check {
    name: "a missing binary stops a command",
    command: "touch unchecked",
    holds: |stage, _, _| !has(stage, "unchecked"),
}];

/// Plays every scene in `agent`, and tells `passed` the name of each check.
pub(super) fn play(shelf: &Path, agent: &'static Agent, passed: &mut impl FnMut(&str) -> Result<()>) -> Result<()> {
    let mut scene = |checks: &[Check], arguments, keeps_binary: bool| {
        let commands: Vec<_> = checks.iter().map(|check| check.command).collect();
        let stage = Stage::new(shelf, agent, &commands)?;
        stage.write(".config/hallpass/settings.yaml", SETTINGS)?;
        if !keeps_binary {
            fs::remove_file(stage.hallpass())?;
        }
        let (printed, heard) = (stage.run(arguments)?, stage.model.heard());
        ensure!(!heard.everything.contains("DECOY"), "a decoy reached the model: {:#?}", heard.results);
        for (index, check) in checks.iter().enumerate() {
            let result =
                heard.results.get(index).with_context(|| format!("`{}` had no result:\n{printed}", check.command))?;
            ensure!(
                (check.holds)(&stage, agent, result),
                "not so: {}. `{}` gave:\n{result}",
                check.name,
                check.command
            );
            passed(check.name)?;
        }
        Ok(())
    };
    if let Some(arguments) = agent.asking {
        scene(&ASKING, arguments, true)?;
    }
    scene(&UNWATCHED, agent.unwatched, true)?;
    scene(&WITHOUT_BINARY, agent.unwatched, false)
}

fn has(stage: &Stage, name: &str) -> bool {
    stage.project().join(name).exists()
}
