//! The grants that could be offered for one command.

use std::path::Path;

use programs::{Arg, GrantHints, ProgramClass, Widening};

use crate::invocation::meaning_of;
use crate::{CommandPattern, Invocation, PathFacts, PatternTail, Variable, secret_words};

/// The patterns that cover a command, from the narrowest to the widest.
///
/// None stores a secret or has a `:*` that would stand for a dangerous word, so there may be none at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ladder {
    rungs: Vec<CommandPattern>,
    recommended: Option<usize>,
}

/// How far a [`CommandPattern`] reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GrantBreadth {
    /// One command.
    Exact,
    /// Commands that start alike: `cargo test :*`.
    Prefix,
    /// Commands whose path lies in one folder: `cat :under=/srv/logs`.
    Path,
    /// Any use of a program: `cargo :*`.
    Program,
}

/// Longer prefixes and further boundaries than these help nobody choose, and would cost quadratic time.
const MAX_RUNGS_OF_A_KIND: usize = 16;

impl Ladder {
    /// The ladder for `invocation`. No boundary on it is `home` or a folder above that.
    ///
    /// Prefixes leave out the words that grants see through, such as `-C dir`.
    pub fn new(invocation: &Invocation<'_>, home: &Path, paths: &impl PathFacts) -> Self {
        let (words, form) = (invocation.words(), invocation.meaning().form);
        let pinner = Pinner::new(invocation, &form);
        let path = lone_path(words).filter(|&path| pinner.is_spelled[path]);
        let mut rungs = Vec::from_iter(pinner.pin(words.len(), PatternTail::Exact));
        for end in (1..=words.len()).rev() {
            if Some(end) == path {
                let under = |boundary| pinner.pin(end, PatternTail::Under { boundary, more: end + 1 < words.len() });
                rungs.extend(boundaries(&words[end], home, paths).into_iter().filter_map(under));
            }
            if end <= MAX_RUNGS_OF_A_KIND || form.widening == Widening::Prefix(end) {
                rungs.extend(pinner.pin(end, PatternTail::Any));
            }
        }
        rungs.dedup();
        let wanted = pinner.recommended(form.widening);
        Self { recommended: rungs.iter().position(|rung| Some(rung) == wanted.as_ref()), rungs }
    }

    /// The [recommended](Self::recommended) rung alone, which needs no facts about files.
    pub fn recommend(invocation: &Invocation<'_>) -> Option<CommandPattern> {
        let form = invocation.meaning().form;
        Pinner::new(invocation, &form).recommended(form.widening)
    }

    /// Every rung. The boundaries of a path stand together, the innermost first.
    pub fn rungs(&self) -> &[CommandPattern] {
        &self.rungs
    }

    /// The widest rung that a careful person would accept, if any should be suggested.
    pub fn recommended(&self) -> Option<&CommandPattern> {
        self.rungs.get(self.recommended?)
    }
}

impl CommandPattern {
    /// How far it reaches.
    pub fn reach(&self) -> GrantBreadth {
        match self.tail() {
            PatternTail::Exact => GrantBreadth::Exact,
            PatternTail::Under { .. } => GrantBreadth::Path,
            PatternTail::Any if self.words().len() == 1 => GrantBreadth::Program,
            PatternTail::Any => GrantBreadth::Prefix,
        }
    }

    /// If a person should confirm this pattern as a grant, what it hands over.
    ///
    /// That is so for a whole program, and for a destructive one or an interpreter when only options are pinned.
    pub fn confirmation(&self) -> Option<ProgramClass> {
        let class = programs::lookup(self.program_name()).map_or(ProgramClass::Ordinary, programs::Description::class);
        let pins_only_options = || {
            let meaning = meaning_of(self.words());
            meaning.path.len() == 1
                && meaning.operands.is_empty()
                && meaning.options.iter().all(|given| given.value.is_none())
        };
        match self.reach() {
            GrantBreadth::Program => Some(class),
            GrantBreadth::Prefix if class != ProgramClass::Ordinary && pins_only_options() => Some(class),
            _ => None,
        }
    }
}

/// Makes patterns of the leading words of one command.
struct Pinner<'i> {
    invocation: &'i Invocation<'i>,
    is_spelled: Vec<bool>,
    secrets: Vec<usize>,
    last_hazard: usize,
}

impl<'i> Pinner<'i> {
    fn new(invocation: &'i Invocation<'i>, form: &GrantHints) -> Self {
        let hazards = || form.hazards.iter().map(|hazard| hazard.word);
        let mut is_spelled = vec![true; invocation.words().len()];
        for &word in &form.seen_through {
            is_spelled[word] = false;
        }
        if hazards().any(|word| is_spelled.get(word) == Some(&false)) {
            is_spelled.fill(true);
        }
        let secrets = secret_words(invocation.words());
        Self { invocation, is_spelled, secrets, last_hazard: hazards().max().unwrap_or(0) }
    }

    fn recommended(&self, widening: Widening) -> Option<CommandPattern> {
        let length = self.is_spelled.len();
        match widening {
            Widening::Never => None,
            Widening::Exact => self.pin(length, PatternTail::Exact),
            Widening::Prefix(count) => {
                self.pin(count.min(length), PatternTail::Any).or_else(|| self.pin(length, PatternTail::Exact))
            }
        }
    }

    /// The pattern of the words before `end`, unless it would store a secret or leave a hazard unspelled.
    fn pin(&self, end: usize, tail: PatternTail) -> Option<CommandPattern> {
        let (environment, is_exact) = (self.invocation.environment(), tail == PatternTail::Exact);
        let pinned = (0..end).filter(|&word| is_exact || self.is_spelled[word]);
        let stores_secret = environment.variables().iter().any(Variable::is_secret)
            || pinned.clone().any(|word| self.secrets.binary_search(&word).is_ok());
        if stores_secret || (end <= self.last_hazard && !is_exact) {
            return None;
        }
        CommandPattern::new(environment.clone(), pinned.map(|word| self.invocation.words()[word].clone()), tail).ok()
    }
}

/// The index of the only argument that could be a path, if it is absolute.
fn lone_path(words: &[Arg<'_>]) -> Option<usize> {
    let may_be_path = |word: &Arg<'_>| word.text().is_none_or(|text| text.contains('/') || text == "..");
    let mut found = (1..words.len()).filter(|&word| may_be_path(&words[word]));
    found.next().filter(|&word| words[word].text().is_some_and(|path| path.starts_with('/')) && found.next().is_none())
}

fn boundaries(path: &Arg<'_>, home: &Path, paths: &impl PathFacts) -> Vec<String> {
    let Some(path) = paths.resolve(Path::new(path.start())) else { return Vec::new() };
    let home = paths.resolve(home).unwrap_or_else(|| home.to_owned());
    let folders = path.ancestors().skip(1).take_while(|folder| !home.starts_with(folder));
    folders.take(MAX_RUNGS_OF_A_KIND).filter_map(Path::to_str).map(str::to_owned).collect()
}
