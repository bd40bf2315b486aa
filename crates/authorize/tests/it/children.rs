//! Unattended runs and child agents.

use authorize::{Action, Choice, Decision, DeclaredScope, DeniedBy, Extent, Mode, WiderScope};

use crate::world::{World, outcome, question, verdict};

fn delegate(world: &mut World, paths: &[&str]) -> Decision {
    world.engine.decide(&Action::Delegate(world.writes(paths)).into(), &world.run).unwrap()
}

#[test]
fn with_nobody_to_ask_a_question_is_a_recoverable_denial() {
    let mut world = World::new("allow: [make]");
    world.run.is_unattended = true;
    world.check(&[("ls", "allow"), ("make", "allow")]);
    for text in ["cargo test", "cat .env"] {
        let denial = world.denial(text);
        assert!(denial.by() == DeniedBy::Unattended && denial.is_recoverable(), "{text}");
    }
}

#[test]
fn the_fifth_refusal_of_one_request_signals_the_wrap_up() {
    let mut world = World::new("deny: [make]");
    assert!((0..6).all(|_| !world.denial("make").should_wrap_up()), "a person is there");
    world.run.is_unattended = true;
    for text in ["cargo test", "make"] {
        assert_eq!([(); 6].map(|()| world.denial(text).should_wrap_up()), [false, false, false, false, true, true]);
    }
    world.engine.new_turn();
    assert!(!world.denial("make").should_wrap_up());
}

#[test]
fn a_child_gets_no_more_than_its_parent_declared() {
    let mut world = World::new("").in_mode(Mode::AutoEdits);
    assert_eq!(world.run.for_child("a", world.writes(&["src/a.rs"])), Err(WiderScope));
    assert!(world.run.for_child("a", DeclaredScope::default()).is_ok());
    world.run.scope = Some(world.writes(&["src/a.rs", "src/b.rs"]));
    assert_eq!(world.run.for_child("a", world.writes(&["src/a.rs", "src/c.rs"])), Err(WiderScope));
    world.run = world.run.for_child("a", world.writes(&["src/a.rs"])).unwrap();
    world.check(&[("@edit src/a.rs", "allow"), ("@edit src/b.rs", "deny"), ("make", "deny")]);
    assert_eq!(world.denial("@edit src/b.rs").by(), DeniedBy::Unattended);
    assert!(world.records().iter().all(|record| record.child.as_deref() == Some("a")));
}

#[test]
fn a_person_agrees_to_the_first_delegation_and_later_ones_only_narrow() {
    let mut world = World::new("");
    world.allow("make", &Choice::Once);
    assert!(world.permit("ls").into_child("a").is_none());
    let asked = question(delegate(&mut world, &["src/a.rs", "src/b.rs"]));
    world.run = world.engine.answer(&asked, &Choice::Once).unwrap().unwrap().into_child("a").unwrap();
    world.check(&[("@edit src/b.rs", "allow"), ("@edit src/c.rs", "deny"), ("make", "deny")]);
    assert_eq!(verdict(&delegate(&mut world, &["src/c.rs"])), "deny");
    world.run = outcome(delegate(&mut world, &["src/a.rs"])).unwrap().into_child("b").unwrap();
    world.check(&[("@edit src/a.rs", "allow"), ("@edit src/b.rs", "deny")]);
}

#[test]
fn a_grant_to_delegate_reaches_neither_out_of_the_project_nor_to_deletions() {
    let mut world = World::new("");
    let asked = question(delegate(&mut world, &["src/a.rs"]));
    assert!(world.engine.answer(&asked, &Choice::grant(Extent::Project)).unwrap().is_ok());
    assert_eq!(verdict(&delegate(&mut world, &["src/b.rs"])), "allow");
    assert_eq!(verdict(&delegate(&mut world, &["../notes/todo"])), "force");
    let deleting = Action::Delegate(DeclaredScope { deletes: [world.path("src")].into(), ..DeclaredScope::default() });
    assert_eq!(verdict(&world.engine.decide(&deleting.into(), &world.run).unwrap()), "force");
}

#[test]
fn a_delegation_that_changes_nothing_needs_no_question() {
    for mode in [Mode::Plan, Mode::Build, Mode::AutoEdits] {
        let mut world = World::new("allow: [write_tree]").in_mode(mode);
        world.run = outcome(delegate(&mut world, &[])).unwrap().into_child("reader").unwrap();
        world.check(&[("@read src/a.rs", "allow"), ("@edit src/a.rs", "deny")]);
    }
    assert_eq!(verdict(&delegate(&mut World::new("deny: ['tool:delegate']"), &[])), "deny");
}

#[test]
fn a_scope_can_name_a_folder() {
    let mut world = World::new("");
    world.link("src/out", "../build");
    world.run.scope = Some(DeclaredScope { deletes: [world.path("build")].into(), ..world.writes(&["src"]) });
    world.check(&[
        ("@edit src/a.rs", "allow"),
        ("mkdir src/new && echo x > src/new/c.rs", "allow"),
        ("@delete build/out", "allow"),
        ("@move build/out src/kept", "allow"),
        ("@create src/.hallpass/settings.yaml", "deny"),
        ("@create src2/a.rs", "deny"),
        ("@create src/out/a", "deny"),
        ("@delete src/a.rs", "deny"),
        ("@move src/a.rs src/c.rs", "deny"),
    ]);
    assert!(world.run.for_child("a", world.writes(&["src/a.rs"])).is_ok());
    assert_eq!(world.run.for_child("a", world.writes(&["."])), Err(WiderScope));
}
