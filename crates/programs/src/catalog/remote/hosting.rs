//! The clients of hosting platforms.

use super::{deleting, distrust_equals_signs, executing, group, privileged, publishing, query, request};
use crate::catalog::prelude::*;

const LIST: Draft = query("list ls");
const DELETE: Draft = deleting("delete destroy remove rm");

pub(super) const PROGRAMS: &[Draft] = &[
    // With no subcommand, or with a folder in its place, it deploys.
    program("vercel vc", UNCOMPARED)
        .probes("--version -v --help -h")
        .uses_network()
        .operands(&[Role::Mention])
        .options(&[
            values(Role::Folder, "--cwd").inherited(),
            values(Role::Text, "-S --scope").inherited(),
            values(Role::Secret, "-t --token").inherited(),
            switches("-y --yes, --prod").inherited(),
        ])
        .refine(|call| call.hazard(call.words.len() - 1, Danger::Publishes))
        .subcommands(&[
            LIST,
            query("inspect, logs, whoami"),
            request("build, dev").runs(CodeSource::Files),
            group("env", &[LIST, privileged("add, update, pull"), executing("run"), DELETE]),
            group(
                "project projects, domains, dns, alias",
                &[LIST, query("inspect"), publishing("add, set, buy, move"), DELETE],
            ),
            publishing("deploy"),
            publishing("redeploy, promote, rollback, link"),
            privileged("login, logout, pull, api, curl"),
            DELETE,
        ]),
    program("flyctl fly", UNCOMPARED)
        .throughout(distrust_equals_signs)
        .probes("--version --help -h version")
        .options(&[
            values(Role::Text, "-a --app").inherited(),
            values(Role::Read, "-c --config").inherited(),
            values(Role::Secret, "-t --access-token").inherited(),
        ])
        .subcommands(&[
            query("status, logs, releases"),
            group(
                "apps, machine machines m, volumes volume",
                &[
                    LIST,
                    query("status"),
                    publishing("create, start, stop, restart, update, clone"),
                    executing("run, exec"),
                    DELETE,
                ],
            ),
            group("secrets", &[LIST, privileged("set, import, unset, deploy")]),
            publishing("deploy"),
            publishing("launch, scale, proxy"),
            executing("ssh, console, sftp, postgres pg"),
            privileged("auth, tokens"),
            DELETE,
        ]),
    program("wrangler", UNCOMPARED)
        .probes("--version -v --help -h")
        .options(&[
            values(Role::Text, "-e --env").inherited(),
            values(Role::Read, "-c --config").inherited(),
            switches("--remote").dangerous(Danger::Publishes).inherited(),
        ])
        .subcommands(&[
            request("dev, types").runs(CodeSource::Files),
            query("tail, whoami"),
            group(
                "deployments, versions",
                &[LIST, query("view, status"), publishing("upload, deploy"), privileged("secret")],
            ),
            group(
                "d1",
                &[LIST, query("info"), executing("execute"), publishing("create, migrations, time-travel"), DELETE],
            ),
            group("secret", &[LIST, privileged("put, bulk"), DELETE]),
            publishing("deploy publish"),
            publishing("rollback, pages, kv, r2, queues, triggers"),
            privileged("login, logout, auth"),
            DELETE,
        ]),
    program("supabase", UNCOMPARED)
        .probes("--version --help -h")
        .options(&[
            values(Role::Folder, "--workdir").inherited(),
            switches("--local, --debug").inherited(),
            values(Role::Secret, "--db-url, --password").dangerous(Danger::Publishes).inherited(),
            switches("--linked").dangerous(Danger::Publishes).inherited(),
        ])
        .subcommands(&[
            query("start, status").runs(CodeSource::Files),
            query("stop").options(&[switches("--no-backup").dangerous(Danger::Deletes)]),
            request("gen, test").runs(CodeSource::Files),
            group("db", &[query("diff, lint"), publishing("push, pull, dump"), executing("query"), deleting("reset")]),
            group("migration migrations", &[LIST, query("new, up"), deleting("down, repair, squash")]),
            group(
                "functions, projects, branches",
                &[LIST, query("serve, new"), publishing("deploy, create"), privileged("api-keys, get"), DELETE],
            ),
            publishing("link, storage, config"),
            privileged("login, logout, secrets"),
        ]),
];

#[test]
fn examples() {
    crate::examples::check(&[
        ("vercel --prod", "network; hazard --prod; grant exact"),
        ("vercel logs a", "network; grant vercel logs :*"),
        ("fly apps destroy a", "network, mention a; hazard destroy; grant exact"),
        ("wrangler dev --remote", "change, run, network; hazard --remote; grant exact"),
        ("supabase db reset", "network; hazard reset; grant exact"),
    ]);
}
