//! Slips that would leave a restriction valid, but about nothing.

use grants::{Document, RuleAction, RuleQuery, Settings};
use pathscope::{FileAccess, FinalLink, Project};
use serde_json::json;

use crate::world::{GLOBAL, PROJECT, World, assert_says, effect_at};

/// Settings with `text` as a restriction, in each place where one can stand.
fn as_restrictions(text: &str) -> [String; 4] {
    let entry = json!({"subject": text, "effect": "deny"});
    [json!({"deny": [text]}), json!({"ask": [text]}), json!({"deny": [entry]}), json!({"permissions": [entry]})]
        .map(|settings| settings.to_string())
}

fn as_paths(text: &str) -> [String; 2] {
    [json!({"blocked_paths": [text]}), json!({"ask": [{"subject": "write", "path_scope": text}]})]
        .map(|settings| settings.to_string())
}

/// Whether `path` is blocked, and whether a rule denies writing it.
fn stops(world: &World, settings: &Settings, path: &str) -> [bool; 2] {
    let project = Project::at(world.root.clone(), &world.home);
    let target = world.root.resolve(path, FinalLink::Follow).unwrap();
    let write = effect_at(settings, RuleQuery::Tool(&"edit".parse().unwrap()), target.path().as_path());
    let hit = settings.protected_paths().snapshot(project.as_ref()).check(&target, FileAccess::Read);
    [hit.is_some(), write == Some(RuleAction::Deny)]
}

fn restricting(path: &str) -> String {
    json!({"blocked_paths": [path], "deny": [{"subject": "write", "path_scope": path}]}).to_string()
}

#[test]
fn a_slip_in_a_command_breaks_a_restriction() {
    let cases = [
        ("“git push :*”", "takes `“` for a letter"),
        ("git commit -m ‘wip’ :*", "takes `‘` for a letter"),
        ("git push”", "takes `”` for a letter"),
        ("git push —force :*", "takes `—` for a letter"),
        ("git\u{a0}push :*", "U+00A0"),
        ("git push\u{a0}:*", "U+00A0"),
        ("git push :*\u{a0}", "U+00A0"),
        ("git push\u{200b} :*", "U+200B"),
        ("git pu\u{ad}sh", "U+00AD"),
        ("git\u{200d} push", "U+200D"),
        ("mcp__docs__search\u{2060}", "U+2060"),
        ("git push :*,", "`,` is taken as part of a word"),
        ("git push:*,", "`,`"),
        ("git push :*.", "`.`"),
        ("git push,", "`,`"),
        ("git push ,", "`,`"),
        (", git push", "`,`"),
        ("git push -f,", "`,`"),
        ("curl,wget", "`,`"),
        ("web_fetch,", "`,`"),
        ("git push, git reset :*", "`,`"),
        ("git push :*, git reset :*", "`,`"),
        ("git push - npm publish :*", "not one whole rule"),
        ("git push git reset :*", "not one whole rule"),
        ("git push\nmake", "not one whole rule"),
        ("git push :＊", "takes `＊` for a letter"),
        ("- git push", "not one whole rule"),
        ("`git push`", "quote marks"),
        ("'git push :*'", "quote marks"),
    ];
    for (text, cause) in cases {
        for settings in as_restrictions(text) {
            let problem = Document::from_yaml(&settings).expect_err(&settings);
            assert!(problem.cause.contains(cause) && problem.line == Some(1), "{settings}: {problem}");
        }
    }
    assert!(Document::from_yaml("allow: ['git push,']\npermissions: [{subject: 'git push,'}]").is_ok());
}

#[test]
fn commas_quotes_and_any_script_can_be_meant() {
    let commands = [
        "cut -d, -f1 :*",
        "cut -d , :*",
        "awk -F, :*",
        "sort --field-separator=, :*",
        "tr , x",
        "echo hello, world",
        "gh pr list --json title,url :*",
        "cc -Wl,-rpath,/opt :*",
        "rm {a,b}.txt",
        "A=1,2 make",
        "git commit -m 'wip, “later” - git push' :*",
        "git commit -m \"it's\u{a0}done,\"",
        "rm Bob’s.txt",
        "rm -r données 資料 می\u{200c}خواهم ❤\u{fe0f}",
        "kubectl apply -f - :*",
        "su - git",
        "npm install npm :*",
        "git add . && git push",
        "cat :* | head :*",
        "'/opt/My App/run' :*",
        "cat <<E\n“a”,\nE\n",
    ];
    let paths =
        ["Smith, John", "OneDrive - Work", "’90s", "Bob’s “best” files", "写真\u{3000}一", "10.00\u{202f}AM.png"];
    for settings in commands.into_iter().flat_map(as_restrictions).chain(paths.into_iter().flat_map(as_paths)) {
        assert_eq!(Document::from_yaml(&settings).err(), None, "{settings}");
    }
}

#[test]
fn a_slip_in_a_path_breaks_a_restriction() {
    let cases =
        [("“docs”", "quote"), ("‘docs’", "quote"), ("docs”", "quote"), ("docs,", "`,`"), ("do\u{200b}cs", "U+200B")];
    for (text, cause) in cases {
        for settings in as_paths(text) {
            assert_says(&[Document::from_yaml(settings).unwrap_err()], &[cause]);
        }
    }
}

#[test]
fn a_line_that_is_folded_into_the_one_before_is_named() {
    let folded = [
        ("deny:\n  - git push\n    - make\n", 3),
        ("ask:\n- mv\n- rm\n\n - make :*\n", 5),
        ("deny:\r\n  - subject: npm :*\r\n    reason: Use pnpm\r\n      - yarn :*\r\n", 4),
        ("allow: [ls]\nblocked_paths:\n  - secrets\n   - docs\n", 4),
        ("blocked_paths:\n  - secrets\n    docs\n", 3),
        ("blocked_paths:\n  - secrets\n    -docs\n", 3),
    ];
    for (text, line) in folded {
        let problem = Document::from_yaml(text).expect_err(text);
        assert!(problem.line == Some(line) && problem.fix.contains("under the dash"), "{text:?}: {problem}");
    }
    let meant = [
        "deny:\n  - git push\n    --force :*\n",
        "deny:\n  - subject: npm :*\n    reason: Use\n      pnpm\n  - yarn\n",
        "deny:\n  - subject: npm :*\n    reason: |\n      Because:\n       - it is slow\n",
        "deny:\n  -\n    subject: npm :*\n    reason: Slow\n",
        "deny: &all\n  - npm\nask: # these\n    - yarn\n",
        "blocked_paths: [\n  a,\n    b\n]\n",
    ];
    for text in meant {
        assert_eq!(Document::from_yaml(text).err(), None, "{text:?}");
    }
}

#[test]
fn a_path_that_names_nothing_also_holds_as_it_may_be_meant() {
    let cases = [
        ("docs, vault", "vault/a"),
        ("docs,vault", "docs/a"),
        ("docs src", "src/a"),
        ("docs - src", "src/a"),
        ("my\u{a0}notes", "my notes/a"),
        ("docs\u{a0}", "docs/a"),
        ("/docs, /src", "src/a"),
    ];
    for (text, path) in cases {
        let world = World::new();
        for file in ["app/docs/a", "app/src/a"] {
            world.write(file, "");
        }
        world.write(PROJECT, restricting(text));
        assert_eq!(stops(&world, &world.load(), path), [true; 2], "{text}");
        assert_eq!(stops(&world, &world.load(), "README.md"), [false; 2], "{text}");
    }
}

#[test]
fn a_name_with_a_comma_or_a_space_is_not_taken_apart() {
    let world = World::new();
    for file in ["app/docs/a", "app/docs, old/a"] {
        world.write(file, "");
    }
    for text in ["docs, old", "docs to come"] {
        world.write(PROJECT, restricting(text));
        let settings = world.load();
        assert_eq!([stops(&world, &settings, text), stops(&world, &settings, "docs/a")], [[true; 2], [false; 2]]);
        assert_says(settings.notices(), &[]);
    }
}

#[test]
fn a_leading_slash_may_be_the_project_s_root() {
    for (file, top, is_meant) in
        [(PROJECT, "secrets", true), (PROJECT, "usr", true), (GLOBAL, "secrets", true), (GLOBAL, "usr", false)]
    {
        let world = World::new();
        world.write(file, restricting(&format!("/{top}")));
        let stops = |path: String| stops(&world, &world.load(), &path);
        assert_eq!(stops(format!("{top}/a")), [is_meant; 2], "{file}: {top}");
        assert_eq!([stops(format!("/{top}/a")), stops(format!("src/{top}/a"))], [[true; 2], [false; 2]]);
    }
}

#[test]
fn no_allowance_gains_a_second_reading() {
    let world = World::new();
    world.write(GLOBAL, "allow: [{subject: write, path_scope: '/secrets, docs'}]\nunprotected_paths: [/.env]");
    assert_eq!(world.load().rules().iter().count(), 1);
    assert_eq!(stops(&world, &world.load(), ".env"), [true, false]);
}

#[test]
fn a_backslash_between_folders_also_holds_as_a_slash() {
    for text in [r"docs\guide.md", r".\docs\guide.md", r"docs\\guide.md", r"\docs\guide.md", r"src\a, docs\guide.md"] {
        let world = World::new();
        world.write(PROJECT, restricting(text));
        let settings = world.load();
        assert_says(settings.problems(), &[]);
        assert_eq!(stops(&world, &settings, "docs/guide.md"), [true; 2], "{text}");
        assert_eq!(stops(&world, &settings, "docs/other.md"), [false; 2], "{text}");
    }
}

#[test]
fn a_backslash_in_a_pattern_is_a_separator_unless_it_plainly_escapes() {
    let world = World::new();
    world.write(PROJECT, r"blocked_paths: ['docs\*.md', 'app/\[id\]']");
    let settings = world.load();
    assert_says(settings.notices(), &["blocked_paths[0] also blocks `docs/*.md`"]);
    let blocked = ["docs/a.md", "app/[id]/page", "app/i"].map(|path| stops(&world, &settings, path)[0]);
    assert_eq!(blocked, [true, true, false]);
}

#[test]
fn a_windows_path_that_cannot_be_translated_is_broken() {
    let windows = [r"C:\Users\dev", r"..\vault", r"\\server\share", r"%USERPROFILE%\notes"];
    for (text, cause) in windows.map(|text| (text, "a Windows path")).into_iter().chain([("docs\tests", "U+0009")]) {
        for settings in as_paths(text) {
            assert_says(&[Document::from_yaml(settings).unwrap_err()], &[cause]);
        }
    }
}
