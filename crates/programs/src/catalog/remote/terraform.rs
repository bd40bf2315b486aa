//! `terraform`, its fork `tofu`, and other tools that build infrastructure from code.

use super::{deleting, group, privileged, publishing, query, request};
use crate::catalog::prelude::*;

const PLANNING: &[Options] = &[
    switches("-auto-approve, -refresh-only, -detailed-exitcode, -compact-warnings, -destroy"),
    values(Role::Text, "-var, -target, -replace, -parallelism, -lock-timeout"),
    values(Role::Read, "-var-file"),
    values(Role::Write, "-out, -generate-config-out"),
];

pub(super) const PROGRAMS: &[Draft] = &[
    program("terraform tofu", "Terraform 1.11")
        .syntax(Syntax::Words)
        // Its version flags also look for a newer release.
        .probes("-help --help -h")
        .options(&[
            values(Role::Folder, "-chdir"),
            attached(Role::Text, "-no-color, -input, -lock, -refresh, -json").inherited(),
        ])
        .subcommands(&[
            query("version"),
            query("validate").runs(CodeSource::Files),
            query("plan").runs(CodeSource::Files).options(PLANNING),
            query("init").runs(CodeSource::Files).options(&[
                attached(Role::Text, "-upgrade, -backend, -reconfigure"),
                values(Role::Mention, "-backend-config, -from-module, -plugin-dir").dangerous(Danger::Obscures),
                switches("-migrate-state, -force-copy").dangerous(Danger::Publishes),
            ]),
            subcommand("fmt")
                .runs(CodeSource::Program)
                .options(&[attached(Role::Text, "-check, -diff, -recursive, -write, -list")])
                .operands(&[Role::Mention]),
            query("providers, graph"),
            // State and outputs hold secrets in the clear.
            request("output, show").never_widened().options(&[switches("-raw")]),
            group(
                "state",
                &[
                    query("list"),
                    request("show, pull").dangerous(Danger::Escalates),
                    publishing("mv, push, replace-provider"),
                    deleting("rm"),
                ],
            ),
            group("workspace", &[query("list, show"), publishing("select, new"), deleting("delete")]),
            publishing("apply").options(PLANNING),
            publishing("import, refresh, taint, untaint, force-unlock, test"),
            deleting("destroy").options(PLANNING),
            privileged("login, logout"),
            query("console").dangerous(Danger::RunsAnything).refine(|call| call.widen(Widening::Never)),
        ]),
    program("pulumi", UNCOMPARED)
        .options(&[
            values(Role::Text, "-s --stack").inherited(),
            values(Role::Folder, "-C --cwd").inherited(),
            switches("--show-secrets").dangerous(Danger::Escalates).inherited(),
        ])
        .subcommands(&[
            query("preview").runs(CodeSource::Files),
            request("stack").never_widened(),
            publishing("up update, refresh, import, cancel, watch, state"),
            deleting("destroy down"),
            privileged("config, env, login, logout"),
        ]),
    program("cdk", UNCOMPARED)
        .options(&[values(Role::Text, "--profile").inherited(), values(Role::Code, "-a --app, --build").inherited()])
        .subcommands(&[
            query("synth synthesize, diff, list ls").runs(CodeSource::Files),
            publishing("deploy, bootstrap, watch, import, rollback"),
            deleting("destroy, gc"),
        ]),
    // A playbook changes other machines, and any option can change which and how.
    program("ansible ansible-playbook", UNCOMPARED)
        .uses_network()
        .runs(CodeSource::Files)
        .operands(&[Role::Mention])
        .refine(|call| {
            call.hazard(call.words.len() - 1, Danger::Publishes);
        }),
];

#[test]
fn examples() {
    crate::examples::check(&[
        (
            "terraform -chdir=infra plan -out p",
            "write p, run, network; in infra; through -chdir=infra; grant terraform plan :*",
        ),
        ("tofu apply -auto-approve", "network; hazard apply; grant exact"),
        ("terraform state rm a", "network, mention a; hazard rm; grant exact"),
        ("pulumi up", "network; hazard up; grant exact"),
        ("cdk synth --app x", "run inline, run, network; hazard x; grant never"),
        ("ansible-playbook a.yml --check", "unknown --check, run, network, mention a.yml; hazard --check; grant exact"),
    ]);
}
