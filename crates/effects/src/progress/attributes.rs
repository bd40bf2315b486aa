//! The attributes that variables may have gained, such as being an array.

use programs::Arg;

use super::Progress;
use crate::budget::{Budgeted, ExceededLimit, MAX_VARIABLES};
use crate::shell::VariableValue;

/// A property that a variable keeps once it has it, whatever is assigned later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Attribute {
    /// Zsh makes a new variable an integer when arithmetic assigns it, and then evaluates whatever it is given.
    Integer,
    /// Bash exports no array.
    Array,
}

impl Progress<'_> {
    pub(crate) fn add_attribute(&mut self, name: &str, attribute: Attribute) -> Budgeted<()> {
        self.attributes.insert((attribute, name.into()));
        if self.attributes.len() > MAX_VARIABLES { Err(ExceededLimit::Variables) } else { Ok(()) }
    }

    /// Whether assigning `content` may make the shell evaluate it.
    pub(crate) fn evaluates(&self, name: &str, content: &VariableValue) -> bool {
        self.may_be(Attribute::Integer, name) && content.sign().is_none()
    }

    /// What programs see of a variable that is exported with `content`.
    pub(crate) fn exported_value(&self, name: &str, content: &VariableValue) -> Arg<'static> {
        if self.may_be(Attribute::Array, name) { VariableValue::Unknown.to_arg() } else { content.to_arg() }
    }

    fn may_be(&self, attribute: Attribute, name: &str) -> bool {
        self.attributes.iter().any(|(known, holder)| *known == attribute && **holder == *name)
    }
}
