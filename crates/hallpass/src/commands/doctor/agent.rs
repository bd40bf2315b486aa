//! The checks of one agent.

use std::path::Path;

use grants::{AuditLevel, Timestamp};
use hosts::Host;
use hosts::setup::{HookCommand, Installation};

use super::{Check, probe};
use crate::here::Here;
use crate::rule::show;

/// `binary` is the real path of this program.
pub(super) fn check(host: Host, binary: &Path, here: &Here) -> Vec<Check> {
    let set_up = format!("run `hallpass setup {}`", host.name());
    let root = here.project.as_ref().map(|project| project.root().as_path());
    let found = match Installation::inspect(host, here.home().as_path(), root) {
        Ok(found) => found,
        Err(error) => return vec![Check::problem(error.to_string(), format!("repair the file, then {set_up}"))],
    };
    let file = here.abbreviate(&found.file);
    if found.commands.is_empty() {
        return vec![Check::problem(format!("there is no Hallpass hook in {file}"), set_up)];
    }
    let incomplete = found.incomplete.iter().map(|file| {
        Check::problem(format!("{} lacks a part of what `setup` writes there", here.abbreviate(file)), &set_up)
    });
    let disabling = found.disabling.iter().map(|file| {
        Check::problem(format!("{} switches all hooks off", here.abbreviate(file)), "remove `disableAllHooks` from it")
    });
    let commands = found.commands.iter().map(|command| match fault_of(command, binary, here) {
        None => Check::Fine(format!("the hook in {file} runs this binary, and answers")),
        Some(fault) => Check::problem(fault, &set_up),
    });
    incomplete.chain(disabling).chain(commands).chain([last_call(host, &found, here)]).collect()
}

/// No other program than this one is ever started, so an agent cannot use `doctor` to run a file of its own.
fn fault_of(command: &HookCommand, binary: &Path, here: &Here) -> Option<String> {
    let program = here.abbreviate(&command.program);
    match command.program.canonicalize() {
        Err(error) => Some(format!("the hook runs {program}, which cannot be found: {error}")),
        Ok(real) if real != binary => Some(format!("the hook runs {program}, and not {}", here.abbreviate(binary))),
        Ok(_) => probe::try_hook(binary, &command.arguments).err().map(|error| format!("the hook fails: {error:#}")),
    }
}

/// An agent ties its trust to a hash that it does not publish. So a call since the hook's file changed is our only proof.
fn last_call(host: Host, found: &Installation, here: &Here) -> Check {
    let last = host.last_call(here.settings.locations());
    let is_noted = here.settings.global_options().audit != AuditLevel::Off;
    let is_proven = last.is_some() && last >= found.file.metadata().and_then(|file| file.modified()).ok();
    let skips = format!("{host} skips the hook in silence, and nothing is guarded, until you trust it in /hooks");
    let time = last.and_then(|last| Timestamp::try_from(last).ok()).map(show::time);
    match time {
        _ if !is_noted && found.needs_trust => {
            Check::Note(format!("{skips}; with `audit: off`, that cannot be checked"))
        }
        _ if !is_noted => Check::Note("with `audit: off`, it is not known when the hook last ran".to_owned()),
        _ if found.needs_trust && !is_proven => Check::problem(
            format!("the hook has not run since its file was written. {skips}"),
            format!("start {host}, trust Hallpass's hooks in /hooks, and have it run one command"),
        ),
        Some(time) => Check::Fine(format!("it last ran at {time}")),
        None => Check::Note(format!("it has not run yet; restart {host}, and have it run one command")),
    }
}
