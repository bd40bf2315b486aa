//! The options that an installed program lists in its help.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};

/// The options in the help of the command with this name. `None` if it is not installed, or its help lists none.
pub(super) fn installed_options(name: &str) -> Option<BTreeSet<String>> {
    let mut words = name.split(' ');
    let request: &[_] = match name {
        "ps" => &["--help", "all"],
        _ if name.starts_with("git ") => &["-h"],
        _ => &["--help"],
    };
    let mut command = Command::new(words.next()?);
    let output = command.args(words).args(request).env("LC_ALL", "C").stdin(Stdio::null()).output().ok()?;
    let options = listed_options(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    (!options.is_empty()).then_some(options)
}

/// The options that start a line of `help`, but for those that ask for the help or the version.
fn listed_options(help: &str) -> BTreeSet<String> {
    /// A line that is indented further carries on an explanation.
    const MAX_INDENT: usize = 8;
    let entries = help.lines().filter(|line| line.len() - line.trim_start().len() <= MAX_INDENT).map(str::trim_start);
    let heads = entries.filter(|entry| entry.starts_with('-')).filter_map(|entry| entry.split("  ").next());
    heads
        .map(|head| head.replace("[no-]", "").split([' ', ',', '\t']).filter_map(spelling).collect::<Vec<_>>())
        .filter(|spellings| !spellings.iter().any(|it| it == "--help" || it == "--version"))
        .flatten()
        .collect()
}

/// The option in a word such as `--color[=WHEN]`. `-NUM` and `--GTYPE-format` are placeholders.
fn spelling(word: &str) -> Option<String> {
    let option = word.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-').next()?;
    let is_option = match option.strip_prefix("--") {
        Some(long) => long.chars().nth(1).is_some_and(|second| !second.is_ascii_uppercase() && second != '-'),
        None => option.len() == 2 && option.starts_with('-'),
    };
    is_option.then(|| option.to_owned())
}

#[test]
fn options_are_found_in_each_style_of_help() {
    let help = "Usage: x [-z]\n  -a, --all    like -b\n      --color[=WHEN]  paint\n    -q, --[no-]quiet\n  -NUM  lines\n\
        \x20           --deep in a sentence\n  -h, --help  this\n  --  ends the options\n  ---- Sorting ----";
    assert_eq!(Vec::from_iter(listed_options(help)), ["--all", "--color", "--quiet", "-a", "-q"]);
}
