//! The words of a command together with their meaning.

use programs::{Arg, ArgValue, Certainty, Description, GivenOption, Hazard, Meaning, ProgramEffect, UnknownPart};

use crate::invocation::{commands_of, inner_start};

/// What matching needs of a [`Meaning`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading<'a> {
    pub(super) words: &'a [Arg<'a>],
    pub(super) path: &'a [&'static str],
    pub(super) options: &'a [GivenOption<'a>],
    pub(super) operands: &'a [ArgValue<'a>],
    pub(super) hazards: &'a [Hazard],
    /// Where the command that the remaining words form begins.
    pub(super) inner_start: Option<usize>,
    /// Whether a word that is not known yet could turn out to be an option.
    pub(super) may_gain_option: bool,
    has_unknown_option: bool,
}

impl<'a> Reading<'a> {
    pub(super) fn new(words: &'a [Arg<'a>], meaning: &'a Meaning<'_>) -> Self {
        let is_doubted =
            |effect: &ProgramEffect<'_>| matches!(effect, ProgramEffect::Unknown(_, word) if may_be_option(*word));
        let may_gain_option = if meaning.path.is_empty() {
            words.iter().skip(1).any(|word| may_be_option(ArgValue::of(word, 0)))
        } else {
            meaning.effects.iter().any(is_doubted)
        };
        Self {
            words,
            path: &meaning.path,
            options: &meaning.options[..],
            operands: &meaning.operands[..],
            hazards: &meaning.form.hazards,
            inner_start: inner_start(meaning, words.len()),
            may_gain_option,
            has_unknown_option: meaning.path.is_empty()
                || meaning
                    .effects
                    .iter()
                    .any(|effect| matches!(effect, ProgramEffect::Unknown(UnknownPart::Option, _))),
        }
    }

    /// The descriptions of the program and of each subcommand.
    pub(super) fn commands(self) -> impl Iterator<Item = &'static Description> {
        commands_of(self.path)
    }

    pub(super) fn word(self, index: usize) -> Option<ArgValue<'a>> {
        self.words.get(index).map(|word| ArgValue::of(word, index))
    }

    /// Each argument, and each value that is part of one.
    pub(super) fn values(self) -> impl Iterator<Item = ArgValue<'a>> {
        let arguments = (1..).map_while(move |index| self.word(index));
        arguments.chain(self.options.iter().filter_map(|given| given.value))
    }

    /// The index of the word that stands where subcommand number `depth` does, or else the number of words.
    pub(super) fn subcommand_word(self, depth: usize) -> usize {
        let end = self.operands.first().map_or(self.words.len(), |first| first.word);
        let mut is_taken = vec![false; self.words.len()];
        for given in self.options {
            is_taken[given.word] = true;
            is_taken[given.value.map_or(given.word, |value| value.word)] = true;
        }
        let find = |from: usize, command: &Description| {
            (from + 1..end).find(|&at| !is_taken[at] && command.names().any(|name| self.words[at].text() == Some(name)))
        };
        let found = self.commands().skip(1).take(depth).try_fold(0, find);
        found.filter(|_| depth < self.path.len()).unwrap_or(end)
    }

    /// Whether no description says what `given` is, or whether it takes a value.
    pub(super) fn is_unknown(self, given: &GivenOption<'_>) -> bool {
        self.has_unknown_option
            && !self.commands().flat_map(Description::option_specs).any(|spec| spec.name() == given.name)
    }

    /// Whether the word before `operand` is an option that may take it as its value.
    pub(super) fn may_be_value(self, operand: ArgValue<'_>) -> bool {
        let options = self.options;
        let before = options[..options.partition_point(|given| given.word < operand.word)].last();
        before.is_some_and(|given| given.word + 1 == operand.word && given.value.is_none() && self.is_unknown(given))
    }

    /// The option as it was written, without its value.
    pub(super) fn spelling(self, given: &GivenOption<'_>) -> &'a str {
        let word = self.words[given.word].start();
        word.split_once('=').map_or(word, |(name, _)| name)
    }
}

fn may_be_option(word: ArgValue<'_>) -> bool {
    let start = word.start();
    match word.certainty {
        Certainty::Split => true,
        Certainty::Prefix => start.is_empty() || (start.starts_with('-') && !start.contains('=')),
        Certainty::Exact | Certainty::Atom | Certainty::Names(_) => false,
    }
}
