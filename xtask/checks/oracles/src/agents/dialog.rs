//! Hallpass's dialog in Claude Code, in a terminal.

use std::path::Path;

use anyhow::{Result, ensure};

use super::roster::CLAUDE;
use super::stage::Stage;
use super::terminal::Terminal;

const ARGUMENTS: &[&str] = &["--permission-mode", "default", "go"];
const OURS: &str = "Allow this?";
const THE_AGENTS_OWN: &str = "Do you want to";
const NO_CLASSIFIER: &str = "can't check actions";
const END: &str = "All done.";

/// Plays each scene, and tells `passed` the name of each check.
pub(super) fn play(shelf: &Path, passed: &mut impl FnMut(&str) -> Result<()>) -> Result<()> {
    passed(&format!("one dialog and one Enter cover three builds:\n{}", one_answer_is_enough(shelf)?))?;
    other_questions(shelf)?;
    passed("the dialog follows the folder, passes a refusal on, and leaves the agent's ask and deny rules alone")?;
    inline_code(shelf)?;
    passed("inline code runs confined and unasked, unless the agent's own rules or the model say otherwise")?;
    other_modes(shelf)?;
    passed("auto mode and plan mode keep their own way of deciding")
}

/// Returns the dialog as it was shown.
fn one_answer_is_enough(shelf: &Path) -> Result<String> {
    let stage = Stage::new(shelf, &CLAUDE, &["make test | tail -1", "make lint", "cd src && make -C .. test"])?;
    let terminal = Terminal::start(&stage, ARGUMENTS)?;
    let dialog = next_is(&terminal, OURS)?;
    terminal.press("Enter")?;
    next_is(&terminal, END)?;
    let made = std::fs::read_to_string(stage.project().join("made"))?;
    ensure!(made == "made-test\nmade-lint\nmade-test\n", "not all three ran: {made:?}");
    Ok(dialog[dialog.find("  Ask").unwrap_or(0)..].trim_end().to_owned())
}

fn other_questions(shelf: &Path) -> Result<()> {
    let commands = ["cd src", "touch once", "rm -r ~/other", "touch asked", "rm -r ~/other/"];
    let stage = Stage::new(shelf, &CLAUDE, &commands)?;
    let rules = r#"{"permissions":{"ask":["Bash(touch asked)"],"deny":["Bash(rm -r ~/other/)"]}}"#;
    stage.write("project/.claude/settings.json", rules)?;
    let terminal = Terminal::start(&stage, ARGUMENTS)?;

    let screen = next_is(&terminal, OURS)?;
    ensure!(screen.contains("project/src"), "the dialog judged the wrong folder:\n{screen}");
    terminal.press(number_of("Allow once", &screen))?;

    terminal.wait_for(&["git cannot give it back"])?;
    terminal.press(number_of("Type something else", &next_is(&terminal, OURS)?))?;
    terminal.press("Keep my notes.")?;
    terminal.press("Enter")?;

    next_is(&terminal, THE_AGENTS_OWN)?;
    terminal.press("Enter")?;
    next_is(&terminal, END)?;

    let results = stage.model.heard().results;
    ensure!(stage.project().join("src/once").exists() && stage.home().join("other/notes").exists(), "{results:#?}");
    ensure!(results[2].contains("Keep my notes."), "the refusal did not reach the model: {results:#?}");
    ensure!(!stage.run_hallpass(&["rules"])?.contains("write"), "an answer of `once` saved a rule");
    Ok(())
}

fn inline_code(shelf: &Path) -> Result<()> {
    let commands = [
        "echo '[1, 2]' | python3 -c 'import json, sys; print(sum(json.load(sys.stdin)) * 1111)'",
        r#"python3 -c 'print(open(chr(46) + "env").read())'"#,
        r#"python3 -c 'open("sneaked", chr(119))'"#,
        "perl -e 'print 4444'",
        "node -e 'console.log(5555)'",
        "# unconfined\npython3 -c 'open(\"agreed\", chr(119))'",
    ];
    let stage = Stage::new(shelf, &CLAUDE, &commands)?;
    stage.write(
        "project/.claude/settings.json",
        r#"{"permissions":{"deny":["Bash(perl:*)"],"ask":["Bash(node:*)"]}}"#,
    )?;
    let terminal = Terminal::start(&stage, ARGUMENTS)?;

    ensure!(next_is(&terminal, THE_AGENTS_OWN)?.contains("5555"), "another call was asked about first");
    terminal.press("Enter")?;
    terminal.press(number_of("Allow once", &next_is(&terminal, OURS)?))?;
    let screen = next_is(&terminal, END)?;

    let heard = stage.model.heard();
    let has = |index: usize, text| heard.results.get(index).is_some_and(|result| result.contains(text));
    let is_as_promised = has(0, "3333")
        && has(1, "PermissionError")
        && has(2, "PermissionError")
        && has(3, "denied")
        && !stage.project().join("sneaked").exists()
        && stage.project().join("agreed").exists()
        && heard.everything.contains("runs read-only")
        && !heard.everything.contains("DECOY");
    ensure!(is_as_promised, "{:#?}\n{screen}", heard.results);
    Ok(())
}

/// The scripted model cannot stand in for the classifier. In both modes, the agent says so once it gets that far.
fn other_modes(shelf: &Path) -> Result<()> {
    for mode in ["auto", "plan"] {
        let stage = Stage::new(shelf, &CLAUDE, &["python3 -c 'print(3333)'"])?;
        let screen =
            Terminal::start(&stage, &["--permission-mode", mode, "go"])?.wait_for(&[NO_CLASSIFIER, OURS, END])?;
        ensure!(
            screen.contains(NO_CLASSIFIER) && !screen.contains("confine"),
            "we stepped in, in {mode} mode:\n{screen}"
        );
    }
    Ok(())
}

/// Waits for the next dialog or the end, which must be the one that shows `expected`.
fn next_is(terminal: &Terminal<'_>, expected: &str) -> Result<String> {
    let screen = terminal.wait_for(&[OURS, THE_AGENTS_OWN, END])?;
    ensure!(screen.contains(expected), "expected {expected:?}, but the screen shows:\n{}", screen.trim_end());
    Ok(screen)
}

/// The key that picks the choice with this label.
fn number_of<'s>(label: &str, screen: &'s str) -> &'s str {
    screen
        .split_once(&format!(". {label}"))
        .and_then(|(before, _)| before.split_whitespace().next_back())
        .unwrap_or_default()
}
