//! The grants that could be offered for one command.

use std::path::Path;

use programs::{Arg, GrantHints, ProgramClass};

use crate::invocation::meaning_of;
use crate::secret::secret_words;
use crate::{CommandPattern, Invocation, PathFacts, PatternTail, Variable};

/// The patterns that cover a command, from the narrowest to the widest.
///
/// The ladder may be empty, because it leaves out each pattern that would store a secret or let `:*` stand for a
/// dangerous word. It does not choose among its rungs; `hallpass-authorize` suggests one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ladder {
    rungs: Vec<CommandPattern>,
}

/// The most prefixes, and the most folders, on one ladder. More would not help anyone choose, and would take quadratic
/// time.
const MAX_RUNGS_OF_A_KIND: usize = 16;

impl Ladder {
    /// Builds the ladder for `invocation`. It never offers `:under=` for `home` or a folder above it.
    ///
    /// Prefixes leave out the words that grants ignore: `git -C docs add a` gives `git add :*`.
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
            if end <= MAX_RUNGS_OF_A_KIND {
                rungs.extend(pinner.pin(end, PatternTail::Any));
            }
        }
        rungs.dedup();
        Self { rungs }
    }

    /// Every rung. The boundaries of a path stand together, the innermost first.
    pub fn rungs(&self) -> &[CommandPattern] {
        &self.rungs
    }
}

impl CommandPattern {
    /// Returns the program's class if this pattern is so wide that a person should confirm it as a grant.
    ///
    /// That holds for a whole program, as in `cargo :*`. It also holds for a destructive program or an interpreter
    /// followed only by options, as in `rm -rf :*` and `python3 -c :*`.
    pub fn class_to_confirm(&self) -> Option<ProgramClass> {
        let class = programs::lookup(self.program_name()).map_or(ProgramClass::Ordinary, programs::Description::class);
        let pins_only_options = || {
            let meaning = meaning_of(self.words());
            meaning.path.len() == 1
                && meaning.operands.is_empty()
                && meaning.options.iter().all(|given| given.value.is_none())
        };
        let is_sweeping = || self.words().len() == 1 || (class != ProgramClass::Ordinary && pins_only_options());
        (*self.tail() == PatternTail::Any && is_sweeping()).then_some(class)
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

    /// The pattern made of the words before `end`. There is none if it would store a secret, or if its wildcard would
    /// stand for a dangerous word.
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
