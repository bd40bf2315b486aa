use std::fs;

use grants::{Document, Scope, Settings};
use hosts::Host;
use hosts::import::{Import, RulesFile};
use serde_json::json;

use crate::home::Home;

/// Each rule, then each omission, parted by `; `.
fn import(host: Host, is_global: bool, contents: impl AsRef<[u8]>) -> String {
    let home = Home::new();
    let path = home.path.as_path().join("rules");
    fs::write(&path, contents).unwrap();
    let file = RulesFile { host, path, project: (!is_global).then(|| home.project.clone()), subfolder: None };
    let import = Import::read(&[file], &Settings::in_memory(home.path.clone(), None, Document::default())).unwrap();
    let rules = import.rules.iter().map(|rule| {
        assert!(matches!(rule.scope, Scope::Folder(_)) || (rule.scope == Scope::Global) == is_global);
        let host = rule.host.as_ref().map(|host| format!(" {host}")).unwrap_or_default();
        let folder =
            if let Scope::Folder(path) = &rule.scope { format!(" in {}", path.display()) } else { String::new() };
        format!("{} {}{host}{folder}", rule.effect, rule.subject)
    });
    let omissions = import.skipped.iter().map(|skipped| format!("{:?}", skipped.why));
    rules.chain(omissions).collect::<Vec<_>>().join("; ").replace(&home.path.to_string(), "~")
}

fn claude(is_global: bool, list: &str, entry: &str) -> String {
    import(Host::Claude, is_global, json!({"permissions": {list: [entry]}}).to_string())
}

#[test]
fn claude_codes_allowances_are_never_widened() {
    for (entry, expected) in [
        ("Bash(cargo test:*)", "allow cargo test :*"),
        ("Bash(cargo test *)", "allow cargo test :*"),
        ("Bash(cargo test*)", "allow cargo test :*"),
        ("Bash(cargo test)", "allow cargo test"),
        ("Bash(npm run test:unit:*)", "allow npm run test:unit :*"),
        ("Bash(./gradlew build:*)", "allow ~/project/gradlew build :*"),
        ("Bash(edit)", "allow 'edit'"),
        ("Bash(rm :under=/tmp)", "OneOff"),
        ("Bash(rm build/*)", "Wildcard"),
        ("Bash(git * main)", "Wildcard"),
        ("Bash(rm *.o)", "Wildcard"),
        ("Bash", "Wider"),
        ("Bash(*)", "Wider"),
        ("Bash(find:*)", "Wider"),
        ("Bash(done)", "OneOff"),
        ("Bash(do echo \"$f\")", "OneOff"),
        ("Bash(for f in a b)", "OneOff"),
        ("Bash(__NEW_LINE_1f__ echo)", "OneOff"),
        ("Bash(git commit -m 'Fix a bug')", "OneOff"),
        (r"Bash(python3 -c 'print\(1\)')", "OneOff"),
        ("Bash(API_KEY=abc123def456 make:*)", "Secret"),
        ("Bash(curl -H 'Authorization: Bearer abc123def456' x.example | jq .)", "Secret"),
        ("Read(//etc/ssl/**)", "allow read* in /etc/ssl"),
        ("Read(~/notes/**)", "allow read* in ~/notes"),
        ("Edit(/docs/**)", "allow write in ~/project/docs"),
        ("Edit(src/**)", "allow write in ~/project/src"),
        ("Edit(src/*.rs)", "Wildcard"),
        ("Edit(src/*)", "Wildcard"),
        ("Write(src/**)", "Foreign"),
        ("Edit", "allow write"),
        ("WebFetch(domain:Docs.RS)", "allow web_fetch docs.rs"),
        ("WebFetch(domain:*.a.example)", "Wildcard"),
        ("WebFetch(https://a.example/x)", "Unreadable"),
        ("WebSearch", "allow web_search"),
        ("mcp__docs", "allow mcp__docs__*"),
        ("mcp__docs__*", "allow mcp__docs__*"),
        ("mcp__docs__search", "allow mcp__docs__search"),
        ("mcp__docs__get_*", "Wildcard"),
        ("Agent(Explore)", "Foreign"),
        ("Delete", "Foreign"),
    ] {
        assert_eq!(claude(false, "allow", entry), expected, "{entry}");
    }
}

#[test]
fn claude_codes_restrictions_are_kept_or_listed() {
    for (list, entry, expected) in [
        ("deny", "Bash(rm -rf:*)", "deny rm -rf :*"),
        ("ask", "Bash(git push *)", "Asks(Claude)"),
        ("deny", "Bash(git push*)", "deny git push :*; Partly"),
        ("deny", "Bash(curl * | sh)", "Wildcard"),
        ("deny", "Bash(run_in_background:true)", "Foreign"),
        ("deny", "Bash(timeout:*)", "deny timeout :*"),
        ("deny", "Bash(make", "Unreadable"),
        ("deny", "Read(./a.key)", "deny read* in ~/project/a.key; deny write_tree in ~/project/a.key"),
        ("ask", "Read(a.key)", "Asks(Claude)"),
        ("deny", "Edit(gen/**)", "deny write_tree in ~/project/gen; Partly"),
        ("deny", "Write(/gen/**)", "deny write_tree in ~/project/gen"),
        ("deny", "Read(~/**/*.pem)", r#"PathPattern("~/**/*.pem")"#),
        ("deny", "Read(~/.ssh/**)", ""),
        ("deny", "WebFetch", "deny web_fetch"),
        ("deny", "mcp__*", "Wildcard"),
    ] {
        assert_eq!(claude(false, list, entry), expected, "{entry}");
    }
}

#[test]
fn relative_paths_start_where_their_file_says() {
    for (is_global, list, entry, expected) in [
        (true, "allow", "Read(/plans/**)", "allow read* in ~/plans"),
        (true, "allow", "Edit(src/**)", "Wider"),
        (true, "allow", "Bash(./build:*)", "OneOff"),
        (true, "deny", "Read(./a.key)", r#"PathPattern("./a.key")"#),
        (true, "additionalDirectories", "../lib", "Wider"),
        (false, "additionalDirectories", "../lib", "allow read* in ~/lib"),
    ] {
        assert_eq!(claude(is_global, list, entry), expected, "{entry}");
    }
}

#[test]
fn an_allowance_waits_for_the_restriction_that_limits_it() {
    for (deny, allow, is_held_back) in [
        ("Bash(git * --force)", "Bash(git push:*)", true),
        ("Bash(git push * --force)", "Bash(/usr/bin/git *)", true),
        ("Bash(git push * --force)", "Bash(git pull *)", false),
        ("Bash(git * --force)", "Bash(gitk *)", false),
        ("Bash(* --force)", "Bash(make)", true),
        ("Read(**/*.pem)", "Read(~/notes/**)", true),
        ("Read(**/*.pem)", "Bash(make)", false),
        ("Edit(**/*.lock)", "Edit(src/**)", true),
        ("Edit(**/*.lock)", "Read(~/notes/**)", false),
        ("WebFetch(domain:*.a.example)", "WebFetch", true),
        ("mcp__db__drop_*", "mcp__db", true),
        ("*", "WebSearch", true),
    ] {
        let outcome =
            import(Host::Claude, false, json!({"permissions": {"allow": [allow], "deny": [deny]}}).to_string());
        assert_eq!(
            (outcome.contains("LimitLost"), outcome.contains("allow ")),
            (is_held_back, !is_held_back),
            "{outcome}"
        );
    }
}

#[test]
fn an_ask_rule_holds_back_only_the_allowances_that_it_limits() {
    for (ask, allow, is_held_back) in [
        ("Bash(git push *)", "Bash(git *)", true),
        ("Bash(git push *)", "Bash(git push origin main)", true),
        ("Bash(git push *)", "Bash(git pull *)", false),
        ("Bash(git *)", "Bash(gitk *)", false),
        ("Bash", "Bash(make)", true),
        ("Edit(/docs/api/**)", "Edit(/docs/**)", true),
        ("Edit(/docs/api/**)", "Edit", true),
        ("Edit(/docs/api/**)", "Edit(/src/**)", false),
        ("WebFetch(domain:a.example)", "WebFetch", true),
        ("WebFetch(domain:a.example)", "WebFetch(domain:b.example)", false),
        ("mcp__db__drop", "mcp__db", true),
        ("mcp__db__drop", "mcp__db__list", false),
    ] {
        let outcome = import(Host::Claude, false, json!({"permissions": {"allow": [allow], "ask": [ask]}}).to_string());
        assert_eq!(outcome.contains("allow "), !is_held_back, "{ask}, {allow}: {outcome}");
    }
}

#[test]
fn codexs_plain_rules_are_read_and_nothing_is_evaluated() {
    for (text, expected) in [
        (r#"prefix_rule(pattern=["cargo", ["test", "check"]])"#, "allow cargo test :*; allow cargo check :*"),
        (
            "prefix_rule(  # why\n  pattern = ['gh', 'pr'],\n  decision = 'prompt',\n  match = [['gh', 'pr']],\n)",
            "Asks(Codex)",
        ),
        (r#"prefix_rule(["rm"], "forbidden", justification="""no "way" """)"#, "deny rm :*"),
        (r#"prefix_rule(pattern=["ls", "*", ":*"])"#, "allow ls '*' ':*' :*"),
        (r#"prefix_rule(pattern=["bash", "-lc", "make > \"log\""])"#, "OneOff"),
        (r#"prefix_rule(pattern=["mysql", "--password=abc123def"])"#, "Secret"),
        (r#"# prefix_rule(pattern=["a"])"#, ""),
        (r#"host_executable(name="git", paths=["/usr/bin/git"])"#, "Foreign"),
        ("prefix_rule(pattern=[])", "Unreadable"),
        (r#"prefix_rule(pattern=["a"], decision="novel")"#, "Unreadable"),
        (r#"prefix_rule(pattern=["a"], only_if="b")"#, "Unreadable"),
        (r#"prefix_rule(pattern=["a"] + MORE)"#, "Unreadable"),
        (r#"prefix_rule(pattern=["a"]) if X else None"#, "Unreadable"),
        ("if X:\n  prefix_rule(pattern=['a'])", "Unreadable; Unreadable"),
        (
            "prefix_rule(['a'])\nforbid('a', B)\nprefix_rule(['c'], 'forbidden')",
            r#"deny c :*; LimitLost("forbid('a', B)"); Unreadable"#,
        ),
    ] {
        assert_eq!(import(Host::Codex, true, text), expected, "{text}");
    }
}

#[test]
fn files_read_alike_however_they_are_saved() {
    for (host, clean) in [
        (Host::Claude, "{\n\"permissions\": {\"allow\": [\"Bash(make:*)\"]}\n}\n"),
        (Host::Codex, "prefix_rule(\npattern=['make'],\n)\n\n"),
    ] {
        let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [clean.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{clean}").into_bytes(), utf16] {
            assert_eq!(import(host, true, saved), "allow make :*");
        }
        assert_eq!(import(host, true, ""), "");
    }
}
