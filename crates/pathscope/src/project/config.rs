//! A reader for git's configuration (see `git-config(1)`).

use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::str::Chars;

use crate::path::{ResolvedPath, expand_tilde};
use crate::probe;

/// The settings that git may obey in one repository: the system's, the user's and the repository's own.
///
/// The condition of an `includeIf` is not tested, so this may hold more than git obeys.
#[derive(Debug, Default)]
pub struct GitConfig {
    /// Each key and its value, in the order of reading. Keys are in lower case.
    settings: Vec<(String, String)>,
    /// The files that are included, whether or not they exist.
    included: Vec<PathBuf>,
}

const MAX_FILE: u64 = 1 << 20;
/// Files that include each other would never end, and git itself gives up after ten levels.
const MAX_INCLUDED: usize = 256;

impl GitConfig {
    /// Each key and its value, the weakest first. A key is written as in `remote.origin.url`, in lower case.
    pub fn settings(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.settings.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The value that counts for `key`, which must be in lower case.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.settings().rev().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The settings of one file, without those that it includes.
    pub(super) fn of_file(file: &Path) -> Self {
        Self { settings: read(file), included: Vec::new() }
    }

    /// The settings of the system and the user, and then those kept in each of a repository's `folders`.
    pub(super) fn load(home: &ResolvedPath, folders: &[&Path]) -> Self {
        let of_user = [".config/git/config", ".gitconfig"].map(|name| home.as_path().join(name));
        let of_repository =
            folders.iter().flat_map(|folder| ["config", "config.worktree"].map(|name| folder.join(name)));
        let mut config = Self::default();
        for file in ["/etc/gitconfig".into()].into_iter().chain(of_user).chain(of_repository) {
            config.take_in(&file, home);
        }
        config
    }

    pub(super) fn included(&self) -> &[PathBuf] {
        &self.included
    }

    fn take_in(&mut self, file: &Path, home: &ResolvedPath) {
        for (key, value) in read(file) {
            let is_include = key == "include.path" || key.strip_prefix("includeif.").is_some_and(names_a_path);
            if is_include && self.included.len() < MAX_INCLUDED {
                let included = file.with_file_name("").join(expand_tilde(Path::new(&value), home));
                self.included.push(included.clone());
                self.take_in(&included, home);
            }
            self.settings.push((key, value));
        }
    }
}

fn names_a_path(key: &str) -> bool {
    key.rsplit('.').next() == Some("path")
}

fn read(file: &Path) -> Vec<(String, String)> {
    probe::read(file, MAX_FILE).map(|bytes| parse(&String::from_utf8_lossy(&bytes))).unwrap_or_default()
}

/// Git refuses to run with a malformed file, so it does not matter what is made of one here.
fn parse(text: &str) -> Vec<(String, String)> {
    let text = text.replace("\r\n", "\n");
    let mut input = text.chars().peekable();
    let (mut section, mut settings) = (String::new(), Vec::new());
    while let Some(letter) = input.next() {
        match letter {
            '#' | ';' => skip_line(&mut input),
            '[' => section = parse_section(&mut input),
            _ if letter.is_ascii_alphabetic() => {
                let rest = std::iter::from_fn(|| input.next_if(|next| next.is_ascii_alphanumeric() || *next == '-'));
                let key = format!("{section}.{letter}{}", rest.collect::<String>()).to_lowercase();
                while input.next_if(|next| matches!(next, ' ' | '\t')).is_some() {}
                let value = if input.next_if_eq(&'=').is_some() { parse_value(&mut input) } else { "true".to_owned() };
                settings.push((key, value));
            }
            _ => {}
        }
    }
    settings
}

/// Parses `name [ '"' subsection '"' ] "]"`, and joins the two with a dot.
fn parse_section(input: &mut Peekable<Chars<'_>>) -> String {
    let (mut section, mut is_quoted) = (String::new(), false);
    while let Some(letter) = input.next() {
        match letter {
            ']' if !is_quoted => break,
            ' ' | '\t' if !is_quoted => {}
            '"' => {
                is_quoted = !is_quoted;
                section.extend(is_quoted.then_some('.'));
            }
            '\\' => section.extend(input.next()),
            _ => section.push(letter),
        }
    }
    section
}

/// Parses what follows `=`, up to the end of the line.
fn parse_value(input: &mut Peekable<Chars<'_>>) -> String {
    let (mut value, mut is_quoted, mut length_without_blanks) = (String::new(), false, 0);
    while let Some(letter) = input.next() {
        match letter {
            '\n' => break,
            '#' | ';' if !is_quoted => {
                skip_line(input);
                break;
            }
            ' ' | '\t' if !is_quoted => {
                value.extend((!value.is_empty()).then_some(letter));
                continue;
            }
            '"' => is_quoted = !is_quoted,
            '\\' => value.extend(match input.next() {
                Some('\n') => None,
                Some('n') => Some('\n'),
                Some('t') => Some('\t'),
                other => other,
            }),
            _ => value.push(letter),
        }
        length_without_blanks = value.len();
    }
    value.truncate(length_without_blanks);
    value
}

fn skip_line(input: &mut Peekable<Chars<'_>>) {
    input.find(|&letter| letter == '\n');
}

#[test]
fn reads_what_git_writes_and_what_people_type() {
    let text = "\u{feff}# note\r\n[Core] hooksPath = \"my hooks\" ; why\r\n\tbare\n[filter \"a]\\\"b\"]\n\
                clean = sh \\\n  x.sh \"#1\"  \n[old.style]\nkey=\n";
    let expected = [
        ("core.hookspath", "my hooks"),
        ("core.bare", "true"),
        ("filter.a]\"b.clean", "sh   x.sh #1"),
        ("old.style.key", ""),
    ];
    assert_eq!(parse(text), expected.map(|(key, value)| (key.to_owned(), value.to_owned())));
}
