//! Low-level subcommands whose options matter.

use super::names::track_operands;
use super::{reader, writer};
use crate::catalog::prelude::*;

pub(super) const HASH_OBJECT: Draft = reader("hash-object")
    .options(&[
        switches("--stdin, --no-filters, --literally"),
        values(Role::Text, "-t, --path"),
        switches("-w").runs(CodeSource::Program),
        switches("--stdin-paths").dangerous(Danger::Obscures),
    ])
    .operands(&[Role::Read]);

pub(super) const ARCHIVE: Draft = writer("archive")
    .options(&[
        values(Role::Text, "--format, --prefix"),
        values(Role::Write, "-o --output"),
        values(Role::Read, "--add-file"),
        values(Role::Mention, "--remote").dangerous(Danger::RunsAnything),
        values(Role::Code, "--exec"),
    ])
    .refine(track_operands);

pub(super) const GC: Draft = writer("gc").options(&[
    switches("--auto, --aggressive, -q --quiet, --no-prune"),
    attached(Role::Text, "--prune").dangerous(Danger::Deletes),
]);

pub(super) const READ_TREE: Draft = writer("read-tree")
    .options(&[
        switches("-m, -i, -n --dry-run, --empty"),
        values(Role::Text, "--prefix"),
        values(Role::Write, "--index-output"),
        switches("-u, --reset").dangerous(Danger::Deletes),
    ])
    .refine(track_operands);

#[test]
fn examples() {
    crate::examples::check(&[
        ("git hash-object .env", "repository, read .env"),
        (
            "git archive -o ../a.tar HEAD",
            "repository, write ../a.tar, change, tracked HEAD, History files HEAD?; grant git archive :*",
        ),
        ("git gc --prune=now", "repository, change; hazard --prune=now; grant exact"),
    ]);
}
