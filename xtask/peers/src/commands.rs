//! The commands that a person or a host waits for, on small and large inputs. Start-up is included.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::home::Home;
use crate::race::best_of;
use crate::table::Timing;
use crate::{Setup, rules};

const SIZES: [usize; 2] = [100, 100_000];
const DATA: &str = ".local/share/hallpass";
/// About as many calls as the record of `review` holds.
const MOST_CALLS: usize = 2000;

pub fn all(setup: &Setup) -> Result<Vec<Timing>> {
    let mut timings = Vec::new();
    for count in SIZES {
        for measure in [serve, log, with_rules, import] {
            timings.extend(measure(&Desk::new(setup, count)?)?);
        }
    }
    timings.sort_by(|one, other| one.work.cmp(&other.work));
    Ok(timings)
}

fn serve(desk: &Desk) -> Result<Vec<Timing>> {
    let message =
        |id| json!({"jsonrpc": "2.0", "id": id, "method": "decide", "params": {"command": format!("acme t{id}")}});
    let input: Vec<_> = (0..desk.count).map(|id| message(id).to_string()).collect();
    Ok(vec![desk.time("serve", "questions", &input.join("\n"), &format!("\"q{}\"", desk.count))?])
}

fn log(desk: &Desk) -> Result<Vec<Timing>> {
    desk.run("hook claude", &desk.call().to_string())?;
    let file = desk.home.path().join(DATA).join("audit.jsonl");
    fs::write(&file, fs::read_to_string(&file)?.repeat(desk.count))?;
    ["log", "log --all"].into_iter().map(|line| desk.time(line, "records", "", "acme")).collect()
}

fn with_rules(desk: &Desk) -> Result<Vec<Timing>> {
    const INPUT: &str = "saved rules";

    desk.run("setup claude --yes", "")?;
    desk.run("hook claude", &desk.call().to_string())?;
    let file = desk.home.path().join(DATA).join("review/calls.jsonl");
    let line = fs::read_to_string(&file)?;
    let entry: Value = serde_json::from_str(&line)?;
    let key = entry["key"].as_str().context("the call has no key")?;
    let other = |number| line.replace(key, &format!("{number:08x}")).replace("acme", &format!("acme{number}"));
    let calls = desk.count.min(MOST_CALLS);
    fs::write(&file, (0..calls).map(other).collect::<String>())?;
    rules::save_ours(&desk.hallpass, &desk.home, desk.count)?;

    let mut asked = desk.call();
    (asked["approver"], asked["verdict"]) = (json!("person"), json!({"decision": "ask"}));
    Ok(vec![
        desk.time("rules", INPUT, "", &rules::prefix(desk.count - 1))?,
        desk.time("doctor", INPUT, "", "the settings are sound")?,
        desk.time("review", &format!("{INPUT}, {calls} calls"), "", &format!("acme{}", calls - 1))?,
        desk.time("dialog claude", INPUT, &asked.to_string(), "Allow this?")?,
    ])
}

/// Each allow rule has to be held against the restrictions that cannot be imported.
fn import(desk: &Desk) -> Result<Vec<Timing>> {
    let entries = |tenths: usize, form: &str| -> Vec<_> {
        (0..desk.count / 10 * tenths).map(|number| form.replace('#', &number.to_string())).collect()
    };
    let (allow, ask, deny) =
        (entries(8, "Bash(make t#:*)"), entries(1, "Bash(npm t#:*)"), entries(1, "Bash(git * --x#)"));
    desk.home.write(
        ".claude/settings.json",
        &json!({"permissions": {"allow": allow, "ask": ask, "deny": deny}}).to_string(),
    )?;
    Ok(vec![desk.time("import --dry-run", "entries", "", "make t0")?])
}

/// A fresh home, for inputs of one size.
struct Desk {
    home: Home,
    hallpass: PathBuf,
    rounds: u32,
    count: usize,
}

impl Desk {
    fn new(setup: &Setup, count: usize) -> Result<Self> {
        Ok(Self { home: Home::new()?, hallpass: setup.hallpass()?, rounds: setup.options.rounds, count })
    }

    /// A call of Claude Code that no rule covers.
    fn call(&self) -> Value {
        json!({"hook_event_name": "PreToolUse", "cwd": self.home.project(), "tool_name": "Bash",
            "tool_input": {"command": "acme list"}})
    }

    fn run(&self, line: &str, input: &str) -> Result<String> {
        let input = File::open(self.home.write("input", input)?)?;
        let mut command = self.home.command(&self.hallpass);
        command.args(line.split(' ')).env("CLAUDE_PROJECT_DIR", self.home.project()).stdin(input);
        Ok(String::from_utf8(command.output()?.stdout)?)
    }

    /// Times the command `line` on so many `things`. Its output must hold `proof`.
    fn time(&self, line: &str, things: &str, input: &str, proof: &str) -> Result<Timing> {
        let time = best_of(self.rounds, |_| {
            ensure!(self.run(line, input)?.contains(proof), "`{line}` did not print {proof}");
            Ok(())
        })?;
        Ok(Timing { work: format!("`{line}`"), input: format!("{} {things}", self.count), time })
    }
}
