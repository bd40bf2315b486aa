//! The `hallpass` command line: arguments in, text out.

mod agent;
mod cli;
mod commands;
mod confirm;
mod here;
mod mode;
mod rule;
mod screen;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

/// The exit status for a usage or I/O error. It is the same that `clap` uses.
const FAILURE: u8 = 2;

fn main() -> ExitCode {
    if let Some(hook) = commands::Hook::usual() {
        hook.run();
    }
    if let Some(launcher) = commands::Launcher::usual() {
        return launcher.run();
    }
    cli::Cli::from_process().run().unwrap_or_else(|error| {
        if !is_closed_pipe(&error) {
            // If standard error is closed too, there is nowhere to report that.
            _ = writeln!(anstream::stderr(), "error: {}", authorize::Visible(format_args!("{error:#}")));
        }
        ExitCode::from(FAILURE)
    })
}

/// Whether the program that reads our output has closed the pipe, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
