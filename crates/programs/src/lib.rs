#![doc = include_str!("../README.md")]

mod arg;
mod bots;
mod call;
mod catalog;
mod consequence;
mod credentials;
mod description;
mod destination;
mod effect;
#[cfg(test)]
mod examples;
mod filter;
mod forge;
pub mod glob;
mod input;
mod meaning;
mod patch;
mod purpose;
mod scan;
mod shell_setup;
pub mod spelling;
mod task_name;
mod undescribed;
mod work;

pub use arg::{Arg, ArgValue, Certainty, NamesId};
pub use bots::commands_a_bot;
pub use catalog::{all, lookup};
pub use consequence::{CodeOrigin, ProgramConsequence, Resource, code_origin, consequences, downloads};
pub use credentials::printed_credential;
pub use description::{Arity, Description, OptionSpec, ProgramClass, Role, Syntax};
pub use effect::{
    Access, CodeSource, Destination, Dialect, FedWords, FeedSource, GitAction, GitFiles, GitSource, InnerCommand,
    Isolation, KnownOutput, NamesStart, PrintedNames, ProgramEffect, Separator, Transfer, TreeVisit, UnknownPart,
};
pub use filter::{EntryKinds, FollowedLinks, IgnoreRules, MatchedPart, NameRule, Selection, SkipOptions, TreeFilter};
pub use forge::NamedRepository;
pub use input::{InputUse, may_name_input};
pub use meaning::{Danger, GivenOption, GrantHints, Hazard, Meaning, StandaloneSwitches, Widening};
pub use patch::{Patch, patched_files};
pub use purpose::{Purpose, StatedPurpose};
pub use shell_setup::prints_shell_setup;
pub use task_name::names_drastic_work;
pub use work::Work;

/// Works out what `words` would do. The first word is the program's bare name.
pub fn describe<'a>(words: &'a [Arg<'a>]) -> Meaning<'a> {
    match words.first().and_then(Arg::text).and_then(lookup) {
        Some(program) => scan::scan(program, words),
        None => undescribed::describe(words),
    }
}

/// Works out what `words` may do when the first word is a path to a file that we cannot vouch for.
///
/// The description of a program with the same name can add effects, but never makes the command safe. `./rm -r x`
/// counts as deleting `x`, and `./ls x` still counts as running unknown code.
pub fn describe_lookalike<'a>(words: &'a [Arg<'a>]) -> Meaning<'a> {
    let name = words.first().and_then(Arg::text).map(spelling::last_component);
    undescribed::describe_file(name.and_then(lookup), words)
}
