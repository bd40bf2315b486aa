//! What the rule commands share: naming a rule, and showing one.

mod paste;
mod selector;
pub(crate) mod show;

pub(crate) use self::paste::saving_commands;
pub(crate) use self::selector::Selector;
