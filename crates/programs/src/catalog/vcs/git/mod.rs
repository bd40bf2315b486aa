//! `git`: its own options, and the list of its subcommands.
//!
//! Git accepts any unambiguous abbreviation of a long option, and a `--no-` form of most. Both are unknown to us, so an
//! option that makes a command safer only counts where every word was understood.

mod changes;
mod config;
mod contents;
mod diff;
mod discards;
mod history;
mod inspect;
mod names;
mod nested;
mod plumbing;
mod refs;
mod search;
mod transport;
mod worktree;

use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("git", "Git 2.47, with the manual of 2.39")
    .classed(ProgramClass::Destructive)
    .probes("--version -v --help -h --exec-path --html-path --man-path --info-path")
    .options(&[
        values(Role::Folder, "-C"),
        values(Role::Text, "-c"),
        switches("-P --no-pager, --no-optional-locks, --no-replace-objects, --no-lazy-fetch, --no-advice")
            .seen_through(),
        switches("--literal-pathspecs, --glob-pathspecs, --noglob-pathspecs"),
        switches("-p --paginate, --icase-pathspecs").runs(CodeSource::Program),
        switches("--bare").dangerous(Danger::Obscures),
        values(Role::Mention, "--git-dir, --work-tree").dangerous(Danger::Obscures),
        values(Role::Text, "--namespace, --attr-source").dangerous(Danger::Obscures),
        values(Role::Text, "--config-env").dangerous(Danger::RunsAnything),
        attached(Role::Mention, "--exec-path").dangerous(Danger::RunsAnything),
    ])
    .subcommands(SUBCOMMANDS)
    .throughout(|call| {
        config::judge_overrides(call);
        if !matches!(call.meaning.path.get(1), None | Some(&("version" | "help" | "clone" | "init"))) {
            call.meaning.effects.insert(0, ProgramEffect::Repository);
        }
        contents::report(call);
        discards::report(call);
        config::report_shown(call);
        if enters_submodules(call) {
            call.add(ProgramEffect::Submodules);
        }
    })];

/// The commonest come first, as they are searched in order.
const SUBCOMMANDS: &[Draft] = &[
    diff::DIFF,
    inspect::STATUS,
    history::LOG,
    changes::ADD,
    changes::COMMIT,
    history::SHOW,
    transport::PUSH,
    worktree::CHECKOUT,
    refs::BRANCH,
    inspect::REV_PARSE,
    transport::FETCH,
    transport::PULL,
    transport::CLONE,
    transport::LS_REMOTE,
    transport::REMOTE,
    worktree::SWITCH,
    worktree::RESTORE,
    worktree::RESET,
    worktree::CLEAN,
    worktree::STASH,
    worktree::REMOVE,
    worktree::MOVE,
    changes::MERGE,
    changes::REBASE,
    changes::CHERRY_PICK,
    changes::REVERT,
    changes::APPLY,
    changes::AM,
    changes::BISECT,
    config::CONFIG,
    diff::DIFF_TREE,
    diff::DIFF_INDEX,
    diff::DIFF_FILES,
    diff::RANGE_DIFF,
    diff::DIFFTOOL,
    diff::MERGETOOL,
    history::REV_LIST,
    history::SHORTLOG,
    history::REFLOG,
    history::BLAME,
    history::FORMAT_PATCH,
    search::GREP,
    search::LS_FILES,
    inspect::MERGE_BASE,
    inspect::LS_TREE,
    inspect::CAT_FILE,
    inspect::DESCRIBE,
    inspect::NAME_REV,
    inspect::CHERRY,
    inspect::SHOW_BRANCH,
    inspect::CHECK_IGNORE,
    inspect::CHECK_ATTR,
    inspect::CHECK_REF_FORMAT,
    inspect::COUNT_OBJECTS,
    inspect::FSCK,
    inspect::VERIFY_PACK,
    inspect::VERSION,
    inspect::HELP,
    refs::TAG,
    refs::FOR_EACH_REF,
    refs::SHOW_REF,
    refs::SYMBOLIC_REF,
    refs::NOTES,
    nested::INIT,
    nested::WORKTREE,
    nested::SUBMODULE,
    nested::SUBTREE,
    nested::SPARSE_CHECKOUT,
    nested::LFS,
    plumbing::HASH_OBJECT,
    plumbing::ARCHIVE,
    plumbing::GC,
    plumbing::READ_TREE,
    undoable("merge-tree").operands(&[Role::Tracked]),
    writer("write-tree"),
    writer("commit-tree").operands(&[Role::Mention]),
    writer("update-index").operands(&[Role::Tracked]),
    writer("verify-commit").operands(&[Role::Tracked]),
    writer("verify-tag").operands(&[Role::Tracked]),
    hazardous("update-ref", Danger::RewritesHistory),
    hazardous("replace", Danger::RewritesHistory),
    hazardous("fast-import", Danger::RewritesHistory),
    hazardous("filter-branch", Danger::RewritesHistory),
    hazardous("filter-repo", Danger::RewritesHistory),
    hazardous("prune", Danger::Deletes),
    hazardous("repack", Danger::Deletes),
    hazardous("checkout-index", Danger::Deletes),
    hazardous("maintenance", Danger::ChangesSystem),
    hazardous("credential, credential-store, credential-cache, credential-osxkeychain", Danger::Escalates),
    hazardous("hook", Danger::RunsAnything),
    hazardous("for-each-repo", Danger::RunsAnything),
    hazardous("merge-index", Danger::RunsAnything),
    hazardous("remote-ext", Danger::RunsAnything),
    hazardous("fetch-pack", Danger::RunsAnything).uses_network(),
    hazardous("send-pack, http-push", Danger::Publishes).uses_network(),
    hazardous("send-email, imap-send", Danger::Publishes).uses_network(),
    hazardous("daemon, instaweb", Danger::Publishes).uses_network(),
];

/// A subcommand that changes nothing, unless its options or code say so.
const fn reader(names: &'static str) -> Draft {
    subcommand(names).probes("-h --help")
}

/// A subcommand that changes the repository, and may run its hooks.
const fn writer(names: &'static str) -> Draft {
    reader(names).runs(CodeSource::Program)
}

/// A subcommand whose changes to the repository can be undone, unless a dangerous word says otherwise.
const fn undoable(names: &'static str) -> Draft {
    writer(names).does(Work::LocalHistory)
}

/// A subcommand that is dangerous in every form.
const fn hazardous(names: &'static str, danger: Danger) -> Draft {
    writer(names).dangerous(danger).operands(&[Role::Mention])
}

/// Whether a form that only reads may look inside submodules, for changes to their files or for their history.
fn enters_submodules(call: &Call<'_>) -> bool {
    call.has(&["--submodule", "--recurse-submodules", "--dirty", "--broken"])
        || match call.meaning.path.get(1).copied() {
            Some("status") => true,
            Some("diff" | "diff-files" | "diff-index") => !call.has(&["--cached"]),
            Some("submodule") => matches!(call.meaning.path.get(2), None | Some(&("status" | "summary"))),
            _ => false,
        }
}

/// Whether one of these options is certainly in force.
fn surely_has(call: &Call<'_>, names: &[&str]) -> bool {
    !call.is_doubtful && call.has(names)
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git --version", "nothing"),
        ("git push --help", "nothing"),
        ("git -C sub --no-pager status", "repository, submodules; in sub; through -C sub --no-pager"),
        (
            "git -C sub add x",
            "repository, change, tracked x, Untracked files x; in sub; through -C sub; grant git add :*",
        ),
        ("git --git-dir=../x log", "repository, mention ../x, change; hazard --git-dir=../x; grant exact"),
        ("git credential fill", "repository, change, mention fill; hazard credential; grant exact"),
    ]);
}
