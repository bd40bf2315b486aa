//! Where in a command's text the launcher goes.

use std::collections::{BTreeMap, BTreeSet};

use effects::{Dialect, Step};
use programs::spelling::{is_listed, last_component};
use shellwords::{CommandKind, List, Node, Simple, Span};

/// Wrappers that start their last words on this machine, just as they are. Others may read them as a package's name,
/// hand them to a shell, or put text into them.
const PLAIN_WRAPPERS: &str =
    "bundle command env gtimeout hatch mise nice nohup pdm pipenv poetry stdbuf time timeout uv";

pub(super) enum Placement {
    /// In front of the programs whose names start at these offsets.
    Before(BTreeSet<usize>),
    /// In front of a new shell, which gets the whole text.
    AroundAll,
}

impl Placement {
    /// `text` with the words of `prefix` put in.
    pub(super) fn put(&self, prefix: &[String], text: &str, dialect: Dialect) -> Option<String> {
        let quoted = shellwords::join(prefix);
        let Self::Before(places) = self else {
            let shell = if dialect == Dialect::Sh { "sh" } else { "bash" };
            return Some(format!("{quoted} {}", shellwords::join([shell, "-c", "--", text])));
        };
        let mut command = String::new();
        let rest = places.iter().fold(0, |from, &place| {
            command.extend([&text[from..place], &quoted, " "]);
            place
        });
        command.push_str(&text[rest..]);
        // Between backticks, quoting works differently. So the result is read back.
        let holds_prefix = |simple: &&Simple<'_>| {
            let is_prefix = |words: &[shellwords::Word<'_>]| {
                words.iter().zip(prefix).all(|(word, wanted)| word.literal().is_some_and(|it| it == *wanted))
            };
            simple.words.windows(prefix.len()).any(is_prefix)
        };
        let count = shellwords::parse(&command).ok()?.simple_commands().into_iter().filter(holds_prefix).count();
        (count == places.len()).then_some(command)
    }
}

/// For each of `steps`, the offset of its program's name, if a word put there would run in the program's place. That is
/// not so for a step in an inner shell's script, or one that `xargs` starts.
pub(super) fn of_programs(tree: &List<'_>, steps: &[Step]) -> Vec<Option<usize>> {
    let mut commands = BTreeMap::new();
    tree.visit(|node| {
        if let Node::Command(command) = node
            && let CommandKind::Simple(simple) = &command.kind
        {
            commands.insert(bounds(command.span), simple);
        }
    });
    let mut programs = BTreeMap::<_, BTreeSet<_>>::new();
    for step in steps {
        programs.entry(bounds(step.span)).or_default().insert(program_of(step));
    }
    let place = |step: &Step| {
        let (mut outermost, mut offset) = (step, 0);
        while let Some(outer) = outermost.outer {
            (outermost, offset) = (steps.get(outer.step)?, offset + outer.offset);
            is_listed(PLAIN_WRAPPERS, outermost.invocation.as_ref()?.program()?).then_some(())?;
        }
        let simple = commands.get(&bounds(outermost.span))?;
        let word = simple.words.get(offset)?;
        // A word that expands to several, or to none, would shift the program.
        let is_where_counted = offset == 0 || word.span.start() == step.span.start();
        let name = program_of(step)?;
        let is_written_out = word.literal().is_none_or(|text| last_component(&text) == name);
        // The steps of a script on a shell's standard input have the span of that shell's command.
        let is_alone = programs.get(&bounds(step.span)).is_some_and(|all| all.len() == 1);
        (is_where_counted && is_written_out && is_alone).then_some(word.span.start())
    };
    steps.iter().map(place).collect()
}

fn bounds(span: Span) -> (usize, usize) {
    (span.start(), span.end())
}

fn program_of(step: &Step) -> Option<&str> {
    step.invocation.as_ref()?.program_name()
}
