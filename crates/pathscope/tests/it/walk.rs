use std::ops::ControlFlow;

use pathscope::{FileAccess, IgnoreFiles, ProtectedPaths, Walk, WalkChoice, WalkEntry, WalkError};

use crate::tree::Home;

fn names(walk: Walk<'_>) -> String {
    let mut names = Vec::new();
    walk.visit(|found| {
        names.push(found.relative.display().to_string());
        ControlFlow::Continue(())
    })
    .unwrap();
    names.sort();
    names.join(" ")
}

/// The protected paths that a walk reaches, then its ways out of the project.
fn reached(home: &Home, walk: Walk<'_>, access: FileAccess) -> String {
    let (mut set, project) = (ProtectedPaths::new(home.path.clone()), home.project("app"));
    set.block("*.pem".parse().unwrap(), "settings.yaml");
    let reach = set.snapshot(Some(&project)).scan(&walk, access).unwrap();
    let protected = reach.protected.iter().map(|hit| home.show(&hit.path));
    let escapes =
        reach.escapes.iter().map(|(link, target)| format!("{}->{}", home.show(link), home.show(target.path())));
    protected.chain(escapes).collect::<Vec<_>>().join(" ")
}

fn ripgrep(walk: Walk<'_>) -> Walk<'_> {
    walk.skip_hidden(true).ignore_files(Some(IgnoreFiles::Ripgrep))
}

#[test]
fn a_walk_sees_what_its_options_say() {
    let home = Home::with("app/a/b app/.h/c app/out->../other app/a/up->.. app/loop->loop other/d");
    let root = home.resolve("app");
    let all = Walk::new(&root);
    let not_a = |found: &WalkEntry<'_>| if found.name() == "a" { WalkChoice::Skip } else { WalkChoice::Keep };
    for (walk, expected) in [
        (all, ".h .h/c a a/b a/up loop out"),
        (all.skip_hidden(true), "a a/b a/up loop out"),
        (all.follow_links(true), ".h .h/c a a/b a/up loop out out/d"),
        (all.max_depth(1), ".h a loop out"),
        (all.max_depth(0), ""),
        (all.filter(&not_a), ".h .h/c loop out"),
    ] {
        assert_eq!(names(walk), expected);
    }
    assert_eq!(all.budget(7).visit(|_| ControlFlow::Continue(())), Ok(()));
    assert_eq!(all.budget(6).visit(|_| ControlFlow::Continue(())), Err(WalkError::Exhausted(6)));
    assert_eq!(all.budget(1).visit(|_| ControlFlow::Break(())), Ok(()));
}

#[test]
fn ignore_files_rank_as_in_ripgrep() {
    let home = Home::with(
        "app/.git/info/ app/a.log app/keep.log app/out/x app/.shown app/.hid app/x app/fd app/sub/b.log app/sub/c app/inner/.git/ app/inner/d.log",
    );
    home.write("app/.gitignore", "*.log\r\n/out/\r\n!.shown\r\n");
    home.write("app/sub/.gitignore", "!b.log\n!c\n");
    home.write("app/.ignore", "c\n");
    home.write("app/.rgignore", "!keep.log\n");
    home.write("app/.fdignore", "fd\n");
    home.write("app/.git/info/exclude", "x\n");
    let root = home.resolve("app");
    let walk = ripgrep(Walk::new(&root));
    assert_eq!(names(walk), ".shown fd inner inner/d.log keep.log sub sub/b.log");
    assert_eq!(names(walk.ignore_files(Some(IgnoreFiles::Fd))), ".shown inner inner/d.log sub sub/b.log");
    assert_eq!(names(ripgrep(Walk::new(&home.resolve("app/sub")))), "b.log");

    home.add("plain/a.log");
    home.write("plain/.gitignore", "*.log\n");
    assert_eq!(names(ripgrep(Walk::new(&home.resolve("plain")))), "a.log");
}

#[test]
fn the_global_ignore_file_counts_as_far_as_every_ripgrep_obeys_it() {
    let home = Home::with("app/.git/ app/.shown app/a.log app/b.log app/sub/c app/sub/d plain/a.log .config/git/");
    home.write("app/.gitignore", "!b.log\n");
    home.write(".config/git/ignore", "*.log\nsub/c\n**/d\n!.shown\n");
    home.write("own", "c\n!/app/.shown\n");
    let seen = |root| names(ripgrep(Walk::new(&home.resolve(root))).home(Some(&home.path)));
    assert_eq!(seen("app"), ".shown b.log sub sub/c");
    assert_eq!(seen("plain"), "a.log");
    for (setting, expected) in [
        ("excludesFile = ~/own", ".shown a.log b.log sub sub/d"),
        ("excludesFile = \"~/own\"", ".shown a.log b.log sub sub/c sub/d"),
        ("excludesFile = ~/none\nexcludesFile = ~/own", "a.log b.log sub sub/c sub/d"),
    ] {
        home.write(".gitconfig", format!("[core]\n\t{setting}\n"));
        assert_eq!(seen("app"), expected, "{setting}");
    }
}

#[test]
fn worktrees_share_one_exclude_file() {
    let home = Home::with("app/a");
    home.git("init app; -C app add .; -C app commit -m start; -C app worktree add ../tree");
    home.add("tree/.shown tree/b");
    home.write("app/.git/info/exclude", "/b\n!.shown\n");
    let seen = || names(ripgrep(Walk::new(&home.resolve("tree"))));
    assert_eq!(seen(), ".shown a");
    home.write("tree/.git", "gitdir: ../app/.git/worktrees/tree\n");
    assert_eq!(seen(), ".shown a b");
}

#[test]
fn exceptions_count_where_ignoring_does_not() {
    let home = Home::with("app/.shown app/.hid app/a.log app/sub/b.log app/sub/c.log");
    home.write("app/.ignore", "*.log\n!.shown\n");
    home.write(".gitignore", "!a.log\n");
    home.write("app/sub/.gitignore", " !b.log \n");
    let root = home.resolve("app");
    assert_eq!(names(ripgrep(Walk::new(&root)).take_ignored(true)), ".shown a.log sub sub/b.log sub/c.log");

    let only_sub =
        |found: &WalkEntry<'_>| if found.name() == "sub" { WalkChoice::Keep } else { WalkChoice::SkipUnlessLetIn };
    assert_eq!(names(Walk::new(&root).ignore_files(Some(IgnoreFiles::Ugrep)).filter(&only_sub)), "sub sub/b.log");
}

#[test]
fn a_scan_reports_what_would_be_reached() {
    let home =
        Home::with(".ssh/id other/x app/.env.test app/kept.pem app/keys->../.ssh app/out->../other app/note->.env");
    home.git("init app; -C app add .; -C app commit -m start");
    home.add("app/.env app/.env.example app/build/deep/a.pem app/src/prod.env");
    home.write("app/.gitignore", "build\n.env\n");
    let root = home.resolve("app");
    let grep = Walk::new(&root);
    let only_env = |found: &WalkEntry<'_>| if found.name() == ".env" { WalkChoice::Force } else { WalkChoice::Skip };
    for (walk, expected) in [
        (grep, "app/.env app/build/deep/a.pem app/kept.pem app/src/prod.env"),
        (ripgrep(grep), "app/kept.pem app/src/prod.env"),
        (ripgrep(grep).skip_hidden(false), "app/kept.pem app/src/prod.env"),
        (ripgrep(grep).filter(&only_env), "app/.env"),
        (grep.max_depth(1).follow_links(true), "app/.env app/kept.pem app/keys app/note app/keys->.ssh app/out->other"),
    ] {
        assert_eq!(reached(&home, walk, FileAccess::Read), expected);
    }
    assert_eq!(reached(&home, Walk::new(&home.resolve(".")), FileAccess::List), ".ssh");
    assert_eq!(reached(&home, grep.max_depth(1), FileAccess::Delete), "app/.git app/kept.pem");
}

#[test]
fn a_committed_link_does_not_make_its_target_public() {
    let home = Home::with("app/.env->config/values app/.env.test");
    home.git("init app; -C app add .; -C app commit -m start");
    home.add("app/config/values");
    assert_eq!(reached(&home, Walk::new(&home.resolve("app")), FileAccess::Read), "app/config/values");
}

#[test]
fn a_large_ignored_folder_does_not_use_up_the_budget() {
    let files: Vec<_> = (0..1000).map(|n| format!("app/target/{}/{n}", n / 50)).collect();
    let home = Home::with(&format!("app/.git/ app/a.pem {}", files.join(" ")));
    home.write("app/.gitignore", "/target\n");
    assert_eq!(reached(&home, ripgrep(Walk::new(&home.resolve("app"))).budget(500), FileAccess::Read), "app/a.pem");
}
