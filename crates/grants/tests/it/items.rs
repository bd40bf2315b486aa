//! One item, read and written.

use grants::{Anchors, Item, Layer, Rule, RuleAction, parse_expiry};
use serde_json::{Value, json};
use subjects::ArgumentHash;

use crate::world::{World, assert_says};

fn read(world: &World, item: &Value) -> Rule {
    let item: Item = serde_json::from_value(item.clone()).unwrap();
    item.into_rule(RuleAction::Allow, &Anchors::project(&world.home, &world.root), Layer::Request.into()).unwrap()
}

#[test]
fn each_item_is_written_in_its_shortest_form() {
    let world = World::new();
    let read_in = |path| json!({"kind": "tool", "subject": "read*", "path_scope": world.path(path)});
    let hash = ArgumentHash::of("make  >log").to_string();
    let cases = [
        (json!("cargo  test:*"), json!("cargo test :*")),
        (json!({"subject": "make"}), json!("make")),
        (
            json!({"kind": "direct", "subject": "make", "path_scope": world.path("app/"), "grant_kind": "folder"}),
            json!("make"),
        ),
        (json!({"kind": "direct", "subject": "edit"}), json!("'edit'")),
        (
            json!({"kind": "literal", "subject": "make  >log", "argument_hash": hash}),
            json!({"kind": "literal", "subject": "make >log"}),
        ),
        (json!("./check.sh :*"), json!(format!("{}/check.sh :*", world.root))),
        (json!({"subject": "read*", "path_scope": "./docs//"}), read_in("app/docs")),
        (json!({"subject": "read*", "path_scope": "~/notes.md"}), read_in("notes.md")),
        (json!({"subject": "read*", "path_scope": "$HOME/notes"}), read_in("notes")),
        (
            json!({"subject": "ls", "path_scope": "*"}),
            json!({"subject": "ls", "path_scope": "*", "grant_kind": "global"}),
        ),
        (
            json!({"kind": "tool", "subject": "web_fetch", "host_scope": "Docs.RS.", "grant_kind": "project"}),
            json!({"kind": "tool", "subject": "web_fetch", "host_scope": "docs.rs"}),
        ),
        (
            json!({"subject": "npm :*", "effect": "Deny", "reason": "Use pnpm.", "expires": "2030-01-31"}),
            json!({"subject": "npm :*", "effect": "deny", "reason": "Use pnpm.", "expires": "2030-01-31T00:00:00Z"}),
        ),
    ];
    for (item, shortest) in cases {
        let written = Item::from_rule(&read(&world, &item), &Anchors::project(&world.home, &world.root));
        assert_eq!(json!(written), shortest, "{item}");
    }
}

#[test]
fn an_entry_that_contradicts_itself_is_refused() {
    let cases = [
        (json!({"kind": "direct", "subject": "read*"}), "`kind: tool`"),
        (json!({"kind": "literal", "subject": "a > b", "argument_hash": "00"}), "not the SHA-256"),
        (json!({"kind": "direct", "subject": "a", "argument_hash": "00"}), "only `kind: literal`"),
        (json!({"subject": "a", "grant_kind": "global", "path_scope": "/a"}), "contradicts"),
        (json!({"subject": "a", "grant_kind": "folder", "path_scope": "*"}), "needs a folder"),
        (json!({"subject": "a", "grant_kind": "session"}), "unknown variant"),
        (json!({"subject": "curl :*", "host_scope": "docs.rs"}), "only `web_fetch`"),
        (json!({"subject": "web_fetch", "host_scope": "*"}), "not a host"),
        (json!({"subject": "write", "path_scope": "/a/../b"}), "`..`"),
        (json!({"subject": "write", "path_scope": "src/**"}), "wildcard"),
        (json!({"subject": "write", "path_scope": "~other/a"}), "not expanded"),
        (json!({"subject": "write", "path_scope": ""}), "empty"),
        (json!({"subject": "a", "layer": "global"}), "unknown field"),
        (json!(":*"), "name its program"),
    ];
    for (item, message) in cases {
        assert_says(&[serde_json::from_value::<Item>(item).unwrap_err()], &[message]);
    }
}

#[test]
fn an_item_cannot_loosen_its_list() {
    let world = World::new();
    let item: Item = serde_json::from_value(json!({"subject": "rm :*", "effect": "allow"})).unwrap();
    let rule = item.into_rule(RuleAction::Deny, &Anchors::global(&world.home, None), Layer::Request.into());
    assert_eq!(rule.unwrap().effect, RuleAction::Deny);
}

#[test]
fn an_expiry_has_several_spellings() {
    for text in ["2030-01-31", " 2030/01/31 ", "2030-01-31 00:00", "2030-01-31T00:00:00Z", "2030-01-31T01:00:00+01:00"]
    {
        assert_eq!(parse_expiry(text).unwrap().to_string(), "2030-01-31T00:00:00Z", "{text}");
    }
    for text in ["01/02/2030", "2030-02-30", "soon", ""] {
        assert!(parse_expiry(text).is_err(), "{text}");
    }
}
