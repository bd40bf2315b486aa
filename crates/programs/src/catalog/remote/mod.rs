//! The clients of remote services, daemons and databases, and the programs that keep their keys.

mod cloud;
mod curl;
mod databases;
mod docker;
mod forge;
mod gh;
mod glab;
mod hosting;
mod keys;
mod kubernetes;
mod network;
mod ssh;
mod terraform;
mod url;
mod wget;

use super::Family;
use super::prelude::*;

pub(super) const FAMILIES: &[Family] = &[
    cloud::PROGRAMS,
    curl::PROGRAMS,
    databases::PROGRAMS,
    docker::PROGRAMS,
    gh::PROGRAMS,
    glab::PROGRAMS,
    hosting::PROGRAMS,
    keys::PROGRAMS,
    kubernetes::PROGRAMS,
    network::PROGRAMS,
    ssh::PROGRAMS,
    terraform::PROGRAMS,
    url::PROGRAMS,
    wget::PROGRAMS,
];

/// A subcommand that holds others. Alone it may run a default one.
const fn group(names: &'static str, subcommands: &'static [Draft]) -> Draft {
    subcommand(names).probes("--help").uses_network().subcommands(subcommands)
}

/// A subcommand that talks to a service about things that are not files.
const fn query(names: &'static str) -> Draft {
    subcommand(names).probes("--help").uses_network().operands(&[Role::Text])
}

/// A subcommand that only reads from a service, and shows none of its secrets.
const fn reading(names: &'static str) -> Draft {
    query(names).does(Work::RemoteRead)
}

/// A subcommand that talks to a service, and whose operands may be files.
const fn request(names: &'static str) -> Draft {
    query(names).operands(&[Role::Mention])
}

const fn deleting(names: &'static str) -> Draft {
    request(names).dangerous(Danger::Deletes)
}

const fn publishing(names: &'static str) -> Draft {
    request(names).dangerous(Danger::Publishes)
}

/// A subcommand that reveals, stores or changes credentials.
const fn privileged(names: &'static str) -> Draft {
    request(names).dangerous(Danger::Escalates).refine(|call| {
        // Any further word may be the credential itself.
        if call.command_word + 1 < call.words.len() {
            call.widen(Widening::Never);
        }
    })
}

/// A subcommand that runs a command on another machine or in a container.
const fn executing(names: &'static str) -> Draft {
    query(names).probes("").dangerous(Danger::RunsAnything).refine(runs_elsewhere)
}

/// The operands may be a command that runs on another machine or in a container.
///
/// No grant is suggested for a script, nor for a command that takes its orders from standard input.
fn runs_elsewhere(call: &mut Call<'_>) {
    call.meaning.may_hide_command = true;
    let is_script = |word: ArgValue<'_>| word.start().contains('\n');
    if call.has(&["--interactive", "--stdin"]) || call.words_from(1).any(is_script) {
        call.widen(Widening::Never);
    }
}

/// The option parser of most Go programs reads `-f=x` as `-f x`, where we see the value `=x`.
fn distrust_equals_signs(call: &mut Call<'_>) {
    let values: Vec<_> =
        call.meaning.options.iter().filter_map(|given| given.value.filter(|value| value.word == given.word)).collect();
    for value in values.into_iter().filter_map(|value| value.strip_prefix("=")) {
        call.mention(value);
        call.hazard(value.word, Danger::Obscures);
    }
}

/// Reports a value that is `@file` as a read of that file. Returns whether it may be one.
fn read_at_file<'a>(call: &mut Call<'a>, value: ArgValue<'a>) -> bool {
    let may_be_file = value.start().is_empty() && value.certainty == crate::Certainty::Prefix;
    let Some(file) = value.strip_prefix("@").or(may_be_file.then_some(value)) else { return false };
    call.apply(Role::Read, file);
    true
}
