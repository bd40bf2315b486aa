//! The grammar of `find` expressions.

use crate::glob::GlobCase;
use crate::spelling::is_listed;
use crate::{Access, ArgValue, Certainty, EntryKinds, GivenOption, MatchedPart, NameRule, Selection};

const MAX_DEPTH: usize = 64;

const BARE_TESTS: &str = "-empty -readable -writable -executable -false -true -nouser -nogroup -xdev -mount -noleaf \
    -daystart -follow -ignore_readdir_race -nowarn -warn -quit -depth -d";
const TESTS_OF_TEXT: &str = "-maxdepth -mindepth -regex -iregex -regextype -lname -ilname -size -perm -user -group \
    -uid -gid -links -inum -xtype -fstype -flags -used -amin -atime -cmin -ctime -mmin -mtime -Bmin -Btime -newermt \
    -newerat -newerct -newerBt";
const TESTS_OF_FILES: &str = "-newer -anewer -cnewer -mnewer -Bnewer -samefile -newermm";

/// An expression, reduced to what decides which names reach which action.
pub(super) enum Expression<'a> {
    /// True for the names that the rule matches.
    Name(NameRule<'a>),
    /// True for folders only.
    IsFolder,
    /// Any other test.
    Test,
    Prune,
    Action(Action<'a>),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

#[derive(Clone, Copy)]
pub(super) enum Action<'a> {
    Print {
        ends_with_nul: bool,
    },
    /// Prints something other than bare names, or prints to a file.
    Report,
    Delete(ArgValue<'a>),
    /// Runs the words from `first` up to word number `end`.
    Execute {
        first: ArgValue<'a>,
        end: usize,
        in_own_folder: bool,
    },
}

/// The word that we could not read.
pub(super) type Parsed<'a, T = Expression<'a>> = Result<T, ArgValue<'a>>;

pub(super) struct Parser<'a, 'w> {
    rest: &'w [ArgValue<'a>],
    /// The primaries, in order.
    pub(super) primaries: Vec<GivenOption<'a>>,
    /// The files that primaries name.
    pub(super) paths: Vec<(Access, ArgValue<'a>)>,
}

impl<'a, 'w> Parser<'a, 'w> {
    pub(super) fn new(words: &'w [ArgValue<'a>]) -> Self {
        Self { rest: words, primaries: Vec::new(), paths: Vec::new() }
    }

    pub(super) fn parse(&mut self) -> Parsed<'a> {
        let expression = self.any(0)?;
        self.rest.first().map_or(Ok(expression), |&extra| Err(extra))
    }

    /// `any = all { "-o" all }`
    fn any(&mut self, depth: usize) -> Parsed<'a> {
        let mut choices = vec![self.all(depth)?];
        while self.eat("-o -or") {
            choices.push(self.all(depth)?);
        }
        Ok(Expression::Any(choices))
    }

    /// `all = { ["-a"] term }`
    fn all(&mut self, depth: usize) -> Parsed<'a> {
        let mut terms = Vec::new();
        while !self.is_at("-o -or )") {
            self.eat("-a -and");
            let Some(word) = self.take() else { break };
            terms.push(self.term(word, depth)?);
        }
        Ok(Expression::All(terms))
    }

    /// `term = "!" term | "(" any ")" | primary`
    fn term(&mut self, word: ArgValue<'a>, depth: usize) -> Parsed<'a> {
        match word.text().filter(|_| depth < MAX_DEPTH).ok_or(word)? {
            "!" | "-not" => {
                let next = self.take().ok_or(word)?;
                Ok(Expression::Not(Box::new(self.term(next, depth + 1)?)))
            }
            "(" => {
                let inner = self.any(depth + 1)?;
                if self.eat(")") { Ok(inner) } else { Err(word) }
            }
            name => {
                self.primaries.push(GivenOption {
                    name,
                    value: None,
                    word: word.word,
                    is_global: false,
                    is_guess: false,
                });
                self.primary(name, word)
            }
        }
    }

    fn primary(&mut self, name: &str, word: ArgValue<'a>) -> Parsed<'a> {
        Ok(match name {
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                let part = if matches!(name, "-name" | "-iname") { MatchedPart::Name } else { MatchedPart::Path };
                let case = if name.starts_with("-i") { GlobCase::Folded } else { GlobCase::Sensitive };
                let rule = |glob| NameRule { part, case, ..NameRule::named(Selection::Take, EntryKinds::Files, glob) };
                self.value(word)?.text().map(rule).map_or(Expression::Test, Expression::Name)
            }
            "-type" if self.value(word)?.text() == Some("d") => Expression::IsFolder,
            "-type" => Expression::Test,
            "-prune" => Expression::Prune,
            "-print" | "-print0" => Expression::Action(Action::Print { ends_with_nul: name == "-print0" }),
            "-ls" => Expression::Action(Action::Report),
            "-printf" => self.value(word).map(|_| Expression::Action(Action::Report))?,
            "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                self.path(Access::Write, word)?;
                if name == "-fprintf" {
                    self.value(word)?;
                }
                Expression::Action(Action::Report)
            }
            "-delete" => Expression::Action(Action::Delete(word)),
            "-exec" | "-ok" | "-execdir" | "-okdir" => Expression::Action(self.command(name, word)?),
            _ if is_listed(BARE_TESTS, name) => Expression::Test,
            _ if is_listed(TESTS_OF_TEXT, name) => self.value(word).map(|_| Expression::Test)?,
            _ if is_listed(TESTS_OF_FILES, name) => self.path(Access::List, word).map(|()| Expression::Test)?,
            _ => return Err(word),
        })
    }

    /// `command = word { word } ( ";" | "{}" "+" )`
    fn command(&mut self, name: &str, primary: ArgValue<'a>) -> Parsed<'a, Action<'a>> {
        let first = self.take().ok_or(primary)?;
        let mut previous = first;
        loop {
            if could_end_command(previous) {
                return Err(previous);
            }
            let word = self.take().ok_or(primary)?;
            match (previous.start(), word.text()) {
                ("{}", Some("+")) if name.starts_with("-exec") => {}
                (_, Some(";")) => {}
                // Some versions end the command here, and some do not.
                (before, Some("+")) if before.contains("{}") => return Err(word),
                _ => {
                    previous = word;
                    continue;
                }
            }
            return Ok(Action::Execute { first, end: word.word, in_own_folder: name.ends_with("dir") });
        }
    }

    fn path(&mut self, access: Access, primary: ArgValue<'a>) -> Parsed<'a, ()> {
        let path = self.value(primary)?;
        self.paths.push((access, path));
        Ok(())
    }

    fn value(&mut self, primary: ArgValue<'a>) -> Parsed<'a, ArgValue<'a>> {
        let value = self.take().ok_or(primary)?;
        if let Some(given) = self.primaries.last_mut() {
            given.value = Some(value);
        }
        if value.is_single() { Ok(value) } else { Err(value) }
    }

    fn take(&mut self) -> Option<ArgValue<'a>> {
        self.rest.split_off_first().copied()
    }

    fn is_at(&self, spellings: &str) -> bool {
        self.rest.first().is_some_and(|word| word.is_one_of(spellings))
    }

    fn eat(&mut self, spellings: &str) -> bool {
        self.is_at(spellings) && self.take().is_some()
    }
}

/// Whether a word that we took for part of a command may end it. BSD looks only at the first character.
fn could_end_command(word: ArgValue<'_>) -> bool {
    match word.certainty {
        Certainty::Exact => word.start().starts_with(';'),
        Certainty::Prefix => word.start().is_empty() || word.start().starts_with([';', '+', '{']),
        Certainty::Atom => false,
        Certainty::Split | Certainty::Names(_) => true,
    }
}
