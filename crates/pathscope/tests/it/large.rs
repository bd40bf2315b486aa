//! Trees and indexes that are large enough for the sieve, the threads and the reading in pieces to start.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use pathscope::{
    ChangeKind, FileAccess, FileCache, IgnoredFiles, LetterCase, ProtectedPaths, RepositoryOwner, Walk, WalkError,
};

use crate::tree::Home;

const FOLDERS: usize = 600;
const FILES: usize = 20;
const NAMES: usize = FOLDERS * (1 + FILES);

/// A home with [`NAMES`] harmless names in `app`.
fn large() -> Home {
    let files: Vec<_> = (0..FOLDERS * FILES).map(|n| format!("app/m{}/f{}.rs", n / FILES, n % FILES)).collect();
    Home::with(&files.join(" "))
}

fn paths(walk: Walk<'_>) -> Result<Vec<PathBuf>, WalkError> {
    let mut paths = Vec::new();
    let walked = walk.visit(|found| {
        paths.push(found.path.to_owned());
        ControlFlow::Continue(())
    });
    walked.map(|()| paths)
}

#[test]
fn a_large_walk_sees_each_name_once_and_always_in_one_order() {
    let home = large();
    let root = home.resolve("app");
    let mut first = paths(Walk::new(&root)).unwrap();
    for _ in 0..5 {
        assert_eq!(paths(Walk::new(&root).budget(NAMES)).unwrap(), first);
        assert_eq!(paths(Walk::new(&root).budget(NAMES - 1)), Err(WalkError::Exhausted(NAMES - 1)));
    }
    first.sort();
    first.dedup();
    assert_eq!(first.len(), NAMES);
}

#[test]
fn a_cache_spares_the_disk_and_keeps_no_part_of_a_folder() {
    let home = large();
    let (root, cache) = (home.resolve("app"), FileCache::default());
    let walk = Walk::new(&root).cache(&cache);
    for budget in [7, FOLDERS + 7, NAMES - 2 * FOLDERS] {
        assert_eq!(paths(walk.budget(budget)), Err(WalkError::Exhausted(budget)));
    }
    assert_eq!(paths(walk).unwrap().len(), NAMES);
    fs::remove_dir_all(home.at("app/m7")).unwrap();
    assert_eq!(paths(walk.budget(NAMES / 8)).unwrap().len(), NAMES);
    assert_eq!(paths(Walk::new(&root)).unwrap().len(), NAMES - 1 - FILES);
}

/// Each pattern, and a name from `app` that it matches.
const BLOCKED: [(&str, &str); 22] = [
    ("*.pem", "a/b.pem"),
    ("vault", "a/vault/deep/x"),
    ("secrets/**", "secrets/x"),
    ("keys/*", "keys/x"),
    ("deep/**/*", "deep/a/b"),
    ("two/*/?", "two/a/b"),
    ("config/*.json", "config/a.json"),
    ("**/private/*", "a/private/x"),
    ("src/**/gen", "src/a/gen/x"),
    ("*.{crt,cer}", "a/b.cer"),
    ("{one,six}-*.{x,y}", "a/six-1.y"),
    ("odd/{a,b/c}", "odd/b/c"),
    ("odd/x[!q]z", "odd/xaz"),
    ("odd/\\*", "odd/*"),
    ("log[0-9]", "a/log7"),
    ("*_hid*", "a/b_hidden/x"),
    ("tok?n", "a/token"),
    ("Résumé*", "a/Résumé.txt"),
    ("a/naïve", "a/naïve"),
    ("~/app/mine", "mine/x"),
    ("linked", "target-of-link/x"),
    ("inner/*", "other-target/x"),
];

/// Names that the defaults protect, and near misses.
const BUILT_IN: &str = ".env Prod.ENV id_rsa .aws/a .git/config .claude/settings.json .vscode/a/b .husky/a x.tfstate \
    .env.example ſecret.p12 .claude/skills/a/SKILL.md gradle/wrapper/a config/a tools/a.rs B.PEM RÉSUMÉ";

#[test]
fn the_sieve_passes_all_that_a_full_check_protects() {
    let home = large();
    home.add("app/linked->target-of-link app/inner->other-target .ssh->app/dot-ssh app/dot-ssh/x app/bin/a/x");
    let names = || BLOCKED.iter().map(|(_, name)| *name).chain(BUILT_IN.split_whitespace());
    for name in names() {
        home.add(&format!("app/{name} app/m1/{name}"));
    }
    home.write("app/m1/.aws/a", "password = x");
    let (root, project, search_path) = (home.resolve("app"), home.project("app"), [home.expand("~/app/bin").into()]);
    let mut all = paths(Walk::new(&root)).unwrap();
    // The sieve starts only after many paths.
    all.sort_by_key(|path| path.extension().is_none_or(|it| it != "rs"));

    for case in [LetterCase::Exact, LetterCase::Fold] {
        let mut set = ProtectedPaths::new(home.path.clone());
        set.set_case(case);
        for (pattern, _) in BLOCKED {
            set.block(pattern.parse().unwrap(), "settings.yaml");
        }
        // A new snapshot tries each pattern in turn, and one that has seen many names uses the index.
        let fresh = || set.snapshot(Some(&project)).with_search_path(&search_path);
        for (pattern, name) in BLOCKED {
            let hit = fresh().check_file_name(&root.path().as_path().join(name), FileAccess::Read);
            assert_eq!(hit.as_ref().map(|hit| hit.entry.pattern()), Some(pattern));
        }
        for access in [FileAccess::Read, FileAccess::Write] {
            let seasoned = fresh();
            let mut sieve = seasoned.sieve(&root, access);
            let passed: Vec<_> = all.iter().filter(|path| sieve.passes(path)).collect();
            assert!(passed.len() < all.len() / 3, "{}", passed.len());
            for (number, path) in all.iter().enumerate() {
                let hit = seasoned.check_file_name(path, access);
                assert!(hit.is_none() || passed.contains(&path), "{case:?} {access:?} {path:?}");
                assert!(number < FOLDERS * FILES || hit == fresh().check_file_name(path, access), "{path:?}");
            }
        }
    }
}

#[test]
fn a_large_scan_finds_every_protected_name() {
    let home = large();
    for folder in 0..FOLDERS {
        home.add(&format!("app/m{folder}/.env app/m{folder}/keys/a app/m{folder}/out->../../open/sub"));
    }
    home.add("open/sub/deep/a");
    let mut set = ProtectedPaths::new(home.path.clone());
    for pattern in ["**/keys/*", "~/open/*/deep/*"] {
        set.block(pattern.parse().unwrap(), "settings.yaml");
    }
    let (root, project) = (home.resolve("app"), home.project("app"));
    for (follows_links, in_each_folder) in [(false, 2), (true, 3)] {
        let report = set.snapshot(Some(&project)).scan(&Walk::new(&root).follow_links(follows_links), FileAccess::Read);
        assert_eq!(report.unwrap().protected.len(), in_each_folder * FOLDERS);
    }
}

#[test]
fn a_pattern_of_wildcards_alone_blocks_all_of_a_large_tree() {
    let home = large();
    let (root, project) = (home.resolve("app"), home.project("app"));
    for pattern in ["*/*", "~/*/*/?*", &format!("*/{}", "*?".repeat(4) + &"*".repeat(2000))] {
        let mut set = ProtectedPaths::new(home.path.clone());
        set.block(pattern.parse().unwrap(), "settings.yaml");
        let report = set.snapshot(Some(&project)).scan(&Walk::new(&root), FileAccess::Read);
        assert_eq!(report.unwrap().protected.len(), FOLDERS * FILES);
    }
}

#[test]
fn a_large_index_is_read_to_its_end() {
    for version in [2, 4] {
        let home = large();
        home.add("app/m1-x/a app/m10/sub/a");
        home.git(&format!("init app; -C app add .; -C app update-index --index-version {version}; -C app commit -m a"));
        assert!(fs::metadata(home.at("app/.git/index")).unwrap().len() > 150_000);
        for name in ["m1/f1.rs", "m1-x/a", "m10/sub/a", "m99/f9.rs", "m42/new", "m43/loose"] {
            home.write(&format!("app/{name}"), "x");
        }
        home.git("-C app add m10 m42");

        let project = home.project("app");
        let tree = project.work_tree_at(project.root()).unwrap();
        let show = |files: Vec<PathBuf>| files.iter().map(|file| home.show(file)).collect::<Vec<_>>().join(" ");
        let changed = |kind, root: &str| show(tree.changed(kind, [home.at(root).as_path()], |_| true).unwrap());
        assert_eq!(changed(ChangeKind::Unstaged, "app/m1"), "app/m1/f1.rs");
        assert_eq!(changed(ChangeKind::Unstaged, "app/m99/f9.rs"), "app/m99/f9.rs");
        assert_eq!(changed(ChangeKind::Unstaged, "."), "app/m1-x/a app/m1/f1.rs app/m99/f9.rs");
        let uncommitted = "app/m1-x/a app/m1/f1.rs app/m10/sub/a app/m42/new app/m99/f9.rs";
        assert_eq!(changed(ChangeKind::Uncommitted, "app"), uncommitted);
        assert_eq!(show(tree.newly_staged(|_| true)), "app/m42/new");
        let untracked = tree.untracked(&home.resolve("app"), IgnoredFiles::Skip, &FileCache::default(), |found| {
            Some(Path::to_owned(found.path()))
        });
        assert_eq!(show(untracked.unwrap()), "app/m43/loose");

        let owner = || project.repository_with_submodules_at(project.root(), &FileCache::default());
        assert_eq!(owner(), RepositoryOwner::Own);
        home.git("init app/z; -C app/z commit --allow-empty -m one; -C app add z");
        assert_eq!(owner(), RepositoryOwner::Other);
    }
}
