//! Where in a command's text the launcher goes.

use std::collections::{BTreeMap, BTreeSet};

use effects::{Dialect, Step};
use programs::spelling::{is_listed, last_component};
use shellwords::{CommandKind, List, Node};

/// Wrappers that start their last words on this machine, just as they are. Others may read them as a package's name,
/// hand them to a shell, or put text into them.
const PLAIN_WRAPPERS: &str =
    "bundle command env gtimeout hatch mise nice nohup pdm pipenv poetry stdbuf time timeout uv";

/// `text`, run by a new shell that has the words of `prefix` in front of it.
pub(super) fn around_all(prefix: &[String], text: &str, dialect: Dialect) -> String {
    let shell = if dialect == Dialect::Sh { "sh" } else { "bash" };
    shellwords::join(prefix.iter().map(String::as_str).chain([shell, "-c", "--", text]))
}

/// `text`, with each of the `prefixes` put in at its offset. `None` if there is none, or one would not be read as it is meant.
pub(super) fn before_programs(prefixes: &BTreeMap<usize, Vec<String>>, text: &str) -> Option<String> {
    let (mut command, mut from, mut expected) = (String::new(), 0, BTreeMap::new());
    for (&place, prefix) in prefixes {
        command.push_str(&text[from..place]);
        expected.insert(command.len(), prefix);
        command.extend([&shellwords::join(prefix), " "]);
        from = place;
    }
    command.push_str(&text[from..]);
    // Between backticks, quoting works differently. So the result is read back.
    for simple in shellwords::parse(&command).ok()?.simple_commands() {
        for (index, word) in simple.words.iter().enumerate() {
            let Some(prefix) = expected.remove(&word.span.start()) else { continue };
            let found = simple.words.get(index..index + prefix.len())?;
            found
                .iter()
                .zip(prefix)
                .all(|(word, wanted)| word.literal().is_some_and(|it| it == *wanted))
                .then_some(())?;
        }
    }
    (expected.is_empty() && !prefixes.is_empty()).then_some(command)
}

/// For each of `steps`, the offset of its program's name, if a word put there would run in the program's place. That is
/// not so for a step in an inner shell's script, or one that `xargs` starts.
pub(super) fn of_programs(tree: &List<'_>, steps: &[Step]) -> Vec<Option<usize>> {
    let mut commands = BTreeMap::new();
    tree.visit(|node| {
        if let Node::Command(command) = node
            && let CommandKind::Simple(simple) = &command.kind
        {
            commands.insert(command.span, simple);
        }
    });
    let mut programs = BTreeMap::<_, BTreeSet<_>>::new();
    for step in steps {
        programs.entry(step.span).or_default().insert(program_of(step));
    }
    let place = |step: &Step| {
        let (mut outermost, mut offset) = (step, 0);
        while let Some(outer) = outermost.outer {
            (outermost, offset) = (steps.get(outer.step)?, offset + outer.offset);
            is_listed(PLAIN_WRAPPERS, outermost.invocation.as_ref()?.program()?).then_some(())?;
        }
        let simple = commands.get(&outermost.span)?;
        let word = simple.words.get(offset)?;
        // A word that expands to several, or to none, would shift the program.
        let is_where_counted = offset == 0 || word.span.start() == step.span.start();
        let name = program_of(step)?;
        let is_written_out = word.literal().is_none_or(|text| last_component(&text) == name);
        // The steps of a script on a shell's standard input have the span of that shell's command.
        let is_alone = programs.get(&step.span).is_some_and(|all| all.len() == 1);
        (is_where_counted && is_written_out && is_alone).then_some(word.span.start())
    };
    steps.iter().map(place).collect()
}

fn program_of(step: &Step) -> Option<&str> {
    step.invocation.as_ref()?.program_name()
}
