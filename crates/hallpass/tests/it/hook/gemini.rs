use serde_json::{Value, json};

use super::{furnished, send, with};

fn payload(tool: &str, input: &Value) -> Value {
    json!({"hook_event_name": "BeforeTool", "cwd": "$HOME/project", "tool_name": tool, "tool_input": input})
}

#[test]
fn it_only_objects() {
    let scratch = furnished();
    for (tool, input, is_denied) in [
        ("run_shell_command", json!({"command": "cargo test"}), false),
        ("run_shell_command", json!({"command": "git push"}), true),
        ("run_shell_command", json!({"command": "cat id_rsa", "dir_path": "$HOME/.ssh"}), true),
        ("read_file", json!({"file_path": "docs/a.md"}), false),
        ("read_file", json!({"file_path": ".env"}), true),
        ("write_file", json!({"file_path": "$HOME/.bashrc", "content": ""}), true),
        ("list_directory", json!({"dir_path": "$HOME/.ssh"}), true),
        ("read_many_files", json!({"include": ["src/**/*.rs", "docs/a.md"]}), false),
        ("read_many_files", json!({"include": ["src/**/*.rs", "$HOME/.ssh/id_*"]}), true),
        ("read_many_files", json!({"include": ["**/*"]}), true),
        ("read_many_files", json!({"include": ["**/*"], "exclude": ["**/.env", "**/dist/**"]}), false),
        ("read_many_files", json!({"include": ["**/*"], "exclude": ["**/*.log"]}), true),
        ("read_many_files", json!({"paths": [".env"]}), true),
        ("grep_search", json!({"pattern": "a"}), true),
        ("web_fetch", json!({"prompt": "Sum up (https://docs.rs), or \"https://docs.rs/a\"."}), false),
        ("web_fetch", json!({"prompt": "Sum up https://docs.rs/a and https://evil.example/b"}), true),
    ] {
        let answer = send(&scratch, "gemini", &payload(tool, &input));
        assert_eq!(answer["decision"], json!(is_denied.then_some("deny")), "{tool} {input}");
    }
}

#[test]
fn an_mcp_tool_is_known_by_its_full_name() {
    let context = json!({"mcp_context": {"server_name": "db", "tool_name": "drop"}});
    assert_eq!(send(&furnished(), "gemini", &with(payload("mcp_d_drop", &json!({})), &context))["decision"], "deny");
}
