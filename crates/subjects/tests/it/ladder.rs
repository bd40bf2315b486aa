use std::path::Path;

use programs::ProgramClass;
use subjects::Ladder;

use crate::{HOME, check, invocation, pattern, resolve};

/// The rungs.
fn rungs(command: &str) -> String {
    let command = invocation(command);
    let ladder = Ladder::new(&command, Path::new(HOME), &resolve);
    ladder.rungs().iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

#[test]
fn rungs_run_from_exact_to_program() {
    let rows = [
        ("git push origin", "git push origin, git push origin :*, git push :*, git :*"),
        ("A=1 cargo test", "A=1 cargo test, A=1 cargo test :*, A=1 cargo :*"),
        ("git -C x add y", "git -C x add y, git add y :*, git add :*, git :*"),
        ("git commit -m …", "git commit -m :*, git commit :*, git :*"),
        ("git push -f x", "git push -f x, git push -f x :*, git push -f :*"),
        ("git push x …", ""),
        ("./run.sh", "/home/dev/project/run.sh, /home/dev/project/run.sh :*"),
        ("cat /a/b/c", "cat /a/b/c, cat /a/b/c :*, cat :under=/a/b, cat :under=/a, cat :*"),
        ("cat /ok/link -n", "cat /ok/link -n, cat /ok/link -n :*, cat /ok/link :*, cat :under=/etc :*, cat :*"),
        ("cat /home/dev/a/b", "cat /home/dev/a/b, cat /home/dev/a/b :*, cat :under=/home/dev/a, cat :*"),
        ("cat /a/missing", "cat /a/missing, cat /a/missing :*, cat :*"),
        ("TOKEN=x make", ""),
        ("novel list --token abc", "novel list --token :*, novel list :*, novel :*"),
    ];
    check(&rows, rungs);
}

#[test]
fn whole_programs_need_confirmation() {
    let rows = [
        ("novel :*", Some(ProgramClass::Ordinary)),
        ("/bin/rm :*", Some(ProgramClass::Destructive)),
        ("rm -rf :*", Some(ProgramClass::Destructive)),
        ("python3 -c :*", Some(ProgramClass::Interpreter)),
        ("python3 -m pytest :*", None),
        ("git status :*", None),
        ("rm x", None),
    ];
    check(&rows, |text| pattern(text).class_to_confirm());
}
