//! How a command's environment differs from the inherited one.

use std::borrow::Cow;

use programs::Arg;

/// The changes to the inherited environment that a command runs with. Rules compare them too, because they change what
/// a command does: a grant for `make` does not cover `CC=evil make`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Environment<'a> {
    is_cleared: bool,
    variables: Vec<Variable<'a>>,
}

/// One changed variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable<'a> {
    /// Its name.
    pub name: Cow<'a, str>,
    /// Its value, or `None` if it is removed.
    pub value: Option<Arg<'a>>,
}

impl<'a> Environment<'a> {
    /// Whether nothing is changed.
    pub fn is_inherited(&self) -> bool {
        !self.is_cleared && self.variables.is_empty()
    }

    /// Whether the command starts from an empty environment, as after `env -i`.
    pub fn is_cleared(&self) -> bool {
        self.is_cleared
    }

    /// The changed variables, sorted by name. Their order cannot matter to the command, once each value is known.
    pub fn variables(&self) -> &[Variable<'a>] {
        &self.variables
    }

    /// Whether programs are looked for in other folders than the inherited `PATH` names.
    pub(crate) fn changes_path(&self) -> bool {
        self.is_cleared || self.variables.iter().any(|variable| variable.name == "PATH")
    }

    /// Drops the inherited environment and every change so far.
    pub fn clear(&mut self) {
        *self = Self { is_cleared: true, variables: Vec::new() };
    }

    /// Sets a variable, or with `None` removes it. This replaces any earlier change to it.
    pub fn set(&mut self, name: impl Into<Cow<'a, str>>, value: Option<Arg<'a>>) {
        let name = name.into();
        match self.variables.binary_search_by(|variable| variable.name.cmp(&name)) {
            Ok(index) => self.variables[index].value = value,
            Err(index) => self.variables.insert(index, Variable { name, value }),
        }
    }

    /// The same changes, no longer borrowing.
    pub fn into_owned(self) -> Environment<'static> {
        let own = |variable: Variable<'_>| Variable {
            name: Cow::Owned(variable.name.into_owned()),
            value: variable.value.map(Arg::into_owned),
        };
        Environment { is_cleared: self.is_cleared, variables: self.variables.into_iter().map(own).collect() }
    }
}
