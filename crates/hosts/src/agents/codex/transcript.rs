//! Codex's transcripts. Different versions record a command in different ways, and all of them are read.

use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::hook::Hook;
use crate::json::{Object, parse};
use crate::replay::{Record, TranscriptFormat};
use crate::tool::{InputError, Intent};

/// Codex asks when a call is to leave its sandbox, and Hallpass approves no such command. So no prompt is counted.
pub(super) const FORMAT: TranscriptFormat =
    TranscriptFormat { folders: &["sessions", "archived_sessions"], read, prompting: None };

/// The `payload` of a line. Which fields it has depends on its kind.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Item<'a> {
    #[serde(borrow, rename = "type")]
    kind: Cow<'a, str>,
    id: Option<String>,
    call_id: Option<String>,
    name: Option<String>,
    #[serde(alias = "arguments", alias = "action", alias = "item")]
    input: Option<&'a RawValue>,
    cwd: Option<String>,
}

/// A command as a list of words.
#[derive(Deserialize)]
struct Execution {
    command: Vec<String>,
    #[serde(alias = "workdir", alias = "working_directory")]
    cwd: Option<String>,
}

fn read(kind: &str, line: &Object<'_>) -> Result<Option<Record>, InputError> {
    let Some(payload) = line.raw("payload") else { return Ok(None) };
    Ok(match kind {
        "session_meta" | "turn_context" => {
            Some(Record { cwd: parse::<Item<'_>>(payload)?.cwd.map(|cwd| folder(cwd).into()), ..Record::default() })
        }
        "response_item" | "event_msg" => {
            call(parse(payload)?)?.map(|call| Record { calls: vec![call], ..Record::default() })
        }
        _ => None,
    })
}

fn call(item: Item<'_>) -> Result<Option<(Option<String>, Intent)>, InputError> {
    let Some(input) = item.input else { return Ok(None) };
    let intent = match (&*item.kind, item.name.as_deref()) {
        ("function_call", Some("shell")) => serde_json::from_str::<Execution>(&parse::<String>(input)?)?.intent(),
        ("function_call" | "custom_tool_call", Some(name)) => Intent::read(&Hook, name, Some(input))?,
        ("local_shell_call", _) => parse::<Execution>(input)?.intent(),
        ("item_completed", _) => {
            #[derive(Deserialize)]
            struct Completed {
                r#type: String,
                id: Option<String>,
            }
            let Completed { r#type, id } = parse(input)?;
            return Ok(if r#type == "CommandExecution" {
                Some((id, parse::<Execution>(input)?.intent()))
            } else {
                None
            });
        }
        _ => return Ok(None),
    };
    Ok(Some((item.call_id.or(item.id), intent)))
}

impl Execution {
    fn intent(self) -> Intent {
        let is_shell = |program: &str| ["bash", "zsh", "sh"].iter().any(|shell| Path::new(program).ends_with(shell));
        let command = match &self.command[..] {
            [program, option, script] if is_shell(program) && matches!(&**option, "-c" | "-lc") => script.clone(),
            words => shellwords::join(words),
        };
        Intent { folder: self.cwd.map(folder), ..Intent::shell(command) }
    }
}

/// The path of a folder that is recorded as a path or as a `file:` URL. Only in a URL does `%20` stand for a space.
fn folder(recorded: String) -> String {
    let Some(path) = recorded.strip_prefix("file://") else { return recorded };
    let path = path.strip_prefix("localhost").unwrap_or(path);
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned()
}
