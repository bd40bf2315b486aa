//! The confirmations and lists of `allow`, `trust`, `revoke`, `replay` and `setup`, on a terminal.

use serde_json::json;

use crate::rules::listed;
use crate::scratch::Scratch;
use crate::terminal::{DOWN, ENTER, Terminal};

/// After this, a program that Ctrl-C ends would leave the terminal without a cursor.
const HIDE_CURSOR: &str = "\x1b[?25l";

#[test]
fn only_a_yes_confirms() {
    for arguments in [&["allow", "rm :*"][..], &["trust"]] {
        for (reply, status, rules) in [("y\n", 0, 1), (" Yes\n", 0, 1), ("\n", 1, 0), ("yikes\n", 1, 0), ("\x04", 1, 0)]
        {
            let scratch = Scratch::new();
            scratch.write("project/.hallpass/settings.yaml", "allow: [make]");
            let (code, screen) = Terminal::start(scratch.process(arguments)).reply(reply);
            assert_eq!((code, listed(&scratch, &[]).len()), (Some(status), rules), "{screen}");
            assert!(!screen.contains(HIDE_CURSOR));
        }
    }
}

#[test]
fn revoke_removes_what_is_marked_and_confirmed() {
    let scratch = Scratch::new();
    for subject in ["make a", "make b", "make c"] {
        scratch.stdout(&["allow", subject]);
    }
    let revoke = |keys| Terminal::start(scratch.process(&["revoke"])).finish(keys).1;
    for keys in [&[ENTER][..], &[" ", "\x03"], &[" ", " ", ENTER]] {
        let screen = revoke(keys);
        assert!(screen.ends_with("Nothing was revoked.\n") && !screen.contains(HIDE_CURSOR), "{screen}");
    }
    revoke(&[" ", DOWN, DOWN, " ", ENTER]);
    assert_eq!(listed(&scratch, &["subject"]), [json!(["make b"])]);
}

#[test]
fn replay_saves_what_is_marked() {
    let scratch = Scratch::new();
    let calls = ["cargo test", "novel build"].map(|command| format!("{}\n", json!({"command": command})));
    scratch.write("project/calls.jsonl", calls[0].repeat(3) + &calls[1].repeat(2));
    Terminal::start(scratch.process(&["replay", "calls.jsonl", "--pick"])).finish(&[DOWN, " ", ENTER]);
    assert_eq!(listed(&scratch, &["subject"]), [json!(["novel build :*"])]);
}

#[test]
fn setup_saves_the_presets_that_are_marked_and_offers_only_the_others_again() {
    let scratch = Scratch::new();
    // With an empty `PATH`, the agents of this machine are not found.
    let process = |host| {
        let mut process = scratch.process(&["setup", host]);
        process.env("PATH", "");
        process
    };
    let setup = |host, keys| {
        let (code, screen) = Terminal::start(process(host)).replied("y\n").finish(keys);
        assert_eq!(code, Some(0), "{screen}");
        screen
    };
    setup("gemini", &[" ", "\x03"]);
    assert!(listed(&scratch, &[]).is_empty());

    let screen = setup("claude", &[" ", DOWN, DOWN, " ", ENTER]);
    assert!(screen.contains("Run this project's own code"), "{screen}");
    let saved = [json!(["preset:build", "*"]), json!(["preset:remote-read", "*"])];
    assert_eq!(listed(&scratch, &["subject", "path_scope"]), saved);

    // Whoever has the hook already is offered the presets too.
    let (_, screen) = Terminal::start(process("claude")).finish(&[ENTER]);
    assert!(screen.contains("[ ] preset:git") && !screen.contains("preset:build"), "{screen}");
}
