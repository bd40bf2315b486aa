//! Times the binary in a repository of 1.1 million names, beside `find`.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wait4::Wait4;

use super::tree::Tree;

/// A command, how many patterns are blocked, and the decision that it must get. So a row fails if it hits a limit.
const ROWS: &[(&str, usize, &str)] = &[
    ("find . -name x", 1, "allow"),
    ("rg x", 0, "allow"),
    ("rg x", 15, "allow"),
    ("rg x", 1000, "allow"),
    ("rg x; rg y", 0, "allow"),
    ("rg x; rg -t rust y", 0, "allow"),
    ("grep -rn x .", 0, "allow"),
    ("find . -name '*.rs' | xargs grep x", 0, "allow"),
    ("git ls-files | xargs wc -l", 0, "allow"),
    ("git status", 0, "allow"),
    ("for n in 1 2 3 4 5 6 7 8 9 10; do git diff --stat; done", 0, "allow"),
    ("git diff", 0, "allow"),
    ("git diff", 15, "allow"),
    ("git add .", 15, "none"),
    ("git stash", 15, "none"),
    ("git reset --hard", 0, "none"),
    ("git checkout .", 0, "none"),
    ("git clean -fd", 0, "none"),
    ("rm -rf pkg-1", 15, "none"),
    ("rm -rf node_modules", 15, "none"),
];

const USUAL_PATTERNS: &str = "*.pem *.key *.p12 *.sqlite secrets/** vault **/private/*.json config/*.local.* .secrets \
    *_secret* credentials* id_rsa* *.{crt,cer} deploy/keys/* ~/notes";

const SEARCHES: usize = 1000;

/// What one run of a program took.
#[derive(Clone, Copy)]
struct Cost {
    wall: Duration,
    cpu: Duration,
    peak_bytes: u64,
}

/// Prints the table. Only the rows whose text holds one of `wanted` are run, unless there is none.
#[expect(clippy::print_stdout, reason = "the table is the result")]
pub(super) fn measure(tree: &Tree, hallpass: &Path, rounds: u32, wanted: &[String]) -> Result<()> {
    println!("| Work | Patterns | Time | CPU time | Of `find`'s | Peak memory |\n|---|---|---|---|---|---|");
    let (find, _) = best_of(rounds, tree.command("find").args([".", "-name", "x"]), "")?;
    let show = |work: &str, patterns: usize, cost: Cost| {
        let (work, ratio) = (work.replace('|', r"\|"), cost.cpu.div_duration_f64(find.cpu));
        let (wall, cpu, megabytes) = (cost.wall.as_millis(), cost.cpu.as_millis(), cost.peak_bytes / 1_000_000);
        println!("| {work} | {patterns} | {wall} ms | {cpu} ms | {ratio:.2} | {megabytes} MB |");
    };
    show("Running `find . -name x` itself", 0, find);
    let is_wanted = |work: &str| wanted.is_empty() || wanted.iter().any(|part| work.contains(part));
    for &(command, patterns, expected) in ROWS.iter().filter(|(command, ..)| is_wanted(command)) {
        block(tree, patterns)?;
        let payload = json!({
            "hook_event_name": "PreToolUse", "session_id": "bench", "cwd": tree.project(),
            "tool_name": "Bash", "tool_input": {"command": command},
        });
        let (cost, answer) = best_of(rounds, tree.command(hallpass).args(["hook", "claude"]), &payload.to_string())?;
        let parsed: Value = if answer.trim().is_empty() { Value::Null } else { serde_json::from_str(&answer)? };
        let decision = parsed["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("none");
        ensure!(decision == expected, "`{command}` should get {expected}, but got {answer}");
        show(&format!("`{command}`"), patterns, cost);
    }
    block(tree, 0)?;
    if is_wanted("replay") {
        show(&format!("`replay` of {SEARCHES} searches"), 0, replay(tree, hallpass, rounds)?);
    }
    if is_wanted("confined") {
        show("Starting `python3 -c 'print(1)'` confined", 0, confined(tree, hallpass, rounds)?);
    }
    Ok(())
}

/// Runs the command that Hallpass puts in place of inline code. Its launcher looks for every protected path first.
fn confined(tree: &Tree, hallpass: &Path, rounds: u32) -> Result<Cost> {
    let request = json!({"command": "python3 -c 'print(1)'", "confine": true}).to_string();
    let (_, answer) = best_of(1, tree.command(hallpass).args(["check", "--batch"]), &request)?;
    let parsed: Value = serde_json::from_str(&answer)?;
    let launch = parsed["command"].as_str().with_context(|| format!("the code is not confined: {answer}"))?;
    let (cost, printed) = best_of(rounds, tree.command("sh").args(["-c", launch]), "")?;
    ensure!(printed == "1\n", "the confined code printed {printed:?}");
    Ok(cost)
}

/// Sets `count` patterns, which match nothing in the tree.
fn block(tree: &Tree, count: usize) -> Result<()> {
    let more = (0..).map(|number| match number % 4 {
        0 => format!("*.secret{number}"),
        1 => format!("team-{number}/private/**"),
        2 => format!("token-{number}-*"),
        _ => format!("customer-{number}/*.json"),
    });
    let patterns: Vec<_> = USUAL_PATTERNS.split_whitespace().map(str::to_owned).chain(more).take(count).collect();
    tree.write(".config/hallpass/settings.yaml", &json!({"blocked_paths": patterns}).to_string()).map(drop)
}

/// Each search has its own text, and they differ in program, filter and folder.
fn replay(tree: &Tree, hallpass: &Path, rounds: u32) -> Result<Cost> {
    let line = |number: usize| {
        let command = match number % 4 {
            0 => format!("rg word{number}"),
            1 => format!("rg -g '*.rs' word{number}"),
            2 => format!("grep -rn word{number} --include='*.ts' ."),
            _ => format!("rg word{number} pkg-{}", number % 100),
        };
        json!({"command": command, "cwd": tree.project()}).to_string()
    };
    let file = tree.write("searches.jsonl", &(0..SEARCHES).map(line).collect::<Vec<_>>().join("\n"))?;
    let (cost, report) = best_of(rounds, tree.command(hallpass).args(["replay", "--json"]).arg(file), "")?;
    ensure!(serde_json::from_str::<Value>(&report)?["allowed"] == SEARCHES, "not every search was allowed: {report}");
    Ok(cost)
}

/// The run of `command` that took the least CPU time, and what it printed.
fn best_of(rounds: u32, command: &mut Command, input: &str) -> Result<(Cost, String)> {
    let mut run = |_| {
        let (mut stdin, mut stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let start = Instant::now();
        let used = command.stdin(stdin).stdout(File::try_clone(&stdout)?).spawn()?.wait4()?;
        let (wall, mut printed) = (start.elapsed(), String::new());
        stdout.rewind()?;
        stdout.read_to_string(&mut printed)?;
        ensure!(used.status.success(), "{command:?} failed ({}) on {input}: {printed}", used.status);
        Ok((Cost { wall, cpu: used.rusage.utime + used.rusage.stime, peak_bytes: used.rusage.maxrss }, printed))
    };
    let runs = (0..rounds).map(&mut run).collect::<Result<Vec<_>>>()?;
    runs.into_iter().min_by_key(|(cost, _)| cost.cpu).context("it needs at least one round")
}
