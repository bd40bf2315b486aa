//! Recording and combining changes.

use super::names::{PATHSPEC_FILE, track_operands};
use super::{hazardous, reader, surely_has, undoable, writer};
use crate::catalog::prelude::*;

pub(super) const SKIP_HOOKS: Options = switches("--no-verify").dangerous(Danger::Escalates).standalone();

pub(super) const STRATEGY: Options = values(Role::Text, "-s --strategy, -X --strategy-option");
pub(super) const MERGING: Options = switches(
    "--ff, --no-ff, --ff-only, --squash, --no-squash, --commit, --no-commit, -e --edit, --no-edit, --stat, \
     -n --no-stat, --autostash, --no-autostash, --allow-unrelated-histories, --signoff, --no-gpg-sign",
);
const SIGNING: Options = attached(Role::Text, "-S --gpg-sign");
const SEQUENCER: Options = switches("--continue, --abort, --skip, --quit");

/// To abort or skip throws away the conflicts that were resolved so far, which cannot be undone.
fn giving_up(call: &mut Call<'_>) {
    if call.has(&["--abort", "--skip"]) {
        call.does_more();
    }
}

pub(super) const ADD: Draft = undoable("add stage")
    .options(&[
        switches(
            "-A --all, -u --update, -p --patch, -i --interactive, -e --edit, -n --dry-run, -v --verbose, \
             -N --intent-to-add, --no-all, --refresh, --ignore-errors, --ignore-missing, --renormalize, --sparse",
        ),
        values(Role::Text, "--chmod"),
        // Secrets such as `.env` are usually ignored files, so taking ignored files may take secrets.
        switches("-f --force").dangerous(Danger::Escalates),
        PATHSPEC_FILE,
    ])
    .refine(track_operands);

pub(super) const COMMIT: Draft = writer("commit")
    .does(Work::LocalRewrite)
    .options(&[
        values(
            Role::Text,
            "-m --message, -C --reuse-message, -c --reedit-message, --fixup, --squash, --author, --date, --cleanup, \
             --trailer",
        ),
        switches(
            "-a --all, -q --quiet, -v --verbose, -s --signoff, --no-signoff, -e --edit, --no-edit, -p --patch, \
             -i --include, -o --only, --allow-empty, --allow-empty-message, --reset-author, --dry-run, --short, \
             --porcelain, --status, --no-status, --no-gpg-sign, --no-post-rewrite, --verify",
        ),
        attached(Role::Text, "-u --untracked-files"),
        values(Role::Read, "-F --file, -t --template"),
        switches("--amend").dangerous(Danger::RewritesHistory).standalone(),
        switches("-n --no-verify").dangerous(Danger::Escalates).standalone(),
        SIGNING,
        PATHSPEC_FILE,
    ])
    .refine(track_operands);

pub(super) const MERGE: Draft = undoable("merge")
    .options(&[
        switches("-q --quiet, -v --verbose"),
        values(Role::Text, "-m --message, --into-name"),
        values(Role::Read, "-F --file"),
        MERGING,
        STRATEGY,
        SEQUENCER,
        SIGNING,
        SKIP_HOOKS,
    ])
    .operands(&[Role::Text])
    .refine(giving_up);

pub(super) const REBASE: Draft = writer("rebase")
    .does(Work::LocalRewrite)
    .dangerous(Danger::RewritesHistory)
    .options(&[
        switches(
            "-i --interactive, -q --quiet, -v --verbose, --autosquash, --no-autosquash, --autostash, --no-autostash, \
             --keep-base, --root, --signoff, --update-refs, --fork-point, -f --force-rebase --no-ff, -m --merge, \
             --edit-todo, --show-current-patch, --no-gpg-sign, --committer-date-is-author-date",
        ),
        attached(Role::Text, "-r --rebase-merges"),
        values(Role::Text, "--onto, --empty"),
        values(Role::Code, "-x --exec"),
        STRATEGY,
        SEQUENCER,
        SIGNING,
        SKIP_HOOKS,
    ])
    .operands(&[Role::Text])
    .refine(giving_up);

const PICKING: &[Options] = &[
    switches("-e --edit, --no-edit, -n --no-commit, -s --signoff, -x, --ff, --allow-empty, --no-gpg-sign"),
    values(Role::Text, "-m --mainline, --strategy, -X --strategy-option, --empty"),
    SEQUENCER,
    SIGNING,
];
pub(super) const CHERRY_PICK: Draft =
    undoable("cherry-pick").options(PICKING).operands(&[Role::Text]).refine(giving_up);
pub(super) const REVERT: Draft = undoable("revert").options(PICKING).operands(&[Role::Text]).refine(giving_up);

pub(super) const APPLY: Draft = reader("apply")
    .options(&[
        switches(
            "--check, --stat, --numstat, --summary, -R --reverse, -v --verbose, -q --quiet, --index, --cached, \
             --recount, --unidiff-zero, --ignore-whitespace --ignore-space-change, --allow-empty",
        ),
        switches("--apply, -3 --3way, --reject").runs(CodeSource::Program),
        values(Role::Text, "-p, -C, --whitespace, --include, --exclude"),
        values(Role::Mention, "--directory"),
        values(Role::Write, "--build-fake-ancestor"),
        switches("--unsafe-paths").dangerous(Danger::Escalates),
    ])
    .operands(&[Role::Read])
    .refine(|call| {
        if !surely_has(call, &["--check", "--stat", "--numstat", "--summary"])
            || call.has(&["--apply", "-3", "--reject"])
        {
            call.run(CodeSource::Program);
            apply_patches(call);
        }
    });

pub(super) const AM: Draft = writer("am")
    .options(&[
        switches("-3 --3way, -s --signoff, -k --keep, -q --quiet, --keep-cr, --reject, --ignore-whitespace"),
        attached(Role::Text, "--show-current-patch"),
        values(Role::Text, "-p, --whitespace"),
        values(Role::Mention, "--directory"),
        SEQUENCER,
        SKIP_HOOKS,
    ])
    .operands(&[Role::Read])
    .refine(|call| {
        let goes_on = surely_has(call, &["--continue", "--abort", "--skip", "--quit", "--show-current-patch"]);
        if !goes_on || !call.operands().is_empty() {
            apply_patches(call);
        }
    });

fn apply_patches(call: &mut Call<'_>) {
    match call.value(&["--directory"]) {
        Some(folder) => call.apply_patches(&[folder.obscured()], "-p", None),
        None => call.apply_patches(&call.operands(), "-p", Some(1)),
    }
}

pub(super) const BISECT: Draft = reader("bisect").subcommands(&[
    reader("log"),
    undoable("start, good, bad, new, old, skip, reset, next").probes("").operands(&[Role::Mention]),
    writer("replay").probes("").operands(&[Role::Read]),
    hazardous("run", Danger::RunsAnything)
        .probes("")
        .syntax(Syntax::Plain)
        .refine(|call| call.meaning.may_hide_command = true),
    hazardous("visualize view", Danger::RunsAnything).probes(""),
]);

#[test]
fn examples() {
    crate::examples::check(&[
        ("git commit -qm 'Stop loading .env'", "repository, change; grant git commit :*"),
        ("git commit -m --amend", "repository, change; grant git commit :*"),
        ("git commit -F .env", "repository, read .env, change; grant git commit :*"),
        ("git commit --amend --no-edit", "repository, change; hazard --amend; grant git commit --amend :*"),
        ("git commit -n -m x --amend", "repository, change; hazard -n --amend; grant git commit --amend -n :*"),
        ("git commit -nm x", "repository, change; hazard -nm; grant exact"),
        ("git commit -nm x", "repository, change; hazard -nm; grant exact"),
        ("git add -f .", "repository, change, tracked ., UntrackedOrIgnored files .; hazard -f; grant exact"),
        ("git rebase -x make main", "repository, run inline, change; hazard rebase make; grant never"),
        ("git apply --check a.patch", "repository, read a.patch"),
        ("git apply --stat --apply a.patch", "repository, change, read a.patch, patch a.patch; grant git apply :*"),
        ("git bisect run make", "repository, change, mention make; hazard run; grant exact"),
    ]);
}
