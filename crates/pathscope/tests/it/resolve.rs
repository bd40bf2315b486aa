use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use pathscope::FinalLink::{Follow, Keep};
use pathscope::{FileKind, LetterCase, ResolveError, ResolvedPath, derive_scope};

use crate::tree::Home;

const LAYOUT: &str = "app/file app/a/b/c/deep other/sub/ app/out->../other/sub app/abs->~/other \
    app/chain->out app/dangling->../nowhere/x app/loop->loop app/a/b/up->../.. app/me->/proc/self/cwd";

#[test]
fn paths_lead_where_the_kernel_takes_them() {
    let home = Home::with(LAYOUT);
    let app = home.at("app");
    let long_name = "n".repeat(900);
    for (raw, last, path, kind) in [
        (".", Follow, "app", FileKind::Folder),
        (".//a/./b/", Follow, "app/a/b", FileKind::Folder),
        ("~/app/file", Follow, "app/file", FileKind::File),
        ("~/app//a/b/c", Follow, "app/a/b/c", FileKind::Folder),
        ("~/app/../other", Follow, "other", FileKind::Folder),
        ("a/b/c/deep", Follow, "app/a/b/c/deep", FileKind::File),
        ("a/b/up/out/new", Follow, "other/sub/new", FileKind::Missing),
        ("a/new/x/y/z", Follow, "app/a/new/x/y/z", FileKind::Missing),
        ("file/x", Follow, "app/file/x", FileKind::Missing),
        ("out/../x", Follow, "other/x", FileKind::Missing),
        ("abs/sub", Keep, "other/sub", FileKind::Folder),
        ("chain", Follow, "other/sub", FileKind::Folder),
        ("chain", Keep, "app/chain", FileKind::Link),
        ("chain/", Keep, "other/sub", FileKind::Folder),
        ("~/app/a/b/up", Keep, "app/a/b/up", FileKind::Link),
        ("dangling", Follow, "nowhere/x", FileKind::Missing),
        ("loop", Keep, "app/loop", FileKind::Link),
        (&long_name, Follow, &format!("app/{long_name}"), FileKind::Missing),
        ("/../..", Follow, "/", FileKind::Folder),
        ("/dev/null", Follow, "/dev/null", FileKind::Other),
        ("/dev/stdin", Follow, "/dev/stdin", FileKind::Other),
        ("/dev/fd/987", Follow, "/dev/fd/987", FileKind::Other),
    ] {
        let found = app.resolve(home.expand(raw), last).unwrap();
        assert!(!found.path().to_string().contains("//"), "{raw}");
        assert_eq!((home.show(found.path()).as_str(), found.kind()), (path, kind), "{raw}");
    }
}

#[test]
fn what_cannot_be_told_is_an_error() {
    let home = Home::with(LAYOUT);
    let app = home.at("app");
    for (raw, message) in [
        ("", "empty"),
        ("a\0b", "NUL"),
        (&"a/".repeat(2048), "limit"),
        ("loop", "more than 40 links"),
        ("new/../out/x", "not an existing folder"),
        ("file/..", "not an existing folder"),
        ("me/file", "depends on the process"),
        ("/proc/thread-self/..", "depends on the process"),
        ("/proc/99999999/root/etc", "depends on the process"),
        ("/proc/self/task/1/fd/987", "depends on the process"),
        ("/dev/fd/3/file", "depends on the process"),
        ("/dev/fd/../cwd", "depends on the process"),
        ("/dev/stdin/file", "depends on the process"),
    ] {
        let error = app.resolve(raw, Follow).unwrap_err().to_string();
        assert!(error.contains(message), "{raw}: {error}");
    }
    assert!(matches!(ResolvedPath::folder("app"), Err(ResolveError::Relative(_))));
}

#[test]
fn names_need_not_be_utf8() {
    let home = Home::with(LAYOUT);
    let found = home.path.resolve(OsStr::from_bytes(b"app/out/\xff"), Follow).unwrap();
    assert_eq!(found.path().relative_to(&home.path).unwrap().as_os_str().as_bytes(), b"other/sub/\xff");
}

#[test]
fn the_way_is_remembered() {
    let home = Home::with(LAYOUT);
    let found = home.resolve("app/a/../chain/x");
    let links: Vec<_> = found.links().iter().map(|link| home.show(link)).collect();
    assert_eq!(links, ["app/chain", "app/out"]);
    let names: Vec<_> = found.names().map(|name| home.show(name)).collect();
    assert_eq!(names, ["other/sub/x", "app/chain/x", "app/out/x"]);
    for (replaced, matters) in
        [("app/a", true), ("app/out", true), ("other", true), ("app/file", false), ("app/a/b", false)]
    {
        assert_eq!(found.passes_through(home.path.resolve(replaced, Keep).unwrap().path()), matters, "{replaced}");
    }
}

#[test]
fn containment_goes_by_whole_components() {
    for (case, base, path, rest) in [
        (LetterCase::Exact, "/a/foo", "/a/foo", Some("")),
        (LetterCase::Exact, "/a/foo", "/a/foo/b/c", Some("b/c")),
        (LetterCase::Exact, "/a/foo", "/a/foobar", None),
        (LetterCase::Exact, "/a/foo", "/a", None),
        (LetterCase::Exact, "/", "/a", Some("a")),
        (LetterCase::Exact, "/a/foo", "/a/Foo", None),
        (LetterCase::Fold, "/a/foo", "/A/Foo/B", Some("B")),
        (LetterCase::Fold, "/a/foo", "/A/Foobar", None),
        (LetterCase::Fold, "/é/.ssh", "/É/.ſsh/ü", Some("ü")),
        (LetterCase::Fold, "/é/x", "/É", None),
        (LetterCase::Fold, "/", "/É", Some("É")),
    ] {
        assert_eq!(case.relative(Path::new(base), Path::new(path)), rest.map(Path::new), "{base} {path}");
    }
    let home = Home::with("app/");
    assert!(home.at("app").is_below(&home.path) && !home.path.is_below(&home.path));
}

#[test]
fn a_scope_is_the_most_specific_folder_given() {
    let home = Home::with(LAYOUT);
    for (cd, tool, scope) in [
        (Some("out"), Some("a"), Some("other/sub")),
        (Some("~/other"), None, Some("other")),
        (Some("~"), None, Some("")),
        (Some(""), Some("a"), Some("app/a")),
        (None, None, Some("app")),
        (Some("~other"), None, None),
        (Some("file"), Some("a"), None),
    ] {
        let found = derive_scope(&home.path, &home.at("app"), cd.map(Path::new), tool.map(Path::new));
        assert_eq!(found.ok().map(|path| home.show(path)).as_deref(), scope, "{cd:?} {tool:?}");
    }
}
