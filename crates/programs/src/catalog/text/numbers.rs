//! Programs that calculate, or draw at random.

use super::{DEBIAN, PROBES, inert, reader};
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    // Unlike that of `dc`, its language can neither start a program nor open a file.
    reader("bc")
        .checked_against("GNU bc 1.07")
        .options(&[switches("-l --mathlib, -q --quiet, -s --standard, -w --warn")]),
    inert("factor", DEBIAN),
    program("shuf gshuf", "GNU coreutils 9.1")
        .probes(PROBES)
        .options(&[
            switches("-e --echo, -r --repeat, -z --zero-terminated"),
            values(Role::Text, "-i --input-range, -n --head-count"),
            values(Role::Read, "--random-source"),
            values(Role::Write, "-o --output"),
        ])
        .refine(|call| {
            let operands = call.operands();
            if !call.has(&["-e"]) {
                call.assign(&operands, &[Role::Read]);
            }
            if operands.is_empty() && call.has_only(&["-n"]) {
                call.prints(KnownOutput::InputLines);
            }
        }),
];

#[test]
fn examples() {
    crate::examples::check(&[
        ("bc -l a", "read a"),
        ("shuf -n 2 a", "read a"),
        ("shuf -n 2", "nothing; prints InputLines"),
        ("shuf -e .env b -o out", "write out"),
        ("shuf -i 1-9 --random-source=.env", "read .env"),
    ]);
}
