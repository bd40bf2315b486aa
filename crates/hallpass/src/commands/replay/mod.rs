//! `hallpass replay`.

mod caution;
mod dates;
mod pick;
mod progress;
mod report;

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use authorize::Inherited;
use hosts::Host;
use hosts::replay::{CallFilter, Replay, transcript_folders, transcripts};
use jiff::Timestamp;
use pathscope::{Project, expand_tilde};

use self::progress::Progress;
use crate::agent;
use crate::confirm::is_attended;
use crate::here::Here;
use crate::text::warn;

const STANDARD_INPUT: &str = "-";

#[derive(Debug, clap::Args)]
#[command(
    after_help = r#"Nothing is run, and without --pick nothing is saved. Each call is judged in its own folder, in build mode.
Besides transcripts, it reads lines such as {"command":"cargo test","cwd":"/home/me/app"}.

Examples:
  hallpass replay                 your agents' history
  hallpass replay --project . --agent claude --since 7d
  hallpass replay --pick          choose among the suggested grants
  hallpass replay --pick=1,3      save the first and the third
  hallpass replay --json commands.jsonl"#
)]
pub(crate) struct Args {
    /// Transcripts, folders of them, or `-` for standard input [default: your agents' own]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the sessions in the project around this folder
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
    /// Only this agent's calls
    #[arg(long, value_parser = agent::parser())]
    agent: Option<Host>,
    /// Only calls from then on: 2026-12-01, "1 Dec", yesterday, monday, 7d, "2 weeks ago"
    #[arg(long, value_name = "DATE", value_parser = dates::parse)]
    since: Option<Range<Timestamp>>,
    /// Only calls up to then. A day is included
    #[arg(long, value_name = "DATE", value_parser = dates::parse)]
    until: Option<Range<Timestamp>>,
    /// Save suggested grants: those that you choose from a list, or those with these numbers
    #[arg(long, value_name = "N", num_args = 0.., require_equals = true, value_delimiter = ',')]
    pick: Option<Vec<usize>>,
    /// How many reasons, stops and suggestions to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Print the report as one JSON object
    #[arg(long, conflicts_with = "pick")]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let here = Here::load()?;
        here.ensure_sound()?;
        let needs_terminal = self.pick.as_ref().is_some_and(Vec::is_empty);
        ensure!(!needs_terminal || is_attended(), "there is no terminal to pick in; give numbers, as in --pick=1,3");
        let filter = self.filter(&here)?;
        let files = self.files(&here)?;
        let report = replay(&files, filter, &here)?.report(self.top);
        let mut out = anstream::stdout();
        if self.json {
            writeln!(out, "{}", report::json(&report, files.len(), &here))?;
            return Ok(ExitCode::SUCCESS);
        }
        report::write(&mut out, &report, files.len(), &here)?;
        match self.pick {
            _ if report.savings.is_empty() && self.pick.as_ref().is_none_or(Vec::is_empty) => {}
            Some(numbers) => pick::save(&mut out, &report.savings, &numbers, &here)?,
            None => writeln!(out, "\nTo save some of them, run this again with --pick.")?,
        }
        Ok(ExitCode::SUCCESS)
    }

    fn filter(&self, here: &Here) -> anyhow::Result<CallFilter> {
        let project = self.project.as_ref().map(|path| {
            let folder = here.folder.resolve_folder(expand_tilde(path, here.home()));
            let folder = folder.with_context(|| format!("cannot find the project {}", path.display()))?;
            Project::discover(&folder, here.home()).with_context(|| format!("{} is in no project", path.display()))
        });
        let (since, before) = (self.since.as_ref().map(|it| it.start), self.until.as_ref().map(|it| it.end));
        ensure!(since.zip(before).is_none_or(|(since, end)| since < end), "--since must be earlier than --until");
        Ok(CallFilter { project: project.transpose()?, host: self.agent, since, before })
    }

    fn files(&self, here: &Here) -> anyhow::Result<Vec<(PathBuf, u64)>> {
        let hosts = Host::ALL.into_iter().filter(|&host| self.agent.is_none_or(|named| named == host));
        let usual = hosts.flat_map(|host| transcript_folders(host, here.home().as_path()));
        let paths = if self.paths.is_empty() { usual.collect() } else { self.paths.clone() };
        let mut files = Vec::new();
        for path in paths {
            if path == Path::new(STANDARD_INPUT) {
                files.push((path, 0));
                continue;
            }
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
            transcripts(&path).try_for_each(|found| found.map(|file| files.push(file)).or_else(warn))?;
        }
        ensure!(!files.is_empty(), "no transcripts were found; name a `.jsonl` file, or a folder that holds some");
        Ok(files)
    }
}

/// A file that cannot be read to its end does not stop the others.
fn replay(files: &[(PathBuf, u64)], filter: CallFilter, here: &Here) -> anyhow::Result<Replay> {
    let mut replay =
        Replay::new(here.settings.locations().clone(), here.folder.clone(), Inherited::from_process()).only(filter);
    let mut progress = Progress::new(files.iter().map(|(_, size)| size).sum());
    for (path, _) in files {
        let outcome = if path == Path::new(STANDARD_INPUT) {
            replay.read(io::stdin())
        } else {
            File::open(path).and_then(|file| replay.read(progress.watch(file)))
        };
        if let Err(error) = outcome {
            progress.clear()?;
            warn(format_args!("cannot read all of {}: {error}", path.display()))?;
        }
    }
    progress.clear()?;
    Ok(replay)
}
