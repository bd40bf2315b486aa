//! Laws of rules, their index and settings files.

use std::fs;
use std::path::Path;

use grants::{
    Anchors, Document, Item, Layer, Locations, Rule, RuleAction, RuleMatch, RuleQuery, RuleSet, Settings, Timestamp,
};
use pathscope::{Project, ResolvedPath};
use subjects::{Candidate, Subject};

/// What reads as an item is written, in YAML and in JSON, as text that reads the same, and so is its rule.
pub fn items_round_trip(items: &[Item]) {
    let root = ResolvedPath::root();
    let anchors = Anchors::project(&root, &root);
    let rule_with = |item: &Item, action| item.clone().into_rule(action, &anchors, Layer::Saved.into());
    // Some chains can only be restricted, and a preset can only be allowed.
    let rule_of = |item: &Item| rule_with(item, RuleAction::Allow).or_else(|_| rule_with(item, RuleAction::Deny));
    for item in items {
        let yaml = format!("permissions:\n{}", item.to_yaml().expect("its paths came from text"));
        assert_eq!(Document::from_yaml(&yaml).map(|document| document.permissions), Ok(vec![item.clone()]), "{yaml}");
        let json = serde_json::to_string(item).expect("its paths came from text");
        assert_eq!(serde_json::from_str::<Item>(&json).ok().as_ref(), Some(item), "{json}");
        let rule = rule_of(item).expect("there is a project");
        let again = rule_of(&Item::from_rule(&rule, &anchors)).expect("there is a project");
        assert_eq!(again.scope.path(), rule.scope.path());
        assert_eq!(Rule { scope: rule.scope.clone(), ..again }, rule);
    }
}

/// The index finds what trying each rule in turn finds, whatever the order of the rules.
///
/// No scope may lead through a link.
pub fn index_agrees_with_a_scan(rules: &[Rule], request: RuleQuery<'_>, path: Option<&Path>, now: Timestamp) {
    let (allowing, restricting): (Vec<_>, Vec<_>) =
        rules.iter().filter(|rule| rule.holds_at(now)).partition(|rule| rule.effect == RuleAction::Allow);
    let restriction = restricting.into_iter().filter_map(|rule| restricts(rule, request, path)).max();
    let in_scope = allowing.into_iter().filter(|rule| path.is_some_and(|path| rule.scope.contains(path)));
    let mut allowances: Vec<_> = in_scope.filter_map(|rule| rule.matches(request)).collect();
    allowances.sort_by(|a, b| b.cmp(a));
    for set in [rules.iter().cloned().collect::<RuleSet>(), rules.iter().rev().cloned().collect()] {
        assert_eq!(set.restriction(request, path, now), restriction, "{request:?} at {path:?}");
        let found = path.map(|path| set.allowances(request, path, now).into_vec());
        assert_eq!(found.unwrap_or_default(), allowances, "{request:?} at {path:?}");
    }
}

/// No content of a project's file makes the loader panic or allows anything untrusted. If it is broken, it also stops
/// what the global settings allow.
pub fn an_untrusted_file_allows_nothing(bytes: &[u8]) {
    let scratch = tempfile::tempdir().expect("a scratch folder can be made");
    let home = ResolvedPath::folder(scratch.path()).expect("it exists");
    let locations = Locations::new(home.clone());
    for (path, contents) in [
        (locations.global_settings(), &b"allow: [ls]"[..]),
        (home.as_path().join("app/.hallpass/settings.yaml"), bytes),
    ] {
        fs::create_dir_all(path.parent().expect("it is in a folder")).expect("the folder can be made");
        fs::write(path, contents).expect("the file can be written");
    }
    let project = Project::at(home.resolve_folder("app").expect("it exists"), &home);
    let settings = Settings::load(&locations, project.as_ref());
    let allowing = settings.rules().iter().filter(|rule| rule.effect == RuleAction::Allow);
    let layers: Vec<_> = allowing.map(|rule| rule.source.layer).collect();
    let is_sound = Document::from_yaml(bytes).is_ok();
    assert_eq!(settings.problems().is_empty(), is_sound);
    assert_eq!(layers, Vec::from_iter(is_sound.then_some(Layer::Global)));
    assert!(
        settings.allowances().declared_commands.is_empty()
            && settings.allowances().read_only.is_empty()
            && settings.allowances().writable_folders.is_empty()
            && !settings.allowances().open_read
    );
}

/// Every law that takes the bytes of a settings file.
pub fn file_obeys_the_laws(bytes: &[u8]) {
    an_untrusted_file_allows_nothing(bytes);
    if let Ok(document) = Document::from_yaml(bytes) {
        items_round_trip(&[document.allow, document.ask, document.deny, document.permissions].concat());
    }
}

fn restricts<'a>(rule: &'a Rule, request: RuleQuery<'_>, path: Option<&Path>) -> Option<RuleMatch<'a>> {
    let found = match (&rule.subject, request) {
        (Subject::Command(pattern), RuleQuery::Command(command)) => {
            let sureness =
                pattern.restricts(Candidate::new(command, &command.meaning(), path.and_then(Path::to_str)))?;
            RuleMatch { rule, pinned: pattern.words().len(), is_certain: sureness == subjects::MatchCertainty::Certain }
        }
        _ => rule.matches(request)?,
    };
    match (&rule.scope, path) {
        (grants::Scope::Folder(_), None) => Some(RuleMatch { is_certain: false, ..found }),
        (grants::Scope::Folder(_), Some(path)) => rule.scope.contains(path).then_some(found),
        _ => Some(found),
    }
}

#[cfg(test)]
mod tests {
    use programs::{Arg, Certainty};
    use proptest::collection::vec;
    use proptest::option;
    use proptest::prelude::*;
    use proptest::sample::select;
    use serde_json::json;
    use subjects::{Environment, Tool, WebHost};

    use super::*;

    /// Pieces that mean something to YAML, a shell or a subject. A `·` is a space.
    const FRAGMENTS: &str = "· · · · a b make ·:* :under=/a : :· - -· ? * & ! # % @ [ ] { } , | > ' \" \\ ~ ~/ ./ / \n \r \t \
        \u{85} \u{2028} \u{feff} \u{1b} é null true 1 0x1 ·&&· A=b· read* tool: mcp__a__ <<E\nE\n";
    const LINES: &str = "allow:|ask:|deny:|permissions:|declared_commands:|writable_folders:|blocked_paths:|open_read: true|\
        - make :*|- make :*|- .|- read*|- {subject: a, path_scope: '*'}|- {subject: a, effect: deny}|- &a b|- *a|- [|-|---";
    const PROGRAMS: &str = "git git git rm rm RM /bin/rm npm novel novel sudo timeout";
    const WORDS: &str =
        "push push pus run i install rm -rf -f -C -c -x --x=a -oa -- a a a b ./a a/ +a b:a a/b /n/a . .. *.a b.a";
    const TOOLS: &str =
        "read* write write_tree read edit delete search web_fetch web_fetch web_search mcp__a__* mcp__a__b";
    const PATHS: &str = "/ /n /n/a /n/a/b /n/b";
    const HOSTS: &str = "a.test b.a.test a.test:81 b.test";

    fn one_of(choices: &'static str) -> impl Strategy<Value = &'static str> {
        select(choices.split(' ').collect::<Vec<_>>())
    }

    fn text() -> impl Strategy<Value = String> {
        vec(one_of(FRAGMENTS), 1..7).prop_map(|all| all.concat().replace('·', " "))
    }

    fn item() -> impl Strategy<Value = Option<Item>> {
        let kind = option::of(one_of("direct literal tool"));
        let expires = option::of(one_of("2030-01-31 2030-01-31T01:02:03.5+01:00"));
        (text(), kind, option::weighted(0.3, text()), option::weighted(0.3, text()), expires, any::<bool>()).prop_map(
            |(subject, kind, path, reason, expires, is_short)| {
                let entry =
                    json!({"kind": kind, "subject": subject, "path_scope": path, "reason": reason, "expires": expires});
                serde_json::from_value(if is_short { subject.into() } else { entry }).ok()
            },
        )
    }

    fn words() -> impl Strategy<Value = Vec<&'static str>> {
        (one_of(PROGRAMS), vec(one_of(WORDS), 0..4)).prop_map(|(program, rest)| [vec![program], rest].concat())
    }

    fn rules() -> impl Strategy<Value = Vec<Rule>> {
        let command = (words(), select(vec!["", " :*"])).prop_map(|(words, tail)| (words.join(" ") + tail, None));
        let subject = prop_oneof![
            6 => command,
            2 => one_of(TOOLS).prop_map(|tool| (tool.to_owned(), None)),
            1 => one_of(HOSTS).prop_map(|host| ("web_fetch".to_owned(), Some(host))),
        ];
        let expires = option::weighted(0.2, one_of("1969-01-01 2030-01-01"));
        let rule = (subject, one_of("allow ask deny"), option::of(one_of(PATHS)), expires).prop_map(
            |((subject, host), effect, path, expires)| {
                let entry = json!({
                    "subject": subject, "host_scope": host, "effect": effect, "path_scope": path, "expires": expires,
                });
                let item = serde_json::from_value::<Item>(entry).ok()?;
                item.into_rule(RuleAction::Allow, &Anchors::global(&ResolvedPath::root(), None), Layer::Global.into())
                    .ok()
            },
        );
        vec(rule, 0..40).prop_map(|rules| rules.into_iter().flatten().collect())
    }

    /// Few rules at a time, so that a stronger match does not hide one that was missed.
    fn check(rules: &[Rule], request: RuleQuery<'_>, path: Option<&str>) {
        for some in rules.chunks(2).chain([rules]) {
            super::index_agrees_with_a_scan(some, request, path.map(Path::new), Timestamp::UNIX_EPOCH);
        }
    }

    proptest! {
        #![proptest_config(crate::config())]

        #[test]
        fn items_round_trip(items in vec(item(), 32)) {
            super::items_round_trip(&items.into_iter().flatten().collect::<Vec<_>>());
        }

        #[test]
        fn the_index_agrees_on_commands(
            rules in rules(),
            commands in vec((words(), option::weighted(0.2, 0..4_usize), option::of(one_of(PATHS))), 8),
        ) {
            for (words, unknown, path) in commands {
                let word = |(index, word)| if Some(index) == unknown { Arg::unknown(Certainty::Split) } else { Arg::exact(word) };
                let words = words.into_iter().enumerate().map(word).collect();
                let command = subjects::Invocation::new(Environment::default(), words, &crate::rules::OwnFiles);
                check(&rules, RuleQuery::Command(&command), path);
            }
        }

        #[test]
        fn the_index_agrees_on_tools(
            rules in rules(),
            tool in one_of(TOOLS),
            host in option::of(one_of(HOSTS)),
            path in option::of(one_of(PATHS)),
        ) {
            let (tool, host) = (tool.parse::<Tool>()?, host.map(str::parse::<WebHost>).transpose()?);
            check(&rules, RuleQuery::Tool(&tool), path);
            check(&rules, RuleQuery::Web(&tool, host.as_ref()), path);
        }

        #[test]
        fn any_file_obeys_the_laws(
            lines in vec(prop_oneof![9 => select(LINES.split('|').collect::<Vec<_>>()).prop_map(String::from), 1 => text()], 0..3),
            first in one_of("allow deny permissions declared_commands read_only writable_folders"),
        ) {
            file_obeys_the_laws(format!("{first}:\n{}", lines.join("\n")).as_bytes());
        }
    }
}
