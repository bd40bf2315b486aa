//! `hallpass run`: the reference prompt.

mod prompt;

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::Context;
use authorize::{
    Decision, Denial, DeniedBy, Engine, JsonLines, Mend, Mode, Permit, Record, Request, Run, Sink, Visible,
};

use crate::confirm::is_attended;
use crate::mode;
use crate::screen::Screen;
use crate::text::warn;

/// The exit status that a shell gives for a command that it found but may not run.
const DENIED: u8 = 126;

/// Run a command in bash if it is allowed, or if you agree when asked
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exit status: that of the command, 126 if it is denied, or 2 for a usage or I/O error.

Examples:
  hallpass run 'cargo test 2>&1 | tail'
  hallpass run --mode auto-edits 'sed -i s/a/b/ notes.txt'")]
pub(crate) struct Args {
    /// The shell command, as one argument
    command: String,
    /// The mode, which decides what is allowed without asking
    #[arg(long, default_value = "build", value_parser = mode::parser())]
    mode: Mode,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let mut engine = open()?;
        let is_unattended = !is_attended();
        let run = Run {
            mode: self.mode,
            applies_environment: true,
            applies_mends: true,
            confine: true,
            is_unattended,
            ..Run::default()
        };
        let request = Request::shell(&self.command);
        let decision = engine.decide(&request, &run)?;
        engine.take_notices().iter().try_for_each(warn)?;
        let outcome = match decision {
            Decision::Allow(permit) => Ok(permit),
            Decision::Deny(denial) => Err(denial),
            Decision::Ask(question) => {
                let choice = prompt::ask(&engine, &question, &Screen::new())?;
                engine.answer(&question, &choice)?
            }
        };
        match outcome {
            Ok(permit) => self.execute(&permit),
            Err(denial) => {
                refuse(&denial, &engine, &request, &run)?;
                Ok(ExitCode::from(DENIED))
            }
        }
    }

    /// Replaces this process with bash, so that the caller gets bash's exit status and signals reach it directly.
    fn execute(&self, permit: &Permit) -> anyhow::Result<ExitCode> {
        for kept in permit.kept() {
            match &kept.error {
                Some(error) => warn(format_args!("the command runs, but its rule was not saved: {error}"))?,
                None => writeln!(anstream::stderr(), "Saved: allow {}", Visible(prompt::named(&kept.rule)))?,
            }
        }
        let mend = permit.mend(0);
        mend.map_or(Ok(()), |mend| writeln!(anstream::stderr(), "Hallpass: {}", mend.note))?;
        let mut bash = Command::new("bash");
        for (name, value) in permit.environment() {
            match value {
                Some(value) => bash.env(name, value),
                None => bash.env_remove(name),
            };
        }
        Err(bash.args(["-c", "--", mend.and_then(Mend::command).unwrap_or(&self.command)]).exec())
            .context("cannot start bash")
    }
}

/// The user is watching this command, so a log that cannot be written gives only a warning and does not stop it.
fn open() -> anyhow::Result<Engine> {
    let actual = std::env::current_dir().context("cannot tell the current folder")?;
    // If the folder was entered through a link, bash remembers that path, and `cd ..` goes to the link's parent.
    let entered = std::env::var_os("PWD").map(std::path::PathBuf::from);
    let entered = entered.filter(|named| named.is_absolute() && named.canonicalize().is_ok_and(|real| real == actual));
    let engine = super::confine::offered_to(Engine::open(entered.unwrap_or(actual))?);
    let log = JsonLines::of_user(engine.settings().locations());
    Ok(engine.with_sink(move |record: &Record| {
        log.record(record).or_else(|error| warn(format_args!("cannot write the audit log: {error}")))
    }))
}

fn refuse(denial: &Denial, engine: &Engine, request: &Request, run: &Run) -> io::Result<()> {
    let mut out = anstream::stderr();
    match denial.by() {
        DeniedBy::User => writeln!(out, "Denied."),
        DeniedBy::Mode | DeniedBy::Guard => {
            writeln!(out, "Denied: {}", Visible(denial))?;
            engine.how_to_lift(&engine.judge(request, run)).map_or(Ok(()), |way| writeln!(out, "To lift this, {way}."))
        }
        DeniedBy::Unattended => {
            let judgement = engine.judge(request, run);
            writeln!(out, "Denied, as there is no terminal to ask on: {}", judgement.message())?;
            let commands = engine.saving_commands(&engine.suggest(request, &judgement), &judgement);
            let advice = if commands.is_empty() { "Run it in a terminal to allow it once." } else { "To grant it:" };
            writeln!(out, "{advice}")?;
            commands.iter().try_for_each(|line| writeln!(out, "  {line}"))
        }
    }
}
