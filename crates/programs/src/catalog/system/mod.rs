//! Shells, wrappers, and programs that inspect or change the machine.

mod control;
mod facts;
mod hallpass;
mod inspect;
mod machine;
mod printf;
mod ps;
mod runners;
mod shell;
mod test;
mod timeout;
mod tmux;
mod wrappers;
mod xargs;

use super::Family;

pub(super) const FAMILIES: &[Family] = &[
    control::PROGRAMS,
    facts::PROGRAMS,
    hallpass::PROGRAMS,
    inspect::PROGRAMS,
    machine::PROGRAMS,
    printf::PROGRAMS,
    ps::PROGRAMS,
    runners::PROGRAMS,
    shell::PROGRAMS,
    test::PROGRAMS,
    timeout::PROGRAMS,
    tmux::PROGRAMS,
    wrappers::PROGRAMS,
    xargs::PROGRAMS,
];
