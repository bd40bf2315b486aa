//! Matching for deny and ask rules: by what a command means, however it is spelled.

mod hidden;
mod kubectl;
mod operands;
mod options;
mod push;
mod reading;
mod respell;
mod sequence;
mod started;
mod values;

use std::borrow::Cow;
use std::cell::OnceCell;

use programs::spelling::last_component;
use programs::{Arg, ArgValue, Danger, Meaning};

pub use self::hidden::HiddenScript;
pub use self::push::PushFacts;
use self::reading::Reading;
pub use self::respell::Respelling;
pub use self::sequence::{Sequence, StepFacts};
use crate::invocation::meaning_of;
use crate::{CommandPattern, Environment, Invocation, PatternTail};

/// How sure it is that a rule matches a command. As an `Option`, no match sorts lowest, so `min` means "and" and `max`
/// means "or".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MatchCertainty {
    /// It may be, depending on something that is not known.
    Possible,
    /// It is.
    Certain,
}

/// A command that deny and ask rules are tried on.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    invocation: &'a Invocation<'a>,
    reading: Reading<'a>,
    may_hide_command: bool,
    folder: Option<&'a str>,
}

const CERTAIN: Option<MatchCertainty> = Some(MatchCertainty::Certain);
const POSSIBLE: Option<MatchCertainty> = Some(MatchCertainty::Possible);

/// How many later words are tried as the start of a hidden command. With more, a match counts as possible.
const MAX_HIDDEN_STARTS: usize = 16;

impl<'a> Candidate<'a> {
    /// Prepares `invocation`, whose [meaning](Invocation::meaning) is `meaning`. `folder` is the absolute folder that
    /// it runs in, if that is known. With it, a relative path can match a rule's absolute one.
    pub fn new(invocation: &'a Invocation<'a>, meaning: &'a Meaning<'_>, folder: Option<&'a str>) -> Self {
        let reading = Reading::new(invocation.words(), meaning);
        Self { invocation, reading, may_hide_command: meaning.may_hide_command, folder }
    }

    /// The [keys](CommandPattern::restriction_key) of all rules that could match, or `None` if any rule could.
    ///
    /// A key may come more than once.
    pub fn restriction_keys(self) -> Option<impl Iterator<Item = Cow<'a, str>>> {
        let program = self.invocation.program()?;
        Some(std::iter::once(program).chain(self.hidden_starts().filter_map(ArgValue::text)).map(key))
    }

    /// The operands that may start another command, as `rm` does in `ssh host rm x`.
    fn hidden_starts(self) -> impl Iterator<Item = ArgValue<'a>> {
        let starts = if self.may_hide_command { self.reading.operands } else { &[] };
        starts.iter().copied()
    }
}

impl CommandPattern {
    /// The key under which an index files this pattern as a deny or ask rule.
    pub fn restriction_key(&self) -> Cow<'_, str> {
        key(self.program())
    }

    /// A second key for a rule such as `bash deploy.sh`: the script's name. That rule also matches `./deploy.sh`.
    pub fn script_key(&self) -> Option<Cow<'_, str>> {
        Some(key(self.words()[script_word(&meaning_of(self.words()))?].start()))
    }

    /// Whether this pattern, as a deny or ask rule, is about `candidate`. It should be [anchored](Self::anchored).
    ///
    /// The folder of the program, aliases, global options and the spelling and order of options make no difference,
    /// nor do variables that the rule does not name.
    #[must_use]
    pub fn restricts(&self, candidate: Candidate<'_>) -> Option<MatchCertainty> {
        let Candidate { invocation, reading, folder, .. } = candidate;
        reading.words.first()?;
        let own_meaning = meaning_of(self.words());
        let rule = Rule { pattern: self, offset: 0, reading: Reading::new(self.words(), &own_meaning), folder };
        let as_script = script_word(&own_meaning).and_then(|offset| {
            let words = &self.words()[offset..];
            Rule { offset, reading: Reading::new(words, &meaning_of(words)), ..rule }.command(reading)
        });
        let direct =
            rule.command(reading).max(as_script).min(environment(self.environment(), invocation.environment()));
        direct.or_else(|| rule.hidden(candidate))
    }
}

/// A pattern, or the inner command of one, ready to be compared.
#[derive(Clone, Copy)]
struct Rule<'a> {
    pattern: &'a CommandPattern,
    /// The index in the pattern of the first word of `reading`.
    offset: usize,
    reading: Reading<'a>,
    folder: Option<&'a str>,
}

impl Rule<'_> {
    fn command(self, request: Reading<'_>) -> Option<MatchCertainty> {
        let (own, Some(program)) = (self.pattern.words()[self.offset].start(), request.words[0].text()) else {
            return POSSIBLE;
        };
        if key(own) != key(program) {
            return None;
        }
        // Only some file systems take `RM` for `rm`.
        if usual_name(own) != usual_name(program) {
            return POSSIBLE;
        }
        let (own_path, path) = (self.reading.path, request.path);
        let depth = own_path.iter().zip(path).take_while(|(own, other)| own == other).count();
        if depth < own_path.len() {
            return self.obscured_subcommand(request, depth);
        }
        let whole = self.options(request).min(self.operands(request)).min(self.boundary(request));
        if whole == CERTAIN { whole } else { whole.max(self.inner(request)) }
    }

    /// Handles a request whose subcommand at `depth` is missing or differs from the rule's. It may still match, as `git
    /// $verb` may be `git push`.
    fn obscured_subcommand(self, request: Reading<'_>, depth: usize) -> Option<MatchCertainty> {
        let command = self.reading.commands().nth(depth)?;
        let names = || command.names().filter(|name| command.usual_name(name) == Some(self.reading.path[depth]));
        let hazards = request.hazards;
        let position = request.subcommand_word(depth);
        let is_undescribed = request.path.len() == depth && position < request.words.len();
        let is_name = |word: &Arg<'_>| match word.text() {
            Some(text) => names().any(|name| name == text),
            None => names().any(|name| name.starts_with(word.start())),
        };
        let is_shifted = hazards.iter().any(|hazard| hazard.danger == Danger::Obscures && hazard.word <= position)
            && request.words[1..].iter().any(is_name);
        // Programs accept a subcommand cut short, and a dangerous option may define an alias.
        let may_be_alias = is_undescribed
            && (names().any(|name| name.starts_with(request.words[position].start()))
                || hazards
                    .iter()
                    .any(|hazard| (1..position).contains(&hazard.word) && hazard.danger != Danger::Obscures));
        POSSIBLE.filter(|_| is_shifted || may_be_alias)
    }

    /// Compares the commands inside two wrappers, so that `sudo rm -rf :*` matches `sudo /bin/rm -fr x`.
    fn inner(self, request: Reading<'_>) -> Option<MatchCertainty> {
        let (own_start, start) = (self.reading.inner_start?, request.inner_start?);
        let (own_words, words) = (&self.reading.words[own_start..], &request.words[start..]);
        let (own_meaning, meaning) = (meaning_of(own_words), meaning_of(words));
        let inner = Rule { offset: self.offset + own_start, reading: Reading::new(own_words, &own_meaning), ..self };
        self.options(request).min(inner.command(Reading::new(words, &meaning)))
    }

    fn hidden(self, candidate: Candidate<'_>) -> Option<MatchCertainty> {
        let own = self.pattern.restriction_key();
        let starts = candidate.hidden_starts().filter(|start| start.text().is_some_and(|text| key(text) == own));
        let script = OnceCell::new();
        let mut starts = starts.filter(|start| {
            !script
                .get_or_init(|| started::script_on_files(candidate.reading))
                .is_some_and(|script| started::is_input_of(script, start.start()))
        });
        let matches = |start: ArgValue<'_>| {
            let words = &candidate.invocation.words()[start.word..];
            self.command(Reading::new(words, &meaning_of(words))).is_some()
        };
        let is_possible = starts.by_ref().take(MAX_HIDDEN_STARTS).any(matches) || starts.next().is_some();
        POSSIBLE.filter(|_| is_possible)
    }

    fn is_exact(self) -> bool {
        *self.pattern.tail() == PatternTail::Exact
    }
}

/// The index of the script in a rule such as `bash deploy.sh`.
fn script_word(meaning: &Meaning<'_>) -> Option<usize> {
    let is_file = |script: &ArgValue<'_>| script.start().contains(['.', '/']) && !script.start().contains('*');
    let has_own_options = |script: &ArgValue<'_>| meaning.options.iter().any(|given| given.word < script.word);
    started::script_of(meaning).filter(|script| is_file(script) && !has_own_options(script)).map(|script| script.word)
}

fn usual_name(program: &str) -> &str {
    let name = last_component(program);
    programs::lookup(name).map_or(name, |program| program.name())
}

fn key(program: &str) -> Cow<'_, str> {
    let name = usual_name(program);
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(usual_name(&name.to_ascii_lowercase()).to_ascii_lowercase())
    } else {
        Cow::Borrowed(name)
    }
}

/// Whether `actual` makes each change that `wanted` names.
fn environment(wanted: &Environment<'_>, actual: &Environment<'_>) -> Option<MatchCertainty> {
    let variables = wanted.variables().iter().map(|wanted| {
        let found = actual.variables().iter().find(|variable| variable.name == wanted.name);
        match (&wanted.value, found.map(|variable| &variable.value)) {
            (None, None) => CERTAIN.filter(|_| actual.is_cleared()),
            (Some(value), Some(Some(found))) if found.text().is_none() => {
                POSSIBLE.filter(|_| value.start().starts_with(found.start()))
            }
            (value, found) => CERTAIN.filter(|_| Some(value) == found),
        }
    });
    variables.fold(CERTAIN.filter(|_| actual.is_cleared() || !wanted.is_cleared()), Option::min)
}
