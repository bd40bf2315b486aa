//! `hallpass setup`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::scratch::Scratch;

const CLAUDE: &str = ".claude/settings.json";

/// Runs it with an empty `PATH`, so that the agents of this machine are not found.
fn setup(scratch: &Scratch, args: &[&str], status: i32) -> String {
    let output =
        scratch.hallpass(&[&["setup"], args].concat()).env("PATH", "").assert().code(status).get_output().clone();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn text(scratch: &Scratch, file: &str) -> String {
    fs::read_to_string(scratch.home.join(file)).unwrap()
}

fn parsed(scratch: &Scratch, file: &str) -> Value {
    serde_json::from_str(&text(scratch, file)).unwrap()
}

#[test]
fn each_agent_gets_a_hook_that_runs_and_fails_closed() {
    for (host, file, hook, key, switch) in [
        ("claude", CLAUDE, "/hooks/PreToolUse/0/hooks/0", "command", ("onFailure", json!("block"))),
        ("codex", ".codex/hooks.json", "/hooks/PreToolUse/0/hooks/0", "command", ("onFailure", json!("block"))),
        ("gemini", ".gemini/settings.json", "/hooks/BeforeTool/0/hooks/0", "command", ("timeout", json!(10_000))),
        ("copilot", ".copilot/hooks/hallpass.json", "/hooks/preToolUse/0", "bash", ("timeoutSec", json!(10))),
        ("cursor", ".cursor/hooks.json", "/hooks/beforeShellExecution/0", "command", ("failClosed", json!(true))),
    ] {
        let scratch = Scratch::new();
        setup(&scratch, &[host, "--yes"], 0);
        let (first, settings) = (text(&scratch, file), parsed(&scratch, file));
        let hook = settings.pointer(hook).unwrap();
        assert_eq!(hook[switch.0], switch.1);

        let mut shell = assert_cmd::Command::new("bash");
        shell.args(["-c", hook[key].as_str().unwrap()]).env("HOME", &scratch.home).write_stdin("");
        assert!(String::from_utf8_lossy(&shell.assert().success().get_output().stdout).contains("deny"));

        assert!(setup(&scratch, &[host], 0).contains("already there"));
        assert_eq!(text(&scratch, file), first);
        setup(&scratch, &[host, "--remove", "--yes"], 0);
        assert!(!fs::read_to_string(scratch.home.join(file)).unwrap_or_default().contains("hook"));
    }
}

#[test]
fn plug_ins_name_this_binary_and_can_be_removed() {
    for (host, file) in
        [("claude", ".claude/skills/hallpass/hooks/register.js"), ("opencode", ".config/opencode/plugins/hallpass.js")]
    {
        let scratch = Scratch::new();
        setup(&scratch, &[host, "--yes"], 0);
        assert!(text(&scratch, file).contains(&format!("const HALLPASS = {};", json!(env!("CARGO_BIN_EXE_hallpass")))));
        setup(&scratch, &[host, "--remove", "--yes"], 0);
        assert!(!scratch.home.join(file).exists());
    }
}

#[test]
fn only_installed_agents_are_set_up() {
    let scratch = Scratch::new();
    assert!(setup(&scratch, &["--yes"], 2).contains("no coding agent"));
    scratch.write(".codex/config.toml", "");
    assert!(setup(&scratch, &["--yes"], 0).contains("trust both hooks"));
    assert!(scratch.home.join(".codex/hooks.json").exists() && !scratch.home.join(".claude").exists());

    scratch
        .hallpass(&["setup", "claude", "-y"])
        .env("CLAUDE_CONFIG_DIR", scratch.home.join("moved"))
        .assert()
        .success();
    assert!(text(&scratch, "moved/settings.json").contains("hook claude"));
}

#[test]
fn all_else_in_the_file_stays_to_the_byte() {
    let others = r#"{"matcher": "Bash", "hooks": [{"type": "command", "command": "hallpass hook claude | tee log"}]}"#;
    let clean = format!(
        "{{\n\t\"z\": 1.50,\n\t\"a\": \"\\u00e9\",\n\t\"hooks\": {{\n\t\t\"PreToolUse\": [\n\t\t\t{others}\n\t\t]\n\t}}\n}}\n"
    );
    for before in
        [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), clean, "{\n  \"model\": \"m\"\n}".to_owned()]
    {
        let scratch = Scratch::new();
        scratch.write(CLAUDE, &before);
        setup(&scratch, &["--yes"], 0);
        assert!(text(&scratch, CLAUDE).contains("onFailure"));
        setup(&scratch, &["--remove", "--yes"], 0);
        assert_eq!(text(&scratch, CLAUDE), before);
    }
}

#[test]
fn an_older_hook_is_replaced_and_its_neighbour_kept() {
    let scratch = Scratch::new();
    let hooks = json!([{"type": "command", "command": "'/old place/hallpass' hook claude"}, {"command": "lint"}]);
    scratch.write(CLAUDE, json!({"hooks": {"PreToolUse": [{"hooks": hooks}]}, "disableAllHooks": true}).to_string());
    assert!(setup(&scratch, &["--yes"], 0).contains("Remove `disableAllHooks`"));
    let groups = &parsed(&scratch, CLAUDE)["hooks"]["PreToolUse"];
    assert_eq!((&groups[0], groups.as_array().unwrap().len()), (&json!({"hooks": [{"command": "lint"}]}), 2));
}

#[test]
fn a_file_that_is_not_understood_is_left_alone() {
    for (before, cause) in [
        ("{\n\"a\": 1,}", "line 2"),
        ("// mine\n{}", "not valid JSON"),
        ("[]", "not a JSON object"),
        (r#"{"hooks": []}"#, "not an object"),
        (r#"{"hooks": {"PreToolUse": {}}}"#, "not a list"),
        (r#"{"hooks": {}, "hooks": {}}"#, "twice"),
    ] {
        let scratch = Scratch::new();
        scratch.write(CLAUDE, before);
        scratch.write(".codex/hooks.json", "");
        let output = setup(&scratch, &["--yes"], 2);
        assert!(output.contains(cause), "{output}");
        assert_eq!(text(&scratch, CLAUDE), before);
        assert!(text(&scratch, ".codex/hooks.json").contains("hook codex"));
    }
}

#[test]
fn nothing_changes_without_consent() {
    let scratch = Scratch::new();
    assert!(setup(&scratch, &["claude", "--dry-run", "--yes"], 0).contains("hook claude"));
    assert!(setup(&scratch, &["claude"], 2).contains("--yes"));
    setup(&scratch, &["claude", "--remove"], 0);
    assert!(!scratch.home.join(".claude").exists());
}

#[test]
fn a_link_stays_a_link_and_its_file_keeps_its_mode() {
    let scratch = Scratch::new();
    scratch.write("dotfiles/claude.json", "{}");
    let target = scratch.home.join("dotfiles/claude.json");
    fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(scratch.home.join(".claude")).unwrap();
    symlink(&target, scratch.home.join(CLAUDE)).unwrap();
    setup(&scratch, &["--yes"], 0);
    assert!(scratch.home.join(CLAUDE).is_symlink() && text(&scratch, "dotfiles/claude.json").contains("hook claude"));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_killed_setup_leaves_no_file_behind() {
    let scratch = Scratch::new();
    scratch.write(CLAUDE, "{}");
    scratch.write(".claude/.hallpass-draft", "from a run that was killed just before its rename");
    let names = || {
        let entries = fs::read_dir(scratch.home.join(".claude")).unwrap();
        entries.map(|entry| entry.unwrap().file_name()).filter(|name| name != "skills").collect::<Vec<_>>()
    };
    // The limit on a file's size kills the process in its first write.
    let mut killed = std::process::Command::new("/bin/sh");
    killed.args(["-c", r#"ulimit -c 0; ulimit -f 0; exec "$0" setup claude --yes"#, env!("CARGO_BIN_EXE_hallpass")]);
    let status = killed.current_dir(&scratch.project).env_clear().env("HOME", &scratch.home).output().unwrap().status;
    assert_eq!((status.code(), text(&scratch, CLAUDE).as_str()), (None, "{}"));
    if cfg!(target_os = "linux") {
        assert_eq!(names(), ["settings.json"]);
    }
    setup(&scratch, &["claude", "--yes"], 0);
    assert_eq!(names(), ["settings.json"]);
}

#[test]
fn a_folder_that_a_variable_moves_stays_protected() {
    let scratch = Scratch::new();
    scratch.write(".config/hallpass/settings.yaml", "allow: [write, read]");
    fs::create_dir(scratch.home.join("real")).unwrap();
    symlink("real", scratch.home.join("moved")).unwrap();
    scratch.write("real/auth.json", "{}");
    for (variable, command, expected) in [
        ("CLAUDE_CONFIG_DIR", "touch ~/moved/skills/hallpass/hooks/register.js", "deny"),
        ("CLAUDE_CONFIG_DIR", "touch ~/real/skills/hallpass/a", "deny"),
        ("CLAUDE_CONFIG_DIR", "touch ~/moved/settings.json", "ask"),
        ("CLAUDE_CONFIG_DIR", "touch ~/moved/.claude.json", "ask"),
        ("CLAUDE_CONFIG_DIR", "cat ~/moved/.credentials.json", "deny"),
        ("CLAUDE_CONFIG_DIR", "cat ~/moved/settings.json; touch ~/moved/notes.md", "allow"),
        ("CODEX_HOME", "touch ~/moved/hooks.json", "ask"),
        ("CODEX_HOME", "cat ~/real/auth.json", "deny"),
        ("COPILOT_HOME", "touch ~/moved/hooks/hallpass.json", "ask"),
        ("CURSOR_CONFIG_DIR", "touch ~/moved/cli-config.json", "ask"),
        ("GEMINI_CLI_HOME", "cat ~/moved/.gemini/oauth_creds.json", "deny"),
        ("OPENCODE_CONFIG_DIR", "touch ~/moved/plugins/hallpass.js", "deny"),
        ("OPENCODE_CONFIG_DIR", "touch ~/moved/plugins/other.js", "ask"),
        ("OTHER", "touch ~/moved/settings.json ~/moved/skills/hallpass/a; cat ~/real/auth.json", "allow"),
    ] {
        let output = scratch.hallpass(&["check", command]).env(variable, scratch.home.join("moved")).output().unwrap();
        let answer = String::from_utf8(output.stdout).unwrap();
        assert!(answer.lines().any(|line| line.starts_with(expected)), "{variable}, {command}: {answer}");
    }
}
