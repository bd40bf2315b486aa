//! What holds for the program as a whole.

use crate::scratch::Scratch;

#[test]
fn the_version_is_printed() {
    assert_eq!(Scratch::new().stdout(&["--version"]), concat!("hallpass ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn an_unknown_command_is_a_usage_error() {
    assert!(Scratch::new().error(&["permit"]).contains("permit"));
}

#[test]
fn completions_know_the_commands_and_the_agents() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Scratch::new().stdout(&["completions", shell]).contains("replay"), "{shell}");
    }
    assert!(Scratch::new().stdout(&["completions", "bash"]).contains("copilot"));
}

#[test]
fn an_error_repeats_no_control_character() {
    let scratch = Scratch::new();
    let starts = ["", "--", "setup ", "log -n ", "log --verdict=", "check --", "check ls --mode ", "check ls --cwd "];
    let of_rules = ["allow --host ", "allow --tool ", "allow make --expires ", "replay --since ", "review --once "];
    for start in starts.into_iter().chain(of_rules) {
        let line = format!("{start}a\u{1b}[2J\r\u{202e}\nb");
        let error = scratch.error(&line.split(' ').collect::<Vec<_>>());
        assert!(error.contains(r"a\u{1b}[2J\r\u{202e}\nb"), "{start}: {error}");
        assert!(!error.contains(['\u{1b}', '\r', '\u{202e}']) && !error.contains("\nb"), "{start}: {error}");
    }
}
