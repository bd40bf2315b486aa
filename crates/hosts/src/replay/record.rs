//! The tool calls in one line of a transcript, in any agent's format.

use std::path::PathBuf;

use grants::Timestamp;

use super::prompts::{AgentMode, LoadPrompting};
use crate::Host;
use crate::json::{Object, Text};
use crate::text::without_mark;
use crate::tool::{InputError, Intent};

/// Where an agent keeps its transcripts, and how to read them.
pub(crate) struct TranscriptFormat {
    /// The folders of transcripts, relative to the agent's folder.
    pub(crate) folders: &'static [&'static str],
    /// Reads a line, given its `type` and all its fields. It returns `None` for a line that is not this agent's.
    pub(crate) read: fn(&str, &Object<'_>) -> Result<Option<Record>, InputError>,
    /// How to tell when the agent asks by itself. There is none if a grant would not spare its prompts.
    pub(crate) prompting: Option<LoadPrompting>,
}

/// What one line says.
#[derive(Debug, Default)]
pub(crate) struct Record {
    /// The session's folder from this line on.
    pub(crate) cwd: Option<PathBuf>,
    /// The agent's mode from this line on.
    pub(crate) mode: Option<AgentMode>,
    /// The session's id, which its subagents share.
    pub(crate) session: Option<String>,
    /// The agent that wrote the line. A plain list of commands has none.
    pub(crate) host: Option<Host>,
    pub(crate) time: Option<Timestamp>,
    /// Each call with its id. A resumed session repeats earlier calls under the same ids.
    pub(crate) calls: Vec<(Option<String>, Intent)>,
}

impl Record {
    pub(super) fn read(line: &[u8]) -> Result<Self, InputError> {
        let line = without_mark(line).trim_ascii();
        if line.is_empty() {
            return Ok(Self::default());
        }
        let line: Object<'_> = serde_json::from_slice(line)?;
        let kind = line.get("type")?.map(|Text(kind)| kind).unwrap_or_default();
        let time = line.get("timestamp").ok().flatten();
        if kind.is_empty()
            && let Some(command) = line.get("command")?
        {
            // In a plain list of commands each line stands alone, so its folder does not carry over to the next.
            return Ok(Self {
                time,
                calls: vec![(None, Intent { folder: line.get("cwd")?, ..Intent::shell(command) })],
                ..Self::default()
            });
        }
        let read = |host: Host| {
            let record = (host.agent().transcripts.as_ref()?.read)(&kind, &line).transpose()?;
            Some(record.map(|record| Self { host: Some(host), ..record }))
        };
        let record = Host::ALL.into_iter().find_map(read).transpose()?.unwrap_or_default();
        Ok(Self { cwd: record.cwd.or(line.get("cwd")?), time, ..record })
    }
}
