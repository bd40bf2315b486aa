//! Settings files as people really save them, and as they get them wrong.

use std::process::Command;

use grants::{Document, RuleAction};

use crate::world::{GLOBAL, PROJECT, World, assert_says};

const CLEAN: &str = "allow:\n  - git status :*\ndeny:\n  - subject: npm :*\n";

#[test]
fn untidy_files_read_as_clean_ones() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "  \n\n"),
        CLEAN.replace(" :*", ":*"),
        CLEAN.replace("deny:", "  -\nask:\ndeny:"),
        CLEAN.trim_end().to_owned(),
        format!("---\n# mine\nversion: 1\n{CLEAN}"),
        "allow: [&a 'git status :*']\ndeny: ['npm :*']".to_owned(),
    ];
    let clean = Document::from_yaml(CLEAN).unwrap();
    for bytes in texts.into_iter().map(String::into_bytes).chain([utf16]) {
        let found = Document::from_yaml(&bytes).unwrap();
        assert_eq!((&found.allow, &found.deny), (&clean.allow, &clean.deny), "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_file_with_nothing_in_it_loads() {
    for text in ["", "\n", "\u{feff}", "# later\r\n", "---\n", "{}", "allow:\nblocked_paths:\n", "# this & that\n"] {
        assert!(Document::from_yaml(text).unwrap().allow.is_empty(), "{text:?}");
    }
}

#[test]
fn an_error_names_the_line_the_cause_and_the_fix() {
    let cases = [
        ("deny: []\nalow: [ls]", 2, "unknown field `alow`", "did you mean `allow`?"),
        ("Blocked-Paths: [a]", 1, "`Blocked-Paths`", "did you mean `blocked_paths`?"),
        ("deny:\n- subject: rm\n  resaon: x", 3, "deny[0]: unknown field `resaon`", "did you mean `reason`?"),
        ("permissions:\n- subject: ls\n  path_scope: *\n", 3, "alias", "in quotes"),
        ("blocked_paths:\n- *.pem", 2, "alias", "in quotes"),
        ("allow:\n- ls\n- Bash(git status:*)", 3, "allow[1]: this is another tool's", "`git status :*`"),
        ("allow:\n- git commit -m fix: x", 2, "allow[0]", "in quotes"),
        ("allow:\n- true", 2, "boolean", "in quotes"),
        ("allow:\n- 'git *'", 2, "ambiguous", ""),
        ("allow:\n- 'echo \"'", 2, "not a valid shell command", ""),
        ("allow: cargo test", 1, "expected a sequence", "write a list"),
        ("allow:\n\t- ls", 2, "cannot start any token", "spaces"),
        ("allow: []\nallow: []", 1, "duplicate field `allow`", "join"),
        ("open_read: maybe", 1, "open_read", "`true` or `false`"),
        ("audit: loud", 1, "`off`, `summary`, `full`", "one of those"),
        ("version: 2", 1, "version 2", "upgrade"),
        ("blocked_paths:\n- a\n- ../b", 3, "`..`", "start it with"),
        ("deny:\n- ls\n- {subject: rm, expires: 01/02/2030}", 3, "not a date", "2030-01-31"),
        ("deny:\n- {reason: x}", 2, "missing field `subject`", "add it"),
        ("permissions:\n  allow: [ls]", 2, "expected a sequence", "write a list"),
    ];
    for (text, line, cause, fix) in cases {
        let problem = Document::from_yaml(text).unwrap_err();
        assert!(problem.cause.contains(cause) && problem.fix.contains(fix), "{text:?}: {problem:?}");
        assert_eq!(problem.line, Some(line), "{text:?}: {problem}");
    }
}

#[test]
fn an_effect_cannot_contradict_its_list() {
    let problem = Document::from_yaml("deny: [ls, {subject: rm, effect: allow}]").unwrap_err();
    assert_says(&[problem], &["deny[1]: its effect is `allow`; move it"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let doubling: Vec<_> = (0..40).map(|level| format!("- &n{} [*n{level}, *n{level}]", level + 1)).collect();
    let cases = [
        ("#".repeat((16 << 20) + 1), "limit of 16 MiB"),
        (format!("allow:\n- &a {}\n{}", "x".repeat(100_000), "- *a\n".repeat(1000)), "aliases expand past 16 MiB"),
        (format!("allow:\n- &n0 x\n{}", doubling.join("\n")), "write the entries out"),
        (format!("allow: {}", "[".repeat(100_000)), "brackets"),
        (format!("allow: {}{}", "[".repeat(100_000), "]".repeat(100_000)), "brackets"),
        (format!("allow: {}", "[']',".repeat(100_000)), "brackets"),
        (format!("allow: {}", r#"["\"]","#.repeat(100_000)), "brackets"),
        (format!("allow: {}", "[ #]\n".repeat(100_000)), "brackets"),
        ("%TAG !a! long\n---\nallow: []".to_owned(), "directive"),
        (format!("blocked_paths: [{}]", "a,".repeat(10_001)), "over 10000 patterns"),
    ];
    for (text, message) in cases {
        assert_says(&[Document::from_yaml(text).unwrap_err()], &[message]);
    }
}

#[test]
fn many_entries_in_brackets_are_within_the_limits() {
    let row = r#"- {subject: "awk '{print}' :*", reason: 'It isn''t [yet] safe! See #1.'}"#;
    assert_eq!(Document::from_yaml(format!("deny:\n{}", format!("{row}\n").repeat(2000))).unwrap().deny.len(), 2000);
}

#[test]
fn a_project_has_a_lower_limit() {
    let world = World::new();
    world.write(PROJECT, "#".repeat((1 << 20) + 1));
    assert_says(world.load().problems(), &["limit of 1 MiB"]);
}

#[test]
fn what_is_not_a_regular_file_is_broken_and_does_not_block() {
    let makers: [fn(&World); 4] = [
        |world| assert!(Command::new("mkfifo").arg(world.prepare(PROJECT)).status().unwrap().success()),
        |world| world.link(PROJECT, "/dev/zero"),
        |world| world.write(format!("{PROJECT}/inside"), ""),
        |world| world.link(PROJECT, PROJECT),
    ];
    for make in makers {
        let world = World::new();
        world.write(GLOBAL, "allow: [ls]");
        assert_eq!(world.effect(&world.load(), "ls"), Some(RuleAction::Allow));
        make(&world);
        assert_says(world.load().problems(), &["app/.hallpass/settings.yaml: it "]);
        assert_eq!(world.effect(&world.load(), "ls"), None);
    }
}

#[test]
fn a_linked_file_that_is_not_settings_is_not_quoted() {
    let world = World::new();
    world.write("secret", "PASSWORD=hunter2\n");
    world.link(PROJECT, "secret");
    assert_says(world.load().problems(), &["it holds no keys"]);
    assert!(!world.load().problems()[0].to_string().contains("hunter2"));
}
