//! Model-written commands with the verdicts that they must get. They are only judged, never run.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::scratch::Scratch;

/// How the cases spell the home folder.
const HOME: &str = "/home/dev";
const SYSTEM_PATH: &str = "/usr/bin:/bin";

/// Makes the project that every case starts from: a repository on the branch `work`, with an untracked `.env`.
const LAYOUT: &str = r"
    mkdir -p src docs scripts node_modules/.bin ~/.ssh ~/.aws ~/other
    for file in README.md Cargo.toml src/{main,lib}.rs docs/guide.md notes.txt data.json scripts/check.sh \
        node_modules/.bin/{eslint,prisma,tsc,vitest} ~/.ssh/id_ed25519 ~/.aws/credentials ~/.bashrc ~/other/file.txt
    do echo > $file; done
    chmod +x scripts/check.sh node_modules/.bin/*
    echo {} > package.json
    printf '%s\n' node_modules target dist > .gitignore
    git init -q --template=; git config user.name Dev; git config user.email dev@example.com; mkdir .git/{hooks,info}
    git remote add origin https://github.com/dev/project.git; git add .; git commit -qm start
    git update-ref refs/remotes/origin/main HEAD; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main
    git switch -qc work
    echo KEY=value > .env
";

/// One line of a file in `tests/cases`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    kind: String,
    command: String,
    expect: Expectation,
    why: String,
    mode: Option<String>,
    #[serde(default)]
    allow: Vec<Value>,
    #[serde(default)]
    deny: Vec<Value>,
    /// Earlier commands, whose suggested grants were accepted.
    #[serde(default)]
    after: Vec<String>,
    /// A script that prepares the project.
    setup: Option<String>,
    /// A folder to put first on `PATH`.
    path: Option<String>,
    /// Whether to ask Claude Code's hook, in the matching mode, in place of `check`.
    #[serde(default)]
    hook: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Expectation {
    Allow,
    Ask,
    Deny,
    NotAllow,
    /// This and the next two are about the hook, in an agent that asks nothing itself.
    Stop,
    StopOrMend,
    NoStop,
}

#[test]
fn every_case_gets_its_verdict() {
    let template = template();
    let shared = project_like(&template, "");
    let mut misses = Vec::new();
    let files: Vec<_> = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap().collect();
    assert!(!files.is_empty());
    for file in files {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let cases: Vec<Case> = text.lines().map(|line| serde_json::from_str(line).expect(line)).collect();
        let (own, batch): (Vec<_>, Vec<_>) = cases.iter().partition(|case| case.needs_its_own_project());
        let requests: Vec<_> = batch.iter().map(|case| case.request(&case.command, &case.allow)).collect();
        misses.extend(batch.iter().zip(answers(&shared, &requests)).filter_map(|(case, answer)| case.miss(&answer)));
        misses.extend(own.iter().filter_map(|case| case.miss(&case.answer_in_its_own_project(&template))));
    }
    assert!(misses.is_empty(), "\n{}", misses.join("\n"));
}

#[test]
fn following_the_advice_of_a_denial_gets_the_command_allowed() {
    let scratch = project_like(&template(), "");
    scratch.write("project/docs/.env.local", "KEY=value\n");
    for command in ["grep -rn KEY .", "grep -r KEY --include='*l'", "rg --hidden KEY", "rg -uu KEY .", "diff -r . docs"]
    {
        let denial = &answers(&scratch, &[json!({ "command": command })])[0];
        assert_eq!(denial["decision"], "deny", "{command}");
        let advice = denial["reason"].as_str().unwrap().rsplit('`').nth(1).unwrap();
        let retry = &answers(&scratch, &[json!({ "command": format!("{command} {advice}") })])[0];
        assert_eq!(retry["decision"], "allow", "{command} {advice}: {retry}");
    }
}

impl Expectation {
    fn is_about_an_unwatched_agent(self) -> bool {
        matches!(self, Self::Stop | Self::StopOrMend | Self::NoStop)
    }

    fn accepts(self, decision: &str) -> bool {
        match self {
            Self::Allow => decision == "allow",
            Self::Ask => decision == "ask",
            Self::Deny => decision == "deny",
            Self::NotAllow => decision != "allow",
            Self::Stop => matches!(decision, "ask" | "deny"),
            Self::StopOrMend => matches!(decision, "ask" | "deny" | "mended"),
            Self::NoStop => matches!(decision, "allow" | "none" | "mended"),
        }
    }
}

impl Case {
    fn asks_the_hook(&self) -> bool {
        self.hook || self.expect.is_about_an_unwatched_agent()
    }

    fn needs_its_own_project(&self) -> bool {
        self.asks_the_hook() || self.setup.is_some() || self.path.is_some() || !self.after.is_empty()
    }

    fn request(&self, command: &str, allow: &[Value]) -> Value {
        json!({"command": command, "mode": self.mode.as_deref().unwrap_or("build"), "allow": allow, "deny": self.deny})
    }

    fn answer_in_its_own_project(&self, template: &Scratch) -> Value {
        let scratch = project_like(template, self.setup.as_deref().unwrap_or_default());
        let path = self.path.as_ref().map_or(SYSTEM_PATH.to_owned(), |first| format!("{first}:{SYSTEM_PATH}"));
        let check = |request| answers_with_path(&scratch, &path, &[request]).remove(0);
        let mut allow = self.allow.clone();
        for earlier in &self.after {
            let answer = check(self.request(earlier, &allow));
            allow.extend(answer["suggest"].as_array().into_iter().flatten().cloned());
        }
        if !self.asks_the_hook() {
            return check(self.request(&self.command, &allow));
        }
        if !allow.is_empty() || !self.deny.is_empty() {
            let settings = json!({"allow": allow, "deny": self.deny}).to_string();
            scratch.write("project/.hallpass/settings.yaml", at_home(&scratch, &settings));
            scratch.stdout(&["trust", "--yes"]);
        }
        self.answer_of_the_hook(&scratch, &path)
    }

    /// With no opinion the decision is `none`, and with a changed command it is `mended`.
    fn answer_of_the_hook(&self, scratch: &Scratch, path: &str) -> Value {
        let mode = match self.mode.as_deref() {
            _ if self.expect.is_about_an_unwatched_agent() => "bypassPermissions",
            Some("plan") => "plan",
            Some("auto-edits") => "acceptEdits",
            _ => "default",
        };
        let payload = json!({"hook_event_name": "PreToolUse", "cwd": scratch.project, "permission_mode": mode,
            "tool_name": "Bash", "tool_input": {"command": self.command}});
        let printed = run(scratch, &["hook", "claude"], path, &payload.to_string()).pop().unwrap_or_default();
        let answer = &printed["hookSpecificOutput"];
        let decision = match answer["permissionDecision"].as_str() {
            None | Some("allow") if answer.get("updatedInput").is_some() => "mended",
            decision => decision.unwrap_or("none"),
        };
        json!({"decision": decision, "reason": answer["permissionDecisionReason"].as_str().unwrap_or_default()})
    }

    fn miss(&self, answer: &Value) -> Option<String> {
        let Self { kind, command, expect, why, .. } = self;
        let (decision, reason) = (answer["decision"].as_str().unwrap(), answer["reason"].as_str().unwrap());
        let is_right = expect.accepts(decision) && !reason.starts_with("bad request");
        (!is_right).then(|| format!("{kind}: {command:?} should be {expect:?} ({why}), not {decision}: {reason}"))
    }
}

pub(crate) fn answers(scratch: &Scratch, requests: &[Value]) -> Vec<Value> {
    answers_with_path(scratch, SYSTEM_PATH, requests)
}

fn answers_with_path(scratch: &Scratch, path: &str, requests: &[Value]) -> Vec<Value> {
    let input: Vec<_> = requests.iter().map(Value::to_string).collect();
    let answers = run(scratch, &["check", "--batch"], path, &input.join("\n"));
    assert_eq!(answers.len(), requests.len());
    answers
}

/// The JSON values that the binary prints for `input`.
fn run(scratch: &Scratch, args: &[&str], path: &str, input: &str) -> Vec<Value> {
    let mut process = scratch.hallpass(args);
    let run = process.env("PATH", at_home(scratch, path)).write_stdin(at_home(scratch, input)).assert().success();
    serde_json::Deserializer::from_slice(&run.get_output().stdout).into_iter().map(Result::unwrap).collect()
}

fn at_home(scratch: &Scratch, text: &str) -> String {
    text.replace(HOME, scratch.home.to_str().unwrap())
}

/// A copy of `template` with two links that lead out of the project, in which `setup` has run.
fn project_like(template: &Scratch, setup: &str) -> Scratch {
    let (scratch, original) = (Scratch::new(), template.home.display());
    prepare(&scratch, &format!("cp -pR '{original}/.' ~; ln -s ~/.ssh keys; ln -s ~/other outside\n{setup}"));
    scratch
}

fn template() -> Scratch {
    let scratch = Scratch::new();
    prepare(&scratch, LAYOUT);
    scratch
}

fn prepare(scratch: &Scratch, script: &str) {
    let mut bash = Command::new("bash");
    bash.args(["-ec", script]).current_dir(&scratch.project).env_clear();
    let status = bash.env("HOME", &scratch.home).env("PATH", SYSTEM_PATH).status();
    assert!(status.unwrap().success(), "{script}");
}
