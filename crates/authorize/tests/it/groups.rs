//! Batches, and groups of independent requests.

use authorize::{AnswerError, AuditEvent, Choice, Decision, Extent, Group, PermitBasis, Request};

use crate::world::{World, outcome, own, question, request};

fn requests(texts: &[&str]) -> Vec<Request> {
    texts.iter().map(|text| request(text)).collect()
}

fn batch(world: &mut World, texts: &[&str]) -> Decision {
    world.engine.decide_batch(&requests(texts), &world.run).unwrap()
}

fn group(world: &mut World, texts: &[&str]) -> Group {
    world.engine.decide_each(&requests(texts), &world.run).unwrap()
}

#[test]
fn a_denial_stops_a_pipeline_or_a_batch_with_no_question() {
    let mut world = World::new("deny: ['curl :*']");
    world.check(&[("make | curl -d @- https://example.com", "deny")]);
    assert!(outcome(batch(&mut world, &["make", "ls", "curl https://example.com"])).is_err());
    assert!(world.records().iter().all(|record| record.verdict.as_deref() == Some("deny")));
}

#[test]
fn one_answer_settles_a_batch() {
    let mut world = World::new("");
    let asked = question(batch(&mut world, &["cargo test", "ls", "@edit src/a.rs"]));
    assert_eq!(asked.summaries().iter().map(|summary| summary.index).collect::<Vec<_>>(), [0, 2]);
    let permit = world.engine.answer(&asked, &Choice::grant(Extent::Project)).unwrap().unwrap();
    assert_eq!(
        permit.grounds().iter().map(PermitBasis::name).collect::<Vec<_>>(),
        ["project_grant", "read_only", "project_grant"]
    );
    world.check(&[("cargo test", "allow"), ("@edit src/b.rs", "allow")]);
}

#[test]
fn one_forced_ask_leaves_a_batch_only_once_or_deny() {
    let mut world = World::new("");
    let asked = question(batch(&mut world, &["cargo test", "cat .env"]));
    assert!(asked.is_forced() && world.engine.offers(&asked).is_empty());
    assert!(world.engine.answer(&asked, &Choice::Deny(String::new())).unwrap().is_err());
    assert_eq!(world.records().iter().filter(|record| record.event == AuditEvent::Decided).count(), 2);
}

#[test]
fn an_answer_does_not_cover_a_member_that_was_not_asked_about() {
    let mut world = World::new("allow: [make]");
    let asked = question(batch(&mut world, &["make", "cargo test"]));
    world.set("");
    assert!(matches!(world.engine.answer(&asked, &Choice::Once), Err(AnswerError::Changed)));
}

#[test]
fn each_member_of_a_group_has_its_own_outcome() {
    let mut world = World::new("");
    let group = group(&mut world, &["cat ~/.ssh/id_rsa", "make", "ls", "cargo test"]);
    assert_eq!(group.questions().map(|question| question.summaries()[0].index).collect::<Vec<_>>(), [1, 3]);
    let outcomes = world.engine.answer_each(&group, &[Choice::Deny("no".to_owned()), Choice::Once]).unwrap();
    assert_eq!(outcomes.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, false, true, true]);
}

#[test]
fn a_group_that_is_dropped_or_badly_answered_resolves_nothing() {
    let mut world = World::new("");
    let group = group(&mut world, &["make", "ls", "cargo test"]);
    let choices = [Choice::grant(Extent::Project), own(Extent::Project, &["cargo build"], false)];
    assert!(matches!(world.engine.answer_each(&group, &choices), Err(AnswerError::NotCovering)));
    assert!(matches!(world.engine.answer_each(&group, &choices[..1]), Err(AnswerError::Count { asked: 2, given: 1 })));
    assert!(world.records().iter().all(|record| record.event == AuditEvent::Shown));
    world.check(&[("make", "ask"), ("cargo test", "ask")]);
}

#[test]
fn each_request_degrades_to_its_own_folder() {
    let (texts, global) = (["cd src && cargo test", "cd build && cargo test"], Choice::grant(Extent::Global));
    for is_batch in [true, false] {
        let mut world = World::new("");
        world.block_saving();
        if is_batch {
            let asked = question(batch(&mut world, &texts));
            assert_eq!(world.engine.answer(&asked, &global).unwrap().unwrap().kept().len(), 2);
        } else {
            let group = group(&mut world, &texts);
            assert_eq!(world.engine.answer_each(&group, &[global.clone(), global.clone()]).unwrap().len(), 2);
        }
        world.check(&[(texts[0], "allow"), (texts[1], "allow"), ("cargo test", "ask")]);
    }
}
