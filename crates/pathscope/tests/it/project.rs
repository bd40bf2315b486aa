use std::fs;
use std::path::PathBuf;

use pathscope::{ChangeKind, FileCache, Project, RepositoryOwner, ResolvedPath};

use crate::tree::Home;

/// A repository with two worktrees, a submodule, and impostors of each.
fn repositories() -> Home {
    let home = Home::with("app/src/main.rs lib/lib.rs app/forged/ app/forged-sub/ forged/ app/hollow/.git/ plain/");
    home.git(
        "init lib; -C lib add .; -C lib commit -m one; init app; -C app add src; \
         -C app submodule add ../lib sub; -C app commit -m one; -C app worktree add ../tree; \
         -C app worktree add inner; -C app worktree add ../stale; init app/nested; init --bare app/bare",
    );
    for folder in ["forged", "app/forged", "stale"] {
        home.write(&format!("{folder}/.git"), home.expand("gitdir: ~/app/.git/worktrees/tree\n"));
    }
    home.write("app/forged-sub/.git", "gitdir: ../.git/modules/sub\n");
    home
}

#[test]
fn the_root_is_the_nearest_marked_folder_below_home() {
    let home = Home::with(".git/HEAD a/.git/HEAD a/b/c/ a/d/.hallpass/ a/d/e/ h/.hg/ h/i/ plain/x/");
    for (start, root) in [("a", "a"), ("a/b/c", "a"), ("a/d/e", "a/d"), ("h/i", "h"), ("plain/x", "plain/x")] {
        assert_eq!(home.show(home.project(start).root()), root);
    }
    for start in [home.path.clone(), home.at(".."), ResolvedPath::root()] {
        assert_eq!(Project::discover(&start, &home.path), None);
    }
    assert_eq!(home.project("plain").repository_at(&home.at("plain")), RepositoryOwner::Other);
}

#[test]
fn worktrees_share_a_project_if_both_sides_agree() {
    let home = repositories();
    for start in ["app/src", "tree", "app/inner"] {
        let project = home.project(start);
        assert_eq!(home.show(project.main_root()), "app");
        for (path, root, repository) in [
            ("app/src", Some("app"), RepositoryOwner::Own),
            ("app/.git/refs", Some("app"), RepositoryOwner::Own),
            ("app/hollow", Some("app"), RepositoryOwner::Own),
            ("app/sub", Some("app"), RepositoryOwner::Own),
            ("app/inner/src", Some("app/inner"), RepositoryOwner::Own),
            ("tree/src", Some("tree"), RepositoryOwner::Own),
            ("app/nested", Some("app"), RepositoryOwner::Other),
            ("app/bare/refs", Some("app"), RepositoryOwner::Other),
            ("app/forged", Some("app"), RepositoryOwner::Other),
            ("app/forged-sub", Some("app"), RepositoryOwner::Other),
            ("forged", None, RepositoryOwner::Other),
            ("stale", None, RepositoryOwner::Other),
            ("lib", None, RepositoryOwner::Other),
            ("plain", None, RepositoryOwner::None),
        ] {
            let at = home.at(path);
            assert_eq!(project.root_of(&at).map(|root| home.show(root)).as_deref(), root, "{start}: {path}");
            assert_eq!(project.contains(&at), root.is_some(), "{start}: {path}");
            assert_eq!(project.repository_at(&at), repository, "{start}: {path}");
        }
    }
    for (start, repository) in [("forged", RepositoryOwner::Other), ("app/sub", RepositoryOwner::Own)] {
        let project = home.project(start);
        assert_eq!(home.show(project.main_root()), start);
        assert!(!project.contains(&home.at("app/src")));
        assert_eq!(project.repository_at(project.root()), repository);
    }
}

#[test]
fn a_root_inside_a_repository_covers_that_part_of_each_worktree() {
    let home = repositories();
    let project = Project::at(home.at("tree/src"), &home.path).unwrap();
    assert_eq!(home.show(project.main_root()), "app/src");
    assert!(project.contains(&home.at("app/src/main.rs")) && !project.contains(&home.at("app/sub")));
    assert_eq!(project.repository_at(project.root()), RepositoryOwner::Own);
}

#[test]
fn a_repository_that_came_as_files_cannot_pose_as_a_worktree_or_submodule() {
    let home = repositories();
    home.add("app/posing/ app/linked/.git->../.git/modules/sub/logs");
    home.write("app/posing/.git", "gitdir: ../.git/modules/../../bare\n");
    home.write("app/bare/config", "[core]\n\tworktree = ../posing\n");
    for folder in ["app/posing", "app/linked"] {
        assert_eq!(home.project("app").repository_at(&home.at(folder)), RepositoryOwner::Other, "{folder}");
    }
}

#[test]
fn a_folder_cannot_claim_another_projects_files_or_rules() {
    let home = repositories();
    home.add("linked/.git->../app/.git claim/store/worktrees/w/");
    home.write("claim/.git", "gitdir: store/worktrees/w\n");
    home.write("claim/store/worktrees/w/gitdir", "../../../.git\n");
    home.write("claim/store/config", "[core]\n\tworktree = ../../app\n");
    for start in ["linked", "claim"] {
        let project = home.project(start);
        assert!(home.at(start).contains(project.main_root()), "{start}");
        assert_eq!(project.roots(), [home.at(start)]);
    }
}

#[test]
fn separate_storage_and_sparse_submodules_are_the_projects_own() {
    let home = repositories();
    home.git(
        "-C app/sub sparse-checkout set none; init --separate-git-dir=store apart; \
         init --separate-git-dir=app/store app/apart",
    );
    home.add("copy/ apart/copy/");
    home.write("copy/.git", "gitdir: ../app/.git\n");
    home.write("apart/copy/.git", "gitdir: ../../store\n");
    for (start, folder, expected) in [
        ("app", "app", RepositoryOwner::Own),
        ("app", "app/sub", RepositoryOwner::Own),
        ("apart", "apart", RepositoryOwner::Own),
        ("apart", "apart/copy", RepositoryOwner::Other),
        ("app", "app/apart", RepositoryOwner::Other),
        ("copy", "copy", RepositoryOwner::Other),
    ] {
        let owner = home.project(start).repository_with_submodules_at(&home.at(folder), &FileCache::default());
        assert_eq!(owner, expected, "{start}: {folder}");
    }
    assert_eq!(home.project("apart").roots(), [home.at("apart")]);
}

#[test]
fn every_index_format_is_read() {
    let long = format!("{}/x", "d".repeat(200));
    let tracked = [".env", "a/b", "a/bc", "a/bcd/e", &long, "z"];
    for (hash, version) in [("sha1", 2), ("sha1", 3), ("sha1", 4), ("sha256", 2), ("sha256", 4)] {
        let home = Home::with(&tracked.map(|name| format!("app/{name}")).join(" "));
        home.git(&format!("init --object-format={hash} app; -C app add ."));
        home.add("app/a/later app/new");
        if version > 2 {
            home.git(&format!("-C app add -N a/later; -C app update-index --index-version {version}"));
        }
        let project = home.project("app");
        let is_tracked = |name: &str| {
            let file = home.at(&format!("app/{name}"));
            project.index_at(&file).is_some_and(|index| index.contains(&file))
        };
        assert!(tracked.into_iter().all(is_tracked), "{hash} {version}");
        assert!(!["a", "a/later", "new", "zz", "../z"].into_iter().any(is_tracked), "{hash} {version}");

        let index = fs::read(home.at("app/.git/index")).unwrap();
        assert_eq!(index[7], version);
        for len in (0..index.len() / 2).step_by(7) {
            home.write("app/.git/index", &index[..len]);
            assert!(!is_tracked("z"));
        }
    }
}

#[test]
fn a_repository_that_was_added_as_files_is_another_submodule() {
    let nest = |folder: &str| {
        format!("init {folder}/vendor; -C {folder}/vendor commit --allow-empty -m one; -C {folder} add vendor")
    };
    for (commands, expected) in [
        ("-C app status".to_owned(), false),
        ("-C app update-index --split-index".to_owned(), false),
        (nest("app"), true),
        (nest("app/sub"), true),
        (nest("app") + "; -C app update-index --index-version 4 --split-index", true),
    ] {
        let home = repositories();
        home.git(&commands);
        let repository = home.project("app").repository_with_submodules_at(&home.at("app/src"), &FileCache::default());
        assert_eq!(repository == RepositoryOwner::Other, expected, "{commands}");
    }
}

#[test]
fn the_index_gives_all_its_names_or_none() {
    let home = Home::with("app/gone app/later");
    home.git("init app; -C app add gone; -C app add -N later");
    fs::remove_file(home.at("app/gone")).unwrap();
    let names = || {
        let index = home.project("app").index_at(&home.at("app")).unwrap();
        index.names().map(|names| names.map(|name| home.show(name)).collect::<Vec<_>>())
    };
    assert_eq!(names().unwrap(), ["gone", "later"]);
    home.git("-C app update-index --split-index");
    assert_eq!(names(), None);
}

#[test]
fn changes_are_told_from_the_files_the_index_and_the_last_commit() {
    for (hash, packing) in [("sha1", "status"), ("sha256", "gc")] {
        let home = Home::with("app/same app/a/edited app/a/staged app/touched app/gone app/link->same");
        home.git(&format!("init --object-format={hash} app; -C app add .; -C app commit -m start; -C app {packing}"));
        for (name, text) in [("a/edited", "x"), ("a/staged", "x"), ("touched", ""), ("new", "")] {
            home.write(&format!("app/{name}"), text);
        }
        fs::remove_file(home.at("app/gone")).unwrap();
        home.git("-C app add a/staged new");

        let tree = home.project("app").work_tree_at(&home.at("app")).unwrap();
        let show = |files: Vec<PathBuf>| files.iter().map(|file| home.show(file)).collect::<Vec<_>>().join(" ");
        let changed = |kind| show(tree.changed(kind, [tree.top().as_path()], |_| true).unwrap());
        assert_eq!(changed(ChangeKind::Unstaged), "app/a/edited");
        assert_eq!(changed(ChangeKind::Uncommitted), "app/a/edited app/a/staged app/new");
        assert_eq!(show(tree.newly_staged(|_| true)), "app/new");
        assert!(tree.is_committed(&home.at("app/same")) && !tree.is_committed(&home.at("app/new")));
    }
}
