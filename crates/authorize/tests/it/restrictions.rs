//! Rules on special tools and on whole commands, and how early a denial is found.

use authorize::{Reason, Request};

use crate::world::World;

#[test]
fn a_rule_on_a_special_file_tool_holds_for_that_tool_alone() {
    for (tool, general) in [("glob", "list"), ("tree", "list"), ("file_count", "list"), ("read_image", "read")] {
        let rule = |path| format!("[{{subject: 'tool:{tool}', path_scope: '~/{path}'}}]");
        let (deny, ask, allow) = (rule("project/src"), rule("project/build"), rule("notes"));
        World::new(&format!("deny: {deny}\nask: {ask}\nallow: {allow}")).check(&[
            (&format!("@{tool} src/a.rs"), "deny"),
            (&format!("@{tool} build"), "force"),
            (&format!("@{tool} ."), "force"),
            (&format!("@{tool} ~/notes"), "allow"),
            (&format!("@{tool} ~/cache"), "ask"),
            (&format!("@{general} src/a.rs"), "allow"),
            (&format!("@{general} ~/notes"), "ask"),
        ]);
        World::new(&format!("deny: [{{subject: {general}, path_scope: ~/project/src}}]"))
            .check(&[(&format!("@{tool} src/a.rs"), "deny"), (&format!("@{tool} ."), "allow")]);
    }
}

#[test]
fn only_a_restriction_holds_for_a_respelled_mcp_name() {
    let restricted = "deny: [mcp__a-b__*, mcp__c_d__e_f, mcp__g--h__*]\nask: [mcp__i__j-k]";
    World::new(&format!("{restricted}\nallow: [mcp__x-y__*, mcp__z__a-b]")).check(&[
        ("@mcp__a_b__run {}", "deny"),
        ("@mcp__a_bc__run {}", "ask"),
        ("@mcp__c-d__e-f {}", "deny"),
        ("@mcp__g__h__run {}", "deny"),
        ("@mcp__i__j_k {}", "force"),
        ("@mcp__x-y__run {}", "allow"),
        ("@mcp__x_y__run {}", "ask"),
        ("@mcp__z__a_b {}", "ask"),
    ]);
}

#[test]
fn an_ask_rule_holds_as_widely_as_a_deny_rule() {
    World::new("ask: ['cat :* | head :*', 'docker compose down :*']\nallow: ['docker-compose :*']").check(&[
        ("cat src/a.rs | head; true", "force"),
        ("docker-compose down", "force"),
        ("docker-compose ps", "allow"),
    ]);
}

#[test]
fn a_grant_on_a_chain_covers_only_that_whole_and_plain_chain() {
    World::new("allow: ['one :* && two', \"sh -c 'three :* | four'\", 'five > log']").check(&[
        ("one a && two", "allow"),
        ("one 2>/dev/null && 'two' >/dev/null", "allow"),
        ("sh -c 'three a | four'", "allow"),
        ("five  >log", "allow"),
        ("one && two; one", "ask"),
        ("one; two", "ask"),
        ("one && two &", "ask"),
        ("! one && two", "ask"),
        ("(one && two)", "ask"),
        ("one $a && two", "ask"),
        ("one src/* && two", "ask"),
        ("one $(two) && two", "ask"),
        ("A=1 one && two", "ask"),
        ("nice one && two", "ask"),
        ("one <src/a.rs && two", "ask"),
        ("sh -c 'one && two'", "ask"),
        ("three | four", "ask"),
        ("bash -c 'three | four'", "ask"),
        ("sh -c 'three | four' name", "ask"),
        ("sh -c 'three | four'; four", "ask"),
        ("sh -c 'three >/dev/null | four'", "ask"),
        ("five > log; true", "ask"),
    ]);
}

#[test]
fn a_denial_is_found_before_any_folder_is_listed() {
    let world = World::new("deny: ['git push :*']");
    for walk in ["grep -r x .", "cat .e*", "cat **/../.e*", "find . -type f | xargs cat", "cat $(find . -type f)"] {
        let finds_secret = |text: &str| {
            let judgement = world.engine.judge(&Request::shell(text), &world.run);
            let is_secret = |hit: &authorize::ProtectedHit| hit.path.ends_with(".env");
            let reasons = judgement.findings().iter().map(|finding| &finding.reason);
            let mut hits = reasons.filter_map(|reason| match reason {
                Reason::Protected(hit) | Reason::Brushes { hit, .. } => Some(hit),
                _ => None,
            });
            (hits.any(is_secret), judgement.verdict().as_str())
        };
        // Only a look into the folder finds `.env`.
        assert!(finds_secret(walk).0, "{walk}");
        for denied in ["git push", "cat ~/.ssh/id_rsa", "cat ~/.ssh/*"] {
            assert_eq!(finds_secret(&format!("{walk}; {denied}")), (false, "deny"), "{walk}; {denied}");
        }
    }
}

#[test]
fn a_rule_that_might_match_is_named_with_its_folder() {
    let world = World::new("deny: [{subject: 'read*', path_scope: ~/project/src/private}]");
    world.write("src/private/notes", "");
    let message = world.engine.judge(&Request::shell("grep -r x src"), &world.run).message();
    assert!(message.ends_with("it might match the deny rule `read*` on src/private"), "{message}");
}

#[test]
fn no_spelling_of_a_host_gets_past_its_restriction() {
    let denied =
        "deny: [{subject: web_fetch, host_scope: BÜCHER.example}, {subject: web_fetch, host_scope: evil.example}]";
    let mut world = World::new(&format!("allow: [web_fetch, 'curl :*']\n{denied}"));
    for host in ["bücher.example", "xn--bcher-kva.example", "ü.evil.example"] {
        world.check(&[(&format!("@fetch https://{host}/"), "deny")]);
    }
    for start in ["@fetch", "curl"] {
        for host in ["BÜCHER.example", "bu\u{308}cher.example", "ｅvil.example", "evil。example", "ev\u{ad}il.example"]
        {
            assert_ne!(world.verdict(&format!("{start} https://{host}/")), "allow", "{start} {host}");
        }
        world.check(&[(&format!("{start} https://bucher.example/"), "allow")]);
    }
}
