//! What the rule commands share: naming a rule, and showing one.

mod entry;
mod selector;
pub(crate) mod show;

pub(crate) use self::selector::Selector;
