//! Following changes in a host that keeps running.

use std::fs;

use grants::RuleAction::{Allow, Deny};

use crate::world::{GLOBAL, PROJECT, World, assert_says};

#[test]
fn each_change_gives_one_notice_and_the_last_good_restrictions_hold() {
    let steps = [
        (Some("{allow: [ls], deny: [rm]}"), "reloaded", [Some(Allow), Some(Deny), None]),
        (Some("{allow: [ls], deny: [mv]}"), "reloaded", [Some(Allow), None, Some(Deny)]),
        (Some("{allow: [ls], dney: [rm]}"), "did you mean `deny`", [None, None, Some(Deny)]),
        (Some("{allow: [ls"), "nothing is allowed unasked", [None, None, Some(Deny)]),
        (Some("{allow: [ls]}"), "reloaded", [Some(Allow), None, None]),
        (None, "reloaded", [None, None, None]),
    ];
    let world = World::new();
    let mut settings = world.load();
    for (text, notice, effects) in steps {
        match text {
            Some(text) => world.write(GLOBAL, text),
            None => fs::remove_file(world.path(GLOBAL)).unwrap(),
        }
        assert_says(&settings.refresh(), &[notice]);
        assert_says(&settings.refresh(), &[]);
        assert_eq!(["ls", "rm", "mv"].map(|words| world.effect(&settings, words)), effects, "{text:?}");
    }
}

#[test]
fn a_changed_project_file_loses_trust_and_a_removed_one_keeps_its_restrictions() {
    let world = World::new();
    world.write(PROJECT, "{allow: [ls], deny: [rm]}");
    let mut settings = world.load_trusted();
    world.write(PROJECT, "{allow: [sh], deny: [rm]}");
    assert_says(&settings.refresh(), &["hallpass trust"]);
    assert_eq!(["ls", "sh", "rm"].map(|words| world.effect(&settings, words)), [None, None, Some(Deny)]);
    settings.trust(&settings.untrusted()[0].clone()).unwrap();
    fs::remove_file(world.path(PROJECT)).unwrap();
    assert_says(&settings.refresh(), &["removed"]);
    assert_eq!(["sh", "rm"].map(|words| world.effect(&settings, words)), [None, Some(Deny)]);
    assert!(settings.problems().is_empty());
}

#[test]
fn what_another_process_saves_arrives_and_session_rules_stay() {
    let world = World::new();
    let mut settings = world.load();
    settings.remember(world.allow("ls"));
    world.load().try_save(&world.allow("make")).unwrap();
    assert_says(&settings.refresh(), &["reloaded"]);
    assert_eq!(["ls", "make"].map(|words| world.effect(&settings, words)), [Some(Allow); 2]);
}
