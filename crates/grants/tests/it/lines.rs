//! Whole command lines.

use grants::{LineMatch, Timestamp};

use crate::world::{GLOBAL, World};

fn check(settings: &str, cases: &[(&str, &str)]) {
    let world = World::new();
    world.write(GLOBAL, settings);
    let settings = world.load();
    for &(line, expected) in cases {
        let actual = match settings.rules().match_line(line, &world.root, Timestamp::now()) {
            LineMatch::Allowed(_) => "allow".to_owned(),
            LineMatch::Restricted(found) => found.effect().to_string(),
            LineMatch::NotCovered => "none".to_owned(),
        };
        assert_eq!(actual, expected, "{line}");
    }
}

#[test]
fn a_line_is_allowed_only_if_all_that_it_runs_is() {
    check(
        "allow: ['cargo test :*', 'git push :*', 'env :*', 'cd :*', ls]",
        &[
            ("cargo test --lib", "allow"),
            ("cargo test '&&' 'rm *' HEAD~1", "allow"),
            ("cargo test && ls | ls; git push origin", "allow"),
            ("cargo test && rm -rf x", "none"),
            ("cargo test & rm x", "none"),
            ("cargo test #\nrm x", "none"),
            ("cargo test $(rm x)", "none"),
            ("cargo test > x", "none"),
            ("cargo test *", "none"),
            ("A=1 cargo test", "none"),
            ("./cargo test", "none"),
            ("ls() { cargo test; }", "none"),
            ("env rm x", "none"),
            ("cd .. && cargo test", "none"),
            ("git push --force", "none"),
            ("cargo test '", "none"),
            ("", "none"),
        ],
    );
}

#[test]
fn a_restriction_holds_anywhere_in_a_line() {
    check(
        "allow: ['cargo :*', ls]\ndeny: ['rm -rf :*', 'cargo build :* | ls']",
        &[
            ("cargo test && rm -fr x", "deny"),
            ("cargo test \"$(/bin/rm -r -f x)\"", "deny"),
            ("rm $flags x", "ask"),
            ("cargo build | ls", "none"),
            ("cargo test 'rm -rf x'", "allow"),
        ],
    );
}
