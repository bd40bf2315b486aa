//! `sort`.

use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("sort", "GNU coreutils 9.1, macOS's synopsis")
    .probes("--version --help")
    .options(&[
        switches(
            "-b --ignore-leading-blanks, -C, -c, -d --dictionary-order, -f --ignore-case, -g --general-numeric-sort, \
             -h --human-numeric-sort, -i --ignore-nonprinting, -M --month-sort, -m --merge, -n --numeric-sort, \
             -R --random-sort, -r --reverse, -s --stable, -u --unique, -V --version-sort, -z --zero-terminated, \
             --debug",
        ),
        attached(Role::Text, "--check"),
        values(Role::Text, "-k --key, -S --buffer-size, -t --field-separator, --batch-size, --parallel, --sort"),
        values(Role::Read, "--random-source"),
        values(Role::Write, "-o --output, -T --temporary-directory"),
        values(Role::Code, "--compress-program"),
    ])
    .operands(&[Role::Read])
    .refine(|call| {
        if call.operands().is_empty() && !call.has(&["-z", "--debug"]) {
            call.prints(KnownOutput::InputLines);
        }
    })];

#[test]
fn examples() {
    crate::examples::check(&[
        ("sort -k2 in", "read in"),
        ("sort -u", "nothing; prints InputLines"),
        ("sort --version", "nothing"),
        ("sort -ro out in", "write out, read in"),
        ("sort -uoout in", "write out, read in"),
        ("sort -- -o", "read -o"),
        ("sort $n --novel --key=.env", "unknown --novel, read …; grant exact"),
        ("sort -t … in", "read in"),
        ("sort --novel=x in", "unknown --novel=x, read in, mention x, mention in; grant exact"),
        ("sort … in", "unknown …, read …, read in, mention …, mention in; hazard …; grant exact"),
        (
            "sort --compress-prog=./x in",
            "run inline, unknown --compress-prog=./x, read in, mention ./x, mention in; hazard --compress-prog=./x; grant never",
        ),
    ]);
}
