//! A restriction holds, or the person is told why it does not.

use std::fs;

use serde_json::json;

use crate::decisions::answers;
use crate::scratch::Scratch;

#[test]
fn a_restriction_with_a_slip_is_not_saved() {
    let scratch = Scratch::new();
    let cases: [(&[&str], &str); 4] = [
        (&["deny", "“git push :*”"], "use plain quotes"),
        (&["ask", "git\u{a0}push :*"], "U+00A0"),
        (&["deny", "git push :*, git reset :*"], "its own item"),
        (&["deny", "--read", "“docs”"], "quote marks"),
    ];
    for (args, fix) in cases {
        assert!(scratch.error(args).contains(fix), "{args:?}");
    }
    assert!(scratch.stdout(&["rules"]).starts_with("No rules hold"));

    scratch.write("project/“docs”/a", "");
    scratch.stdout(&["deny", "--read", "“docs”"]);
    scratch.stdout(&["deny", "cat 'a,'"]);
    for command in ["cat “docs”/a", "cat a,"] {
        scratch.hallpass(&["check", command]).assert().code(1);
    }
}

#[test]
fn a_batch_line_with_a_slip_is_refused() {
    let answer = &answers(&Scratch::new(), &[json!({"command": "git log", "deny": ["git log :*,"]})])[0];
    assert!(answer["decision"] == "deny" && answer["reason"].as_str().unwrap().contains("`,`"), "{answer}");
}

#[test]
fn a_leading_slash_is_also_the_project_s_root_if_no_such_folder_exists() {
    let scratch = Scratch::new();
    assert_eq!(scratch.stdout(&["deny", "--read", "/usr"]).lines().count(), 1);
    assert!(scratch.stdout(&["deny", "--read", "/secrets"]).contains("~/project/secrets"));
    scratch.write("project/secrets/a", "");
    scratch.hallpass(&["check", "cat secrets/a"]).assert().code(1);
}

#[test]
fn a_move_is_told_by_check_rules_and_the_hook() {
    let mut scratch = Scratch::new();
    scratch.stdout(&["deny", "ls :*"]);
    let told = format!("moved from {}", scratch.project.display());
    fs::rename(&scratch.project, scratch.home.join("renamed")).unwrap();
    scratch.project.set_file_name("renamed");
    for (args, status) in [(&["rules"][..], 0), (&["check", "pwd"], 0), (&["check", "ls"], 1)] {
        let run = scratch.hallpass(args).assert().code(status);
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains(&told), "{args:?}");
    }
    let call = json!({"hook_event_name": "PreToolUse", "cwd": scratch.project, "tool_name": "Bash",
        "tool_input": {"command": "ls"}});
    let output = scratch.hallpass(&["hook", "claude"]).write_stdin(call.to_string()).output().unwrap();
    let answer = String::from_utf8(output.stdout).unwrap();
    assert!(answer.contains(r#""permissionDecision":"deny""#) && answer.contains(&told), "{answer}");

    scratch.stdout(&["revoke", "ls :*"]);
    scratch.hallpass(&["check", "ls"]).assert().success().stderr("");
}
