//! The tool calls in one line of a transcript, in any agent's format.

use std::path::PathBuf;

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
}

/// What one line says.
#[derive(Debug, Default)]
pub(crate) struct Record {
    /// The session's folder from this line on.
    pub(crate) cwd: Option<PathBuf>,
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
        if kind.is_empty()
            && let Some(command) = line.get("command")?
        {
            // In a plain list of commands each line stands alone, so its folder does not carry over to the next.
            return Ok(Self {
                cwd: None,
                calls: vec![(None, Intent { folder: line.get("cwd")?, ..Intent::shell(command) })],
            });
        }
        let mut formats = Host::ALL.into_iter().filter_map(|host| host.agent().transcripts.as_ref());
        let record =
            formats.find_map(|format| (format.read)(&kind, &line).transpose()).transpose()?.unwrap_or_default();
        Ok(Self { cwd: record.cwd.or(line.get("cwd")?), ..record })
    }
}
