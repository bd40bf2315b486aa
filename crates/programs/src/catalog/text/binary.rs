//! Programs that dump, identify, encode and hash files.

use super::{PROBES, reader};
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    reader("od").options(&[
        switches("-a, -b, -c, -d, -f, -h, -i, -l, -o, -s, -v --output-duplicates, -x, --traditional"),
        attached(Role::Text, "-w --width, --strings"),
        values(Role::Text, "-A --address-radix, -j --skip-bytes, -N --read-bytes, -t --format, --endian"),
    ]),
    reader("hexdump hd").options(&[
        switches(
            "-b --one-byte-octal, -C --canonical, -c --one-byte-char, -d --two-bytes-decimal, -o --two-bytes-octal, \
             -v --no-squeezing, -x --two-bytes-hex",
        ),
        values(Role::Text, "-e --format, -n --length, -s --skip"),
        values(Role::Read, "-f --format-file"),
        attached(Role::Text, "-L --color"),
    ]),
    // `xxd` has no clusters, and looks only at the first letter of most options.
    program("xxd", "the xxd of Vim 9.0")
        .syntax(Syntax::WordsFirst)
        .probes("-v -h --version --help")
        .options(&[
            switches("-a, -b, -C, -d, -E, -e, -i, -p -ps -plain, -r -revert, -u, -c1, -c8, -c16, -c32, -g1, -g2, -g4"),
            values(Role::Text, "-c -cols, -g, -l -len, -o, -s -seek"),
        ])
        .operands(&[Role::Read, Role::Write])
        .refine(|call| {
            // `xxd` does not understand `=` either, so it would pick another value and another input than we did.
            if let Some(option) =
                call.words_from(1).find(|word| word.start().starts_with('-') && word.start().contains('='))
            {
                call.doubt(UnknownPart::Option, option);
            }
        }),
    program("file", "file 5.44, macOS's synopsis")
        .probes("--version --help -v")
        .options(&[
            switches(
                "-0 --print0, -b --brief, -c --checking-printout, -d --debug, -h --no-dereference, -I, -i --mime, \
                 -k --keep-going, -L --dereference, -l --list, -N --no-pad, -n --no-buffer, -r --raw, \
                 -s --special-files, --apple, --extension, --mime-encoding, --mime-type",
            ),
            values(Role::Text, "-e --exclude, -F --separator, -P --parameter, --exclude-quiet"),
            switches("-C --compile, -Z --uncompress-noreport, -z --uncompress").runs(CodeSource::Program),
        ])
        .operands(&[Role::Read]),
    program("base64 base32", "GNU coreutils 9.1, macOS's usage")
        .probes(PROBES)
        .options(&[
            switches("-D, -d --decode, --ignore-garbage"),
            // On GNU this is a switch, and the word after it is the input all the same.
            attached(Role::Read, "-i --input"),
            values(Role::Text, "-b --break, -w --wrap"),
            values(Role::Write, "-o --output"),
        ])
        .operands(&[Role::Read]),
    checksum("md5sum"),
    checksum("sha1sum"),
    checksum("sha224sum"),
    checksum("sha256sum"),
    checksum("sha384sum"),
    checksum("sha512sum"),
    checksum("shasum"),
    checksum("b2sum"),
    checksum("cksum"),
    reader("sum").options(&[switches("-r, -s --sysv")]),
    reader("md5").checked_against(UNCOMPARED).options(&[switches("-p, -q, -r"), values(Role::Text, "-s")]),
    binutil("strings").options(&[
        switches("-NUM, -a --all, -d --data, -f --print-file-name, -o, -w --include-all-whitespace"),
        values(Role::Text, "-e --encoding, -n --bytes, -s --output-separator, -T --target, -t --radix, -U --unicode"),
    ]),
    binutil("nm").options(&[
        switches(
            "-A -o --print-file-name, -a --debug-syms, -C, -D --dynamic, -g --extern-only, -j, -m, -n --numeric-sort, \
             -P --portability, -p --no-sort, -r --reverse-sort, -S --print-size, -U --defined-only, \
             -u --undefined-only, --size-sort",
        ),
        attached(Role::Text, "--demangle"),
        values(Role::Code, "--plugin"),
    ]),
    binutil("objdump").options(&[
        switches(
            "-C, -D --disassemble-all, -d, -f --file-headers, -h --section-headers, -l --line-numbers, \
             -p --private-headers, -R --dynamic-reloc, -r --reloc, -s --full-contents, -T --dynamic-syms, -t --syms, \
             -w --wide, -x --all-headers, --no-show-raw-insn",
        ),
        attached(Role::Text, "--demangle, --disassemble"),
        values(Role::Text, "-j --section, -M --disassembler-options, --start-address, --stop-address"),
    ]),
    binutil("readelf").options(&[
        switches(
            "-A --arch-specific, -a --all, -C, -d --dynamic, -e --headers, -h --file-header, -l --program-headers, \
             -n --notes, -r --relocs, -S --sections --section-headers, -s --syms --symbols, -V --version-info, \
             -W --wide, --dyn-syms",
        ),
        values(Role::Text, "-p --string-dump, -x --hex-dump"),
    ]),
    binutil("otool").checked_against(UNCOMPARED).options(&[switches("-D, -f, -h, -L, -l, -t, -V, -v")]),
    binutil("size").options(&[switches("-A, -B, -d, -m, -t --totals, -x")]),
];

const fn checksum(name: &'static str) -> Draft {
    const OPTIONS: &[Options] = &[
        switches(
            "-b --binary, -c --check, -t --text, -w --warn, -z --zero, --ignore-missing, --quiet, --status, --strict, \
             --tag",
        ),
        values(Role::Text, "-a --algorithm"),
    ];
    reader(name).options(OPTIONS).refine(|call| {
        let check = call.given(&["-c"]).next();
        if let Some(option) = check.and_then(|given| call.word(given.word)) {
            call.touch(Access::Read, option.obscured());
        }
    })
}

/// These take more arguments from a file named after `@`, even in place of an option's value.
const fn binutil(name: &'static str) -> Draft {
    program(name, "GNU binutils 2.40").probes(PROBES).operands(&[Role::Read]).refine(|call| {
        let may_name_list = |word: &ArgValue<'_>| word.start().starts_with('@') || word.text().is_none();
        if let Some(list) = call.words_from(1).find(may_name_list) {
            call.doubt(UnknownPart::Operand, list);
            call.touch(Access::Read, list.obscured());
        }
    })
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("xxd -l 64 a", "read a"),
        ("xxd a b", "read a, write b"),
        ("od -An -tx1 a", "read a"),
        ("base64 -i a -o b", "write b, read a"),
        ("sha256sum -c sums", "read sums, read …"),
        ("file -C", "change; grant file :*"),
        ("strings @list", "read @list, unknown @list, read …, mention @list, mention list; grant exact"),
    ]);
}
