//! Pull requests, issues and discussions.

use super::{OUTPUT, WEB};
use crate::catalog::prelude::*;
use crate::catalog::remote::{deleting, group, publishing, query};

const BODY: Options = values(Role::Text, "-b --body");
const BODY_FILE: Options = values(Role::Read, "-F --body-file");

const ATTACH: Options = values(Role::Read, "--attach").dangerous(Danger::Publishes);

const VIEW: Draft = query("view").options(&[switches("-c --comments"), OUTPUT, WEB]);
const STATUS: Draft = query("status").options(&[switches("-c --conflict-status"), OUTPUT]);
const LIST: Draft = query("list ls").options(&[
    switches("-d --draft"),
    values(
        Role::Text,
        "-s --state, -H --head, -B --base, -S --search, -A --author, -a --assignee, -l --label, -m --milestone, --app, \
         --mention, --type",
    ),
    OUTPUT,
    WEB,
]);
const CREATE: Draft = query("create new").options(&[
    values(
        Role::Text,
        "-t --title, -B --base, -H --head, -a --assignee, -l --label, -m --milestone, -p --project, -r --reviewer",
    ),
    switches("-d --draft, -f --fill, --fill-first, --fill-verbose, --dry-run, --no-maintainer-edit"),
    values(Role::Read, "-T --template, --recover"),
    BODY,
    BODY_FILE,
    ATTACH,
    WEB,
]);
const EDIT: Draft = query("edit").options(&[
    values(
        Role::Text,
        "-t --title, -B --base, -m --milestone, --add-label, --remove-label, --add-assignee, --remove-assignee, \
         --add-reviewer, --remove-reviewer, --add-project, --remove-project",
    ),
    BODY,
    BODY_FILE,
    ATTACH,
]);
const COMMENT: Draft = query("comment").options(&[
    switches("--edit-last, --create-if-none, --yes"),
    switches("--delete-last, --delete").dangerous(Danger::Deletes),
    BODY,
    BODY_FILE,
    ATTACH,
]);
const CLOSE: Draft = query("close").options(&[
    values(Role::Text, "-c --comment, -r --reason"),
    switches("-d --delete-branch").dangerous(Danger::Deletes),
]);
const REOPEN: Draft = query("reopen").options(&[values(Role::Text, "-c --comment")]);

pub(super) const PULL_REQUESTS: Draft = group(
    "pr",
    &[
        VIEW,
        query("checks").options(&[
            attached(Role::Text, "--watch, --fail-fast, --required"),
            values(Role::Text, "-i --interval"),
            OUTPUT,
            WEB,
        ]),
        CREATE,
        LIST,
        query("diff").options(&[switches("--name-only, --patch"), values(Role::Text, "--color, -e --exclude"), WEB]),
        COMMENT,
        EDIT,
        STATUS,
        CLOSE,
        REOPEN,
        query("ready").options(&[switches("--undo")]),
        query("checkout co").runs(CodeSource::Program).options(&[
            switches("--detach, --recurse-submodules"),
            values(Role::Text, "-b --branch"),
            values(Role::Place, "--worktree"),
            switches("-f --force").dangerous(Danger::Deletes),
        ]),
        query("review").options(&[
            switches("-c --comment, -r --request-changes"),
            switches("-a --approve").dangerous(Danger::Publishes),
            BODY,
            BODY_FILE,
        ]),
        query("update-branch").options(&[switches("--rebase").dangerous(Danger::RewritesHistory)]),
        query("merge").dangerous(Danger::Publishes).options(&[
            switches("-m --merge, -s --squash, -r --rebase, -d --delete-branch, --auto, --disable-auto"),
            values(Role::Text, "-t --subject, -A --author-email, --match-head-commit"),
            switches("--admin").dangerous(Danger::Escalates),
            BODY,
            BODY_FILE,
        ]),
        publishing("lock, unlock, revert"),
    ],
);

pub(super) const ISSUES: Draft = group(
    "issue",
    &[
        VIEW,
        LIST,
        CREATE,
        COMMENT,
        EDIT,
        STATUS,
        CLOSE,
        REOPEN,
        query("develop").options(&[values(Role::Text, "--branch-repo").dangerous(Danger::Publishes)]),
        publishing("lock, unlock, pin, unpin, transfer"),
        deleting("delete"),
    ],
);

pub(super) const DISCUSSIONS: Draft = group("discussion", &[VIEW, LIST, CREATE, COMMENT, EDIT]);

#[test]
fn examples() {
    crate::examples::check(&[
        ("gh pr view 12 --json title -q .title", "network; grant gh pr view :*"),
        ("gh pr create -t /x --body …", "network; grant gh pr create :*"),
        ("gh pr comment 1 -F .env", "read .env, network; grant gh pr comment :*"),
        ("gh pr close 1 -d", "change, network; hazard -d; grant exact"),
        ("gh pr merge 1 --squash", "network; hazard merge; grant exact"),
    ]);
}
