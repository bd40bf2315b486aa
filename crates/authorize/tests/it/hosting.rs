//! A host with its own folder names and storage, and with several projects.

use std::collections::HashMap;
use std::io;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use authorize::{Choice, Document, Engine, Extent, Locations, Request, Rule, RuleAction, Scope, Storage, Verdict};

use crate::world::World;

#[derive(Debug, Default)]
struct Table {
    rows: Mutex<HashMap<String, String>>,
    /// Whether the next write loses to another writer.
    is_contested: AtomicBool,
    is_down: AtomicBool,
}

impl Storage for Table {
    fn read(&self, key: &str) -> io::Result<Option<String>> {
        if self.is_down.load(Ordering::SeqCst) {
            return Err(io::Error::other("the database is down"));
        }
        Ok(self.rows.lock().unwrap().get(key).cloned())
    }

    fn replace(&self, key: &str, old: Option<&str>, new: &str) -> io::Result<bool> {
        let mut rows = self.rows.lock().unwrap();
        let is_same = !self.is_contested.swap(false, Ordering::SeqCst) && rows.get(key).map(String::as_str) == old;
        rows.extend(is_same.then(|| (key.to_owned(), new.to_owned())));
        Ok(is_same)
    }
}

#[test]
fn a_product_s_folders_are_read_and_protected_as_ours_are() {
    let mut world = World::new("allow: [make]");
    world.write("../.config/acme/settings.yaml", "allow: [write_tree, delete]");
    world.write("../app/.acme/settings.yaml", "deny: ['just :*']");
    world.write("../app/src/a.rs", "");
    let ours = Locations::new(world.path(".."));
    assert!(ours.clone().for_product("../x").is_err());
    world.engine = Engine::open_with(&ours.for_product("acme").unwrap(), world.home.join("app/src")).unwrap();
    world.check(&[
        ("make", "ask"),
        ("just", "deny"),
        ("@create b.rs", "allow"),
        ("@read ../.acme/settings.yaml", "allow"),
        ("grep -r x ..", "allow"),
        ("@edit ../.acme/settings.yaml", "deny"),
        ("@delete ../.acme", "deny"),
        ("@create deep/.acme/settings.yaml", "deny"),
        ("@edit ~/.config/acme/settings.yaml", "deny"),
        ("@create ~/.local/share/acme/rules.json", "deny"),
        ("@edit ~/.config/hallpass/settings.yaml", "deny"),
    ]);
    world.allow("make", &Choice::grant(Extent::Global));
    assert!(world.home.join(".local/share/acme/rules.json").exists());
    assert!(!world.home.join(".local/share/hallpass").exists());
}

#[test]
fn grants_are_saved_to_the_host_s_storage() {
    let in_memory = |world: &World| Engine::in_memory(&world.home, &world.root, Document::default()).unwrap();
    for open in [in_memory, World::reopened] {
        let (mut world, table) = (World::new(""), Arc::new(Table::default()));
        let other = open(&world).with_storage(table.clone());
        world.engine = open(&world).with_storage(table.clone());
        table.is_contested.store(true, Ordering::SeqCst);
        let permit = world.reply("make", &Choice::grant(Extent::Project)).unwrap();
        assert_eq!(permit.kept()[0].error, None);
        assert!(!world.home.join(".local/share/hallpass/projects").exists());

        world.engine = other;
        world.check(&[("make", "allow")]);
        table.is_down.store(true, Ordering::SeqCst);
        world.check(&[("make", "force")]);
        table.is_down.store(false, Ordering::SeqCst);
        world.check(&[("make", "allow")]);
        assert!(world.engine.revoke(&permit.kept()[0].rule).unwrap());
        world.check(&[("make", "ask")]);
    }
}

#[test]
fn session_rules_outlast_a_visit_to_another_project_and_do_not_hold_there() {
    let mut world = World::new("");
    world.allow("make", &Choice::grant(Extent::Session));
    let scope = Scope::Project(world.path("."));
    world.engine.settings_mut().remember(Rule::new(RuleAction::Deny, "ls :*".parse().unwrap(), scope));
    world.engine.start_in(world.home.join("notes")).unwrap();
    world.check(&[("make", "ask"), ("ls", "allow")]);
    world.engine.start_in(&world.root).unwrap();
    world.check(&[("make", "allow"), ("ls", "deny")]);
}

#[test]
fn a_build_that_cannot_read_commits_asks_before_a_reset() {
    let world = World::new("");
    for words in ["init", "add src", "-c user.name=a -c user.email=a@example.com commit -m first"] {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::vars().filter(|(name, _)| name == "PATH")).env("HOME", &world.home);
        assert!(git.current_dir(&world.root).args(words.split(' ')).output().unwrap().status.success(), "{words}");
    }
    let verdict = world.reopened().judge(&Request::shell("git reset --hard"), &world.run).verdict();
    assert_eq!(verdict, if cfg!(feature = "git-objects") { Verdict::NotCovered } else { Verdict::Guarded });
}
