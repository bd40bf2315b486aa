//! Which requests to this machine only read, and show no secret.

use effects::{Effect, EffectOrigin};
use programs::spelling::is_listed;
use programs::{Arg, Certainty};
use subjects::WebHost;

use super::{StepPresets, is_this_machine};

/// The usual ports of services that hand out secrets, or whose answers hold the environment of other programs.
const SECRET_PORTS: &[u16] = &[
    2019, // Caddy's administration
    2375, 2376, // Docker
    2379, 2380, // etcd
    2772, 2773, // AWS's agents for settings and secrets
    4646, // Nomad
    6443, 10250, 10255, // Kubernetes
    8087,  // Bitwarden
    8100, 8200, 8201, // Vault, OpenBao and their agents
    8500, 8501, // Consul
    9222, 9229, // the debuggers of browsers and of Node
    9901, 15000, // Envoy's administration
    1338, 9099, 9911, 40342, 50342, // stand-ins for a cloud's metadata service
];
/// Parts of the names in a path that leads to a secret, on whichever port.
const SECRET_STEMS: &str = "credential password secret token vault";
/// Whole names in the paths of those services, and of the pages on which a framework shows its settings.
const SECRET_NAMES: &str = ".env apis computemetadata config_dump configmaps configprops containers creds cubbyhole env \
    environ heapdump kv libpod meta-data metadata namespaces phpinfo.php pods user-data";

impl StepPresets<'_> {
    /// Whether `effect`, a fetch from `host`, goes to this machine and to nothing that is known to keep secrets.
    pub(super) fn reads_local_port(&self, effect: &Effect, host: &WebHost) -> bool {
        let (EffectOrigin::Word(word), Some(invocation)) = (effect.origin, &self.step.invocation) else { return false };
        is_this_machine(host)
            && self.step.form.hazards.is_empty()
            && !host.port().is_some_and(|port| SECRET_PORTS.contains(&port))
            && !may_lead_to_secret(&invocation.words()[word])
    }
}

fn may_lead_to_secret(url: &Arg<'_>) -> bool {
    let text = url.start().to_ascii_lowercase();
    let (address, query) = text.split_once('?').unzip();
    let address = address.unwrap_or(&text);
    let mut names = address.split_once("://").map_or(address, |(_, rest)| rest).split(['/', ';', '#']).skip(1);
    // An escape, a pattern of curl's or an unknown end may stand for any name.
    let is_secret = |name: &str| {
        name.contains(['%', '{', '['])
            || is_listed(SECRET_NAMES, name)
            || SECRET_STEMS.split(' ').any(|stem| name.contains(stem))
    };
    (url.certainty() != Certainty::Exact && query.is_none()) || names.any(is_secret)
}
