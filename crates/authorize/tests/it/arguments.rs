//! Paths in the arguments of a tool call.

use authorize::{Choice, Extent, Mode, PathUse, ToolCall};
use serde_json::{Value, json};

use crate::world::{World, question, verdict};

const SETTINGS: &str = "allow: ['mcp__fs__*']
deny: [{subject: write, path_scope: ~/project/build}, {subject: delete, path_scope: ~/cache}]";

fn call(tool: &str, arguments: Value) -> ToolCall {
    ToolCall::new(format!("mcp__fs__{tool}"), arguments)
}

#[track_caller]
fn check(world: &mut World, call: &ToolCall, expected: &str) {
    let request = call.clone().into();
    let actual = verdict(&world.engine.decide(&request, &world.run).unwrap());
    assert_eq!(actual, expected, "{}: {}", request.action, world.engine.judge(&request, &world.run).message());
}

#[test]
fn no_spelling_of_a_protected_path_gets_past_a_granted_or_read_only_tool() {
    let mut world = World::new(SETTINGS);
    world.link("link", "../.ssh");
    world.link("deep", "src/../.git/refs");
    let home = world.home.display().to_string();
    let spellings = [
        format!("{home}/.ssh/id_rsa"),
        format!("file://{home}/.ssh/id_rsa"),
        format!("FILE://localhost{home}/%2Essh/id_rsa#top"),
        format!("file:{home}/.ssh/id_rsa"),
    ];
    let relative = [
        "~/.ssh/id_rsa",
        " ~/.ssh/id_rsa\n",
        "~/.ssh/id_rsa/",
        "~/.ssh/*",
        "$HOME/.ssh/id_rsa",
        "../.ssh/id_rsa",
        "link/id_rsa",
        "deep/../../.ssh/id_rsa",
        "--key=~/.ssh/id_rsa",
    ];
    for path in spellings.iter().map(String::as_str).chain(relative) {
        for arguments in [
            json!({"path": path}),
            json!({"anything": path}),
            json!({"paths": ["src/a.rs", path]}),
            json!({"content": [{"options": {"keyFile": path}}]}),
            json!({"files": {path: "text"}}),
        ] {
            check(&mut world, &call("run", arguments.clone()), "deny");
            check(&mut world, &ToolCall { is_read_only: true, ..ToolCall::new("peek", arguments) }, "deny");
        }
    }
    check(&mut world, &call("run", json!({"cwd": "~", "file": ".ssh/id_rsa"})), "deny");
}

#[test]
fn a_guess_stops_only_what_the_tool_seems_to_do() {
    let mut world = World::new(SETTINGS);
    for (tool, arguments, expected) in [
        ("read_file", json!({"path": ".env"}), "force"),
        ("upload", json!({"what": ".env"}), "force"),
        ("read_file", json!({"path": "~/notes/todo"}), "allow"),
        ("read_file", json!({"path": "build/out"}), "allow"),
        ("write_file", json!({"path": "build/new"}), "deny"),
        ("get_or_make", json!({"path": "build/out"}), "deny"),
        ("read_file", json!({"path": ".hallpass/settings.yaml"}), "allow"),
        ("writeFile", json!({"filePath": ".hallpass/settings.yaml"}), "deny"),
        ("write_file", json!({"path": ".vscode/tasks.json"}), "ask"),
        ("apply_diff", json!({"path": ".hallpass/settings.yaml", "diff": "x"}), "deny"),
        ("set_file_info", json!({"path": "~/.bashrc"}), "force"),
        ("copy_tree", json!({"source": "src", "target": ".git/hooks"}), "force"),
        ("get_file", json!({"remote_path": "/x", "local_path": "~/.bashrc"}), "force"),
        ("list_directory", json!({"path": ".hallpass"}), "allow"),
        ("write_file", json!({"path": "~", "filename": ".bashrc"}), "force"),
        ("read_files", json!({"paths": r#"["src/a.rs", "~/.ssh/id_rsa"]"#}), "deny"),
        ("search_code", json!({"path": ".", "pattern": ".", "filePattern": ".env"}), "force"),
        ("navigate", json!({"url": "view-source:file://~/.ssh/id_rsa"}), "deny"),
        ("search_replace", json!({"path": ".gitignore", "search": "x", "replace": ".env"}), "allow"),
        ("delete_file", json!({"path": "~/cache/old"}), "deny"),
        ("move_file", json!({"source": "~/.config", "destination": "x"}), "deny"),
        ("move_file", json!({"source": "src/a.rs", "destination": "."}), "allow"),
        ("delete_branch", json!({"repo_path": ".", "name": "build"}), "allow"),
        ("write_file", json!({"path": ".gitignore", "content": ".env"}), "allow"),
        ("edit_file", json!({"path": "src/a.rs", "edits": [{"oldText": "~/.ssh/id_rsa", "newText": ".env"}]}), "allow"),
        ("write_files", json!({"files": {".gitignore": ".env"}}), "allow"),
        ("post", json!({"title": ".env", "details": "never commit config/.env", "topic": "process.env"}), "allow"),
        ("post", json!({"plan": "src/a.rs reads .env", "ask": "/review .env"}), "allow"),
        ("search", json!({"query": ".env", "excludePatterns": ["~/.ssh"]}), "allow"),
        ("open", json!({"uri": "https://example.com/.env"}), "allow"),
    ] {
        check(&mut world, &call(tool, arguments), expected);
    }
}

#[test]
fn a_declared_path_is_judged_as_a_file_tool_s_is() {
    let mut world = World::new(SETTINGS);
    for (path, path_use, expected) in [
        (json!("src/a.rs"), PathUse::Read, "allow"),
        (json!(["src/a.rs", "~/notes/todo"]), PathUse::Read, "ask"),
        (json!("."), PathUse::Search, "deny"),
        (json!("src/a.rs"), PathUse::Edit, "ask"),
        (json!("build/new"), PathUse::Write, "deny"),
        (json!(" .env"), PathUse::Read, "force"),
        (json!(7), PathUse::Read, "force"),
        (json!("src/a.rs"), PathUse::MoveFrom, "force"),
        (json!("~/.ssh/id_rsa"), PathUse::NotAPath, "allow"),
    ] {
        check(&mut world, &call("run", json!({"jobs": [{"text": path}]})).with_path("jobs.text", path_use), expected);
    }
    let moving = call("run", json!({"a": "src/a.rs", "b": "src/c.rs"}));
    let moving = moving.with_path("a", PathUse::MoveFrom).with_path("b", PathUse::MoveTo);
    check(&mut world, &moving, "ask");
    check(&mut world.in_mode(Mode::AutoEdits), &moving, "allow");
}

#[test]
fn the_suggestion_covers_both_the_tool_and_its_declared_paths() {
    let mut world = World::new("");
    let write = |path| call("put", json!({"path": path})).with_path("path", PathUse::Write);
    let asked = question(world.engine.decide(&write("src/a.rs").into(), &world.run).unwrap());
    assert_eq!(asked.summaries()[0].sentence, "It calls the tool mcp__fs__put and writes src/a.rs.");
    assert!(world.engine.answer(&asked, &Choice::grant(Extent::Project)).unwrap().is_ok());
    check(&mut world, &write("src/b.rs"), "allow");
    check(&mut world, &write("~/notes/todo"), "ask");
}
