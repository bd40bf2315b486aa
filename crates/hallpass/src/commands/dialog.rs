//! `hallpass dialog`.

use std::env;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use authorize::Engine;
use hosts::Host;
use hosts::dialog::Dialog;
use hosts::hook::MAX_PAYLOAD_LEN;

use crate::agent;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The agent whose plug-in calls it
    #[arg(value_parser = agent::parser())]
    host: Host,
}

impl Args {
    /// On an error nothing is printed, and the plug-in leaves the call to the agent's own dialog.
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let mut message = Vec::new();
        io::stdin().take(MAX_PAYLOAD_LEN as u64 + 1).read_to_end(&mut message)?;
        let dialog = Dialog::read(self.host, &message, Some(|name| env::var_os(name)))?;
        let reply = match dialog.start_folder() {
            Some(folder) => dialog.reply(&mut super::confine::offered_to(Engine::open(folder)?))?,
            None => serde_json::json!({}),
        };
        writeln!(io::stdout(), "{reply}")?;
        Ok(ExitCode::SUCCESS)
    }
}
