//! Requests and rules without their arguments or secrets.

use programs::Arg;
use subjects::{CommandPattern, Invocation, PatternTail, Subject, text_holds_secret};

use crate::{Judgement, Request};

/// What stands for text that is left out.
const WITHHELD: &str = "…";
/// The longest word that is logged as a name. A longer one is probably text or data.
const MAX_NAME_LEN: usize = 128;
/// The most text that is logged. Any command fits, and a longer tool call is cut at the end.
const MAX_TEXT_LEN: usize = 1 << 20;

/// The request's text, unless it holds a secret.
pub(crate) fn text(request: &Request, judgement: &Judgement) -> Option<String> {
    let mut invocations = judgement.steps().iter().filter_map(|step| step.invocation.as_ref());
    let mut text = request.action.to_string();
    text.truncate(text.floor_char_boundary(MAX_TEXT_LEN));
    (!invocations.any(Invocation::holds_secret) && !text_holds_secret(&text)).then_some(text)
}

/// A program's or a tool's name, if it looks like one.
pub(crate) fn name(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.+[:".contains(letter);
    let is_name = name.len() <= MAX_NAME_LEN && name.chars().all(is_plain) && !text_holds_secret(name);
    if is_name { name } else { WITHHELD }.to_owned()
}

/// The program with its described subcommands, and whether there are other words.
pub(crate) fn program(words: &[Arg<'_>]) -> (String, bool) {
    let program = words.first().and_then(Arg::text).and_then(|path| path.rsplit('/').next()).unwrap_or(WITHHELD);
    let path = programs::describe(words).path;
    let named = path.iter().skip(1).fold(name(program), |text, subcommand| text + " " + subcommand);
    (named, words.len() > path.len().max(1))
}

pub(super) fn subject(subject: &Subject) -> String {
    match subject {
        Subject::Command(command) => pattern(command),
        Subject::Compound(compound) => compound.stages().iter().map(pattern).collect::<Vec<_>>().join(", "),
        Subject::Literal(_) => WITHHELD.to_owned(),
        Subject::Preset(preset) => preset.to_string(),
        Subject::Tool(tool) => tool.to_string(),
    }
}

fn pattern(pattern: &CommandPattern) -> String {
    let (program, has_more) = program(pattern.words());
    let tail = match (pattern.tail(), has_more) {
        (PatternTail::Exact, false) => "",
        (PatternTail::Any, false) => " :*",
        (PatternTail::Any, true) => " … :*",
        (PatternTail::Exact | PatternTail::Under { .. }, _) => " …",
    };
    program + tail
}
