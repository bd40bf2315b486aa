//! `timeout`.

use crate::InnerCommand;
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("timeout gtimeout", "GNU coreutils 9.1")
    .syntax(Syntax::Posix)
    .probes("--version --help")
    .options(&[
        switches("-f --foreground, -p --preserve-status, -v --verbose"),
        values(Role::Text, "-k --kill-after, -s --signal"),
    ])
    .refine(|call| match *call.operands() {
        [duration, first, ..] if duration.is_single() => call.wrap(first, InnerCommand::default()),
        ref operands => call.assign(operands, &[]),
    })];

#[test]
fn examples() {
    crate::examples::check(&[
        ("timeout 5 ls -l", "inner [ls -l]"),
        ("timeout -s KILL 5 touch x", "inner [touch x]"),
        ("timeout --novel 5 ls", "unknown --novel, inner [ls], mention 5; hazard --novel; grant exact"),
    ]);
}
