//! Further repositories and work trees, and large files.

use super::transport::contact;
use super::{hazardous, reader, undoable, writer};
use crate::catalog::prelude::*;
use crate::destination::clone_operands;

const FORCE: Options = switches("-f --force").dangerous(Danger::Deletes);

pub(super) const INIT: Draft = writer("init")
    .options(&[
        switches("-q --quiet, --bare"),
        values(Role::Text, "-b --initial-branch, --object-format, --ref-format"),
        values(Role::Place, "--separate-git-dir"),
        values(Role::Mention, "--template").dangerous(Danger::RunsAnything),
    ])
    .refine(|call| {
        // In the current folder it adds only `.git`, unless the repository is bare.
        let is_bare = call.has(&["--bare"]);
        let mut folders = call.operands();
        folders.retain(|folder| folder.text() != Some("."));
        if is_bare || !folders.is_empty() {
            call.fill(&folders);
        }
    });

pub(super) const WORKTREE: Draft = reader("worktree").subcommands(&[
    reader("list").options(&[switches("--porcelain, -v --verbose, -z")]),
    undoable("add")
        .options(&[
            switches("-d --detach, -q --quiet, --checkout, --no-checkout, --lock, --orphan, --track, --no-track"),
            values(Role::Text, "-b, --reason"),
            values(Role::Text, "-B").dangerous(Danger::RewritesHistory),
            FORCE,
        ])
        .operands(&[Role::Place, Role::Text]),
    writer("remove").options(&[FORCE]).operands(&[Role::Delete]),
    undoable("prune").options(&[switches("-n --dry-run, -v --verbose"), values(Role::Text, "--expire")]),
    writer("move").options(&[FORCE]).operands(&[Role::Mention, Role::Place]),
    writer("lock, unlock, repair").options(&[FORCE]).operands(&[Role::Mention]),
]);

pub(super) const SUBMODULE: Draft =
    reader("submodule").options(&[switches("-q --quiet, --cached, --recursive").inherited()]).subcommands(&[
        reader("status").operands(&[Role::List]),
        reader("summary").operands(&[Role::List]),
        writer("update")
            .uses_network()
            .options(&[
                switches("--init, --remote, -N --no-fetch, --checkout, --merge, --rebase"),
                values(Role::Text, "--depth, -j --jobs"),
                FORCE,
            ])
            .operands(&[Role::Mention]),
        writer("init, sync, absorbgitdirs, set-branch").operands(&[Role::Mention]),
        hazardous("add", Danger::RunsAnything)
            .uses_network()
            .options(&[values(Role::Text, "-b --branch, --name, --depth")])
            .refine(clone_operands),
        hazardous("set-url", Danger::RunsAnything).uses_network(),
        hazardous("deinit", Danger::Deletes),
        writer("foreach").dangerous(Danger::RunsAnything).syntax(Syntax::Posix).operands(&[Role::Code]).refine(
            |call| {
                call.meaning.may_hide_command = true;
            },
        ),
    ]);

pub(super) const SUBTREE: Draft = reader("subtree")
    .options(&[values(Role::Place, "-P --prefix").inherited(), switches("--squash").inherited()])
    .subcommands(&[
        writer("split, merge").operands(&[Role::Text]),
        writer("add, pull").uses_network().never_widened().refine(|call| {
            call.operands().into_iter().take(1).for_each(|remote| contact(call, remote));
        }),
        hazardous("push", Danger::Publishes).uses_network(),
    ]);

pub(super) const SPARSE_CHECKOUT: Draft = reader("sparse-checkout")
    .subcommands(&[reader("list"), writer("set, add, init, reapply, disable").operands(&[Role::Mention])]);

/// Even its listings may install hooks, so none is read-only.
pub(super) const LFS: Draft = reader("lfs").subcommands(&[
    reader("version"),
    writer("ls-files, status, env, track, untrack, checkout, fsck").operands(&[Role::Mention]),
    writer("fetch, pull, locks, lock").uses_network().operands(&[Role::Mention]),
    hazardous("push, unlock", Danger::Publishes).uses_network(),
    hazardous("install, uninstall", Danger::ChangesSystem),
    hazardous("prune", Danger::Deletes),
    hazardous("migrate", Danger::RewritesHistory),
]);

#[test]
fn examples() {
    crate::examples::check(&[
        ("git worktree list", "repository"),
        ("git worktree add -b x ../x main", "repository, change, place ../x; grant git worktree add :*"),
        ("git worktree remove -f x", "repository, change, delete x; hazard -f; grant exact"),
        ("git submodule status --recursive", "repository, submodules"),
        ("git submodule foreach make", "repository, change, run inline; hazard foreach make; grant never"),
    ]);
}
