//! Programs that stop processes, and drive services, terminals and the desktop.

use super::inspect::{MATCHING, OWNERS};
use crate::Certainty;
use crate::catalog::prelude::*;
use crate::catalog::text::{DEBIAN, PROBES};

pub(super) const PROGRAMS: &[Draft] = &[
    program("kill", "bash 5.2").syntax(Syntax::Plain).refine(kill),
    killer("pkill").options(&[MATCHING, OWNERS, SIGNALS]),
    killer("killall").options(&[SIGNALS, switches("-q --quiet, -v --verbose, -w --wait")]),
    program("systemctl", "systemd 252")
        .probes("--version --help -V -h")
        .options(&[
            switches(
                "-a --all, -l --full, -q --quiet, --failed, --no-legend, --no-pager, --now, --plain, --system, --user, \
                 --value",
            )
            .inherited(),
            values(Role::Text, "-n --lines, -o --output, -p --property, -t --type, --state").inherited(),
            values(Role::Text, "-H --host, -M --machine").dangerous(Danger::Escalates).inherited(),
        ])
        .subcommands(&[
            // It ends with the last lines of the unit's log.
            query("status").refine(super::inspect::read_journal),
            query("is-active, is-enabled, is-failed, is-system-running"),
            query("list-units, list-unit-files, list-timers, list-sockets, list-jobs, list-dependencies"),
            // A unit's settings include its environment.
            change("show"),
            change("cat"),
            change("show-environment").dangerous(Danger::Escalates),
            change("start"),
            change("stop"),
            change("restart"),
            change("reload"),
            change("daemon-reload"),
            system_change("enable"),
            system_change("disable"),
            system_change("mask"),
            system_change("edit, link, set-environment, set-property, set-default"),
            system_change("kill"),
            system_change("reboot, poweroff, halt, suspend, hibernate, isolate, rescue, emergency, kexec, soft-reboot"),
        ]),
    program("launchctl", UNCOMPARED).syntax(Syntax::Plain).subcommands(&[
        subcommand("list"),
        subcommand("version"),
        change("start"),
        change("stop"),
        change("kickstart"),
        change("print").dangerous(Danger::Escalates),
        change("getenv, export").dangerous(Danger::Escalates),
        system_change("load, bootstrap, enable"),
        system_change("unload, bootout, disable, remove"),
        system_change("setenv, unsetenv, config, limit"),
        system_change("reboot"),
        change("submit, asuser, bsexec").dangerous(Danger::RunsAnything),
    ]),
    program("crontab", DEBIAN)
        .runs(CodeSource::Program)
        .never_widened()
        .options(&[
            switches("-l"),
            switches("-e, -r").dangerous(Danger::ChangesSystem),
            values(Role::Text, "-u").dangerous(Danger::Escalates),
        ])
        .refine(|call| {
            let operands = call.operands();
            call.assign(&operands, &[Role::Read]);
            operands.iter().for_each(|table| call.hazard(table.word, Danger::RunsAnything));
        }),
    // The application that opens a file may also run it.
    program("open xdg-open", UNCOMPARED)
        .runs(CodeSource::Files)
        .never_widened()
        .options(&[
            switches("-e, -g, -n, -R, -t, -W"),
            values(Role::Text, "-a, -b").dangerous(Danger::RunsAnything),
            switches("--args, --env").dangerous(Danger::RunsAnything),
        ])
        .operands(&[Role::Mention]),
    program("osascript", UNCOMPARED)
        .classed(ProgramClass::Interpreter)
        .syntax(Syntax::Posix)
        .options(&[values(Role::Text, "-l, -s"), values(Role::Code, "-e")])
        .operands(&[Role::Mention])
        .pins_operands(1)
        .refine(|call| {
            let has_file = call.meaning.operands.first().is_some_and(|file| super::shell::is_script_file(*file));
            call.run(if has_file && !call.has(&["-e"]) { CodeSource::Files } else { CodeSource::Inline });
        }),
    program("pbcopy", UNCOMPARED).runs(CodeSource::Program),
    program("pbpaste", UNCOMPARED).runs(CodeSource::Program),
];

const SIGNALS: Options = switches("-NUM");

const fn killer(name: &'static str) -> Draft {
    program(name, DEBIAN).probes(PROBES).runs(CodeSource::Program).never_widened().operands(&[Role::Text])
}

const fn query(names: &'static str) -> Draft {
    subcommand(names).operands(&[Role::Text])
}

const fn change(names: &'static str) -> Draft {
    subcommand(names).runs(CodeSource::Program).operands(&[Role::Mention]).pins_operands(1)
}

const fn system_change(names: &'static str) -> Draft {
    change(names).dangerous(Danger::ChangesSystem)
}

fn kill(call: &mut Call<'_>) {
    let words = call.operands();
    let (signal, targets) = match words.first().and_then(|first| first.text()) {
        Some("-s" | "-n") => (words.get(1).and_then(|name| name.text()), words.get(2..).unwrap_or_default()),
        Some(first) if first.starts_with('-') => (Some(&first[1..]), &words[1..]),
        _ => (None, &*words),
    };
    // Signal 0 only asks whether a process exists. A later option could name another signal.
    let is_plain = |word: &ArgValue<'_>| {
        word.certainty == Certainty::Atom || word.text().is_some_and(|text| !text.starts_with('-'))
    };
    if matches!(signal, Some("0" | "l")) && targets.iter().all(is_plain) {
        return;
    }
    call.run(CodeSource::Program);
    // These stand for the first process, for a whole group, or for all processes.
    let is_sweeping =
        |target: &&ArgValue<'_>| target.start().starts_with('-') || matches!(target.text(), Some("0" | "1"));
    for target in targets.iter().filter(is_sweeping) {
        call.hazard(target.word, Danger::ChangesSystem);
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("kill -9 123", "change; grant kill :*"),
        ("kill -0 123", "nothing"),
        ("kill -0 -s KILL 123", "change; hazard -s; grant exact"),
        ("kill -9 -1", "change; hazard -1; grant exact"),
        ("pkill -9 -f vite", "change; grant exact"),
        ("systemctl --user status web", "read /var/log/journal"),
        ("systemctl is-active web", "nothing"),
        ("systemctl restart web", "change, mention web; grant systemctl restart web :*"),
        ("systemctl status -H host", "change, read /var/log/journal; hazard host; grant exact"),
        ("launchctl list", "nothing"),
        ("crontab jobs", "change, read jobs; hazard jobs; grant exact"),
        ("open a.html", "run, mention a.html; grant exact"),
        ("osascript -e beep", "run inline; hazard beep; grant never"),
    ]);
}
