//! Whether a command hands code to an installed tool that has no description to say so.

use effects::Step;
use programs::spelling::{is_listed, last_component};
use programs::{Arg, ProgramClass, Work};

/// The long options whose value may be code.
const CODE_OPTIONS: &str = "--code --command --eval --exec --execute --expr --print";
/// The letters of the short ones.
const CODE_LETTERS: [char; 3] = ['c', 'e', 'E'];
/// A longer run of letters after one dash is a word, such as `-name`, and no cluster of options.
const MAX_CLUSTER: usize = 3;
/// Folders that hold the code of packages, and not the project's own.
const PACKAGE_FOLDERS: &str = ".venv node_modules site-packages vendor venv";

/// Whether `step` may give code to a tool of unknown habits, on its standard input, through `<(…)` or in an option.
pub(super) fn hands_code_to_tool(step: &Step, work: Work) -> bool {
    let words = step.invocation.as_ref().map_or(&[][..], |it| it.words());
    let is_substitution = |index: usize| words[index].start().contains("/dev/fd/");
    (step.is_fed_text || (1..words.len()).any(|index| is_substitution(index) || gives_code(step, words, index)))
        && runs_unknown_tool(step, work)
}

fn runs_unknown_tool(step: &Step, work: Work) -> bool {
    let Some(invocation) = &step.invocation else { return false };
    let class = |path: &str| programs::lookup(last_component(path)).map(programs::Description::class);
    let is_unknown_package =
        |path: &str| class(path).is_none() && path.split('/').any(|folder| is_listed(PACKAGE_FOLDERS, folder));
    let name_at = |index: usize| invocation.words().get(index).map_or("", Arg::start);
    match work {
        Work::Undescribed => true,
        Work::TaskOrProgram(_) if super::build::scripts(step).next().is_some() => false,
        Work::TaskOrProgram(index) | Work::PackageTool(index) => class(name_at(index)).is_none(),
        _ if class(name_at(0)) == Some(ProgramClass::Interpreter) => {
            invocation.meaning().operands.first().is_some_and(|script| {
                let is_interpreter = script.start().contains('/') && class(script.start()) == class(name_at(0));
                is_interpreter || is_unknown_package(script.start())
            })
        }
        _ => is_unknown_package(name_at(0)),
    }
}

/// Whether the word with this index is an option for code, with a value that is neither a plain word nor a file.
fn gives_code(step: &Step, words: &[Arg<'_>], index: usize) -> bool {
    let is_plain = |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || "-_.,/".contains(letter));
    let is_file = |text: &str| step.folder.as_ref().is_some_and(|folder| folder.as_path().join(text).is_file());
    let is_code = |value: Option<&str>| value.is_none_or(|text| !is_plain(text) && !is_file(text));
    let next_is_code =
        || words.get(index + 1).is_some_and(|next| !next.start().starts_with("--") && is_code(next.text()));
    let (word, is_known) = (words[index].start(), words[index].text().is_some());
    if word.starts_with("--") {
        return match word.split_once('=') {
            Some((name, value)) => is_listed(CODE_OPTIONS, name) && is_code(is_known.then_some(value)),
            None => is_listed(CODE_OPTIONS, word) && next_is_code(),
        };
    }
    let Some(short) = word.strip_prefix('-') else { return false };
    let rest = short.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    let letters = &short[..short.len() - rest.len()];
    if rest.is_empty() && is_known {
        letters.len() <= MAX_CLUSTER && letters.ends_with(CODE_LETTERS) && next_is_code()
    } else {
        letters.contains(CODE_LETTERS) && is_code(is_known.then_some(rest.strip_prefix('=').unwrap_or(rest)))
    }
}
