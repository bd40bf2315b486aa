//! `glab`, the client of GitLab.

use super::forge::{Forge, judge_repositories};
use super::{deleting, distrust_equals_signs, group, privileged, publishing, query, request};
use crate::catalog::prelude::*;

const LIST: Draft = query("list ls");
const VIEW: Draft = query("view show");
const PROSE: Options = values(Role::Text, "-t --title, -d --description, -m --message, -l --label, -a --assignee");
const DOWNLOAD: Draft =
    query("download").options(&[values(Role::Text, "-n --asset-name, -D --dir")]).refine(super::gh::download);
const NOTE: Draft = query("note comment").options(&[PROSE]);
const UPDATE: Draft = query("update").options(&[PROSE]);
const CREATE: Draft = query("create new").options(&[
    values(Role::Text, "-b --target-branch, -s --source-branch"),
    switches("--draft, -f --fill, -y --yes"),
    values(Role::Text, "-H --head, --target-project").dangerous(Danger::Publishes),
    switches("--auto-merge").dangerous(Danger::Publishes),
    PROSE,
]);

pub(super) const PROGRAMS: &[Draft] = &[program("glab", "GitLab CLI 1.91")
    .throughout(|call| {
        distrust_equals_signs(call);
        judge_repositories(call, Forge::GitLab);
    })
    .probes("--version --help -h version help")
    .options(&[values(Role::Text, "-R --repo").inherited()])
    .subcommands(&[
        super::gh::API,
        group(
            "mr",
            &[
                LIST,
                VIEW,
                CREATE,
                UPDATE,
                NOTE,
                query("diff"),
                publishing("merge accept"),
                publishing("approve, rebase"),
                deleting("delete del"),
            ],
        ),
        group("issue", &[LIST, VIEW, CREATE, UPDATE, NOTE, deleting("delete del")]),
        group(
            "ci pipe pipeline",
            &[
                LIST,
                VIEW,
                query("status, get, trace").options(&[switches("--with-variables").dangerous(Danger::Escalates)]),
                publishing("run, trigger"),
                deleting("delete"),
            ],
        ),
        group(
            "repo project",
            &[LIST, VIEW, super::gh::CLONE, publishing("create, fork, mirror, transfer, update"), deleting("delete")],
        ),
        group("release", &[LIST, VIEW, DOWNLOAD, publishing("create, upload"), deleting("delete")]),
        group(
            "auth",
            &[
                query("status").options(&[switches("-t --show-token").dangerous(Danger::Escalates)]),
                privileged("login, logout, git-credential"),
            ],
        ),
        privileged("token, variable var, config, ssh-key, deploy-key"),
        publishing("snippet"),
        request("alias").dangerous(Danger::RunsAnything),
    ])];

#[test]
fn examples() {
    crate::examples::check(&[
        ("glab mr view 3", "network; grant glab mr view :*"),
        ("glab api -X PUT projects/1", "network; hazard PUT projects/1; grant exact"),
        ("glab api projects --form a=b", "mention a=b, mention b, change, network; hazard a=b; grant exact"),
    ]);
}
