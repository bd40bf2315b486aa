//! The tool itself: what a call would delete, and deleting it.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use rmcp::schemars::JsonSchema;
use safety_tokens::{Confirmed, Digest, Payload, Risk, Token};
use serde::{Deserialize, Serialize};

pub(crate) const TOOL: &str = "delete_files";

// An unknown field is refused, so that a misspelt `dry_run` cannot pass for a real call.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(crate = "rmcp::schemars")]
pub(crate) struct Arguments {
    /// Delete the files whose names end in this, such as ".log".
    suffix: String,
    /// Delete nothing, and return a preview and a token.
    #[serde(default)]
    pub(crate) dry_run: bool,
    /// The token from a dry run with the same suffix.
    #[schemars(with = "Option<String>")]
    pub(crate) confirm_token: Option<Token>,
}

/// A line of the preview. With the size and time in it, a file that is rewritten voids the token.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct File {
    pub(crate) name: String,
    bytes: u64,
    modified: SystemTime,
}

/// What a call would do to the folder as it is now.
pub(crate) struct Plan<'a> {
    folder: &'a Path,
    workspace: String,
    risk_class: String,
    arguments: Digest,
    preview: Digest,
    files: Vec<File>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(folder: &'a Path, risk: &Risk, arguments: &Arguments) -> Result<Self> {
        let files = list(folder, &arguments.suffix).context("the folder cannot be listed")?;
        Ok(Self {
            folder,
            workspace: folder.display().to_string(),
            risk_class: risk.class(),
            arguments: Digest::of_arguments(arguments)?,
            preview: Digest::of(&files)?,
            files,
        })
    }

    pub(crate) fn files(&self) -> &[File] {
        &self.files
    }

    pub(crate) fn payload(&self) -> Payload<'_> {
        Payload {
            tool: TOOL,
            workspace: &self.workspace,
            risk_class: &self.risk_class,
            arguments: self.arguments,
            preview: self.preview,
        }
    }

    /// What binds the user's answer to the plan that was shown. It differs from the call's own
    /// payload, so that neither token can stand in for the other.
    pub(crate) fn answer_payload(&self) -> Payload<'_> {
        Payload { tool: "delete_files/answer", ..self.payload() }
    }

    /// Deletes the listed files and no others. Without a proof, it cannot be called.
    #[expect(clippy::needless_pass_by_value, reason = "a proof is good for one run")]
    pub(crate) fn carry_out(self, proof: Confirmed) -> Result<Vec<File>> {
        let (call, answer) = (self.payload(), self.answer_payload());
        ensure!(proof.covers(&call) || proof.covers(&answer), "the proof is for another call");
        for File { name, .. } in &self.files {
            fs::remove_file(self.folder.join(name))
                .with_context(|| format!("stopped at {name:?}; the files before it are deleted"))?;
        }
        Ok(self.files)
    }
}

fn list(folder: &Path, suffix: &str) -> std::io::Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if let Ok(name) = entry.file_name().into_string()
            && name.ends_with(suffix)
            && let metadata = entry.metadata()?
            && metadata.is_file()
        {
            files.push(File { name, bytes: metadata.len(), modified: metadata.modified()? });
        }
    }
    // The system lists in no fixed order, and the preview must hash alike each time.
    files.sort();
    Ok(files)
}
