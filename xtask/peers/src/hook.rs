//! The hook as an agent calls it: one process for each command.

use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::home::{Home, localize};
use crate::race::{Side, race};
use crate::table::{Comparison, Target};
use crate::{Setup, rules};

/// Races the hooks with default settings and `count` saved rules.
pub fn with_rules(setup: &Setup, count: usize) -> Result<Comparison> {
    let home = Home::new()?;
    // How a linker wrote a file decides how the kernel maps it, which can cost a third of a call. Copies are alike.
    let copied = |program: PathBuf| {
        let copy = home.path().join(program.file_name().context("a program has no name")?);
        std::fs::copy(&program, &copy).with_context(|| format!("cannot copy {}", program.display()))?;
        anyhow::Ok(copy)
    };
    let hooks = [
        Hook { name: "Hallpass", program: copied(setup.hallpass()?)?, arguments: &["hook", "claude"], home: &home },
        Hook { name: "rippy", program: copied(sibling("rippy")?)?, arguments: &["--mode", "claude"], home: &home },
        Hook { name: "an empty Rust program", program: copied(sibling("empty")?)?, arguments: &[], home: &home },
    ];
    let (work, target, hooks, allowed) = if count == 0 {
        ("Hook, whole process", 3.0, &hooks[..], "ls".to_owned())
    } else {
        rules::save_ours(&hooks[0].program, &home, count)?;
        rules::save_rippy(&home, count)?;
        ("Hook with 1,000 saved rules", 2.0, &hooks[..2], rules::prefix(count - 1))
    };
    hooks[..2].iter().try_for_each(|hook| hook.ensure_allows(&allowed))?;

    let step = setup.commands.len().div_ceil(setup.options.hook_commands.get());
    let payloads: Vec<_> = setup.commands.iter().step_by(step).map(|command| payload(&home, command)).collect();
    // This also shows that each hook answers each payload, and leaves both programs in the page cache.
    let peaks = hooks.iter().map(|hook| hook.median_peak(&payloads)).collect::<Result<Vec<_>>>()?;
    let sides = hooks.iter().map(|hook| Side::new(hook.name, |payload: &String| hook.call(payload)));
    let mut sides = race(&payloads, setup.options.rounds, sides.collect())?;
    sides.iter_mut().zip(peaks).for_each(|(side, peak)| side.peak_bytes = Some(peak));
    Ok(Comparison { work, target: Target::Median(target), sides })
}

struct Hook<'a> {
    name: &'static str,
    program: PathBuf,
    arguments: &'static [&'static str],
    home: &'a Home,
}

impl Hook<'_> {
    fn call(&self, payload: &str) -> Result<Output> {
        feed(self.home.command(&self.program).args(self.arguments), payload)
    }

    fn ensure_allows(&self, command: &str) -> Result<()> {
        let answer: Value =
            serde_json::from_slice(&self.call(&payload(self.home, command))?.stdout).unwrap_or_default();
        let decision = &answer["hookSpecificOutput"]["permissionDecision"];
        ensure!(decision == "allow", "{} does not allow `{command}`: {answer}", self.name);
        Ok(())
    }

    fn median_peak(&self, payloads: &[String]) -> Result<u32> {
        let launcher = sibling("peak")?;
        let peak = |payload: &String| {
            let output = feed(self.home.command(&launcher).arg(&self.program).args(self.arguments), payload)?;
            ensure!(output.status.success(), "{}: {}", self.name, String::from_utf8_lossy(&output.stderr));
            Ok(String::from_utf8(output.stdout)?.trim().parse()?)
        };
        let mut peaks = payloads.iter().map(peak).collect::<Result<Vec<u32>>>()?;
        peaks.sort_unstable();
        Ok(peaks[peaks.len() / 2])
    }
}

fn sibling(name: &str) -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name(name))
}

fn payload(home: &Home, command: &str) -> String {
    let payload = json!({
        "session_id": "0b7e3a52-6c1d-4f0e-9a41-5d2c8e7f1b63",
        "transcript_path": home.path().join(".claude/projects/project/session.jsonl"),
        "cwd": home.project(),
        "permission_mode": "default",
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": localize(command, home.path())},
    });
    payload.to_string()
}

fn feed(command: &mut Command, payload: &str) -> Result<Output> {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.with_context(|| format!("cannot start {command:?}"))?;
    child.stdin.take().context("there is no pipe")?.write_all(payload.as_bytes())?;
    Ok(child.wait_with_output()?)
}
