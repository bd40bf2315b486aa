//! The `hallpass allow` lines that are printed, given to real shells.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::scratch::Scratch;

const ODD_TEXTS: [&str; 7] =
    ["a\tb", "a\rb", "\u{1b}[2Jb", "a\u{a0}1", "a\u{202e}b\u{200b}", "it's\t!! \\t $HOME é", "it's plain"];

fn offered(scratch: &Scratch, command: &str) -> Vec<String> {
    let output = String::from_utf8(scratch.hallpass(&["check", command]).output().unwrap().stdout).unwrap();
    output.lines().filter(|line| line.starts_with("  hallpass allow")).map(str::to_owned).collect()
}

fn answer(scratch: &Scratch, command: &str) -> Value {
    serde_json::from_slice(&scratch.hallpass(&["check", "--json", command]).output().unwrap().stdout).unwrap()
}

#[test]
fn a_pasted_line_saves_the_suggested_rule() {
    let programs = Path::new(env!("CARGO_BIN_EXE_hallpass")).parent().unwrap();
    for (shell, text) in ["bash", "zsh"].into_iter().flat_map(|shell| ODD_TEXTS.map(|text| (shell, text))) {
        let word = shellwords::quote(text);
        for command in [format!("rm -r {word}"), format!("touch {word}/file"), format!("touch ~/{word}/file")] {
            let scratch = Scratch::new();
            for folder in [&scratch.home, &scratch.project] {
                scratch.write(folder.join(text).join("a"), "");
            }
            let (lines, suggested) = (offered(&scratch, &command), answer(&scratch, &command)["suggest"].take());
            assert!(!lines.is_empty() && !lines.concat().contains(grants::is_invisible), "{command:?}: {lines:?}");

            let mut paste = Command::new(shell);
            paste.args(["-ec", &lines.join("\n")]).current_dir(&scratch.project).env_clear().env("HOME", &scratch.home);
            let pasted = paste.env("PATH", format!("{}:/usr/bin:/bin", programs.display())).output().expect(shell);
            assert!(pasted.status.success(), "{shell}: {lines:?}");

            let files = fs::read_dir(scratch.home.join(".local/share/hallpass/projects")).unwrap();
            let file = files.map(|file| file.unwrap().path()).min().unwrap();
            let saved: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
            assert_eq!(saved["rules"], suggested, "{shell}: {lines:?}");
        }
    }
}

#[test]
fn no_line_is_offered_for_a_rule_that_cannot_be_saved() {
    let scratch = Scratch::new();
    for file in ["project/a*b/file", "project/ab/file"] {
        scratch.write(file, "");
    }
    assert_eq!(offered(&scratch, "touch 'a*b/file'"), [""; 0]);
    assert_eq!(offered(&scratch, "touch ab/file"), ["  hallpass allow --write ab"]);
}
