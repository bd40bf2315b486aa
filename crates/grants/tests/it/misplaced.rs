//! Files that were meant to be read, and are not where they should be.

use std::fs;

use grants::RuleAction::{Allow, Deny};
use grants::{Rule, SaveFailure};

use crate::world::{GLOBAL, PROJECT, World, assert_says};

#[test]
fn a_link_that_leads_nowhere_is_broken() {
    let links = [GLOBAL, PROJECT, ".config", ".config/hallpass", "app/.hallpass", ".local/share/hallpass"];
    for link in links.into_iter().chain([".local/share/hallpass/rules.json"]) {
        let world = World::new();
        let mut running = world.load();
        world.link(link, "dotfiles/gone");
        let message = format!("{link}: it is a link to {}, which is missing", world.path("dotfiles/gone").display());
        assert_says(world.load().problems(), &[&message]);
        assert!(running.refresh()[0].to_string().contains(&message), "{link}");
    }
}

#[test]
fn a_running_host_keeps_the_restrictions_of_a_folder_that_has_gone() {
    let world = World::new();
    world.write("dotfiles/settings.yaml", "deny: [rm]");
    world.link(".config/hallpass", "dotfiles");
    let mut settings = world.load();
    assert_says(settings.problems(), &[]);
    fs::rename(world.path("dotfiles"), world.path("elsewhere")).unwrap();
    assert_says(&settings.refresh(), &["which is missing"]);
    assert_eq!(world.effect(&settings, "rm"), Some(Deny));
}

#[test]
fn a_file_with_nearly_the_right_name_is_broken() {
    let names = "settings.yml Settings.YML settings.json settings.yaml.txt settings.yaml.yaml settings.local.yaml \
        settings config.yaml";
    let inside =
        names.split(' ').flat_map(|name| [format!("app/.hallpass/{name}"), format!(".config/hallpass/{name}")]);
    for file in inside.chain(["app/.hallpass", "app/.hallpass.yaml", ".config/hallpass.yml"].map(String::from)) {
        let world = World::new();
        let mut running = world.load();
        world.write(&file, "deny: [rm]");
        let message = format!("{file}: settings are not read under this name; move what it says to ");
        assert_says(world.load().problems(), &[&message]);
        assert_says(&running.refresh(), &[&message]);
    }
}

#[test]
fn another_letter_case_holds_or_is_broken_as_the_file_system_has_it() {
    let world = World::new();
    world.write("app/.hallpass/Settings.yaml", "deny: [rm]");
    let settings = world.load();
    assert_eq!(settings.problems().is_empty(), world.effect(&settings, "rm") == Some(Deny));
}

#[test]
fn beside_the_real_file_a_second_one_is_broken_and_a_backup_is_not() {
    let world = World::new();
    world.write(GLOBAL, "{allow: [ls], deny: [rm]}");
    for name in ["settings.yaml~", "settings.yaml.bak", ".settings.yaml.swp", "settings.example.yaml", "README.txt"] {
        world.write(format!(".config/hallpass/{name}"), "deny: [ls]");
    }
    world.link(".config/hallpass/config.yaml", GLOBAL);
    world.write("app/.hallpass", "");
    let effects = || ["ls", "rm"].map(|words| world.effect(&world.load(), words));
    assert_eq!(effects(), [Some(Allow), Some(Deny)]);
    world.write(".config/hallpass/settings.yml", "deny: [mv]");
    assert_eq!(effects(), [None, Some(Deny)]);
}

#[test]
fn a_store_that_is_cut_short_anywhere_is_broken_and_is_not_overwritten() {
    let world = World::new();
    world.load().try_save(&Rule { effect: Deny, ..world.allow("rm") }).unwrap();
    let whole = fs::read_to_string(world.saved()).unwrap();
    for length in 0..whole.trim_end().len() {
        world.write(world.saved(), &whole.as_bytes()[..length]);
        let mut settings = world.load();
        assert_says(settings.problems(), &["remove it to start afresh"]);
        assert_eq!(settings.try_save(&world.allow("ls")).unwrap_err().failure, SaveFailure::RereadParseError);
    }
}

#[test]
fn settings_in_the_home_folder_are_broken_until_they_are_moved() {
    for file in [".hallpass/settings.yaml", ".hallpass/settings.yml", ".hallpass.yaml"] {
        let world = World::new();
        let mut running = world.load();
        world.write(file, "deny: [rm]");
        let message = format!(
            "{file}: settings are not read from here, because the home folder is not a project; move what it says to {}",
            world.path(GLOBAL).display()
        );
        assert_says(world.load().problems(), &[&message]);
        assert_says(world.load_in(".").problems(), &[&message]);
        assert_says(&running.refresh(), &[&message]);
        fs::rename(world.path(file), world.prepare(GLOBAL)).unwrap();
        running.refresh();
        assert_says(running.problems(), &[]);
    }
}

#[test]
fn settings_in_the_home_folder_hold_if_the_global_file_links_to_them() {
    let world = World::new();
    world.write(".hallpass/settings.yaml", "deny: [rm]");
    world.link(GLOBAL, ".hallpass/settings.yaml");
    let settings = world.load();
    assert_says(settings.problems(), &[]);
    assert_eq!(world.effect(&settings, "rm"), Some(Deny));
}
