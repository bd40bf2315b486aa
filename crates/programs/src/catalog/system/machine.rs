//! Programs that report on the machine's devices, interfaces, users and installed packages.
//!
//! Many of them can also change the machine. Only the forms that report are described, so any other needs a grant.

use crate::catalog::prelude::*;
use crate::catalog::text::{DEBIAN, PROBES, inert};

pub(super) const PROGRAMS: &[Draft] = &[
    // It takes any start of a word for the word, and `ip link s` is `set`. So only these spellings are known.
    program("ip", "iproute2 6.1")
        .syntax(Syntax::WordsFirst)
        .probes("-V")
        .options(&[switches(
            "-4, -6, -br -brief, -c -color, -d -details, -j -json, -o -oneline, -p -pretty, -s -stats -statistics",
        )])
        .subcommands(&[
            subcommand("address addr a, link l, neighbour neighbor neigh n, rule").subcommands(&[SHOW]),
            subcommand("route ro r").subcommands(&[SHOW, subcommand("get").operands(&[Role::Text])]),
        ]),
    // A word after the interface's name is a setting.
    program("ifconfig", UNCOMPARED).options(&[switches("-a")]).refine(|call| match *call.operands() {
        [name] if name.is_single() && call.words.len() == 2 => {}
        ref operands => call.assign(operands, &[]),
    }),
    program("nvidia-smi", UNCOMPARED)
        .syntax(Syntax::Words)
        .probes("--version --help -h")
        .options(&[
            switches("-L --list-gpus, -q --query, -x --xml-format"),
            values(Role::Text, "-d --display, -i --id, --format, --query-compute-apps, --query-gpu"),
            values(Role::Write, "-f --filename"),
        ])
        .subcommands(&[subcommand("topo").options(&[switches("-m --matrix")])])
        .throughout(|call| {
            // It may take such a value for the next option.
            let mut values = call.meaning.options.iter().filter_map(|given| given.value);
            if let Some(value) = values.find(|value| value.text().is_none_or(|text| text.starts_with('-'))) {
                call.doubt(UnknownPart::Option, value);
            }
        }),
    program("lspci", UNCOMPARED).options(&[switches("-D, -k, -m, -n, -t, -v"), values(Role::Text, "-d, -s")]),
    program("lsusb", UNCOMPARED).options(&[switches("-t --tree, -v --verbose"), values(Role::Text, "-d, -s")]),
    program("lsmod", UNCOMPARED),
    // With an operand or most options it mounts something.
    program("mount", DEBIAN).probes(PROBES).options(&[switches("-l --show-labels"), values(Role::Text, "-t --types")]),
    program("jobs", "bash 5.2").options(&[switches("-l, -p, -r, -s")]),
    program("lsmem", DEBIAN).probes(PROBES).options(&[switches("-a --all, -b --bytes, -J --json")]),
    program("findmnt", DEBIAN)
        .probes(PROBES)
        .options(&[
            switches("-D --df, -J --json, -l --list, -n --noheadings, -R --submounts, -r --raw"),
            values(Role::Text, "-o --output, -t --types"),
            values(Role::List, "-T --target"),
        ])
        .operands(&[Role::List]),
    program("system_profiler", UNCOMPARED).syntax(Syntax::Words).options(&[switches("-json, -xml")]).refine(|call| {
        // Other reports, and the whole one, hold logs and the names of networks.
        const HARDWARE: &str = "SPDisplaysDataType SPHardwareDataType SPMemoryDataType SPSoftwareDataType \
            SPStorageDataType SPUSBDataType";
        let operands = call.operands();
        if operands.is_empty() || !operands.iter().all(|report| report.is_one_of(HARDWARE)) {
            call.run(CodeSource::Program);
        }
    }),
    program("xcode-select", UNCOMPARED).probes("--version -v").options(&[switches("-p --print-path")]),
    inert("logname", DEBIAN),
    // An operand of these is the file to read the sessions from.
    program("who", DEBIAN).probes(PROBES).options(&[switches("-a --all, -b --boot, -H --heading, -q --count, -u")]),
    program("users", DEBIAN).probes(PROBES),
    // An operand of these is the new value.
    program("ulimit", "bash 5.2").options(&[switches("-a, -c, -d, -f, -H, -l, -m, -n, -S, -s, -t, -u, -v")]),
    program("umask", "bash 5.2").options(&[switches("-S")]),
    program("tput", DEBIAN).subcommands(&[subcommand("cols, lines, colors")]),
    program("dpkg", DEBIAN)
        .probes(PROBES)
        .options(&[PACKAGE_QUERIES, switches("--print-architecture")])
        .refine(packages),
    program("dpkg-query", DEBIAN)
        .probes(PROBES)
        .options(&[PACKAGE_QUERIES, switches("-W --show"), values(Role::Text, "-f --showformat")])
        .refine(packages),
    program("pkg-config pkgconf", "pkgconf 1.8")
        .probes(PROBES)
        .options(&[
            switches("--cflags, --exists, --libs, --list-all, --modversion, --print-errors, --static"),
            values(Role::Text, "--atleast-version, --variable"),
        ])
        .refine(|call| {
            // A package may also be named by its file.
            let is_name = |text: &str| !text.contains('/') && !text.to_ascii_lowercase().contains(".pc");
            let files: Vec<_> = call.operands().into_iter().filter(|word| !word.text().is_some_and(is_name)).collect();
            call.assign(&files, &[]);
        }),
];

const SHOW: Draft = subcommand("show list ls").operands(&[Role::Text]);
const PACKAGE_QUERIES: Options = switches("-L --listfiles, -l --list, -S --search, -s --status");

/// The operands of a query are names of packages or patterns, and no file is opened for them.
fn packages(call: &mut Call<'_>) {
    if !call.has(&["-L", "-l", "-S", "-s", "-W"]) {
        call.assign(&call.operands(), &[]);
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("ip -br a", "nothing"),
        ("ip route get 192.0.2.1", "nothing"),
        ("ip link s", "unknown s, mention s; grant exact"),
        ("ip addr flush", "unknown flush, mention flush; hazard flush; grant exact"),
        ("ifconfig en0", "nothing"),
        ("ifconfig $names", "unknown {}, mention {}; grant exact"),
        ("nvidia-smi --query-gpu=name --format=csv", "nothing"),
        ("nvidia-smi -r", "unknown -r; grant exact"),
        ("nvidia-smi -q -f out", "write out"),
        ("ulimit -n", "nothing"),
        ("dpkg -l bash", "nothing"),
        ("pkg-config --libs a.pc", "unknown a.pc, mention a.pc; grant exact"),
    ]);
}
