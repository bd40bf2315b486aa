//! Programs that print their arguments, or a fact about the session or the machine.

use crate::catalog::prelude::*;
use crate::catalog::text::{DEBIAN, PROBES, inert};

pub(super) const PROGRAMS: &[Draft] = &[
    inert("echo", BASH),
    inert("true :", BASH),
    inert("false", BASH),
    inert("sleep", DEBIAN),
    inert("expr", DEBIAN),
    inert("yes", DEBIAN),
    inert("whoami", DEBIAN).refine(prints_plainly),
    inert("id", DEBIAN),
    inert("groups", DEBIAN),
    inert("uname", DEBIAN).refine(prints_plainly),
    inert("nproc", DEBIAN).refine(|call| prints_count_for(call, &[&[], &["--all"]])),
    inert("getconf", DEBIAN).refine(|call| prints_count_for(call, &[&["_NPROCESSORS_ONLN"]])),
    inert("locale", DEBIAN),
    inert("tty", DEBIAN),
    inert("sw_vers", UNCOMPARED),
    inert("lsb_release", "lsb-release 12"),
    program("pwd", BASH).options(&[switches("-L, -P")]).refine(|call| {
        call.assign(&call.operands(), &[]);
        if call.words.len() == 1 {
            call.prints(KnownOutput::Folder);
        }
    }),
    program("date gdate", "GNU coreutils 9.1, macOS's synopsis")
        .probes(PROBES)
        .options(&[
            switches("-j, -R --rfc-email, -u --utc --universal, --debug, --resolution"),
            attached(Role::Text, "-I --iso-8601"),
            values(Role::Text, "-d --date, -v, --rfc-3339"),
            // On BSD the first is a format, and the second may be a number of seconds.
            values(Role::Read, "-f --file"),
            values(Role::List, "-r --reference"),
            values(Role::Text, "-s --set").dangerous(Danger::ChangesSystem),
        ])
        .refine(date),
    program("cal", DEBIAN).options(&[switches("-3, -j, -y")]).operands(&[Role::Text]),
    program("uuidgen", DEBIAN).probes(PROBES).options(&[switches("-r --random")]),
    locator("which").options(&[switches("-a --all, -s")]),
    locator("whereis").options(&[switches("-a, -b, -m, -s")]),
    locator("type").options(&[switches("-a, -f, -P, -p, -t")]),
    // An operand is the new name.
    program("hostname", DEBIAN).probes(PROBES).options(&[switches(
        "-d --domain, -f --fqdn --long, -I --all-ip-addresses, -i --ip-address, -s --short, -y --yp --nis",
    )]),
    // On macOS an operand is a command to run.
    program("arch", DEBIAN).probes(PROBES).syntax(Syntax::Plain).refine(|call| {
        if let Some(first) = call.word(1) {
            call.doubt(UnknownPart::Operand, first);
            call.hazard(first.word, Danger::RunsAnything);
            call.meaning.may_hide_command = true;
        }
    }),
    program("sysctl", DEBIAN)
        .probes(PROBES)
        .options(&[
            switches("-a -A --all, -e --ignore, -N --names, -n --values"),
            switches("-p -f --load, -w --write, --system").dangerous(Danger::ChangesSystem),
        ])
        .refine(|call| {
            prints_count_for(call, &[&["-n", "hw.ncpu"], &["-n", "hw.logicalcpu"], &["-n", "hw.physicalcpu"]]);
            // The arguments of a process, under `kern.procargs`, come with its environment.
            let is_plain = |name: &str| !name.contains(['=', '/']) && !name.contains("proc") && !name.contains("..");
            for name in call.operands().into_iter().filter(|name| !name.text().is_some_and(is_plain)) {
                call.run(CodeSource::Program);
                call.hazard(name.word, Danger::ChangesSystem);
            }
        }),
    program("printenv", DEBIAN).probes(PROBES).options(&[switches("-0 --null")]).refine(|call| {
        let names = call.operands();
        if !names.iter().any(|name| name.is_single()) {
            return call.add(ProgramEffect::Environment(None));
        }
        names.into_iter().for_each(|name| call.add(ProgramEffect::Environment(Some(name))));
    }),
    program("man", "man-db 2.11")
        .probes(PROBES)
        .options(&[
            switches("-a --all, -f --whatis, -k --apropos, -w --where --path"),
            values(Role::Code, "-C --config-file, -P --pager"),
            attached(Role::Code, "-H --html"),
        ])
        .refine(|call| {
            // A name with a slash is a file, whose markup can include others. On macOS names pass through a shell.
            let is_topic =
                |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.:_".contains(&byte));
            let may_be_file = |name: &str| name.starts_with('.');
            for name in call.operands() {
                if name.text().is_none_or(|name| !is_topic(name) || may_be_file(name)) {
                    call.doubt(UnknownPart::Operand, name);
                } else {
                    // Where it finds no such page, it may try a file of that name.
                    call.touch(Access::Read, name);
                }
            }
        }),
];

const BASH: &str = "bash 5.2";

/// A program that says where commands are. A name with a slash is looked up as a path.
const fn locator(name: &'static str) -> Draft {
    program(name, DEBIAN).refine(locate)
}

pub(super) fn locate(call: &mut Call<'_>) {
    for name in call.operands().into_iter().filter(|name| name.text().is_none_or(|name| name.contains('/'))) {
        call.touch(Access::List, name);
    }
}

/// For a program that prints the number of processors when its arguments are one of these lists.
fn prints_count_for(call: &mut Call<'_>, lists: &[&[&'static str]]) {
    if lists.iter().any(|list| call.words_from(1).map(ArgValue::text).eq(list.iter().copied().map(Some))) {
        call.prints(KnownOutput::Digits);
    }
}

/// For a program that prints a wildcard only if it is given one, or in its `--help`.
fn prints_plainly(call: &mut Call<'_>) {
    let is_plain = |text: &str| !text.contains(['*', '?', '[', '(', '\\']) && !text.starts_with("--");
    if call.words_from(1).all(|word| word.text().is_some_and(is_plain)) {
        call.prints(KnownOutput::Plain);
    }
}

fn date(call: &mut Call<'_>) {
    let operands = call.operands();
    // Any operand but a format is the time to set, unless BSD's `-j` comes before it.
    let is_parsing = |operand: &ArgValue<'_>| call.given(&["-j"]).any(|given| given.word < operand.word);
    let setting = operands.iter().find(|operand| !(operand.start().starts_with('+') || is_parsing(operand)));
    if let Some(time) = setting {
        call.run(CodeSource::Program);
        call.hazard(time.word, Danger::ChangesSystem);
    }
    // Another time than the present may come before 1970, and then the number starts with a dash.
    let is_now = call.meaning.options.iter().all(|given| given.name == "-u");
    if is_now && matches!(*operands, [format] if matches!(format.text(), Some("+%s" | "+%s%N" | "+%s%3N"))) {
        call.prints(KnownOutput::Atom);
    } else if is_now && setting.is_none() {
        prints_plainly(call);
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("echo -n $x", "nothing"),
        ("pwd", "nothing; prints Folder"),
        ("date -u +%F", "nothing; prints Plain"),
        ("date +/*", "nothing"),
        ("uname --help", "nothing"),
        ("date +%s", "nothing; prints Atom"),
        ("date -d 1900-01-01 +%s", "nothing"),
        ("date 01020304", "change; hazard 01020304; grant exact"),
        ("date -f .env", "read .env"),
        ("which cargo ../a", "list ../a"),
        ("hostname new", "unknown new, mention new; grant exact"),
        ("sysctl -n hw.ncpu", "nothing; prints Digits"),
        ("sysctl a=1", "change; hazard a=1; grant exact"),
        ("printenv", "environment"),
        ("printenv PATH", "environment PATH"),
        ("man -P id ls", "run inline, read ls; hazard id; grant never"),
    ]);
}
