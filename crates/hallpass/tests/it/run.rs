//! `hallpass run`, with and without a terminal.

use crate::scratch::Scratch;
use crate::terminal::{DOWN, ENTER, Terminal, UP};

/// A command that is not read-only, has a ladder of several rungs, and leaves a `.git` in `made`.
const INIT: &str = "git init -q made";

fn run(scratch: &Scratch, command: &str, keys: &[&str]) -> (Option<i32>, String) {
    Terminal::start(scratch.process(&["run", command])).finish(keys)
}

fn saved(scratch: &Scratch) -> Vec<String> {
    let listed: serde_json::Value = serde_json::from_str(&scratch.stdout(&["rules", "--json"])).unwrap();
    listed["rules"].as_array().unwrap().iter().map(|rule| rule["subject"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_allowed_command_runs_with_its_own_streams_and_status() {
    let scratch = Scratch::new();
    scratch.hallpass(&["run", "cat; exit 7"]).write_stdin("text").assert().code(7).stdout("text").stderr("");
}

#[test]
fn a_denied_command_is_not_asked_about() {
    let scratch = Scratch::new();
    let (status, screen) = Terminal::start(scratch.process(&["run", "--mode", "plan", "touch made"])).finish(&[]);
    assert_eq!(status, Some(126));
    assert!(screen.contains("plan mode") && !scratch.project.join("made").exists(), "{screen}");
}

#[test]
fn without_a_terminal_it_refuses_and_says_how_to_grant() {
    let scratch = Scratch::new();
    let refused = scratch.hallpass(&["run", "touch made"]).assert().code(126).get_output().stderr.clone();
    let refused = String::from_utf8(refused).unwrap();
    assert!(!scratch.project.join("made").exists());
    let advice = refused.lines().last().unwrap().trim().strip_prefix("hallpass ").unwrap();
    scratch.stdout(&advice.split(' ').collect::<Vec<_>>());
    scratch.stdout(&["run", "touch made"]);
    assert!(scratch.project.join("made").exists());
}

#[test]
fn enter_saves_the_recommended_grant() {
    let scratch = Scratch::new();
    let (status, screen) = run(&scratch, "touch made; exit 3", &[ENTER, ENTER]);
    assert_eq!(status, Some(3), "{screen}");
    assert!(screen.contains("It writes made.") && screen.contains("> Always allow `write_tree`"), "{screen}");
    assert_eq!(saved(&scratch), ["write_tree"]);
    assert_eq!(run(&scratch, "touch other", &[]), (Some(0), String::new()));
}

#[test]
fn once_saves_nothing() {
    let scratch = Scratch::new();
    assert_eq!(run(&scratch, "touch made", &[UP, ENTER]).0, Some(0));
    assert!(scratch.project.join("made").exists() && saved(&scratch).is_empty());
}

#[test]
fn every_way_out_denies() {
    for keys in [&["\x03"][..], &["\x04"], &[DOWN, ENTER], &[ENTER, "\x03"]] {
        let scratch = Scratch::new();
        assert_eq!(run(&scratch, "touch made", keys).0, Some(126), "{keys:?}");
        assert!(!scratch.project.join("made").exists() && saved(&scratch).is_empty(), "{keys:?}");
        assert!(scratch.stdout(&["log", "--verdict", "deny"]).contains("user"), "{keys:?}");
    }
}

#[test]
fn a_whole_program_is_granted_only_after_a_confirmation() {
    let to_widest = ["\x1b[F", UP, ENTER];
    let scratch = Scratch::new();
    let (status, screen) = run(&scratch, INIT, &[&to_widest[..], &[ENTER, "\x03"]].concat());
    assert!(screen.contains("can destroy files or history"), "{screen}");
    assert_eq!((status, saved(&scratch).len()), (Some(126), 0));
    assert_eq!(run(&scratch, INIT, &[&to_widest[..], &[DOWN, ENTER, ENTER]].concat()).0, Some(0));
    assert_eq!(saved(&scratch), ["git :*"]);
}

#[test]
fn a_forced_ask_offers_no_grant_and_enter_denies() {
    let scratch = Scratch::new();
    scratch.write("project/.env", "hidden-value");
    let (status, screen) = run(&scratch, "cat .env", &[ENTER]);
    assert_eq!(status, Some(126));
    assert!(!screen.contains("Always") && !screen.contains("hidden-value"), "{screen}");
}

#[test]
fn a_command_cannot_draw_on_the_screen_and_can_be_read_in_full() {
    let command = format!("touch made # \x1b[2J\u{9b}\u{202e}{}last", "x ".repeat(400));
    let (status, screen) = run(&Scratch::new(), &command, &["\x1b[F", ENTER, "\x03"]);
    assert_eq!(status, Some(126));
    assert!(screen.contains(r"\u{1b}[2J\u{9b}\u{202e}") && screen.contains("not shown") && screen.contains("last"));
    assert!(!screen.contains("\x1b[2J") && !screen.contains(['\u{9b}', '\u{202e}']));
    assert!(screen.lines().all(|row| console::measure_text_width(row.rsplit('\r').next().unwrap()) <= 80), "{screen}");
}

#[test]
fn the_command_runs_although_nothing_can_be_stored() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.home.join(".local/share")).unwrap();
    std::os::unix::fs::symlink("/dev/null/none", scratch.home.join(".local/share/hallpass")).unwrap();
    let (status, screen) = run(&scratch, "touch made", &[ENTER, ENTER]);
    assert_eq!(status, Some(0), "{screen}");
    assert!(screen.contains("was not saved") && screen.contains("cannot write the audit log"), "{screen}");
}

#[test]
fn a_search_skips_a_secret() {
    let scratch = Scratch::new();
    scratch.write("project/.env", "KEY=hidden\n");
    scratch.write("project/notes", "KEY is documented\n");
    assert_eq!(scratch.stdout(&["run", "grep -rh KEY ."]), "KEY is documented\n");
}
