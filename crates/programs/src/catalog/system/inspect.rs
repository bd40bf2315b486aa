//! Programs that report on processes, sockets, memory and logs.

use crate::TreeFilter;
use crate::catalog::prelude::*;
use crate::catalog::text::{DEBIAN, PROBES};

pub(super) const PROGRAMS: &[Draft] = &[
    report("pgrep")
        .options(&[
            MATCHING,
            OWNERS,
            switches("-A --ignore-ancestors, -a --list-full, -c --count, -l --list-name, -q, -w --lightweight"),
            values(Role::Text, "-d --delimiter, -O --older, -r --runstates, -s --session, --cgroup, --ns, --nslist"),
        ]),
    report("pidof").options(&[switches("-q, -s, -x"), values(Role::Text, "-o")]),
    report("pstree").options(&[switches("-A, -a, -c, -g, -h, -l, -n, -p, -s, -T, -t, -U, -u, -w")]),
    program("lsof", "lsof 4.95")
        .probes("-v -h")
        .options(&[
            switches("-a, -b, -l, -n, -P, -R, -t, -U, -w"),
            attached(Role::Text, "-F, -i, -s"),
            values(Role::Text, "-c, -d, -p, -u"),
        ])
        .refine(lsof),
    report("ss").options(&[
        switches(
            "-0 --packet, -4 --ipv4, -6 --ipv6, -a --all, -b --bpf, -d --dccp, -E --events, -e --extended, \
             -H --no-header, -i --info, -l --listening, -M --mptcp, -m --memory, -n --numeric, -O --oneline, \
             -o --options, -p --processes, -S --sctp, -s --summary, -T --threads, -t --tcp, -u --udp, -w --raw, \
             -x --unix, -Z --context, -z --contexts, --cgroup, --inet-sockopt, --tipc, --tipcinfo, --tos, --vsock, \
             --xdp",
        ),
        values(Role::Text, "-A --query --socket, -f --family"),
    ]).refine(|call| {
        // It looks up any other word of a filter as a host.
        let is_port = |term: &str| term.strip_prefix(':').is_some_and(|port| port.bytes().all(|byte| byte.is_ascii_digit()));
        let is_local = |term: &str| is_port(term) || is_listed("( ) = and dport established listening or sport state", term);
        if !call.operands().iter().all(|word| word.text().is_some_and(|text| text.split_whitespace().all(is_local))) {
            call.add(ProgramEffect::Network);
        }
    }),
    report("netstat").options(&[switches("-4, -6, -a, -e, -f, -i, -l, -n, -o, -p, -r, -s, -t, -u, -v, -W, -x")]),
    report("free").options(&[
        switches(
            "-b --bytes, -g --gibi, -h --human, -k --kibi, -l --lohi, -m --mebi, -t --total, -v --committed, \
             -w --wide, --giga, --kilo, --mega, --pebi, --peta, --si, --tebi, --tera",
        ),
        values(Role::Text, "-c --count, -s --seconds"),
    ]),
    report("vmstat").options(&[switches("-a, -D, -d, -s, -t, -w"), values(Role::Text, "-S --unit")]),
    report("vm_stat").checked_against(UNCOMPARED),
    report("iostat").options(&[switches("-c, -d, -h, -k, -m, -t, -x, -z")]),
    program("uptime", DEBIAN).probes(PROBES).options(&[switches("-p --pretty, -s --since")]),
    report("lscpu").options(&[switches("-e, -J --json")]),
    report("lsblk").options(&[switches("-a, -b, -d, -f, -J --json, -l, -p"), values(Role::Text, "-o --output")]),
    report("top").options(&[
        switches("-1, -b, -c, -H, -i"),
        attached(Role::Text, "-l, -s, -w"),
        values(Role::Text, "-d, -n, -o, -p, -U, -u"),
    ]),
    report("fstat").checked_against(UNCOMPARED).options(&[switches("-m, -n, -s, -v"), values(Role::Text, "-p, -u")]).operands(&[Role::List]),
    report("sockstat").checked_against(UNCOMPARED).options(&[switches("-4, -6, -c, -L, -l, -n, -q, -s, -u"), values(Role::Text, "-P, -p")]),
    program("procstat", UNCOMPARED).options(&[switches("-a, -b, -c, -f, -h, -k, -l, -r, -s, -t, -v")]).refine(|call| {
        // Other operands are core files, or verbs such as `environment`.
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let others: Vec<_> = call.operands().into_iter().filter(|word| !word.text().is_some_and(is_number)).collect();
        call.assign(&others, &[]);
    }),
    // The kernel's log has no folder that a grant could name, so the command itself needs one.
    program("dmesg", DEBIAN).probes(PROBES).runs(CodeSource::Program).options(&[
        switches("-H --human, -k --kernel, -P --nopager, -T --ctime, -t --notime, -w --follow, -x --decode"),
        values(Role::Text, "-f --facility, -l --level, --since, --until"),
        switches("-C --clear, -c --read-clear, -D --console-off, -E --console-on, -n --console-level")
            .dangerous(Danger::ChangesSystem),
    ]),
    program("journalctl", "systemd 252")
        .probes(PROBES)
        .options(&[
            switches(
                "-NUM, -a --all, -e --pager-end, -f --follow, -k --dmesg, -l --full, -q --quiet, -r --reverse, \
                 -x --catalog, --disk-usage, --list-boots, --no-hostname, --no-pager, --system, --user, --utc",
            ),
            attached(Role::Text, "-b --boot, -n --lines"),
            values(
                Role::Text,
                "-g --grep, -o --output, -p --priority, -S --since, -t --identifier, -U --until, -u --unit, --user-unit",
            ),
            switches("--flush, --relinquish-var, --rotate, --setup-keys, --sync, --update-catalog")
                .dangerous(Danger::ChangesSystem),
            values(Role::Text, "--vacuum-files, --vacuum-size, --vacuum-time").dangerous(Danger::Deletes),
        ])
        .operands(&[Role::Text])
        .refine(read_journal),
];

/// Logs hold whatever any service has printed, so to show them is to read outside the project.
pub(super) fn read_journal(call: &mut Call<'_>) {
    call.touch(Access::Read, ArgValue::implied("/var/log/journal"));
}

/// How `pgrep` and `pkill` choose processes.
pub(super) const MATCHING: Options =
    switches("-f --full, -i --ignore-case, -n --newest, -o --oldest, -v --inverse, -x --exact");
pub(super) const OWNERS: Options =
    values(Role::Text, "-G --group, -g --pgroup, -P --parent, -t --terminal, -U --uid, -u --euid");

/// A program whose operands only choose what it reports on.
const fn report(name: &'static str) -> Draft {
    program(name, DEBIAN).probes(PROBES).operands(&[Role::Text])
}

fn lsof(call: &mut Call<'_>) {
    let mut operands = call.operands().into_iter();
    while let Some(operand) = operands.next() {
        let follows = |given: crate::GivenOption<'_>| given.value.is_none() && given.word + 1 == operand.word;
        match operand.text() {
            Some("+D" | "+d") => {
                if let Some(folder) = operands.next() {
                    call.visit(Access::List, &[folder], TreeFilter::default());
                }
            }
            _ if operand.start().starts_with('+') => call.doubt(UnknownPart::Option, operand),
            _ if operand.is_single() && call.given(&["-F", "-i", "-s"]).any(follows) => {}
            _ => call.touch(Access::List, operand),
        }
    }
    // It looks up the host after `@`.
    if call.words.iter().any(|word| {
        word.start().contains('@')
            || (word.text().is_none() && word.start().contains('i') && !word.start().contains(':'))
    }) {
        call.add(ProgramEffect::Network);
    }
    if prints_owners_of_ports(call) {
        call.prints(KnownOutput::Numbers);
    }
}

/// Whether `lsof` prints only the IDs of the processes on some named ports. A wider choice prints numbers too, but a grant
/// on `kill` is not meant for `kill $(lsof -t)`.
fn prints_owners_of_ports(call: &Call<'_>) -> bool {
    let names_ports = |address: ArgValue<'_>| {
        address.text().and_then(|text| text.split_once(':')).is_some_and(|(protocol, ports)| {
            matches!(protocol, "" | "tcp" | "TCP" | "udp" | "UDP") && ports.split(',').all(crate::spelling::is_number)
        })
    };
    let address =
        |given: crate::GivenOption<'_>| given.value.or_else(|| call.word(given.word + 1)).is_some_and(names_ports);
    let is_address =
        |operand: &ArgValue<'_>| call.given(&["-i"]).any(|it| it.value.is_none() && it.word + 1 == operand.word);
    call.has(&["-t"])
        && call.has(&["-i"])
        && call.has_only(&["-t", "-i", "-s", "-n", "-P", "-w"])
        && call.given(&["-i"]).all(address)
        && call.meaning.operands.iter().all(is_address)
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("pgrep -fl node", "nothing"),
        ("lsof -nP -i :3000 -sTCP:LISTEN", "nothing"),
        ("lsof -ti:3000", "nothing; prints Numbers"),
        ("lsof -t -i tcp:80,443 -sTCP:LISTEN", "nothing; prints Numbers"),
        ("lsof -ti:1-65535", "nothing"),
        ("lsof -ti:3000 -u dev", "nothing"),
        ("lsof +D ../a", "list tree ../a"),
        ("ss -tlnp", "nothing"),
        ("ss -tn 'sport = :80'", "nothing"),
        ("ss name", "network; grant ss :*"),
        ("ss -K", "unknown -K; grant exact"),
        ("top -bn1", "nothing"),
        ("dmesg -T", "change; grant dmesg :*"),
        ("dmesg -c", "change; hazard -c; grant exact"),
        ("journalctl -u web -n 50", "read /var/log/journal"),
        ("procstat environment 1", "unknown environment, mention environment, mention 1; grant exact"),
    ]);
}
