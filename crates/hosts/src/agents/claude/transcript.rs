//! Claude Code's transcripts, in which a tool call is a `tool_use` block of an assistant's message.

use super::hook::Hook;
use super::prompts;
use crate::json::{Object, Text, parse};
use crate::replay::{AgentMode, Record, TranscriptFormat};
use crate::tool::{InputError, Intent};

pub(super) const FORMAT: TranscriptFormat =
    TranscriptFormat { folders: &["projects"], read, prompting: Some(prompts::load) };

fn read(kind: &str, line: &Object<'_>) -> Result<Option<Record>, InputError> {
    let session = line.get("sessionId").ok().flatten();
    if let ("user" | "permission-mode", Ok(Some(Text(name)))) = (kind, line.get("permissionMode")) {
        let mode = match &*name {
            "default" => AgentMode::Asks,
            "acceptEdits" => AgentMode::AcceptsEdits,
            _ => AgentMode::Decides,
        };
        return Ok(Some(Record { mode: Some(mode), session, ..Record::default() }));
    }
    let ("assistant", Some(message)) = (kind, line.raw("message")) else { return Ok(None) };
    let content = parse::<Object<'_>>(message)?.raw("content").ok_or(InputError::Missing("content"))?;
    let blocks: Vec<Object<'_>> = if content.get().starts_with('[') { parse(content)? } else { Vec::new() };
    let mut record = Record { session, ..Record::default() };
    for block in blocks {
        if block.get("type")?.is_some_and(|Text(kind)| kind == "tool_use") {
            let name: String = block.get("name")?.unwrap_or_default();
            record.calls.push((block.get("id")?, Intent::read(&Hook, &name, block.raw("input"))?));
        }
    }
    Ok(Some(record))
}
