//! What a prompt shows.

use authorize::{Choice, Danger, Extent, Summary, SummaryWarning, Visible};

use crate::world::World;

fn summary(world: &mut World, text: &str) -> Summary {
    world.question(text).summaries()[0].clone()
}

#[test]
fn one_sentence_tells_the_effects_and_whether_they_are_all() {
    let cases = [
        ("cat src/a.rs > out; rm -r build", "It deletes build, writes out and reads src/a.rs.", false),
        ("touch a b c", "It writes 3 paths.", false),
        ("cargo test | tail", "It runs cargo.", true),
        ("echo $API_KEY", "It reveals $API_KEY.", false),
        ("echo 'open", "It does things that cannot be followed.", true),
        ("@move src/a.rs c", "It moves src/a.rs and writes c.", false),
        ("@read ~/notes/todo", "It reads ~/notes/todo.", false),
        ("@fetch https://EXAMPLE.com/a", "It fetches a page from example.com.", false),
        ("@close_ticket {}", "It calls the tool close_ticket.", true),
    ];
    let mut world = World::new("");
    for (text, sentence, is_incomplete) in cases {
        let summary = summary(&mut world, text);
        assert_eq!((summary.sentence.as_str(), summary.is_incomplete), (sentence, is_incomplete), "{text}");
    }
    assert_eq!(summary(&mut world, "make\nls é").shape, "shell command, 2 steps, 2 lines, 9 characters");
}

#[test]
fn facts_are_bounded_the_gravest_come_first_and_the_request_is_whole() {
    let text = format!("touch {} a b c d e f g; rm src/a.rs", "x".repeat(200));
    let summary = summary(&mut World::new(""), &text);
    assert_eq!((summary.targets.len(), summary.targets[0].as_str()), (6, "deletes src/a.rs"));
    assert_eq!(summary.targets[1].chars().count(), 120);
    assert!(summary.rows().last().unwrap().contains("inspect the complete request"));
    assert_eq!(summary.lines, [text]);
}

#[test]
fn no_hidden_character_reaches_the_screen() {
    let mut world = World::new("");
    for hidden in ['\u{1b}', '\r', '\u{85}', '\u{9b}', '\u{a0}', '\u{202e}', '\u{2066}', '\u{200b}', '\u{3164}'] {
        for text in ["touch 'a#b'", "'a#b' x", "echo 'a#b", "@edit a#b", "@fetch https://a#b", "@a#b {}"] {
            let summary = summary(&mut world, &text.replace('#', &hidden.to_string()));
            assert!(!summary.rows().concat().contains(hidden), "{text} with {hidden:?}");
            assert!(summary.lines[0].contains(&hidden.escape_default().to_string()), "{text} with {hidden:?}");
        }
    }
}

#[test]
fn shortening_keeps_escapes_whole() {
    for (text, most, shown) in
        [("abc", 3, "abc"), ("abcd", 3, "ab…"), ("a\u{1b}b", 7, "a…"), ("a\u{1b}", 7, r"a\u{1b}")]
    {
        assert_eq!(Visible::shortened(text, most), shown);
    }
}

#[test]
fn harm_and_wider_scopes_are_warned_of() {
    let mut world = World::new("");
    world.allow("cd src && cargo test", &Choice::grant(Extent::Folder));
    world.allow("@edit src/a.rs", &Choice::grant(Extent::Folder));
    let cases = [
        ("cargo test", vec![SummaryWarning::Escalation("src".to_owned())]),
        ("@create top", vec![SummaryWarning::Escalation("src".to_owned())]),
        ("cd build && cargo test", vec![]),
        ("novel build", vec![]),
        ("@delete src/a.rs", vec![SummaryWarning::Destructive(Danger::Deletes)]),
        ("git rebase main", vec![SummaryWarning::Destructive(Danger::RewritesHistory)]),
    ];
    for (text, warnings) in cases {
        assert_eq!(summary(&mut world, text).warnings, warnings, "{text}");
    }
}
