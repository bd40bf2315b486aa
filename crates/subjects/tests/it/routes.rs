use subjects::{CommandPattern, Route, Routing, SimpleCompound, Stage, Subject, SubjectError};

use crate::{Machine, check, pattern, resolve};

fn route(command: &str) -> String {
    let Ok(Routing { cd_hint, route }) = Routing::new(command, &Machine) else { return "error".to_owned() };
    let stage = |stage: &Stage| {
        let words = CommandPattern::exact(&stage.invocation).expect("a stage is fully known");
        stage.lookup.clone().unwrap_or(words.to_string())
    };
    let route = match route {
        Route::Direct(stages) => stages.iter().map(stage).collect::<Vec<_>>().join(" | "),
        Route::Literal(_, reason) => format!("{reason:?}"),
        Route::Rejected(rejection) => format!("rejected {rejection:?}"),
    };
    cd_hint.map(|folder| format!("in {folder}: {route}")).unwrap_or(route)
}

#[test]
fn commands_take_their_routes() {
    let rows = [
        ("/bin/ls ~/a $HOME '~' | wc -l\n", "ls /home/dev/a /home/dev '~' | wc -l"),
        ("A='b c' ./run.sh '$(x)' # `y`", "A='b c' /home/dev/project/run.sh '$(x)'"),
        ("cd ~/'a b' && make", "in /home/dev/a b: make"),
        ("cd a && cd b && make", "in a: Chain"),
        ("cd - && make", "Chain"),
        ("cd a && make & ls", "Background"),
        ("cd a", "Builtin"),
        ("A=1", "Builtin"),
        ("env A=1 make", "A=1 make"),
        ("env -i PATH=/bin make", "env -i PATH=/bin make"),
        ("env -i make", "Wrapper"),
        ("env PATH=bin make", "Wrapper"),
        ("env nice make", "Wrapper"),
        ("A=1 env B=2 make", "Wrapper"),
        ("command -v make", "/bin/make"),
        ("type missing", "Wrapper"),
        ("bash x.sh a", "bash x.sh a"),
        ("bash x.sh | wc", "Wrapper"),
        ("bash -n x.sh | wc", "bash -n x.sh | wc"),
        ("/bin/sh -c ls", "Wrapper"),
        ("ls | xargs wc", "Wrapper"),
        ("./missing", "UnknownProgram"),
        ("ls > f", "Redirection"),
        ("(ls)", "Subshell"),
        ("diff <(a) b", "ProcessSubstitution"),
        ("time ls", "Keyword"),
        ("rg x *", "Expansion"),
        ("echo \"$(ls)\"", "Expansion"),
        ("echo 'a\nb' \\\n c", "echo 'a\nb' c"),
        ("echo $(ls)", "rejected Substitution"),
        ("(A=`ls`)", "rejected Backticks"),
        ("ls\nls", "rejected Newline"),
        ("ls |\nwc", "rejected Newline"),
        ("ls\r", "rejected Newline"),
        ("cat <<E\nx\nE", "rejected Newline"),
        ("", "error"),
        ("ls |", "error"),
        ("echo 'a", "error"),
    ];
    check(&rows, route);
}

#[test]
fn a_stage_knows_its_text() {
    let command = "cd a && ls  -l | wc";
    let Ok(Routing { route: Route::Direct(stages), .. }) = Routing::new(command, &Machine) else {
        panic!("not direct")
    };
    assert_eq!(stages.iter().map(|stage| &command[stage.span.range()]).collect::<Vec<_>>(), ["ls  -l", "wc"]);
}

#[test]
fn compounds_match_stage_by_stage() {
    const WRAPPED: &str = "sh -c 'go build :* && go vet'";
    let rows = [
        (("make :* && ls -l", "make a b && ls -l"), true),
        (("make :* && ls -l", "make >/dev/null 2>/dev/null && ls -l"), true),
        (("make :* && ls -l", "make 2>&1 && ls -l"), false),
        (("make :* && ls -l", "make >f && ls -l"), false),
        (("make :* && ls -l", "make; ls -l"), false),
        (("make :* && ls -l", "make && ls -l && ls"), false),
        (("make :* && ls -l", "make $x && ls -l"), false),
        (("make :* && ls -l", "make \"$(x)\" && ls -l"), false),
        (("make :* && ls -l", "A=1 make && ls -l"), false),
        (("make :* && ls -l", "sh -c 'make && ls -l'"), false),
        (("make :* | wc", "make >/dev/null | wc"), false),
        ((WRAPPED, "sh -c \"go build ./... && go vet\""), true),
        ((WRAPPED, "sh -c 'go build && go vet' x"), false),
        ((WRAPPED, "sh -c 'go build &>/dev/null && go vet'"), false),
        ((WRAPPED, "sh -c 'go build #\"\ntouch x #\" && go vet'"), false),
    ];
    check(&rows, |(grant, command)| {
        let Ok(Subject::Compound(grant)) = grant.parse() else { panic!("{grant} is no compound") };
        SimpleCompound::recognise_for_grant(command, &Machine)
            .is_some_and(|it| grant.covers_chain(&it.as_chain(), &resolve).is_some())
    });
    assert_eq!(SimpleCompound::recognise("make 2>/dev/null && ls", &Machine), None);
}

#[test]
fn generalising_checks_each_stage() {
    let generalise = |command, stages: [&str; 2]| {
        let command = SimpleCompound::recognise(command, &Machine).expect("it is simple");
        command.generalise(stages.map(pattern).into(), &resolve).map(|it| it.to_string())
    };
    assert_eq!(generalise("make a || ls", ["make :*", "ls"]).as_deref(), Ok("make :* || ls"));
    assert_eq!(generalise("make a || ls", ["make :*", "sh :*"]), Err(SubjectError::UncoveredStage("sh :*".into())));
    assert_eq!(generalise("make; rm a", ["make :*", "rm a"]), Err(SubjectError::DestructiveStage("rm".into())));
}
