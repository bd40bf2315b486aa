#![doc = include_str!("../README.md")]

mod arg;
mod call;
mod catalog;
mod description;
mod destination;
mod effect;
#[cfg(test)]
mod examples;
mod filter;
mod forge;
pub mod glob;
mod meaning;
mod patch;
mod scan;
pub mod spelling;
mod undescribed;

pub use arg::{Arg, Certainty, NamesId, Value};
pub use catalog::{all, lookup};
pub use description::{Arity, Class, Command, OptionSpec, Role, Syntax};
pub use effect::{
    Access, Code, Destination, Dialect, Doubt, Effect, Feed, GitAction, GitFiles, GitSource, Inner, Isolation, Names,
    Output, Separator, Source, Transfer, Tree,
};
pub use filter::{Avoid, Filter, Ignores, Links, NameRule, Part, Selection, Target};
pub use forge::NamedRepository;
pub use meaning::{Danger, Form, Given, Hazard, Meaning, Widening};
pub use patch::{Patch, patched_files};

/// Works out what `words` would do. The first word is the program's bare name.
pub fn describe<'a>(words: &'a [Arg<'a>]) -> Meaning<'a> {
    match words.first().and_then(Arg::text).and_then(lookup) {
        Some(program) => scan::scan(program, words),
        None => undescribed::describe(words),
    }
}

/// Works out what `words` may do when the first word is a path to a file that we cannot vouch for.
///
/// Its name is taken as a warning and never as a comfort: `./rm -r x` deletes, and `./ls x` runs code.
pub fn describe_lookalike<'a>(words: &'a [Arg<'a>]) -> Meaning<'a> {
    let name = words.first().and_then(Arg::text).map(spelling::last_component);
    undescribed::describe_file(name.and_then(lookup), words)
}
