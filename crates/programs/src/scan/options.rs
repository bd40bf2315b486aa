//! Reading one option word, with its values.

use memchr::memmem::Finder;

use super::Scanner;
use crate::description::OptionGroup;
use crate::spelling::is_number;
use crate::{ArgValue, Arity, CodeSource, Danger, GivenOption, OptionSpec, Role, Syntax, UnknownPart};

impl<'a> Scanner<'a> {
    pub(super) fn option(&mut self, word: ArgValue<'a>) {
        self.read_as_bsd_operand(word);
        let digits = word.strip_prefix("-").filter(|rest| rest.text().is_some_and(is_number));
        if let Some((number, spec)) = digits.and_then(|number| Some((number, self.find("-NUM")?))) {
            self.accept(spec, word, Some(number));
        } else if word.start().starts_with("--") || matches!(self.syntax, Syntax::Words | Syntax::WordsFirst) {
            self.whole_word(word);
        } else {
            self.cluster(word);
        }
    }

    /// Takes the `+nightly` of `cargo +nightly build`. Returns whether the word is such a one.
    pub(super) fn toolchain(&mut self, word: ArgValue<'a>) -> bool {
        let name = word.strip_prefix("+").filter(|name| name.word == 1 && name.is_single());
        let Some(spec) = name.and_then(|_| self.find("+TOOLCHAIN")) else { return false };
        self.accept(spec, word, name);
        true
    }

    fn whole_word(&mut self, word: ArgValue<'a>) {
        let (name, value) = match (word.split_once('='), word.text()) {
            (Some((name, value)), _) => (name, Some(value)),
            (None, Some(name)) => (name, None),
            (None, None) => return self.call.obscure(UnknownPart::Value, word),
        };
        let is_words = matches!(self.syntax, Syntax::Words | Syntax::WordsFirst);
        let with_one_dash = name.strip_prefix('-').filter(|rest| is_words && rest.starts_with('-'));
        match self.find(name).or_else(|| self.find(with_one_dash?)) {
            Some(spec) if value.is_some() && !matches!(spec.arity(), Arity::One(_) | Arity::Attached(_)) => {
                // `--force=false` and the like: the switch may or may not be in force.
                self.guess(spec, word);
                self.unknown(name, word, value);
            }
            Some(spec) => self.accept(spec, word, value),
            None => {
                self.guess_abbreviated(name, word);
                self.unknown(name, word, value);
            }
        }
    }

    fn cluster(&mut self, word: ArgValue<'a>) {
        let text = word.start();
        let mut is_sure = true;
        for (at, letter) in text.char_indices().skip(1) {
            let spec = u8::try_from(letter).ok().and_then(|byte| self.find(str::from_utf8(&[b'-', byte]).ok()?));
            match spec {
                Some(spec) if !is_sure => self.guess(spec, word),
                Some(spec) if spec.arity() == Arity::Switch => self.accept(spec, word, None),
                Some(spec) => {
                    let rest = word.strip_prefix(&text[..=at]).filter(|rest| rest.text() != Some(""));
                    // If the unknown rest is empty, the value is the next word instead.
                    let may_take_next = match spec.arity() {
                        Arity::Attached(Role::Selector) => false,
                        Arity::One(Role::Selector | Role::Text) => self.next < self.call.words.len(),
                        _ => true,
                    };
                    if may_take_next && rest.is_some_and(|rest| rest.start().is_empty()) {
                        self.call.obscure(UnknownPart::Value, word);
                    }
                    return self.accept(spec, word, rest);
                }
                None if is_sure => {
                    is_sure = false;
                    self.unknown(text, word, None);
                }
                None => {}
            }
        }
        if word.text().is_none() {
            self.call.obscure(UnknownPart::Value, word);
        }
    }

    fn accept(&mut self, spec: OptionSpec, word: ArgValue<'a>, attached: Option<ArgValue<'a>>) {
        let (role, value) = match spec.arity() {
            Arity::Switch => (Role::Text, attached),
            Arity::Attached(role) => (role, attached),
            Arity::One(role) | Arity::Two(role, _) => (role, attached.or_else(|| self.value_of(word))),
        };
        if let Some(value) = value {
            self.call.apply(role, value);
        }
        if let Arity::Two(_, role) = spec.arity()
            && let Some(second) = self.value_of(word)
        {
            self.call.apply(role, second);
        }
        let is_alone = word.start().starts_with("--") || spec.spellings().any(|name| word.start().starts_with(name));
        let is_transparent = spec.traits.is_seen_through || matches!(role, Role::Folder | Role::Selector);
        let is_whole_word = value.is_some() || spec.spellings().any(|name| word.text() == Some(name));
        if is_transparent && is_alone && is_whole_word {
            self.call.meaning.form.seen_through.extend(word.word..self.next);
        }
        if spec.traits.is_standalone && is_whole_word && value.is_none() {
            self.call.meaning.form.standalone.words.push(word.word);
        }
        self.record(spec, GivenOption { name: spec.name(), value, word: word.word, is_global: false, is_guess: false });
    }

    /// Takes the next word as a value of `option`.
    fn value_of(&mut self, option: ArgValue<'a>) -> Option<ArgValue<'a>> {
        // An unknown option may have taken this one as its value, and then what follows is an option in its own right.
        let may_be_option = |value: &ArgValue<'_>| self.call.is_doubtful && value.start().starts_with('-');
        if self.call.word(self.next).is_none_or(|value| may_be_option(&value)) {
            self.call.doubt(UnknownPart::Option, option);
            return None;
        }
        let value = self.take()?;
        if !value.is_single() {
            self.call.obscure(UnknownPart::Value, value);
        } else if self.command.traits.runs == Some(CodeSource::Files) && self.looks_like_option(value) {
            // The parsers of build tools disagree on whether this is a value or the next option.
            self.call.hazard(value.word, Danger::Obscures);
        }
        self.read_as_bsd_operand(value);
        Some(value)
    }

    fn looks_like_option(&self, value: ArgValue<'a>) -> bool {
        let name = value.split_once('=').map_or(value.start(), |(name, _)| name);
        let is_long = name.len() > 2 && name.starts_with("--");
        let is_short = || name.starts_with('-') && name.get(..2).and_then(|short| self.find(short)).is_some();
        !name.contains(char::is_whitespace) && (is_long || is_short())
    }

    fn guess_abbreviated(&mut self, name: &str, word: ArgValue<'a>) {
        let is_meant = |spec: &OptionSpec| name.len() > 2 && spec.spellings().any(|full| full.starts_with(name));
        let candidates: Vec<_> = self.groups().flat_map(OptionGroup::specs).filter(is_meant).collect();
        for spec in candidates {
            self.guess(spec, word);
        }
    }

    /// Records an option that the word may or may not hold. Its dangers count as if it did.
    fn guess(&mut self, spec: OptionSpec, word: ArgValue<'a>) {
        match spec.arity() {
            Arity::One(Role::Code) | Arity::Attached(Role::Code) => self.call.apply(Role::Code, word),
            Arity::One(Role::Folder) => self.call.hazard(word.word, Danger::Obscures),
            _ => {}
        }
        self.record(
            spec,
            GivenOption { name: spec.name(), value: None, word: word.word, is_global: false, is_guess: true },
        );
    }

    fn record(&mut self, spec: OptionSpec, given: GivenOption<'a>) {
        if let Some(danger) = spec.traits.danger {
            self.call.hazard(given.value.map_or(given.word, |value| value.word), danger);
        }
        if let Some(code) = spec.traits.runs {
            self.call.run(code);
        }
        self.call.meaning.options.push(given);
    }

    fn unknown(&mut self, name: &'a str, word: ArgValue<'a>, value: Option<ArgValue<'a>>) {
        self.call.doubt(UnknownPart::Option, word);
        self.call.meaning.options.push(GivenOption { name, value, word: word.word, is_global: false, is_guess: false });
        // It may take the next word, and then the subcommand is not the one that we will find.
        let precedes_subcommand = !self.command.children().is_empty() && self.call.meaning.operands.is_empty();
        if precedes_subcommand && value.is_none() && self.next < self.call.words.len() {
            self.call.hazard(word.word, Danger::Obscures);
        }
    }

    fn find(&self, spelling: &str) -> Option<OptionSpec> {
        if spelling.contains([' ', ',']) {
            return None;
        }
        let finder = Finder::new(spelling);
        self.groups().find_map(|group| group.find(&finder))
    }

    /// The current command's options, then those that it inherits, nearest first.
    fn groups(&self) -> impl Iterator<Item = &'static OptionGroup> {
        let outer = self.call.commands.iter().rev().skip(1).flat_map(|command| command.option_groups());
        self.command.option_groups().iter().chain(outer.filter(|group| group.traits.is_inherited))
    }
}
