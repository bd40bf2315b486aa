//! Starting a hook as an agent would.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use serde_json::json;

/// Asks the hook about a call that it must deny under any settings, because an allow or no opinion may print nothing.
/// The call is never run. The hook gets an empty data folder, so it leaves no trace in the user's.
pub(super) fn try_hook(binary: &Path, arguments: &[String]) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let call = json!({"cwd": "/", "tool_name": "Bash", "tool_input": {"command": "hallpass review --list"}});
    let mut payload = tempfile::tempfile_in(&scratch)?;
    payload.write_all(call.to_string().as_bytes())?;
    payload.rewind()?;

    let output = Command::new(binary).args(arguments).env("XDG_DATA_HOME", scratch.path()).stdin(payload).output()?;
    let (answer, complaint) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{}", complaint.lines().next().unwrap_or("it ends with an error"));
    ensure!(answer.contains(r#""deny""#) && !answer.contains("could not judge"), "it answers `{}`", answer.trim());
    Ok(())
}
