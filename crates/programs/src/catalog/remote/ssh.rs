//! `ssh` and the programs that go with it.

use super::runs_elsewhere;
use crate::TreeFilter;
use crate::catalog::prelude::*;

/// Settings that neither run a program nor open a further connection.
const HARMLESS_SETTINGS: &str = "batchmode connecttimeout connectionattempts identitiesonly loglevel port user \
    serveraliveinterval serveralivecountmax preferredauthentications passwordauthentication";

/// A key given with `-i` signs a challenge, and its contents go nowhere.
const CONNECTION: Options = values(Role::Text, "-i, -o, -c");
const REROUTING: Options = values(Role::Mention, "-F, -J").dangerous(Danger::RunsAnything);
const COPYING: &[Options] = &[
    switches("-r, -p, -q, -v, -C, -4, -6, -O"),
    values(Role::Text, "-P, -l"),
    values(Role::Read, "-b").dangerous(Danger::RunsAnything),
    values(Role::Code, "-S, -D"),
    CONNECTION,
    REROUTING,
];

pub(super) const PROGRAMS: &[Draft] = &[
    program("sshpass", UNCOMPARED)
        .syntax(Syntax::Posix)
        .uses_network()
        .never_widened()
        .options(&[switches("-e, -v"), values(Role::Secret, "-p"), values(Role::Read, "-f")])
        .refine(|call| {
            if let Some(&command) = call.operands().first() {
                call.wrap(command, crate::InnerCommand::default());
            }
        }),
    program("ssh", UNCOMPARED)
        .syntax(Syntax::AroundFirstOperand)
        .probes("-V")
        .uses_network()
        .options(&[
            switches("-T, -t, -n, -q, -v, -C, -4, -6, -G, -a, -x, -N, -f"),
            values(Role::Text, "-p, -l, -m, -b, -e, -B, -P"),
            values(Role::Write, "-E"),
            switches("-A, -X, -Y").dangerous(Danger::Escalates),
            values(Role::Mention, "-L, -R, -D, -W, -w, -S, -O, -I").dangerous(Danger::Escalates),
            CONNECTION,
            REROUTING,
        ])
        .refine(ssh),
    program("scp", UNCOMPARED).uses_network().never_widened().options(COPYING).refine(scp),
    program("sftp", UNCOMPARED).uses_network().dangerous(Danger::Publishes).options(COPYING).refine(|call| {
        judge_settings(call);
        // It takes its orders from standard input, and `!` among them runs a local command.
        call.widen(Widening::Never);
    }),
    program("ssh-keygen", UNCOMPARED)
        .runs(CodeSource::Program)
        .dangerous(Danger::Escalates)
        .options(&[values(Role::Secret, "-N, -P"), values(Role::Mention, "-f"), values(Role::Text, "-t, -b, -C")])
        .operands(&[Role::Mention]),
    program("ssh-add ssh-copy-id", UNCOMPARED).uses_network().dangerous(Danger::Escalates).operands(&[Role::Mention]),
];

fn ssh(call: &mut Call<'_>) {
    judge_settings(call);
    runs_elsewhere(call);
    call.widen(Widening::Exact);
    match *call.operands() {
        [_, command, ..] => {
            call.hazard(command.word, Danger::RunsAnything);
            // A shell there may read its script from standard input.
            let is_shell = |word: ArgValue<'_>| word.start().split(' ').any(|name| is_listed("sh bash zsh", name));
            if command.start().starts_with('-') || call.words_from(command.word).any(is_shell) {
                call.widen(Widening::Never);
            }
        }
        [host] if !call.has(&["-G", "-N", "-n"]) => {
            call.hazard(host.word, Danger::RunsAnything);
            call.widen(Widening::Never);
        }
        _ => {}
    }
}

fn scp(call: &mut Call<'_>) {
    judge_settings(call);
    let is_remote =
        |place: ArgValue<'_>| place.split_once(':').is_some_and(|(host, _)| !host.is_empty() && !host.contains('/'));
    let operands = call.operands();
    let Some((&target, sources)) = operands.split_last() else { return };
    for &source in sources.iter().filter(|&&source| !is_remote(source)) {
        if call.has(&["-r"]) {
            call.visit(
                Access::Read,
                &[source],
                TreeFilter { links: crate::FollowedLinks::Follow, ..TreeFilter::default() },
            );
        } else {
            call.touch(Access::Read, source);
        }
    }
    if is_remote(target) {
        call.hazard(target.word, Danger::Publishes);
    } else {
        call.touch(if call.has(&["-r"]) { Access::Place } else { Access::Write }, target);
        call.hazard(target.word, Danger::Deletes);
    }
}

fn judge_settings(call: &mut Call<'_>) {
    for setting in call.values(&["-o"]) {
        let key = setting.split_once('=').map(|(key, _)| key.to_ascii_lowercase());
        if !key.is_some_and(|key| is_listed(HARMLESS_SETTINGS, &key)) {
            call.hazard(setting.word, Danger::RunsAnything);
        }
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("ssh -o BatchMode=yes box ls -l", "network; hazard ls; grant exact"),
        ("ssh -G -o ProxyCommand=x box", "network; hazard ProxyCommand=x; grant exact"),
        ("ssh box -p 22 -t ls -l", "network; hazard ls; grant exact"),
        ("ssh box", "network; hazard box; grant never"),
        ("ssh box bash -s", "network; hazard bash; grant never"),
        ("scp .env box:", "network, read .env; hazard box:; grant exact"),
        ("scp -r . box:x", "network, read tree . (follow); hazard box:x; grant exact"),
    ]);
}
