//! The words that a grant has to spell.

use super::is_input;
use crate::catalog::prelude::*;

/// A suggested grant spells the words up to `last`.
pub(crate) fn pin(call: &mut Call<'_>, last: ArgValue<'_>) {
    // After an unknown option, `last` may be that option's value and not the operand that it seems to be.
    let follows_unknown_option = call.meaning.effects.iter().any(|effect| {
        matches!(effect, ProgramEffect::Unknown(UnknownPart::Option, option)
            if option.word + 1 == last.word && !option.start().contains('='))
    });
    if follows_unknown_option || last.text().is_none() {
        call.hazard(last.word, Danger::Obscures);
    }
    call.widen(Widening::Prefix(last.word + 1));
}

/// Marks the words that install third-party code as dangerous: each operand other than a local folder, and any list of
/// packages that comes from a URL or a pipe.
pub(crate) fn new_packages(call: &mut Call<'_>) {
    let is_local = |text: &str| text.starts_with('.') && !text.contains([':', '@']);
    let operands = call.operands();
    for word in call.words_from(call.command_word + 1) {
        let is_foreign_list = word.start().contains("://") || is_input(word) || word.start() == "-r-";
        let is_operand = operands.binary_search_by_key(&word.word, |operand| operand.word).is_ok();
        if is_foreign_list || is_operand && !word.text().is_some_and(is_local) {
            call.hazard(word.word, Danger::RunsAnything);
        }
    }
    flag_unexpected_values(call);
}

/// A grant has to spell a value that is joined to a switch, or to an option that we do not know.
///
/// The program may read it as an operand: `npm install --save=x` installs `x`, and so does `pip install -ex`.
pub(crate) fn flag_unexpected_values(call: &mut Call<'_>) {
    let has_value = |option: &str| match option.split_once('=') {
        Some((_, value)) => !matches!(value, "true" | "false"),
        None => !option.starts_with("--") && option.len() > "-x".len(),
    };
    let doubted = call.meaning.effects.iter().filter_map(|effect| match effect {
        ProgramEffect::Unknown(UnknownPart::Option, option) if option.text().is_none_or(has_value) => Some(option.word),
        _ => None,
    });
    for word in doubted.collect::<Vec<_>>() {
        call.hazard(word, Danger::RunsAnything);
    }
}

/// A grant has to spell each word that starts with one of the space-separated `prefixes`.
pub(crate) fn flag_words(call: &mut Call<'_>, prefixes: &str, danger: Danger) {
    for word in call.words_from(1) {
        let text = word.start();
        let is_open = word.text().is_none() && word.is_single() && !text.is_empty();
        if prefixes.split(' ').any(|prefix| text.starts_with(prefix) || is_open && prefix.starts_with(text)) {
            call.hazard(word.word, danger);
        }
    }
}

/// A grant has to spell each value of these options that is unknown or that can run code.
pub(crate) fn flag_values(call: &mut Call<'_>, names: &[&str], runs_code: fn(&str) -> bool) {
    let values = call.values(names);
    for value in values.into_iter().filter(|value| value.text().is_none_or(runs_code)) {
        call.hazard(value.word, Danger::RunsAnything);
    }
}
