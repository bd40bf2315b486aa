//! `kubectl` and `helm`.

use super::{deleting, distrust_equals_signs, executing, group, privileged, publishing, query, reading, request};
use crate::catalog::prelude::*;

/// A configuration file can name a program that supplies credentials.
const KUBECONFIG: Options = values(Role::Mention, "--kubeconfig").dangerous(Danger::RunsAnything).inherited();
const MANIFESTS: Options = values(Role::Mention, "-f --filename, -k --kustomize");
const SELECTING: Options =
    values(Role::Text, "-l --selector, --field-selector, -o --output, --sort-by, -c --container");
const CHART: &[Options] = &[
    values(Role::Read, "-f --values"),
    values(Role::Text, "--set, --set-string, --version, -s --show-only"),
    values(Role::Mention, "--set-file, --output-dir"),
    values(Role::Code, "--post-renderer"),
    // With these a chart can look up the cluster's secrets, or send what it knows to a name server.
    attached(Role::Text, "--dry-run, --validate, --enable-dns, --pass-credentials").dangerous(Danger::Escalates),
];
const KUSTOMIZE: &[Options] = &[
    switches("--enable-helm"),
    values(Role::Write, "-o --output"),
    values(Role::Code, "--helm-command"),
    switches("--enable-exec, --enable-alpha-plugins").dangerous(Danger::RunsAnything),
    values(Role::Text, "--load-restrictor").dangerous(Danger::Escalates),
];

pub(super) const PROGRAMS: &[Draft] = &[
    program("kubectl oc", "kubectl 1.32")
        .throughout(distrust_equals_signs)
        // It has no probes, as even help may contact the cluster.
        .options(&[
            values(Role::Text, "-n --namespace, --context, --cluster, --request-timeout").inherited(),
            values(Role::Text, "-s --server, --as, --as-group, --as-uid, --user")
                .dangerous(Danger::Escalates)
                .inherited(),
            values(Role::Read, "--client-certificate, --client-key, --certificate-authority")
                .dangerous(Danger::Escalates)
                .inherited(),
            switches("--insecure-skip-tls-verify").dangerous(Danger::Escalates).inherited(),
            values(Role::Secret, "--token, --password").inherited(),
            KUBECONFIG,
        ])
        .subcommands(&[
            reading("get")
                .options(&[
                    switches("-A --all-namespaces, -w --watch, --show-labels, --no-headers, --ignore-not-found"),
                    values(Role::Text, "--raw").dangerous(Danger::Escalates),
                    values(Role::Mention, "-f --filename, -k --kustomize").dangerous(Danger::Obscures),
                    SELECTING,
                ])
                .refine(guard_secrets),
            query("describe").options(&[switches("-A --all-namespaces"), SELECTING]).refine(guard_secrets),
            reading("logs").options(&[
                switches("-f --follow, -p --previous, --all-containers, --timestamps"),
                values(Role::Text, "--tail, --since, --since-time"),
                SELECTING,
            ]),
            reading("top, explain, events, version, api-resources, api-versions, wait").options(&[SELECTING]),
            query("cluster-info").options(&[SELECTING]),
            request("kustomize").options(KUSTOMIZE),
            request("diff").options(&[MANIFESTS]),
            group("rollout", &[reading("status, history"), publishing("restart, undo, pause, resume")]),
            group("auth", &[reading("can-i, whoami"), publishing("reconcile")]),
            group(
                "config",
                &[
                    reading("current-context, get-contexts, get-clusters"),
                    query("view").options(&[switches("--raw, --flatten").dangerous(Danger::Escalates)]),
                    request("use-context use, set-context").dangerous(Danger::ChangesSystem),
                    privileged("set, set-credentials, set-cluster, unset, delete-context, delete-cluster, delete-user"),
                ],
            ),
            publishing("apply").options(&[MANIFESTS]),
            privileged("create").options(&[MANIFESTS]),
            publishing(
                "replace, patch, edit, set, scale, autoscale, expose, label, annotate, taint, \
                 cordon, uncordon, certificate",
            ),
            publishing("cp, port-forward, proxy"),
            deleting("delete").options(&[MANIFESTS]),
            deleting("drain"),
            executing("exec").options(&[switches("--stdin -i, -t --tty"), SELECTING]),
            executing("run, debug, attach, rsh").options(&[switches("--stdin -i, -t --tty")]),
        ]),
    program("kustomize", "Kustomize 5.8")
        .throughout(distrust_equals_signs)
        .probes("--help -h version")
        .subcommands(&[request("build").options(KUSTOMIZE), executing("fn")]),
    program("helm", "Helm 4.2")
        .throughout(distrust_equals_signs)
        .probes("--help -h help version")
        .options(&[
            values(Role::Text, "-n --namespace, --kube-context").inherited(),
            values(Role::Text, "--kube-apiserver, --kube-as-user, --kube-as-group")
                .dangerous(Danger::Escalates)
                .inherited(),
            switches("--kube-insecure-skip-tls-verify").dangerous(Danger::Escalates).inherited(),
            values(Role::Secret, "--kube-token, --password").inherited(),
            KUBECONFIG,
        ])
        .subcommands(&[
            reading("list ls, status, history, search"),
            request("template, lint, show").options(CHART),
            request("dependency dep, package"),
            request("pull").options(&[
                switches("--untar").dangerous(Danger::RunsAnything),
                values(Role::Place, "-d --destination, --untardir"),
            ]),
            group("repo", &[query("list ls, update"), request("add, remove rm").dangerous(Danger::ChangesSystem)]),
            request("get").dangerous(Danger::Escalates),
            publishing("install").options(CHART),
            publishing("upgrade").options(CHART),
            publishing("rollback, push, test"),
            deleting("uninstall delete del un"),
            privileged("registry"),
            executing("plugin"),
        ]),
];

fn guard_secrets(call: &mut Call<'_>) {
    // `-o go-template-file=x` prints that file.
    for format in call.values(&["-o"]) {
        // A whole object shows its variables, which often hold passwords.
        if !format.is_one_of("name wide") {
            call.does_more();
        }
        match format.split_once('=') {
            Some((kind, file)) if kind.ends_with("file") => call.touch(Access::Read, file),
            None if format.text().is_none() => call.touch(Access::Read, format.obscured()),
            _ => {}
        }
    }
    for kinds in call.operands() {
        // A partly known word may go on with `,secrets`, unless it already holds a slash, after which comes a name.
        let may_go_on = kinds.text().is_none() && !kinds.start().contains('/');
        if may_go_on || kinds.start().to_ascii_lowercase().contains("secret") {
            call.hazard(kinds.word, Danger::Escalates);
        }
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("kubectl get pods -n web -o wide", "network; grant kubectl get :*"),
        ("kubectl get pods,Secrets", "network; hazard pods,Secrets; grant exact"),
        ("kubectl -n web delete pod a", "network, mention pod, mention a; hazard delete; grant exact"),
        ("kubectl exec a -- ls -l", "network; hazard exec; grant exact"),
        ("helm template . --post-renderer x", "run inline, network, mention .; hazard x; grant never"),
        ("kubectl get pods -o jsonpath-file=.env", "network, read .env; grant kubectl get :*"),
        (
            "kubectl kustomize . --enable-alpha-plugins",
            "change, network, mention .; hazard --enable-alpha-plugins; grant exact",
        ),
    ]);
}
