//! The value that a description's `refine` function works on. It answers questions about the words, and collects
//! effects.

use smallvec::SmallVec;

use crate::description::Description;
use crate::{
    Access, Arg, ArgValue, Certainty, CodeSource, Danger, GivenOption, Hazard, InnerCommand, KnownOutput, Meaning,
    ProgramEffect, Role, TreeFilter, TreeVisit, UnknownPart, Widening,
};

/// The scanned words of one command, and the meaning that is being built from them.
pub(crate) struct Call<'a> {
    pub(crate) words: &'a [Arg<'a>],
    pub(crate) meaning: Meaning<'a>,
    /// The program, then each subcommand.
    pub(crate) commands: SmallVec<[&'static Description; 3]>,
    /// The index of the last subcommand's word, or 0.
    pub(crate) command_word: usize,
    /// How many operands came before `--`, if it was given.
    pub(crate) operands_before_dashes: Option<usize>,
    /// Whether a word was not understood, so that the others may not be what they seem.
    pub(crate) is_doubtful: bool,
    /// The widening that the description's code chose.
    pub(crate) chosen_widening: Option<Widening>,
    /// A dangerous word normally makes the suggested grant exact. Within this many leading words it does not, because
    /// the grant names those anyway.
    pub(crate) pinned_words: usize,
}

/// Questions.
impl<'a> Call<'a> {
    pub(crate) fn new(words: &'a [Arg<'a>]) -> Self {
        Self {
            words,
            meaning: Meaning::default(),
            commands: SmallVec::new(),
            command_word: 0,
            operands_before_dashes: None,
            is_doubtful: false,
            chosen_widening: None,
            pinned_words: 0,
        }
    }

    pub(crate) fn word(&self, index: usize) -> Option<ArgValue<'a>> {
        self.words.get(index).map(|arg| ArgValue::of(arg, index))
    }

    pub(crate) fn words_from(&self, index: usize) -> impl Iterator<Item = ArgValue<'a>> + use<'a> {
        self.words.iter().enumerate().skip(index).map(|(index, arg)| ArgValue::of(arg, index))
    }

    /// Each use of the options with these usual names, in order.
    pub(crate) fn given<'s>(&'s self, names: &'s [&str]) -> impl DoubleEndedIterator<Item = GivenOption<'a>> + 's {
        self.meaning.options.iter().copied().filter(|given| names.contains(&given.name))
    }

    pub(crate) fn has(&self, names: &[&str]) -> bool {
        self.given(names).next().is_some()
    }

    /// Whether the last subcommand, or the program if it has none, was given no option but these.
    pub(crate) fn has_only(&self, names: &[&str]) -> bool {
        self.meaning.options.iter().all(|given| given.is_global || names.contains(&given.name))
    }

    /// A copy of the values of these options, so that effects can be added while going through them.
    pub(crate) fn values(&self, names: &[&str]) -> Vec<ArgValue<'a>> {
        self.given(names).filter_map(|given| given.value).collect()
    }

    /// The last value given to any of these options.
    pub(crate) fn value(&self, names: &[&str]) -> Option<ArgValue<'a>> {
        self.given(names).next_back()?.value
    }

    /// A copy of the operands, so that effects can be added while going through them.
    pub(crate) fn operands(&self) -> SmallVec<[ArgValue<'a>; 4]> {
        self.meaning.operands.clone()
    }
}

/// Conclusions.
impl<'a> Call<'a> {
    pub(crate) fn add(&mut self, effect: ProgramEffect<'a>) {
        self.meaning.effects.push(effect);
    }

    pub(crate) fn touch(&mut self, access: Access, path: ArgValue<'a>) {
        self.add(ProgramEffect::Path(access, path));
    }

    /// Visits `roots` recursively, or the current folder if there may be none.
    pub(crate) fn visit(&mut self, access: Access, roots: &[ArgValue<'a>], filter: TreeFilter<'a>) {
        self.add(ProgramEffect::Tree(access, Box::new(TreeVisit { roots: or_here(roots).collect(), filter })));
    }

    pub(crate) fn run(&mut self, code: CodeSource) {
        if !self.meaning.effects.contains(&ProgramEffect::Run(code)) {
            self.add(ProgramEffect::Run(code));
        }
    }

    pub(crate) fn prints(&mut self, output: KnownOutput<'a>) {
        self.meaning.output = output;
    }

    /// A grant has to spell out word number `word`.
    pub(crate) fn hazard(&mut self, word: usize, danger: Danger) {
        self.meaning.form.hazards.push(Hazard { word, danger });
    }

    pub(crate) fn doubt(&mut self, doubt: UnknownPart, value: ArgValue<'a>) {
        self.is_doubtful = true;
        self.add(ProgramEffect::Unknown(doubt, value));
    }

    /// As [`doubt`](Self::doubt), for a word that may change what the others mean. A grant has to spell it out.
    pub(crate) fn obscure(&mut self, doubt: UnknownPart, value: ArgValue<'a>) {
        self.doubt(doubt, value);
        self.hazard(value.word, Danger::Obscures);
    }

    /// Overrides the widening that the tables would give. [`Widening::Never`] is final.
    pub(crate) fn widen(&mut self, widening: Widening) {
        if self.chosen_widening != Some(Widening::Never) {
            self.chosen_widening = Some(widening);
        }
    }

    /// Suggests a grant that spells every word up to number `word`, though some of those are hazards.
    pub(crate) fn pin_through(&mut self, word: usize) {
        self.pinned_words = word + 1;
        self.widen(Widening::Prefix(word + 1));
    }

    /// The words from `first` on are another command.
    pub(crate) fn wrap(&mut self, first: ArgValue<'a>, inner: InnerCommand<'a>) {
        self.add(ProgramEffect::Inner(Box::new(InnerCommand { words: first.word..self.words.len(), ..inner })));
    }

    /// Gives each operand its role; the last role repeats. An operand without a role is unknown.
    pub(crate) fn assign(&mut self, operands: &[ArgValue<'a>], roles: &[Role]) {
        for (index, &operand) in operands.iter().enumerate() {
            match roles.get(index).or(roles.last()) {
                // An unquoted `$list` may become any number of words, and then the later operands would get the wrong
                // roles.
                Some(_) if index + 1 < roles.len() && !operand.is_single() => self.doubt(UnknownPart::Value, operand),
                Some(&role) => self.apply(role, operand),
                None => self.doubt(UnknownPart::Operand, operand),
            }
        }
    }

    pub(crate) fn apply(&mut self, role: Role, value: ArgValue<'a>) {
        match role {
            Role::Text | Role::Selector => {}
            Role::Read if value.text() == Some("-") => {}
            Role::Mention => self.mention(value),
            Role::Path(access) => self.touch(access, value),
            Role::Tracked => self.add(ProgramEffect::Tracked(value)),
            Role::Folder => self.meaning.folders.push(value),
            Role::Code => {
                self.run(CodeSource::Inline);
                self.hazard(value.word, Danger::RunsAnything);
                self.widen(Widening::Never);
            }
            Role::Secret => self.widen(Widening::Never),
        }
    }

    /// Reports each way in which a word of unknown purpose could name a path: whole, after `=` or `@`, or attached to
    /// a short option.
    pub(crate) fn mention(&mut self, value: ArgValue<'a>) {
        let start = value.start();
        let whole = match start.strip_prefix('-') {
            Some(long) if long.starts_with('-') && (value.text().is_some() || long.contains('=')) => None,
            Some(short) if value.text().is_some() => short
                .find(|letter: char| !letter.is_ascii_alphanumeric())
                .filter(|&at| short[at..].starts_with(['/', '.', '~']))
                .map(|at| value.piece(&short[at..])),
            _ => Some(value),
        };
        let after = |separator| value.split_once(separator).map(|(_, rest)| rest);
        for path in [whole, after('='), after('@')].into_iter().flatten() {
            if path.text() != Some("") && path.certainty != Certainty::Atom {
                self.touch(Access::Mention, path);
            }
        }
    }
}

/// `roots`, and the current folder if they may turn out to be no word at all.
pub(crate) fn or_here<'a>(roots: &[ArgValue<'a>]) -> impl Iterator<Item = ArgValue<'a>> {
    let may_be_empty = !roots.iter().any(|root| root.is_single());
    roots.iter().copied().chain(may_be_empty.then_some(ArgValue::HERE))
}
