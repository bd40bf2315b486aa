//! Audit records, and the log on disk.

use std::collections::HashSet;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::{fs, io, thread};

use authorize::{AuditEvent, Choice, Extent, JsonLines, Record, Sink};

use crate::world::{World, request};

fn logged(world: &World) -> String {
    serde_json::to_string(&world.records()).unwrap()
}

fn read(log: &JsonLines) -> Vec<Record> {
    log.read().unwrap().map(|line| line.unwrap().unwrap()).collect()
}

#[test]
fn each_event_is_recorded_with_its_ground() {
    let mut world = World::new("");
    let permit = world.reply("cargo test", &Choice::grant(Extent::Project)).unwrap();
    world.allow("novel", &Choice::Once);
    world.check(&[("cargo test --lib | tail", "allow"), ("novel", "allow"), ("cat ~/.ssh/id_rsa", "deny")]);
    assert!(world.engine.revoke(&permit.kept()[0].rule).unwrap());
    let brief = |record: &Record| {
        let rules: Vec<_> = record.rules.iter().map(|rule| rule.subject.as_str()).collect();
        let [verdict, ground] = [&record.verdict, &record.ground].map(|field| field.as_deref().unwrap_or("-"));
        format!("{:?} {verdict} {ground} {:?} {rules:?}", record.event, record.programs)
    };
    let expected = [
        r#"Shown ask not_covered ["cargo test"] []"#,
        r#"Decided allow project_grant ["cargo test"] ["preset:build"]"#,
        r#"Shown ask not_covered ["novel"] []"#,
        r#"Decided allow once ["novel"] []"#,
        r#"Matched allow granted ["cargo test", "tail"] ["preset:build"]"#,
        r#"Matched allow turn_cache ["novel"] []"#,
        r#"Matched deny protected ["cat"] []"#,
        r#"Revoked - - [] ["preset:build"]"#,
    ];
    assert_eq!(world.records().iter().map(brief).collect::<Vec<_>>(), expected);
}

#[test]
fn a_summary_holds_no_argument_text() {
    let mut world = World::new("deny: [{subject: 'wc private', reason: private}]");
    let granted = [
        "novel build private",
        "V=private novel",
        "touch ~/private/a",
        "@fetch https://private.example",
        "@tool [\"private\"]",
    ];
    for text in granted {
        world.allow(text, &Choice::grant(Extent::Project));
        world.check(&[(text, "allow")]);
    }
    world.check(&[("wc private", "deny"), ("cat ~/.ssh/private", "deny")]);
    for text in ["echo 'private", "git private", "'some private prose'", "for f in private; do novel $f; done"] {
        drop(world.reply(text, &Choice::Deny("private".to_owned())));
    }
    // The scratch folder may itself lie under `/private`.
    let logged = logged(&world).replace(world.home.to_str().unwrap(), "");
    assert!(!logged.contains("private"), "{logged}");
}

#[test]
fn a_full_record_holds_the_request_unless_that_holds_a_secret() {
    let mut world = World::new("audit: full");
    for text in
        ["make 'a b'", "TOKEN=hunter2 make", "curl -u me:hunter2 example.com", "@login {\"password\":\"hunter2\"}"]
    {
        world.allow(text, &Choice::Once);
    }
    assert_eq!(world.records()[0].request.as_deref(), Some("make 'a b'"));
    assert!(!logged(&world).contains("hunter2"), "{}", logged(&world));
    assert_eq!(world.records().iter().filter(|record| record.hash.is_some()).count(), 2);
}

#[test]
fn nothing_runs_unrecorded_unless_the_log_is_off() {
    let mut world = World::new("");
    world.engine = world.reopened().with_sink(|_: &Record| Err(io::Error::other("full")));
    assert!(world.engine.decide(&request("ls"), &world.run).is_err());
    world.set("audit: off");
    world.check(&[("ls", "allow")]);
}

#[test]
fn a_bare_judgement_goes_to_a_log_that_only_its_owner_can_read() {
    let world = World::new("");
    let (engine, request) = (world.reopened(), request("make"));
    let log = JsonLines::of_user(engine.settings().locations());
    let mode = |path: &std::path::Path| fs::metadata(path).unwrap().mode() & 0o777;
    for _ in 0..2 {
        engine.record(&request, &world.run, &engine.judge(&request, &world.run)).unwrap();
        assert_eq!((mode(log.path()), mode(log.path().parent().unwrap())), (0o600, 0o700));
        fs::set_permissions(log.path(), fs::Permissions::from_mode(0o644)).unwrap();
    }
    assert!(
        matches!(&read(&log)[..], [first, _] if first.event == AuditEvent::Matched && first.id.get_version_num() == 7)
    );
}

/// Each record opens the file afresh, so threads meet in the kernel just as processes do.
#[test]
fn racing_writers_tear_and_lose_nothing_within_the_bound() {
    let mut world = World::new("");
    world.check(&[("ls", "allow")]);
    let mut record = world.records().remove(0);
    record.child = Some("000".to_owned());
    let size = serde_json::to_vec(&record).unwrap().len() as u64 + 1;
    // The log is full once, and then many times.
    for (limit, kept) in [(300, 400..=400), (20, 20..=50)] {
        let log = JsonLines::new(world.home.join(format!("{limit}.jsonl"))).with_limit(limit * size);
        thread::scope(|scope| {
            for writer in 0..4 {
                let (log, mut record) = (&log, record.clone());
                scope.spawn(move || {
                    for number in 0..100 {
                        record.child = Some(format!("{writer}{number:02}"));
                        log.record(&record).unwrap();
                    }
                });
            }
        });
        let distinct: HashSet<_> = read(&log).into_iter().map(|record| record.child).collect();
        assert!(kept.contains(&distinct.len()), "{} of {kept:?}", distinct.len());
    }
}
