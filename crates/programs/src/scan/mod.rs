//! The one scanner that applies a description to words.

mod options;

use crate::call::Call;
use crate::description::{Description, Pin};
use crate::spelling::is_listed;
use crate::{
    Access, Arg, ArgValue, Arity, Certainty, Danger, KnownOutput, Meaning, ProgramEffect, Role, Syntax, UnknownPart,
    Widening, undescribed,
};

pub(crate) fn scan<'a>(program: &'static Description, words: &'a [Arg<'a>]) -> Meaning<'a> {
    scan_call(program, words).meaning
}

pub(crate) fn scan_call<'a>(program: &'static Description, words: &'a [Arg<'a>]) -> Call<'a> {
    let mut scanner = Scanner { call: Call::new(words), command: program, syntax: Syntax::Gnu, next: 1 };
    scanner.enter(program, 0);
    let is_probe = scanner.read_words();
    if !is_probe {
        scanner.conclude();
    }
    let mut call = scanner.call;
    call.meaning.is_probe = is_probe;
    if let Some(isolation) = call.commands.iter().rev().find_map(|command| command.isolation()) {
        call.add(ProgramEffect::Configured(isolation));
    }
    call
}

struct Scanner<'a> {
    call: Call<'a>,
    command: &'static Description,
    syntax: Syntax,
    /// The index of the first word not yet read.
    next: usize,
}

impl<'a> Scanner<'a> {
    fn enter(&mut self, command: &'static Description, word: usize) {
        self.command = command;
        self.syntax = command.traits.syntax.unwrap_or(self.syntax);
        self.call.commands.push(command);
        self.call.command_word = word;
        let usual_name = self.call.word(word).and_then(|name| command.usual_name(name.text()?));
        self.call.meaning.path.push(usual_name.unwrap_or(command.name()));
        self.call.meaning.options.iter_mut().for_each(|given| given.is_global = true);
        if let Some(danger) = command.traits.danger {
            self.call.hazard(word, danger);
        }
    }

    fn take(&mut self) -> Option<ArgValue<'a>> {
        let word = self.call.word(self.next)?;
        self.next += 1;
        Some(word)
    }

    /// Sorts the words into subcommands, options and operands. Returns whether they are only a probe.
    fn read_words(&mut self) -> bool {
        while let Some(word) = self.take() {
            if self.is_probe(word) {
                self.call.meaning.operands.push(word);
                return true;
            }
            if !self.accepts_options() {
                self.operand(word);
            } else if word.text() == Some("--") {
                self.call.operands_before_dashes = Some(self.call.meaning.operands.len());
            } else if word.start().starts_with('-') && word.text() != Some("-") {
                self.option(word);
            } else if !self.toolchain(word) {
                if could_be_option(word) {
                    self.call.obscure(UnknownPart::Value, word);
                }
                self.operand(word);
            }
        }
        false
    }

    fn is_probe(&self, word: ArgValue<'a>) -> bool {
        self.next == self.call.words.len()
            && word.word == self.call.commands.len()
            && word.text().is_some_and(|text| is_listed(self.command.probes(), text))
            && (word.word == 1 || self.call.commands[0].probes().contains("-h"))
    }

    fn accepts_options(&self) -> bool {
        self.call.operands_before_dashes.is_none()
            && match self.syntax {
                Syntax::Gnu | Syntax::GnuOrBsd | Syntax::Words => true,
                Syntax::Posix | Syntax::WordsFirst => self.call.meaning.operands.is_empty(),
                Syntax::AroundFirstOperand => self.call.meaning.operands.len() < 2,
                Syntax::Plain => false,
            }
    }

    fn operand(&mut self, word: ArgValue<'a>) {
        if !self.command.children().is_empty() && self.call.meaning.operands.is_empty() {
            if let Some(child) = word.text().and_then(|name| self.command.child(name)) {
                self.call.operands_before_dashes = None;
                return self.enter(child, word.word);
            }
            if word.text().is_none() {
                self.call.obscure(UnknownPart::Value, word);
            }
        }
        self.call.meaning.operands.push(word);
    }

    fn conclude(&mut self) {
        let (call, command) = (&mut self.call, self.command);
        call.meaning.form.work = command.traits.work;
        if let Some(code) = command.traits.runs {
            call.run(code);
        }
        if command.traits.uses_network {
            call.add(ProgramEffect::Network);
        }
        let operands = call.operands();
        let has_roles = !command.operand_roles().is_empty();
        match operands.first() {
            Some(&first) if !has_roles && command.refine().is_none() && !command.children().is_empty() => {
                call.doubt(UnknownPart::Subcommand, first);
                undescribed::widen_by_guess(call);
            }
            _ if has_roles || command.refine().is_none() => call.assign(&operands, command.operand_roles()),
            _ => {}
        }
        for code in [command.refine(), call.commands[0].throughout()].into_iter().flatten() {
            code(call);
        }
        if call.is_doubtful {
            distrust_roles(call);
        }
        call.guess_destinations();
        settle_standalone_switches(call);
        call.settle_work();
        call.meaning.form.widening = widening(call, command);
    }

    /// On BSD a word after the first operand is an operand, even where GNU reads an option or its value.
    fn read_as_bsd_operand(&mut self, word: ArgValue<'a>) {
        if self.syntax == Syntax::GnuOrBsd && !self.call.meaning.operands.is_empty() {
            let is_option = word.start().starts_with('-');
            match self.command.operand_roles().last() {
                Some(&role) if role == Role::Read || !is_option => self.call.apply(role, word),
                None if !is_option => self.call.apply(Role::Read, word),
                _ => {}
            }
        }
    }
}

fn could_be_option(word: ArgValue<'_>) -> bool {
    matches!(word.certainty, Certainty::Prefix | Certainty::Split) && (word.start().is_empty() || !word.is_single())
}

/// After a word that we did not understand, any operand or later word may be a path.
fn distrust_roles(call: &mut Call<'_>) {
    let doubted = call.meaning.effects.iter().filter_map(|effect| match effect {
        ProgramEffect::Unknown(_, value) => Some(value.word),
        _ => None,
    });
    let first_operand = call.meaning.operands.first().map(|operand| operand.word);
    let first = doubted.chain(first_operand).min().unwrap_or(1).max(1);
    let mut is_accounted_for = vec![false; call.words.len()];
    for effect in &call.meaning.effects {
        match effect {
            // An unknown option may turn a listing into a read, and a read into a write.
            ProgramEffect::Path(Access::Mention, value) => is_accounted_for[value.word] = true,
            ProgramEffect::Inner(inner) => is_accounted_for[inner.words.clone()].fill(true),
            _ => {}
        }
    }
    for value in &call.meaning.folders {
        is_accounted_for[value.word] = true;
    }
    let takes_text = |name: &str| {
        let mut specs = call.commands.iter().flat_map(|command| command.option_specs());
        specs.any(|spec| spec.name() == name && spec.arity() == Arity::One(Role::Text))
    };
    // `--exclude=.env` does not touch that file, even after a word that we did not understand.
    for given in &call.meaning.options {
        let is_long = call.words[given.word].start().starts_with("--");
        let holds_value = is_long && given.value.is_some_and(|value| value.word == given.word);
        is_accounted_for[given.word] |= holds_value && takes_text(given.name);
    }
    for word in call.words_from(first).filter(|word| !is_accounted_for[word.word]) {
        call.mention(word);
    }
    if call.meaning.effects.iter().any(|effect| matches!(effect, ProgramEffect::Inner(_) | ProgramEffect::Script(..))) {
        call.meaning.may_hide_command = true;
        call.hazard(first, Danger::Obscures);
    }
    call.prints(KnownOutput::Unknown);
}

/// Keeps the switches that can be moved up to the subcommand without changing what the command means.
fn settle_standalone_switches(call: &mut Call<'_>) {
    let switches = &mut call.meaning.form.standalone;
    // An option that we do not know may take the switch as its value, or treat another word as one once it has moved.
    switches.words.retain(|word| !call.is_doubtful && *word > call.command_word);
    if !switches.is_empty() {
        switches.place = call.command_word + 1;
        switches.words.sort_by_key(|&word| call.words[word].start());
    }
}

fn widening(call: &Call<'_>, command: &Description) -> Widening {
    let has = |wanted: fn(&ProgramEffect<'_>) -> bool| call.meaning.effects.iter().any(wanted);
    let is_reader_with_doubts =
        call.is_doubtful && !has(|effect| matches!(effect, ProgramEffect::Run(_) | ProgramEffect::Network));
    let form = &call.meaning.form;
    let is_left_free = |word: usize| word >= call.pinned_words && !form.standalone.contains(word);
    match (call.chosen_widening, command.traits.pin) {
        (Some(Widening::Never), _) => Widening::Never,
        _ if has(|effect| *effect == ProgramEffect::Run(crate::CodeSource::Inline)) => Widening::Never,
        _ if form.hazards.iter().any(|hazard| is_left_free(hazard.word)) => Widening::Exact,
        (Some(chosen), _) => chosen,
        // Do not suggest the whole program here: `grep :*` is too wide for one unknown option, and so is `git :*` for a
        // bare `git`.
        _ if is_reader_with_doubts => Widening::Exact,
        (None, Pin::Operands(0)) if !command.children().is_empty() => Widening::Exact,
        (None, Pin::Operands(0)) => Widening::Prefix(call.command_word + 1),
        (None, Pin::Operands(count)) => {
            call.meaning.operands.get(count - 1).map_or(Widening::Exact, |last| Widening::Prefix(last.word + 1))
        }
        (None, Pin::Exact) => Widening::Exact,
    }
}
