//! Finds shell text in a command's words that the program may run, such as the `git push` in `ssh host 'git push'`.

use programs::spelling::is_listed;
use programs::{Arg, ArgValue, CodeSource, Danger, Meaning, ProgramEffect};

use super::respell::package_name;
use crate::Invocation;

/// Programs whose inline code is not shell text.
const LANGUAGES: &str = "awk bun deno lua node perl php python3 ruby sed ts-node tsx";
/// Programs with no description whose words are patterns or prose.
const PROSE_PROGRAMS: &str = "ack ag ast-grep comby cowsay fzf logger notify-send pt rga say semgrep sift ug ugrep";
/// Subcommands whose further words are patterns or prose.
const PROSE_VERBS: &str = "ask comment commit describe find grep issue log note pr query say search";
/// Options whose value is a pattern or prose.
const PROSE_OPTIONS: &str = "-am -b -d -m -q -t --body --comment --content --description --filter --grep --message \
    --name --note --notes --pattern --prompt --query --reason --regex --regexp --search --subject --summary --text --title";

/// Takes the place of an unknown word in a script. Being an unquoted variable, it may become any words.
const UNKNOWN: &str = "$unknown";

/// Text that may be run as a command.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HiddenScript {
    /// This text.
    Known(String),
    /// Text that is put together when the command runs, and may be any command.
    Unknown,
}

impl Invocation<'_> {
    /// The scripts that its words may hold, given its `meaning`, as in `ssh host 'git push'` and
    /// `op run -- sh -c 'git push'`. A commit message or a search pattern is none.
    pub fn hidden_scripts<'s>(&'s self, meaning: &'s Meaning<'_>) -> impl Iterator<Item = HiddenScript> + 's {
        let words = self.words();
        let is_described = !meaning.path.is_empty();
        let is_prose = self.program_name().is_some_and(|name| is_listed(PROSE_PROGRAMS, name));
        let operands = if meaning.may_hide_command && !is_prose { &meaning.operands[..] } else { &[] };
        // The first operand of `ssh` or `docker exec` names a machine, even if it is called `node`.
        let machines =
            usize::from(is_described && meaning.effects.contains(&ProgramEffect::Network) && operands.len() > 1);
        let is_program = |operand: &&ArgValue<'_>| {
            operand.text().is_some_and(|text| {
                let name = programs::spelling::last_component(text);
                !text.contains(' ') && (programs::lookup(name).is_some() || package_name(text).is_some())
            })
        };
        let programs = operands.iter().skip(machines).filter(is_program);

        // Stop at the first operand that is a described program. The words after it are its arguments, and its own
        // description says which of them are code.
        let ends_text = |operand: &&ArgValue<'_>| {
            operand.text().is_some_and(|text| programs::lookup(text).is_some() || is_listed(PROSE_VERBS, text))
        };
        let end = operands.iter().skip(machines).find(ends_text).map_or(words.len(), |first| first.word);
        let takes_prose = move |word: usize| is_listed(PROSE_OPTIONS, words[word].start()) && !is_described;
        let loose = operands.iter().copied().filter(move |operand| !takes_prose(operand.word.saturating_sub(1)));
        let attached = meaning
            .options
            .iter()
            .filter(move |given| !is_described && !is_prose && !is_listed(PROSE_OPTIONS, given.name));
        let texts = loose.chain(attached.filter_map(|given| given.value));
        let texts =
            texts.filter(move |text| text.word < end && text.start().contains([' ', '\t', '\n', ';', '|', '&']));

        let script = move |text: ArgValue<'_>| match text.text() {
            Some(text) => HiddenScript::Known(text.to_owned()),
            None if is_described => HiddenScript::Unknown,
            None => HiddenScript::Known(format!("{}{UNKNOWN}", text.start())),
        };
        let commands = programs.map(|first| HiddenScript::Known(joined(&words[first.word..])));
        texts.chain(code(meaning)).map(script).chain(commands)
    }
}

/// The values that the description itself calls code, such as that of `git rebase --exec`.
fn code<'s>(meaning: &'s Meaning<'_>) -> impl Iterator<Item = ArgValue<'s>> {
    let is_shell = meaning.effects.contains(&ProgramEffect::Run(CodeSource::Inline))
        && !meaning.effects.iter().any(|effect| matches!(effect, ProgramEffect::Script(..)))
        && meaning.path.first().is_some_and(|program| !is_listed(LANGUAGES, program));
    let hazards = meaning.form.hazards.iter().filter(move |hazard| is_shell && hazard.danger == Danger::RunsAnything);
    let mut words: Vec<_> = hazards.map(|hazard| hazard.word).collect();
    words.sort_unstable();
    // The operands of a program that may hide a command have been looked at already.
    let operands = meaning.operands.iter().copied().filter(|_| !meaning.may_hide_command);
    let values = meaning.options.iter().filter_map(|given| given.value).chain(operands);
    values.filter(move |value| words.binary_search(&value.word).is_ok())
}

fn joined(words: &[Arg<'_>]) -> String {
    let word = |word: &Arg<'_>| match word.text() {
        Some(text) => shellwords::quote(text).into_owned(),
        None if ArgValue::of(word, 0).is_single() => format!("{}\"{UNKNOWN}\"", shellwords::quote(word.start())),
        None => UNKNOWN.to_owned(),
    };
    words.iter().map(word).collect::<Vec<_>>().join(" ")
}
