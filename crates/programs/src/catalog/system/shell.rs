//! Shells.

use crate::Dialect;
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    shell("bash", "bash 5.2").refine(|call| run(call, Some(Dialect::BashOrZsh), NoExec::OnlyParses)),
    shell("sh", "dash 0.5, bash 5.2").refine(|call| run(call, Some(Dialect::Sh), NoExec::OnlyParses)),
    shell("dash", "dash 0.5").refine(|call| run(call, Some(Dialect::Sh), NoExec::OnlyParses)),
    // Even with `-n`, zsh evaluates parts of a script.
    shell("zsh", "zsh 5.9").refine(|call| run(call, Some(Dialect::BashOrZsh), NoExec::MayRun)),
    foreign("ash", UNCOMPARED),
    foreign("ksh mksh", UNCOMPARED),
    foreign("fish", UNCOMPARED),
    foreign("csh tcsh", UNCOMPARED),
    foreign("nu", UNCOMPARED),
];

/// The values of `-o` that do not change how a script is read.
const HARMLESS_SETTINGS: &str = "errexit errtrace noexec nounset pipefail verbose xtrace";

/// What a shell does with a script when it is given `-n`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NoExec {
    OnlyParses,
    MayRun,
}

const fn shell(names: &'static str, manual: &'static str) -> Draft {
    const OPTIONS: &[Options] = &[
        switches("-c, -E, -e, -l --login, -n, -s, -u, -v, -x, --noprofile, --norc"),
        values(Role::Text, "-O, -o"),
        values(Role::Code, "--init-file, --rcfile"),
    ];
    program(names, manual)
        .classed(ProgramClass::Interpreter)
        .syntax(Syntax::Posix)
        .probes("--version --help")
        .options(OPTIONS)
}

const fn foreign(names: &'static str, manual: &'static str) -> Draft {
    shell(names, manual).refine(|call| run(call, None, NoExec::MayRun))
}

/// Whether an operand names a file, rather than a way to pass code through the command itself.
pub(super) fn is_script_file(operand: ArgValue<'_>) -> bool {
    operand.text().is_some_and(|path| path != "-" && !path.split('/').any(|part| matches!(part, "stdin" | "fd")))
}

fn run(call: &mut Call<'_>, dialect: Option<Dialect>, no_exec: NoExec) {
    let operands = call.operands();
    let first = operands.first().copied();
    let asks_for_check =
        call.has(&["-n"]) || call.given(&["-o"]).any(|given| given.value.and_then(ArgValue::text) == Some("noexec"));
    let only_checks = no_exec == NoExec::OnlyParses && asks_for_check;
    if let Some(word) = unclear_option(call, only_checks) {
        call.obscure(UnknownPart::Option, word);
    }
    // Given both `-c` and `-s`, dash runs the command and then also reads commands from its input.
    let reads_input = call.has(&["-s"]) || (first.is_none() && !call.has(&["-c"]));
    if only_checks && !call.is_doubtful {
        call.assign(first.filter(|_| !call.has(&["-c"])).as_slice(), &[Role::Read]);
        return;
    }
    match first {
        Some(script) if call.has(&["-c"]) => hand_over(call, dialect, Some(script)),
        Some(file) if !reads_input => {
            call.run(if is_script_file(file) { CodeSource::Files } else { CodeSource::Inline });
            call.assign(&operands, &[Role::Mention]);
            call.does_named(Work::Build, file, &operands[1..]);
            // After an unknown option, this may be its value rather than the script.
            call.widen(if call.is_doubtful { Widening::Exact } else { Widening::Prefix(file.word + 1) });
        }
        _ => {}
    }
    if reads_input {
        hand_over(call, dialect, None);
    }
}

fn hand_over<'a>(call: &mut Call<'a>, dialect: Option<Dialect>, script: Option<ArgValue<'a>>) {
    call.widen(Widening::Never);
    if let Some(dialect) = dialect {
        return call.add(ProgramEffect::Script(dialect, script));
    }
    call.run(CodeSource::Inline);
    call.hazard(script.map_or(0, |script| script.word), Danger::RunsAnything);
    call.assign(&call.operands(), &[Role::Mention]);
    call.meaning.may_hide_command = true;
}

/// A word that may change how the script is read, or which word the script is.
fn unclear_option<'a>(call: &Call<'a>, only_checks: bool) -> Option<ArgValue<'a>> {
    let is_harmless = |name, setting: &str| match name {
        "-o" => is_listed(HARMLESS_SETTINGS, setting),
        _ => only_checks && setting == "extglob",
    };
    let setting = call.given(&["-O", "-o"]).find(|given| {
        // Shells differ on a value in the same word.
        !given.value.is_some_and(|value| {
            value.word > given.word && value.text().is_some_and(|text| is_harmless(given.name, text))
        })
    });
    let first = call.meaning.operands.first().copied();
    let plus = first.filter(|first| first.start().starts_with('+') || first.text() == Some("-") || !first.is_single());
    setting.and_then(|given| call.word(given.word)).or(plus)
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("bash -lc 'ls; id' name", "BashOrZsh script [ls; id]"),
        ("sh -euo pipefail -c ls", "Sh script [ls]"),
        ("bash", "BashOrZsh script from input"),
        ("sh -s -- a", "Sh script from input"),
        ("sh -sc ls", "Sh script [ls], Sh script from input"),
        ("bash -x check.sh a", "run, mention check.sh, mention a; grant bash -x check.sh :*"),
        ("bash /dev/stdin", "run inline, mention /dev/stdin; grant never"),
        ("bash -n check.sh", "read check.sh"),
        ("bash -O extglob -o noexec check.sh", "read check.sh"),
        ("bash -n +n a", "unknown +n, run, mention +n, mention a; hazard +n; grant exact"),
        ("bash -in a", "unknown -in, run, mention a; grant exact"),
        ("zsh -n a", "run, mention a; grant zsh -n a :*"),
        (
            "bash -O dotglob -c ls",
            "unknown -O, BashOrZsh script [ls], mention dotglob, mention ls; hazard -O -O; grant never",
        ),
        ("fish -c ls", "run inline, mention ls; hazard ls; grant never"),
    ]);
}
