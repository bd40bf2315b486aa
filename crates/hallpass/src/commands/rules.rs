//! `hallpass rules`.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use grants::{Layer, Rule, Scope, Settings, Timestamp};
use pathscope::{PathCategory, ProtectedEntry};
use serde_json::{Value, json};

use crate::here::Here;
use crate::rule::show;
use crate::text::{table, warn};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  hallpass rules
  hallpass rules --json | jq -r '.rules[] | select(.effect == \"deny\") | .subject'")]
pub(crate) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let here = Here::load()?;
        let mut out = BufWriter::new(anstream::stdout());
        if self.json {
            writeln!(out, "{:#}", as_json(&here.settings))?;
        } else {
            write_table(&mut out, &here)?;
        }
        out.flush()?;
        here.settings.notices().iter().try_for_each(warn)?;
        here.settings.left_behind().iter().try_for_each(warn)?;
        here.ensure_sound()?;
        Ok(ExitCode::SUCCESS)
    }
}

fn write_table(out: &mut impl Write, here: &Here) -> io::Result<()> {
    let settings = &here.settings;
    let other = |effect: &str, subject: String, source: &str| {
        [effect.to_owned(), subject, String::new(), String::new(), source.to_owned(), String::new()]
    };
    let mut rows: Vec<_> = settings.rules().iter().map(|rule| row(rule.effect.to_string(), rule, here)).collect();
    rows.extend(settings.allowances().declared_commands.iter().map(|rule| row("declared".to_owned(), rule, here)));
    rows.extend(settings.allowances().read_only.iter().map(|rule| row("read-only".to_owned(), rule, here)));
    rows.extend(blocked(settings).map(|entry| {
        other("blocked", entry.pattern().to_owned(), &here.abbreviate(entry.source().unwrap_or_default().as_ref()))
    }));
    rows.extend(
        settings
            .allowances()
            .writable_folders
            .iter()
            .map(|path| other("writable", here.abbreviate(path.as_path()), "")),
    );
    rows.extend(
        settings.allowances().open_read.then(|| other("allow", "reading outside the project".to_owned(), "open_read")),
    );
    let unguarded = &settings.global_options().unguarded;
    rows.extend(unguarded.iter().map(|kind| other("unguarded", kind.to_string(), "global settings")));
    if rows.is_empty() {
        return writeln!(out, "No rules hold. Add one with `hallpass allow`, `ask` or `deny`.");
    }
    table(out, ["EFFECT", "SUBJECT", "SCOPE", "EXPIRES", "SOURCE", "REASON"], &rows)
}

fn row(effect: String, rule: &Rule, here: &Here) -> [String; 6] {
    let expires =
        rule.expires.map(|end| if rule.holds_at(Timestamp::now()) { show::time(end) } else { "expired".into() });
    let source = match (&rule.source.file, rule.source.entry) {
        (Some(file), Some(entry)) if rule.source.layer != Layer::Saved => format!("{}, {entry}", here.abbreviate(file)),
        (Some(file), _) if **file == here.settings.locations().saved_globally() => "saved (global)".to_owned(),
        _ => rule.source.layer.to_string(),
    };
    let reason = rule.reason.clone().unwrap_or_default();
    [effect, show::subject(rule), show::scope(rule, here), expires.unwrap_or_default(), source, reason]
}

fn as_json(settings: &Settings) -> Value {
    let blocked = blocked(settings).map(|entry| json!({"pattern": entry.pattern(), "source": entry.source()}));
    json!({
        "version": 1,
        "rules": settings.rules().iter().map(rule_as_json).collect::<Value>(),
        "declared_commands": settings.allowances().declared_commands.iter().map(rule_as_json).collect::<Value>(),
        "read_only": settings.allowances().read_only.iter().map(rule_as_json).collect::<Value>(),
        "blocked_paths": blocked.collect::<Value>(),
        "writable_folders": texts(&settings.allowances().writable_folders),
        "open_read": settings.allowances().open_read,
        "unguarded": texts(&settings.global_options().unguarded),
        "untrusted": texts(settings.untrusted().iter().map(|review| review.file.display())),
        "notices": texts(settings.notices().iter().chain(&settings.left_behind())),
        "problems": texts(settings.problems()),
    })
}

fn rule_as_json(rule: &Rule) -> Value {
    json!({
        "effect": rule.effect,
        "subject": rule.subject.to_string(),
        "grant_kind": match rule.scope {
            Scope::Global => "global",
            Scope::Project(_) => "project",
            Scope::Folder(_) => "folder",
        },
        "path_scope": rule.scope.path().map_or("*".into(), |path| path.to_string_lossy()),
        "host_scope": rule.host.as_ref().map(ToString::to_string),
        "reason": rule.reason,
        "expires": rule.expires,
        "expired": !rule.holds_at(Timestamp::now()),
        "source": {
            "layer": rule.source.layer,
            "file": rule.source.file.as_ref().map(|file| file.to_string_lossy()),
            "entry": rule.source.entry.map(|entry| entry.to_string()),
        },
    })
}

fn blocked(settings: &Settings) -> impl Iterator<Item = ProtectedEntry> {
    settings.protected_paths().entries().filter(|entry| entry.category() == PathCategory::Blocked)
}

fn texts(items: impl IntoIterator<Item = impl ToString>) -> Value {
    items.into_iter().map(|item| item.to_string()).collect()
}
