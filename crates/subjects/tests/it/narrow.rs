use subjects::CommandPattern;

use crate::{check, invocation, pattern, resolve};

fn pinned((grant, command): (&str, &str)) -> Option<usize> {
    let command = invocation(command);
    pattern(grant).covers(command.environment(), command.words(), &resolve)
}

#[test]
fn grants_match_whole_words() {
    let rows = [
        (("cargo test :*", "cargo test"), Some(2)),
        (("cargo test :*", "/bin/cargo test a $@"), Some(2)),
        (("cargo test :*", "cargo tests"), None),
        (("cargo test :*", "cargo test…"), None),
        (("cargo test :*", "'cargo test'"), None),
        (("cargo test :*", "./cargo test"), None),
        (("cargo test", "cargo test ''"), None),
        (("cargo test", "cargo test $@"), None),
        (("echo ':*'", "echo x"), None),
        (("make :*", "A=1 make"), None),
        (("A=1 B=2 make", "B=2 A=1 make"), Some(1)),
        (("A=1 make", "A=1… make"), None),
        (("env -i A=1 make", "A=1 make"), None),
        (("PATH=/x ls", "PATH=/x /bin/ls"), None),
        (("./run.sh :*", "./run.sh a"), Some(1)),
        (("./run.sh :*", "./sub/run.sh a"), None),
        (("ls ~/x", "ls /home/dev/x"), Some(2)),
        (("ls '~'", "ls /home/dev"), None),
        (("pip install a[b]", "pip install ab"), None),
        (("cp *.txt out.txt", "cp a.txt b.txt out.txt"), Some(4)),
        (("cp *.txt x", "cp -t.txt x"), None),
        (("rm build/*", "rm build/a build/b"), Some(3)),
        (("rm build/*", "rm build/a src"), None),
        (("rm build/*", "rm build/.."), None),
        (("rm build/*", "rm build/a/b"), None),
        (("rm build/*", "rm build/"), None),
    ];
    check(&rows, pinned);
    let command = invocation("ls '~'");
    let unanchored: CommandPattern = "ls ~".parse().expect("it is a pattern");
    assert_eq!(unanchored.covers(command.environment(), command.words(), &resolve), None);
}

#[test]
fn a_boundary_holds_after_links_are_followed() {
    let rows = [
        (("cat :under=/ok", "cat /ok/a/b"), Some(2)),
        (("cat :under=/ok", "cat /ok"), Some(2)),
        (("cat :under=/ok", "cat /okay"), None),
        (("cat :under=/ok", "cat ok/a"), None),
        (("cat :under=/ok", "cat /ok/missing"), None),
        (("cat :under=/ok", "cat /ok/…"), None),
        (("cat :under=/ok", "cat /ok/link/../x"), None),
        (("cat :under=/ok/link", "cat /ok/link/x"), None),
        (("cat :under=/ok", "cat /ok/a -n"), None),
        (("cat :under=/ok :*", "cat /ok/a -n /ok/b"), Some(2)),
        (("cat :under=/ok :*", "cat /ok/a /etc/passwd"), None),
        (("cat :under=/ok :*", "cat /ok/a ../x"), None),
        (("cat :under=/ok :*", "cat /ok/a $@"), None),
    ];
    check(&rows, pinned);
}

#[test]
fn identities_keep_boundaries_and_variables() {
    let rows =
        [("a 'b c'", Some("a 'b c'")), ("a b c", Some("a b c")), ("A=1 a ':*'", Some("A=1 a ':*'")), ("a b…", None)];
    let rows = rows.map(|(command, identity)| (command, identity.map(str::to_owned)));
    check(&rows, |command| CommandPattern::exact(&invocation(command)).ok().map(|it| it.to_string()));
}
