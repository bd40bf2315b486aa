//! Subcommands that walk through commits.

use super::diff;
use super::names::{track, track_operands};
use super::{hazardous, reader};
use crate::catalog::prelude::*;
use crate::catalog::vcs::doubt_dashed_values;

const SWITCHES: Options = switches(
    "--oneline, -NUM, --all, --graph, --follow, --reverse, --merges, --no-merges, --first-parent, --no-decorate, \
     --source, --mailmap --use-mailmap, --no-mailmap, --full-diff, --log-size, --all-match, --invert-grep, \
     -i --regexp-ignore-case, --basic-regexp, -E --extended-regexp, -F --fixed-strings, -P --perl-regexp, \
     --remove-empty, --no-min-parents, --no-max-parents, --exclude-first-parent-only, --not, --reflog, \
     --single-worktree, --ignore-missing, --bisect, --cherry-mark, --cherry-pick, --left-only, --right-only, --cherry, \
     -g --walk-reflogs, --merge, --boundary, --simplify-by-decoration, --show-pulls, --full-history, --dense, \
     --sparse, --simplify-merges, --date-order, --author-date-order, --topo-order, --do-walk, --abbrev-commit, \
     --no-abbrev-commit, --no-expand-tabs, --no-notes, --relative-date, --parents, --children, --left-right, \
     --no-show-signature, --no-commit-id, --count, --objects, --no-object-names, --timestamp, --no-commit-header, \
     --clear-decorations, -q",
);
const ATTACHED: Options = attached(
    Role::Text,
    "--format --pretty, --decorate, --branches, --tags, --remotes, --no-walk, --ancestry-path, --expand-tabs, \
     --notes, --show-linear-break, --min-parents, --max-parents, --disk-usage",
);
const VALUES: Options = values(
    Role::Text,
    "-n --max-count, --skip, --since --after, --until --before, --since-as-filter, --author, --committer, --grep, \
     --grep-reflog, --glob, --exclude, --date, --encoding, -L, --decorate-refs, --decorate-refs-exclude",
);
const SIGNATURES: Options = switches("--show-signature").runs(CodeSource::Program);

const OPTIONS: &[Options] = &[
    SWITCHES,
    ATTACHED,
    VALUES,
    diff::SWITCHES,
    diff::ATTACHED,
    diff::VALUES,
    diff::ORDER,
    diff::OUTPUT,
    diff::DRIVERS,
    SIGNATURES,
];

pub(super) const LOG: Draft = viewer("log whatchanged");
pub(super) const SHOW: Draft = viewer("show");

pub(super) const REV_LIST: Draft = reader("rev-list").options(OPTIONS).refine(|call| {
    walk(call);
    if call.has(&["--count"]) && call.has_only(&["--count", "--all", "--no-merges", "--first-parent", "--since"]) {
        call.prints(KnownOutput::Atom);
    }
});

pub(super) const SHORTLOG: Draft = reader("shortlog")
    .options(&[
        switches("-n --numbered, -s --summary, -e --email, -c --committer"),
        attached(Role::Text, "-w"),
        values(Role::Text, "--group, --max-count, --since --after, --until --before, --author, --grep, --date"),
        SWITCHES,
        ATTACHED,
    ])
    .refine(walk);

pub(super) const REFLOG: Draft = viewer("reflog").subcommands(&[
    viewer("show"),
    reader("list"),
    reader("exists").operands(&[Role::Text]),
    hazardous("expire", Danger::Deletes),
    hazardous("delete, drop", Danger::Deletes),
    hazardous("write", Danger::RewritesHistory),
]);

pub(super) const BLAME: Draft = reader("blame annotate")
    .options(&[
        switches(
            "-b, --root, --show-stats, -l, -t, -p --porcelain, --line-porcelain, --incremental, --progress, \
             --no-progress, -c, --score-debug, -f --show-name, -n --show-number, -s, -e --show-email, -w, \
             --color-lines, --color-by-age, --first-parent, --reverse, --minimal, --no-textconv",
        ),
        attached(Role::Text, "-M, -C, --abbrev"),
        values(Role::Text, "-L, --date, --since, --encoding, --ignore-rev"),
        values(Role::Read, "--contents, -S, --ignore-revs-file"),
    ])
    .refine(track_operands);

pub(super) const FORMAT_PATCH: Draft = reader("format-patch")
    .options(&[
        switches("--stdout, -NUM, -n --numbered, -N --no-numbered, -s --signoff, -k --keep-subject, --cover-letter"),
        values(Role::Write, "-o --output-directory, --output"),
        values(Role::Read, "--signature-file, --description-file"),
    ])
    .refine(|call| {
        track_operands(call);
        if !call.has(&["--stdout"]) {
            call.run(CodeSource::Program);
        }
    });

/// A subcommand that takes the words of `git log`.
pub(super) const fn viewer(names: &'static str) -> Draft {
    reader(names).options(OPTIONS).refine(walk)
}

pub(super) fn walk(call: &mut Call<'_>) {
    doubt_dashed_values(call);
    track_operands(call);
    let ranges = call.values(&["-L"]);
    for range in ranges {
        track(call, file_of_range(range));
    }
    run_verifier_for(call, "%G");
}

/// A format that holds `placeholder` makes git run the program that checks signatures.
pub(super) fn run_verifier_for(call: &mut Call<'_>, placeholder: &str) {
    let holds_it = |text: &str| text.replace(['+', '-', ' ', '*'], "").contains(placeholder);
    if call
        .given(&["--format", "--sort", "--group"])
        .filter_map(|given| given.value)
        .any(|one| one.text().is_none_or(holds_it))
    {
        call.run(CodeSource::Program);
    }
}

/// The file of `start,end:file` or `:function:file`. With further colons we cannot tell where it starts.
fn file_of_range(range: ArgValue<'_>) -> ArgValue<'_> {
    let file = range.strip_prefix(":").unwrap_or(range).split_once(':').map(|(_, file)| file);
    file.filter(|file| !file.start().contains(':')).unwrap_or(range.obscured())
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git log --oneline -5 -n3 --format=%h --grep x", "repository"),
        ("git log -L /main/,+1:.env -L:main:a.rs", "repository, tracked .env, tracked a.rs"),
        ("git log -L /a:b/,+1:.env", "repository, tracked …"),
        ("git log --format=%+G?", "repository, change; grant git log :*"),
        (
            "git log --grep -q --grep --output=x",
            "repository, unknown -q, unknown --output=x, History files, mention x; hazard -q --output=x; grant exact",
        ),
        ("git show --output=marker $n", "repository, write marker, tracked …, History files …?, AnyObject files"),
        ("git rev-list --count a..b", "repository, tracked a..b; prints Atom"),
        ("git rev-list --count --left-right a...b", "repository, tracked a...b"),
        ("git shortlog -sn --all", "repository"),
        ("git reflog -5", "repository"),
        ("git reflog expire", "repository, change; hazard expire; grant exact"),
        ("git blame --contents .env -L 1,2 a", "repository, read .env, tracked a"),
    ]);
}
