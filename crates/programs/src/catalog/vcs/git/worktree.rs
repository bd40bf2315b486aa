//! Subcommands that change the files of the work tree, and may discard work that was never committed.

use super::history::{viewer, walk};
use super::names::{PATHSPEC_FILE, is_pattern, track_operands};
use super::{hazardous, reader, surely_has, undoable};
use crate::catalog::prelude::*;
use crate::{Destination, Hazard, Transfer, TreeFilter};

const SWITCHING: Options = switches(
    "-q --quiet, -d --detach, --no-track, --guess, --no-guess, -m --merge, --progress, --no-progress, \
     --recurse-submodules, --no-recurse-submodules, --ignore-other-worktrees",
);
const TRACKING: Options = attached(Role::Text, "-t --track");

pub(super) const CHECKOUT: Draft = undoable("checkout")
    .options(&[
        values(Role::Text, "-b, --orphan, --conflict"),
        values(Role::Text, "-B").dangerous(Danger::RewritesHistory),
        switches("-f --force, -p --patch, -2 --ours, -3 --theirs").dangerous(Danger::Deletes),
        SWITCHING,
        TRACKING,
        PATHSPEC_FILE,
    ])
    .operands(&[Role::Mention])
    .refine(checkout);

pub(super) const SWITCH: Draft = undoable("switch")
    .options(&[
        values(Role::Text, "-c --create, --orphan, --conflict"),
        values(Role::Text, "-C --force-create").dangerous(Danger::RewritesHistory),
        switches("-f --force, --discard-changes").dangerous(Danger::Deletes),
        SWITCHING,
        TRACKING,
    ])
    .operands(&[Role::Text]);

pub(super) const RESTORE: Draft = undoable("restore")
    .options(&[
        switches("-S --staged, -q --quiet, -p --patch, -2 --ours, -3 --theirs, -m --merge, --overlay, --no-overlay"),
        values(Role::Text, "-s --source"),
        switches("-W --worktree, --no-staged").dangerous(Danger::Deletes),
        PATHSPEC_FILE,
    ])
    .operands(&[Role::Mention])
    .refine(|call| spare_with(call, "-S"));

pub(super) const RESET: Draft = undoable("reset")
    .options(&[
        switches("--soft, --mixed, --keep, -q --quiet, -p --patch, -N --intent-to-add, --refresh, --no-refresh"),
        switches("--hard, --merge").dangerous(Danger::Deletes),
        PATHSPEC_FILE,
    ])
    .refine(track_operands);

pub(super) const CLEAN: Draft = reader("clean")
    .options(&[
        switches("-n --dry-run, -f --force, -d, -x, -X, -q --quiet, -i --interactive"),
        values(Role::Text, "-e --exclude"),
    ])
    .refine(|call| {
        if surely_has(call, &["-n"]) {
            call.assign(&call.operands(), &[Role::List]);
        } else {
            call.run(CodeSource::Program);
            call.hazard(call.command_word, Danger::Deletes);
            call.assign(&call.operands(), &[Role::Mention]);
        }
    });

const STASHING: &[Options] = &[
    switches("-u --include-untracked, -k --keep-index, --no-keep-index, -S --staged, -p --patch, -q --quiet"),
    values(Role::Text, "-m --message"),
    // This takes ignored files too, which is where secrets are kept.
    switches("-a --all").dangerous(Danger::Escalates),
    PATHSPEC_FILE,
];

pub(super) const STASH: Draft = undoable("stash").options(STASHING).refine(stash).subcommands(&[
    viewer("list").refine(view_stash),
    viewer("show").refine(view_stash),
    undoable("push").options(STASHING).refine(stash),
    undoable("save").options(STASHING).operands(&[Role::Text]),
    undoable("pop").options(&[switches("--index, -q --quiet")]).refine(stash),
    undoable("apply").options(&[switches("--index, -q --quiet")]).refine(stash),
    undoable("branch, create, store").probes("").operands(&[Role::Text]),
    hazardous("drop", Danger::Deletes),
    hazardous("clear", Danger::Deletes),
]);

pub(super) const REMOVE: Draft = undoable("rm")
    .options(&[
        switches("-r, --cached, -n --dry-run, -q --quiet, --ignore-unmatch, --sparse"),
        switches("-f --force").dangerous(Danger::Deletes),
        PATHSPEC_FILE,
    ])
    .refine(remove);

pub(super) const MOVE: Draft = undoable("mv")
    .options(&[switches("-k, -n --dry-run, -v --verbose, --sparse"), switches("-f --force").dangerous(Danger::Deletes)])
    .refine(|call| match call.operands().split_last() {
        Some((&to, sources)) if !sources.is_empty() && to.is_single() => {
            for &from in sources {
                call.add(ProgramEffect::Transfer { how: Transfer::Move, from, to: Destination::Either(to) });
            }
        }
        _ => call.assign(&call.operands(), &[Role::Mention]),
    });

/// Given paths, `checkout` overwrites them. A lone operand is taken for a branch unless it exists or looks like a path.
fn checkout(call: &mut Call<'_>) {
    let operands = call.operands();
    let first_path = match (call.operands_before_dashes, &*operands) {
        (Some(count), _) if count < operands.len() => Some(operands[count].word - 1),
        (_, [_, second, ..]) => Some(second.word),
        (None, &[only]) if !call.has(&["-b", "-B", "-d", "-t", "--orphan"]) => {
            call.meaning.form.hazard_if_present = Some(Hazard { word: only.word, danger: Danger::Deletes });
            looks_like_path(only).then_some(only.word)
        }
        _ => None,
    };
    if let Some(word) = first_path {
        call.hazard(word, Danger::Deletes);
    }
}

pub(super) fn looks_like_path(name: ArgValue<'_>) -> bool {
    let Some(text) = name.text() else { return name.certainty != crate::Certainty::Atom };
    let has_extension =
        text.rsplit_once('.').is_some_and(|(_, end)| end != "x" && end.starts_with(char::is_alphabetic));
    has_extension || text.starts_with(['.', '/']) || text.ends_with(['.', '/']) || is_pattern(name)
}

/// The subcommand discards work unless it has `option`, so a grant for the harmless form has to spell that.
fn spare_with(call: &mut Call<'_>, option: &str) {
    let given = call.given(&[option]).next();
    match given {
        Some(given) if !call.is_doubtful => call.widen(Widening::Prefix(given.word + 1)),
        _ => call.hazard(call.command_word, Danger::Deletes),
    }
}

/// One suggested grant covers both stashing changes and restoring them.
fn stash(call: &mut Call<'_>) {
    track_operands(call);
    let is_nested = call.commands.len() > 2;
    call.widen(Widening::Prefix(call.command_word + usize::from(!is_nested)));
}

/// After an option or `--`, git takes `list` and `show` for paths to stash.
fn view_stash(call: &mut Call<'_>) {
    walk(call);
    let follows_stash = call.word(call.command_word - 1).and_then(ArgValue::text) == Some("stash");
    if !follows_stash || call.given(&["-m"]).any(|given| given.is_global) {
        call.run(CodeSource::Program);
    }
}

fn remove(call: &mut Call<'_>) {
    let keeps_files = surely_has(call, &["--cached", "-n"]);
    if !keeps_files {
        call.widen(Widening::Exact);
    }
    for path in call.operands() {
        if keeps_files {
            call.touch(Access::List, path);
        } else if is_pattern(path) {
            call.touch(Access::Delete, path.obscured());
        } else if call.has(&["-r"]) {
            call.visit(Access::Delete, &[path], TreeFilter { tracked_only: true, ..TreeFilter::default() });
        } else {
            call.touch(Access::Delete, path);
        }
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        (
            "git checkout release/1.2",
            "repository, change, mention release/1.2, Discard Unstaged files release/1.2; grant git checkout :*",
        ),
        ("git checkout -b fix origin/a.b", "repository, change, mention origin/a.b; grant git checkout :*"),
        ("git checkout .", "repository, change, mention ., Discard Unstaged files .; hazard .; grant exact"),
        (
            "git checkout a.rs",
            "repository, change, mention a.rs, Discard Unstaged files a.rs; hazard a.rs; grant exact",
        ),
        ("git checkout -- src", "repository, change, mention src, Discard Unstaged files src; hazard --; grant exact"),
        (
            "git checkout main src",
            "repository, change, mention main, mention src, Discard Unstaged files main src; hazard src; grant exact",
        ),
        ("git restore a", "repository, change, mention a, Discard Unstaged files a; hazard restore; grant exact"),
        ("git restore --staged a", "repository, change, mention a; grant git restore --staged :*"),
        ("git restore -SW a", "repository, change, mention a, Discard Uncommitted files a; hazard -SW; grant exact"),
        ("git reset --har", "repository, change, unknown --har, Discard Uncommitted files; hazard --har; grant exact"),
        ("git clean -nd", "repository"),
        ("git clean -f -e -n", "repository, change, Discard Untracked files; hazard clean; grant exact"),
        (
            "git clean -n --no-dry-run",
            "repository, unknown --no-dry-run, change, Discard Untracked files; hazard clean; grant exact",
        ),
        ("git stash", "repository, change, Stash Uncommitted files; grant git stash :*"),
        ("git stash pop", "repository, change; grant git stash :*"),
        ("git stash show -p", "repository, History files"),
        ("git stash -- list", "repository, change; grant git stash -- list :*"),
        ("git stash drop", "repository, change, Discard Stashes files; hazard drop; grant exact"),
        ("git rm -r a", "repository, change, delete tree a (tracked); grant exact"),
        ("git rm --cached .env", "repository, change, list .env; grant git rm :*"),
        ("git mv a b", "repository, change, Move a to b; grant git mv :*"),
    ]);
}
