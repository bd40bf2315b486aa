//! `hallpass import`.

use serde_json::json;

use crate::scratch::Scratch;

fn with_rules() -> Scratch {
    let scratch = Scratch::new();
    let allow = ["Bash(cargo test:*)", "Bash(API_TOKEN=hunter2hunter2 make)", "Bash(done)", "Read(~/notes/**)"];
    scratch.write("project/.claude/settings.local.json", json!({"permissions": {"allow": allow}}).to_string());
    scratch.write(".claude/settings.json", json!({"permissions": {"deny": ["Read(*.pem)"]}}).to_string());
    scratch.write(".codex/rules/default.rules", r#"prefix_rule(pattern=["npm"], decision="forbidden")"#);
    scratch.write("other/.git/HEAD", "");
    scratch
}

#[test]
fn imported_rules_hold_where_they_did() {
    let scratch = with_rules();
    let output = scratch.stdout(&["import", "--yes"]);
    assert!(
        output.contains("Saved 2 rules") && output.contains("Bash(done)") && !output.contains("hunter2"),
        "{output}"
    );
    for (folder, command, status) in
        [(".", "cargo test -q", 0), ("../other", "cargo test", 3), ("../other", "npm i", 1)]
    {
        scratch.hallpass(&["check", "--cwd", folder, command]).assert().code(status);
    }
    assert!(scratch.stdout(&["import"]).contains("already has 2 rules"));
}

#[test]
fn the_users_rule_on_a_path_holds_in_every_project() {
    let scratch = with_rules();
    scratch.write(".claude/settings.json", json!({"permissions": {"deny": ["Read(~/diary/**)"]}}).to_string());
    scratch.stdout(&["import", "--yes"]);
    scratch.hallpass(&["check", "--cwd", "../other", "cat ~/diary/a"]).assert().code(1);
    scratch.hallpass(&["check", "--cwd", "../other", "cat ~/notes/a"]).assert().code(3);
}

#[test]
fn the_advice_on_path_patterns_works_when_followed() {
    let scratch = with_rules();
    let output = scratch.stdout(&["import", "--yes"]);
    scratch.hallpass(&["check", "ls ~/notes"]).assert().code(3);
    let advice = output.lines().map(str::trim).find(|line| line.starts_with("blocked_paths:")).unwrap();
    scratch.write(".config/hallpass/settings.yaml", advice);
    assert!(!scratch.stdout(&["import", "--yes"]).contains("pem"));
    scratch.hallpass(&["check", "ls ~/notes"]).assert().code(0);
    scratch.hallpass(&["check", "cat ~/notes/a.pem"]).assert().code(1);
}

#[test]
fn nothing_is_saved_without_consent_or_beside_a_broken_file() {
    let scratch = with_rules();
    assert!(scratch.stdout(&["import", "--dry-run"]).contains("cargo test :*"));
    assert!(scratch.error(&["import"]).contains("--yes"));
    scratch.write("project/.claude/settings.json", "{\n\"permissions\": {\"deny\": 1}}");
    let error = scratch.error(&["import", "--yes"]);
    assert!(error.contains(".claude/settings.json") && error.contains("line 2"), "{error}");
    assert!(!scratch.home.join(".local").exists());
}

#[test]
fn having_no_rules_is_no_error() {
    assert!(Scratch::new().stdout(&["import"]).contains("No rules"));
}

fn allowing(commands: &[&str]) -> String {
    let allow: Vec<_> = commands.iter().map(|command| format!("Bash({command}:*)")).collect();
    json!({"permissions": {"allow": allow}}).to_string()
}

#[test]
fn an_ask_rule_stays_with_its_agent() {
    let scratch = Scratch::new();
    let rules = "prefix_rule(['git', 'push'], 'prompt')\nprefix_rule(['git'])\nprefix_rule(['make'])";
    scratch.write(".codex/rules/default.rules", rules);
    let output = scratch.stdout(&["import", "--yes"]);
    assert!(output.contains("Codex goes on asking") && output.contains("Saved 1 rule"), "{output}");
    assert!(!output.contains("earlier import"), "{output}");
    for agent in ["claude", "codex"] {
        let call = json!({"hook_event_name": "PreToolUse", "cwd": scratch.project, "tool_name": "Bash",
            "tool_input": {"command": "git push origin topic"}});
        scratch.hallpass(&["hook", agent]).write_stdin(call.to_string()).assert().success().stdout("");
    }

    scratch.stdout(&["ask", "git push :*", "--global"]);
    let output = scratch.stdout(&["import"]);
    assert!(output.contains("earlier import may have copied\n  ask `git push :*`"), "{output}");
}

#[test]
fn a_subfolders_rules_hold_in_it_and_a_strangers_are_not_read() {
    let scratch = Scratch::new();
    scratch.write("project/web/.claude/settings.local.json", allowing(&["npm test"]));
    scratch.write("project/api/.claude/settings.json", allowing(&["go test"]));
    scratch.write("project/node_modules/a/.claude/settings.local.json", allowing(&["make"]));
    assert!(scratch.stdout(&["import", "--yes"]).contains("Saved 1 rule"));
    scratch.hallpass(&["import", "--yes"]).current_dir(scratch.project.join("api")).assert().success();
    for (folder, command, status) in
        [("web", "npm test", 0), (".", "npm test", 3), ("api", "go test", 0), (".", "go test", 3)]
    {
        scratch.hallpass(&["check", "--cwd", folder, command]).assert().code(status);
    }
}

#[test]
fn the_main_checkout_and_a_worktree_find_each_others_approvals() {
    for start in ["project", "topic"] {
        let scratch = Scratch::new();
        let (admin, link) = (scratch.project.join(".git/worktrees/topic"), scratch.home.join("topic/.git"));
        scratch.write(&link, format!("gitdir: {}\n", admin.display()));
        scratch.write(admin.join("gitdir"), format!("{}\n", link.display()));
        scratch.write(admin.join("commondir"), "../..\n");
        scratch.write(admin.join("HEAD"), "ref: refs/heads/topic\n");
        scratch.write("project/.claude/settings.local.json", allowing(&["cargo test"]));
        scratch.write("topic/.claude/settings.local.json", allowing(&["go test"]));
        scratch.hallpass(&["import", "--yes"]).current_dir(scratch.home.join(start)).assert().success();
        scratch.hallpass(&["check", "cargo test && go test"]).assert().code(0);
    }
}

#[test]
fn what_was_revoked_comes_back_only_by_hand() {
    let scratch = with_rules();
    scratch.stdout(&["import", "--yes"]);
    scratch.stdout(&["revoke", "cargo test :*"]);
    scratch.stdout(&["revoke", "npm :*", "--global"]);
    let output = scratch.stdout(&["import", "--yes"]);
    assert!(output.contains("you revoked them") && !output.contains("Saved"), "{output}");
    scratch.hallpass(&["check", "cargo test"]).assert().code(3);
    scratch.stdout(&["allow", "cargo test :*"]);
    scratch.hallpass(&["check", "cargo test"]).assert().code(0);
}

#[test]
fn thousands_of_entries_are_all_saved() {
    let scratch = Scratch::new();
    let commands: Vec<_> = (0..4000).map(|number| format!("make task{number}")).collect();
    let commands: Vec<_> = commands.iter().map(String::as_str).collect();
    scratch.write("project/.claude/settings.local.json", allowing(&commands));
    assert!(scratch.stdout(&["import", "--yes"]).contains("Saved 4000 rules"));
    assert!(scratch.stdout(&["import"]).contains("already has 4000 rules"));
}
