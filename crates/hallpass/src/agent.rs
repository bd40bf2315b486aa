//! Naming a coding agent on the command line.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hosts::Host;

/// A parser whose values show in the help and in completions.
pub(crate) fn parser() -> impl TypedValueParser<Value = Host> {
    AgentParser(PossibleValuesParser::new(Host::ALL.map(Host::name)))
}

/// Accepts every spelling that [`Host`] does, such as an agent's full title, but lists only the short names.
#[derive(Clone)]
struct AgentParser(PossibleValuesParser);

impl TypedValueParser for AgentParser {
    type Value = Host;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<Host, clap::Error> {
        str::parse::<Host>.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = clap::builder::PossibleValue> + '_>> {
        self.0.possible_values()
    }
}
