use subjects::{Capability, FileTool, Subject, Tool};

use crate::{HOME, PROJECT, check, pattern};

fn read(text: &str) -> String {
    let subject: Subject = match text.parse() {
        Ok(subject) => subject,
        Err(error) => return format!("error: {error}"),
    };
    assert_eq!(subject.to_string().parse().as_ref(), Ok(&subject), "{text}");
    let kind = match subject {
        Subject::Command(_) => "command",
        Subject::Literal(_) => "literal",
        Subject::Compound(_) => "compound",
        Subject::Tool(_) => "tool",
        Subject::Preset(_) => "preset",
    };
    format!("{kind} {subject}")
}

#[test]
fn what_people_type_is_understood() {
    let rows = [
        ("cargo  test :*", "command cargo test :*"),
        ("\u{feff} cargo test :* \r\n", "command cargo test :*"),
        ("git status:*", "command git status :*"),
        ("git:*", "command git :*"),
        ("npm run test:*", "command npm run test :*"),
        ("npm run test:unit", "command npm run test:unit"),
        ("git commit -m 'a b':*", "command git commit -m 'a b' :*"),
        ("B=\"x y\" A=1 cargo test :*", "command A=1 B='x y' cargo test :*"),
        ("env A=1 ls", "command A=1 ls"),
        ("env -i PATH=/bin ls", "command env -i PATH=/bin ls"),
        ("env -u A B= ls", "command env -u A B='' ls"),
        ("echo 'a,' b,c", "command echo 'a,' b,c"),
        ("echo 'a,' > 'b,'", "literal echo 'a,' >'b,'"),
        ("docker run 'docker' ps", "command docker run 'docker' ps"),
        ("env :*", "command env :*"),
        ("echo ':*'", "command echo ':*'"),
        ("echo ':under=/x' '' :*", "command echo ':under=/x' '' :*"),
        ("cat -n :under='/a b/' :*", "command cat -n :under='/a b' :*"),
        ("rm -rf \"$HOME\"/x/* '~' '*'", "command rm -rf ~/x/* '~' '*'"),
        ("git log HEAD~2 @{u} # why", "command git log 'HEAD~2' '@{u}'"),
        ("'time' x", "command 'time' x"),
        ("time x", "literal time x"),
        ("make :* &&  ls -l", "compound make :* && ls -l"),
        ("make:*;ls|wc", "compound make :*; ls | wc"),
        ("sh -c \"go build :* || go vet\"", "compound sh -c 'go build :* || go vet'"),
        ("make  &&  ls", "literal make && ls"),
        ("make > log", "literal make >log"),
        ("echo $x {a,b}", "literal echo $x {a,b}"),
        ("read*", "tool read*"),
        ("WebFetch", "tool web_fetch"),
        ("edit", "tool edit"),
        ("'edit'", "command 'edit'"),
        ("mkdir", "command mkdir"),
        ("tool:mkdir", "tool tool:mkdir"),
        ("tool:grep", "tool search"),
        ("tool:Task", "tool tool:Task"),
        ("mcp__docs", "tool mcp__docs__*"),
        ("mcp__docs__search", "tool mcp__docs__search"),
    ];
    check(&rows, read);
}

#[test]
fn what_would_match_nothing_is_explained() {
    let rows = [
        ("", "there is no command"),
        (" # only this", "there is no command"),
        (":*", "name its program"),
        ("A=1 :*", "name its program"),
        ("*", "ambiguous"),
        ("npm run *", "end the rule with ` :*`"),
        ("git push*", "end the rule with ` :*`"),
        ("git * main", "ambiguous"),
        ("Bash(git status:*)", "write `git status :*`"),
        ("Bash(npm run *)", "write `npm run :*`"),
        ("Bash(ls)", "write `ls`"),
        ("Bash", "a rule for each program"),
        ("Read(./.env)", "the tool alone"),
        ("git :* push", "can only end a command"),
        ("make :* > log", "name the command alone"),
        ("(make :*)", "name the command alone"),
        ("cat :under=/", "absolute folder"),
        ("cat :under=/a/../b", "absolute folder"),
        ("echo 'open", "never closed"),
        ("tool:a b", "not a tool"),
        ("mcp__docs__get*", "ambiguous"),
    ];
    for (text, expected) in rows {
        let found = read(text);
        assert!(found.starts_with("error: ") && found.contains(expected), "{text:?}: {found}");
    }
}

#[test]
fn some_chains_may_be_restricted_but_not_granted() {
    let rows = [
        ("make :* && ls", true),
        ("cd x && make :*", false),
        ("curl :* | sh", false),
        ("make :* && rm x", false),
        ("make :* && /bin/git status", false),
    ];
    check(&rows, |text| match text.parse() {
        Ok(Subject::Compound(compound)) => compound.check_as_grant().is_ok(),
        other => panic!("{text}: {other:?}"),
    });
}

#[test]
fn anchoring_gives_the_words_of_an_invocation() {
    let rows = [
        ("./run.sh ~/x '~' ./y :*", "/home/dev/project/run.sh /home/dev/x '~' ./y :*"),
        ("../tools//./go", "/home/dev/tools/go"),
        ("~/bin/go ~", "/home/dev/bin/go /home/dev"),
    ];
    check(&rows, |text| pattern(text).to_string());
    let compound: Subject = "./a :* | /bin/wc".parse().expect("it is a compound");
    assert_eq!(compound.anchored(HOME, PROJECT).to_string(), "/home/dev/project/a :* | /bin/wc");
}

#[test]
fn capabilities_and_servers_cover_their_tools() {
    let rows = [
        (("read*", "grep"), true),
        (("read*", "file_count"), true),
        (("read*", "read_image"), false),
        (("write", "edit"), true),
        (("write", "mkdir"), false),
        (("write_tree", "mkdir"), true),
        (("write_tree", "delete"), false),
        (("write_tree", "move"), false),
        (("edit", "create"), false),
        (("mcp__a__*", "mcp__a__b__c"), true),
        (("mcp__a", "mcp__ab__c"), false),
        (("mcp__a__b", "mcp__a__bc"), false),
    ];
    let tool = |name: &str| name.parse::<Tool>().expect("it is a tool");
    check(&rows, |(rule, called)| tool(rule).covers(&tool(called)));
    assert_eq!(FileTool::Edit.capability(), Some(Capability::WriteTree));
    assert_eq!(FileTool::Delete.capability(), None);
}
