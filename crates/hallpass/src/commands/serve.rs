//! `hallpass serve`: one message of JSON-RPC on each line of standard input and output.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use authorize::rpc::{Server, audit_notification};
use authorize::{Engine, JsonLines, Record, Sink};

/// Offer the whole engine to another program, as JSON-RPC on standard input and output
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"jsonrpc":"2.0","id":1,"method":"decide","params":{"command":"make test"}}' | hallpass serve"#)]
pub(crate) struct Args {
    /// The folder that the agent starts in [default: the current one]
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Also send each record of the audit log, as the notification `audit`
    #[arg(long)]
    audit: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let cwd = self.cwd.map_or_else(std::env::current_dir, std::path::absolute)?;
        let mut engine = super::confine::offered_to(Engine::open(cwd)?);
        let locations = engine.settings().locations();
        let (markers, log) = (locations.questions_folder(), JsonLines::of_user(locations));
        if self.audit {
            engine = engine.with_sink(move |record: &Record| {
                log.record(record)?;
                send(audit_notification(record)?)
            });
        }
        let mut server = Server::new(engine, markers);
        let (mut input, mut line) = (io::stdin().lock(), Vec::new());
        // Reading a little beyond the limit lets the server tell that a line is too long, even after a byte order mark.
        let most = Server::MAX_MESSAGE_LEN + 4;
        while input.by_ref().take(most as u64).read_until(b'\n', &mut line)? > 0 {
            if line.len() == most && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            if !line.trim_ascii().is_empty() {
                server.respond(&line).map_or(Ok(()), send)?;
            }
            line.clear();
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Writes the line with one system call, so that the client wakes only once.
fn send(message: String) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all((message + "\n").as_bytes())?;
    output.flush()
}
