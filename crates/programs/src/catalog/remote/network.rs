//! Probes of the network. A name that is looked up can carry data out, so each needs a grant.

use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    program("nc ncat netcat", UNCOMPARED)
        .uses_network()
        .options(&[
            switches("-z, -v, -n, -u, -4, -6, -N"),
            values(Role::Text, "-w, -G, -q, -p"),
            switches("-l --listen, -k, -U").dangerous(Danger::Escalates),
            values(Role::Text, "-x --proxy").dangerous(Danger::Obscures),
            values(Role::Code, "-e --exec, -c --sh-exec, --lua-exec"),
            values(Role::Write, "-o --output"),
        ])
        .operands(&[Role::Text])
        .refine(|call| {
            // Without `-z` it sends its input.
            let scan = call.given(&["-z"]).next().filter(|_| !call.is_doubtful);
            if let Some(scan) = scan {
                call.widen(Widening::Prefix(scan.word + 1));
            } else {
                call.hazard(call.operands().first().map_or(0, |host| host.word), Danger::Publishes);
                call.widen(Widening::Never);
            }
        }),
    program("ping ping6", UNCOMPARED)
        .uses_network()
        .options(&[
            switches("-4, -6, -n, -q, -v, -o"),
            values(Role::Text, "-c, -i, -s, -t, -W, -w"),
            switches("-f").dangerous(Danger::ChangesSystem),
        ])
        .operands(&[Role::Text]),
    program("dig", UNCOMPARED)
        .probes("-v -h")
        .uses_network()
        .options(&[
            switches("-4, -6"),
            values(Role::Text, "-t, -x, -p, -q, -c"),
            values(Role::Read, "-f, -k").dangerous(Danger::Publishes),
            values(Role::Secret, "-y"),
        ])
        .operands(&[Role::Text]),
    program("nslookup", UNCOMPARED).syntax(Syntax::Plain).uses_network().operands(&[Role::Text]),
    program("host", UNCOMPARED)
        .uses_network()
        .options(&[switches("-4, -6, -a, -v, -T"), values(Role::Text, "-t, -W")])
        .operands(&[Role::Text]),
];

#[test]
fn examples() {
    crate::examples::check(&[
        ("nc -z -w2 localhost 80", "network; grant nc -z :*"),
        ("nc a.example 80", "network; hazard a.example; grant never"),
        ("ping -c1 a.example", "network; grant ping :*"),
        ("dig -f .env", "read .env, change, network; hazard .env; grant exact"),
    ]);
}
