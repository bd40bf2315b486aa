//! Version control.

mod git;
mod jujutsu;
mod mercurial;
mod subversion;

use super::Family;
use super::prelude::*;

pub(super) const FAMILIES: &[Family] = &[git::PROGRAMS, jujutsu::PROGRAMS, mercurial::PROGRAMS, subversion::PROGRAMS];

/// Git and Mercurial go over their words in several passes, so what we take for a value may be an option.
fn doubt_dashed_values(call: &mut Call<'_>) {
    for index in 0..call.meaning.options.len() {
        let given = call.meaning.options[index];
        if let Some(value) = given.value.filter(|value| value.word != given.word && value.start().starts_with('-')) {
            call.obscure(UnknownPart::Value, value);
        }
    }
}
