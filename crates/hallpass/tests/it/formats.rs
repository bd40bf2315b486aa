//! What users have stored keeps opening, whole.
//!
//! `tests/formats/1` has the files of version 1. The saved rules and the log are as the first release wrote them, and
//! `listed.json` is what its `hallpass rules --json` made of them. They are never changed: a new format gets a new folder.

use std::fs;
use std::path::{Path, PathBuf};

use authorize::{Locations, ResolvedPath};
use serde_json::Value;

use crate::scratch::Scratch;

struct Stored {
    scratch: Scratch,
    project_rules: PathBuf,
}

impl Stored {
    fn new() -> Self {
        let scratch = Scratch::new();
        let [home, root] = [&scratch.home, &scratch.project].map(|folder| ResolvedPath::folder(folder).unwrap());
        let stored = Self { project_rules: Locations::new(home).saved_for(&root), scratch };
        for (name, path) in [
            ("global-settings.yaml", ".config/hallpass/settings.yaml"),
            ("project-settings.yaml", "project/.hallpass/settings.yaml"),
            ("global-rules.json", ".local/share/hallpass/rules.json"),
            ("project-rules.json", stored.project_rules.to_str().unwrap()),
            ("audit.jsonl", ".local/share/hallpass/audit.jsonl"),
        ] {
            stored.scratch.write(path, stored.text(name));
        }
        for file in ["cache/file", "project/build/file"] {
            stored.scratch.write(file, "");
        }
        stored
    }

    /// A file of the format, with this home and project in place of its placeholders.
    fn text(&self, name: &str) -> String {
        let text =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1").join(name)).unwrap();
        let own_name = self.project_rules.file_name().unwrap().to_str().unwrap();
        text.replace("/home/dev", self.scratch.home.to_str().unwrap()).replace("PROJECT.json", own_name)
    }
}

/// A word that ends in a comma is now written in quotes. The rule is the same.
fn requoted(text: &str) -> String {
    text.replace("uniq a,", "uniq 'a,'")
}

fn values(text: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

#[test]
fn a_project_s_file_keeps_its_name() {
    let file = Locations::new(ResolvedPath::root()).saved_for(&ResolvedPath::root());
    assert_eq!(file, Path::new("/.local/share/hallpass/projects/8a5edab282632443219e051e4ade2d1d.json"));
}

#[test]
fn every_setting_rule_and_trust_holds_as_it_did() {
    let stored = Stored::new();
    let (now, then) =
        (values(&stored.scratch.stdout(&["rules", "--json"])), values(&requoted(&stored.text("listed.json"))));
    for (key, listed) in then[0].as_object().unwrap() {
        assert_eq!(&now[0][key], listed, "{key}");
    }
    // The global settings lift this file's protection, which the list does not show.
    stored.scratch.write("project/.env", "KEY=value\n");
    stored.scratch.hallpass(&["check", "cat .env"]).assert().success();
}

#[test]
fn a_save_loses_nothing_that_was_there() {
    let stored = Stored::new();
    for (file, name, place) in [
        (stored.project_rules.clone(), "project-rules.json", &[][..]),
        (stored.scratch.home.join(".local/share/hallpass/rules.json"), "global-rules.json", &["--global"]),
    ] {
        for verb in ["allow", "revoke"] {
            stored.scratch.stdout(&[&[verb, "go doc :*"], place].concat());
        }
        assert_eq!(fs::read_to_string(file).unwrap(), requoted(&stored.text(name)));
    }
}

#[test]
fn every_record_of_the_log_is_read_with_all_its_fields() {
    let stored = Stored::new();
    let records = values(&stored.text("audit.jsonl"));
    for event in ["matched", "shown", "decided", "save_failed", "revoked"] {
        assert!(records.iter().any(|record| record["event"] == event), "{event}");
    }
    assert_eq!(values(&stored.scratch.stdout(&["log", "--all", "--json"])), records);
}
