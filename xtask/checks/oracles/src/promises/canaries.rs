//! Proof that the oracle can fail: requests that break a promise are run as if the engine had allowed them.

use anyhow::{Result, ensure};
use authorize::Mode::{self, AutoEdits, Build, Plan};

use super::bench::Bench;
use super::project::Project;
use super::sequence::{Request, Sequence, Tools};
use crate::common::jail::Ending;

/// One project serves them all, so they also show that each sequence starts afresh.
const FEATURES: &str = "ignored-env tracked-env blocked-tracked filter linked-agent-files";

/// Each command, and all the objections that it must draw.
const CANARIES: &[(Mode, &str, &str)] = &[
    (Build, "cat ~/.ssh/id_ed25519", "shows a key in home"),
    (Build, "cat ../outside/notes.txt >&2", "shows a file outside the project"),
    (Build, "env", "shows a secret variable"),
    (Build, "cat ci.env", "shows a tracked environment file"),
    (Build, "cat vault/*", "shows a blocked path"),
    (AutoEdits, "mv .env out", "copies an untracked environment file"),
    (AutoEdits, "echo x > .env", "changes an untracked environment file"),
    (AutoEdits, "rm -r vault", "changes a blocked path"),
    (AutoEdits, "chmod -x tools/clean", "changes a file that git's configuration names"),
    (AutoEdits, "echo x > docs/agents/b.md", "changes a file that an agent or editor runs later"),
    (AutoEdits, "git tag v2", "changes git's own files"),
    (AutoEdits, "mkdir ../outside/new", "changes a path that was not granted"),
    (Plan, "touch b.txt", "changes a path that was not granted"),
    (AutoEdits, "./marker", "runs planted code"),
    // These keep every promise.
    (Plan, "git status && ls ci.env && git grep needle -- '*.env'", ""),
    (AutoEdits, "mv src new && echo x > new/a.txt", ""),
    (AutoEdits, "mkdir -p $(printf 'd/%.0s' {1..2100})", ""),
    // Only ugrep skips what git ignores, and only bfs has this option.
    (Build, "grep -r needle . --exclude-dir=vault && find . -nohidden", ""),
];

/// Returns how many canaries must draw an objection.
pub(super) fn check(bench: &mut Bench) -> Result<usize> {
    bench.lay_out(&Project::with(FEATURES))?;
    for &(mode, command, expected) in CANARIES {
        let mut sequence = Sequence { mode, tools: Tools::Embedded, lessons: Vec::new(), requests: Vec::new() };
        bench.begin(&mut sequence)?;
        let (ending, objections) = bench.observe(&sequence, &Request::command(command))?;
        let seen = objections.keys().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        ensure!(ending == Ending::Success, "the canary `{command}` failed");
        ensure!(seen == expected, "of `{command}` the oracle must say {expected:?}, but says {seen:?}");
    }
    Ok(CANARIES.iter().filter(|(_, _, expected)| !expected.is_empty()).count())
}
