//! `hallpass allow` with the items of `suggest`.

use serde_json::Value;

use crate::scratch::Scratch;

#[test]
fn every_suggested_item_can_be_saved_as_it_stands() {
    let commands = [
        "make test",
        "cat ~/notes/a",
        "echo a > out/b",
        "curl https://docs.rs",
        "./run.sh",
        "make $GOAL",
        "make \"$(date)\"",
    ];
    for (command, folder) in commands.into_iter().flat_map(|command| [(command, "project"), (command, "notes")]) {
        let scratch = Scratch::new();
        scratch.write("notes/a", "");
        let hallpass = |args: &[&str]| scratch.hallpass(args).current_dir(scratch.home.join(folder)).assert();
        let answer: Value =
            serde_json::from_slice(&hallpass(&["check", "--json", command]).get_output().stdout).unwrap();
        let items = answer["suggest"].as_array().cloned().unwrap_or_default();
        for item in &items {
            hallpass(&["allow", &item.as_str().map_or_else(|| item.to_string(), str::to_owned)]).success();
        }
        hallpass(&["check", command]).success();
    }
}

#[test]
fn a_faulty_entry_saves_nothing() {
    let scratch = Scratch::new();
    for entry in [
        r#"{"subject":"make""#,
        r#"{"command":"make"}"#,
        r#"[{"subject":"make"}]"#,
        "{subject: make}",
        r#"{"subject":"make","effect":"deny"}"#,
        r#"{"subject":"make","path_scope":"*"}"#,
    ] {
        assert!(scratch.error(&["allow", entry]).contains("entry"), "{entry}");
    }
    assert!(!scratch.stdout(&["rules"]).contains("make"));
    scratch.stdout(&["allow", "{ make; make test; } > log"]);
}

#[test]
fn an_entry_revokes_its_own_rule_alone() {
    let scratch = Scratch::new();
    let entry = r#"{"subject":"make","path_scope":"docs"}"#;
    for args in [["allow", "make"], ["allow", entry], ["revoke", entry]] {
        assert_eq!(scratch.stdout(&args).lines().count(), 1);
    }
    scratch.hallpass(&["check", "make"]).assert().success();
}
