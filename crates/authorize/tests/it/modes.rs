//! The mode table. Each row gives the verdicts in plan, build and auto-edits mode.

use authorize::Mode;

use crate::world::World;

const SETTINGS: &str = "declared_commands: [make lint]\nwritable_folders: [~/cache]\n";
const BROKEN: &str = "allow: [";

fn check(settings: &str, has_sandbox: bool, rows: &[(&str, [&str; 3])]) {
    for (column, mode) in [Mode::Plan, Mode::Build, Mode::AutoEdits].into_iter().enumerate() {
        let mut world = World::new(settings).in_mode(mode);
        world.run.has_sandbox = has_sandbox;
        for (request, verdicts) in rows {
            assert_eq!(world.verdict(request), verdicts[column], "{request} in {mode:?}");
        }
    }
}

#[test]
fn tools_are_judged_alike_with_and_without_a_sandbox() {
    let rows = [
        ("@read src/a.rs", ["allow"; 3]),
        ("@list src", ["allow"; 3]),
        ("@search src", ["allow"; 3]),
        ("@read ~/notes/todo", ["ask"; 3]),
        ("@list ..", ["ask"; 3]),
        ("@create src/c.rs", ["deny", "ask", "allow"]),
        ("@edit src/a.rs", ["deny", "ask", "allow"]),
        ("@mkdir src/new", ["deny", "ask", "allow"]),
        ("@move src/a.rs src/c.rs", ["deny", "ask", "allow"]),
        ("@create ~/cache/new", ["deny", "ask", "allow"]),
        ("@mkdir ~/cache/new", ["deny", "ask", "allow"]),
        ("@move src/a.rs ~/notes/a.rs", ["deny", "ask", "ask"]),
        ("@move ~/notes/todo src/todo", ["deny", "ask", "ask"]),
        ("@delete src/a.rs", ["deny", "ask", "ask"]),
        ("@edit ~/notes/todo", ["deny", "ask", "ask"]),
        ("@close_ticket {}", ["deny", "ask", "ask"]),
        ("@fetch https://example.com/a", ["ask"; 3]),
        ("@web_search", ["ask"; 3]),
        ("@fetch https://example.com:8443/a", ["force"; 3]),
    ];
    check(SETTINGS, false, &rows);
    check(SETTINGS, true, &rows);
}

#[test]
fn a_command_listed_as_read_only_counts_as_a_read() {
    let settings = "read_only: ['acme list :*', 'gh pr view :*', 'sort :*', 'python3 :*', 'a | b']\n\
        deny: ['acme list vault']";
    let rows = [
        ("acme list", ["allow"; 3]),
        ("acme list --all src/a.rs | head -3", ["allow"; 3]),
        ("timeout 5 acme list", ["allow"; 3]),
        ("gh pr view 1", ["allow"; 3]),
        ("acme list ~/notes/todo", ["ask"; 3]),
        ("acme list --from=../elsewhere", ["ask"; 3]),
        ("cd ~/notes && acme list", ["ask"; 3]),
        ("acme list vault", ["deny"; 3]),
        ("acme list ~/.ssh/id_ed25519", ["deny"; 3]),
        ("acme sync", ["deny", "ask", "ask"]),
        ("LD_PRELOAD=x.so acme list", ["deny", "ask", "ask"]),
        ("acme list > out", ["deny", "ask", "allow"]),
        ("sort -o out src/a.rs", ["deny", "ask", "allow"]),
        ("sort --compress-program=x src/a.rs", ["deny", "ask", "ask"]),
        ("python3 src/a.rs", ["deny", "ask", "ask"]),
    ];
    check(settings, false, &rows);
}

#[test]
fn open_reads_allow_reading_and_no_more() {
    let rows = [
        ("@read ~/notes/todo", ["allow"; 3]),
        ("ls ~/notes", ["allow"; 3]),
        ("@read ~/.ssh/id_rsa", ["deny"; 3]),
        ("touch ~/notes/todo", ["deny", "ask", "ask"]),
    ];
    check("open_read: true", false, &rows);
}

#[test]
fn shell_without_a_sandbox() {
    let rows = [
        ("git status && wc -l src/a.rs | sort", ["allow"; 3]),
        ("cat ~/notes/todo", ["ask"; 3]),
        ("cat \"$(cat src/a.rs)\"", ["deny", "ask", "ask"]),
        ("echo x > src/c.rs", ["deny", "ask", "allow"]),
        ("rm src/a.rs", ["deny", "ask", "ask"]),
        ("make", ["deny", "ask", "ask"]),
        ("make lint -j2", ["deny", "ask", "allow"]),
        ("CC=tool make lint", ["deny", "ask", "ask"]),
        ("echo 'open", ["deny", "force", "force"]),
    ];
    check(SETTINGS, false, &rows);
}

#[test]
fn shell_in_a_sandbox() {
    let rows = [
        ("ls", ["allow"; 3]),
        ("make && novel-tool", ["allow", "ask", "allow"]),
        ("eval \"$(make)\"", ["allow", "ask", "ask"]),
        ("curl https://example.com", ["allow", "ask", "force"]),
        ("git push", ["allow", "ask", "force"]),
        ("rm src/a.rs", ["allow", "ask", "force"]),
        ("git rebase main", ["allow", "ask", "force"]),
        ("cat ~/.ssh/id_rsa", ["deny"; 3]),
    ];
    check(SETTINGS, true, &rows);
}

#[test]
fn nothing_goes_unasked_while_settings_are_broken() {
    check(
        BROKEN,
        false,
        &[("ls", ["force"; 3]), ("@read src/a.rs", ["force"; 3]), ("make", ["deny", "force", "force"])],
    );
    check(BROKEN, true, &[("ls", ["force"; 3]), ("make", ["force"; 3])]);
}

#[test]
fn a_permit_says_whether_the_command_stays_confined() {
    for (mode, is_confined) in [(Mode::Plan, true), (Mode::Build, false), (Mode::AutoEdits, true)] {
        let mut world = World::new("").in_mode(mode);
        assert!(!world.permit("ls").is_confined());
        world.run.has_sandbox = true;
        assert_eq!(world.permit("ls").is_confined(), is_confined);
        assert!(!world.permit("@read src/a.rs").is_confined());
    }
    let mut world = World::new("").in_mode(Mode::AutoEdits);
    world.run.has_sandbox = true;
    assert!(world.reply("rm src/a.rs", &authorize::Choice::Once).unwrap().is_confined());
}

#[test]
fn a_permit_brings_the_environment_that_makes_a_program_ignore_the_project() {
    let mut world = World::new("");
    world.write(".hg/hgrc", "");
    world.check(&[("hg status", "ask")]);
    world.run.applies_environment = true;
    assert!(world.permit("hg status").environment().any(|variable| variable == ("HGRCSKIPREPO", Some("1"))));
    assert_eq!(world.permit("ls").environment().count(), 0);
}
