//! Saving and revoking.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use grants::RuleAction::{Allow, Deny};
use grants::{Document, Layer, Rule, SaveFailure, Scope, Settings};

use crate::world::{GLOBAL, World, assert_says};

#[test]
fn version_1_stays_readable_and_is_what_a_save_writes() {
    let world = World::new();
    let text = format!(
        r#"{{
  "version": 1,
  "project": "{}",
  "trusted": {{}},
  "rules": [
    "cargo test :*",
    {{"subject":"npm :*","effect":"deny","reason":"Use pnpm."}}
  ]
}}
"#,
        world.root
    );
    let mut settings = world.load();
    settings.try_save(&world.allow("cargo test :*")).unwrap();
    for reason in ["An earlier reason.", "Use pnpm."] {
        settings.try_save(&Rule { effect: Deny, reason: Some(reason.into()), ..world.allow("npm :*") }).unwrap();
    }
    assert_eq!(fs::read_to_string(world.saved()).unwrap(), text);
    world.write(world.saved(), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(["cargo test", "npm"].map(|words| world.effect(&world.load(), words)), [Some(Allow), Some(Deny)]);
}

#[test]
fn only_the_owner_can_read_the_store() {
    let world = World::new();
    world.load().try_save(&world.allow("ls")).unwrap();
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(world.saved()), mode(world.locations.data_folder().to_owned())], [0o600, 0o700]);
}

#[test]
fn a_rule_is_saved_for_its_project_unless_it_is_global() {
    let world = World::new();
    world.write("other/.git/HEAD", "");
    let mut settings = world.load();
    settings.try_save(&world.allow("ls")).unwrap();
    settings.try_save(&Rule { scope: Scope::Global, ..world.allow("make") }).unwrap();
    let mut other = world.load_in("other");
    assert_eq!(other.rules().iter().map(|rule| rule.subject.to_string()).collect::<Vec<_>>(), ["make"]);
    assert_eq!(other.try_save(&world.allow("ls")).unwrap_err().failure, SaveFailure::NoStore);
    assert_eq!(settings.try_save_globally(&world.allow("ls")).unwrap_err().failure, SaveFailure::NoStore);
}

#[test]
fn a_linked_store_stays_a_link() {
    let world = World::new();
    world.link(world.saved(), "dotfiles/rules.json");
    for subject in ["ls", "make"] {
        world.load().try_save(&world.allow(subject)).unwrap();
    }
    assert!(world.saved().is_symlink());
    assert_eq!(world.load().rules().iter().count(), 2);
}

#[test]
fn a_file_that_is_not_understood_is_never_overwritten() {
    for text in ["{\"version\": 1, \"rules\": [\"ls\"", "{\"version\": 2, \"rules\": []}", "{\"rules\": []}"] {
        let world = World::new();
        let mut settings = world.load();
        world.write(world.saved(), text);
        assert_eq!(settings.try_save(&world.allow("make")).unwrap_err().failure, SaveFailure::RereadParseError);
        assert_eq!(fs::read_to_string(world.saved()).unwrap(), text);
    }
}

#[test]
fn a_rule_that_no_file_can_spell_leaves_the_store_sound() {
    let world = World::new();
    let rule = Rule { scope: Scope::Folder(world.path("a*").into()), ..world.allow("write") };
    assert_eq!(world.load().try_save(&rule).unwrap_err().failure, SaveFailure::WriteError);
    assert_says(world.load().problems(), &[]);
}

#[test]
fn a_grant_that_cannot_be_saved_shrinks_to_its_folder_in_memory() {
    let cases = [
        (".local", SaveFailure::ParentDirError),
        (".local/share/hallpass/rules.json.lock/a", SaveFailure::LockAcquireError),
        (".local/share/hallpass/rules.json/a", SaveFailure::RereadIoError),
        (".local/share/hallpass/rules.json.new/a", SaveFailure::WriteError),
    ];
    for (obstacle, failure) in cases {
        let world = World::new();
        let mut settings = world.load();
        world.write(obstacle, "");
        let kept = settings.save(Rule { scope: Scope::Global, ..world.allow("make") }, &world.root);
        assert_eq!(kept.error.unwrap().failure, failure);
        assert_eq!((kept.rule.scope, kept.rule.source.layer), (world.root.clone().into(), Layer::Session));
        assert_eq!(world.effect(&settings, "make"), Some(Allow));
    }
}

#[test]
fn a_save_gives_up_on_a_lock_that_is_never_released() {
    let world = World::new();
    let lock = fs::File::create(world.prepare(world.saved().with_added_extension("lock"))).unwrap();
    lock.lock().unwrap();
    assert_eq!(world.load().try_save(&world.allow("ls")).unwrap_err().failure, SaveFailure::LockTimeout);
}

#[test]
fn settings_in_memory_write_nothing() {
    let world = World::new();
    let mut settings = Settings::in_memory(world.home.clone(), None, Document::default());
    let kept = settings.save(world.allow("make"), &world.root);
    assert_eq!(kept.error.unwrap().failure, SaveFailure::NoStore);
    assert!(!world.locations.data_folder().exists());
    assert!(settings.revoke(&kept.rule).unwrap() && settings.rules().is_empty());
}

#[test]
fn revoking_removes_saved_rules_and_never_written_ones() {
    let world = World::new();
    world.write(GLOBAL, "allow: [ls]");
    let mut settings = world.load();
    let saved = settings.save(world.allow("make"), &world.root).rule;
    let written = settings.rules().iter().next().unwrap().clone();
    assert_eq!([&saved, &saved, &written].map(|rule| settings.revoke(rule).unwrap()), [true, false, false]);
    assert_eq!(["make", "ls"].map(|words| world.effect(&world.load(), words)), [None, Some(Allow)]);
}
