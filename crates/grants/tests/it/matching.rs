//! Which rules match a request.

use grants::RuleAction::{Allow, Ask, Deny};
use grants::{Document, RuleQuery, Settings, Timestamp, on_disk, parse_expiry};
use pathscope::Project;
use subjects::{Environment, Tool, WebHost};

use crate::world::{World, assert_says, chain, command, effect_at};

fn settings(world: &World, yaml: &str) -> Settings {
    let project = Project::discover(&world.root, &world.home);
    Settings::in_memory(world.home.clone(), project.as_ref(), Document::from_yaml(yaml).unwrap())
}

#[test]
fn commands_match_narrowly_to_allow_and_broadly_to_restrict() {
    let cases = [
        ("allow: ['cargo test :*']", "cargo test", Some(Allow)),
        ("allow: ['cargo test :*']", "cargo test --doc $", Some(Allow)),
        ("allow: ['cargo test :*']", "cargo testing", None),
        ("allow: ['cargo test :*']", "A=1 cargo test", None),
        ("allow: ['A=1 cargo test']", "A=1 cargo test", Some(Allow)),
        ("allow: ['cargo test']", "cargo test x", None),
        ("allow: ['wc -l src/*.rs']", "wc -l src/a.rs src/b.rs", Some(Allow)),
        ("allow: ['a b c d e f g h i j k l m n']", "a b c d e f g h i j k l m n", Some(Allow)),
        ("allow: ['a b c d e f g h i j k l m n']", "a b c d e f g h i j k l m x", None),
        ("allow: [{subject: make, path_scope: docs}]", "make", None),
        ("allow: [{subject: make, expires: 2001-01-01}]", "make", None),
        ("deny: ['rm -rf :*']", "/bin/rm -fr x", Some(Deny)),
        ("deny: ['rm -rf :*']", "rm x", None),
        ("deny: ['rm -rf :*']", "$ x", Some(Ask)),
        ("deny: ['git push origin :*']", "git -C x push origin", Some(Deny)),
        ("deny: ['git push origin :*']", "git push $", Some(Ask)),
        ("deny: ['git push origin :*']", "git pus", Some(Ask)),
        ("deny: ['git push origin main']", "git push origin HEAD:main", Some(Ask)),
        ("deny: ['rm data']", "rm ./data/", Some(Deny)),
        ("deny: ['rm ~/app']", "rm .", Some(Ask)),
        ("deny: [{subject: make, expires: 2001-01-01}]", "make", None),
        ("{allow: [make all], ask: ['make :*']}", "make all", Some(Ask)),
        ("{ask: [make all], deny: ['make :*']}", "make all", Some(Deny)),
    ];
    let world = World::new();
    for (yaml, words, effect) in cases {
        assert_eq!(world.effect(&settings(&world, yaml), words), effect, "{yaml} on {words}");
    }
}

#[test]
fn the_most_specific_allowance_comes_first_in_any_order() {
    let world = World::new();
    let mut items = ["git add x", "{subject: 'git add :*', path_scope: src}", "git add :*", "git :*"];
    for _ in 0..items.len() {
        items.rotate_left(1);
        let settings = settings(&world, &format!("allow:\n- {}", items.join("\n- ")));
        let words = command("git add x");
        let found =
            settings.rules().command_allowances(&Environment::default(), words.words(), &on_disk, Timestamp::now());
        let found: Vec<_> = found.iter().map(|it| (it.pinned, it.rule.scope.path().is_some())).collect();
        assert_eq!(found, [(3, false), (2, true), (2, false), (1, false)]);
    }
}

#[test]
fn a_rule_ends_at_its_expiry() {
    let world = World::new();
    let settings = settings(&world, "allow: [{subject: make, expires: 2030-01-31}]");
    let make = command("make");
    let holds = |now| settings.rules().allowance(RuleQuery::Command(&make), world.root.as_path(), now).is_some();
    assert!(holds(parse_expiry("2030-01-30T23:59:59Z").unwrap()));
    assert!(!holds(parse_expiry("2030-01-31").unwrap()));
}

#[test]
fn a_restriction_holds_by_its_scope() {
    let cases = [
        ("grant_kind: project", Some("elsewhere"), Some(Deny)),
        ("grant_kind: project", None, Some(Deny)),
        ("path_scope: docs", Some("app/docs/a"), Some(Deny)),
        ("path_scope: docs", Some("app/docs2"), None),
        ("path_scope: docs", None, Some(Ask)),
    ];
    let (world, make, edit) = (World::new(), command("make"), "edit".parse().unwrap());
    for (scope, folder, effect) in cases {
        let settings = settings(&world, &format!("deny: [{{subject: make, {scope}}}, {{subject: write, {scope}}}]"));
        for request in [RuleQuery::Command(&make), RuleQuery::Tool(&edit)] {
            let folder = folder.map(|folder| world.path(folder));
            let found = settings.rules().restriction(request, folder.as_deref(), Timestamp::now());
            assert_eq!(found.map(|found| found.effect()), effect, "{scope} at {folder:?}");
        }
    }
}

#[test]
fn tools_match_by_name_family_and_path() {
    let cases = [
        ("allow: [{subject: read*, path_scope: ~/notes}]", "search", "notes/a", Some(Allow)),
        ("allow: [{subject: read*, path_scope: ~/notes}]", "read", "notes2", None),
        ("allow: [{subject: read*, path_scope: ~/notes}]", "read", "NOTES", None),
        ("allow: [{subject: read*, path_scope: ~/notes}]", "read_image", "notes/a", None),
        ("allow: [{subject: write, path_scope: a.txt}]", "edit", "app/a.txt", Some(Allow)),
        ("allow: [{subject: write, path_scope: /}]", "edit", "a", Some(Allow)),
        ("allow: [write]", "mkdir", "a", None),
        ("allow: [write_tree]", "mkdir", "a", Some(Allow)),
        ("allow: [write_tree]", "delete", "a", None),
        ("deny: [{subject: write, path_scope: vendor}]", "delete", "app/vendor/a", Some(Deny)),
        ("deny: [{subject: write, path_scope: vendor}]", "read", "app/vendor/a", None),
        ("ask: [read]", "search", "a", Some(Ask)),
        ("allow: [mcp__docs__*]", "mcp__docs__find", "app", Some(Allow)),
        ("allow: [mcp__docs__*]", "mcp__docs2__find", "app", None),
        ("{allow: [mcp__db__*], deny: [mcp__db__drop]}", "mcp__db__drop", "app", Some(Deny)),
    ];
    let world = World::new();
    for (yaml, tool, path, effect) in cases {
        let found = effect_at(&settings(&world, yaml), RuleQuery::Tool(&tool.parse().unwrap()), &world.path(path));
        assert_eq!(found, effect, "{yaml} on {tool} {path}");
    }
}

#[test]
fn a_host_is_allowed_exactly_and_restricted_with_all_below_it() {
    let cases = [
        ("allow", Some("docs.rs"), Some(Allow)),
        ("allow", Some("a.docs.rs"), None),
        ("allow", Some("docs.rs:8080"), None),
        ("allow", None, None),
        ("deny", Some("a.docs.rs:8080"), Some(Deny)),
        ("deny", Some("mydocs.rs"), None),
        ("deny", None, Some(Ask)),
    ];
    let world = World::new();
    for (list, host, effect) in cases {
        let settings = settings(&world, &format!("{list}: [{{subject: web_fetch, host_scope: docs.rs}}]"));
        let host: Option<WebHost> = host.map(|host| host.parse().unwrap());
        let effect_of = |tool| effect_at(&settings, RuleQuery::Web(tool, host.as_ref()), world.root.as_path());
        assert_eq!((effect_of(&Tool::WebFetch), effect_of(&Tool::WebSearch)), (effect, None), "{list} on {host:?}");
    }
}

#[test]
fn whole_commands_match_as_literals_and_compounds() {
    let world = World::new();
    assert!(!settings(&world, "allow: [make]").rules().has_whole_commands());
    let settings = settings(&world, "{allow: ['make > log', 'make :* && ls'], deny: ['make > /etc/a']}");
    assert!(settings.rules().has_whole_commands());
    let effect = |request| effect_at(&settings, request, world.root.as_path());
    for (text, expected) in [(" make > log # again", Some(Allow)), ("make > log2", None), ("make >/etc/a", Some(Deny))]
    {
        assert_eq!(effect_at(&settings, RuleQuery::Literal(&text.parse().unwrap()), world.root.as_path()), expected);
    }
    let chains = ["make all && ls", "make all || ls"].map(chain);
    let chains = chains.each_ref().map(subjects::SimpleCompound::as_chain);
    assert_eq!(chains.each_ref().map(|chain| effect(RuleQuery::Compound(chain))), [Some(Allow), None]);
}

#[test]
fn an_allowance_follows_no_link_and_a_restriction_follows_it() {
    let world = World::new();
    world.write("first/a", "");
    world.write("second/a", "");
    world.link("app/out", "first");
    let yaml = "{allow: [{subject: write, path_scope: out}], deny: [{subject: read*, path_scope: out}]}";
    let mut settings = settings(&world, yaml);
    let effect = |settings: &_, tool: &str, path| {
        effect_at(settings, RuleQuery::Tool(&tool.parse().unwrap()), &world.path(path))
    };
    assert_eq!(effect(&settings, "edit", "first/a"), None);
    assert_says(settings.notices(), &["allow[0] matches nothing"]);
    let paths = ["app/out/a", "first/a", "second/a"];
    assert_eq!(paths.map(|path| effect(&settings, "read", path)), [Some(Deny), Some(Deny), None]);
    world.link("app/out", "second");
    settings.refresh();
    assert_eq!(paths.map(|path| effect(&settings, "read", path)), [Some(Deny), None, Some(Deny)]);
}

#[test]
fn a_recursive_use_finds_the_restrictions_below_it() {
    let world = World::new();
    let settings = settings(&world, "deny: [{subject: read*, path_scope: a/b}]");
    let count = |tool: &str, folder| {
        settings.rules().restrictions_below(&tool.parse().unwrap(), &world.path(folder), Timestamp::now()).len()
    };
    assert_eq!([count("search", "app"), count("search", "app/c"), count("delete", "app")], [1, 0, 0]);
}

#[test]
fn escalation_names_the_deepest_folder_already_allowed() {
    let world = World::new();
    let items = ["a", "a/b", "~/other/x/y/z"]
        .map(|path| format!("{{subject: 'make :*', path_scope: {path}}}, {{subject: write, path_scope: {path}}}"));
    let settings = settings(&world, &format!("allow: [{}]", items.join(", ")));
    let (make, ls, edit) = (command("make all"), command("ls"), "edit".parse().unwrap());
    let narrower = |request, folder| settings.rules().escalation(request, &world.path(folder), Timestamp::now());
    for request in [RuleQuery::Command(&make), RuleQuery::Tool(&edit)] {
        assert_eq!(narrower(request, "app"), Some(world.path("app/a/b").as_path()));
        assert_eq!(narrower(request, "app/a/b"), None);
    }
    assert_eq!(narrower(RuleQuery::Command(&ls), "app"), None);
}

#[test]
fn duplicates_count_once_and_an_expired_one_hides_nothing() {
    let world = World::new();
    let settings = settings(&world, "allow: [{subject: ls, expires: 2001-01-01}, ls, 'ls ', make]");
    let entries = settings.rules().distinct(Timestamp::now()).map(|rule| rule.source.entry.unwrap().index);
    assert_eq!(entries.collect::<Vec<_>>(), [1, 3]);
}

#[test]
fn an_audit_matches_a_recorded_request_with_its_environment() {
    let rule = World::new().allow("CI=1 make :*");
    let matches = |words| rule.matches(RuleQuery::Command(&command(words))).map(|found| found.pinned);
    assert_eq!([matches("CI=1 make all"), matches("make all"), matches("CI=2 make")], [Some(1), None, None]);
}
