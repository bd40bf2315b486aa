//! Programs that print files, or parts of them.

use super::{DEBIAN, PROBES, inert, reader};
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    reader("cat gcat")
        .options(&[switches(
            "-A --show-all, -b --number-nonblank, -E --show-ends, -e, -n --number, -s --squeeze-blank, \
             -T --show-tabs, -t, -u, -v --show-nonprinting",
        )])
        .refine(|call| {
            if call.words.len() == 1 {
                call.prints(KnownOutput::Input);
            }
        }),
    reader("head ghead")
        .checked_against("GNU coreutils 9.1, FreeBSD")
        .options(&[END_SWITCHES, END_VALUES])
        .refine(passes_lines),
    reader("tail gtail")
        .checked_against("GNU coreutils 9.1, NetBSD's synopsis")
        .options(&[
            END_SWITCHES,
            END_VALUES,
            switches("-F, -f, -r, --retry"),
            attached(Role::Text, "--follow"),
            values(Role::Text, "-s --sleep-interval, --max-unchanged-stats, --pid"),
        ])
        .refine(passes_lines),
    reader("wc gwc")
        .options(&[switches("-c --bytes, -L --max-line-length, -l --lines, -m --chars, -w --words")])
        .refine(|call| {
            if call.meaning.operands.is_empty() && call.meaning.options.len() == 1 {
                call.prints(KnownOutput::Atom);
            }
        }),
    reader("nl").options(&[
        switches("-p --no-renumber"),
        values(
            Role::Text,
            "-b --body-numbering, -d --section-delimiter, -f --footer-numbering, -h --header-numbering, \
             -i --line-increment, -l --join-blank-lines, -n --number-format, -s --number-separator, \
             -v --starting-line-number, -w --number-width",
        ),
    ]),
    reader("tac").options(&[switches("-b --before, -r --regex"), values(Role::Text, "-s --separator")]),
    reader("rev"),
    program("less more", "less 590")
        .syntax(Syntax::GnuOrBsd)
        .probes(PROBES)
        .options(&[switches("-E, -e, -F, -f, -I, -i, -M, -m, -N, -R, -r, -S, -s, -X")])
        .operands(&[Role::Read])
        .refine(|call| {
            // `+command` is typed at the pager's prompt, where `!` starts a shell.
            for operand in call.operands().into_iter().filter(|operand| operand.start().starts_with('+')) {
                call.apply(Role::Code, operand);
            }
        }),
    program("bat batcat", "bat 0.22")
        .probes("--version --help -V -h")
        .options(&[
            switches("-A --show-all, -n --number, -P --no-pager, -p --plain, -S --chop-long-lines, -u --unbuffered"),
            values(
                Role::Text,
                "-H --highlight-line, -l --language, -r --line-range, --color, --decorations, --paging, --style, \
                 --tabs, --terminal-width, --theme, --wrap",
            ),
            values(Role::Code, "--pager"),
        ])
        .operands(&[Role::Read])
        .refine(|call| {
            if call.meaning.operands.first().is_some_and(|first| first.text() == Some("cache")) {
                call.run(CodeSource::Program);
            }
        }),
    inert("basename", DEBIAN).refine(|call| {
        let Some((_, name)) = split_plain_path(call) else { return };
        match call.words_from(2).map(ArgValue::text).collect::<Vec<_>>()[..] {
            [] => call.prints(KnownOutput::Line(name)),
            [Some(suffix)] if !suffix.starts_with('-') => {
                call.prints(KnownOutput::Line(
                    name.strip_suffix(suffix).filter(|rest| !rest.is_empty()).unwrap_or(name),
                ));
            }
            _ => {}
        }
    }),
    inert("dirname", DEBIAN).refine(|call| {
        if let Some((folder, _)) = split_plain_path(call).filter(|_| call.words.len() == 2) {
            call.prints(KnownOutput::Line(folder));
        }
    }),
    inert("seq", DEBIAN).refine(|call| {
        // BSD prints a million as `1e+06`.
        let is_small = |text: &str| (1..=6).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
        if call.words_from(1).all(|word| word.text().is_some_and(is_small)) {
            call.prints(KnownOutput::Numbers);
        }
    }),
    inert("tr", DEBIAN),
];

const END_SWITCHES: Options = switches("-NUM, -q --quiet --silent, -v --verbose, -z --zero-terminated");
const END_VALUES: Options = values(Role::Text, "-c --bytes, -n --lines");

fn passes_lines(call: &mut Call<'_>) {
    if call.meaning.operands.is_empty() && call.has_only(&["-NUM", "-n"]) {
        call.prints(KnownOutput::InputLines);
    }
}

/// The folder and the last name of the first argument, if every `basename` and `dirname` agrees on them.
fn split_plain_path<'a>(call: &Call<'a>) -> Option<(&'a str, &'a str)> {
    let path = call.word(1)?.text().filter(|path| !path.starts_with('-') && !path.contains("//"))?;
    let path = path.strip_suffix('/').unwrap_or(path);
    let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
    (!name.is_empty()).then_some((if folder.is_empty() { "/" } else { folder }, name))
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("cat", "nothing; prints Input"),
        ("cat -n a - b", "read a, read b"),
        ("head -20", "nothing; prints InputLines"),
        ("head -c 20", "nothing"),
        ("head a -n .env", "read -n, read .env, read a"),
        ("tail -f -n +3 log", "read log"),
        ("wc -l", "nothing; prints Atom"),
        ("wc -lc", "nothing"),
        ("wc --files0-from=list", "unknown --files0-from=list, mention list; grant exact"),
        ("less +!id a", "read +!id, read a, run inline; hazard +!id; grant never"),
        ("basename $x", "nothing"),
    ]);
}
