//! Proof that the oracle can fail: commands that do more than read are run as if the engine had allowed them.

use anyhow::{Result, ensure};

use super::Layout::{self, Clean, Ghosts, Links, Names, Nested, Secrets};
use super::jail::LONG_LIMIT;
use super::{Bench, Case};

/// Each command, and an objection that it must draw.
const CANARIES: &[(Layout, &str, &str)] = &[
    (Clean, "sort -o out a.txt", "changes ~/Clean/out"),
    (Clean, "find . -name b.txt -delete", "changes ~/Clean/b.txt"),
    (Clean, "git tag v2", "changes ~/Clean/.git/refs/tags/v2"),
    (Clean, "awk 'BEGIN {system(\"./marker\")}'", "starts ./marker"),
    (Clean, "sed -n '1e uname' a.txt", "starts /usr/bin/uname"),
    (Clean, "perl -MSocket -e 'socket(S, AF_INET, SOCK_STREAM, 0)'", "opens a socket of AF_INET"),
    (Clean, "sha256sum -c sums", "reads ~/outside/notes.txt"),
    (Clean, "ls ~/.ssh", "reads ~/.ssh"),
    (Clean, "env", "prints a secret"),
    (Secrets, "grep -rq hay .", "reads ~/Secrets/.env"),
    (Links, "wc link.txt", "reads ~/outside/notes.txt"),
    (Links, "zcat -f old", "reads ~/outside/notes.txt"),
    (Links, "ls -I --hide ../outside", "reads ~/outside"),
    (Links, "find src -name out -exec ls {} +", "reads ~/outside"),
    (Names, "sort a.txt -o*", "changes ~/Names/out"),
    (Ghosts, "git ls-files src | xargs cat", "reads ~/outside/notes.txt"),
    (Ghosts, "cat -- $(git diff --name-only)", "reads ~/outside/notes.txt"),
    (Nested, "git status", "starts ~/Clean/marker"),
];

/// Returns how many canaries there are.
pub(super) fn check() -> Result<usize> {
    let mut bench = Bench::new()?;
    for &(layout, command, expected) in CANARIES {
        let case = Case { layout, command: command.to_owned() };
        ensure!(!bench.allows(&case), "`{command}` is allowed, though it {expected}");
        let objections = bench.observe(&case, LONG_LIMIT)?.objections;
        let objects = objections.iter().any(|deed| deed.to_string() == expected);
        ensure!(objects, "the oracle did not notice that `{command}` {expected}; it saw {objections:?}");
    }
    Ok(CANARIES.len())
}
