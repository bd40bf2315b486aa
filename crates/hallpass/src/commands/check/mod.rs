//! `hallpass check`: the verdict on a command, step by step.

mod batch;
mod json;
mod text;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use authorize::{Engine, Mode, Request, Run, Verdict};

use crate::mode;
use crate::text::warn;

/// Explain whether a command would be allowed, asked or denied. It is not run
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Exit status: 0 allow, 1 deny, 2 usage or I/O error, 3 ask.

Examples:
  hallpass check 'git status && cargo test | tail'
  hallpass check --mode plan --json 'sed -i s/a/b/ notes.txt'
  echo '{\"command\": \"ls\"}' | hallpass check --batch")]
pub(crate) struct Args {
    /// The shell command, as one argument
    #[arg(required_unless_present = "batch")]
    command: Option<String>,
    /// The mode, which decides what is allowed without asking
    #[arg(long, default_value = "build", value_parser = mode::parser())]
    mode: Mode,
    /// The folder that the command would start in
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    /// Answer each line of JSON on standard input with one line of JSON
    #[arg(long, conflicts_with = "command")]
    batch: bool,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let cwd =
            std::path::absolute(self.cwd.unwrap_or_else(|| ".".into())).context("cannot tell the working folder")?;
        let engine = super::confine::offered_to(Engine::open(&cwd)?);
        let Some(command) = self.command else {
            batch::serve(engine, &cwd, self.mode)?;
            return Ok(ExitCode::SUCCESS);
        };
        let request = Request::shell(&command);
        let judgement = engine.judge(&request, &Run { mode: self.mode, ..Run::default() });
        let suggested = engine.suggest(&request, &judgement);
        engine.settings().notices().iter().chain(&engine.settings().left_behind()).try_for_each(warn)?;
        let mut out = anstream::stdout().lock();
        if self.json {
            writeln!(out, "{}", serde_json::to_string(&json::Answer::new(&engine, &judgement, &suggested))?)?;
        } else {
            text::explain(&mut out, &command, &judgement)?;
            text::advise(&mut out, &engine, &request, &judgement, &suggested)?;
            if let Some(way) = engine.how_to_lift(&judgement) {
                writeln!(out, "\nTo lift this, {way}.")?;
            }
        }
        Ok(ExitCode::from(match judgement.verdict() {
            Verdict::Allow => 0,
            Verdict::Deny => 1,
            Verdict::NotCovered | Verdict::Guarded | Verdict::Ask => 3,
        }))
    }
}
