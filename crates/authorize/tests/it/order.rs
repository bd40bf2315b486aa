//! Each rule of judgement, in their order, and the ways in which matching text gets them wrong.

use authorize::NoticeKind;
use authorize::{DeclaredScope, Mode, Request};

use crate::world::{World, verdict};

#[test]
fn no_grant_lifts_a_protected_path() {
    let mut world = World::new("allow: ['cp :*', 'cat :*', 'hallpass :*', 'read*', write]\nblocked_paths: [~/notes]");
    world.link("key", "../.ssh/id_rsa");
    world.check(&[
        ("cp src/a.rs src/c.rs", "allow"),
        ("cp ~/.ssh/id_rsa src/c.rs", "deny"),
        ("cat key", "deny"),
        ("cat ~/.s*/id_*", "deny"),
        ("wc < ~/.ssh/id_rsa", "deny"),
        ("@read key", "deny"),
        ("cat ~/notes/todo", "deny"),
        ("echo > ~/.config/hallpass/settings.yaml", "deny"),
        ("@create .hallpass/settings.yaml", "deny"),
        ("hallpass allow 'rm :*'", "deny"),
        ("cat .env", "force"),
        ("ls .env", "allow"),
        ("cat .env.example", "allow"),
        ("@edit .git/config", "force"),
        ("echo >> ~/.bashrc", "force"),
        ("printenv", "ask"),
    ]);
}

#[test]
fn a_search_that_only_brushes_a_secret_is_told_how_to_avoid_it() {
    let mut world = World::new("");
    let denial = world.denial("grep -rn x .");
    assert!(denial.is_recoverable());
    let advice = denial.reason().rsplit('`').nth(1).unwrap();
    world.check(&[(&format!("grep -rn x . {advice}"), "allow")]);
}

#[test]
fn a_search_tool_is_told_the_glob_that_avoids_the_secrets() {
    let mut world = World::new("");
    for (secret, glob) in [("src/.env", "!.env"), ("src/.env.local", "!{.env,.env.local}")] {
        world.write(secret, "KEY=1");
        let reason = world.denial("@search src").reason().to_owned();
        assert!(reason.contains(&format!("try again with the glob `{glob}`")), "{reason}");
        world.check(&[(&format!("@search src {glob}"), "allow")]);
    }
}

#[test]
fn deny_rules_match_broadly_and_beat_everything_that_allows() {
    let mut world = World::new("allow: ['rm :*', 'timeout :*']\ndeny: ['rm -rf :*', 'ls :*']").in_mode(Mode::AutoEdits);
    world.check(&[
        ("rm -fr build", "deny"),
        ("timeout 5 /bin/rm -r --force build", "deny"),
        ("echo \"$(ls)\"", "deny"),
        ("echo 'rm -rf build'", "allow"),
        ("rm $FLAGS build", "force"),
    ]);
    world.run.scope = Some(DeclaredScope { deletes: [world.path("build")].into(), ..DeclaredScope::default() });
    world.check(&[("rm -rf build", "deny")]);
}

#[test]
fn a_declared_scope_allows_its_changes_and_denies_all_others() {
    let mut world = World::new("allow: [write_tree]");
    world.run.scope = Some(DeclaredScope {
        deletes: [world.path("build/out")].into(),
        moves: [(world.path("src/b.rs"), world.path("src/c.rs"))].into(),
        ..world.writes(&["src/a.rs", ".git/config"])
    });
    world.check(&[
        ("@edit src/a.rs", "allow"),
        ("echo x >> src/a.rs", "allow"),
        ("@delete build/out", "allow"),
        ("@move src/b.rs src/c.rs", "allow"),
        ("@edit .git/config", "force"),
        ("@edit src/b.rs", "deny"),
        ("sed -i s/a/b/ src/b.rs", "deny"),
        ("@delete src/a.rs", "deny"),
        ("@move src/b.rs src/d.rs", "deny"),
        ("@mkdir new", "deny"),
    ]);
    world.in_mode(Mode::Plan).check(&[("@edit src/a.rs", "deny")]);
}

#[test]
fn plan_mode_denies_whatever_is_granted() {
    World::new("allow: ['make :*', write]").in_mode(Mode::Plan).check(&[("make", "deny"), ("@edit src/a.rs", "deny")]);
}

#[test]
fn ask_rules_and_fresh_confirmations_pass_every_allowance() {
    let mut world =
        World::new("allow: ['git :*', web_fetch]\nask: ['git push :*', 'wc :*', write]").in_mode(Mode::AutoEdits);
    world.check(&[
        ("git push", "force"),
        ("wc src/a.rs", "force"),
        ("@edit src/a.rs", "force"),
        ("git add src", "allow"),
    ]);
    let fresh = Request { needs_fresh_confirmation: true, ..Request::shell("ls") };
    assert_eq!(verdict(&world.engine.decide(&fresh, &world.run).unwrap()), "force");
}

#[test]
fn grants_match_narrowly() {
    let settings =
        "allow: ['git add :*', 'git push :*', 'cargo test :*', 'rmdir :*', {subject: write, path_scope: ~/cache}]";
    World::new(settings).check(&[
        ("timeout 60 git -C . add src", "allow"),
        ("cargo test --lib 2>&1 | tail", "allow"),
        ("cargo testing", "ask"),
        ("cargo test > log", "ask"),
        ("cargo test $(make)", "ask"),
        ("RUSTC=tool cargo test", "ask"),
        ("git push origin", "allow"),
        ("git push --force", "ask"),
        ("rmdir build", "allow"),
        ("rmdir ~/notes", "ask"),
        ("@edit ~/cache/old", "allow"),
        ("touch ~/cache/old", "allow"),
        ("@delete ~/cache/old", "ask"),
    ]);
}

#[test]
fn the_shell_is_not_taken_at_its_word() {
    let mut world = World::new("allow: [\"sh -c 'go build :* && go vet'\", 'cat :under=/nowhere']");
    world.write("src/--pre=tool", "");
    world.check(&[
        ("sh -c 'go build ./... && go vet'", "allow"),
        ("sh -c 'go build #\"\ntouch x #\" && go vet'", "ask"),
        ("cd src && rg x *", "ask"),
        ("git grep -nO'cmd' x", "ask"),
    ]);
}

#[test]
fn links_are_followed_before_a_path_is_compared() {
    let mut world = World::new("");
    world.link("../cache/link", "../notes");
    world.set(&format!("allow: ['novel-tool :under={}/cache']", world.home.display()));
    let given = |paths: &str| format!("novel-tool {}", paths.replace('~', world.home.to_str().unwrap()));
    let cases = [given("~/cache/old"), given("~/cache/link/../notes/todo"), given("~/cache/old ~/notes/todo")];
    world.check(&[(&cases[0], "allow"), (&cases[1], "ask"), (&cases[2], "ask")]);
}

#[test]
fn trust_is_in_content_and_changes_are_noticed_once() {
    let mut world = World::new("");
    world.write(".hallpass/settings.yaml", "allow: ['make :*']\ndeny: ['ls :*']");
    world.check(&[("make", "ask"), ("ls", "deny")]);
    let review = world.engine.settings().untrusted()[0].clone();
    world.engine.settings_mut().trust(&review).unwrap();
    world.check(&[("make", "allow")]);
    world.write(".hallpass/settings.yaml", "allow: ['make :*', 'bash :*']");
    world.check(&[("bash run.sh", "ask"), ("make", "ask")]);
    let kinds: Vec<_> = world.engine.take_notices().into_iter().map(|notice| notice.kind).collect();
    assert_eq!(kinds, [NoticeKind::Untrusted]);
    world.check(&[("make", "ask")]);
    assert_eq!(world.engine.take_notices(), []);
}

#[test]
fn a_broken_file_keeps_its_restrictions_and_is_named() {
    let mut world = World::new("deny: ['make :*']");
    world.set("deny: ['make :*']\nallow: [");
    world.check(&[("make", "deny"), ("ls", "force")]);
    assert!(world.question("ls").summaries()[0].reasons[0].contains("settings.yaml:"));
    for mut engine in [world.reopened(), world.engine] {
        assert!(matches!(&engine.take_notices()[..], [notice] if matches!(notice.kind, NoticeKind::Broken(_))));
    }
}

#[test]
fn a_command_past_the_limit_is_denied_with_the_limit_named() {
    assert!(World::new("").denial(&"a".repeat((1 << 20) + 1)).reason().contains("MiB"));
}
