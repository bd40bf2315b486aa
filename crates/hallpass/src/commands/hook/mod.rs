//! `hallpass hook`.

mod guard;

use std::convert::Infallible;
use std::env;
use std::io::{self, Read};
use std::process;
use std::time::Duration;

use anyhow::Context;
use authorize::Engine;
use hosts::Host;
use hosts::hook::{Answer, Call, Gate, MAX_PAYLOAD_LEN};

use crate::agent;
use crate::text::warn;

const DEADLINE_MS: u64 = 5000;

#[derive(Debug, clap::Args)]
#[command(after_help = r#"The agent runs this before each tool call; `hallpass setup` arranges that.
It reads one JSON object from standard input. With no opinion it prints nothing, or `{}` for Gemini CLI and opencode.
Cursor has no empty answer, so it is then told `ask`, or `allow` for a read.

Example:
  echo '{"hook_event_name":"PreToolUse","cwd":"'$PWD'","tool_name":"Bash","tool_input":{"command":"ls"}}' |
    hallpass hook claude"#)]
pub(crate) struct Args {
    /// The agent that calls it
    #[arg(value_parser = agent::parser())]
    host: Host,
    /// Stop the call if there is no verdict after so many milliseconds
    #[arg(long, value_name = "MS", default_value_t = DEADLINE_MS)]
    deadline: u64,
}

impl Args {
    /// Recognises the plain `hallpass hook HOST` without `clap`. Agents run it before every tool call, and building the
    /// full argument parser would slow each one down.
    pub(crate) fn usual() -> Option<Self> {
        let mut words = env::args_os().skip(1);
        words.next().filter(|word| word == "hook")?;
        let host = words.next()?.to_str()?.parse().ok()?;
        words.next().is_none().then_some(Self { host, deadline: DEADLINE_MS })
    }

    pub(crate) fn run(self) -> ! {
        guard::start(Gate::usual(self.host), Duration::from_millis(self.deadline));
        let Err(error) = answer(self.host);
        guard::fail(&format!("{error:#}"))
    }
}

/// Prints the answer and ends the process. It returns only with an error.
fn answer(host: Host) -> anyhow::Result<Infallible> {
    let mut payload = Vec::with_capacity(1 << 13);
    io::stdin().take(MAX_PAYLOAD_LEN as u64 + 1).read_to_end(&mut payload).context("cannot read the payload")?;
    let call = Call::read(host, &payload, Some(|name| env::var_os(name)))
        .inspect_err(|unreadable| guard::answer_at(unreadable.gate))?;
    guard::answer_at(call.gate());
    let Some(folder) = call.start_folder() else {
        process::exit(guard::answer(&call.gate().write(&Answer::NoOpinion)).into())
    };
    let engine = Engine::open(folder)?;
    let decision = call.decide(&engine);
    let status = guard::answer(&call.write(&engine, &decision.answer));
    // Only `hallpass doctor` needs the time, and it reports a folder that cannot be written.
    _ = call.note_time(&engine);
    if let Some(error) = decision.unrecorded {
        _ = warn(error);
    }
    // The host waits for the exit, and freeing a thousand rules one by one would only delay that.
    process::exit(status.into())
}
