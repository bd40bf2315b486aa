//! Projects that are moved after rules were saved for them.

use std::fs;

use grants::RuleAction::Deny;
use grants::{Rule, Scope, Settings};

use crate::world::{World, assert_says};

/// A world whose project has an allowance and two restrictions.
fn with_saved_rules() -> World {
    let world = World::new();
    let vendor = Rule::new(Deny, "write".parse().unwrap(), Scope::Folder(world.path("app/vendor").into()));
    for rule in [world.allow("ls"), Rule { effect: Deny, ..world.allow("rm") }, vendor] {
        world.load().try_save(&rule).unwrap();
    }
    world
}

fn rename(world: &World, from: &str, to: &str) {
    fs::rename(world.path(from), world.path(to)).unwrap();
}

fn listed(world: &World, settings: &Settings) -> Vec<String> {
    let place = |rule: &Rule| rule.scope.path().unwrap().strip_prefix(&world.home).unwrap().display().to_string();
    settings.rules().iter().map(|rule| format!("{} {} {}", rule.effect, rule.subject, place(rule))).collect()
}

#[test]
fn restrictions_follow_a_move_and_allowances_do_not() {
    let world = with_saved_rules();
    for (from, to) in [("app", "new"), ("new", "newer")] {
        rename(&world, from, to);
        let settings = world.load_in(to);
        assert_eq!(listed(&world, &settings), [format!("deny rm {to}"), format!("deny write {to}/vendor")]);
        assert_says(settings.notices(), &[&format!("was moved from {}", world.root)]);
        assert_says(&settings.left_behind(), &[]);
    }
}

#[test]
fn the_first_change_takes_them_into_the_project_s_own_file() {
    let world = with_saved_rules();
    rename(&world, "app", "new");
    let mut settings = world.load_in("new");
    let first = settings.rules().iter().next().unwrap().clone();
    assert!(settings.revoke(&first).unwrap());
    for settings in [settings, world.load_in("new")] {
        assert_eq!(listed(&world, &settings), ["deny write new/vendor"]);
        assert_says(settings.notices(), &[]);
    }
    rename(&world, "new", "app");
    assert_eq!(listed(&world, &world.load()), ["allow ls app", "deny write app/vendor"]);
}

#[test]
fn a_new_project_at_the_old_path_keeps_them_too() {
    let world = with_saved_rules();
    rename(&world, "app", "old");
    world.write("app/.git/HEAD", "");
    world.load_in("old").distrust().unwrap();
    assert_eq!(listed(&world, &world.load_in("old")), ["deny rm old", "deny write old/vendor"]);
    assert_eq!(listed(&world, &world.load()), ["allow ls app", "deny rm app", "deny write app/vendor"]);
}

#[test]
fn a_file_without_a_bookmark_gets_one_when_it_is_read() {
    let world = with_saved_rules();
    fs::remove_dir_all(world.locations.data_folder().join("bookmarks")).unwrap();
    world.load();
    rename(&world, "app", "new");
    assert_eq!(world.load_in("new").rules().iter().count(), 2);
}

#[test]
fn a_move_that_cannot_be_followed_is_told() {
    let world = with_saved_rules();
    world.write("copy/.git/HEAD", "");
    assert_says(&world.load_in("copy").left_behind(), &[]);
    fs::remove_dir_all(&world.root).unwrap();
    let settings = world.load_in("copy");
    assert!(settings.rules().is_empty());
    assert_says(&settings.left_behind(), &[&format!("its restrictions are for {}, which is gone", world.root)]);
}
