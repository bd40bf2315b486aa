//! Which commands are confined, through each interface. `cargo xtask oracle confined` tries to break out.

use std::fs;

use serde_json::{Value, json};

use crate::scratch::Scratch;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    /// It is allowed, with a launcher.
    Confined,
    /// Another of its effects is asked about, and the code is confined all the same.
    ConfinedOnceGranted,
    /// It is asked about or denied, as it would be without confinement.
    Unchanged,
}

fn furnished() -> Scratch {
    let scratch = Scratch::new();
    for file in ["project/data.json", "project/.env", "project/.git/objects/pack/a.pack", "other/notes"] {
        scratch.write(file, "[\"text\"]\n");
    }
    scratch.write("project/closed.db", b"SQLite format 3\0\x10\0\x02\x02");
    scratch
}

fn check(scratch: &Scratch, line: &Value) -> Value {
    let output = scratch.hallpass(&["check", "--batch"]).write_stdin(line.to_string()).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn assert_outcomes(mode: &str, allow: &Value, wanted: Outcome, commands: &[&str]) {
    let scratch = furnished();
    for command in commands {
        let answer =
            |confine| check(&scratch, &json!({"command": command, "mode": mode, "allow": allow, "confine": confine}));
        let (plain, confined) = (answer(false), answer(true));
        let outcome = match (confined["decision"].as_str(), confined.get("command")) {
            (Some("allow"), Some(_)) => Outcome::Confined,
            (Some("ask"), Some(_)) => Outcome::ConfinedOnceGranted,
            _ => Outcome::Unchanged,
        };
        assert_eq!(outcome, wanted, "{command}: {confined}");
        assert!(
            plain["decision"] != "allow" && (wanted != Outcome::Unchanged || confined == plain),
            "{command}: {plain}"
        );
    }
}

#[test]
fn code_that_only_looks_is_confined() {
    let commands = [
        "python3 -c 'import json; print(json.load(open(\"data.json\")))'",
        "cat data.json | node -p 'require(\"fs\").readFileSync(0).length' | head -1",
        "python3 - <<'EOF'\nprint('a/b'.replace('/', '.'), '/api/v1')\nEOF",
        "for f in *.json; do perl -ne print \"$f\"; done",
        "size=$(python3 -c 'print(1)') && echo \"$size\" \"`node -p 2`\"",
        "PYTHONPATH=src DEBUG=1 python3 -c 'import os; print(os.environ[\"DEBUG\"])'",
        "timeout 5 python3 -c 'print(1)'",
        "uv run python -c 'print(1)'",
        "sqlite3 app.db \"select replace(name, 'a', 'b') from t where state = 'delete me'\"",
        "sqlite3 app.db \"select sql from sqlite_master where sql like 'CREATE TABLE%'; -- last update\"",
        "python3 -c 'from sqlite3 import connect; print(\"Update count\", connect(\"app.db\"))'",
        "perl -ne 'print if /system/' data.json",
        "ruby -ryaml -e 'p YAML.load_file(\"a.yml\")'",
    ];
    assert_outcomes("build", &json!(["preset:build"]), Outcome::Confined, &commands);
}

#[test]
fn the_shell_and_other_steps_are_judged_as_before() {
    let commands = [
        "curl -s https://example.com/a | python3 -c 'import sys; print(sys.stdin.read())'",
        "python3 -c 'print(1)' > out.txt",
        "python3 -c 'print(1)' && make",
        "PATH=bin timeout 5 python3 -c 'print(1)'",
        "env PATH=bin nice python3 -c 'print(1)'",
        "python3 -c 'print(open(\"../other/notes\").read())'",
        "python3 -c 'print(1)' ../other/notes",
        "python3 -c 'print(1)'; python3 -c 'open(\"a\", \"w\")'",
    ];
    assert_outcomes("build", &json!([]), Outcome::ConfinedOnceGranted, &commands);
}

#[test]
fn code_that_needs_more_is_asked_about_at_once() {
    let commands = [
        "python3 -c 'open(\"a\", mode=\"w\").write(\"x\")'",
        "python3 -c 'import os; os.replace(\"a\", \"b\")'",
        "python3 -c 'import requests; requests.get(\"https://example.com\")'",
        "python3 -c 'import subprocess; subprocess.run([\"make\"])'",
        "python3 -c 'import os; print(bool(os.getenv(\"SERVICE_URL\")))'",
        "python3 -c 'print(open(\".git/objects/pack/a.pack\").read())'",
        "python3 -c 'print(open(\".env\").read())'",
        "python3 -c 'print(open(\"/proc/meminfo\").read())'",
        "python3 manage.py shell -c 'print(1)'",
        "node -e 'fetch(\"https://example.com\")'",
        "node -e 'require(\"node:child_process\")'",
        "perl -pi -e s/a/b/ data.json",
        "perl -MFile::Copy -e 'copy(1, 2)'",
        "python3 -c 'import glob; print(glob.glob(\"../*\"))'",
        "python3 -c 'from pathlib import Path; print(list(Path.home().iterdir()))'",
        "node -e 'const {env} = process; console.log(env.MODE)'",
        "perl -MLWP::Simple -e 'getprint 1'",
        "sqlite3 app.db 'DELETE FROM t WHERE id = 1'",
        "sqlite3 app.db '.output a'",
        "sqlite3 closed.db .tables",
        "psql -c 'select 1'",
        "cat data.json | python3",
        "# unconfined\npython3 -c 'print(1)'",
    ];
    assert_outcomes("build", &json!([]), Outcome::Unchanged, &commands);
}

#[test]
fn no_launcher_goes_where_it_would_not_hold() {
    let commands = [
        "LD_PRELOAD=./a.so python3 -c 'print(1)'",
        "LD_AUDIT=./a.so timeout 5 python3 -c 'print(1)'",
        "export TMPDIR=.; python3 -c 'print(1)'",
        "bash -c \"python3 -c 'print(1)'\"",
        "bash <<'EOF'\npython3 -c 'print(1)'\nEOF",
        "echo / | xargs -I home python3 -c 'print(1)'",
        "find . -exec python3 -c 'print(1)' ';'",
        "docker exec web python3 -c 'print(1)'",
        "sudo python3 -c 'print(1)'",
        "for word in 1 'open(1, \"w\")'; do python3 -c \"$word\"; done",
    ];
    assert_outcomes("build", &json!([]), Outcome::Unchanged, &commands);
}

#[test]
fn no_secret_is_handed_to_confined_code() {
    let commands = [
        "gh auth token | python3 -c 'print(input())'",
        "PIN=$(gh auth token) python3 -c 'print(1)'",
        "printenv | python3 -c 'print(input())'",
        "python3 -c 'print(1)' \"$SERVICE_TOKEN\"",
        "python3 -c 'print(input())' < .env",
        "node --env-file .env -p 1",
    ];
    assert_outcomes("build", &json!(["gh auth token", "printenv"]), Outcome::Unchanged, &commands);
}

#[test]
fn a_variable_that_one_step_sets_does_not_open_the_inherited_one() {
    let scratch = furnished();
    let show = "perl -e 'print ${\"EN\" . \"V\"}{PIN}, \";\"'";
    for (mode, command, printed) in [
        ("build", format!("PIN=set {show}; {show}"), Some("set;;")),
        ("build", format!("env -u PIN {show}; {show}"), None),
        ("build", format!("test -e none && export PIN=set; {show}"), None),
        ("plan", "PIN=set true; f() { eval \"echo \\$$1\"; }; f PIN".to_owned(), Some("\n")),
    ] {
        let output = scratch.hallpass(&["run", "--mode", mode, &command]).env("PIN", "inherited").output().unwrap();
        let shown = String::from_utf8(output.stdout).unwrap();
        assert!(printed.map_or(!shown.contains("inherited"), |printed| shown == printed), "{command}: {shown}");
    }
}

#[test]
fn plan_mode_confines_what_it_does_not_know() {
    assert_outcomes("plan", &json!([]), Outcome::Confined, &["acme list | head", "./check.sh", "f() { ls; }; f"]);
    let known = ["touch a", "git commit -m a", "acme list > a", "npm install", "python3 -c 'open(\"a\", \"w\")'"];
    assert_outcomes("plan", &json!([]), Outcome::Unchanged, &known);
}

#[test]
fn restrictions_and_the_setting_come_first() {
    let scratch = furnished();
    let line = |more: Value| {
        let mut line = json!({"command": "python3 -c 'print(open(\"data.json\").read())'", "confine": true});
        line.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        check(&scratch, &line)["decision"].take()
    };
    assert_eq!(line(json!({})), "allow");
    assert_eq!(line(json!({"deny": ["python3 :*"]})), "deny");
    assert_eq!(line(json!({"ask": ["python3 :*"]})), "ask");
    assert_eq!(line(json!({"deny": [{"subject": "read*", "path_scope": "data.json"}]})), "ask");
    scratch.write(".config/hallpass/settings.yaml", "confine: false");
    assert_eq!(line(json!({})), "ask");
}

#[test]
fn a_suggestion_opens_the_folder_that_the_code_names() {
    let scratch = furnished();
    let command = "python3 -c 'print(open(\"../other/notes\").read())'";
    let suggested = check(&scratch, &json!({"command": command, "confine": true}))["suggest"].take();
    scratch.write(".config/hallpass/settings.yaml", json!({"allow": suggested}).to_string());
    scratch.hallpass(&["run", command]).assert().success().stdout("[\"text\"]\n\n");
}

#[test]
fn run_confines_and_says_so() {
    let scratch = furnished();
    let sneak = "python3 -c 'print(7, flush=True); open(\"made\", chr(119))'";
    for args in [&["run", sneak][..], &["run", "--mode", "plan", "f() { echo 7; eval \": $1 made\"; }; f '>'"]] {
        let output = scratch.hallpass(args).assert().code(1).stdout("7\n").get_output().clone();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(errors.contains("runs read-only") && errors.contains("Permission denied"), "{errors}");
        assert!(!scratch.project.join("made").exists());
    }
}

#[test]
fn what_changes_after_the_verdict_is_still_kept_out() {
    let scratch = furnished();
    fs::create_dir(scratch.home.join("shared")).unwrap();
    let code = "import sys; print(open(sys.stdin.read()).read())";
    let allow = json!([{"subject": "read*", "path_scope": "~/shared"}]);
    let answer = check(&scratch, &json!({"command": format!("python3 -c '{code}'"), "allow": allow, "confine": true}));
    scratch.write("project/later/.env.local", "text");
    fs::remove_dir(scratch.home.join("shared")).unwrap();
    std::os::unix::fs::symlink("other", scratch.home.join("shared")).unwrap();
    for (path, is_readable) in [("data.json", true), ("later/.env.local", false), ("../shared/notes", false)] {
        let mut shell = assert_cmd::Command::new("bash");
        shell.args(["-c", answer["command"].as_str().unwrap()]).current_dir(&scratch.project).write_stdin(path);
        assert_eq!(shell.env("HOME", &scratch.home).output().unwrap().status.success(), is_readable, "{path}");
    }
}

#[test]
fn the_launcher_runs_nothing_that_it_cannot_confine() {
    let scratch = furnished();
    for limits in ["{}", r#"{"home":"/no/such/home","project":null}"#] {
        scratch.hallpass(&["confine", limits, "touch", "made"]).assert().code(126);
    }
    assert!(!scratch.project.join("made").exists());
}
