//! Which commands download, and where interpreters take their code from.

use std::net::IpAddr;

use crate::spelling::{is_listed, last_component};
use crate::{Arg, ArgValue};

/// Where an interpreter takes its code from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeOrigin<'a> {
    /// Standard input.
    Input,
    /// The text of this word.
    Text(ArgValue<'a>),
    /// The file that this word names.
    File(ArgValue<'a>),
}

/// Whether `words` get a file from another machine, and print or save it.
pub fn downloads(words: &[Arg<'_>]) -> bool {
    let program = words.first().map(|program| last_component(program.start()));
    matches!(program, Some("curl" | "wget" | "wget2" | "fetch" | "http" | "https" | "xh" | "aria2c")) && {
        let meaning = crate::describe(words);
        let urls = meaning.options.iter().filter(|given| given.name == "--url").filter_map(|given| given.value);
        meaning.operands.iter().copied().chain(urls).any(|url| !is_on_this_machine(url.start()))
    }
}

/// The part of `url` that holds its host, and what follows that.
pub(super) fn split_authority(url: &str) -> (&str, &str) {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()))
}

pub(super) fn is_on_this_machine(url: &str) -> bool {
    let (authority, _) = split_authority(url);
    let host = authority.strip_prefix('[').map_or(authority.split(':').next(), |rest| rest.split(']').next());
    let is_loopback = |host: &str| host.parse().is_ok_and(|it: IpAddr| it.is_loopback() || it.is_unspecified());
    url.starts_with("file:")
        || (!authority.contains('@') && host.is_some_and(|it| it == "localhost" || is_loopback(it)))
}

/// Where the code that `words` run comes from, if they start an interpreter or a file.
pub fn code_origin<'a>(words: &'a [Arg<'a>]) -> Option<CodeOrigin<'a>> {
    let mut rest = words.iter().enumerate().map(|(index, word)| ArgValue::of(word, index));
    let program = rest.next()?;
    let name =
        last_component(program.start()).trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let is_shell = is_listed("sh bash zsh dash ash ksh fish", name);
    // The letters of the options that take code, of those with which no such code runs, and of those that take a value.
    let (inline, other, valued) = match name {
        _ if is_shell => ("c", "n", "oO"),
        "python" | "pypy" => ("c", "mV", "WX"),
        "node" | "bun" => ("ep", "cv", "r"),
        "perl" | "ruby" | "lua" => ("eE", "cv", ""),
        "php" => ("r", "lv", "d"),
        "pwsh" => ("c", "", ""),
        "eval" => return rest.next().map(CodeOrigin::Text),
        _ if name == "source" || program.text() == Some(".") => ("", "", ""),
        _ if program.start().contains('/') => return Some(CodeOrigin::File(program)),
        _ => return None,
    };
    while let Some(word) = rest.next() {
        let letters = match word.start() {
            "-" | "/dev/stdin" => break,
            "--eval" | "--print" => return rest.next().map(CodeOrigin::Text),
            "--version" | "--help" | "--check" => return None,
            text if text.starts_with("--") => continue,
            text if text.starts_with('-') => &text[1..],
            _ => return Some(CodeOrigin::File(word)),
        };
        match letters.chars().find(|&letter| inline.contains(letter) || other.contains(letter)) {
            // The rest of `-MJSON` or `-rjson` is the name of a module.
            _ if matches!(name, "perl" | "ruby") && letters.starts_with(['M', 'm', 'I', 'r']) => {}
            Some(letter) if inline.contains(letter) => return rest.next().map(CodeOrigin::Text),
            Some(_) => return None,
            None if is_shell && letters.contains('s') => break,
            None if letters.ends_with(|letter| valued.contains(letter)) => drop(rest.next()),
            None => {}
        }
    }
    Some(CodeOrigin::Input)
}
