//! Laws of the hook.

use authorize::{Engine, Inherited};
use grants::{Document, Settings};
use hosts::Host;
use hosts::hook::{Answer, Call};
use pathscope::ResolvedPath;
use serde_json::Value;

/// Whatever is sent, each hook prints nothing or one JSON object, a failure is never silent where it is the only
/// guard, and only the hook of one host allows.
///
/// Each `/` in the payload stands for a scratch project, so that no search walks the real file system.
pub fn any_payload_gets_a_valid_answer(payload: &[u8]) {
    let scratch = tempfile::tempdir().expect("a scratch home");
    let home = ResolvedPath::folder(scratch.path()).expect("it exists");
    let project = format!("{home}/project/");
    std::fs::create_dir(&project).expect("a scratch project");
    let payload = &payload.split(|&byte| byte == b'/').collect::<Vec<_>>().join(project.as_bytes());
    let document = Document::from_yaml("{allow: ['make :*', mcp__a__b], deny: ['npm :*']}").expect("valid settings");
    let engine = Engine::new(Settings::in_memory(home, None, document), None, &project, Inherited::from_process());
    let mut allows = 0;
    for host in Host::ALL {
        let printed = match Call::read(host, payload, None) {
            Ok(call) if call.start_folder().is_some_and(|folder| !folder.starts_with(&project)) => continue,
            Ok(call) => {
                let answer = call.decide(&engine).answer;
                allows += usize::from(matches!(answer, Answer::Allow(_)));
                call.gate().write(&answer)
            }
            Err(unreadable) => {
                let printed = unreadable.gate.failure(&unreadable.to_string());
                let objects = printed.contains(r#":"deny""#) || printed.contains(r#":"ask""#);
                let event = || serde_json::from_slice::<Value>(payload).map(|it| it["hook_event_name"].clone());
                assert!(objects || !event().is_ok_and(|event| event != "PermissionRequest"), "{host}: {printed}");
                printed
            }
        };
        assert!(printed.is_empty() || serde_json::from_str::<Value>(&printed).is_ok_and(|it| it.is_object()));
    }
    assert!(allows <= 1);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    const PAYLOAD: &str = concat!(
        r#"\{"hook_event_name":"(PreToolUse|PermissionRequest|preToolUse|before(Shell|MCP)Execution|Stop)","#,
        r#""cwd":"/(gone)?",("turn_id":"1",)?("timestamp":1,)?("cursor_version":"3",)?("sandbox":true,)?"#,
        r#""(tool_name|toolName)":"(Bash|Read|Grep|Glob|apply_patch|mcp__a__b|a-b)","#,
        r#""tool_input":(null|"[a{]"|\{"(command|path|glob|pattern)":"(make|npm|[!*,{}/é .]{0,6})"\})\}"#,
    );

    proptest! {
        #![proptest_config(crate::config())]

        #[test]
        fn any_payload_gets_a_valid_answer(payload in prop_oneof![4 => PAYLOAD, 1 => ".{0,8}"]) {
            super::any_payload_gets_a_valid_answer(payload.as_bytes());
        }
    }
}
