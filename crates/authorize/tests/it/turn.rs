//! The turn cache.

use authorize::{Choice, DeniedBy, Extent, Mode, PermitBasis};

use crate::world::{World, question, request, verdict};

#[test]
fn once_covers_the_very_request_until_the_next_turn() {
    let cases = [
        ("@edit src/a.rs", "@edit src/b.rs"),
        ("make", "cd src && make"),
        ("make a b", "make a\nb"),
        ("time make", "'time' make"),
        ("@deploy {\"dry_run\":true}", "@deploy {\"dry_run\":false}"),
        ("@fetch https://example.com/a", "@fetch https://example.com/b"),
    ];
    for (allowed, other) in cases {
        let mut world = World::new("");
        world.allow(allowed, &Choice::Once);
        assert!(matches!(world.permit(allowed).grounds(), [PermitBasis::TurnCache]), "{allowed}");
        world.check(&[(other, "ask")]);
        world.engine.new_turn();
        world.check(&[(allowed, "ask")]);
    }
}

#[test]
fn deletions_moves_and_forced_asks_are_asked_each_time() {
    let requests =
        ["@delete src/a.rs", "@move src/a.rs c", "rm src/a.rs", "mv src/a.rs c", "git clean -fd", "cat .env", "wc"];
    for text in requests {
        for choice in [Choice::Once, Choice::Deny(String::new())] {
            let mut world = World::new("ask: ['wc :*']");
            drop(world.reply(text, &choice));
            assert!(matches!(world.verdict(text), "ask" | "force"), "{text} after {choice:?}");
        }
    }
}

#[test]
fn an_answer_is_not_replayed_once_the_request_means_something_else() {
    let mut world = World::new("");
    world.link("link", "src/a.rs");
    for text in ["@edit link", "make", "touch src/*"] {
        world.allow(text, &Choice::Once);
    }
    world.link("link", "src/b.rs");
    world.write("src/c.rs", "");
    world.check(&[("@edit link", "ask"), ("touch src/*", "ask"), ("make", "allow")]);
    world.set("ask: ['make :*']");
    world.check(&[("make", "force")]);
    world.set("allow: [");
    world.check(&[("make", "force")]);
    world.set("");
    world.in_mode(Mode::AutoEdits).check(&[("make", "ask")]);
}

#[test]
fn a_refusal_is_replayed_with_its_message_until_a_grant_or_the_next_turn() {
    let mut world = World::new("");
    drop(world.reply("make", &Choice::Deny("use just".to_owned())));
    let replayed = world.denial("make");
    assert_eq!((replayed.by(), replayed.reason()), (DeniedBy::User, "use just"));
    for (settings, expected) in [("allow: [", "deny"), ("allow: [make]", "allow"), ("", "deny")] {
        world.set(settings);
        world.check(&[("make", expected)]);
    }
    world.engine.new_turn();
    world.check(&[("make", "ask")]);
}

#[test]
fn a_late_answer_does_not_reach_into_the_next_turn() {
    let mut world = World::new("");
    let question = world.question("make");
    world.engine.new_turn();
    assert!(world.engine.answer(&question, &Choice::Once).unwrap().is_ok());
    world.check(&[("make", "ask")]);
}

#[test]
fn a_revoked_grant_stops_at_once() {
    let mut world = World::new("");
    let permit = world.reply("make", &Choice::grant(Extent::Project)).unwrap();
    assert!(world.engine.revoke(&permit.kept()[0].rule).unwrap());
    world.check(&[("make", "ask")]);
}

#[test]
fn an_answer_holds_for_the_content_that_was_shown() {
    let mut world = World::new("");
    let edit = |content| request("@edit src/a.rs").with_content(content);
    let asked = question(world.engine.decide(&edit("-old\n+new\u{1b}"), &world.run).unwrap());
    let (summary, shown) = (&asked.summaries()[0], ["| -old".to_owned(), r"| +new\u{1b}".to_owned()]);
    assert!(summary.lines.ends_with(&shown) && summary.rows().windows(2).any(|rows| rows == shown));
    assert!(world.engine.answer(&asked, &Choice::Once).unwrap().is_ok());
    for (content, expected) in [("-old\n+new\u{1b}", "allow"), ("-old\n+other", "ask")] {
        assert_eq!(verdict(&world.engine.decide(&edit(content), &world.run).unwrap()), expected);
    }
}

#[test]
fn a_command_is_known_by_its_normal_form() {
    for (allowed, other, expected) in [
        ("make a", "  make  'a' # again", "allow"),
        ("touch a", "/usr/bin/touch a", "allow"),
        ("make a&&make b", "make a && make \"b\"", "allow"),
        ("make a && make b", "make a || make b", "ask"),
        ("make a", "make a &", "ask"),
        ("make a", "A=1 make a", "ask"),
        ("make $a", "make $b", "ask"),
        ("make '*.x'", "make *.rs", "ask"),
        ("make > a", "make >> a", "ask"),
        ("make <<< a", "make <<< b", "ask"),
        ("make <<END\na\nEND", "make <<END\nb\nEND", "ask"),
    ] {
        let mut world = World::new("");
        world.allow(allowed, &Choice::Once);
        world.check(&[(other, expected)]);
    }
}
