//! Which files a list leaves readable.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use super::{Site, text};
use crate::{Confinement, Error};

#[test]
fn an_excluded_path_is_unreadable_by_any_name_and_its_siblings_stay() {
    let site = Site::new();
    for name in ["a", ".env", "x/b", "x/y/key", "x/y/c", "x/z/d", "keys/one", "keys/listed", "target", "../outside"] {
        site.write(&format!("project/{name}"), "");
    }
    let path = |name: &str| site.path("project").join(name);
    for (target, link) in [(".env", "to-env"), ("../outside", "to-outside"), ("a", "to-a"), ("target", "excluded-link")]
    {
        symlink(target, path(link)).unwrap();
    }
    fs::hard_link(path("x/y/key"), path("twin")).unwrap();
    let excluded = [".env", "x/y/key", "keys", "excluded-link"].map(path);
    let confinement = site.confinement().read([path("keys/listed"), path("x"), path("missing")]).exclude(excluded);

    let script = "for f in a .env x/b x/y/key x/y/c x/z/d keys/one keys/listed target ../outside to-* twin; do
        cat $f && echo $f; done; ls x/y";
    let output = site.shell(&confinement, script);
    assert_eq!(text(&output.stdout), "a\nx/b\nx/y/c\nx/z/d\nto-a\nc\nkey\n");
}

#[test]
fn a_path_stays_excluded_when_it_is_made_later() {
    let site = Site::new();
    site.write("project/a/old", "old");
    symlink("b/target", site.path("project/link")).unwrap();
    site.write("project/b/old", "old");
    let confinement = site.confinement().exclude([site.path("project/a/.env"), site.path("project/link")]);
    let script = "read go; cat a/.env b/target a/old b/old";
    let mut confined =
        confinement.spawn("sh", |command| site.prepare(command).args(["-c", script]).stdin(Stdio::piped())).unwrap();
    site.write("project/a/.env", "secret");
    site.write("project/b/target", "secret");
    confined.child().stdin.take().unwrap().write_all(b"\n").unwrap();
    assert_eq!(text(&confined.wait_with_output().unwrap().stdout), "oldold");
}

#[test]
fn listing_everything_opens_no_process() {
    let site = Site::new();
    site.write("outside", "seen");
    let confinement = Confinement::new().read(["/", "/proc", "/proc/self"]);
    let output = site.shell(&confinement, "cat /proc/$PPID/environ /proc/$PPID/cmdline ../outside");
    assert_eq!(text(&output.stdout), "seen");
}

#[test]
fn a_relative_path_or_a_loop_of_links_is_an_error() {
    let site = Site::new();
    symlink("loop", site.path("loop")).unwrap();
    for path in [".env".into(), site.path("loop")] {
        let error = site.confinement().exclude([path]).spawn("true", |command| command).unwrap_err();
        assert!(matches!(error, Error::Path { .. }), "{error}");
    }
}
