//! Programs that pick, join and lay out lines and columns.

use super::{DEBIAN, PROBES, reader};
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    reader("cut gcut").options(&[
        switches("-n, -s --only-delimited, -w, -z --zero-terminated, --complement"),
        values(Role::Text, "-b --bytes, -c --characters, -d --delimiter, -f --fields, --output-delimiter"),
    ]),
    program("uniq guniq", DEBIAN)
        .syntax(Syntax::GnuOrBsd)
        .probes(PROBES)
        .options(&[
            switches("-c --count, -D, -d --repeated, -i --ignore-case, -u --unique, -z --zero-terminated"),
            attached(Role::Text, "--all-repeated, --group"),
            values(Role::Text, "-f --skip-fields, -s --skip-chars, -w --check-chars"),
        ])
        .operands(&[Role::Read, Role::Write])
        .refine(uniq),
    reader("comm").options(&[
        switches("-1, -2, -3, -i, -z --zero-terminated, --check-order, --nocheck-order, --total"),
        values(Role::Text, "--output-delimiter"),
    ]),
    reader("join")
        .options(&[
            switches("-i --ignore-case, -z --zero-terminated, --check-order, --header, --nocheck-order"),
            values(Role::Text, "-1, -2, -a, -e, -j, -o, -t, -v"),
        ])
        .refine(|call| {
            // BSD knows an old `-a` without a number, after which comes a file.
            let mut files = call.values(&["-a"]);
            files.retain(|value| !value.is_one_of("1 2"));
            call.assign(&files, &[Role::Read]);
        }),
    reader("paste").options(&[switches("-s --serial, -z --zero-terminated"), values(Role::Text, "-d --delimiters")]),
    reader("column").options(&[
        switches(
            "-d --table-noheadings, -e --table-header-repeat, -J --json, -L --keep-empty-lines, -t --table, \
             -x --fillrows",
        ),
        values(
            Role::Text,
            "-c --output-width, -E --table-noextreme, -H --table-hide, -i --tree-id, -N --table-columns, \
             -O --table-order, -o --output-separator, -p --tree-parent, -R --table-right, -r --tree, -s --separator, \
             -T --table-truncate, -W --table-wrap, --table-columns-limit, --table-name",
        ),
    ]),
    program("col", "util-linux 2.38").options(&[switches("-b, -f, -h, -p, -x"), values(Role::Text, "-l")]),
    reader("fold").options(&[switches("-NUM, -b --bytes, -s --spaces"), values(Role::Text, "-w --width")]),
    reader("fmt").options(&[
        switches("-NUM, -c --crown-margin, -s --split-only, -u --uniform-spacing, --tagged-paragraph"),
        values(Role::Text, "-g --goal, -w --width, --prefix"),
    ]),
    reader("expand").options(&[switches("-NUM, -i --initial"), TABS]),
    reader("unexpand").options(&[switches("-a --all, --first-only"), TABS]),
    reader("tsort"),
    reader("iconv")
        .options(&[
            switches("-c, -l --list, -s --silent"),
            values(Role::Text, "-f --from-code, -t --to-code"),
            values(Role::Write, "-o --output"),
        ])
        .refine(|call| {
            // An encoding with a slash in its name is a character map on disk, unless that starts `//IGNORE` or the like.
            let is_map = |name: &ArgValue<'_>| name.text().is_none_or(|name| name.replace("//", "").contains('/'));
            let maps: Vec<_> = call.given(&["-f", "-t"]).filter_map(|given| given.value).filter(is_map).collect();
            call.assign(&maps, &[Role::Read]);
        }),
    program("numfmt", "GNU coreutils 9.1")
        .probes(PROBES)
        .options(&[
            values(
                Role::Text,
                "-d --delimiter, --field, --format, --from, --from-unit, --invalid, --padding, --round, --suffix, \
                 --to, --to-unit",
            ),
            switches("-z --zero-terminated, --debug, --grouping"),
            attached(Role::Text, "--header"),
        ])
        .operands(&[Role::Text]),
];

const TABS: Options = values(Role::Text, "-t --tabs");

fn uniq(call: &mut Call<'_>) {
    let operands = call.operands();
    // `+3` is an old spelling of `-s 3`, after which the next operand is the input.
    if let Some(&skip) = operands.iter().find(|operand| operand.start().starts_with('+')) {
        call.doubt(UnknownPart::Operand, skip);
    }
    match *operands {
        [] if call.has_only(&["-d", "-i", "-u"]) => call.prints(KnownOutput::InputLines),
        // BSD takes even an option after the input for the output.
        [input] => call.assign(call.word(input.word + 1).as_slice(), &[Role::Write]),
        _ => {}
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("cut -d/ -f1 a", "read a"),
        ("uniq", "nothing; prints InputLines"),
        ("uniq -c", "nothing"),
        ("uniq a -c", "read a, write -c"),
        ("uniq a b", "read a, write b"),
        ("uniq $names", "unknown {}, mention {}; grant exact"),
        ("comm -12 a -", "read a"),
        ("join -a 1 a b", "read a, read b"),
        ("join -a a b", "read b, read a"),
        ("paste -sd, -", "nothing"),
        ("iconv -f ./map -t ascii//TRANSLIT a", "read a, read ./map"),
    ]);
}
