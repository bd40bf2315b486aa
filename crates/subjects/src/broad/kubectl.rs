//! The ways to name one resource to `kubectl`: `pod a`, `pods a`, `po a`, `pod/a` and `pods,services a`.

use programs::spelling::is_listed;
use programs::{Arg, ArgValue};

use super::reading::Reading;
use super::respell::owned;

/// The subcommands whose operands start with a kind of resource.
const VERBS: &str =
    "annotate autoscale create delete describe edit expose get label patch rollout scale taint top wait";

/// The names of each built-in kind, as `kubectl api-resources` lists them.
const KINDS: &str = "pod pods po, service services svc, deployment deployments deploy, replicaset replicasets rs, \
    statefulset statefulsets sts, daemonset daemonsets ds, job jobs, cronjob cronjobs cj, \
    replicationcontroller replicationcontrollers rc, horizontalpodautoscaler horizontalpodautoscalers hpa, \
    namespace namespaces ns, node nodes no, secret secrets, configmap configmaps cm, ingress ingresses ing, \
    persistentvolume persistentvolumes pv, persistentvolumeclaim persistentvolumeclaims pvc, \
    serviceaccount serviceaccounts sa, endpoints ep, event events ev, limitrange limitranges limits, \
    resourcequota resourcequotas quota, networkpolicy networkpolicies netpol, storageclass storageclasses sc, \
    poddisruptionbudget poddisruptionbudgets pdb, priorityclass priorityclasses pc, \
    customresourcedefinition customresourcedefinitions crd crds, certificatesigningrequest certificatesigningrequests csr";

/// The kinds that the category `all` stands for.
const ALL: &str = "pod,service,deployment,replicaset,statefulset,daemonset,job,cronjob,rc,hpa";

/// A command that names more kinds than this counts as one that may be about any kind, which keeps the work linear.
const MAX_KINDS: usize = 16;

/// For each kind that the command names, the command on that kind alone, in each way to write it.
pub(super) fn spellings(command: Reading<'_>) -> Vec<Vec<Arg<'static>>> {
    if !matches!(command.path, ["kubectl", verb, ..] if is_listed(VERBS, verb)) {
        return Vec::new();
    }
    let is_resource = |it: &ArgValue<'_>| {
        it.start().contains(['/', ',']) || built_in(it.start()).is_some() || !command.may_be_value(*it)
    };
    let Some(first) = command.operands.iter().position(is_resource) else { return Vec::new() };
    let (head, operands) = (command.operands[first], &command.operands[first..]);
    let before = || owned(&command.words[..head.word]);

    // Either each operand is `kind/name`, or the first is a list of kinds and the others are names.
    let has_slashes = head.start().contains('/');
    let kinds: Vec<_> = if has_slashes {
        operands.iter().filter_map(|it| Some(it.start().split_once('/')?.0)).collect()
    } else {
        head.text()
            .map(|list| list.split(','))
            .into_iter()
            .flatten()
            .flat_map(|it| if it == "all" { ALL } else { it }.split(','))
            .collect()
    };
    let mut distinct: Vec<String> = Vec::new();
    for names in kinds.into_iter().map(names_of) {
        if distinct.len() == MAX_KINDS {
            return vec![before().chain([Arg::unknown(programs::Certainty::Split)]).collect()];
        }
        if !distinct.contains(&names) {
            distinct.push(names);
        }
    }

    let mut found = Vec::new();
    for names in &distinct {
        // The remaining words, with `prefix` before the name of each resource of this kind.
        let rest = |prefix: &str| -> Vec<Arg<'static>> {
            let word = |(index, word): (usize, &Arg<'_>)| {
                let is_operand = operands.binary_search_by_key(&index, |it| it.word).is_ok();
                let name = match word.start().split_once('/') {
                    Some((kind, name)) if is_operand && has_slashes => (names_of(kind) == *names).then_some(name)?,
                    _ if index == head.word => return None,
                    _ if is_operand && !has_slashes => word.start(),
                    _ => return Some(word.clone().into_owned()),
                };
                let name = format!("{prefix}{name}");
                Some(if word.text().is_some() { Arg::exact(name) } else { Arg::prefixed(name) })
            };
            command.words.iter().enumerate().skip(head.word).filter_map(word).collect()
        };
        for kind in names.split(' ') {
            found.push(before().chain([Arg::exact(kind.to_owned())]).chain(rest("")).collect());
            found.push(before().chain(rest(&format!("{kind}/"))).collect());
        }
    }
    found
}

/// All names of `kind`, separated by spaces. For a custom kind, the plural is taken to add an `s`.
fn names_of(kind: &str) -> String {
    built_in(kind).map_or_else(
        || {
            let kind = without_group(kind);
            format!("{0} {0}s", kind.strip_suffix('s').unwrap_or(&kind))
        },
        str::to_owned,
    )
}

fn built_in(kind: &str) -> Option<&'static str> {
    let kind = without_group(kind);
    KINDS.split(", ").find(|names| is_listed(names, &kind))
}

/// Turns `Deployments.v1.apps` into `deployments`.
fn without_group(kind: &str) -> String {
    kind.split_once('.').map_or(kind, |(name, _)| name).to_ascii_lowercase()
}
