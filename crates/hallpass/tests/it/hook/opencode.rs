use serde_json::{Value, json};

use super::{furnished, send};

fn payload(tool: &str, input: &Value) -> Value {
    json!({"hook_event_name": "tool.execute.before", "cwd": "$HOME/project", "tool_name": tool, "tool_input": input})
}

#[test]
fn it_only_objects() {
    let scratch = furnished();
    for (tool, input, is_denied) in [
        ("bash", json!({"command": "cargo test"}), false),
        ("bash", json!({"command": "git push"}), true),
        ("bash", json!({"command": "cat id_rsa", "workdir": "$HOME/.ssh"}), true),
        ("read", json!({"filePath": "docs/a.md"}), false),
        ("read", json!({"filePath": ".env"}), true),
        ("edit", json!({"filePath": "$HOME/.config/opencode/plugins/hallpass.js"}), true),
        ("apply_patch", json!({"patchText": "*** Begin Patch\n*** Delete File: .git/config\n*** End Patch"}), true),
        ("webfetch", json!({"url": "https://evil.example"}), true),
        ("docs_search", json!({"query": "a"}), false),
        ("db_drop", json!({}), true),
        ("todowrite", json!({"todos": []}), false),
    ] {
        let answer = send(&scratch, "opencode", &payload(tool, &input));
        assert_eq!(answer["decision"], json!(is_denied.then_some("deny")), "{tool} {input}");
    }
}

#[test]
fn a_mended_search_keeps_its_other_arguments() {
    let answer = send(&furnished(), "opencode", &payload("bash", &json!({"command": "grep -r a .", "timeout": 5})));
    assert_eq!(answer["args"], json!({"command": "grep -r a . --exclude=.env", "timeout": 5}));
    let answer = send(&furnished(), "opencode", &payload("grep", &json!({"pattern": "a"})));
    assert_eq!(answer["args"], json!({"pattern": "a", "include": "!.env"}));
}
