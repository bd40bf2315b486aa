//! Requirements.

use safety_tokens::Requirement::{Confirmation, DryRunAndConfirmation};
use safety_tokens::{Annotations, Requirement, Risk, RiskLabel, RiskReason};
use serde_json::json;

#[test]
fn the_strictest_declaration_applies() {
    let method = |name: &str| DryRunAndConfirmation(RiskReason::Method(name.into()));
    let confirm = |label| Confirmation(RiskReason::Label(label));
    let labelled_destructive = DryRunAndConfirmation(RiskReason::Label(RiskLabel::Destructive));
    let cases: &[(&[&str], bool, &str, Requirement)] = &[
        (&[], false, "", Requirement::None),
        (&["read", "write", ""], false, " get ", Requirement::None),
        (&[], false, "HEAD", Requirement::None),
        (&[], false, "OPTIONS", Requirement::None),
        (&[], false, "DELETE", method("DELETE")),
        (&[], false, " post\r\n", method("POST")),
        (&[], false, "Put", method("PUT")),
        (&["admin"], true, "PATCH", method("PATCH")),
        (&[], false, "PURGE", method("PURGE")),
        (&["admin"], true, "GET", DryRunAndConfirmation(RiskReason::Destructive)),
        (&["billing"], false, "GET", confirm(RiskLabel::Billing)),
        (&["read", " ADMIN "], false, "", confirm(RiskLabel::Admin)),
        (&["permission_change"], false, "", confirm(RiskLabel::PermissionChange)),
        (&["External-Side-Effect"], false, "", confirm(RiskLabel::ExternalSideEffect)),
        (&["admin", "destructive"], false, "", labelled_destructive.clone()),
        (&[" Destructive", "admin"], false, "", labelled_destructive),
    ];
    for (labels, destructive, method, expected) in cases {
        let risk = Risk::new().with_labels(*labels).with_destructive(*destructive).with_method(method);
        assert_eq!(risk.requirement(), *expected, "{risk:?}");
    }
}

#[test]
fn annotations_have_the_defaults_of_mcp() {
    let destructive = DryRunAndConfirmation(RiskReason::DestructiveHint);
    for (hints, expected) in [
        (json!({}), &destructive),
        (json!({"title": "Remove", "idempotentHint": true, "readOnlyHint": null}), &destructive),
        (json!({"openWorldHint": false}), &destructive),
        (json!({"readOnlyHint": true}), &Requirement::None),
        (json!({"readOnlyHint": true, "destructiveHint": true}), &Requirement::None),
        (json!({"destructiveHint": false}), &Confirmation(RiskReason::OpenWorldHint)),
        (json!({"destructiveHint": false, "openWorldHint": false}), &Requirement::None),
    ] {
        let risk = Risk::new().with_annotations(serde_json::from_value(hints.clone()).unwrap());
        assert_eq!(risk.requirement(), *expected, "{hints}");
    }
}

#[test]
fn a_later_declaration_takes_nothing_back() {
    let read_only = Annotations { read_only_hint: Some(true), ..Annotations::default() };
    let risk = Risk::new().with_destructive(true).with_method("DELETE");
    let softened = risk.clone().with_destructive(false).with_method("GET");
    assert_eq!(softened.with_annotations(read_only), risk);
}

#[test]
fn a_requirement_says_what_it_needs_and_why() {
    let additive = Annotations { destructive_hint: Some(false), ..Annotations::default() };
    for (risk, dry_run, reason) in [
        (Risk::new(), false, None),
        (Risk::new().with_labels([RiskLabel::Billing]), false, Some("the tool is labelled billing")),
        (Risk::new().with_method("x\ny"), true, Some(r"the HTTP method X\nY may change data")),
        (
            Risk::new().with_annotations(additive).with_labels(["destructive"]),
            true,
            Some("the tool is labelled destructive"),
        ),
        (
            Risk::new().with_labels(["admin"]).with_annotations(Annotations::default()),
            true,
            Some("the tool's annotations allow it to destroy data"),
        ),
    ] {
        let requirement = risk.requirement();
        assert_eq!(requirement.needs_dry_run(), dry_run, "{risk:?}");
        assert_eq!(requirement.needs_confirmation(), reason.is_some(), "{risk:?}");
        assert_eq!(requirement.reason().map(RiskReason::to_string).as_deref(), reason);
    }
}

#[test]
fn the_class_ignores_order_and_repetition() {
    for labels in [["write", "Admin", "destructive"], ["admin", "write", "admin"]] {
        let risk = Risk::new().with_labels(labels).with_method("put").with_destructive(true);
        assert_eq!(risk.class(), "PUT+admin+destructive+write");
    }
}
