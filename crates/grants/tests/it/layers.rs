//! The layers together: trust, limits on a project, and broken files.

use grants::RuleAction::{Allow, Deny};
use grants::{AuditLevel, Locations, RuleQuery, Settings, Timestamp};
use pathscope::{FileAccess, FinalLink, PathCategory};

use crate::world::{GLOBAL, PROJECT, World, assert_says, command, effect_at};

const GENEROUS: &str = "
allow: ['bash :*']
permissions: [{kind: direct, subject: make, path_scope: '*', grant_kind: global}]
declared_commands: [cargo build]
writable_folders: [.]
open_read: true
deny: ['npm :*']
blocked_paths: [secrets/**]
";

fn guard(world: &World, settings: &Settings, access: FileAccess, path: &str) -> Option<PathCategory> {
    let project = pathscope::Project::discover(&world.root, &world.home);
    let path = world.home.resolve(path, FinalLink::Follow).unwrap();
    settings.protected_paths().snapshot(project.as_ref()).check(&path, access).map(|hit| hit.entry.category())
}

/// Whether each allowance of [`GENEROUS`] holds. Its restrictions must.
fn loosened(world: &World, settings: &Settings) -> [bool; 5] {
    assert_eq!(world.effect(settings, "npm ci"), Some(Deny));
    assert_eq!(guard(world, settings, FileAccess::Read, "app/secrets/a"), Some(PathCategory::Blocked));
    let build = command("cargo build --release");
    [
        world.effect(settings, "bash x") == Some(Allow),
        world.effect(settings, "make") == Some(Allow),
        settings
            .allowances()
            .declared_commands
            .allowance(RuleQuery::Command(&build), world.root.as_path(), Timestamp::now())
            .is_some(),
        !settings.allowances().writable_folders.is_empty(),
        settings.allowances().open_read,
    ]
}

#[test]
fn a_project_allows_nothing_before_trust_or_after_its_file_changes() {
    let world = World::new();
    world.write(PROJECT, GENEROUS);
    assert_eq!(loosened(&world, &world.load()), [false; 5]);
    assert_eq!(loosened(&world, &world.load_trusted()), [true; 5]);
    assert_eq!(loosened(&world, &world.load()), [true; 5]);
    world.write(PROJECT, format!("{GENEROUS}# changed"));
    assert_eq!(loosened(&world, &world.load()), [false; 5]);
    assert_eq!(loosened(&world, &world.load_trusted()), [true; 5]);
    world.write(PROJECT, GENEROUS);
    assert_eq!(loosened(&world, &world.load()), [false; 5], "older content is no longer trusted");
    assert!(world.load_trusted().distrust().unwrap());
    assert_eq!(loosened(&world, &world.load()), [false; 5]);
}

#[test]
fn trust_goes_to_the_content_that_was_reviewed_and_to_that_project_alone() {
    let world = World::new();
    world.write(PROJECT, "allow: [ls]");
    world.write("other/.hallpass/settings.yaml", "allow: [ls]");
    let mut settings = world.load();
    world.write(PROJECT, GENEROUS);
    settings.trust(&settings.untrusted()[0].clone()).unwrap();
    assert_eq!(loosened(&world, &world.load()), [false; 5]);
    assert!(world.load_in("other").rules().is_empty());
}

#[test]
fn a_trusted_project_reaches_nothing_outside_itself() {
    let world = World::new();
    world.write("outside/a", "");
    world.link("app/out", "outside");
    world.write(
        PROJECT,
        "allow: [{subject: make, path_scope: '*'}, {subject: write, path_scope: ~/outside}, {subject: write, path_scope: out}]
writable_folders: [~/outside, out]
unprotected_paths: [credentials]
audit: off",
    );
    let settings = world.load_trusted();
    assert_eq!(world.effect(&settings, "make"), Some(Allow));
    for request in [RuleQuery::Command(&command("make")), RuleQuery::Tool(&"edit".parse().unwrap())] {
        assert_eq!(effect_at(&settings, request, &world.path("outside")), None);
    }
    assert_eq!(
        (&settings.allowances().writable_folders[..], settings.global_options().audit),
        (&[][..], AuditLevel::Summary)
    );
    assert_eq!(guard(&world, &settings, FileAccess::Read, ".ssh/id"), Some(PathCategory::Credentials));
    let notices = [
        "`unprotected_paths` is ignored",
        "`audit` is ignored",
        "allow[0] holds only inside the project",
        "allow[1] is ignored",
        "allow[2] matches nothing",
        "writable_folders[0] is ignored",
        "writable_folders[1] is ignored",
    ];
    assert_says(settings.notices(), &notices);
}

#[test]
fn any_broken_file_stops_every_allowance_and_no_restriction() {
    let places: [fn(&World) -> std::path::PathBuf; 3] =
        [|world| world.path(PROJECT), World::saved, |world| world.locations.saved_globally()];
    for place in places {
        let world = World::new();
        world.write(GLOBAL, GENEROUS);
        assert_eq!(loosened(&world, &world.load()), [true; 5]);
        world.write(place(&world), "{\n\"alow\": []}");
        let mut settings = world.load();
        settings.remember(world.allow("make"));
        assert_eq!(loosened(&world, &settings), [false; 5]);
        assert_says(settings.problems(), &[&format!("{}:2: unknown field `alow`", place(&world).display())]);
    }
}

#[test]
fn global_settings_lift_defaults_and_a_project_may_close_reads() {
    let world = World::new();
    world.write(GLOBAL, "{unprotected_paths: [~/.kube, floor], audit: full, open_read: true}");
    world.write(PROJECT, "open_read: false");
    let settings = world.load();
    assert_eq!(guard(&world, &settings, FileAccess::Read, ".kube/config"), None);
    assert_eq!(guard(&world, &settings, FileAccess::Write, GLOBAL), Some(PathCategory::Floor));
    assert_eq!(
        (settings.global_options().audit, settings.allowances().open_read, world.load_in(".").allowances().open_read),
        (AuditLevel::Full, false, true)
    );
}

#[test]
fn the_floor_covers_every_place_that_settings_are_read_from() {
    let mut world = World::new();
    world.locations = Locations::with_xdg(world.home.clone(), "etc", "var");
    world.write("dotfiles/mine.yaml", "");
    world.link("etc/hallpass/settings.yaml", "dotfiles/mine.yaml");
    world.write("app/config/settings.yaml", "");
    world.link("app/.hallpass", "app/config");
    let settings = world.load();
    for path in ["etc/hallpass/a", "var/hallpass/a", GLOBAL, "dotfiles/mine.yaml", "app/config/settings.yaml"] {
        assert_eq!(guard(&world, &settings, FileAccess::Write, path), Some(PathCategory::Floor), "{path}");
    }
}

#[test]
fn unfit_declarations_are_skipped_with_a_notice() {
    let world = World::new();
    world.link("app/build", "..");
    world.write(
        GLOBAL,
        "declared_commands: ['', \"a '\", 'make :*', /bin/rm, A=1 make, a > b, rm tmp]
writable_folders: [/, ~/missing, ~/.config/hallpass, '~', ~/app, ~/app/, build]",
    );
    let settings = world.load();
    let declared: Vec<_> =
        settings.allowances().declared_commands.iter().map(|rule| rule.subject.to_string()).collect();
    assert_eq!(declared, ["rm tmp :*"]);
    assert_eq!(settings.allowances().writable_folders, [world.home.clone(), world.root.clone()]);
    let notices = [
        "no command",
        "not a valid shell",
        "implied",
        "can destroy",
        "environment",
        "not one command",
        "the root",
        "not an existing folder",
        "Hallpass's own",
        "whole home",
        "follows no link",
    ];
    assert_says(settings.notices(), &notices);
}

#[test]
fn worktrees_share_rules_and_trust() {
    let world = World::new();
    for arguments in ["init -q", "commit -q --allow-empty -m start", "worktree add -q ../branch"] {
        let mut git = std::process::Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&world.root);
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
        assert!(git.status().unwrap().success());
    }
    world.write(PROJECT, "{allow: [ls], deny: [rm]}");
    world.load_trusted().try_save(&world.allow("make")).unwrap();
    world.write("branch/.hallpass/settings.yaml", "{allow: [bash], deny: [npm]}");
    let settings = world.load_in("branch");
    let effects = ["ls", "make", "rm", "npm", "bash"].map(|words| world.effect(&settings, words));
    assert_eq!(effects, [Some(Allow), Some(Allow), Some(Deny), Some(Deny), None]);
}
