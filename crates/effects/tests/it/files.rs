//! The paths that redirections, programs and file tools touch.

use effects::FileOperation;

use crate::scratch::Scratch;

#[test]
fn redirections() {
    Scratch::new().check(&[
        ("cat < a.md > b 2>> c 3<> d", "cat [read a.md, write b, write c, read d, write d]"),
        ("echo &> a >| b >& c", "echo [write a, write b, write c]"),
        ("echo > /dev/null 2>&1 >&2 > /dev/stderr", "echo"),
        ("{ echo; } > alias", "[write .env] / echo"),
        ("> a", "[write a]"),
        ("echo > /dev/tcp/host/80", "echo [network, write /dev/tcp/host/80]"),
    ]);
}

#[test]
fn checking_out_what_exists_discards_edits() {
    let scratch = Scratch::new();
    for (command, hazards) in [
        ("git checkout src", 1),
        ("git -C src checkout deep", 1),
        ("git checkout topic", 0),
        ("git checkout -b src", 0),
    ] {
        assert_eq!(scratch.analyse(command).steps[0].form.hazards.len(), hazards, "{command}");
    }
}

#[test]
fn programs() {
    Scratch::new().check(&[
        ("cat alias away/f link/../lib.rs", "cat alias away/f link/../lib.rs [read .env, read ~/other/f, read src/lib.rs]"),
        ("sed -i.bak p a.md", "sed -i.bak p a.md [read a.md, write a.md, write a.md.bak]"),
        ("rm alias", "rm alias [delete alias]"),
        ("grep -r x src", "grep -r x src [read src/**]"),
        ("cp a.md src", "cp a.md src [write src/a.md, read a.md]"),
        ("mv src/ odd", "mv src/ odd [place odd/src, move src to odd/src]"),
        ("cp -R src/ odd", "cp -R src/ odd [place odd, read src/**, place odd/src, read src/**]"),
        ("git diff a.md B.md", "git diff a.md B.md [repository, read a.md, read B.md, Index files]"),
        ("git -C away diff f .", "git -C away diff f . @~/other [enter ~/other, repository, read ~/other, read ~/other/f, read ~/other, read ~/other/f/**, read ~/other/**]"),
    ]);
}

#[test]
fn what_an_earlier_step_puts_in_place_is_unknown() {
    Scratch::new().check(&[
        ("ln -s ~ new; cat new/f", "ln -s ~ new [read ~, place new] / cat new/f [read new/f, read ?]"),
        ("cat new; ln -s ~ new", "cat new [read new] / ln -s ~ new [read ~, place new]"),
        ("cat new | ln -s ~ new", "cat new [read new, read ?] / ln -s ~ new [read ~, place new]"),
    ]);
}

#[test]
fn a_glob_is_stale_once_its_folder_may_have_changed() {
    Scratch::new().check(&[
        ("echo a* > new", "echo a.md alias away [list ., write new]"),
        ("> c.md; echo a.*", "[write c.md] / echo a.md [list ., Stale]"),
        ("echo a.* \"$(> a.x)\"", "[write a.x] / echo a.md … [list ., Stale]"),
        ("while true; do echo a.* > a.x; done", "true / echo a.md [list ., write a.x, Stale]"),
    ]);
}

#[test]
fn file_tools() {
    let scratch = Scratch::new();
    let path = str::to_owned;
    for (operation, expected) in [
        (FileOperation::Read(path("alias")), "[read .env]"),
        (FileOperation::List(path("~/other")), "[list ~/other]"),
        (FileOperation::Search { path: path("src"), glob: Some(path("*.rs")) }, "[read src/**]"),
        (FileOperation::Create(path("away/new")), "[write ~/other/new]"),
        (FileOperation::Edit(path("a.md")), "[write a.md]"),
        (FileOperation::CreateFolder(path("new")), "[mkdir new]"),
        (FileOperation::Delete(path("alias")), "[delete alias]"),
        (FileOperation::Move { from: path("a.md"), to: path("c.md") }, "[move a.md to c.md, place c.md]"),
    ] {
        assert_eq!(scratch.show(&operation.analyse(&scratch.context())), expected, "{operation:?}");
    }
}
