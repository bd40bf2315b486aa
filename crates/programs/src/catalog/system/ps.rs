//! `ps`.

use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("ps", "procps-ng 4.0, macOS's synopsis")
    .probes("--version --help -V")
    .options(&[
        switches(
            "-A, -a, -c, -d, -E, -e, -F, -f, -H, -h, -j, -L, -l, -M, -m, -r, -T, -v, -w, -x, -y, --context, \
             --deselect, --forest, --headers, --no-headers --no-header --no-heading",
        ),
        values(
            Role::Text,
            "-C, -G, -g, -O, -o --format, -p --pid, -t, -U, -u, --cols --width --columns, --Group, --group, --ppid, \
             --quick-pid, --rows --lines, --sid, --sort, --tty, --User, --user",
        ),
    ])
    .refine(|call| {
        if may_show_environments(call) {
            call.add(ProgramEffect::Environment(None));
        }
    })];

/// The BSD option `e` prints the environment of each process. Where procps cannot read a line in the standard way, it
/// reads it again as BSD options, dashes and all, and then any `e` counts.
fn may_show_environments(call: &Call<'_>) -> bool {
    let may_hold = |value: ArgValue<'_>, part: &str| {
        value.certainty != crate::Certainty::Atom && value.text().is_none_or(|text| text.contains(part))
    };
    let any_holds =
        |names: &[&str], part| call.given(names).filter_map(|given| given.value).any(|value| may_hold(value, part));
    let is_among = |names: &[&str]| {
        call.meaning.options.iter().all(|given| names.contains(&given.name) || given.name.starts_with("--"))
    };
    let is_standard = call.meaning.operands.is_empty()
        && !call.has(&["--context"])
        && (is_among(&["-e", "-w", "-o"]) || is_among(&["-e", "-w", "-f", "-F", "-l", "-H", "-L"]));
    call.has(&["-E"])
        || (call.has(&["-e"]) && !is_standard)
        || any_holds(&["-O", "-o"], "env")
        || any_holds(&["-C", "-G", "-g", "-t", "-u"], "e")
        // On macOS `-C` takes no value.
        || any_holds(&["-C"], "E")
        || bsd_words(call).any(|word| may_hold(word, "e") || may_hold(word, "E"))
}

/// The operands, but for the list of columns after a first word such as `axo`.
fn bsd_words<'a>(call: &Call<'a>) -> impl Iterator<Item = ArgValue<'a>> {
    let mut words = call.operands();
    if let [letters, columns, ..] = *words
        && columns.word == letters.word + 1
        && letters
            .text()
            .and_then(|text| text.strip_suffix('o'))
            .is_some_and(|rest| rest.chars().all(|letter| "auwx".contains(letter)))
        && columns.text().is_some_and(|columns| !columns.contains("env"))
    {
        words.remove(1);
    }
    words.into_iter()
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("ps aux --sort=-%mem", "nothing"),
        ("ps -ef", "nothing"),
        ("ps -eo pid,etime", "nothing"),
        ("ps axo pid,etime", "nothing"),
        ("ps -p … -o etime=", "nothing"),
        ("ps auxe", "environment"),
        ("ps -E", "environment"),
        ("ps -C -E", "environment"),
        ("ps -axe", "environment"),
        ("ps -ef -o args", "environment"),
        ("ps -o environ", "environment"),
    ]);
}
