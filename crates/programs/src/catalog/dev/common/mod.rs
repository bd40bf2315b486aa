//! What interpreters, runners, task tools and installers have in common.

mod commands;
mod grants;
mod tasks;

pub(super) use self::commands::{
    command, command_after_dashes, command_after_operand, command_or_shell_text, hides_command, is_inline, is_input,
    is_plain, run_from, script, script_or_check,
};
pub(super) use self::grants::{flag_unexpected_values, flag_values, flag_words, new_packages, pin};
pub(super) use self::tasks::{
    chosen_tasks, lifecycle_targets, pass_on, sounds_drastic, targets, targets_and_arguments, task, task_in,
    task_or_program,
};
use crate::Isolation;
use crate::catalog::prelude::*;

/// A program that hands over to the project's own copy of itself, or loads its plug-ins.
pub(super) const NODE_MODULES: Isolation = obeying(&["node_modules"]);

/// A program that runs the project's code on the paths that it is given.
pub(super) const fn tool(names: &'static str, manual: &'static str) -> Draft {
    suite(names, manual).operands(&[Role::Mention]).does(Work::Build)
}

/// A program that runs the project's code, and whose operands are subcommands or are worked out by code.
pub(super) const fn suite(names: &'static str, manual: &'static str) -> Draft {
    program(names, manual).probes("--version --help").runs(CodeSource::Files)
}

/// A program that runs the script named by its first operand.
pub(super) const fn interpreter(names: &'static str, manual: &'static str) -> Draft {
    suite(names, manual).classed(ProgramClass::Interpreter).syntax(Syntax::Posix).refine(script)
}

/// A subcommand that runs the project's code on the paths that it is given.
pub(super) const fn work(names: &'static str) -> Draft {
    group(names).operands(&[Role::Mention]).does(Work::Build)
}

/// A subcommand whose operands are further subcommands or are worked out by code.
pub(super) const fn group(names: &'static str) -> Draft {
    subcommand(names).runs(CodeSource::Files)
}

/// A dangerous subcommand. A grant has to name it, so `tool :*` does not cover it.
pub(super) const fn drastic(names: &'static str, danger: Danger) -> Draft {
    work(names).does_more().dangerous(danger)
}

/// A subcommand that asks a registry about the names that it is given.
pub(super) const fn query(names: &'static str) -> Draft {
    // A URL in place of a name is fetched, and may be built.
    subcommand(names).uses_network().does(Work::RemoteRead).operands(&[Role::Mention]).refine(|call| {
        for url in call.operands().iter().filter(|name| name.start().contains(':')) {
            call.hazard(url.word, Danger::RunsAnything);
        }
    })
}

/// A subcommand that installs what the project lists, or else the packages that it is given.
pub(super) const fn installer(names: &'static str) -> Draft {
    work(names).uses_network().refine(new_packages)
}

/// A subcommand whose operands are another command.
pub(super) const fn runner(names: &'static str) -> Draft {
    group(names).syntax(Syntax::Posix).refine(command)
}

/// Options that name a folder which the program empties.
pub(super) const fn emptied(list: &'static str) -> Options {
    values(Role::Delete, list).dangerous(Danger::Deletes)
}

/// A subcommand that runs code from its arguments or its standard input.
pub(super) const fn console(names: &'static str) -> Draft {
    drastic(names, Danger::RunsAnything).runs(CodeSource::Inline)
}

/// Project files that take effect whatever the environment holds.
pub(super) const fn obeying(files: &'static [&'static str]) -> Isolation {
    Isolation { files, environment: &[] }
}
