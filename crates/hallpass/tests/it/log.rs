//! `hallpass log`.

use std::fs;

use authorize::JsonLines;
use serde_json::Value;

use crate::scratch::Scratch;

const LOG: &str = ".local/share/hallpass/audit.jsonl";
/// A record as the first release wrote it.
const FIRST: &str = r#"{"version":1,"id":"01a2c3d4-0000-7000-8000-000000000000","time":"2026-03-04T05:06:07.089Z","event":"matched","verdict":"allow","ground":"granted","tool":"shell","programs":["cargo test"],"rules":[{"effect":"allow","subject":"cargo test :*","source":"rules.json"}]}"#;

fn records(scratch: &Scratch, args: &[&str]) -> Vec<Value> {
    let lines = scratch.stdout(&[&["log", "--json"], args].concat());
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn an_empty_log_says_where_it_is() {
    assert!(Scratch::new().stdout(&["log"]).contains(LOG));
}

#[test]
fn decisions_and_revocations_are_listed_in_order() {
    let scratch = Scratch::new();
    scratch.stdout(&["run", "echo private-word"]);
    scratch.hallpass(&["run", "touch private-word"]).assert().code(126);
    scratch.stdout(&["allow", "make private-word :*"]);
    scratch.stdout(&["revoke", "make private-word :*"]);
    let events: Vec<_> = records(&scratch, &[]).iter().map(|record| record["event"].clone()).collect();
    assert_eq!(events, ["matched", "matched", "revoked"]);
    assert_eq!(records(&scratch, &["-n", "1"])[0]["rules"][0]["subject"], "make … :*");
    assert_eq!(records(&scratch, &["--verdict", "deny"])[0]["programs"][0], "touch");
    assert!(!fs::read_to_string(scratch.home.join(LOG)).unwrap().contains("private-word"));
}

#[test]
fn full_records_are_shown_as_visible_text() {
    let scratch = Scratch::new();
    scratch.write(".config/hallpass/settings.yaml", "audit: full");
    scratch.stdout(&["run", "echo '\u{202e}word'"]);
    assert!(scratch.stdout(&["log"]).contains(r"echo '\u{202e}word'"));
}

#[test]
fn old_records_open_and_damaged_lines_are_counted() {
    let scratch = Scratch::new();
    let (later_event, later_version) = (FIRST.replace("matched", "novel"), FIRST.replace(":1,", ":2,"));
    scratch.write(format!("{LOG}.1"), format!("{FIRST}\r\n\n{{\"torn\n"));
    scratch.write(LOG, format!("{later_version}\n{later_event}\n"));
    let output = scratch.hallpass(&["log"]).assert().success().get_output().clone();
    let (shown, warning) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert_eq!(shown.matches("2026-03-04 05:06:07  allow  cargo test  granted `cargo test :*`").count(), 2, "{shown}");
    assert!(warning.ends_with("skipped: 2\n"), "{warning}");
}

#[test]
fn processes_that_race_across_a_rotation_tear_and_lose_nothing() {
    const WRITERS: usize = 32;

    let scratch = Scratch::new();
    // Blanks are no record, and leave room for only a few.
    let room = FIRST.len() * WRITERS / 4;
    scratch.write(LOG, " ".repeat(usize::try_from(JsonLines::DEFAULT_LIMIT).unwrap() - room) + "\n");
    let writers: Vec<_> = (0..WRITERS).map(|_| scratch.process(&["run", "true"]).spawn().unwrap()).collect();
    for mut writer in writers {
        assert!(writer.wait().unwrap().success());
    }
    assert!(scratch.home.join(format!("{LOG}.1")).exists());
    assert_eq!(records(&scratch, &["--all"]).len(), WRITERS);
}

#[test]
fn a_record_after_a_torn_line_is_kept() {
    let scratch = Scratch::new();
    scratch.write(LOG, format!("{FIRST}\n{}", &FIRST[..50]));
    scratch.stdout(&["run", "true"]);
    scratch.stdout(&["run", "true"]);
    assert_eq!(records(&scratch, &[]).len(), 3);
    assert_eq!(fs::read_to_string(scratch.home.join(LOG)).unwrap().lines().count(), 4);
}
