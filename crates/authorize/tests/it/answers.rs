//! Replies to a question, and the grants that they keep.

use authorize::{
    AnswerError, Choice, ChoiceKind, Decision, Document, Engine, Extent, Grant, Group, Outcome, ProgramClass, Question,
    Request, Run, Verdict,
};

use crate::world::{World, own, question, request, verdict};

/// Async code can hold all of these across an await.
const _: fn() = || {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Engine, Decision, Question, Group, Outcome, AnswerError, Request, Run)>();
};

#[test]
fn each_extent_reaches_as_far_as_it_says() {
    // In the same folder, at the root, in another project; and in a later process.
    let extents = [
        (Extent::Session, ["allow", "allow", "ask"], Verdict::NotCovered),
        (Extent::Folder, ["allow", "ask", "ask"], Verdict::Allow),
        (Extent::Project, ["allow", "allow", "ask"], Verdict::Allow),
        (Extent::Global, ["allow"; 3], Verdict::Allow),
    ];
    for (extent, reach, later) in extents {
        let mut world = World::new("");
        let permit = world.reply("cd src && novel test", &Choice::grant(extent)).unwrap();
        assert!(matches!(permit.kept(), [kept] if kept.error.is_none()), "{extent:?}");
        let commands = ["cd src && novel test --lib", "novel test --doc", "cd ~/notes && novel test"];
        assert_eq!(commands.map(|command| world.verdict(command)), reach, "{extent:?}");
        assert_eq!(world.reopened().judge(&request(commands[0]), &world.run).verdict(), later, "{extent:?}");
    }
}

#[test]
fn every_kind_of_request_can_be_granted_at_every_extent() {
    let requests =
        ["@edit src/a.rs", "@read ~/notes/todo", "@fetch https://example.com", "@web_search", "@close_ticket {}"];
    for extent in [Extent::Session, Extent::Folder, Extent::Project, Extent::Global] {
        let mut world = World::new("");
        for text in requests.into_iter().chain(["make > ~/cache/log", "rm -r build"]) {
            let permit = world.reply(text, &Choice::grant(extent)).unwrap();
            assert!(permit.kept().iter().all(|kept| kept.error.is_none()), "{text} at {extent:?}");
            world.check(&[(text, "allow")]);
        }
        world.check(&[("@edit build/out", "ask"), ("@read ~/cache/old", "ask"), ("@fetch https://example.org", "ask")]);
    }
}

#[test]
fn a_grant_that_does_not_fit_is_refused_and_changes_nothing() {
    let project = |subjects, is_confirmed| own(Extent::Project, subjects, is_confirmed);
    let cases = [
        ("cargo test", project(&["make test :*"], true), "NotCovering"),
        ("cargo test && make", project(&["cargo test :*"], true), "NotCovering"),
        ("git push --force", project(&["git push :*"], true), "NotCovering"),
        ("cargo test", project(&["cargo :*"], false), "Unconfirmed(Ordinary)"),
        ("git add src", project(&["git :*"], false), "Unconfirmed(Destructive)"),
        ("TOKEN=abc123 make", project(&["TOKEN=abc123 make"], true), "HoldsSecret"),
        ("TOKEN=abc123 novel", Choice::grant(Extent::Project), "OnlyOnce"),
        ("python3 -c 'print(1)'", Choice::grant(Extent::Project), "OnlyOnce"),
        ("cat .env", project(&["cat .env"], true), "OnlyOnce"),
        ("cd ~ && cargo test", project(&["cargo test"], true), "TooWide"),
        ("@edit src/a.rs", project(&["write"], true), "TooWide"),
    ];
    for (text, choice, expected) in cases {
        let mut world = World::new("");
        let question = world.question(text);
        assert_eq!(format!("{:?}", world.engine.answer(&question, &choice).unwrap_err()), expected, "{text}");
        assert!(world.engine.settings().rules().is_empty() && world.verdict(text) != "allow", "{text}");
        assert!(world.engine.answer(&question, &Choice::Once).unwrap().is_ok(), "{text}");
    }
}

#[test]
fn a_question_takes_one_answer_through_any_clone_or_engine() {
    for first in [Choice::Once, Choice::Deny(String::new()), Choice::grant(Extent::Session)] {
        let mut world = World::new("");
        let asked = world.question("cargo test");
        let clone = asked.clone();
        assert_eq!(world.engine.answer(&asked, &first).unwrap().is_err(), matches!(first, Choice::Deny(_)));
        for engine in [&mut world.reopened(), &mut world.engine] {
            for again in [&asked, &clone] {
                assert!(matches!(engine.answer(again, &Choice::Once), Err(AnswerError::Answered)), "{first:?}");
            }
        }
    }
}

#[test]
fn of_engines_that_race_to_answer_one_gets_the_permit() {
    let mut world = World::new("");
    let asked = &world.question("cargo test");
    let permits = std::thread::scope(|scope| {
        let engines = [(); 8].map(|()| world.reopened());
        let racers = engines.map(|mut engine| scope.spawn(move || engine.answer(asked, &Choice::Once).is_ok()));
        racers.map(|racer| usize::from(racer.join().unwrap()))
    });
    assert_eq!(permits.iter().sum::<usize>(), 1);
}

#[test]
fn a_group_takes_one_answer_whole_or_in_parts() {
    let mut world = World::new("");
    let mut group_of = |texts: [&str; 2]| world.engine.decide_each(&texts.map(request), &world.run).unwrap();
    let [unasked, whole, parts] = [["ls", "pwd"], ["make", "cargo test"], ["make a", "make b"]].map(&mut group_of);
    let (engine, once) = (&mut world.engine, [Choice::Once, Choice::Once]);
    for (group, choices) in [(&unasked, &[][..]), (&whole, &once)] {
        assert!(engine.answer_each(&group.clone(), choices).unwrap().iter().all(Result::is_ok));
        assert!(matches!(engine.answer_each(group, choices), Err(AnswerError::Answered)));
    }
    assert!(whole.questions().all(|asked| matches!(engine.answer(asked, &Choice::Once), Err(AnswerError::Answered))));

    let asked: Vec<_> = parts.questions().collect();
    assert!(engine.answer(asked[1], &Choice::Once).unwrap().is_ok());
    assert!(matches!(engine.answer_each(&parts, &once), Err(AnswerError::Answered)));
    assert!(engine.answer(asked[0], &Choice::Once).unwrap().is_ok());
}

#[test]
fn only_the_rules_that_the_request_needs_are_kept() {
    let permit = World::new("").reply("cargo test", &own(Extent::Project, &["cargo :*", "bash :*"], true)).unwrap();
    assert_eq!(permit.kept().iter().map(|kept| kept.rule.subject.to_string()).collect::<Vec<_>>(), ["cargo :*"]);
}

#[test]
fn the_ladder_climbs_from_the_exact_command_and_each_rung_can_be_chosen() {
    let cases: [(&str, &[&str]); 4] = [
        (
            "cargo test --lib",
            &["preset:build (recommended)", "cargo test --lib", "cargo test --lib :*", "cargo test :*", "cargo :* (?)"],
        ),
        ("rm -rf build", &["rm -rf build (recommended)"]),
        (
            "cargo test --lib; git add src",
            &["preset:build, preset:git (recommended)", "cargo test --lib, git add src", "cargo test :*, git add :*"],
        ),
        ("cat .env", &[]),
    ];
    for (text, expected) in cases {
        let mut world = World::new("");
        let question = world.question(text);
        let mut shown = Vec::new();
        for offer in world.engine.offers(&question) {
            let subjects: Vec<_> = offer.rules.iter().map(|rule| rule.subject.to_string()).collect();
            let remark = if offer.is_recommended { " (recommended)" } else { "" };
            shown.push(subjects.join(", ") + remark + offer.confirmation.map_or("", |_: ProgramClass| " (?)"));
            let grant =
                Grant { extent: Extent::Project, is_confirmed: offer.confirmation.is_some(), rules: Some(offer.rules) };
            assert!(!world.engine.rules_for(&question, &Choice::Grant(grant)).unwrap().is_empty());
        }
        assert_eq!(shown, expected);
    }
}

#[test]
fn a_suggested_grant_covers_nothing_worse_than_what_was_asked() {
    let cases = [
        ("rm -rf build", "rm -rf build ~/notes"),
        ("./run.sh", "./run.sh ~/notes"),
        ("git push", "git push -f"),
        ("git rm run.sh", "git rm -f src/run.sh"),
        ("novel -q log make", "novel -q log other"),
        ("novel auth status", "novel auth token"),
        ("touch ~/.config/a", "touch ~/.config/b/c"),
        ("ls ~/.config", "cat ~/.config/b/c"),
    ];
    for (granted, other) in cases {
        let mut world = World::new("");
        world.write("run.sh", "");
        world.write("src/run.sh", "");
        world.allow(granted, &Choice::grant(Extent::Project));
        world.check(&[(granted, "allow"), (other, "ask")]);
    }
}

#[test]
fn a_question_explains_its_preset_and_offers_the_narrow_grant_next() {
    let mut world = World::new("");
    let question = world.question("cargo test");
    assert_eq!(question.choices()[..3], [ChoiceKind::Project, ChoiceKind::Narrow, ChoiceKind::Once]);
    assert_eq!(question.label(ChoiceKind::Narrow), "Always allow only `cargo test :*` in this project");
    assert!(question.preset_notes()[0].starts_with("`preset:build`: Run this project's own code"));
    assert!(world.engine.answer(&question, &question.choose(ChoiceKind::Narrow)).unwrap().is_ok());
    world.check(&[("cargo test --lib", "allow"), ("cargo build", "ask")]);
}

#[test]
fn a_project_and_a_home_in_the_temporary_folder_are_not_scratch() {
    let mut world = World::new("allow: ['preset:scratch']");
    world.check(&[("mktemp", "allow"), ("touch src/new", "ask"), ("cat ~/notes/todo", "ask")]);
}

#[test]
fn an_answer_does_not_allow_what_has_meanwhile_become_denied() {
    for choice in [Choice::Once, Choice::grant(Extent::Project)] {
        let mut world = World::new("");
        let question = world.question("cargo test");
        world.set("deny: ['cargo :*']");
        assert!(world.engine.answer(&question, &choice).unwrap().is_err());
        world.set("");
        world.check(&[("cargo test", "ask")]);
    }
}

#[test]
fn an_answer_does_not_allow_what_the_person_was_not_shown() {
    let changes: [fn(&World); 2] = [|world| world.link("link", "../notes/todo"), |world| world.set("ask: [write]")];
    for change in changes {
        let mut world = World::new("");
        world.link("link", "src/a.rs");
        let question = world.question("@edit link");
        change(&world);
        assert!(matches!(world.engine.answer(&question, &Choice::Once), Err(AnswerError::Changed)));
    }
}

#[test]
fn a_grant_that_cannot_be_saved_holds_in_memory_for_its_own_folder() {
    let mut world = World::new("");
    world.block_saving();
    let permit = world.reply("cd src && cargo test", &Choice::grant(Extent::Global)).unwrap();
    assert!(permit.kept()[0].error.is_some());
    world.check(&[("cd src && cargo test --lib", "allow"), ("cargo test", "ask")]);
    assert!(world.records().iter().any(|record| record.failure == Some(authorize::SaveFailure::LockAcquireError)));
}

#[test]
fn an_engine_in_memory_reads_and_writes_no_file_of_its_own() {
    let world = World::new("deny: ['cargo :*', 'make :*']");
    let document = Document::from_yaml("allow: ['make :*']").unwrap();
    let mut engine = Engine::in_memory(&world.home, &world.root, document).unwrap();
    let asked = question(engine.decide(&request("cargo test"), &world.run).unwrap());
    assert!(engine.answer(&asked, &Choice::grant(Extent::Session)).unwrap().is_ok());
    assert_eq!(verdict(&engine.decide(&request("make && cargo test"), &world.run).unwrap()), "allow");
    engine.start_in(world.home.join("notes")).unwrap();
    assert_eq!(verdict(&engine.decide(&request("make"), &world.run).unwrap()), "allow");
    assert!(!world.home.join(".local").exists());
}
