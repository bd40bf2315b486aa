//! Branches, tags and other references.

use super::history::run_verifier_for;
use super::{hazardous, reader, surely_has, writer};
use crate::catalog::prelude::*;

/// Options that imply a listing. We take the commit after one for an operand, as it may be left out.
const FILTERS: &[&str] = &["--contains", "--no-contains", "--merged", "--no-merged", "--points-at"];
const FILTER_OPTIONS: Options = attached(Role::Text, "--contains, --no-contains, --merged, --no-merged");
const LAYOUT: Options = attached(Role::Text, "--color, --column, --abbrev");
const ORDER: Options = values(Role::Text, "--sort, --format, --points-at");

pub(super) const BRANCH: Draft = reader("branch")
    .does(Work::LocalHistory)
    .options(&[
        switches(
            "--show-current, -a --all, -r --remotes --remote, -l --list, -v --verbose, -q --quiet, \
             -i --ignore-case, --no-color, --no-column, --no-abbrev, --omit-empty",
        ),
        FILTER_OPTIONS,
        LAYOUT,
        ORDER,
        switches("-d --delete, -m --move, -c --copy, --no-track, --unset-upstream, --edit-description")
            .runs(CodeSource::Program),
        attached(Role::Text, "-t --track").runs(CodeSource::Program),
        values(Role::Text, "-u --set-upstream-to").runs(CodeSource::Program),
        switches("-D, -M, -C, -f --force").dangerous(Danger::Deletes),
    ])
    .operands(&[Role::Text])
    .refine(list_or_create);

pub(super) const TAG: Draft = reader("tag")
    .does(Work::LocalHistory)
    .options(&[
        switches("-l --list, -i --ignore-case, --no-column, --omit-empty"),
        attached(Role::Text, "-n"),
        FILTER_OPTIONS,
        LAYOUT,
        ORDER,
        switches("-a --annotate, -s --sign, --no-sign, -v --verify, -e --edit").runs(CodeSource::Program),
        values(Role::Text, "-m --message, -u --local-user, --cleanup, --trailer").runs(CodeSource::Program),
        values(Role::Read, "-F --file").runs(CodeSource::Program),
        switches("-d --delete, -f --force").dangerous(Danger::Deletes),
    ])
    .operands(&[Role::Text])
    .refine(list_or_create);

pub(super) const FOR_EACH_REF: Draft = reader("for-each-ref")
    .options(&[
        switches("-s --shell, -p --perl, --python, --tcl, --ignore-case, --omit-empty, --include-root-refs, --stdin"),
        values(Role::Text, "--count, --exclude"),
        FILTER_OPTIONS,
        LAYOUT,
        ORDER,
    ])
    .operands(&[Role::Text])
    .refine(|call| run_verifier_for(call, "signature"));

pub(super) const SHOW_REF: Draft = reader("show-ref")
    .options(&[
        switches("--head, --branches --heads, --tags, -d --dereference, --verify, --exists, -q --quiet"),
        attached(Role::Text, "-s --hash, --abbrev"),
    ])
    .operands(&[Role::Text]);

pub(super) const SYMBOLIC_REF: Draft = reader("symbolic-ref")
    .options(&[
        switches("-q --quiet, --short, --recurse, --no-recurse"),
        values(Role::Text, "-m"),
        switches("-d --delete").dangerous(Danger::Deletes),
    ])
    .operands(&[Role::Text])
    .refine(|call| {
        if !matches!(*call.operands(), [name] if name.is_single()) {
            call.run(CodeSource::Program);
        }
    });

pub(super) const NOTES: Draft = reader("notes").options(&[values(Role::Text, "--ref")]).subcommands(&[
    reader("list").operands(&[Role::Text]),
    reader("show").operands(&[Role::Text]),
    reader("get-ref"),
    writer("add, append")
        .options(&[
            values(Role::Text, "-m --message"),
            values(Role::Read, "-F --file"),
            switches("-f --force").dangerous(Danger::Deletes),
        ])
        .operands(&[Role::Text]),
    hazardous("remove, prune", Danger::Deletes),
]);

/// An operand is a pattern or a filter's commit in a listing, and otherwise the name of a new reference.
fn list_or_create(call: &mut Call<'_>) {
    run_verifier_for(call, "signature");
    if !call.operands().is_empty() && !surely_has(call, &["-l", "-n"]) && !surely_has(call, FILTERS) {
        call.run(CodeSource::Program);
    }
    if call.operands().is_empty() && matches!(*call.meaning.options, [only] if only.name == "--show-current") {
        call.prints(KnownOutput::Branch);
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git branch -a -vv", "repository"),
        ("git branch --list fix-*", "repository"),
        ("git branch -r --contains abc", "repository"),
        ("git branch -v topic", "repository, change; grant git branch :*"),
        ("git branch --sort refname topic", "repository, change; grant git branch :*"),
        ("git branch -vD topic", "repository, change; hazard -vD; grant exact"),
        ("git branch -d -f topic", "repository, change; hazard -f; grant exact"),
        ("git tag -n5 v1*", "repository"),
        ("git tag v1", "repository, change; grant git tag :*"),
        ("git for-each-ref --format=%(signature)", "repository, change; grant git for-each-ref :*"),
        ("git symbolic-ref --short HEAD", "repository"),
        ("git symbolic-ref HEAD refs/heads/x", "repository, change; grant git symbolic-ref :*"),
    ]);
}
