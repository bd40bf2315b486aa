//! The arguments of the program as a whole.

use std::io::{self, Write};
use std::process::{self, ExitCode};

use authorize::Visible;
use clap::Parser;
use clap::error::{ContextKind, ContextValue};

use crate::commands::Command;

/// Decides whether an AI agent's shell command or tool call may run.
#[derive(Debug, Parser)]
#[command(
    version,
    after_help = "\
Examples:
  hallpass setup                     become the hook of your coding agents
  hallpass replay --pick             choose grants from your own history
  hallpass check 'git log | head'    see how a command is judged
  hallpass allow 'cargo test :*'"
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

impl Cli {
    /// The arguments of this process. It ends the process after a usage error, or a request for help.
    pub(crate) fn from_process() -> Self {
        Self::try_parse().unwrap_or_else(|error| exit_visibly(error))
    }

    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        self.command.run()
    }
}

/// As [`clap::Error::exit`], with the control characters escaped in any argument that the error repeats.
fn exit_visibly(mut error: clap::Error) -> ! {
    let escape = |(kind, value): (ContextKind, &ContextValue)| match value {
        ContextValue::String(text) if text.contains(grants::is_invisible) => Some((kind, Visible(text).to_string())),
        _ => None,
    };
    let escaped: Vec<_> = error.context().filter_map(escape).collect();
    if escaped.is_empty() {
        error.exit();
    }
    for (kind, text) in escaped {
        error.insert(kind, ContextValue::String(text));
    }
    // A tip repeats the argument, and so may the message of the value's own parser.
    error.remove(ContextKind::Suggested);
    _ = error.render().to_string().lines().try_for_each(|line| writeln!(io::stderr(), "{}", Visible(line)));
    process::exit(crate::FAILURE.into())
}
