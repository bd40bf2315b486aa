//! Comparing files, and the options of every subcommand that prints a patch.

use super::names::{is_one_revision, print_names, track_operands};
use super::{hazardous, reader};
use crate::catalog::prelude::*;
use crate::catalog::vcs::doubt_dashed_values;
use crate::{FollowedLinks, TreeFilter, TreeVisit};

pub(super) const SWITCHES: Options = switches(
    "-p -u --patch, -s --no-patch, --raw, --patch-with-raw, --patch-with-stat, --numstat, --shortstat, --summary, \
     --compact-summary, --cumulative, --name-only, --name-status, --check, -z, --no-color, --no-color-moved, \
     --minimal, --patience, --histogram, --indent-heuristic, --no-indent-heuristic, --no-renames, --rename-empty, \
     --no-rename-empty, --full-index, --binary, --find-copies-harder, -D --irreversible-delete, --pickaxe-all, \
     --pickaxe-regex, -R, --no-relative, -a --text, --ignore-cr-at-eol, --ignore-space-at-eol, \
     -b --ignore-space-change, -w --ignore-all-space, --ignore-blank-lines, -W --function-context, --exit-code, \
     --quiet, --no-ext-diff, --no-textconv, --no-prefix, --default-prefix, --ita-invisible-in-index, -c, --cc, --dd, \
     -m, -r, -t, --combined-all-paths, --no-diff-merges, --no-abbrev, --root",
);
pub(super) const ATTACHED: Options = attached(
    Role::Text,
    "--stat, -U --unified, --color, --color-moved, --color-words, --word-diff, -X --dirstat, --dirstat-by-file, \
     --submodule, --abbrev, -B --break-rewrites, -M --find-renames, -C --find-copies, --relative, --ignore-submodules",
);
pub(super) const VALUES: Options = values(
    Role::Text,
    "--diff-filter, -S, -G, -l, -I --ignore-matching-lines, --diff-algorithm, --anchored, --stat-width, \
     --stat-name-width, --stat-graph-width, --stat-count, --color-moved-ws, --word-diff-regex, --ws-error-highlight, \
     --find-object, --skip-to, --rotate-to, --inter-hunk-context, --src-prefix, --dst-prefix, --line-prefix, \
     --output-indicator-new, --output-indicator-old, --output-indicator-context, --diff-merges",
);
pub(super) const ORDER: Options = values(Role::Read, "-O");
pub(super) const OUTPUT: Options = values(Role::Write, "--output");
pub(super) const DRIVERS: Options = switches("--ext-diff, --textconv").runs(CodeSource::Files);

const SIDES: Options =
    switches("--cached --staged, --merge-base, --no-index, -1 --base, -2 --ours, -3 --theirs, --oneline");
const OPTIONS: &[Options] = &[SWITCHES, ATTACHED, SIDES, VALUES, ORDER, OUTPUT, DRIVERS];

pub(super) const DIFF: Draft = reader("diff").options(OPTIONS).refine(diff);
pub(super) const DIFF_INDEX: Draft = reader("diff-index").options(OPTIONS).refine(super::history::walk);
pub(super) const DIFF_FILES: Draft = reader("diff-files").options(OPTIONS).refine(super::history::walk);
pub(super) const DIFF_TREE: Draft = super::history::viewer("diff-tree");

pub(super) const RANGE_DIFF: Draft = reader("range-diff")
    .options(&[
        switches("--no-dual-color, --left-only, --right-only, --no-notes"),
        values(Role::Text, "--creation-factor"),
        SWITCHES,
        ATTACHED,
    ])
    .refine(track_operands);

pub(super) const DIFFTOOL: Draft =
    hazardous("difftool", Danger::RunsAnything).options(&[values(Role::Code, "-x --extcmd")]);
pub(super) const MERGETOOL: Draft = hazardous("mergetool", Danger::RunsAnything);

fn diff(call: &mut Call<'_>) {
    doubt_dashed_values(call);
    let operands = call.operands();
    // Two paths imply `--no-index` if one of them lies outside the work tree.
    let may_leave =
        |path: &ArgValue<'_>| path.start().starts_with('/') || path.start().split('/').any(|part| part == "..");
    let may_be_pair = operands.len() == 2 && call.operands_before_dashes.unwrap_or(0) == 0;
    if call.has(&["--no-index"]) || (may_be_pair && operands.iter().any(may_leave)) {
        return call.visit(Access::Read, &operands, TreeFilter::default());
    }
    call.meaning.reads_operands_without_repository = may_be_pair;
    track_operands(call);
    if call.has(&["--name-only"])
        && call.has_only(&["--name-only", "--cached", "--diff-filter", "--relative", "-z"])
        && names_only_indexed_files(call)
    {
        // They start at the top of the work tree, so in a folder below it they may name any file.
        let filter = TreeFilter { links: FollowedLinks::Follow, names_from_top: true, ..TreeFilter::default() };
        print_names(call, Some(TreeVisit { roots: vec![ArgValue::HERE], filter }));
    }
}

/// A name that is only in history cannot be checked, and may look like an option or like several words.
fn names_only_indexed_files(call: &Call<'_>) -> bool {
    let operands = &call.meaning.operands;
    let leaves_out_deleted = |letters: &str| {
        let takes_only = letters.contains(char::is_uppercase);
        !letters.contains(['D', '*']) && (takes_only || letters.contains('d'))
    };
    let mut filters = call.given(&["--diff-filter"]).map(|given| given.value.and_then(ArgValue::text)).peekable();
    let is_filtered = filters.peek().is_some() && filters.all(|letters| letters.is_some_and(leaves_out_deleted));
    match operands[..call.operands_before_dashes.unwrap_or(operands.len())] {
        [] => is_filtered || !call.has(&["--cached"]),
        [revision] => is_filtered && is_one_revision(revision),
        _ => false,
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        (
            "git diff --stat -U5 main..HEAD -- src",
            "repository, tracked main..HEAD, tracked src, IndexAndHistory files src, submodules",
        ),
        ("git diff --no-index a b", "repository, read tree a b, submodules"),
        ("git diff . ../empty", "repository, read tree . ../empty, Index files .? ../empty?, submodules"),
        ("git diff -O.env --output out", "repository, read .env, write out, Index files, submodules"),
        ("git diff --ext-diff", "repository, run, Index files, submodules; grant git diff :*"),
        ("git diff --staged --name-only", "repository"),
        ("git diff --staged --name-only --diff-filter=d", "repository; prints Line names . (follow)"),
        ("git diff --name-only", "repository, submodules; prints Line names . (follow)"),
        ("git diff --name-only --diff-filter=AM a..b", "repository, tracked a..b, submodules"),
        ("git diff --name-only --line-prefix=/", "repository, submodules"),
        ("git difftool -x cmd", "repository, run inline, change; hazard difftool cmd; grant never"),
    ]);
}
