//! `allow`, `ask`, `deny`, `rules`, `revoke` and `trust`.

use serde_json::{Value, json};

use crate::scratch::Scratch;

const PROJECT_SETTINGS: &str = "project/.hallpass/settings.yaml";

/// The named fields of each rule that holds.
pub(crate) fn listed(scratch: &Scratch, fields: &[&str]) -> Vec<Value> {
    let listing: Value = serde_json::from_str(&scratch.stdout(&["rules", "--json"])).unwrap();
    let rules = listing["rules"].as_array().unwrap().iter();
    rules.map(|rule| fields.iter().map(|&field| rule[field].clone()).collect()).collect()
}

#[test]
fn each_form_is_saved_listed_and_revoked() {
    let scratch = Scratch::new();
    let (project, notes) = (&scratch.project, scratch.home.join("notes"));
    let script = format!("{}/check.sh :*", project.display());
    let cases: [(&[&str], _); 9] = [
        (&["allow", "cargo test:*"], json!(["allow", "cargo test :*", project, null])),
        (&["allow", "./check.sh :*", "--global"], json!(["allow", script, "*", null])),
        (&["ask", "git push :*", "--global"], json!(["ask", "git push :*", "*", null])),
        (&["deny", "make", "--in", "docs"], json!(["deny", "make", project.join("docs"), null])),
        (&["allow", "--read", "~/notes", "--global"], json!(["allow", "read*", notes, null])),
        (&["deny", "--write", "../notes"], json!(["deny", "write_tree", notes, null])),
        (&["allow", "--tool", "mcp__docs__*"], json!(["allow", "mcp__docs__*", project, null])),
        (&["allow", "--host", "Docs.rs"], json!(["allow", "web_fetch", project, "docs.rs"])),
        (&["deny", "--tool", "web_search", "--host", "a.test"], json!(["deny", "web_search", project, "a.test"])),
    ];
    for (arguments, rule) in cases {
        scratch.stdout(arguments);
        scratch.stdout(arguments);
        assert_eq!(listed(&scratch, &["effect", "subject", "path_scope", "host_scope"]), [rule]);
        assert!(scratch.stdout(&[&["revoke"], &arguments[1..]].concat()).starts_with("Revoked"));
        assert!(listed(&scratch, &[]).is_empty());
    }
}

#[test]
fn the_table_shows_each_source_and_no_control_character() {
    let scratch = Scratch::new();
    scratch.write(".config/hallpass/settings.yaml", "allow: [{subject: make, expires: 2001-01-01}]");
    scratch.write(PROJECT_SETTINGS, "deny: [{subject: 'npm :*', reason: \"a\\e[2J\\u202Eb\"}]\nblocked_paths: [keys]");
    scratch.stdout(&["ask", "git push :*", "--expires", "2999-01-31", "--reason", "Others see it."]);
    let expected = r"
EFFECT   SUBJECT      SCOPE         EXPIRES               SOURCE                                               REASON
allow    make         everywhere    expired               ~/.config/hallpass/settings.yaml, allow[0]
ask      git push :*  this project  2999-01-31 00:00 UTC  saved                                                Others see it.
deny     npm :*       this project                        ~/project/.hallpass/settings.yaml, deny[0]           a\u{1b}[2J\u{202e}b
blocked  keys                                             ~/project/.hallpass/settings.yaml, blocked_paths[0]
";
    assert_eq!(scratch.stdout(&["rules"]), expected.trim_start());
}

#[test]
fn a_mistake_is_explained_and_saves_nothing() {
    let scratch = Scratch::new();
    let cases: [(&[&str], &str); 10] = [
        (&["allow"], "name a command"),
        (&["allow", "cargo", "test"], "write 'cargo test'"),
        (&["allow", "Bash(git status:*)"], "write `git status :*`"),
        (&["allow", "curl :*", "--host", "docs.rs"], "leave out --host"),
        (&["allow", "make", "--expires", "2001-01-01"], "already passed"),
        (&["allow", "make", "--expires", "01/02/2999"], "not a date"),
        (&["allow", "rm :*"], "--yes"),
        (&["allow", "bash :*"], "--yes"),
        (&["allow", "--write", "~"], "--yes"),
        (&["revoke", "make"], "no such rule"),
    ];
    for (arguments, message) in cases {
        let error = scratch.error(arguments);
        assert!(error.contains(message), "{arguments:?}: {error}");
    }
    assert!(!scratch.home.join(".local").exists());
}

#[test]
fn only_a_wide_allowance_needs_confirming() {
    let scratch = Scratch::new();
    for arguments in [&["allow", "rm :*", "--yes"][..], &["deny", "bash :*"], &["allow", "ls :*", "--expires", "2h"]] {
        scratch.stdout(arguments);
    }
    assert_eq!(listed(&scratch, &["subject", "expired"]), ["rm :*", "bash :*", "ls :*"].map(|it| json!([it, false])));
}

#[test]
fn outside_a_project_a_rule_has_to_be_global() {
    let scratch = Scratch::new();
    scratch.hallpass(&["allow", "make"]).current_dir(&scratch.home).assert().code(2);
    scratch.hallpass(&["allow", "make", "--global"]).current_dir(&scratch.home).assert().success();
}

#[test]
fn revoke_says_where_a_rule_that_it_leaves_is() {
    let scratch = Scratch::new();
    scratch.write(PROJECT_SETTINGS, "deny: [npm]");
    for arguments in [&["allow", "ls", "--global"][..], &["allow", "make"], &["deny", "make"]] {
        scratch.stdout(arguments);
    }
    for (subject, message) in [("npm", "settings.yaml, deny[0]; edit"), ("ls", "--global"), ("make", "--effect")] {
        assert!(scratch.error(&["revoke", subject]).contains(message), "{subject}");
    }
    scratch.stdout(&["revoke", "make", "--effect", "deny"]);
    assert_eq!(listed(&scratch, &["effect"]), ["allow", "allow", "deny"].map(|effect| json!([effect])));
}

#[test]
fn trust_shows_what_it_allows_and_lasts_until_the_file_changes() {
    let scratch = Scratch::new();
    scratch.write(PROJECT_SETTINGS, "allow: ['bash :*']\ndeclared_commands: [cargo build]\nopen_read: true");
    assert!(scratch.error(&["trust"]).contains("--yes"));
    assert!(listed(&scratch, &[]).is_empty());
    let expected = "\
~/project/.hallpass/settings.yaml would:
  allow `bash :*` (this project), which lets the agent run any code
  in auto-edits mode, allow `cargo build :*` (this project)
  allow reading outside the project, protected paths aside
Trusted, until the file changes.
";
    assert_eq!(scratch.stdout(&["trust", "--yes"]), expected);
    assert_eq!(listed(&scratch, &["subject"]), [json!(["bash :*"])]);
    scratch.write(PROJECT_SETTINGS, "allow: ['bash :*', 'sh :*']");
    assert!(listed(&scratch, &[]).is_empty());
    scratch.stdout(&["trust", "--yes"]);
    scratch.stdout(&["trust", "--revoke"]);
    assert!(listed(&scratch, &[]).is_empty());
}

#[test]
fn a_broken_file_is_an_error_that_names_its_line() {
    let scratch = Scratch::new();
    scratch.write(PROJECT_SETTINGS, "deny: []\nalow: [ls]");
    for arguments in [&["rules"][..], &["trust", "--yes"]] {
        assert!(scratch.error(arguments).contains("settings.yaml:2: unknown field `alow`"));
    }
}

#[test]
fn a_long_cell_widens_no_other_row() {
    let scratch = Scratch::new();
    scratch.stdout(&["allow", &format!("make {}", "a".repeat(80))]);
    scratch.stdout(&["allow", "make docs"]);
    assert!(scratch.stdout(&["rules"]).ends_with("\nallow   make docs  this project  saved\n"));
}

#[test]
fn a_wider_restriction_is_named_when_it_overrules_a_new_rule() {
    let scratch = Scratch::new();
    scratch.stdout(&["deny", "npm :*"]);
    scratch.stdout(&["deny", "make"]);
    for (subject, is_overruled) in [("npm test", true), ("npm run :*", true), ("make", true), ("make docs", false)] {
        let warning = scratch.hallpass(&["allow", subject]).assert().success().get_output().stderr.clone();
        assert_eq!(warning.starts_with(b"warning: the stricter rule wins"), is_overruled, "{subject}");
    }
}

#[test]
fn a_rule_on_a_path_in_another_worktree_holds_there() {
    let scratch = Scratch::new();
    let git = |line: &str| {
        let mut git = assert_cmd::Command::new("git");
        git.args(line.split(' ')).current_dir(&scratch.project).env("HOME", &scratch.home).assert().success();
    };
    git("init");
    git("-c user.name=test -c user.email=test@example.com commit --allow-empty -m first");
    git("worktree add ../other");
    scratch.stdout(&["allow", "--write", "../other/docs"]);
    scratch.stdout(&["check", "touch ../other/docs/a"]);
    scratch.stdout(&["deny", "--write", "../other/vendor", "--global"]);
    scratch.hallpass(&["check", "touch other/vendor/a"]).current_dir(&scratch.home).assert().code(1);
}

#[test]
fn an_allowance_on_a_protected_path_is_said_to_be_in_vain() {
    let scratch = Scratch::new();
    for (path, is_protected) in [("~/.ssh", true), ("~/notes", false)] {
        let warning = scratch.hallpass(&["allow", "--read", path]).assert().success().get_output().stderr.clone();
        assert_eq!(warning.starts_with(b"warning: that path is protected"), is_protected, "{path}");
    }
}

#[test]
fn a_preset_can_be_allowed_and_revoked_but_not_restricted() {
    let scratch = Scratch::new();
    assert!(scratch.error(&["deny", "preset:git"]).contains("can only be allowed"));
    assert!(scratch.error(&["allow", "preset:biuld"]).contains("write one of `preset:build`, "));
    scratch.stdout(&["allow", "preset:build"]);
    assert!(scratch.stdout(&["rules"]).contains("preset:build"));
    scratch.hallpass(&["check", "cargo test"]).assert().code(0);
    scratch.stdout(&["revoke", "preset:build"]);
    scratch.hallpass(&["check", "cargo test"]).assert().code(3);
}
