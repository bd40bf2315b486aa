//! `hallpass log`.

use std::collections::VecDeque;
use std::io::{BufWriter, Write};
use std::process::ExitCode;

use authorize::{AuditEvent, JsonLines, Locations, Record, Visible};

use crate::text::{table, warn};

/// How many characters of a request one row shows. `--json` has all.
const REQUEST_LEN: usize = 60;

/// Show the latest decisions, answers and revocations, in all projects
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The log holds no argument text unless the global settings say `audit: full`.

Examples:
  hallpass log
  hallpass log --verdict deny --all
  hallpass log --all --json | jq -r '.programs[]?' | sort | uniq -c")]
pub(crate) struct Args {
    /// How many records to show
    #[arg(short = 'n', long, default_value_t = 20, value_name = "COUNT")]
    last: usize,
    /// Show every record
    #[arg(long, conflicts_with = "last")]
    all: bool,
    /// Show only the records with this verdict, or in which an agent was told so
    #[arg(long, value_parser = ["allow", "ask", "deny"])]
    verdict: Option<String>,
    /// Print each record as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let log = JsonLines::of_user(&Locations::from_env()?);
        let (mut records, mut skipped) = (VecDeque::new(), 0);
        for line in log.read()? {
            match line? {
                Some(record) if self.verdict.is_none() || [&record.verdict, &record.told].contains(&&self.verdict) => {
                    records.push_back(record);
                }
                Some(_) => {}
                None => skipped += 1,
            }
            if !self.all && records.len() > self.last {
                records.pop_front();
            }
        }
        let mut out = BufWriter::new(anstream::stdout());
        if self.json {
            for record in &records {
                writeln!(out, "{}", serde_json::to_string(record)?)?;
            }
        } else if records.is_empty() {
            writeln!(out, "No records to show in {}.", Visible(log.path().display()))?;
        } else {
            let rows: Vec<_> = records.iter().map(row).collect();
            table(&mut out, ["TIME (UTC)", "EVENT", "REQUEST", "WHY", "AGENT"], &rows)?;
        }
        out.flush()?;
        if skipped > 0 {
            warn(format_args!("lines that are damaged, or from a later release, were skipped: {skipped}"))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn row(record: &Record) -> [String; 5] {
    let rule = record.rules.first().map(|rule| format!("`{}`", rule.subject));
    let ground = record.ground.iter().map(|ground| ground.replace('_', " "));
    let mended = record.mended.then(|| "(mended)".to_owned());
    let why = ground.chain(rule).chain(mended).collect::<Vec<_>>().join(" ");
    let (event, why) = match (record.event, record.rules.first()) {
        (AuditEvent::Revoked, Some(rule)) => ("revoke", format!("{} {why}", rule.effect)),
        (AuditEvent::SaveFailed, _) => ("unsaved", record.message.clone().unwrap_or(why)),
        _ => (record.verdict.as_deref().unwrap_or("?"), why),
    };
    let event = match record.told.as_deref().filter(|told| *told != event) {
        Some(told) => format!("{event}, told {}", told.replace('_', " ")),
        None => event.to_owned(),
    };
    let programs = Some(record.programs.join(", ")).filter(|programs| !programs.is_empty());
    let request = record.request.clone().or(programs).or_else(|| record.tool.clone()).unwrap_or_default();
    let time = record.time.strftime("%Y-%m-%d %H:%M:%S").to_string();
    [time, event, Visible::shortened(&request, REQUEST_LEN), why, record.child.clone().unwrap_or_default()]
}
